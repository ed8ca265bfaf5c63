"""What learning and thinking hand to their host: requests for slow work, and decisions for the trace."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from musher import bdi
from musher.base.messages.dialogue import ModelReply, ModelRequest
from musher.base.messages.trace import Decision

PATIENCE = 700.0  # longer than any call, so only a node that died reaches it


class RequestBroker:
    def __init__(self) -> None:
        self.now = 0.0
        self.requests: list[ModelRequest] = []
        self.decisions: list[Decision] = []
        self._count = 0
        self._waiting: dict[str, tuple[float, bdi.Call, Callable[[ModelReply], None]]] = {}

    @property
    def is_waiting(self) -> bool:
        return any(call.state is bdi.State.RUNNING for _, call, _ in self._waiting.values())

    def ask(self, call: bdi.Call, request: ModelRequest, then: Callable[[ModelReply], None]) -> None:
        self._count += 1
        self.requests.append(request := replace(request, time=self.now, id=f"agent/{self.now:.2f}/{self._count}"))
        self._waiting[request.id] = self.now, call, then

    def hear(self, now: float, replies: Sequence[ModelReply]) -> None:
        """A reply that comes after its intention was dropped or suspended is thrown away."""
        self.now = now
        lost = [
            ModelReply(id_, error="no answer came")
            for id_, (asked_at, *_) in self._waiting.items()
            if now - asked_at > PATIENCE
        ]
        for reply in (*replies, *lost):
            if (waiting := self._waiting.pop(reply.id, None)) and waiting[1].state is bdi.State.RUNNING:
                waiting[2](reply)

    def record(self, node: str, choice: str, rule: str, reason: str, *evidence: str) -> None:
        self.decisions.append(Decision(self.now, node, choice, rule, reason, "", evidence))
