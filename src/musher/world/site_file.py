"""The site format: bounds, named places and forbidden areas."""

import re
from typing import Self

import shapely
from pydantic import field_validator, model_validator

from musher.messages.world import Place, Point2D, Site, Zone
from musher.world.documents import Documents, InputError
from musher.world.schema import Corners, Format, Name, Number, Pair, Positive, Schema, located, validate
from musher.world.yaml_file import YamlFile

MAX_ZONES = 10_000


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
        # Ignoring either would let the robot drive where its user believes that it cannot.
        for key in ("keepout_mask", "map"):
            if getattr(self, key):
                raise located(key, f"{key} is not supported; give the areas as polygons under 'forbidden'")
        return self


def load_site(name: str, documents: Documents) -> Site:
    """Reads a site file, or the site of a scenario file."""
    file = YamlFile(name, documents)
    if not isinstance(file.data, dict) or "site" not in file.data:
        site = validate(_Site, file)
    elif isinstance(reference := file.data["site"], str):
        try:
            path = documents.locate(reference, "sites", beside=name)
        except InputError as error:
            file.fail(("site",), f"site: {error.cause}")
        site = validate(_Site, YamlFile(path, documents))
    else:
        site = validate(_Site, file, under=("site",))
    return Site(
        bounds=tuple(Point2D(*corner) for corner in site.bounds or ()),
        zones=tuple(zone.message() for zone in site.forbidden),
        places=tuple(Place(name, at.x, at.y) for name, at in site.places.items()),
    )
