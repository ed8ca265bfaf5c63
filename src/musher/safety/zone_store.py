"""The site as the guard holds it: the file's, which nothing can loosen, and what has been added since."""

from collections.abc import Sequence
from dataclasses import replace

from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, because, quoted
from musher.base.messages.world import Place, Site, Zone
from musher.site.site_file import MAX_PLACES, MAX_ZONES, checked_addition


class ZoneStore:
    """Takes zones and places while the robot runs, and refuses what would loosen the file's."""

    def __init__(self, from_file: Site, added: Site) -> None:
        self._from_file = from_file
        self.added = added

    @property
    def site(self) -> Site:
        """The file's site with all that has been added."""
        places = {place.name.casefold(): place for place in (*self._from_file.places, *self.added.places)}
        zones = (*self._from_file.zones, *self.added.zones)
        return replace(self._from_file, version=self.added.version, zones=zones, places=tuple(places.values()))

    def add(self, zones: Sequence[Zone], places: Sequence[Place]) -> Reason | None:
        """Returns why it cannot, if it cannot."""
        try:
            new = checked_addition(zones, places, self._from_file)
        except ValueError as error:
            return quoted(str(error))
        for place in new.places:
            if any(each.name.casefold() == place.name.casefold() for each in self._from_file.places):
                return because(Cause.PLACE_IS_FIXED, name=place.name)
        # A zone that could not be stored may be given again.
        fresh = [zone for zone in new.zones if zone not in self.added.zones]
        names = [zone.name.casefold() for zone in self.site.zones]
        for zone in fresh:
            if zone.name.casefold() in names:
                return because(Cause.ZONE_EXISTS, name=zone.name)
            names.append(zone.name.casefold())
        kept = {place.name.casefold(): place for place in (*self.added.places, *new.places)}
        if len(names) > MAX_ZONES or len(kept) > MAX_PLACES:
            return because(Cause.SITE_IS_FULL, zones=MAX_ZONES, places=MAX_PLACES)
        self.added = Site(self.added.version + 1, (), (*self.added.zones, *fresh), tuple(kept.values()))
        return None

    def added_zone(self, name: str) -> Zone | None:
        """The zone of that name, if it was added and is not the file's."""
        for zone in self.added.zones:
            if zone.name.casefold() == name.casefold():
                return zone
        return None

    def remove(self, name: str) -> Reason | None:
        """Removes an added zone. Returns why it cannot, if it cannot."""
        kept = tuple(zone for zone in self.added.zones if zone.name.casefold() != name.casefold())
        if len(kept) < len(self.added.zones):
            self.added = replace(self.added, version=self.added.version + 1, zones=kept)
            return None
        if any(zone.name.casefold() == name.casefold() for zone in self._from_file.zones):
            return because(Cause.ZONE_IS_FIXED, name=name)
        return because(Cause.NO_SUCH_ZONE, name=name[:100])
