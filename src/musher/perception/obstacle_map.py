"""A memory of lidar returns: a point stays until a later ray passes through it."""

import math

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, pack
from musher.base.messages.world import Obstacles, Pose2D
from musher.sensing.sweep import Sweep

CELL = 0.05
MAX_POINTS = 20_000  # past this, the longest unseen are forgotten
KEPT_WHEN_FULL = 19_000  # fewer, so that a full map is not sorted by age at every sweep
SEEN_THROUGH = 0.06  # a ray must end this far beyond a point to clear it: a few deviations of range noise
SETTLED = 1.0
OUT_OF_SIGHT = 60.0  # seconds for which a point is kept that may have passed under a cloud's rays
_NEIGHBOURS = np.array([x * 2**32 + y for x in (-1, 0, 1) for y in (-1, 0, 1)])


class ObstacleMap:
    """At most one point in each cell of the map frame, with when it was first and last seen."""

    def __init__(self) -> None:
        self._cells = np.empty(0, np.int64)  # sorted
        self.points = np.empty((0, 2))
        self._seen = self._first_seen = np.empty(0)
        self.changed = False

    def clear(self, sweep: Sweep, lidar: Pose2D) -> None:
        """Forgets the points that this sweep, taken from `lidar`, has seen through."""
        if not len(self.points):
            return
        gone = seen_through(self.points, sweep, lidar, SEEN_THROUGH)
        if sweep.near_limit:
            is_near = np.hypot(*(self.points - (lidar.x, lidar.y)).T) < sweep.near_limit + SEEN_THROUGH
            gone &= ~is_near | (sweep.time - self._seen > OUT_OF_SIGHT)
        if gone.any():
            self.keep(~gone)

    def mark(self, points: Floats, time: float) -> Floats:
        """Remembers the points, and returns them thinned to one per cell."""
        if not len(points):
            return points
        cells, first = np.unique(_cells(points / CELL), return_index=True)
        points = points.take(first, axis=0)
        slots = np.searchsorted(self._cells, cells)
        if len(self._cells):
            known = self._cells.take(slots, mode="clip") == cells
        else:
            known = np.zeros(len(cells), bool)
        self.points[slots[known]] = points.compress(known, axis=0)
        self._seen[slots[known]] = time
        if not known.all():
            self._cells = np.concatenate((self._cells, cells[~known]))
            self.points = np.concatenate((self.points, points[~known]))
            times = np.full(len(self._cells) - len(self._seen), time)
            self._seen = np.concatenate((self._seen, times))
            self._first_seen = np.concatenate((self._first_seen, times))
            if len(self._cells) > MAX_POINTS:
                self._take(np.argsort(-self._seen, kind="stable")[:KEPT_WHEN_FULL])
            self._take(np.argsort(self._cells, kind="stable"))
        return points

    def keep(self, which: NDArray[np.bool_]) -> None:
        """Forgets all the other points."""
        self._take(np.flatnonzero(which))

    def _take(self, indices: NDArray[np.intp]) -> None:
        self._cells = self._cells.take(indices)
        self.points = self.points.take(indices, axis=0)  # several times as fast as indexing rows
        self._seen = self._seen.take(indices)
        self._first_seen = self._first_seen.take(indices)
        self.changed = True

    def has_long_held(self, points: Floats, now: float) -> NDArray[np.bool_]:
        """Which points lie within a cell or so of something that has stood there for SETTLED."""
        old = self._cells[now - self._first_seen >= SETTLED]
        if not len(old):
            return np.zeros(len(points), bool)
        around = _cells(points / CELL)[:, None] + _NEIGHBOURS
        held: NDArray[np.bool_] = (old.take(np.searchsorted(old, around), mode="clip") == around).any(axis=1)
        return held

    def message(self, time: float) -> Obstacles:
        """The map as it is published, after which it counts as unchanged."""
        self.changed = False
        return Obstacles(time, pack(self.points), pack(time - self._seen))


def _cells(scaled: Floats) -> NDArray[np.int64]:
    index = np.floor(scaled).astype(np.int64)
    return index[:, 0] * 2**32 + index[:, 1]


def seen_through(points: Floats, sweep: Sweep, lidar: Pose2D, beyond: float) -> NDArray[np.bool_]:
    """Which points the rays on both sides passed by at least `beyond`."""
    dx = points[:, 0] - lidar.x
    dy = points[:, 1] - lidar.y
    # NumPy's `%` and `hypot` would take most of the time here.
    turns = (np.arctan2(dy, dx) - (lidar.yaw + sweep.first_angle)) / math.tau
    ray = ((turns - np.floor(turns)) * (math.tau / sweep.increment)).astype(np.intp)
    passed: NDArray[np.bool_] = sweep.free.take(ray, mode="clip") > np.sqrt(dx * dx + dy * dy) + beyond
    return passed
