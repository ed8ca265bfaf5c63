"""The embedded simulator's planar lidars, 3D lidars and depth cameras."""

import math
import random
from collections.abc import Mapping
from functools import reduce

import numpy as np

from musher.base.geometry import Floats, compose
from musher.base.messages.standard import Header, LaserScan, PointCloud2, header
from musher.base.messages.world import Pose2D
from musher.base.point_cloud import cloud_of, flatten
from musher.base.sensor_profile import Lidar
from musher.sim.ray_casting import RayFan

RANGE_NOISE = 0.005
NOISE_POOL = 2**16
SidesByHeight = Mapping[float, Floats]  # of all that stands on the ground, in the map frame


class SimulatedLidar:
    """A cloud shows the ground and the sides of things, and not their tops."""

    def __init__(self, lidar: Lidar, frame: str, seed: int, period: float) -> None:
        self._lidar = lidar
        self._frame = frame
        self._fan = RayFan.of(lidar)
        self._chance = random.Random(seed)
        # Drawn once, and read from a random place in each scan.
        self._noise = np.random.default_rng(abs(seed)).normal(0.0, RANGE_NOISE, NOISE_POOL + lidar.rays)
        half = lidar.field_of_view / 2
        step = lidar.field_of_view / (lidar.rays - 1)
        # Rounded as the wire would round them, so that a replay from the bag sees the same numbers.
        fields = [-half, half, step, 0.0, period, lidar.range_min, lidar.range_max]
        self._scan_fields = np.array(fields, np.float32).tolist()
        self.cloud: PointCloud2 | None = None  # behind the latest scan, if it gives clouds

    def scan(self, time: float, robot: Pose2D, world: SidesByHeight) -> LaserScan:
        """What it sees from the robot's pose."""
        lidar = self._lidar
        pose = compose(robot, lidar.mount)
        noise = self._noise[self._chance.randrange(NOISE_POOL) :][: lidar.rays]
        ranges = {
            height: self._fan.ranges(sides, pose) + noise
            for height, sides in world.items()
            if lidar.cloud or height > lidar.height
        }
        if lidar.cloud:
            self.cloud = self._cloud(header(time, self._frame), ranges)
            return flatten(lidar, self.cloud)
        nearest = reduce(np.minimum, ranges.values())
        nearest[nearest > lidar.range_max] = np.inf
        readings = nearest.astype(np.float32), np.empty(0, np.float32)
        return LaserScan(header(time, self._frame), *self._scan_fields, *readings)  # type: ignore[call-arg]

    def _cloud(self, head: Header, ranges: Mapping[float, Floats]) -> PointCloud2:
        lidar = self._lidar
        cloud = lidar.cloud
        assert cloud is not None
        elevations = np.linspace(-0.5, 0.5, cloud.rings)[:, None] * cloud.vertical_field_of_view - cloud.pitch
        slopes = np.tan(elevations.clip(-1.57, 1.57))
        to_ground = np.divide(-lidar.height, slopes, np.full(slopes.shape, np.inf), where=slopes < 0)
        reach = np.repeat(to_ground, lidar.rays, axis=1)
        for height, to_side in ranges.items():
            meets = (to_side < reach) & (slopes <= (height - lidar.height) / to_side.clip(max=1e9))
            reach = np.where(meets, to_side, reach)
        reach[reach > lidar.range_max] = np.nan
        ahead = reach * np.cos(self._fan.angles)
        up = reach * slopes
        x = math.cos(cloud.pitch) * ahead - math.sin(cloud.pitch) * up
        y = reach * np.sin(self._fan.angles)
        z = math.sin(cloud.pitch) * ahead + math.cos(cloud.pitch) * up
        if lidar.upside_down:
            y, z = -y, -z
        if cloud.optical:
            x, y, z = -y, -z, x
        return cloud_of(head, np.column_stack((x.ravel(), y.ravel(), z.ravel())))
