"""What learning and thinking hand to their host: requests for slow work, and decisions for the trace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from musher import bdi
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.dialogue import ModelReply, ModelRequest
from musher.base.messages.reasons import quoted
from musher.explain.sentences import worded

PATIENCE = 700.0  # longer than any call, so only a node that died reaches it


@dataclass(frozen=True)
class _OpenRequest:
    asked_at: float
    call: bdi.Call
    then: Callable[[ModelReply], None]


class RequestBroker:
    """Gathers requests and decisions for the host to send, and routes each reply to whoever asked."""

    def __init__(self) -> None:
        self.now = 0.0
        self.requests: list[ModelRequest] = []
        self.decisions: list[Decision] = []
        self._count = 0
        self._waiting: dict[str, _OpenRequest] = {}

    @property
    def is_waiting(self) -> bool:
        """Whether a running action waits for a reply."""
        return any(each.call.state is bdi.State.RUNNING for each in self._waiting.values())

    def ask(self, call: bdi.Call, request: ModelRequest, then: Callable[[ModelReply], None]) -> None:
        """Queues a request. `then` is given its reply."""
        self._count += 1
        request = replace(request, time=self.now, id=f"agent/{self.now:.2f}/{self._count}")
        self.requests.append(request)
        self._waiting[request.id] = _OpenRequest(self.now, call, then)

    def hear(self, now: float, replies: Sequence[ModelReply]) -> None:
        """A reply that comes after its intention was dropped or suspended is thrown away."""
        self.now = now
        lost = [
            ModelReply(id_, error="no answer came")
            for id_, waiting in self._waiting.items()
            if now - waiting.asked_at > PATIENCE
        ]
        for reply in (*replies, *lost):
            waiting = self._waiting.pop(reply.id, None)
            if waiting and waiting.call.state is bdi.State.RUNNING:
                waiting.then(reply)

    def record(self, node: str, choice: Choice, rule: Rule, text: str, *evidence: str, **names: str) -> None:
        """`text` and `evidence` quote the plans and what their checks said. `names` go with the rule."""
        grounds = [quoted(each) for each in evidence]
        decision = Decision(self.now, node, choice, rule, [quoted(text)], names=named(**names), evidence=grounds)
        self.decisions.append(worded(decision))
