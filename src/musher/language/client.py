"""The one model client: the `openai` package, pointed at any compatible server."""

import json
import os
import time
from typing import Any

import openai

from musher.messages.dialogue import ModelReply, ModelRequest

DEADLINE = 60.0
MAX_TOKENS = 200
MAX_REPLY = 4000


class ModelClient:
    """Reads OPENAI_BASE_URL and OPENAI_API_KEY. Errors are told by kind alone, as a server may echo the key."""

    def __init__(self, model: str) -> None:
        self._model = model
        # Local servers want no key, but the client insists on one.
        self._client = openai.OpenAI(
            api_key=os.environ.get("OPENAI_API_KEY") or "none", timeout=DEADLINE, max_retries=0
        )
        self._dialect = 0

    def ask(self, request: ModelRequest) -> ModelReply:
        began = time.monotonic()
        text, error, tokens = "", "", 0
        try:
            completion = self._complete(request)
            choice, tokens = completion.choices[0], completion.usage.total_tokens if completion.usage else 0
            text = str(choice.message.content or "")[:MAX_REPLY].encode(errors="replace").decode().replace("\0", "")
            error = (
                "its reply was cut off"
                if choice.finish_reason == "length"
                else ""
                if text.strip()
                else "its reply was empty"
            )
        except openai.APITimeoutError:
            error = f"it did not answer within {DEADLINE:g} s"
        except openai.APIConnectionError:
            error = "its server cannot be reached"
        except openai.APIStatusError as failure:
            error = f"its server answered with status {failure.status_code}"
        except (openai.OpenAIError, AttributeError, IndexError, TypeError, ValueError):
            error = "its server does not speak the OpenAI protocol"
        return ModelReply(request.id, text, error, time.monotonic() - began, int(tokens or 0))

    def _complete(self, request: ModelRequest) -> Any:
        """Servers differ in the options that they take, so a rejection moves on to the next set, for good."""
        schema = {
            "type": "json_schema",
            "json_schema": {"name": "meaning", "strict": True, "schema": json.loads(request.schema)},
        }
        dialects: list[dict[str, Any]] = [
            {"response_format": schema, "temperature": 0, "max_tokens": MAX_TOKENS},
            {"response_format": schema},
            {"response_format": {"type": "json_object"}, "temperature": 0, "max_tokens": MAX_TOKENS},
        ]
        messages: Any = [
            {"role": "system", "content": request.instructions},
            {"role": "user", "content": request.prompt},
        ]
        for index in range(self._dialect, len(dialects)):
            try:
                completion = self._client.chat.completions.create(
                    model=self._model, messages=messages, **dialects[index]
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                if index == len(dialects) - 1:
                    raise
            else:
                self._dialect = index
                break
        return completion
