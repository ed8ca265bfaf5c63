"""What a sentence may refer to: places, zones, waypoints, and what was last spoken of."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Point2D, Site
from musher.explain.question import Destination, DestinationKind
from musher.language.meaning import UnclearError
from musher.language.normalising import normalise
from musher.site.keepout import area_of
from musher.site.zone_names import is_named


class DialogueContext:
    """The site and the agent's mind, with where the robot is and the place last spoken of."""

    def __init__(
        self,
        site: Site,
        mind: Mind,
        here: Point2D | None = None,
        topic: Destination | None = None,
        *,
        has_errand: bool = False,
        is_at_work: bool = False,
        just_scheduled: str = "",
        last_goals: Sequence[str] = (),
        just_asked: Sequence[str] = (),
        has_camera: bool = False,
    ) -> None:
        self.site = site
        self.mind = mind
        self.here = here
        self.topic = topic
        self.has_camera = has_camera
        self.places = {_key(place.name): place for place in (*site.places, *mind.places)}
        self.has_errand = has_errand  # one that someone gave it is under way
        self.is_at_work = is_at_work  # it is moving, or may move with nothing more said
        self.last_goals = last_goals  # of the last errand that drove
        self.just_asked = just_asked  # the goals of the last command, if it had any
        self.just_scheduled = just_scheduled  # the name of a schedule that the last command set
        ruled = [zone for entry in site.rules for zone in entry.zones if is_named(zone)]
        self._zones = {_key(zone.name): zone for zone in (*ruled, *site.zones)}

    def knows(self, words: str) -> bool:
        """Whether normalised words are the name of a place or a zone."""
        bare = words.replace(" ,", "")
        return bare in self.places or bare in self._zones

    def find(self, words: str) -> Destination | None:
        """A zone's name gives a point inside it, so that it is the agent that refuses to go there."""
        place = self.places.get(_key(words))
        if place:
            return Destination(place.name, Point2D(place.x, place.y))
        zone = self._zones.get(_key(words))
        if zone is None:
            return None
        if zone.radius:
            return Destination(zone.name, zone.points[0])
        return Destination(zone.name, Point2D(*area_of(zone).representative_point().coords[0]))

    def is_zone(self, name: str) -> bool:
        """Whether an area has that name."""
        return _key(name) in self._zones

    def home(self) -> Destination:
        """For a site with no place of that name: the dock, or else where the robot started."""
        docks = [match[1] for each in self.mind.beliefs if (match := re.match(r'dock\("(.*)"\)', each))]
        for place in self.places.values():
            if place.name in docks:
                return Destination(place.name, Point2D(place.x, place.y), DestinationKind.START)
        return Destination("the start", self.mind.start, DestinationKind.START)

    def nearest_name(self, words: str) -> Destination | None:
        """The place of which the words may be a misspelling."""
        close = get_close_matches(_key(words), list(self.places), n=1, cutoff=0.7)
        return self.find(close[0]) if close else None

    def waypoint(self, number: int) -> Destination:
        """Counts from 1; -1 is the latest."""
        count = len(self.mind.waypoints)
        if not 1 <= abs(number) <= count:
            raise UnclearError(f"There is no such waypoint: I have reached {count or 'none'} so far.")
        if number < 0:
            number += count + 1
        return Destination(f"waypoint {number}", self.mind.waypoints[number - 1], DestinationKind.WAYPOINT)


def _key(name: str) -> str:
    return normalise(name).removeprefix("the ")
