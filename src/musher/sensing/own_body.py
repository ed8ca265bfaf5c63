"""Tells the returns from the robot's own mast, posts and load from those of obstacles."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import NDArray

from musher.base.footprint import Footprint
from musher.base.geometry import Floats
from musher.base.messages.world import Pose2D
from musher.sensing.sweep import Mask, Sweep

RIM = 0.05  # metres inside the outline, within which a return may be an obstacle that touches the robot
NOISE = 0.08  # by which a part may seem further off than it is
SCANS = 5  # whose median says where a ray ends
CARRIED = 0.3  # metres of travel, after which what is still in the outline must be riding along
SPREAD = 2  # rays on each side of a part, which hit it now and then


class OwnBody:
    """A return well inside the outline is the robot's own, since an obstacle would have had to cross the rim first.

    One on the rim is so only if it was there when Musher started, or has ridden along since.
    """

    def __init__(self, footprint: Footprint, mount: Pose2D) -> None:
        outline = shapely.Polygon(footprint.corners(Pose2D()))
        self._core = outline.buffer(-RIM, join_style="mitre")
        self._outline = outline.buffer(0.01, join_style="mitre")
        self._surroundings = outline.buffer(NOISE)
        shapely.prepare([self._core, self._outline, self._surroundings])
        self._reach = footprint.radius + math.hypot(mount.x, mount.y) + NOISE
        self._recent: deque[Floats] = deque(maxlen=SCANS)
        self._limits = np.empty(0)  # by ray, the range up to which it meets a known part
        self._was_inside: Mask | None = None  # by ray, at the last look
        self._looked_at = 0.0  # the travel then

    @property
    def is_undecided(self) -> bool:
        """For the first few scans, if something is on the rim. Until then it counts as an obstacle."""
        return self._was_inside is None

    def rays(self, sweep: Sweep, travel: float) -> NDArray[np.intp]:
        """Those that hit the robot."""
        if len(sweep.ranges) != len(self._limits):
            self._limits = np.zeros(len(sweep.ranges))
            self._recent.clear()
            self._was_inside = None
        self._recent.append(sweep.ranges)
        own = self._ending_in(self._core, sweep)
        if self._was_inside is None:
            on_the_rim = self._ending_in(self._surroundings, sweep) & ~own
            if not on_the_rim.any() or len(self._recent) == SCANS:
                self._look(sweep, travel)
        elif travel - self._looked_at > CARRIED:
            self._look(sweep, travel)
        return (own | (sweep.ranges < self._limits)).nonzero()[0]

    def _look(self, sweep: Sweep, travel: float) -> None:
        usual = np.sort(self._recent, axis=0)[len(self._recent) // 2]
        inside = self._ending_in(self._outline, replace(sweep, ranges=usual))
        riding = inside
        if self._was_inside is not None:
            riding = inside & self._was_inside
        if riding.any():
            limits = np.pad(np.where(riding, usual + NOISE, 0.0), SPREAD)
            spread = np.lib.stride_tricks.sliding_window_view(limits, 2 * SPREAD + 1).max(axis=1)
            self._limits = np.maximum(self._limits, spread)
        self._was_inside = inside
        self._looked_at = travel

    def _ending_in(self, area: shapely.Geometry, sweep: Sweep) -> Mask:
        ending: Mask = sweep.ranges <= self._reach
        if ending.any():
            ending[ending] = shapely.contains_xy(area, *sweep.placed(np.flatnonzero(ending)).T)
        return ending
