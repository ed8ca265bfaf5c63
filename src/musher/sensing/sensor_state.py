"""The latest sensor readings, checked: where the robot is, what its lidar sees, and whether either can be trusted."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats
from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, because
from musher.base.messages.standard import LaserScan, Odometry, PoseEstimate, time_of
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.sensing.localisation import Localisation
from musher.sensing.repeated_scans import RepeatedScans

MAX_INVALID_SHARE = 0.5
SECTOR = math.radians(60)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One scan, with its rays in counter-clockwise order."""

    time: float
    first_angle: float
    increment: float
    ranges: Floats  # infinite where a ray met nothing, NaN where it is invalid
    blind: bool
    mount: Pose2D = field(default_factory=Pose2D)
    invalid: NDArray[np.bool_] | None = None  # by ray, if any is
    own: NDArray[np.intp] | None = None  # the rays that hit the robot itself, if any do

    @cached_property
    def rays(self) -> NDArray[np.intp]:
        """Those that gave a return."""
        return self._rays_within(math.inf)

    @cached_property
    def points(self) -> Floats:
        """The returns, in the robot's frame."""
        return self.placed(self.rays)

    def points_within(self, reach: float) -> Floats:
        return self.placed(self._rays_within(reach + math.hypot(self.mount.x, self.mount.y)))

    def placed(self, rays: NDArray[np.intp]) -> Floats:
        directions = _directions(self.first_angle + self.mount.yaw, self.increment, len(self.ranges))
        placed: Floats = directions.take(rays, axis=0) * self.ranges[rays, None] + (self.mount.x, self.mount.y)
        return placed

    def _rays_within(self, reach: float) -> NDArray[np.intp]:
        near = self.ranges < reach
        if self.own is not None:
            near[self.own] = False
        return near.nonzero()[0]

    @cached_property
    def free(self) -> Floats:
        """How far the space between each two rays is clear. The last entry stands for the blind sector."""
        return np.concatenate((np.minimum(self.ranges[:-1], self.ranges[1:]), (0.0,)))


class SensorState:
    def __init__(self, robot: RobotProfile) -> None:
        self._own_reach = robot.footprint.radius + math.hypot(robot.lidar.x, robot.lidar.y)
        self._own_extent = np.array([robot.length, robot.width]) / 2 - 0.05
        self.mount = Pose2D(robot.lidar.x, robot.lidar.y, robot.lidar.yaw)
        self.sweep: Sweep | None = None
        self.localisation = Localisation(robot)
        self._scan_timeout, self._radius = robot.lidar.timeout, robot.footprint.radius
        self._scan_stamp = -math.inf
        self._repeats = RepeatedScans()
        self._is_stuck = self._says_infinity = False

    @property
    def velocity(self) -> tuple[float, float]:
        return self.localisation.velocity

    def update(
        self,
        scan: LaserScan | None,
        odom: Odometry | None,
        pose: PoseEstimate | None,
        odom_origin: PoseEstimate | None = None,
    ) -> None:
        """Takes what is new and finite, and ignores the rest, which then shows as staleness."""
        if odom is not None:
            self.localisation.hear_odometry(odom)
        if pose is not None:
            self.localisation.hear_pose(pose)
        if odom_origin is not None:
            self.localisation.hear_pose(odom_origin, of_origin=True)
        if scan is not None and time_of(scan) > self._scan_stamp:
            self._scan_stamp, sweep = time_of(scan), self._read(scan)
            self._is_stuck = self._is_repeated(scan, sweep)
            if not self._is_stuck:
                self.sweep = sweep

    def fault(self, now: float) -> Reason | None:
        """Why the robot must not move on these readings, if it must not."""
        if self.sweep is None or now - self.sweep.time > self._scan_timeout:
            if self._is_stuck and now - self._scan_stamp <= self._scan_timeout:
                return because(Cause.SCAN_STUCK)
            return because(Cause.SCAN_MISSING)
        if self.sweep.blind:
            return because(Cause.SCAN_BLIND)
        return self.localisation.fault(now)

    def pose_at(self, time: float) -> Pose2D | None:
        return self.localisation.pose_at(time)

    def sees(self, bearing: float) -> bool:
        """Whether the lidar has valid rays over most of the sector round a bearing in the robot's frame."""
        if (sweep := self.sweep) is None:
            return False
        rays = _sector(sweep.first_angle + self.mount.yaw - bearing, sweep.increment, len(sweep.ranges))
        valid = len(rays) if sweep.invalid is None else len(rays) - np.count_nonzero(sweep.invalid[rays])
        return bool(valid * sweep.increment > SECTOR * 0.7)

    def _is_repeated(self, scan: LaserScan, sweep: Sweep) -> bool:
        if sweep.blind or (odometry := self.localisation.odometry) is None:
            return False
        travel = odometry.driven + odometry.turned * self._radius
        return self._repeats.is_repeated(scan, travel, has_returns=len(sweep.rays) > 0)

    def _read(self, scan: LaserScan) -> Sweep:
        ranges, first, increment = scan.ranges.astype(np.float64), scan.angle_min, scan.angle_increment
        if not (math.isfinite(first + increment) and increment and len(ranges) and scan.range_max > scan.range_min):
            return Sweep(time_of(scan), 0.0, 1.0, np.empty(0), blind=True)
        if increment < 0:
            ranges, first, increment = ranges[::-1], first + increment * (len(ranges) - 1), -increment
        beyond = ranges > scan.range_max
        ranges[beyond] = np.inf
        self._says_infinity = self._says_infinity or bool(beyond.any())
        invalid, zeros = None, 0
        if not (nearest := ranges.min()) >= max(scan.range_min, 1e-6):  # also true of NaN
            zeros = int(np.count_nonzero(ranges == 0))
            # Many drivers send 0 for no return. From one that follows REP 117, it is a ray that failed.
            ranges[ranges == 0] = np.nan if self._says_infinity else np.inf
            invalid = ~(ranges >= scan.range_min)
            ranges[ranges < scan.range_min] = scan.range_min
        sweep = Sweep(time_of(scan), first, increment, ranges, False, self.mount, invalid)
        if invalid is None and nearest > self._own_reach:
            return sweep
        # A lidar may see the robot's own mast. Anything else would have had to cross the footprint's edge first.
        close = np.flatnonzero(ranges <= self._own_reach)
        own = close[(np.abs(sweep.placed(close)) < self._own_extent).all(axis=1)]
        useless = max(len(own), 0 if invalid is None else int(np.count_nonzero(invalid)))
        sweep = replace(sweep, own=own)
        only_zeros = zeros > MAX_INVALID_SHARE * len(ranges) and not len(sweep.rays)
        return replace(sweep, blind=only_zeros or useless > MAX_INVALID_SHARE * len(ranges))


@lru_cache(maxsize=4)
def _directions(first: float, increment: float, count: int) -> Floats:
    angles = first + increment * np.arange(count)
    return np.column_stack((np.cos(angles), np.sin(angles)))


@lru_cache(maxsize=8)
def _sector(first: float, increment: float, count: int) -> NDArray[np.intp]:
    return np.flatnonzero(np.cos(first + increment * np.arange(count)) >= math.cos(SECTOR / 2))
