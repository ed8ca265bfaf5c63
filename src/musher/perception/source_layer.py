"""What one observation source has shown: a map of what stands, and tracks of what moves.

Each source has its own, so that one which looks over an obstacle cannot clear what another sees.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from musher.base.geometry import Floats, compose, to_parent
from musher.base.messages.world import Pose2D
from musher.perception.obstacle_map import ObstacleMap
from musher.perception.partners import Partner, Partners
from musher.perception.track import Mask
from musher.perception.tracking import Tracker, trail_of
from musher.sensing.sweep import Sweep

PARTNER_DOUBT = 0.2  # for the errors of two localisers
TRACKING_REACH = 1.8  # times as far as the map, since movers come towards the robot


class SourceLayer:
    """Sorts the returns of one source's sweeps into partners, movers and obstacles."""

    def __init__(self, map_range: float, track_ids: Iterator[int]) -> None:
        self.map = ObstacleMap()
        self.tracker = Tracker(track_ids)
        self.points = np.empty((0, 2))  # the obstacles in the latest sweep
        self.time = -math.inf  # of that sweep
        self._range = map_range

    def take_in(self, sweep: Sweep, pose: Pose2D, partners: Partners) -> None:
        """`pose` is the robot's when the sweep was taken."""
        self.time = sweep.time
        ranges = sweep.ranges[sweep.rays]
        lidar = compose(pose, sweep.mount)
        tracked = ranges < TRACKING_REACH * self._range
        points = to_parent(pose, sweep.points.compress(tracked, axis=0))
        if heard := list(partners):
            others = ~_belong_to(heard, points, sweep.time)
            points = points.compress(others, axis=0)
            tracked[tracked.nonzero()] = others
        moving = self.tracker.update(sweep, lidar, points, sweep.rays[tracked], self.map)
        self.map.clear(sweep, lidar)
        for mover in self.tracker.movers(sweep.time):
            ghosts = trail_of(mover, self.map.points)
            if ghosts.any():
                self.map.keep(~ghosts)
        standing = points.compress(~moving & (ranges[tracked] < self._range), axis=0)
        self.points = self.map.mark(standing, sweep.time)

    def forget(self, partner: Partner, now: float) -> None:
        """Drops the points that were taken for an obstacle, and are this partner."""
        self.map.keep(~_belong_to([partner], self.map.points, now))


def _belong_to(partners: Sequence[Partner], points: Floats, time: float) -> Mask:
    x, y, reach = np.array([_disc_of(partner, time) for partner in partners]).T[..., None]
    xs, ys = points.T.copy()
    near: Mask = ((xs - x) ** 2 + (ys - y) ** 2 < reach**2).any(axis=0)
    return near


def _disc_of(partner: Partner, time: float) -> tuple[float, float, float]:
    """The centre and the radius within which it may be."""
    pose = partner.pose_at(time)
    age = max(time - partner.heard_at, 0.0)
    return pose.x, pose.y, partner.radius + PARTNER_DOUBT + 0.1 * abs(partner.beacon.linear) + age**2
