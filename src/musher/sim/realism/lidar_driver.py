"""Turns a simulator's perfect scans into those of a real lidar and its driver."""

import math
from dataclasses import replace

import numpy as np

from musher.base.footprint import Footprint
from musher.base.messages.standard import LaserScan, time_of
from musher.base.messages.world import Pose2D
from musher.base.sensor_profile import Lidar
from musher.sim.ray_casting import RayFan, sides_of
from musher.sim.realism.schema import Sensors

NO_RETURN = {"inf": np.inf, "nan": np.nan, "zero": 0.0}


class LidarDriver:
    """One for each of the robot's lidars."""

    def __init__(self, lidar: Lidar, sensors: Sensors, seed: list[int]) -> None:
        self._lidar = lidar
        self._sensors = sensors
        self._chance = np.random.default_rng(seed)
        self._due = -math.inf
        parts = [Footprint(part.length, part.width).corners(Pose2D(part.x, part.y)) for part in sensors.own_parts]
        self._own_ranges = RayFan.of(lidar).ranges(sides_of(parts), lidar.mount)

    def read(self, scan: LaserScan) -> LaserScan | None:
        """None between the scans of a slow lidar."""
        sensors = self._sensors
        if sensors.lidar_rate:
            if time_of(scan) < self._due - 1e-6:
                return None
            self._due = max(self._due, time_of(scan) - 0.5 / sensors.lidar_rate) + 1 / sensors.lidar_rate
        ranges = scan.ranges.astype(np.float64)
        is_planar = self._lidar.cloud is None
        if is_planar:
            ranges = np.minimum(ranges, self._own_ranges)
        if sensors.range_noise:
            ranges += self._chance.normal(0.0, sensors.range_noise, len(ranges))
        if sensors.dropouts:
            ranges[self._chance.random(len(ranges)) < sensors.dropouts] = np.nan
        if is_planar and sensors.no_return != "inf":
            ranges[~(ranges <= scan.range_max)] = NO_RETURN[sensors.no_return]
        if is_planar and self._lidar.upside_down:
            ranges = ranges[::-1]
        return replace(scan, ranges=ranges.astype(np.float32))
