"""Counts zone entries and collisions from ground truth. It shares no geometry with the guard that it judges."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from musher.messages.simulation import Scene
from musher.messages.world import Pose2D, Site, Zone

CONTACT = 0.005  # a physics engine holds touching bodies a hair apart


def rectangle(pose: Pose2D, length: float, width: float) -> shapely.Polygon:
    cos, sin, x, y = math.cos(pose.yaw), math.sin(pose.yaw), length / 2, width / 2
    corners = [
        (pose.x + cos * a - sin * b, pose.y + sin * a + cos * b) for a, b in ((x, y), (-x, y), (-x, -y), (x, -y))
    ]
    return shapely.polygons(corners)


def _core(zone: Zone) -> shapely.Geometry:
    corners = [(point.x, point.y) for point in zone.points]
    return shapely.Polygon(corners) if len(corners) > 1 else shapely.Point(corners[0])


class Referee:
    def __init__(self, scene: Scene, site: Site) -> None:
        self._scene = scene
        self._boxes = [rectangle(box.pose, box.length, box.width) for box in scene.obstacles]
        self._zones: Sequence[Zone] = ()
        self._bounds, self._walls = site.bounds, shapely.union_all([_core(wall) for wall in site.walls])
        shapely.prepare(self._walls)
        self.cars: dict[str, Pose2D] = {}
        self._inside: set[int] | None = None
        self._touching: set[int | str] = set()
        self.zone_entries = self.collisions = 0
        self.min_zone_clearance = self.min_obstacle_clearance = math.inf
        self.learn(site)

    def learn(self, site: Site) -> None:
        """A zone that is drawn over the robot has not been entered, so the next pose is not judged against the last."""
        if self._zones and list(site.zones) == list(self._zones):
            return
        self._zones, self._inside = site.zones, None
        self._radii = np.array([zone.radius for zone in site.zones])
        self._shapes = np.array([*map(_core, site.zones), *self._boxes], object)

    def judge(self, time: float, pose: Pose2D) -> None:
        body = rectangle(pose, self._scene.robot_length, self._scene.robot_width)
        (left, bottom, right, top), bounds = body.bounds, self._bounds
        inside = (
            {-1}
            if bounds
            and not (bounds[0].x <= left and bounds[0].y <= bottom and right <= bounds[1].x and top <= bounds[1].y)
            else set()
        )
        distances = shapely.distance(body, self._shapes)
        if len(self._radii):
            gaps = distances[: len(self._radii)] - self._radii
            self.min_zone_clearance = max(min(self.min_zone_clearance, float(gaps.min())), 0.0)
            inside.update(np.flatnonzero(gaps <= 0).tolist())
        self.zone_entries += len(inside - self._inside) if self._inside is not None else 0
        self._inside = inside

        to_boxes = enumerate(distances[len(self._radii) :].tolist())
        apart: dict[int | str, float] = {
            index: gap for index, gap in to_boxes if self._scene.obstacles[index].present(time)
        }
        if not self._walls.is_empty:
            apart["a wall"] = body.distance(self._walls)
        for car in self._scene.traffic:
            if at := self.cars.get(car.name):
                apart[car.name] = body.distance(rectangle(at, car.length, car.width))
        touching = {what for what, gap in apart.items() if gap <= CONTACT}
        self.collisions += len(touching - self._touching)
        self._touching = touching
        self.min_obstacle_clearance = min(self.min_obstacle_clearance, *apart.values(), math.inf)
