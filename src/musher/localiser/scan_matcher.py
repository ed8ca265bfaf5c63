"""Follows the robot over the map, scan by scan, and knows when it has lost it."""

import math
from dataclasses import dataclass

import numpy as np

from musher.base.geometry import Floats, distance, relative, wrap
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.localiser.alignment import Alignment, align
from musher.localiser.estimate import Estimate, offset
from musher.localiser.hidden_walls import BEYOND_A_WALL, SUSPICIOUS_RAYS, HiddenWallCheck
from musher.localiser.search import candidates_around, search
from musher.localiser.wall_map import MAX_RANGE, WallMap
from musher.sensing.stated_error import SIGMAS
from musher.sensing.sweep import Sweep

MAX_POINTS = 250
LEAST_POINTS = 8
THINNING = 0.1  # metres; a near wall gives hundreds of returns that all say the same
# Past these, alignment alone could settle on the wrong wall.
WIDE_METRES, WIDE_RADIANS = 0.3, 0.12
SEARCH_EVERY_METRES, SEARCH_EVERY_RADIANS, SEARCH_EVERY_SECONDS = 0.4, 0.4, 2.0
# What no match can remove: where in its cell a wall really stands, and the lidar's mounting.
FLOOR = np.diag([0.02, 0.02, 0.003]) ** 2
# What is on no map only shortens rays. A ray that goes through a wall means a wrong pose, or a wall that has gone.
MOST_THROUGH_AT_FIRST, MOST_THROUGH = 0.3, 0.6  # for each return that fits
THROUGH_BY = 0.4  # metres
PROBATION = 5.0  # metres driven from a rough first pose, for which a wall may yet prove to be something else
LOST_METRES, LOST_RADIANS = 2.5, 0.8  # within which it looks for the robot again, at least
FIT_FALLS_TO = 0.9  # of the returns that fitted in the scan before, when odometry has missed a motion
CATCH_UP_RADIANS = 0.25  # by which the last fit may have lagged behind a turn
STOPPING_SECONDS = 1.0  # for which the robot may go on turning once it is lost


@dataclass(frozen=True)
class _Fit:
    """The latest scan that fitted the map, and how many of its returns did."""

    time: float
    returns: int


class ScanMatcher:
    """Starts from a rough pose, which was true when odometry read `odometry`."""

    def __init__(self, robot: RobotProfile, walls: WallMap, start: Estimate, odometry: Pose2D) -> None:
        self._robot = robot
        self._walls = walls
        self._estimate = start
        self._start = start  # carried forward by odometry alone
        self._probation = 0.0 if _is_narrow(start) else PROBATION
        self._hidden_walls = HiddenWallCheck(walls)
        self._odometry = odometry
        self._searched: tuple[float, Pose2D] | None = None  # when, and where by odometry
        self._surprise = np.zeros((3, 3))  # covers where odometry alone had the robot, if the latest scan disagreed
        self._fit: _Fit | None = None
        self._lost_at: float | None = None
        self._time = 0.0  # of the latest sweep

    @property
    def is_lost(self) -> bool:
        """Whether the latest scan that it tried contradicts the map."""
        return self._lost_at is not None

    @property
    def estimate(self) -> Estimate:
        """At the latest sweep."""
        if self.is_lost:
            return Estimate.within(self._estimate.pose, LOST_METRES, min(LOST_RADIANS + self._unseen_turn, math.pi))
        return Estimate(self._estimate.pose, self._estimate.covariance + FLOOR + self._surprise)

    @property
    def _unseen_turn(self) -> float:
        """The most since a scan last fitted, since it may be odometry that has failed.

        A search that left the true heading out would, in a square room, be sure of one a quarter turn off.
        """
        if self._fit is None or self._lost_at is None:
            return 0.0
        return self._robot.max_angular * (min(self._time, self._lost_at + STOPPING_SECONDS) - self._fit.time)

    def update(self, sweep: Sweep, odometry: Pose2D) -> None:
        """`odometry` is its pose when the sweep was taken."""
        step = relative(self._odometry, odometry)
        self._estimate = self._estimate.moved(step, self._robot)
        if self._probation > 0:
            self._start = self._start.moved(step, self._robot)
            self._probation -= math.hypot(step.x, step.y)
        self._odometry = odometry
        self._surprise = np.zeros((3, 3))
        points = _thinned(sweep.points_within(MAX_RANGE))
        if len(points) < LEAST_POINTS:
            return
        lidar = np.array([sweep.mount.x, sweep.mount.y])
        self._time = sweep.time
        if _is_narrow(self.estimate):
            self._follow(points, lidar)
        elif self._is_search_due():
            self._search(points, lidar)

    def _follow(self, points: Floats, lidar: Floats) -> None:
        expected = self._estimate.pose
        alignment = align(self._walls, points, lidar, expected)
        if self._catch_up(alignment, points, lidar):
            return
        if self._is_contradicted(alignment, points, lidar, MOST_THROUGH):
            self._lose()
            return
        self._fit = _Fit(self._time, alignment.returns)
        self._estimate = self._estimate.improved_by(alignment.pose, alignment.information)
        correction = offset(expected, self._estimate.pose) / SIGMAS
        self._surprise = np.outer(correction, correction)
        if self._probation > 0 and self._is_search_due():
            self._reconsider(alignment, points, lidar)

    def _catch_up(self, followed: Alignment, points: Floats, lidar: Floats) -> bool:
        """Searches as far as the robot can have gone, if odometry seems to have missed it. True if that helped."""
        if self._fit is None or followed.returns > FIT_FALLS_TO * self._fit.returns:
            return False
        through = self._rays_through(followed, points, lidar)
        if through < SUSPICIOUS_RAYS:  # something has only come into view
            return False
        unseen = self._time - self._fit.time
        metres = min(WIDE_METRES + self._robot.max_linear * unseen, LOST_METRES)
        radians = min(CATCH_UP_RADIANS + self._robot.max_angular * unseen, math.pi)
        prior = Estimate.within(self._estimate.pose, metres, radians)
        found = search(self._walls, points, candidates_around(prior))
        alignment = align(self._walls, points, lidar, found.pose)
        if alignment.returns <= followed.returns or self._rays_through(alignment, points, lidar) > through / 2:
            return False
        if _is_telling(alignment, found.ambiguity):
            self._adopt(prior, alignment, found.ambiguity, points, lidar)
        else:
            self._lose()
        return True

    def _rays_through(self, alignment: Alignment, points: Floats, lidar: Floats) -> int:
        return self._walls.rays_through(alignment.pose, lidar, points[~alignment.fitting], BEYOND_A_WALL)

    def _search(self, points: Floats, lidar: Floats) -> None:
        self._searched = self._time, self._odometry
        prior = self._estimate
        if self.is_lost:
            prior = self._start = self.estimate
            self._probation = PROBATION
        candidates = candidates_around(prior)
        found = search(self._walls, points, candidates)
        alignment = align(self._walls, points, lidar, found.pose)
        if rival := self._hidden_walls.rival(candidates, alignment, points, lidar, is_new=True):
            found, alignment = rival, align(self._walls, points, lidar, rival.pose)
        self._adopt(prior, alignment, found.ambiguity, points, lidar)

    def _reconsider(self, alignment: Alignment, points: Floats, lidar: Floats) -> None:
        """What was taken for a wall at the start may show its end only now."""
        self._searched = self._time, self._odometry
        if rival := self._hidden_walls.rival(candidates_around(self._start), alignment, points, lidar, is_new=False):
            self._adopt(self._start, align(self._walls, points, lidar, rival.pose), rival.ambiguity, points, lidar)

    def _adopt(self, prior: Estimate, alignment: Alignment, ambiguity: Floats, points: Floats, lidar: Floats) -> None:
        if self._is_contradicted(alignment, points, lidar, MOST_THROUGH_AT_FIRST):
            self._lose()
        elif not self.is_lost or _is_telling(alignment, ambiguity):
            self._lost_at, self._fit = None, _Fit(self._time, alignment.returns)
            # The inverse of the alignment's covariance plus the ambiguity, though the first may be infinite.
            widening = np.eye(3) + alignment.information @ ambiguity
            information = np.linalg.solve(widening, alignment.information).astype(float)
            # A search that told less than the prior would widen the next one, and so on without end.
            self._estimate = prior.improved_by(alignment.pose, information, least_gain=1.0)

    def _lose(self) -> None:
        if self._lost_at is None:
            self._lost_at = self._time
            self._searched = None  # the sooner it looks, the fewer poses there are to confuse

    def _is_search_due(self) -> bool:
        if self._searched is None:
            return True
        then, there = self._searched
        has_turned = abs(wrap(self._odometry.yaw - there.yaw)) > SEARCH_EVERY_RADIANS
        has_moved = distance(there, self._odometry) > SEARCH_EVERY_METRES
        return has_turned or has_moved or self._time - then > SEARCH_EVERY_SECONDS

    def _is_contradicted(self, alignment: Alignment, points: Floats, lidar: Floats, most: float) -> bool:
        allowed = max(most * alignment.returns, LEAST_POINTS)
        strays = points[~alignment.fitting]
        if len(strays) <= allowed:
            return False
        return self._walls.rays_through(alignment.pose, lidar, strays, THROUGH_BY) > allowed


def _is_narrow(estimate: Estimate) -> bool:
    return estimate.error < WIDE_METRES and estimate.yaw_error < WIDE_RADIANS


def _is_telling(alignment: Alignment, ambiguity: Floats) -> bool:
    """Whether enough returns fit, and no quite different heading fits as well."""
    return alignment.returns >= LEAST_POINTS and SIGMAS * math.sqrt(ambiguity[2, 2]) < LOST_RADIANS


def _thinned(points: Floats) -> Floats:
    cells = np.floor(points / THINNING) @ (1.0, 1e6)
    points = points[np.sort(np.unique(cells, return_index=True)[1])]
    return points[:: max(math.ceil(len(points) / MAX_POINTS), 1)]
