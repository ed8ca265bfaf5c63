"""What a sentence can mean."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from musher.base.goal_text import goal
from musher.base.messages.dialogue import RULE_ON_CLIENT, Outcome, QueueOrder
from musher.explain.question import COMPASS, Question

SIDES = {"forward": 0.0, "left": math.pi / 2, "back": math.pi, "right": -math.pi / 2}
_BETWEEN = ("east northeast", "north northeast", "north northwest", "west northwest")
_BETWEEN_SOUTH = ("west southwest", "south southwest", "south southeast", "east southeast")
# All sixteen points of the compass.
BEARINGS = COMPASS | {
    name.replace(" ", "-"): (2 * index + 1) * math.pi / 8 for index, name in enumerate((*_BETWEEN, *_BETWEEN_SOUTH))
}
MAX_STEPS = 40


@dataclass(frozen=True)
class Errand:
    """AgentSpeak goals for the agent, to be achieved one after another."""

    goals: Sequence[str]
    order: QueueOrder = QueueOrder.REPLACE
    undone: str = ""  # what the reply says of the parts of the sentence that have no goal
    awaits: str = field(default="", compare=False)  # see UnclearError; for a final reply that is a question


@dataclass(frozen=True)
class Halt:
    """A stop or a cancellation."""

    more: bool = False  # the sentence seems to ask for something else as well
    only_this: bool = False  # "cancel that": an errand that waits its turn may go on


class Control(StrEnum):
    """A meaning with no particulars. LOOSEN is a try at removing a zone or raising a limit."""

    PAUSE = "pause"
    RESUME = "resume"
    YES = "yes"
    NO = "no"
    LOOSEN = "loosen"


Meaning = Errand | Halt | Control | Question


class UnclearError(Exception):
    """The text is the reply. If it is a question back, "yes" confirms `offer`.

    `awaits` is the command with {} where a short answer, such as "3 feet", completes it.
    """

    outcome = Outcome.UNCLEAR

    def __init__(self, reply: str, offer: Meaning | None = None, awaits: str = "") -> None:
        super().__init__(reply)
        self.offer = offer
        self.awaits = awaits


class UnknownPlaceError(UnclearError):
    """Either a wrong name, or a phrase that only a model could read."""


class BeyondMeError(UnclearError):
    """It asks for what the robot cannot do, however it is read. So no model is asked."""


class OffTheSiteError(UnclearError):
    """The words were understood, and name a point on the Earth that the site cannot place."""

    outcome = Outcome.REFUSED


def rules_on_a_client(meaning: Meaning | None) -> bool:
    """Whether it approves or denies an MCP client. It drives nowhere itself, and yet may set the robot off."""
    return isinstance(meaning, Errand) and any(each.startswith(RULE_ON_CLIENT) for each in meaning.goals)


def displacement(way: str, metres: float) -> str:
    """The goal that moves so far towards a point of the compass, or to a side of the robot."""
    if way in BEARINGS:
        return goal("shift", metres * math.cos(BEARINGS[way]), metres * math.sin(BEARINGS[way]))
    return goal("move", metres * math.cos(SIDES[way]), metres * math.sin(SIDES[way]))


def facing(way: str) -> str:
    """The goal that turns to a point of the compass."""
    return goal("face", math.remainder(BEARINGS[way], math.tau))
