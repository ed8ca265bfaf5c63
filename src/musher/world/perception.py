"""Turns sensor readings into percepts, tracked movers and a map of obstacles."""

import math

import numpy as np

from musher.messages.world import Obstacles, Percepts, Pose2D
from musher.world.geometry import compose, pack, to_parent
from musher.world.obstacle_map import ObstacleMap
from musher.world.robot import Robot
from musher.world.senses import Senses, Sweep
from musher.world.tracking import Tracker, trail_of

MIN_PERIOD = 0.04  # a 40 Hz lidar does not double the rate of every layer
MAP_PERIOD = 0.25
MAP_REFRESH = 2.0  # keeps the points' ages current while nothing changes
HORIZON = 10.0  # seconds of driving at top speed that are mapped
TRACKING_REACH = 1.8  # times as far as the map, since movers come towards the robot


class Perception:
    def __init__(self, robot: Robot) -> None:
        self.senses = Senses(robot)
        self._range = max(10.0, HORIZON * robot.max_linear)
        self._map = ObstacleMap()
        self._tracker = Tracker()
        self._pose: Pose2D | None = None
        self._time = self._mapped = -math.inf
        self._published = -math.inf
        self._points = np.empty((0, 2))

    def perceive(self, now: float, silence: float) -> Percepts | None:
        """Nothing, until the robot has known once where it is."""
        if (pose := self.senses.pose_at(now) or self._pose) is None or 0 < now + silence - self._time < MIN_PERIOD:
            return None
        self._pose, self._time = pose, now + silence
        fault, sweep = self.senses.fault(now + silence), self.senses.sweep
        if not fault and sweep is not None and sweep.time > self._mapped:
            self._mapped = sweep.time
            self._take_in(sweep, self.senses.pose_at(sweep.time) or pose)
        return Percepts(now, pose, *self.senses.velocity, pack(self._points), self._tracker.movers(now), fault)

    def obstacles_if_due(self, now: float) -> Obstacles | None:
        if now - self._published < (MAP_PERIOD if self._map.changed else MAP_REFRESH):
            return None
        self._published = now
        return self._map.message(now)

    def _take_in(self, sweep: Sweep, pose: Pose2D) -> None:
        ranges, lidar = sweep.ranges[sweep.rays], compose(pose, self.senses.mount)
        tracked = ranges < TRACKING_REACH * self._range
        points = to_parent(pose, sweep.points[tracked])
        moving = self._tracker.update(sweep, lidar, points, sweep.rays[tracked])
        self._map.clear(sweep, lidar)
        for mover in self._tracker.movers(sweep.time):
            if (ghosts := trail_of(mover, self._map.points)).any():
                self._map.keep(~ghosts)
        self._points = self._map.mark(points[~moving & (ranges[tracked] < self._range)], sweep.time)
