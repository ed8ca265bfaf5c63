"""The end that both architectures share: one command to the guard, and a record whenever the choice changes."""

from collections.abc import Callable, Sequence

from musher.base.component import StepIO
from musher.base.messages import topics
from musher.base.messages.control import Proposal
from musher.base.messages.simulation import Fault
from musher.base.messages.trace import Decision
from musher.navigation.gate.rules import Choice

_RULES = {"BBC": "the BBC's {} behaviour", "PBC": "the PBC's {} plan", "CC": "the {} step of the CC's joint plan"}


class CommandPublisher:
    def __init__(self, node: str, simulated: bool) -> None:
        self._node, self._simulated = node, simulated
        self._rogue: Fault | None = None
        self._recorded: tuple[str, ...] = ()

    def listen(self, io: StepIO) -> None:
        for fault in io.all(topics.FAULTS):
            self._rogue = fault if fault.name == "rogue" and self._simulated else self._rogue

    def command(
        self, io: StepIO, choice: Choice, situation: str, evidence: Callable[[], Sequence[str]] = tuple
    ) -> None:
        winner = choice.winner or Proposal(io.now, "")
        if self._rogue and io.now < self._rogue.until:
            winner = Proposal(
                io.now, "simulator", "rogue", self._rogue.linear, self._rogue.angular, "a fault was injected"
            )
        io.send(topics.COMMAND, Proposal(io.now, winner.layer, winner.action, winner.linear, winner.angular))
        # A reason's figures change with every slice, but its opening words do not.
        if (essence := (winner.layer, winner.action, winner.reason[:8], situation)) != self._recorded:
            self._recorded = essence
            rule = (
                _RULES.get(winner.layer, f"the {winner.layer} layer's {{}} rule").format(winner.action)
                if winner.action
                else ""
            )
            rule = "the CC's joint plan with another robot" if winner.action.endswith("_way") else rule
            grounds = [f"situation {situation}", *evidence()]
            io.send(
                topics.DECISIONS,
                Decision(io.now, self._node, winner.action or "idle", rule, winner.reason, "", grounds, choice.lost),
            )
