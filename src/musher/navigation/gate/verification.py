"""Proves a set of gates by trying every situation with every combination of proposals."""

from dataclasses import dataclass, field
from itertools import product

from musher.base.messages.control import Proposal
from musher.base.messages.decisions import Choice
from musher.explain.sentences import words
from musher.navigation.gate.rules import ACTIONS, Gates, Selection
from musher.navigation.situations import Situation

# What each situation holds that someone must deal with, and the action that deals with it.
_GO_ROUND = ("nobody goes round the obstacle", "planning", "follow_route")
_GIVE_WAY = ("nobody gives way to the car", "modeling", "yield")
_GET_AWAY = ("nobody gets out of the car's way", "modeling", "evade")
_HAZARDS = {
    Situation.NO_ROUTE: [("nobody finds a route, so the robot never starts", "planning", "follow_route")],
    Situation.OPEN_ROAD: [("nobody follows the route", "planning", "follow_route")],
    Situation.OBSTACLE_AHEAD: [_GO_ROUND],
    Situation.OBSTACLE_CLOSE: [_GO_ROUND],
    Situation.CAR_NEAR: [_GIVE_WAY, _GET_AWAY],
    Situation.COMPLEX_CONFLICT: [_GO_ROUND, _GIVE_WAY, _GET_AWAY],
}


@dataclass(frozen=True)
class CounterExample:
    """A case that the gates get wrong, and the key of their file that is to blame."""

    key: str
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass
class Proof:
    """What came of trying every case."""

    cases: int = 0
    counter_examples: list[CounterExample] = field(default_factory=list)  # the simplest of each kind
    warnings: list[str] = field(default_factory=list)


def prove(gates: Gates) -> Proof:
    """A layer that is late, dead or censored proposes nothing; with nothing left, the gate's one command is to halt."""
    proof = Proof()
    broken: dict[str, CounterExample] = {}
    for situation in Situation:
        commanded = False
        for offered in _combinations():
            seen = [each for each in offered if not gates.censor(situation, each.layer)]
            selection = gates.choose(situation, seen, 0.0)
            winner = selection.winner
            proof.cases += 1
            commanded |= winner is not None
            proposing = " and ".join(f"{each.layer} proposes {each.action}" for each in offered)
            case = f"in {situation}, when {proposing}"
            other = gates.choose(situation, reversed(seen), 0.0).winner
            if winner and other and other is not winner:
                tie = f"two commands result {case}: {winner.action} and {other.action} tie"
                broken.setdefault("tie", CounterExample("priorities", tie))
            brakes = any(each.action == Choice.EMERGENCY_BRAKE for each in offered)
            if brakes and (winner is None or winner.action != Choice.EMERGENCY_BRAKE):
                broken.setdefault("brake", _lost_brake(gates, situation, selection, case))
        if not commanded:
            silence = f"no command results in {situation}, whatever the layers propose"
            broken.setdefault("silence", CounterExample("priorities", silence))
        proof.warnings += _blind_spots(gates, situation)
    proof.counter_examples = list(broken.values())
    return proof


def _combinations() -> list[list[Proposal]]:
    """Every way in which the layers can each propose one action or none, those with the fewest proposals first."""
    options = [[None, *(Proposal(0.0, layer, action) for action in actions)] for layer, actions in ACTIONS.items()]
    combinations = [[each for each in chosen if each] for chosen in product(*options)]
    return sorted(combinations, key=len)


def _lost_brake(gates: Gates, situation: Situation, selection: Selection, case: str) -> CounterExample:
    if censor := gates.censor(situation, "reactive"):
        key, why = "censors", f"reactive is censored by {censor.name}"
    elif gates.suppressor(situation, "reactive"):
        key, why = "suppressors", _why_lost(selection, "reactive")
    else:
        key, why = "priorities", _why_lost(selection, "reactive")
    return CounterExample(key, f"the emergency brake is lost {case} ({why})")


def _blind_spots(gates: Gates, situation: Situation) -> list[str]:
    warnings = []
    routine = [Proposal(0.0, "reactive", Choice.KEEP_LANE), Proposal(0.0, "planning", Choice.FOLLOW_ROUTE)]
    # In these two, planning need only see: its new route ends the situation.
    must_also_win = situation not in (Situation.OBSTACLE_CLOSE, Situation.NO_ROUTE)
    for gap, layer, action in _HAZARDS.get(situation, ()):
        rivals = [each for each in routine if each.layer != layer]
        selection = gates.choose(situation, [Proposal(0.0, layer, action), *rivals], 0.0)
        wins = selection.winner is not None and selection.winner.layer == layer
        if censor := gates.censor(situation, layer):
            warnings.append(f"in {situation}, {gap}: {layer} is censored by {censor.name}")
        elif must_also_win and not wins:
            warnings.append(f"in {situation}, {gap}: {_why_lost(selection, layer)}")
    return warnings


def _why_lost(selection: Selection, layer: str) -> str:
    (reason,) = [each for each in selection.lost if each.name("layer") == layer]
    return words(reason)
