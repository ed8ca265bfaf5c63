"""Turns sensor readings into percepts, tracked movers and a map of obstacles."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from musher.base.geometry import Floats, compose, pack, to_parent
from musher.base.messages.causes import Cause
from musher.base.messages.fleet import Beacon
from musher.base.messages.reasons import because
from musher.base.messages.world import Obstacles, Percepts, Pose2D, is_rest
from musher.base.robot_profile import RobotProfile
from musher.explain.sentences import words
from musher.perception.obstacle_map import ObstacleMap
from musher.perception.partners import Partner, Partners
from musher.perception.track import Mask
from musher.perception.tracking import Tracker, trail_of
from musher.sensing.sensor_state import SensorState, Sweep

MIN_PERIOD = 0.04  # a 40 Hz lidar does not double the rate of every layer
MAP_PERIOD = 0.25
MAP_REFRESH = 2.0  # keeps the points' ages current while nothing changes
HORIZON = 10.0  # seconds of driving at top speed that are mapped
JUMP_PATIENCE = 5.0  # a localiser that keeps to its new pose this long is believed
PARTNER_DOUBT = 0.2  # for the errors of two localisers
TRACKING_REACH = 1.8  # times as far as the map, since movers come towards the robot


class Perception:
    def __init__(self, robot: RobotProfile, partners: Sequence[str] = ()) -> None:
        self._partners = Partners(partners)
        self.sensors = SensorState(robot)
        self._range = max(10.0, HORIZON * robot.max_linear)
        self._map = ObstacleMap()
        self._tracker = Tracker()
        self._pose: Pose2D | None = None
        self._time = self._mapped = -math.inf
        self._published = -math.inf
        self._jump = 0, -math.inf  # how many there have been, and when the last was
        self._points = np.empty((0, 2))

    def hear(self, beacons: Sequence[Beacon], now: float) -> None:
        """A partner that speaks is left to cooperation. One that falls silent is remembered where it last stood."""
        come, gone = self._partners.hear(beacons, now)
        for partner in come:
            self._map.keep(~_belong_to(partner, self._map.points, now))
        for partner in gone:
            if is_rest(partner.beacon.linear, 0.0):
                self._map.mark(partner.outline(partner.beacon.pose), now)

    def perceive(self, now: float, silence: float) -> Percepts | None:
        """Nothing, until the robot has known once where it is."""
        if (pose := self.sensors.pose_at(now) or self._pose) is None or 0 < now + silence - self._time < MIN_PERIOD:
            return None
        fault, sweep = self.sensors.fault(now + silence), self.sensors.sweep
        if before_the_jump := self._doubted_jump(now):
            pose, fault = before_the_jump, fault or because(Cause.POSE_JUMPED)
        self._pose, self._time = pose, now + silence
        if not fault and sweep is not None and sweep.time > self._mapped:
            self._mapped = sweep.time
            self._take_in(sweep, self.sensors.pose_at(sweep.time) or pose)
        percepts = Percepts(now, pose, *self.sensors.velocity, pack(self._points), self._tracker.movers(now))
        if fault:
            return replace(percepts, fault=words(fault), faults=[fault])
        return percepts

    def obstacles_if_due(self, now: float) -> Obstacles | None:
        if now - self._published < (MAP_PERIOD if self._map.changed else MAP_REFRESH):
            return None
        self._published = now
        return self._map.message(now)

    def _doubted_jump(self, now: float) -> Pose2D | None:
        """A wrong pose would misplace every obstacle, and make a goal seem reached or out of reach."""
        localisation = self.sensors.localisation
        if localisation.jumps != self._jump[0]:
            self._jump = localisation.jumps, now
        rivals = localisation.readings(now)[1:] if now - self._jump[1] < JUMP_PATIENCE else ()
        return rivals[0].pose if rivals else None

    def _take_in(self, sweep: Sweep, pose: Pose2D) -> None:
        ranges, lidar = sweep.ranges[sweep.rays], compose(pose, self.sensors.mount)
        tracked = ranges < TRACKING_REACH * self._range
        points = to_parent(pose, sweep.points[tracked])
        for partner in self._partners:
            others = ~_belong_to(partner, points, sweep.time)
            points, tracked[tracked.nonzero()] = points[others], others
        moving = self._tracker.update(sweep, lidar, points, sweep.rays[tracked], self._map)
        self._map.clear(sweep, lidar)
        for mover in self._tracker.movers(sweep.time):
            if (ghosts := trail_of(mover, self._map.points)).any():
                self._map.keep(~ghosts)
        self._points = self._map.mark(points[~moving & (ranges[tracked] < self._range)], sweep.time)


def _belong_to(partner: Partner, points: Floats, time: float) -> Mask:
    pose, age = partner.pose_at(time), max(time - partner.heard_at, 0.0)
    reach = partner.radius + PARTNER_DOUBT + 0.1 * abs(partner.beacon.linear) + age**2
    near: Mask = (points[:, 0] - pose.x) ** 2 + (points[:, 1] - pose.y) ** 2 < reach**2
    return near
