"""A planar lidar, or a flattened cloud, as an observation source."""

import math
from dataclasses import replace

import numpy as np

from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, because
from musher.base.messages.standard import LaserScan, time_of
from musher.base.robot_profile import RobotProfile
from musher.sensing.missing_rays import MissingRays
from musher.sensing.own_body import OwnBody
from musher.sensing.repeated_scans import RepeatedScans
from musher.sensing.scan_rate import ScanRate
from musher.sensing.sweep import Mask, Sweep

MAX_INVALID_SHARE = 0.5


class LaserScanSource:
    """Checks each LaserScan of one of the profile's lidars, and turns it into a sweep."""

    def __init__(self, robot: RobotProfile, index: int = 0) -> None:
        self.topic = topics.SCANS[index]
        self.sweep: Sweep | None = None
        self._lidar = robot.lidars[index]
        self._stamp = -math.inf
        self._rate = ScanRate(self._lidar)
        self._missing = MissingRays(self._lidar)
        self._own_body = OwnBody(robot.footprint, self._lidar.mount)
        self._repeats = RepeatedScans()
        self._is_stuck = False

    @property
    def timeout(self) -> float:
        """The seconds for which a sweep may be driven on."""
        return self._rate.timeout

    @property
    def period(self) -> float:
        """The seconds between sweeps, or 0 until that is known."""
        return self._rate.period

    def hear(self, message: LaserScan, travel: float | None) -> None:
        """Ignores a scan that is old or repeated, which then shows as staleness."""
        if time_of(message) <= self._stamp:
            return
        self._stamp = time_of(message)
        self._rate.hear(self._stamp)
        sweep = self._read(message, travel or 0.0)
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

    def _read(self, scan: LaserScan, travel: float) -> Sweep:
        lidar = self._lidar
        ranges = scan.ranges.astype(np.float64)
        first = scan.angle_min
        increment = scan.angle_increment
        if not (math.isfinite(first + increment) and increment and len(ranges) and scan.range_max > scan.range_min):
            return Sweep(time_of(scan), 0.0, 1.0, np.empty(0), blind=True, mount=lidar.mount)
        if lidar.upside_down and not lidar.cloud:  # a cloud was turned over as it was flattened
            first = -first
            increment = -increment
        if increment < 0:
            ranges = ranges[::-1]
            first += increment * (len(ranges) - 1)
            increment = -increment
        ranges = self._missing.resolved(ranges, increment, scan.range_min, scan.range_max)
        covered = self._covered(first, increment, len(ranges))
        ranges[covered] = np.nan
        invalid = ~(ranges >= scan.range_min)
        ranges[ranges < scan.range_min] = scan.range_min
        sweep = Sweep(
            time_of(scan),
            first,
            increment,
            ranges,
            False,
            lidar.mount,
            near_limit=lidar.near_limit,
            range_max=scan.range_max,
        )
        own = self._own_body.rays(sweep, travel)
        if self._own_body.is_undecided:
            sweep = replace(sweep, provisional=True)
        invalid[own] = True
        if not invalid.any():
            return sweep
        is_blind = covered.all() or invalid[~covered].mean() > MAX_INVALID_SHARE
        return replace(sweep, blind=bool(is_blind), invalid=invalid, own=own)

    def _covered(self, first: float, increment: float, count: int) -> Mask:
        """The rays in the profile's blind sectors."""
        covered = np.zeros(count, bool)
        for start, end in self._lidar.blind:
            angles = first + increment * np.arange(count)
            covered |= (angles + self._lidar.yaw - start) % math.tau <= (end - start) % math.tau
        return covered
