"""What a sentence can mean."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from musher.messages.world import Point2D

COMPASS = {
    name: index * math.pi / 4
    for index, name in enumerate(["east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast"])
}
SIDES = {"forward": 0.0, "left": math.pi / 2, "back": math.pi, "right": -math.pi / 2}
MAX_STEPS = 40


class Asks(StrEnum):
    WHERE = "where"
    DOING = "doing"
    WHY = "why"
    WHY_NOT_MOVE = "why_not_move"
    WHY_STOP = "why_stop"
    WHY_STOP_ON_THE_WAY = "why_stop_on_the_way"
    WHY_DETOUR = "why_detour"
    WHAT_IF = "what_if"
    PLACES = "places"
    ZONES = "zones"
    WAYPOINTS = "waypoints"
    DISTANCE = "distance"
    BATTERY = "battery"
    SPEED = "speed"
    BELIEFS = "beliefs"
    HELP = "help"


@dataclass(frozen=True)
class Errand:
    goals: Sequence[str]
    order: str = ""  # as in Achieve.action


@dataclass(frozen=True)
class Halt:
    more: bool = False  # the sentence seems to ask for something else as well
    only_this: bool = False  # "cancel that": an errand that waits its turn may go on


class Control(StrEnum):
    PAUSE = "pause"
    RESUME = "resume"
    YES = "yes"
    NO = "no"
    LOOSEN = "loosen"


@dataclass(frozen=True)
class Moment:
    kind: str  # at, for seconds from the start; ago; or clock, for seconds from midnight
    seconds: float
    span: float = 0.0  # "14:32" is a whole minute


@dataclass(frozen=True)
class Destination:
    name: str
    point: Point2D


@dataclass(frozen=True)
class Question:
    asks: Asks
    about: Destination | None = None
    when: Moment | None = None
    goals: Sequence[str] = ()  # of a what if
    other: Destination | None = None  # a second place, as in "how far is it from A to B?"


Meaning = Errand | Halt | Control | Question


class UnclearError(Exception):
    """The text is the reply. If it is a question back, "yes" confirms `offer`."""

    def __init__(self, reply: str, offer: Meaning | None = None) -> None:
        super().__init__(reply)
        self.offer = offer


class UnknownPlaceError(UnclearError):
    """Either a wrong name, or a phrase that only a model could read."""


def goal(name: str, *arguments: float | str) -> str:
    """The one place where a goal's text is made. Words become a quoted string, and so never code."""
    return f"{name}({','.join(map(_written, arguments))})" if arguments else name


def going_to(point: Point2D) -> str:
    return goal("goto", point.x, point.y)


def displacement(way: str, metres: float) -> str:
    if way in COMPASS:
        return goal("shift", metres * math.cos(COMPASS[way]), metres * math.sin(COMPASS[way]))
    return goal("move", metres * math.cos(SIDES[way]), metres * math.sin(SIDES[way]))


def facing(way: str) -> str:
    return goal("face", math.remainder(COMPASS[way], math.tau))


def _written(argument: float | str) -> str:
    if isinstance(argument, str):
        return json.dumps(argument, ensure_ascii=False)
    return f"{round(argument, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
