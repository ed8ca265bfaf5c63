"""The ground that bodies and zones cover, as the judges of a run work it out."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from musher.base.messages.simulation import Scene
from musher.base.messages.world import Pose2D, Zone


def rectangle(pose: Pose2D, length: float, width: float) -> shapely.Polygon:
    """The ground that a body covers at a pose."""
    cos, sin, x, y = math.cos(pose.yaw), math.sin(pose.yaw), length / 2, width / 2
    corners = [
        (pose.x + cos * a - sin * b, pose.y + sin * a + cos * b) for a, b in ((x, y), (-x, y), (-x, -y), (x, -y))
    ]
    return shapely.polygons(corners)


def robot_body(pose: Pose2D, scene: Scene) -> shapely.Polygon:
    """The ground that the scene's robot covers at a pose."""
    if not scene.robot_outline:
        return rectangle(pose, scene.robot_length, scene.robot_width)
    cos = math.cos(pose.yaw)
    sin = math.sin(pose.yaw)
    corners = [(pose.x + cos * at.x - sin * at.y, pose.y + sin * at.x + cos * at.y) for at in scene.robot_outline]
    return shapely.polygons(corners)


class Solid:
    """Many polygons as one. The distance from it takes a time that follows only what is near."""

    def __init__(self, polygons: Sequence[shapely.Geometry]) -> None:
        self._polygons = shapely.STRtree(polygons)
        corners, owners = shapely.get_coordinates(polygons, return_index=True)
        sides = np.stack((corners[:-1], corners[1:]), axis=1)[owners[:-1] == owners[1:]]
        self._sides = shapely.STRtree(shapely.linestrings(sides))
        self.is_empty = not len(polygons)

    def intersects(self, shape: shapely.Geometry) -> bool:
        """Whether they share a point."""
        return bool(len(self._polygons.query(shape, "intersects")))

    def distance(self, shape: shapely.Geometry) -> float:
        """0 if they overlap, and infinite if it is empty."""
        if self.is_empty:
            return math.inf
        if self.intersects(shape):
            return 0.0
        return float(shape.distance(self._sides.geometries[self._sides.nearest(shape)]))


def core_of(zone: Zone) -> shapely.Geometry:
    """A polygon, or a circle's centre."""
    corners = [(point.x, point.y) for point in zone.points]
    return shapely.Polygon(corners) if len(corners) > 1 else shapely.Point(corners[0])
