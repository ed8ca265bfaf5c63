"""A planar lidar as an observation source."""

import math
from dataclasses import replace

import numpy as np

from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, because
from musher.base.messages.standard import LaserScan, time_of
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.sensing.repeated_scans import RepeatedScans
from musher.sensing.sweep import Sweep

MAX_INVALID_SHARE = 0.5


class LaserScanSource:
    """Checks each LaserScan of the profile's lidar, and turns it into a sweep."""

    def __init__(self, robot: RobotProfile) -> None:
        self.topic = topics.SCAN
        self.timeout = robot.lidar.timeout
        self.sweep: Sweep | None = None
        self._mount = Pose2D(robot.lidar.x, robot.lidar.y, robot.lidar.yaw)
        self._own_reach = robot.footprint.radius + math.hypot(robot.lidar.x, robot.lidar.y)
        self._own_extent = np.array([robot.length, robot.width]) / 2 - 0.05
        self._stamp = -math.inf
        self._repeats = RepeatedScans()
        self._is_stuck = False
        self._says_infinity = False

    def hear(self, message: LaserScan, travel: float | None) -> None:
        """Ignores a scan that is old or repeated, which then shows as staleness."""
        if time_of(message) <= self._stamp:
            return
        self._stamp = time_of(message)
        sweep = self._read(message)
        self._is_stuck = self._is_repeated(message, sweep, travel)
        if not self._is_stuck:
            self.sweep = sweep

    def fault(self, now: float) -> Reason | None:
        """Whether the scan is missing, stuck or blind."""
        if self.sweep is None or now - self.sweep.time > self.timeout:
            if self._is_stuck and now - self._stamp <= self.timeout:
                return because(Cause.SCAN_STUCK)
            return because(Cause.SCAN_MISSING)
        if self.sweep.blind:
            return because(Cause.SCAN_BLIND)
        return None

    def _is_repeated(self, scan: LaserScan, sweep: Sweep, travel: float | None) -> bool:
        if sweep.blind or travel is None:
            return False
        return self._repeats.is_repeated(scan, travel, has_returns=len(sweep.rays) > 0)

    def _read(self, scan: LaserScan) -> Sweep:
        ranges = scan.ranges.astype(np.float64)
        first = scan.angle_min
        increment = scan.angle_increment
        if not (math.isfinite(first + increment) and increment and len(ranges) and scan.range_max > scan.range_min):
            return Sweep(time_of(scan), 0.0, 1.0, np.empty(0), blind=True, mount=self._mount)
        if increment < 0:
            ranges = ranges[::-1]
            first += increment * (len(ranges) - 1)
            increment = -increment
        beyond = ranges > scan.range_max
        ranges[beyond] = np.inf
        self._says_infinity = self._says_infinity or bool(beyond.any())
        invalid = None
        zeros = 0
        nearest = ranges.min()
        if not nearest >= max(scan.range_min, 1e-6):  # also true of NaN
            zeros = int(np.count_nonzero(ranges == 0))
            # Many drivers send 0 for no return. From one that follows REP 117, it is a ray that failed.
            if self._says_infinity:
                ranges[ranges == 0] = np.nan
            else:
                ranges[ranges == 0] = np.inf
            invalid = ~(ranges >= scan.range_min)
            ranges[ranges < scan.range_min] = scan.range_min
        sweep = Sweep(time_of(scan), first, increment, ranges, False, self._mount, invalid)
        if invalid is None and nearest > self._own_reach:
            return sweep
        # A lidar may see the robot's own mast. Anything else would have had to cross the footprint's edge first.
        close = np.flatnonzero(ranges <= self._own_reach)
        own = close[(np.abs(sweep.placed(close)) < self._own_extent).all(axis=1)]
        useless = len(own)
        if invalid is not None:
            useless = max(useless, int(np.count_nonzero(invalid)))
        sweep = replace(sweep, own=own)
        only_zeros = zeros > MAX_INVALID_SHARE * len(ranges) and not len(sweep.rays)
        return replace(sweep, blind=only_zeros or useless > MAX_INVALID_SHARE * len(ranges))
