"""Turns sensor readings into percepts and a map of obstacles."""

import math

import numpy as np

from musher.messages.world import Obstacles, Percepts
from musher.world.geometry import compose, pack, to_parent
from musher.world.obstacle_map import ObstacleMap
from musher.world.robot import Robot
from musher.world.senses import Senses

MAP_PERIOD = 0.25
MAP_REFRESH = 2.0  # keeps the points' ages current while nothing changes
HORIZON = 10.0  # seconds of driving at top speed that are mapped


class Perception:
    def __init__(self, robot: Robot) -> None:
        self.senses = Senses(robot)
        self._range = max(10.0, HORIZON * robot.max_linear)
        self._map = ObstacleMap()
        self._mapped = -math.inf
        self._published = -math.inf
        self._points = np.empty((0, 2))

    def perceive(self, now: float, silence: float) -> Percepts | None:
        """Nothing, until the robot has known once where it is."""
        if (pose := self.senses.pose_at(now)) is None:
            return None
        fault, sweep = self.senses.fault(now + silence), self.senses.sweep
        if not fault and sweep is not None and sweep.time > self._mapped:
            self._mapped = sweep.time
            then = self.senses.pose_at(sweep.time) or pose
            near = sweep.points[np.hypot(sweep.points[:, 0], sweep.points[:, 1]) < self._range]
            self._map.clear(sweep, compose(then, self.senses.mount))
            self._points = self._map.mark(to_parent(then, near), sweep.time)
        return Percepts(now, pose, *self.senses.velocity, pack(self._points), fault=fault)

    def obstacles_if_due(self, now: float) -> Obstacles | None:
        if now - self._published < (MAP_PERIOD if self._map.changed else MAP_REFRESH):
            return None
        self._published = now
        return self._map.message(now)
