"""How a site file writes a point and a named area."""

from typing import Self

import shapely
from pydantic import field_validator, model_validator

from musher.base.files.schema import Name, Number, Pair, Positive, Schema
from musher.base.messages.world import Point2D, Zone


class PointSchema(Schema):
    """Metres in the map frame."""

    x: Number
    y: Number


class _Circle(PointSchema):
    radius: Positive


class ZoneSchema(Schema):
    """A name with a circle or a polygon. A rule that holds in an area extends it with keys of its own."""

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
            # Such as "Self-intersection[0.5 0.5]".
            x, y = map(float, shapely.is_valid_reason(polygon).partition("[")[2].rstrip("]").split())
            where = f" at ({x:g}, {y:g})"
            raise ValueError(f"crosses itself{where}; list the corners in order round the area (no self-intersection)")
        if corners[0] == corners[-1]:
            return corners[:-1]
        return corners

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if (self.circle is None) == (self.polygon is None):
            raise ValueError(f"'{self.name}' needs either a circle or a polygon")
        return self

    def message(self) -> Zone:
        """The area as it travels to the guard."""
        if self.circle:
            return Zone(self.name, (Point2D(self.circle.x, self.circle.y),), self.circle.radius)
        return Zone(self.name, tuple(Point2D(*corner) for corner in self.polygon or ()))


def zone_document(zone: Zone) -> dict[str, object]:
    """A zone as `ZoneSchema` reads it."""
    if zone.radius:
        centre = zone.points[0]
        return {"name": zone.name, "circle": {"x": centre.x, "y": centre.y, "radius": zone.radius}}
    return {"name": zone.name, "polygon": [[corner.x, corner.y] for corner in zone.points]}
