"""The gate: censors what each layer sees, suppresses what it proposes, and lets one proposal through."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from musher.base.messages.control import Proposal
from musher.base.messages.world import Floats32

MAX_PROPOSAL_AGE = 0.22
ACTIONS = {
    "reactive": ("emergency_brake", "slow_down", "keep_lane"),
    "planning": ("follow_route", "wait"),
    "modeling": ("evade", "yield"),
}


@dataclass(frozen=True)
class Rule:
    name: str
    when: frozenset[str]
    layers: frozenset[str]


@dataclass(frozen=True)
class Choice:
    winner: Proposal | None
    lost: Sequence[str]  # each proposal that did not win, and why


@dataclass(frozen=True)
class Gates:
    priorities: Mapping[str, float]
    censors: Sequence[Rule] = ()
    suppressors: Sequence[Rule] = ()
    thinking: str = "weigh"

    def censor(self, situation: str, layer: str) -> Rule | None:
        return _first(self.censors, situation, layer)

    def suppressor(self, situation: str, layer: str) -> Rule | None:
        return _first(self.suppressors, situation, layer)

    def choose(self, situation: str, proposals: Iterable[Proposal], now: float) -> Choice:
        winner, lost = None, []
        for proposal in sorted(
            (each for each in proposals if each.action), key=lambda each: -self.priorities[each.action]
        ):
            if now - proposal.time > MAX_PROPOSAL_AGE:
                why = "expired"
            elif rule := self.suppressor(situation, proposal.layer):
                why = f"suppressed by {rule.name}"
            elif winner is not None:
                why = f"outranked by {winner.action}"
            else:
                winner = proposal
                continue
            lost.append(f"{proposal.layer}'s {proposal.action}: {why}")
        return Choice(winner, lost)


def way_taken(route: Floats32, evasion: Proposal | None, now: float) -> Floats32:
    """Reflexes must watch an evasion's way, rather than the route that it leaves."""
    return evasion.lane if evasion and len(evasion.lane) and now - evasion.time <= MAX_PROPOSAL_AGE else route


def _first(rules: Sequence[Rule], situation: str, layer: str) -> Rule | None:
    return next((rule for rule in rules if situation in rule.when and layer in rule.layers), None)
