"""How far each ray of a lidar goes before it meets an outline."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, to_local
from musher.base.messages.world import Pose2D
from musher.base.sensor_profile import Lidar


def sides_of(outlines: Iterable[Floats]) -> Floats:
    """The two ends of every side of these outlines, whose corners run counter-clockwise."""
    sides = (corners[_ends_of_sides(len(corners))] for corners in outlines)
    return np.concatenate([np.empty((0, 2, 2)), *sides])


@lru_cache(maxsize=64)
def _ends_of_sides(corners: int) -> NDArray[np.intp]:
    starts = np.arange(corners)
    return np.column_stack((starts, (starts + 1) % corners))


class RayFan:
    """The rays of one sensor, by their rising angles in its own frame."""

    def __init__(self, angles: Floats) -> None:
        self.angles = angles
        self._normals = np.sin(angles), -np.cos(angles)

    @classmethod
    def of(cls, lidar: Lidar) -> "RayFan":
        """A lidar's are evenly spaced."""
        return cls(np.linspace(-lidar.field_of_view / 2, lidar.field_of_view / 2, lidar.rays))

    def ranges(self, sides: Floats, lidar: Pose2D) -> Floats:
        """To the nearest of these sides, or infinity. Each side is tried only on the rays between its ends."""
        ranges = np.full(len(self.angles), np.inf)
        if not len(sides):
            return ranges
        sides = to_local(lidar, sides.reshape(-1, 2)).reshape(-1, 2, 2)
        starts = sides[:, 0]
        spans = sides[:, 1] - starts
        moments = starts[:, 0] * spans[:, 1] - starts[:, 1] * spans[:, 0]
        facing = np.flatnonzero(moments < 0)  # the other sides are hidden behind these
        left, right = np.arctan2(sides[facing, :, 1], sides[facing, :, 0]).T
        # A side that lies across the back is met at both ends of the fan.
        behind = right > left
        facing = np.concatenate((facing, facing[behind]))
        first = np.searchsorted(self.angles, np.concatenate((right, np.full(behind.sum(), -math.tau))))
        last = np.searchsorted(self.angles, np.concatenate((np.where(behind, math.tau, left), left[behind])), "right")
        counts = last - first
        rays = np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(counts)
        crossing = spans[facing, 0].repeat(counts) * self._normals[0].take(rays)
        crossing += spans[facing, 1].repeat(counts) * self._normals[1].take(rays)
        met = np.divide(-moments[facing].repeat(counts), crossing, np.full(len(rays), np.inf), where=crossing > 0)
        np.minimum.at(ranges, rays, met)
        return ranges
