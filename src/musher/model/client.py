"""The one model client: the `openai` package, pointed at any compatible server."""

import json
import os
import re
import time
from typing import Any

from musher.base.files.documents import InputError
from musher.base.messages.dialogue import ModelReply, ModelRequest
from musher.base.optional_packages import require_extra
from musher.model.dialect import Dialect, cause_of

DEADLINE, MAX_DEADLINE = 90.0, 600.0
RETRIES = (0.5, 2.0)
AZURE_VERSION = "2024-10-21"
MAX_REPLY = 8000
MAX_BODY = 2**20
# Some servers leave a model's thoughts before its answer, or a Markdown fence round it.
_WRAPPING = re.compile(r"(?s)\A(?:.*</think>)?\s*(?:```(?:json)?\s*)?|\n?```\s*\Z")
_HINTS = {401: "; check OPENAI_API_KEY", 404: "; check MUSHER_MODEL, the server's address and any OPENAI_API_VERSION"}


class _NoAnswerError(Exception):
    """The text says why, for the user."""


class ModelClient:
    """Asks one model. Errors are told by kind alone, and the key is struck from replies, as a server may echo it.

    `openai` is an extra, so it is imported only once there is a client.
    """

    def __init__(self, model: str) -> None:
        require_extra("model", "a language model")
        import openai

        self._model = model
        self._deadline = deadline()
        self._client: openai.OpenAI
        endpoint = os.environ.get("AZURE_OPENAI_ENDPOINT")
        version = os.environ.get("OPENAI_API_VERSION")
        if endpoint and not os.environ.get("OPENAI_BASE_URL"):
            self._key = os.environ.get("AZURE_OPENAI_API_KEY") or "none"
            self._client = openai.AzureOpenAI(
                azure_endpoint=endpoint, api_key=self._key, api_version=version or AZURE_VERSION, max_retries=0
            )
        else:
            self._key = os.environ.get("OPENAI_API_KEY") or "none"  # local servers want none, but the client insists
            query = {"api-version": version} if version else None  # for an Azure address that is given whole
            self._client = openai.OpenAI(api_key=self._key, default_query=query, max_retries=0)
        self._dialect = Dialect()  # of the last request that was answered

    def ask(self, request: ModelRequest) -> ModelReply:
        """Waits for the answer until the deadline. A failure is a reply with an `error`, and is never raised."""
        import openai

        began = time.monotonic()
        text = error = ""
        tokens = prompt_tokens = 0
        try:
            completion = self._complete(request, self._dialect, began + self._deadline)
            roomier = self._dialect.with_room_to_think()
            if roomier and _was_still_thinking(completion["choices"][0]):
                completion = self._complete(request, roomier, began + self._deadline)
            choice = completion["choices"][0]
            usage = completion.get("usage") or {}
            tokens = _count(usage.get("total_tokens"))
            prompt_tokens = _count(usage.get("prompt_tokens"))
            error = _complaint(choice)
            text = self._cleaned(choice["message"].get("content") or "")
        except _NoAnswerError as failure:
            error = str(failure)
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
            error = "its server does not speak the OpenAI protocol"
        return ModelReply(request.id, text, error, time.monotonic() - began, tokens, prompt_tokens)

    def _complete(self, request: ModelRequest, dialect: Dialect, until: float) -> Any:
        import openai

        pauses = list(RETRIES)
        while True:
            try:
                completion = self._post(dialect.arguments(request, self._model), until)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as rejection:
                adapted = dialect.adapted_to(str(rejection))
                if adapted is None:
                    raise _NoAnswerError(cause_of(str(rejection)) or str(_failure(rejection.status_code))) from None
                dialect = adapted
            except (openai.APIConnectionError, openai.APIStatusError) as failure:
                status = getattr(failure, "status_code", 0)
                if isinstance(failure, openai.APITimeoutError):
                    raise self._late() from None
                if not pauses or 0 < status < 429 or time.monotonic() + pauses[0] > until:
                    raise _failure(status) from None
                time.sleep(pauses.pop(0))
            else:
                self._dialect = dialect
                return completion

    def _post(self, arguments: dict[str, Any], until: float) -> Any:
        """The body is read piece by piece, since a time-out alone never ends a server that keeps dribbling."""
        body = bytearray()
        timeout = max(until - time.monotonic(), 0.001)
        completions = self._client.chat.completions.with_streaming_response
        with completions.create(**arguments, timeout=timeout) as response:
            try:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > MAX_BODY or time.monotonic() > until:
                        break
            except Exception:  # the HTTP library's own errors, which the client does not wrap here
                if time.monotonic() > until:
                    raise self._late() from None
                raise _NoAnswerError("its reply broke off") from None
        if len(body) > MAX_BODY:
            raise _NoAnswerError("its reply was far too long")
        if time.monotonic() > until:
            raise self._late()
        return json.loads(body)

    def _cleaned(self, content: str) -> str:
        content = _WRAPPING.sub("", content)
        text = content.replace(self._key, "[key]") if len(self._key) > 7 else content
        return text[:MAX_REPLY].encode(errors="replace").decode().replace("\0", "")

    def _late(self) -> _NoAnswerError:
        return _NoAnswerError(f"it did not answer within {self._deadline:g} s")


def deadline() -> float:
    """The seconds that a call may take with its retries, from MUSHER_MODEL_DEADLINE."""
    given = os.environ.get("MUSHER_MODEL_DEADLINE") or str(DEADLINE)
    if not given.replace(".", "", 1).isdecimal() or not 0 < float(given) <= MAX_DEADLINE:
        raise InputError(f"MUSHER_MODEL_DEADLINE is a number of seconds up to {MAX_DEADLINE:g}, not '{given[:40]}'")
    return float(given)


def _failure(status: int) -> _NoAnswerError:
    if not status:
        return _NoAnswerError("its server cannot be reached")
    return _NoAnswerError(f"its server answered with status {status}{_HINTS.get(status, '')}")


def _was_still_thinking(choice: dict[str, Any]) -> bool:
    content = choice["message"].get("content") or ""
    return choice.get("finish_reason") == "length" and (not content.strip() or "<think>" in content)


def _complaint(choice: dict[str, Any]) -> str:
    if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
        return "it refused to answer"
    if choice.get("finish_reason") == "length":
        return "its reply was cut off"
    if not (choice["message"].get("content") or "").strip():
        return "its reply was empty"
    return ""


def _count(tokens: object) -> int:
    return tokens if isinstance(tokens, int) and 0 <= tokens < 2**31 else 0
