"""What a question can ask, and about which place and time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from musher.base.messages.world import Point2D

COMPASS = {
    name: index * math.pi / 4
    for index, name in enumerate(["east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast"])
}


def compass_point(yaw: float) -> str:
    """The one that is nearest to a heading."""
    return max(COMPASS, key=lambda name: math.cos(COMPASS[name] - yaw))


class Asks(StrEnum):
    """What a question is about. language/question_phrases.py has the words for each, and answers.py the answer."""

    WHERE = "where"
    DOING = "doing"
    WHY = "why"
    WHY_NOT_MOVE = "why_not_move"
    WHY_STOP = "why_stop"
    WHY_STOP_ON_THE_WAY = "why_stop_on_the_way"
    WHY_DETOUR = "why_detour"
    WHY_SLOW = "why_slow"
    WHY_SWERVE = "why_swerve"
    WHY_LEAVE = "why_leave"
    WHAT_IF = "what_if"
    PLACES = "places"
    ZONES = "zones"
    SCHEDULES = "schedules"
    CHARGING = "charging"
    TIME = "time"
    WAYPOINTS = "waypoints"
    DISTANCE = "distance"
    BATTERY = "battery"
    SPEED = "speed"
    BELIEFS = "beliefs"
    HELP = "help"
    SEES = "sees"


WHY_HALTED = (Asks.WHY, Asks.WHY_STOP, Asks.WHY_NOT_MOVE, Asks.WHY_STOP_ON_THE_WAY, Asks.WHY_SLOW)
REASONS_ASKED = (*WHY_HALTED, Asks.WHY_DETOUR, Asks.WHY_SWERVE, Asks.WHY_LEAVE)


class MomentKind(StrEnum):
    """What a moment's seconds count from."""

    AT = "at"  # the start of the run
    AGO = "ago"  # now, backward
    CLOCK = "clock"  # midnight


@dataclass(frozen=True)
class Moment:
    """An earlier time, as a question names it."""

    kind: MomentKind
    seconds: float
    span: float = 0.0  # "14:32" is a whole minute


class DestinationKind(StrEnum):
    """How a sentence referred to a point."""

    NAMED = "named"  # by the name of a place or a zone
    COORDINATES = "coordinates"
    WAYPOINT = "waypoint"
    START = "start"


@dataclass(frozen=True)
class Destination:
    """A point that a sentence refers to, and what a reply calls it."""

    name: str
    point: Point2D
    kind: DestinationKind = field(default=DestinationKind.NAMED, compare=False)


@dataclass(frozen=True)
class Question:
    """A question, as the grammar or a model read it."""

    asks: Asks
    about: Destination | None = None
    when: Moment | None = None
    goals: Sequence[str] = ()  # of a what if, or the one that has the agent look
    other: Destination | None = None  # a second place, as in "how far is it from A to B?"
    later: str = ""  # for a what if about a time to come, the term that says when
