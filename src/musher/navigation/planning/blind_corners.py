"""Slows the robot where its lane rounds a corner from behind which someone may step out."""

import math
from collections.abc import Iterator

import numpy as np

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, compose, relative, to_local, unpack
from musher.base.messages.world import Percepts, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import travelled

BREAK = 0.7  # neighbouring returns that lie further apart leave room to come through
OPEN_ANGLE = 0.2
SCREEN = 0.7  # even so little hides a walker for good, if both are bound for the same spot
VEHICLE = 1.2  # the least length of a mover that hides others
NEARING = 0.2  # metres a second towards the lane
WALK = 1.25  # metres a second, of whoever comes out
NOTICE = 0.35  # seconds until the robot brakes for them
LEAD = 0.4
MEMORY = 1.0  # someone who comes out of a corner blurs it
LOOK_PERIOD = 0.14
BRAKING_SHARE = 0.6
Corner = tuple[float, float, int]  # with the side of a lane, 1 for left, on which it would hide ground


class Corners:
    """Remembers the corners that the lidar has lately seen past."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._seen_at: dict[Corner, float] = {}
        self._looked_at = -math.inf

    def limit(self, percepts: Percepts, lane: Floats) -> tuple[Floats, Corner | None]:
        """The top speed at each pose of the lane, and the corner that holds down the first."""
        robot, tops, cause = self._robot, np.full(len(lane), math.inf), None
        if robot.corner_speed is None or len(lane) < 2:
            return tops, None
        if not 0 <= percepts.time - self._looked_at < LOOK_PERIOD:
            self._looked_at = percepts.time
            self._seen_at = {each: at for each, at in self._seen_at.items() if percepts.time - at < MEMORY}
            self._seen_at |= dict.fromkeys(_in_sight(robot, percepts), percepts.time)
        half_width = robot.footprint.cover.width / 2
        beside = half_width + WALK * (NOTICE + robot.max_linear / robot.linear_acceleration)  # further off, it can stop
        reach = beside + 0.2
        left, bottom = (lane[:, :2].min(axis=0) - reach).tolist()
        right, top = (lane[:, :2].max(axis=0) + reach).tolist()
        for corner in (*self._seen_at, *_of_vehicles(percepts)):
            x, y, side = corner
            if not (left < x < right and bottom < y < top):
                continue
            at = int(((lane[:, 0] - x) ** 2 + (lane[:, 1] - y) ** 2).argmin())
            local = relative(Pose2D(*lane[at, :3].tolist()), Pose2D(x, y))
            if not 0 < side * local.y < beside or abs(local.x) > 0.2:
                continue
            to_stop_in_time = robot.linear_acceleration * ((abs(local.y) - half_width) / WALK - NOTICE)
            speed = max(to_stop_in_time, robot.corner_speed)
            # From a little before the nose comes level with it, until the lidar has.
            along = travelled(lane)
            to_go = along[at] + local.x - along
            braking = (
                2 * BRAKING_SHARE * robot.linear_acceleration * np.maximum(to_go - robot.footprint.front - LEAD, 0.0)
            )
            own = np.where(to_go > robot.lidar.x - 0.1, np.sqrt(speed**2 + braking), math.inf)
            if own[0] < tops[0]:
                cause = corner
            tops = np.minimum(tops, own)
        return tops, cause


def retimed(lane: Floats, tops: Floats) -> Floats:
    """So that the modeling layer does not count on crossing ahead of a car at a speed that is not allowed."""
    if np.isinf(tops).all():
        return lane
    steps = np.maximum(np.diff(lane[:, 3]), np.diff(travelled(lane)) / np.minimum(tops[1:], tops[:-1]))
    return np.column_stack((lane[:, :3], np.append(0.0, steps.cumsum())))


def _in_sight(robot: RobotProfile, percepts: Percepts) -> Iterator[Corner]:
    """Each end of a screen that the lidar sees past."""
    points = unpack(percepts.points)
    if len(points) < 2:
        return
    local = to_local(compose(percepts.pose, Pose2D(robot.lidar.x, robot.lidar.y)), points)
    bearings = np.arctan2(local[:, 1], local[:, 0])
    order = bearings.argsort()
    points, bearings, ranges = points[order], bearings[order], np.hypot(*local[order].T)
    breaks = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > BREAK)
    for first, last in zip((0, *(breaks + 1)), (*breaks, len(points) - 1), strict=True):
        if math.dist(points[first], points[last]) < SCREEN:
            continue
        for end, side in ((first, 1), (last, -1)):
            beyond = end - side
            is_covered = (
                0 <= beyond < len(points)
                and ranges[beyond] < ranges[end]
                and abs(bearings[beyond] - bearings[end]) < OPEN_ANGLE
            )
            if not is_covered:
                yield round(float(points[end, 0]), 1), round(float(points[end, 1]), 1), side


def _of_vehicles(percepts: Percepts) -> Iterator[Corner]:
    """The far corner of each that passes beside the robot. It must not dawdle before one that is about to cross."""
    for mover in percepts.movers:
        local = relative(percepts.pose, mover.pose)
        side = 1 if local.y > 0 else -1
        if mover.length < VEHICLE or -side * math.sin(local.yaw) * mover.speed > NEARING:
            continue
        corners = Footprint(mover.length, mover.width).corners(mover.pose)
        ahead, aside = to_local(percepts.pose, corners).T
        x, y = corners[np.arctan2(side * aside, ahead).argmin()].round(1).tolist()
        yield x, y, side
