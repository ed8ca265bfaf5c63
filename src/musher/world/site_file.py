"""The site format: bounds, named places and forbidden areas."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Self

import shapely
from pydantic import Field, ValidationError, field_validator, model_validator

from musher.messages.world import Place, Point2D, Site, Zone
from musher.world.documents import Documents, InputError
from musher.world.schema import (
    FILE_FORMAT,
    Corners,
    Format,
    Name,
    Number,
    Pair,
    Positive,
    Schema,
    explain,
    located,
    validate,
)
from musher.world.yaml_file import KeyPath, YamlFile

MAX_ZONES = 10_000
MAX_PLACES = 1000
MAX_ADDED_CORNERS = 1000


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


def load_site(name: str, documents: Documents) -> Site:
    """Reads a site file, or the site of a scenario file."""
    file, under = YamlFile(name, documents), tuple[str, ...]()
    if isinstance(file.data, dict) and "site" in file.data:
        if isinstance(reference := file.data["site"], str):
            file = YamlFile(_beside(file, ("site",), reference, documents), documents)
        else:
            under = ("site",)
    described = validate(_Site, file, under)
    site = described.message()
    if not (described.keepout_mask or described.map):
        return site
    from musher.world.occupancy import occupied_areas  # most sites need no image library

    def areas(key: str, label: str) -> tuple[Zone, ...]:
        if not (reference := getattr(described, key)):
            return ()
        outlines = occupied_areas(_beside(file, (*under, key), reference, documents), documents)
        return tuple(Zone(f"{label} {number}", outline) for number, outline in enumerate(outlines, start=1))

    return replace(site, zones=(*site.zones, *areas("keepout_mask", "keepout")), walls=areas("map", "wall"))


def checked_addition(zones: Sequence[Zone], places: Sequence[Place]) -> Site:
    """Holds what comes in a message to the rules of the file, so that all of it can be stored and read again."""
    if any(len(zone.points) > MAX_ADDED_CORNERS or (zone.radius and len(zone.points) != 1) for zone in zones):
        raise ValueError(f"a circle has one point, and a polygon has radius 0 and up to {MAX_ADDED_CORNERS} corners")
    try:
        return _Site.model_validate(as_document(Site(1, (), zones, places))).message()
    except ValidationError as error:
        raise ValueError(explain(error.errors()[0])[1]) from None


def as_document(site: Site) -> dict[str, object]:
    """The zones and places, in the file's format."""

    def shape(zone: Zone) -> dict[str, object]:
        if zone.radius:
            return {"circle": {"x": zone.points[0].x, "y": zone.points[0].y, "radius": zone.radius}}
        return {"polygon": [[corner.x, corner.y] for corner in zone.points]}

    return {
        "format": FILE_FORMAT,
        "version": site.version,
        "places": {place.name: {"x": place.x, "y": place.y} for place in site.places},
        "forbidden": [{"name": zone.name} | shape(zone) for zone in site.zones],
    }


def _beside(file: YamlFile, path: KeyPath, reference: str, documents: Documents) -> str:
    try:
        return documents.locate(reference, "sites", beside=file.name)
    except InputError as error:
        file.fail(path, f"{path[-1]}: {error.cause}")
