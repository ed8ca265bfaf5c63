"""The site format: bounds, named places and forbidden areas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import shapely
from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from musher.base.files.documents import Documents, InputError, raise_all
from musher.base.files.schema import (
    FILE_FORMAT,
    Corners,
    Format,
    Name,
    Number,
    Pair,
    Positive,
    Schema,
    explain,
    is_blank,
    located,
    take_blanks,
    validate,
)
from musher.base.files.yaml_file import KeyPath, YamlFile
from musher.base.messages.world import Place, Point2D, Site, Zone
from musher.site.keepout import allowed_ground
from musher.site.plausibility import ZoneJudge, misplaced

MAX_ZONES = 10_000
MAX_PLACES = 1000
MAX_ADDED_CORNERS = 1000
SAFETY_KEYS = ("bounds", "forbidden", "keepout_mask", "map", "unknown")


class _Point(Schema):
    x: Number
    y: Number


class _Circle(_Point):
    radius: Positive


class _Zone(Schema):
    name: Name
    circle: _Circle | None = None
    polygon: list[Pair] | None = None

    @field_validator("polygon")
    @classmethod
    def _is_simple(cls, corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
        if len(set(corners)) < 3:
            raise ValueError("needs at least three different corners")
        polygon = shapely.Polygon(corners)
        if polygon.convex_hull.area == 0:
            raise ValueError("has no area: its corners lie on one line")
        if not polygon.is_valid:
            at = re.search(r"\[(\S+) (\S+)\]", shapely.is_valid_reason(polygon))
            where = f" at ({float(at[1]):g}, {float(at[2]):g})" if at else ""
            raise ValueError(f"crosses itself{where}; list the corners in order round the area (no self-intersection)")
        return corners[:-1] if corners[0] == corners[-1] else corners

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if (self.circle is None) == (self.polygon is None):
            raise ValueError(f"'{self.name}' needs either a circle or a polygon")
        return self

    def message(self) -> Zone:
        if self.circle:
            return Zone(self.name, (Point2D(self.circle.x, self.circle.y),), self.circle.radius)
        return Zone(self.name, tuple(Point2D(*corner) for corner in self.polygon or ()))


class _Site(Schema):
    format: Format = 1
    version: Annotated[int, Field(ge=1, lt=2**31)] = 1
    bounds: Corners | None = None
    places: dict[Name, _Point] = {}  # noqa: RUF012 - pydantic copies defaults
    forbidden: tuple[_Zone, ...] = ()
    keepout_mask: str | None = None
    map: str | None = None
    unknown: Annotated[Literal["forbidden", "free"], BeforeValidator(lambda word: str(word).lower())] = "forbidden"

    @classmethod
    def hint_for(cls, key: str, known: Sequence[str]) -> str:
        if "speed" in key.casefold() or "slow" in key.casefold():
            return "a site cannot limit the speed by area, so lower max_linear in the robot's profile"
        return super().hint_for(key, known)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.bounds and not all(low < high for low, high in zip(*self.bounds, strict=True)):
            raise located("bounds", "bounds: expected [[xmin, ymin], [xmax, ymax]], each minimum below its maximum")
        if len(self.forbidden) > MAX_ZONES:
            raise located("forbidden", f"more than the limit of {MAX_ZONES} forbidden areas")
        spoken: dict[str, str] = {}
        for name in self.places:
            if (other := spoken.setdefault(name.casefold(), name)) != name:
                raise located("places", f"the places '{other}' and '{name}' cannot be told apart in speech")
        return self

    def message(self) -> Site:
        return Site(
            int(self.version),
            tuple(Point2D(*corner) for corner in self.bounds or ()),
            tuple(zone.message() for zone in self.forbidden),
            tuple(Place(name, at.x, at.y) for name, at in self.places.items()),
        )


@dataclass(frozen=True)
class SiteReading:
    """A site, and all that is wrong with it short of being unreadable."""

    site: Site
    unguarded: Sequence[InputError]  # each would leave open some ground that was meant to be ruled out
    file: YamlFile
    under: KeyPath

    def lesser_faults(self) -> list[InputError]:
        """What is wrong, yet leaves nothing unguarded."""
        judge, faults = ZoneJudge(self.site), []
        for index, zone in enumerate(self.site.zones):
            if cause := judge.why_oversized(zone):
                faults.append(self.file.error((*self.under, "forbidden", index), cause))
        for place, cause in misplaced(self.site):
            faults.append(self.file.error((*self.under, "places", place.name), cause))
        return faults


def load_site(name: str, documents: Documents) -> Site:
    """Reads a site file, or the site of a scenario file. It refuses one that would leave something unguarded."""
    reading = read_site(name, documents)
    if not documents.are_recorded:
        raise_all(reading.unguarded)
    return reading.site


def load_additions(name: str, documents: Documents) -> Site:
    """Reads the zones and places that were added while a robot ran. They were judged then, and are all kept."""
    return read_site(name, documents).site


def read_site(name: str, documents: Documents) -> SiteReading:
    """Like `load_site`, but it only lists what would be left unguarded."""
    file, under = YamlFile(name, documents), tuple[str, ...]()
    if isinstance(file.data, dict) and "site" in file.data:
        if is_blank(reference := file.data["site"]):
            file.fail(("site",), "'site' is left blank; give it a value")
        if isinstance(reference, str):
            file = YamlFile(_beside(file, ("site",), reference, documents), documents)
        else:
            under = ("site",)
    faults = take_blanks(file, under, lambda path: path[0] in SAFETY_KEYS and len(path) == 1)
    described = validate(_Site, file, under, earlier=faults)
    site = described.message()
    if described.map:
        site, of_map = _with_map(site, described, _beside(file, (*under, "map"), described.map, documents), documents)
        faults += of_map
    if (allowed := allowed_ground(site)) is not None and not allowed.area:
        faults.append(file.error((*under, "bounds"), "bounds: they lie wholly off the map"))
    judge = ZoneJudge(site)
    for index, zone in enumerate(site.zones):
        if cause := judge.why_useless(zone):
            faults.append(file.error((*under, "forbidden", index), cause))
    if described.keepout_mask:
        from musher.site.nav2_map import read_mask  # most sites need no image library

        path = (*under, "keepout_mask")
        mask = read_mask(_beside(file, path, described.keepout_mask, documents), documents)
        zones = _numbered("keepout", mask.zones)
        faults += mask.faults
        if cause := judge.why_useless_mask(zones):
            faults.append(file.error(path, f"keepout_mask: {cause}"))
        site = replace(site, zones=(*site.zones, *zones))
    return SiteReading(site, faults, file, under)


def _with_map(site: Site, described: _Site, name: str, documents: Documents) -> tuple[Site, Sequence[InputError]]:
    from musher.site.nav2_map import read_map

    shuns_unknown = described.unknown == "forbidden"
    drawn = read_map(name, documents, with_unknown=shuns_unknown)
    xs, ys = [corner.x for corner in drawn.edge], [corner.y for corner in drawn.edge]
    return replace(
        site,
        bounds=site.bounds or (Point2D(min(xs), min(ys)), Point2D(max(xs), max(ys))),
        walls=_numbered("wall", drawn.walls),
        unknown=_numbered("unknown ground", drawn.unknown),
        # Only a site that frees unknown ground, and gives bounds of its own, reaches past its map.
        map_edge=drawn.edge if shuns_unknown or not site.bounds else (),
    ), drawn.faults


def _numbered(label: str, outlines: Sequence[Sequence[Point2D]]) -> tuple[Zone, ...]:
    return tuple(Zone(f"{label} {number}", outline) for number, outline in enumerate(outlines, start=1))


def checked_addition(zones: Sequence[Zone], places: Sequence[Place], site: Site | None = None) -> Site:
    """Holds what comes in a message to the rules of the file, so that all of it can be stored and read again.

    Raises ValueError with the cause, also for a zone that would guard nothing on the `site` that it is added to.
    """
    if any(len(zone.points) > MAX_ADDED_CORNERS or (zone.radius and len(zone.points) != 1) for zone in zones):
        raise ValueError(f"a circle has one point, and a polygon has radius 0 and up to {MAX_ADDED_CORNERS} corners")
    try:
        added = _Site.model_validate(as_document(Site(1, (), zones, places))).message()
    except ValidationError as error:
        raise ValueError(explain(error.errors()[0])[1]) from None
    judge = ZoneJudge(site or Site())
    for zone in added.zones:
        if cause := judge.why_useless(zone):
            raise ValueError(cause)
    return added


def as_document(site: Site) -> dict[str, object]:
    """The zones and places, in the file's format.

    That format cannot hold a map's cells. So for a site with bounds, unknown ground is written as forbidden areas, and
    scraps of a map or mask that would not load as such are left out.
    """
    zones = site.zones
    if site.bounds:
        judge = ZoneJudge(site)
        zones = [zone for zone in (*site.zones, *site.unknown) if not judge.why_useless(zone)]

    def shape(zone: Zone) -> dict[str, object]:
        if zone.radius:
            return {"circle": {"x": zone.points[0].x, "y": zone.points[0].y, "radius": zone.radius}}
        return {"polygon": [[corner.x, corner.y] for corner in zone.points]}

    return {
        "format": FILE_FORMAT,
        "version": site.version,
        "places": {place.name: {"x": place.x, "y": place.y} for place in site.places},
        "forbidden": [{"name": zone.name} | shape(zone) for zone in zones],
    }


def _beside(file: YamlFile, path: KeyPath, reference: str, documents: Documents) -> str:
    try:
        return documents.locate(reference, "sites", beside=file.name)
    except InputError as error:
        file.fail(path, f"{path[-1]}: {error.cause}")
