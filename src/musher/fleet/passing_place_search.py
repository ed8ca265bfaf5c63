"""Finds the nearest place where a robot can wait off other robots' ways."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from musher.base.geometry import Floats
from musher.base.messages.world import Point2D
from musher.base.robot_profile import RobotProfile
from musher.fleet.path_conflicts import SHELTERED, gaps
from musher.navigation.margins import margin_for
from musher.perception.partners import Partner

CELLS, FAR_CELLS = 45, 130  # to each side of the robot; the second for one that is deep in an aisle
TURNING_ROOM = 0.25
SHUNNED = 0.8  # metres round a passing place that proved out of reach


@dataclass(frozen=True)
class PassingPlace:
    """A place to wait, and how far it is to drive there."""

    place: Point2D
    metres: float


def reach_of(robot: RobotProfile, cells: int) -> float:
    """How far from the robot the search looks, in metres."""
    return cells * _cell(robot)


def find_passing_place(
    robot: RobotProfile,
    own: Partner,
    hazards: Floats,
    clear_of: Sequence[Partner],
    shunned: Sequence[Point2D],
    cells: int = CELLS,
    more_room: float = 0.0,
) -> PassingPlace | None:
    """A flood over a coarse grid. The planner then finds the route, and may still fail to."""
    side, cell = 2 * cells + 1, _cell(robot)
    offsets = (np.indices((side, side)).reshape(2, -1).T - cells) * cell
    places, needed = own.way[0] + offsets, own.radius + TURNING_ROOM + more_room
    room = KDTree(hazards).query(places, distance_upper_bound=needed)[0]
    passable = (room >= robot.footprint.cover.width / 2 + margin_for(robot) - cell / 4) | (
        np.hypot(*offsets.T) < 1.5 * cell
    )
    metres = dijkstra(_neighbours(passable, side) * cell, directed=False, indices=len(places) // 2)
    fit = np.flatnonzero(np.isfinite(metres) & (room >= needed))
    for other in clear_of:
        fit = fit[gaps(places[fit], own.radius, other) >= SHELTERED]
    for place in shunned:
        fit = fit[np.hypot(*(places[fit] - (place.x, place.y)).T) > SHUNNED]
    if not len(fit):
        return None
    # Of two places equally near, it takes the one that needs less turning.
    ahead = offsets[fit] @ (math.cos(own.beacon.pose.yaw), math.sin(own.beacon.pose.yaw))
    best = fit[(metres[fit] - 0.5 * np.clip(ahead, -1.0, 1.5)).argmin()]
    return PassingPlace(Point2D(*places[best].round(2).tolist()), float(metres[best]))


def _cell(robot: RobotProfile) -> float:
    return robot.width / 4


def _neighbours(passable: np.typing.NDArray[np.bool_], side: int) -> csr_matrix:
    grid = passable.reshape(side, side)
    grid[[0, -1]] = grid[:, [0, -1]] = False  # so that no step wraps round
    cells, edges = np.flatnonzero(grid), []
    for step, length in ((1, 1.0), (side, 1.0), (side - 1, math.sqrt(2)), (side + 1, math.sqrt(2))):
        linked = cells[passable[cells + step]]
        edges.append((np.full(len(linked), length), linked, linked + step))
    lengths, sources, targets = map(np.concatenate, zip(*edges, strict=True))
    return csr_matrix((lengths, (sources, targets)), shape=(len(passable),) * 2)
