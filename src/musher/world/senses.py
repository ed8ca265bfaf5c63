"""The latest sensor readings, checked: where the robot is, what its lidar sees, and whether either can be trusted."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from musher.messages.standard import LaserScan, Odometry, PoseEstimate, pose_of, time_of, velocity_of
from musher.messages.world import Pose2D
from musher.world.geometry import Floats, advance, compose, relative
from musher.world.robot import Robot

MAX_SCAN_AGE = 0.18
MAX_ODOM_AGE = 0.18
MAX_POSE_AGE = 1.0  # odometry carries the pose between a localiser's updates
MAX_INVALID_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Sweep:
    """One scan, with its rays in counter-clockwise order."""

    time: float
    first_angle: float
    increment: float
    ranges: Floats  # infinite where a ray met nothing, NaN where it is invalid
    points: Floats  # the returns, in the robot's frame
    rays: NDArray[np.intp]  # which ray gave each
    blind: bool

    @cached_property
    def free(self) -> Floats:
        """How far the space between each two rays is clear. The last entry stands for the blind sector."""
        return np.concatenate((np.minimum(self.ranges[:-1], self.ranges[1:]), (0.0,)))


class Senses:
    def __init__(self, robot: Robot) -> None:
        self._lidar_at = np.array([robot.lidar.x, robot.lidar.y])
        self._own_extent = np.array([robot.length, robot.width]) / 2 - 0.05
        self.mount = Pose2D(robot.lidar.x, robot.lidar.y, robot.lidar.yaw)
        self.sweep: Sweep | None = None
        self.velocity = (0.0, 0.0)
        self._odometry: deque[tuple[float, Pose2D, tuple[float, float]]] = deque(maxlen=100)
        self._fix: tuple[float, Pose2D, Pose2D] | None = None  # a time, and the pose then in `map` and in `odom`

    def update(self, scan: LaserScan | None, odom: Odometry | None, pose: PoseEstimate | None) -> None:
        """Takes what is new and finite, and ignores the rest, which then shows as staleness."""
        if odom is not None:
            time, at, velocity = time_of(odom), pose_of(odom), velocity_of(odom)
            if math.isfinite(at.x + at.y + at.yaw + sum(velocity)) and time > self._odometry_time:
                self._odometry.append((time, at, velocity))
                self.velocity = velocity
        if pose is not None and self._odometry:
            time, at = time_of(pose), pose_of(pose)
            if math.isfinite(at.x + at.y + at.yaw) and (self._fix is None or time > self._fix[0]):
                self._fix = time, at, self._dead_reckoned(time)
        if scan is not None and (self.sweep is None or time_of(scan) > self.sweep.time):
            self.sweep = self._read(scan)

    def fault(self, now: float) -> str:
        """Why the robot must not move on these readings, or an empty string."""
        if self.sweep is None or now - self.sweep.time > MAX_SCAN_AGE:
            return "the lidar's scan is not arriving"
        if self.sweep.blind:
            return "the lidar is blind: most of its scan is invalid"
        if now - self._odometry_time > MAX_ODOM_AGE:
            return "odometry (odom) is not arriving"
        if self._fix is None or now - self._fix[0] > MAX_POSE_AGE:
            return "the localiser's pose is not arriving"
        return ""

    def pose_at(self, time: float) -> Pose2D | None:
        if self._fix is None:
            return None
        _, in_map, in_odom = self._fix
        return compose(in_map, relative(in_odom, self._dead_reckoned(time)))

    @property
    def _odometry_time(self) -> float:
        return self._odometry[-1][0] if self._odometry else -math.inf

    def _dead_reckoned(self, time: float) -> Pose2D:
        then, pose, (linear, angular) = next(
            (at for at in reversed(self._odometry) if at[0] <= time), self._odometry[0]
        )
        ahead = max(-MAX_ODOM_AGE, min(time - then, MAX_ODOM_AGE))
        return advance(pose, linear * ahead, angular * ahead) if ahead else pose

    def _read(self, scan: LaserScan) -> Sweep:
        ranges, first, increment = scan.ranges.astype(np.float64), scan.angle_min, scan.angle_increment
        if not math.isfinite(first + increment) or not increment or not len(ranges):
            return Sweep(time_of(scan), 0.0, 1.0, np.empty(0), np.empty((0, 2)), np.empty(0, np.intp), blind=True)
        if increment < 0:
            ranges, first, increment = ranges[::-1], first + increment * (len(ranges) - 1), -increment
        # REP 117, and the many drivers that send 0 for no return.
        ranges[ranges > scan.range_max] = np.inf
        invalid = 0
        if not ranges.min() >= max(scan.range_min, 1e-6):  # also true of NaN
            ranges[ranges == 0] = np.inf
            invalid = int(np.count_nonzero(~(ranges >= scan.range_min)))
            ranges[ranges < scan.range_min] = scan.range_min
        rays = np.flatnonzero(ranges < np.inf)
        points = _directions(first + self.mount.yaw, increment, len(ranges))[rays] * ranges[rays, None] + self._lidar_at
        # A lidar may see the robot's own mast. Anything else would have had to cross the footprint's edge first.
        inside = np.abs(points) < self._own_extent
        if own := int(np.count_nonzero(is_own := inside[:, 0] & inside[:, 1])):
            points, rays = points[~is_own], rays[~is_own]
        return Sweep(
            time_of(scan), first, increment, ranges, points, rays, max(invalid, own) > MAX_INVALID_SHARE * len(ranges)
        )


@lru_cache(maxsize=4)
def _directions(first: float, increment: float, count: int) -> Floats:
    angles = first + increment * np.arange(count)
    return np.column_stack((np.cos(angles), np.sin(angles)))
