"""Proves a set of gates by trying every situation with every combination of proposals."""

from dataclasses import dataclass, field
from itertools import product

from musher.base.messages.control import Proposal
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


@dataclass
class Proof:
    cases: int = 0
    counter_examples: list[str] = field(default_factory=list)  # the simplest of each kind
    warnings: list[str] = field(default_factory=list)


def prove(gates: Gates) -> Proof:
    """A layer that is late, dead or censored proposes nothing; with nothing left, the gate's one command is to halt."""
    proof, broken = Proof(), dict[str, str]()
    combinations = sorted(product(*(("", *actions) for actions in ACTIONS.values())), key=lambda each: -each.count(""))
    for situation in Situation:
        commanded = False
        for actions in combinations:
            offered = [Proposal(0.0, layer, action) for layer, action in zip(ACTIONS, actions, strict=True) if action]
            seen = [each for each in offered if not gates.censor(situation, each.layer)]
            choice = gates.choose(situation, seen, 0.0)
            proof.cases += 1
            commanded |= choice.winner is not None
            case = f"in {situation}, when {' and '.join(f'{each.layer} proposes {each.action}' for each in offered)}"
            other = gates.choose(situation, reversed(seen), 0.0).winner
            if choice.winner and other and other is not choice.winner:
                broken.setdefault("two", f"two commands result {case}: {choice.winner.action} and {other.action} tie")
            if "emergency_brake" in actions and (choice.winner is None or choice.winner.action != "emergency_brake"):
                if censor := gates.censor(situation, "reactive"):
                    why = f"reactive is censored by {censor.name}"
                else:
                    why = _why_lost(choice, "reactive")
                broken.setdefault("brake", f"the emergency brake is lost {case} ({why})")
        if not commanded:
            broken.setdefault("none", f"no command results in {situation}, whatever the layers propose")
        proof.warnings += _blind_spots(gates, situation)
    proof.counter_examples = list(broken.values())
    return proof


def _blind_spots(gates: Gates, situation: Situation) -> list[str]:
    warnings = []
    for gap, layer, action in _HAZARDS.get(situation, ()):
        rivals = [Proposal(0.0, "reactive", "keep_lane"), Proposal(0.0, "planning", "follow_route")]
        choice = gates.choose(
            situation, [Proposal(0.0, layer, action), *(each for each in rivals if each.layer != layer)], 0.0
        )
        if censor := gates.censor(situation, layer):
            warnings.append(f"in {situation}, {gap}: {layer} is censored by {censor.name}")
        # In these two, planning need only see: its new route ends the situation.
        elif situation not in (Situation.OBSTACLE_CLOSE, Situation.NO_ROUTE) and (
            choice.winner is None or choice.winner.layer != layer
        ):
            warnings.append(f"in {situation}, {gap}: {_why_lost(choice, layer)}")
    return warnings


def _why_lost(selection: Selection, layer: str) -> str:
    (reason,) = [each for each in selection.lost if each.name("layer") == layer]
    return words(reason)
