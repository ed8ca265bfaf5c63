"""Finds openings, walls and obstacles among the points of one sweep. All is in the robot's frame."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from musher.base.geometry import Floats

RANGE = 8.0  # further off, the rays that graze a wall are as far apart as a door is wide
NARROWEST = 0.55
WIDEST = 2.5
BREAK = 0.45  # between two points of one thing
WALL_LENGTH = 1.0  # anything shorter is an obstacle
SHORTEST_PIER = 0.3  # of the wall on one side of an opening
SHORTEST_LINE = 0.65  # of the wall on its other side, which gives its direction
NEXT_RAYS = math.radians(1.5)
IN_LINE = math.radians(20)
STRAIGHT = 0.08  # metres by which a wall's points may stray from it
BEYOND = 0.05


@dataclass(frozen=True)
class Opening:
    """A gap in a wall. `yaw` leads through it, away from the robot."""

    x: float
    y: float
    width: float
    yaw: float


@dataclass(frozen=True)
class Thing:
    """Points that lie together, in the order of their bearings."""

    points: Floats

    @property
    def size(self) -> float:
        """The diagonal of the box round it."""
        return float(np.hypot(*np.ptp(self.points, axis=0)))

    @property
    def is_wall(self) -> bool:
        """By its shape alone: a lidar cannot tell a wall from a long shelf."""
        return bool(self.straight_runs)

    @cached_property
    def straight_runs(self) -> list[Floats]:
        """The two ends of each stretch that is as long as a wall."""
        if self.size < WALL_LENGTH:
            return []
        corners = shapely.get_coordinates(shapely.LineString(self.points).simplify(STRAIGHT))
        runs = [corners[index : index + 2] for index in range(len(corners) - 1)]
        return [run for run in runs if math.dist(*run) >= WALL_LENGTH]


def things_among(points: Floats) -> list[Thing]:
    """Counter-clockwise from straight behind."""
    if not len(points):
        return []
    ordered = points[np.argsort(_bearings(points), kind="stable")]
    breaks = np.flatnonzero(np.hypot(*np.diff(ordered, axis=0).T) > BREAK) + 1
    return [Thing(each) for each in np.split(ordered, breaks)]


def openings_among(things: list[Thing], sees: Callable[[float], bool]) -> list[Opening]:
    """Nearest first. `sees` says whether a bearing is in view, since a gap that is out of view proves nothing."""
    piers = [each for each in things if each.size >= SHORTEST_PIER]
    if not piers:
        return []
    points = np.concatenate([each.points for each in things])
    found: list[Opening] = []
    for opening in sorted(_candidates(piers, points, sees), key=lambda each: each.width):
        if all(math.hypot(opening.x - each.x, opening.y - each.y) > each.width for each in found):
            found.append(opening)
    return sorted(found, key=lambda each: math.hypot(each.x, each.y))


def _candidates(piers: list[Thing], points: Floats, sees: Callable[[float], bool]) -> Iterator[Opening]:
    """An opening begins where a wall ends, and lies in that wall's line."""
    for pier in piers:
        for end, outward in ((pier.points[0], -1), (pier.points[-1], 1)):
            stretch = pier.points[np.hypot(*(pier.points - end).T) < WALL_LENGTH]
            along = _axis_towards(stretch, end)
            if math.hypot(*end) > RANGE or along is None or not _is_an_edge(end, outward, points, sees):
                continue
            jamb = stretch[np.argmax(stretch @ along)]
            for other in piers:
                if other is not pier and max(pier.size, other.size) >= WALL_LENGTH:
                    opening = _gap(jamb, along, other, points, sees)
                    if opening:
                        yield opening


def _is_an_edge(end: Floats, outward: int, points: Floats, sees: Callable[[float], bool]) -> bool:
    """Whether the wall ends there, and does not just go on out of view or behind something nearer."""
    bearing = math.atan2(end[1], end[0])
    past = outward * (_bearings(points) - bearing)
    next_rays = points[(past > 0) & (past < NEXT_RAYS)]
    return sees(bearing + outward * NEXT_RAYS) and bool((np.hypot(*next_rays.T) > math.hypot(*end)).all())


def _axis_towards(stretch: Floats, end: Floats) -> Floats | None:
    """None unless the points lie along a line."""
    if len(stretch) < 3:
        return None
    centre = stretch.mean(axis=0)
    directions = np.linalg.svd(stretch - centre, full_matrices=False)[2]
    axis: Floats = directions[0]
    if np.ptp(stretch @ axis) < SHORTEST_LINE or np.std(stretch @ directions[1]) > STRAIGHT:
        return None
    return axis if axis @ (end - centre) > 0 else -axis


def _gap(jamb: Floats, along: Floats, other: Thing, points: Floats, sees: Callable[[float], bool]) -> Opening | None:
    far_jamb = other.points[np.argmin(np.hypot(*(other.points - jamb).T))]
    width = math.dist(jamb, far_jamb)
    if not NARROWEST <= width <= WIDEST or (far_jamb - jamb) @ along < width * math.cos(IN_LINE):
        return None
    centre = (jamb + far_jamb) / 2
    through = np.array([-along[1], along[0]])
    if through @ centre < 0:
        through = -through
    # Every ray at the middle of the gap must pass through it, or the gap is only the shadow of something nearer.
    first, last = sorted(_bearings(np.array([centre - along * width / 4, centre + along * width / 4])))
    bearings = _bearings(points)
    met = points[(first <= bearings) & (bearings <= last)]
    if last - first > math.pi or not (sees(first) and sees(last)) or ((met - centre) @ through < BEYOND).any():
        return None
    return Opening(float(centre[0]), float(centre[1]), width, math.atan2(through[1], through[0]))


def _bearings(points: Floats) -> Floats:
    bearings: Floats = np.arctan2(points[:, 1], points[:, 0])
    return bearings
