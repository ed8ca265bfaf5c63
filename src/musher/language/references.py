"""What a sentence may refer to: places, zones, waypoints, and what was last spoken of."""

from difflib import get_close_matches

from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Point2D, Site
from musher.explain.question import Destination
from musher.language.meaning import UnclearError
from musher.language.normalising import normalise
from musher.site.keepout import area_of


class DialogueContext:
    def __init__(self, site: Site, mind: Mind, here: Point2D | None = None, topic: Destination | None = None) -> None:
        self.site, self.mind, self.here, self.topic = site, mind, here, topic
        self.places = {_key(place.name): place for place in (*site.places, *mind.places)}
        self._zones = {_key(zone.name): zone for zone in site.zones}

    def knows(self, words: str) -> bool:
        return (bare := words.replace(" ,", "")) in self.places or bare in self._zones

    def find(self, words: str) -> Destination | None:
        """A zone's name gives a point inside it, so that it is the agent that refuses to go there."""
        if place := self.places.get(_key(words)):
            return Destination(place.name, Point2D(place.x, place.y))
        if zone := self._zones.get(_key(words)):
            inside = zone.points[0] if zone.radius else Point2D(*area_of(zone).representative_point().coords[0])
            return Destination(zone.name, inside)
        return None

    def nearest_name(self, words: str) -> Destination | None:
        close = get_close_matches(_key(words), list(self.places), n=1, cutoff=0.7)
        return self.find(close[0]) if close else None

    def waypoint(self, number: int) -> Destination:
        """Counts from 1; -1 is the latest."""
        count = len(self.mind.waypoints)
        if not 1 <= abs(number) <= count:
            raise UnclearError(f"There is no such waypoint: I have reached {count or 'none'} so far.")
        number = number if number > 0 else count + 1 + number
        return Destination(f"waypoint {number}", self.mind.waypoints[number - 1])


def _key(name: str) -> str:
    return normalise(name).removeprefix("the ")
