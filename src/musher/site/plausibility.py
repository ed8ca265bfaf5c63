"""Zones and places that are well formed, and yet cannot be what their author meant."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely

from musher.base.geometry import spoken
from musher.base.messages.reasons import Ground, GroundKind
from musher.base.messages.world import Place, Site, Zone
from musher.site.keepout import BOUNDS, MAP_EDGE, Keepout, allowed_ground, area_of, limits_of

MIN_ZONE = 0.02  # metres, along its greatest extent: a thin line is a fence, and is legal
# Without bounds to compare with, a zone this large and this far from the origin and every place is in millimetres.
HUGE, REMOTE = 100.0, 200.0
DWARFS = 20  # times the size of the site
_LIMITS = {BOUNDS: "the site's bounds", MAP_EDGE: "the map's edge"}
_WHERE = {
    Ground(GroundKind.WALL): "inside a wall on the map",
    Ground(GroundKind.UNKNOWN): "on unknown ground on the map",
    MAP_EDGE: "off the map, past the map's edge",
    BOUNDS: "outside the site's bounds",
}


class ZoneJudge:
    """Holds zones against a site's limits."""

    def __init__(self, site: Site) -> None:
        self._allowed = allowed_ground(site)
        self._limits = " and ".join(_LIMITS[limit] for limit in limits_of(site))
        self._landmarks = shapely.MultiPoint([(0, 0), *((place.x, place.y) for place in site.places)])

    def is_outside(self, zone: Zone) -> bool:
        """Whether it covers none of the ground within the limits."""
        if self._allowed is None:
            return False
        area = area_of(zone)
        return bool(self._allowed.disjoint(area) or self._allowed.touches(area))

    def why_useless_mask(self, zones: Sequence[Zone]) -> str:
        """Why a mask's zones would guard nothing; or nothing. Some may be specks, or lie outside."""
        if not zones:
            return "it yields no zone, as none of its cells is occupied"
        if all(_size(zone) < MIN_ZONE for zone in zones):
            return f"none of its zones is {1000 * MIN_ZONE:g} mm across; give its resolution in metres a cell"
        if all(map(self.is_outside, zones)):
            return "all its zones lie outside the site's bounds; check its origin and resolution"
        return ""

    def why_useless(self, zone: Zone, kind: str = "forbidden area") -> str:
        """Why the zone would guard nothing, and so leave open the ground that was meant; or nothing."""
        size = _size(zone)
        subject = f"the {kind} '{zone.name}'"
        if size < MIN_ZONE:
            return (
                f"{subject} is only {1000 * size:.2g} mm across, and the least is {1000 * MIN_ZONE:g} mm; "
                "give metres in the map frame, not degrees of latitude and longitude"
            )
        if self.is_outside(zone):
            if self._fits_as_millimetres(zone):
                units = "metres, not millimetres"
            else:
                units = "metres in the map frame"
            return f"{subject} lies wholly outside {self._limits}, so it guards nothing; give {units}"
        if self._allowed is not None or size < HUGE:
            return ""
        far = self._landmarks.distance(area_of(zone))
        if far >= REMOTE:
            return (
                f"{subject} is {size:.0f} m across and {far:.0f} m away; give metres, not millimetres, "
                "or if it is meant, give the site bounds that reach it"
            )
        return ""

    def why_oversized(self, zone: Zone) -> str:
        """Why a zone that does reach the site looks drawn in millimetres; or nothing."""
        if self._allowed is None or self.is_outside(zone):
            return ""
        size = _size(zone)
        if size > DWARFS * 2 * shapely.minimum_bounding_radius(self._allowed) and self._fits_as_millimetres(zone):
            return f"the forbidden area '{zone.name}' is {size:.0f} m across; give metres, not millimetres"
        return ""

    def _fits_as_millimetres(self, zone: Zone) -> bool:
        scaled = shapely.transform(area_of(zone), lambda corners: corners / 1000)
        return self._allowed is not None and _size(zone) >= 1000 * MIN_ZONE and bool(self._allowed.intersects(scaled))


def misplaced(site: Site) -> Iterator[tuple[Place, str]]:
    """Each place that the map or the bounds rule out, with the cause. One in a forbidden area may be meant."""
    keepout = Keepout(replace(site, zones=()))
    for place in site.places:
        what = keepout.covering(place.x, place.y)
        if what:
            yield place, f"the place '{place.name}' at {spoken(place.x, place.y)} is {_WHERE[what]}"


def _size(zone: Zone) -> float:
    if zone.radius:
        return 2 * zone.radius
    return 2 * float(shapely.minimum_bounding_radius(area_of(zone)))
