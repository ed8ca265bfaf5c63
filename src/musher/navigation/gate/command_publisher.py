"""The end that both architectures share: one command to the guard, and a record whenever the choice changes."""

from collections.abc import Callable

from musher.base.component import StepIO
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.control import Proposal
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.reasons import Reasons, because, gist
from musher.explain.sentences import worded
from musher.navigation.gate.rules import Selection


class CommandPublisher:
    """Sends the proposal that won as the command."""

    def __init__(self, node: str) -> None:
        self._node = node
        self._recorded: tuple[str, ...] = ()

    def command(
        self, io: StepIO, selection: Selection, situation: str, evidence: Callable[[], Reasons] = tuple
    ) -> None:
        """`evidence` is asked for only when there is something new to record."""
        winner = selection.winner or Proposal(io.now, "")
        io.send(topics.COMMAND, Proposal(io.now, winner.layer, winner.action, winner.linear, winner.angular))
        essence = (winner.layer, winner.action, situation, *gist(winner.reasons))
        if essence == self._recorded:
            return
        self._recorded = essence
        decision = Decision(
            io.now,
            self._node,
            winner.action or Choice.IDLE,
            _rule_behind(winner),
            winner.reasons,
            names=named(layer=winner.layer),
            evidence=[because(Cause.SITUATION, situation=situation), *evidence()],
            lost=selection.lost,
        )
        io.send(topics.DECISIONS, worded(decision))


def _rule_behind(winner: Proposal) -> Rule:
    if not winner.action:
        return Rule.NONE
    if winner.action in (Choice.GIVE_WAY, Choice.MAKE_WAY):
        return Rule.RIGHT_OF_WAY
    return Rule.LAYER
