"""Not seen is not free: where the lidar cannot look now, the robot keeps to ground that it has seen or stood on."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, distance, relative, to_local, to_parent, wrap
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Rule
from musher.base.messages.reasons import because
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.safety.hazards import SCAN_MARGIN, Hazard
from musher.sensing.localisation import Sample
from musher.sensing.sensor_state import Sweep

MAX_VIEWS = 100  # about 15 m of driving
VIEW_SPACING = 0.15, 0.25  # metres and radians
SPACING = 0.04  # of the points at which the ground is looked up
MARGIN = 0.03
SIDE_ROOM = 0.3


@dataclass(frozen=True)
class _View:
    pose: Pose2D  # by odometry, which does not jump
    sweep: Sweep
    blind: bool  # taken while driving where the lidar could not look


class SeenGround:
    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._views: deque[_View] = deque(maxlen=MAX_VIEWS)
        self._odometry: Sample | None = None

    def remember(self, odometry: Sample, sweep: Sweep, *, blind: bool) -> None:
        if self._odometry and self._odometry.leaps != odometry.leaps:
            self._views.clear()
        self._odometry, pose = odometry, odometry.pose
        if self._views:
            last = self._views[-1].pose
            if distance(last, pose) < VIEW_SPACING[0] and abs(wrap(last.yaw - pose.yaw)) < VIEW_SPACING[1]:
                return
        self._views.append(_View(pose, sweep, blind))

    def hazard(self, direction: float, reach: float) -> Hazard | None:
        """The ground ahead (for a `direction` of 1) or behind (-1) that is not known to be free."""
        footprint = self._robot.footprint
        points = _strip(footprint.length, footprint.width, round(reach - footprint.length / 2 + 0.1, 1)) * (
            direction,
            1,
        )
        unknown = points[~self._is_free(points)]
        if not len(unknown):
            return None
        return Hazard(Rule.BLIND, footprint, unknown, MARGIN, lambda _: because(Cause.TOO_NEAR_UNSEEN, margin=MARGIN))

    def _is_free(self, points: Floats) -> NDArray[np.bool_]:
        """The latest view that shows a point decides."""
        assert self._odometry is not None  # or the senses would have had a fault
        free, undecided, allowed = np.zeros(len(points), bool), np.ones(len(points), bool), np.zeros(len(points), bool)
        for view in reversed(self._views):
            then = to_parent(relative(view.pose, self._odometry.pose), points)
            gaps = self._robot.footprint.squared_gaps(then[:, 0], then[:, 1])
            beyond = _clear_beyond(view.sweep, then)
            clear = (gaps == 0) | (beyond > SCAN_MARGIN)
            free |= undecided & clear
            undecided &= ~clear & ~(np.abs(beyond) <= SCAN_MARGIN)  # a return lies there
            if not view.blind:
                allowed |= gaps <= (SCAN_MARGIN + self._robot.max_blind) ** 2
            if not undecided.any():
                break
        return free | (undecided & allowed)


def _clear_beyond(sweep: Sweep, points: Floats) -> Floats:
    """How far the rays on both sides of each point went past it. NaN where they are invalid."""
    x, y = to_local(sweep.mount, points).T
    rays = ((np.arctan2(y, x) - sweep.first_angle) % (2 * np.pi) / sweep.increment).astype(np.intp)
    beyond: Floats = sweep.free.take(rays, mode="clip") - np.hypot(x, y)
    return beyond


@lru_cache(maxsize=16)
def _strip(length: float, width: float, depth: float) -> Floats:
    along = length / 2 + np.arange(SPACING / 2, depth + SPACING, SPACING)  # the first row is within MARGIN
    across = np.arange(0.0, width / 2 + SIDE_ROOM, SPACING)
    return np.stack(np.meshgrid(along, np.concatenate((-across[1:], across))), axis=-1).reshape(-1, 2)
