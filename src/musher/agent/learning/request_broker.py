"""What learning and thinking hand to their host: requests for slow work, and decisions for the trace."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from musher import bdi
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.dialogue import ModelReply, ModelRequest
from musher.base.messages.reasons import quoted
from musher.explain.sentences import worded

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

    def record(self, node: str, choice: Choice, rule: Rule, text: str, *evidence: str, **names: str) -> None:
        """`text` and `evidence` quote the plans and what their checks said. `names` go with the rule."""
        grounds = [quoted(each) for each in evidence]
        decision = Decision(self.now, node, choice, rule, [quoted(text)], names=named(**names), evidence=grounds)
        self.decisions.append(worded(decision))
