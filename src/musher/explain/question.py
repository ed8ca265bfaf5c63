"""What a question can ask, and about which place and time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from musher.base.messages.world import Point2D

COMPASS = {
    name: index * math.pi / 4
    for index, name in enumerate(["east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast"])
}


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


WHY_HALTED = (Asks.WHY, Asks.WHY_STOP, Asks.WHY_NOT_MOVE, Asks.WHY_STOP_ON_THE_WAY)
REASONS_ASKED = (*WHY_HALTED, Asks.WHY_DETOUR)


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
