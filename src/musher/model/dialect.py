"""The ways in which servers that speak the OpenAI protocol differ, and how a rejection shows which applies."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from musher.base.messages.dialogue import ModelRequest

MAX_TOKENS = 300
THINKING_TOKENS = 4000  # a model's reasoning counts against its limit too
_PAST_THE_CONTEXT = re.compile(r"context[ _](?:length|size|window)")
# Rejections that no other form of the request would get round.
_CAUSES = {
    _PAST_THE_CONTEXT: "the prompt is longer than its context",
    re.compile("content_filter|content management policy"): "its server's content filter refused the words",
    re.compile("(?i)enabled only for api.versions"): "it needs a newer OPENAI_API_VERSION",
}


@dataclass(frozen=True)
class Dialect:
    """The form of a request. The first is what most servers take."""

    limit_key: str = "max_tokens"
    limit: int | None = MAX_TOKENS
    takes_temperature: bool = True
    takes_system_role: bool = True
    formats: tuple[str, ...] = ("json_schema", "json_object")  # the first is used; with none, words ask for JSON

    def arguments(self, request: ModelRequest, model: str) -> dict[str, Any]:
        """Those of `chat.completions.create`."""
        instructions = request.instructions
        arguments: dict[str, Any] = {"model": request.model or model}
        if self.formats:
            arguments["response_format"] = {"type": self.formats[0]}
        if "json_schema" in self.formats:
            schema = {"name": "reply", "strict": True, "schema": json.loads(request.schema)}
            arguments["response_format"]["json_schema"] = schema
        else:
            instructions += f"\nReply in json, to this schema: {request.schema}"
        if self.takes_system_role:
            messages = [{"role": "system", "content": instructions}, {"role": "user", "content": request.prompt}]
        else:
            messages = [{"role": "user", "content": f"{instructions}\n\n{request.prompt}"}]
        if self.limit:
            arguments[self.limit_key] = self.limit
        if self.takes_temperature:
            arguments["temperature"] = request.temperature
        return arguments | {"messages": messages}

    def with_room_to_think(self) -> "Dialect | None":
        """None if it has that room already."""
        return replace(self, limit=THINKING_TOKENS) if self.limit == MAX_TOKENS else None

    def adapted_to(self, rejection: str) -> "Dialect | None":
        """What to try next, or None if nothing is left."""
        if _PAST_THE_CONTEXT.search(rejection) and self.limit == THINKING_TOKENS:
            return replace(self, limit=None)  # vLLM wants the limit to fit, and then takes what is left itself
        if cause_of(rejection) and "response_format" not in rejection:
            return None
        if "max_tokens" in rejection and self.limit_key == "max_tokens":  # OpenAI's reasoning models
            return replace(self, limit_key="max_completion_tokens", limit=THINKING_TOKENS)
        if "temperature" in rejection and self.takes_temperature:
            return replace(self, takes_temperature=False)
        if re.search(r"(?i)system role|support 'system'", rejection) and self.takes_system_role:
            return replace(self, takes_system_role=False)
        return replace(self, formats=self.formats[1:]) if self.formats else None


def cause_of(rejection: str) -> str:
    """In our own words, since a server's may hold the key. Empty if it is not known."""
    return next((cause for pattern, cause in _CAUSES.items() if pattern.search(rejection)), "")
