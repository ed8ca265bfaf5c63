"""Makes a route of the mesh's rough way: straight lines as far as they have room, and the lattice where none has."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from musher.base.geometry import Floats
from musher.base.messages.control import Leg
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import travelled
from musher.navigation.margins import margin_for
from musher.navigation.planning.hazards import COMFORT, clearance, end_of, window_round
from musher.navigation.planning.lattice import Corner
from musher.navigation.planning.route_search import RouteSearch
from musher.navigation.planning.smoothing import Smoother, line_to, pivot_to

STEP = 0.5  # metres between the points of the way that a line may lead to
LONGEST_LINE = 60  # steps
LEAST_LINE = 2
PIECE = 10  # steps at least, that are left to the lattice at once
CORNER_REACH = 4.0  # metres, within which a corner is rounded
Between = Callable[[Pose2D, Pose2D], list[Leg] | None]


class LongRoute:
    """For one rough way. `between` is the thorough search, which is asked only for short pieces."""

    def __init__(self, robot: RobotProfile, search: RouteSearch, obstacles: Floats, between: Between) -> None:
        self._footprint = robot.footprint
        self._margin = margin_for(robot)
        self._search = search
        self._obstacles = obstacles
        self._between = between

    def along(self, rough: Floats, rolling: list[Leg], start: Pose2D, goal: Pose2D) -> list[Leg] | None:
        """`rough` leads from `start`, where the `rolling` legs end."""
        way = _evenly_spaced(np.concatenate(([(start.x, start.y)], rough, [(goal.x, goal.y)])))
        legs: list[Leg] = []
        lines = list(rolling)
        begun_at = rolling[0].start if rolling else start
        here = start
        index = 0
        while index < len(way) - 1:
            reached = self._furthest_in_line(here, way, index)
            if reached:
                index = reached
                lines.append(line_to(here, Corner(*way[index].tolist())))
                here = end_of(lines[-1])
                continue
            index = self._next_roomy(way, index + PIECE)
            piece = self._between(here, goal if index == len(way) - 1 else Pose2D(*way[index].tolist()))
            if piece is None:
                return None
            legs += [*self._rounded(begun_at, lines), *piece]
            lines = []
            begun_at = here = end_of(piece[-1]) if piece else here
        return [*legs, *self._rounded(begun_at, lines)]

    def _furthest_in_line(self, here: Pose2D, way: Floats, index: int) -> int | None:
        """A point of the way to which a straight line has room, and at which the robot can turn."""
        ahead = way[index : index + LONGEST_LINE + 1]
        points = self._hazards_round(np.concatenate((ahead, [(here.x, here.y)])))
        rooms = KDTree(points, balanced_tree=False).query(ahead, distance_upper_bound=self._turning_room + 0.01)[0]
        may_end = rooms >= self._turning_room
        is_last = index + len(ahead) == len(way)
        may_end[:LEAST_LINE] = False
        may_end[-1] |= is_last
        at_the_start = clearance(self._footprint, Leg(here, 0.0, 0.0), points)
        slowness = self._search.time.slowness(ahead)
        candidates = np.flatnonzero(may_end).tolist()
        for step in [*candidates[:5:-3], *candidates[5::-1]]:
            line = line_to(here, Corner(*ahead[step].tolist()))
            needed = min(at_the_start, COMFORT - 0.05)
            if is_last and step == len(ahead) - 1:
                needed = min(needed, clearance(self._footprint, Leg(end_of(line), 0.0, 0.0), points))
            if clearance(self._footprint, line, points) < max(needed - 0.01, self._margin):
                continue
            is_as_quick = self._search.time.of([line]) <= STEP * slowness[: step + 1].sum() + STEP
            if is_as_quick and self._search.fits([pivot_to(here, line.start.yaw)], points, self._margin):
                return int(index + step)
        return None

    def _next_roomy(self, way: Floats, first: int) -> int:
        for index in range(first, len(way) - PIECE):
            points = self._hazards_round(way[index : index + 1])
            if np.hypot(*(points - way[index]).T).min(initial=np.inf) >= self._turning_room:
                return index
        return len(way) - 1

    @property
    def _turning_room(self) -> float:
        return self._footprint.radius + max(self._margin + 0.05, COMFORT - 0.05)

    def _hazards_round(self, places: Floats) -> Floats:
        return self._search.hazards((*places.min(axis=0), *places.max(axis=0)), self._obstacles)

    def _rounded(self, start: Pose2D, lines: list[Leg]) -> list[Leg]:
        """Each corner against what is near it alone."""
        legs = [pivot_to(start, lines[0].start.yaw), lines[0]] if lines else []
        for line in lines[1:]:
            points = self._search.hazards(window_round(line.start, line.start, CORNER_REACH), self._obstacles)
            before = legs.pop()
            smoother = Smoother(self._footprint, self._margin, points, self._search.time)
            legs += smoother.round_corners(before.start, [before, line])
        return [leg for leg in legs if abs(leg.length) > 1e-6 or abs(leg.turn) > 1e-6]


def _evenly_spaced(points: Floats) -> Floats:
    along = travelled(points)
    marks = np.linspace(0.0, along[-1], int(along[-1] / STEP) + 2)
    return np.column_stack([np.interp(marks, along, axis) for axis in points.T])
