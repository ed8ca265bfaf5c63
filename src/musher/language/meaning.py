"""What a sentence can mean, and the references in it that code resolves."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from musher.language.words import normalise
from musher.messages.dialogue import Mind
from musher.messages.world import Point2D, Site
from musher.world.keepout import area_of


class Asks(StrEnum):
    WHERE = "where"
    DOING = "doing"
    WHY = "why"
    WHY_NOT_MOVE = "why_not_move"
    WHY_STOP = "why_stop"
    WHY_STOP_ON_THE_WAY = "why_stop_on_the_way"
    WHY_DETOUR = "why_detour"
    PLACES = "places"
    ZONES = "zones"
    WAYPOINTS = "waypoints"


@dataclass(frozen=True)
class Errand:
    goals: Sequence[str]


@dataclass(frozen=True)
class Halt:
    more: bool = False  # the sentence seems to ask for something else as well


@dataclass(frozen=True)
class Question:
    asks: Asks


Meaning = Errand | Halt | Question


class UnclearError(Exception):
    """The sentence names something that is not there. The text is the reply."""


class UnknownPlaceError(UnclearError):
    """Either a wrong name, or a phrase that only a model could read."""


def goal(name: str, *numbers: float) -> str:
    return f"{name}({','.join(f'{round(number, 4) + 0.0:.4f}'.rstrip('0').rstrip('.') for number in numbers)})"


class Memory:
    """The places and waypoints that a sentence may refer to."""

    def __init__(self, site: Site, mind: Mind) -> None:
        self._zones = site.zones
        self.places = {normalise(place.name): place for place in (*site.places, *mind.places)}
        self.intentions = mind.intentions
        self.start = mind.start
        self.waypoints = mind.waypoints

    def find(self, words: str) -> Point2D | None:
        bare = words.removeprefix("the ")
        place = self.places.get(words) or self.places.get(bare) or self.places.get(f"the {bare}")
        return Point2D(place.x, place.y) if place else None

    def inside_zone(self, words: str) -> Point2D | None:
        """A point in the forbidden area of that name, so that it is the agent that refuses to go there."""
        for zone in self._zones:
            if normalise(zone.name) in (words, words.removeprefix("the ")):
                return zone.points[0] if zone.radius else Point2D(*area_of(zone).representative_point().coords[0])
        return None

    def unknown(self, words: str) -> UnknownPlaceError:
        bare = words.removeprefix("the ")
        if close := get_close_matches(bare, list(self.places), n=1):
            hint = f"Did you mean {self.places[close[0]].name}?"
        elif self.places:
            hint = f"I know {', '.join(place.name for place in list(self.places.values())[:10])}."
        else:
            hint = "This site has no named places."
        return UnknownPlaceError(f'I know no place called "{bare}". {hint}')

    def waypoint(self, number: int) -> Point2D:
        """Counts from 1; -1 is the latest."""
        count = len(self.waypoints)
        if not 1 <= abs(number) <= count:
            raise UnclearError(f"There is no such waypoint: I have reached {count or 'none'} so far.")
        return self.waypoints[number - 1 if number > 0 else number]
