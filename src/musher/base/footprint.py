"""The ground that a body covers, and its distance from points: a rectangle, a disc or any simple polygon."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from musher.base.geometry import Floats, to_parent
from musher.base.messages.world import Point2D, Pose2D

DISC_CORNERS = 32  # of the polygon that is drawn round a disc; it sticks out by half a per cent


@dataclass(frozen=True)
class Footprint:
    """A rectangle with its length along the heading. For the other shapes, it is their bounding box."""

    length: float
    width: float
    centre: Point2D = field(default_factory=Point2D)  # of the box, from where the robot turns

    @property
    def front(self) -> float:
        """From the origin to the box's front. `back`, `left` and `right` are positive too."""
        return self.length / 2 + self.centre.x

    @property
    def back(self) -> float:
        """From the origin to the box's back."""
        return self.length / 2 - self.centre.x

    @property
    def left(self) -> float:
        """From the origin to the box's left side."""
        return self.width / 2 + self.centre.y

    @property
    def right(self) -> float:
        """From the origin to the box's right side."""
        return self.width / 2 - self.centre.y

    @cached_property
    def cover(self) -> "Footprint":
        """The least rectangle that is centred on the origin and covers it."""
        return Footprint(2 * max(self.front, self.back), 2 * max(self.left, self.right))

    @cached_property
    def radius(self) -> float:
        """Of the circle that a turn on the spot sweeps."""
        return math.hypot(self.cover.length, self.cover.width) / 2

    @cached_property
    def inner_radius(self) -> float:
        """Of the circle round the origin that it covers, whichever way it faces."""
        return min(self.front, self.back, self.left, self.right)

    @property
    def is_symmetric(self) -> bool:
        """Whether it is known to cover the same ground after half a turn."""
        return not (self.centre.x or self.centre.y)

    @property
    def full_turn(self) -> float:
        """A turn on the spot that sweeps all the ground that any turn can."""
        if self.is_symmetric:
            return math.pi
        return math.tau

    @property
    def is_box(self) -> bool:
        """Whether its length and width say all: it is a rectangle, centred on the origin."""
        return self == self.cover

    @cached_property
    def outline(self) -> Floats:
        """Its corners in its own frame, counter-clockwise; a rectangle's begin at the front left."""
        return np.array(
            [(self.front, self.left), (-self.back, self.left), (-self.back, -self.right), (self.front, -self.right)]
        )

    def corners(self, pose: Pose2D) -> Floats:
        """The outline at a pose."""
        return to_parent(pose, self.outline)

    def squared_gaps(self, along: Floats, across: Floats, exact_within: float = math.inf) -> Floats:
        """Squared distances to points in the footprint's own frame; 0 for a point inside.

        A point that is further than `exact_within` may be given as nearer than it is, but no nearer than that.
        """
        if self.centre.x or self.centre.y:
            along = along - self.centre.x
            across = across - self.centre.y
        ahead = np.maximum(np.abs(along) - self.length / 2, 0.0)
        aside = np.maximum(np.abs(across) - self.width / 2, 0.0)
        squared: Floats = ahead * ahead + aside * aside
        return squared

    def swept(self, metres: float) -> "Footprint":
        """The ground that it covers in driving straight for so far, round its pose at half way."""
        return Footprint(self.length + abs(metres), self.width, self.centre)

    def missed_between(self, metres: float) -> float:
        """The most by which a straight drive comes nearer to a point than it is at either end."""
        return max((metres - self.length) / 2, 0.0)

    def clearances(self, poses: Floats, points: Floats, exact_within: float = math.inf) -> Floats:
        """For each pose (a row of x, y, yaw), the distance to the nearest point."""
        if not len(points):
            return np.full(len(poses), np.inf)
        local = (points[:, 0] + 1j * points[:, 1]) - (poses[:, :1] + 1j * poses[:, 1:2])
        local *= np.exp(-1j * poses[:, 2:])
        nearest: Floats = self.squared_gaps(local.real, local.imag, exact_within).min(axis=1)
        return np.sqrt(nearest)

    def within_reach(self, poses: Floats, points: Floats, margin: float) -> NDArray[np.bool_]:
        """Which points could lie within `margin` of the footprint at any of the poses: a cheap first cut."""
        reach = self.radius + margin
        left, bottom = poses[:, :2].min(axis=0) - reach
        right, top = poses[:, :2].max(axis=0) + reach
        x = points[:, 0]
        y = points[:, 1]
        inside: NDArray[np.bool_] = (x > left) & (x < right) & (y > bottom) & (y < top)
        return inside


@dataclass(frozen=True)
class RoundFootprint(Footprint):
    """A disc round the origin, as wide as the box. A longer box makes it the ground that a disc sweeps."""

    @cached_property
    def radius(self) -> float:
        """Of the circle that a turn on the spot sweeps."""
        return self.length / 2

    @cached_property
    def outline(self) -> Floats:
        """A polygon that is drawn round it."""
        angles = (np.arange(DISC_CORNERS) + 0.5) * math.tau / DISC_CORNERS
        outer = self.width / 2 / math.cos(math.pi / DISC_CORNERS)
        stretch = np.sign(np.cos(angles)) * (self.length - self.width) / 2
        return np.column_stack((outer * np.cos(angles) + stretch, outer * np.sin(angles)))

    def squared_gaps(self, along: Floats, across: Floats, exact_within: float = math.inf) -> Floats:
        """Always exact."""
        ahead = np.maximum(np.abs(along) - (self.length - self.width) / 2, 0.0)
        squared: Floats = np.maximum(np.sqrt(ahead * ahead + across * across) - self.width / 2, 0.0) ** 2
        return squared

    def swept(self, metres: float) -> Footprint:
        """A rectangle with round ends."""
        return RoundFootprint(self.length + abs(metres), self.width)

    def missed_between(self, metres: float) -> float:
        """The depth of the notch between two discs."""
        return math.hypot(self.width / 2, metres / 2) - self.width / 2


@dataclass(frozen=True)
class PolygonFootprint(Footprint):
    """Any simple polygon. Make it with `footprint_of`."""

    points: tuple[Point2D, ...] = ()  # counter-clockwise

    @cached_property
    def outline(self) -> Floats:
        """Its corners in its own frame, counter-clockwise."""
        return np.array([(point.x, point.y) for point in self.points])

    @cached_property
    def radius(self) -> float:
        """Of the circle that a turn on the spot sweeps."""
        return float(np.hypot(*self.outline.T).max())

    @cached_property
    def inner_radius(self) -> float:
        """Of the circle round the origin that it covers, whichever way it faces."""
        return float(shapely.LinearRing(self.outline).distance(shapely.Point(0, 0)))

    @property
    def is_symmetric(self) -> bool:
        """No polygon is taken to be."""
        return False

    def squared_gaps(self, along: Floats, across: Floats, exact_within: float = math.inf) -> Floats:
        """The distance from the box, which is quick, stands for the points that are far."""
        squared = super().squared_gaps(along, across)
        near = squared < exact_within**2
        squared[near] = self._exact_squared_gaps(along[near], across[near])
        return squared

    def _exact_squared_gaps(self, x: Floats, y: Floats) -> Floats:
        nearest = np.full(len(x), np.inf, x.dtype)
        inside = np.zeros(len(x), bool)
        for start, end in zip(self.points, (*self.points[1:], self.points[0]), strict=True):
            run = end.x - start.x
            rise = end.y - start.y
            dx = x - start.x
            dy = y - start.y
            share = np.minimum(np.maximum((dx * run + dy * rise) / (run * run + rise * rise), 0.0), 1.0)
            nearest = np.minimum(nearest, (dx - share * run) ** 2 + (dy - share * rise) ** 2)
            if rise:  # a ray from a point inside crosses an odd number of sides
                inside ^= ((y < start.y) != (y < end.y)) & (dx < dy * (run / rise))
        nearest[inside] = 0.0
        return nearest

    def swept(self, metres: float) -> Footprint:
        """The convex hull of that ground."""
        if not metres:
            return self
        half = np.array([metres / 2, 0.0])
        hull = shapely.multipoints(np.concatenate((self.outline - half, self.outline + half))).convex_hull
        return footprint_of(shapely.get_coordinates(hull))

    def missed_between(self, metres: float) -> float:
        """As far as a point of the swept ground lies from the polygon at both ends."""
        sides = shapely.get_coordinates(shapely.LinearRing(self.outline).segmentize(0.01))
        x, y = np.concatenate([sides + np.array([shift, 0.0]) for shift in np.linspace(-metres / 2, metres / 2, 21)]).T
        gaps = np.minimum(self.squared_gaps(x - metres / 2, y), self.squared_gaps(x + metres / 2, y))
        return math.sqrt(gaps.max())


def footprint_of(corners: Floats) -> Footprint:
    """The footprint with these corners, in either order. One that fills its bounding box is a plain rectangle."""
    polygon = shapely.Polygon(corners)
    back, right, front, left = polygon.bounds
    centre = Point2D((front + back) / 2, (left + right) / 2)
    if polygon.equals(polygon.envelope):
        return Footprint(front - back, left - right, centre)
    ring = shapely.remove_repeated_points(polygon.exterior)
    if not ring.is_ccw:
        ring = ring.reverse()
    points = tuple(Point2D(x, y) for x, y in ring.coords[:-1])
    return PolygonFootprint(front - back, left - right, centre, points)
