"""The gate: censors what each layer sees, suppresses what it proposes, and lets one proposal through."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from musher.base.messages.causes import Cause
from musher.base.messages.control import Proposal
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import Reasons, because
from musher.base.messages.world import Floats32

MAX_PROPOSAL_AGE = 0.22
ACTIONS = {
    "reactive": (Choice.EMERGENCY_BRAKE, Choice.SLOW_DOWN, Choice.KEEP_LANE),
    "planning": (Choice.FOLLOW_ROUTE, Choice.WAIT),
    "modeling": (Choice.EVADE, Choice.YIELD),
}


@dataclass(frozen=True)
class GateRule:
    """A censor or a suppressor: the situations in which it holds, and the layers that it holds back."""

    name: str
    when: frozenset[str]
    layers: frozenset[str]


@dataclass(frozen=True)
class Selection:
    """The proposal that the gate lets through in one slice, if any."""

    winner: Proposal | None
    lost: Reasons  # each proposal that did not win, and why


@dataclass(frozen=True)
class Gates:
    """The rules of one gates file."""

    priorities: Mapping[str, float]
    censors: Sequence[GateRule] = ()
    suppressors: Sequence[GateRule] = ()
    thinking: str = "weigh"

    def censor(self, situation: str, layer: str) -> GateRule | None:
        """The rule that hides the percepts from this layer now, if one does."""
        return _first(self.censors, situation, layer)

    def suppressor(self, situation: str, layer: str) -> GateRule | None:
        """The rule that drops this layer's proposal now, if one does."""
        return _first(self.suppressors, situation, layer)

    def choose(self, situation: str, proposals: Iterable[Proposal], now: float) -> Selection:
        """The proposal of the highest priority that is neither stale nor suppressed."""
        winner, lost = None, []
        active = [proposal for proposal in proposals if proposal.action]
        for proposal in sorted(active, key=lambda each: -self.priorities[each.action]):
            layer, action = proposal.layer, proposal.action
            if now - proposal.time > MAX_PROPOSAL_AGE:
                lost.append(because(Cause.PROPOSAL_EXPIRED, layer=layer, action=action))
            elif rule := self.suppressor(situation, layer):
                lost.append(because(Cause.PROPOSAL_SUPPRESSED, layer=layer, action=action, rule=rule.name))
            elif winner is not None:
                lost.append(because(Cause.PROPOSAL_OUTRANKED, layer=layer, action=action, winner=winner.action))
            else:
                winner = proposal
        return Selection(winner, lost)


def way_taken(route: Floats32, evasion: Proposal | None, now: float) -> Floats32:
    """Reflexes must watch an evasion's way, rather than the route that it leaves."""
    if evasion and len(evasion.lane) and now - evasion.time <= MAX_PROPOSAL_AGE:
        return evasion.lane
    return route


def _first(rules: Sequence[GateRule], situation: str, layer: str) -> GateRule | None:
    for rule in rules:
        if situation in rule.when and layer in rule.layers:
            return rule
    return None
