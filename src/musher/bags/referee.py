"""Counts zone entries and collisions from ground truth. It shares no geometry with the guard that it judges."""

import math

import numpy as np
import shapely

from musher.messages.simulation import Scene
from musher.messages.world import Pose2D, Site

CONTACT = 0.005  # a physics engine holds touching bodies a hair apart


def rectangle(pose: Pose2D, length: float, width: float) -> shapely.Polygon:
    cos, sin, x, y = math.cos(pose.yaw), math.sin(pose.yaw), length / 2, width / 2
    corners = [
        (pose.x + cos * a - sin * b, pose.y + sin * a + cos * b) for a, b in ((x, y), (-x, y), (-x, -y), (x, -y))
    ]
    return shapely.polygons(corners)


class Referee:
    def __init__(self, scene: Scene, site: Site) -> None:
        self._scene = scene
        cores = [[(point.x, point.y) for point in zone.points] for zone in site.zones]
        zones = [shapely.Polygon(core) if len(core) > 1 else shapely.Point(core[0]) for core in cores]
        self._radii = np.array([zone.radius for zone in site.zones])
        self._bounds = site.bounds
        self._shapes = np.array(zones + [rectangle(box.pose, box.length, box.width) for box in scene.obstacles], object)
        self.cars: dict[str, Pose2D] = {}
        self._inside: set[int] | None = None
        self._touching: set[int | str] = set()
        self.zone_entries = self.collisions = 0
        self.min_zone_clearance = self.min_obstacle_clearance = math.inf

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
        for car in self._scene.traffic:
            if at := self.cars.get(car.name):
                apart[car.name] = body.distance(rectangle(at, car.length, car.width))
        touching = {what for what, gap in apart.items() if gap <= CONTACT}
        self.collisions += len(touching - self._touching)
        self._touching = touching
        self.min_obstacle_clearance = min(self.min_obstacle_clearance, *apart.values(), math.inf)
