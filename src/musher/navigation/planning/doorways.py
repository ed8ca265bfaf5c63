"""Finds the straight line through a gap that is too narrow for the lattice, with room to line up before it."""

import math
from dataclasses import dataclass

import numpy as np

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, advance, compose, relative, to_local
from musher.base.messages.control import Leg
from musher.base.messages.world import Point2D, Pose2D
from musher.base.neighbours import Neighbours
from musher.navigation.planning.hazards import end_of
from musher.navigation.planning.line_curves import LineCurves

# What each side of the robot needs in a gap.
FROM_WALL = 0.075  # from a map's wall that has not been seen yet: the guard's margin, and room for the lidar's noise
FROM_RETURN = 0.05  # the nearest of many returns has that noise in it already
FROM_SEEN_WALL = 0.03  # from where the map has a wall whose returns show where it really is
SEEN_WITHIN = 0.5
RUN_UP = 0.6  # metres in which the robot settles on the line
STEP = 0.1
LONG_WAY = 5.0  # metres on the line, which is driven slowly; from there on, curves are looked for
DEPTHS = (0.4, 1.0, 2.0, 4.0, 8.0)  # from the tightest spot to each end of the narrow part
MAX_SKEW = 0.4
SQUARE_COST = 0.025  # of width, that is given up for a line that is square to the walls
ON_LINE = 0.1


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Points to keep clear of, and how far from each a robot that has lined up must stay."""

    points: Floats
    needs: Floats

    @classmethod
    def of(cls, walls: Floats, returns: Floats, others: Floats, margin: float) -> "Surroundings":
        """The `others` are all that only the pose places, so they get the full `margin`."""
        is_seen = Neighbours(returns, SEEN_WITHIN).any_near(walls)
        from_walls = np.where(is_seen, FROM_SEEN_WALL, FROM_WALL)
        needs = np.concatenate((from_walls, np.full(len(returns), FROM_RETURN), np.full(len(others), margin)))
        return cls(np.concatenate((walls, returns, others)), needs)


@dataclass(frozen=True)
class Doorway:
    """A way through a gap."""

    leg: Leg
    legs: list[Leg]  # that one, with any curves onto it and off it
    is_lined_up: bool  # the robot can drive them from where it is
    ends_at_goal: bool


def doorway(
    footprint: Footprint, margin: float, around: Surroundings, gap: Pose2D, start: Pose2D, goal: Point2D
) -> Doorway | None:
    """`gap` is its middle, facing through. None if no line through it leads from room to turn to room to turn."""
    is_near = np.hypot(*(around.points - (gap.x, gap.y)).T) < DEPTHS[-1] + footprint.radius + 1
    around = Surroundings(around.points[is_near], around.needs[is_near])
    passages = []
    for depth in DEPTHS:
        line = _best_line(footprint, around, gap, depth)
        if line is None:
            break
        passages.append(_Passage(footprint, margin, around, line))
        found = passages[-1].way_through(start, goal, may_curve=False)
        if found and found.leg.length < LONG_WAY:
            return found
    curved = (passage.way_through(start, goal, may_curve=True) for passage in reversed(passages))
    return next(filter(None, curved), None)


def _best_line(footprint: Footprint, around: Surroundings, gap: Pose2D, depth: float) -> Pose2D | None:
    """The robot's pose in the gap that leaves the most to spare for `depth` metres each way; None if none fits."""
    local = to_local(gap, around.points)
    is_near = np.hypot(*local.T) < depth + footprint.width
    local = local[is_near]
    needs = around.needs[is_near]

    def sides(skew: float) -> tuple[float, float]:
        along, across = to_local(Pose2D(yaw=skew), local).T
        beside = np.abs(along) <= depth
        left = (across - needs)[beside & (across > 0)].min(initial=footprint.width)
        right = (across + needs)[beside & (across <= 0)].max(initial=-footprint.width)
        return float(left), float(right)

    def spare(skew: float) -> float:
        left, right = sides(skew)
        return left - right - footprint.width

    best = max(np.linspace(-MAX_SKEW, MAX_SKEW, 41).tolist(), key=spare)
    best = max(np.linspace(best - 0.02, best + 0.02, 21).tolist(), key=spare)
    # A thin wall's gap is nearly as wide at a slant, but there the jambs may hide faces that have not been seen.
    square = _grain(local)
    if abs(square) <= MAX_SKEW and spare(square) >= max(spare(best) - SQUARE_COST, 0.0):
        best = square
    if spare(best) < 0:
        return None
    turned = Pose2D(gap.x, gap.y, gap.yaw + best)
    return compose(turned, Pose2D(0.0, sum(sides(best)) / 2 - footprint.centre.y))


def _grain(points: Floats) -> float:
    """The direction in which the walls run, to within a quarter turn."""
    ones, others = Neighbours(points, 0.5).pairs(points)
    steps = (points[ones] - points[others]) @ (1, 1j)
    return float(np.angle((steps**4).sum())) / 4


class _Passage:
    """The robot's room along a line through the gap. Every figure is in metres along it, from the gap's middle."""

    def __init__(self, footprint: Footprint, margin: float, around: Surroundings, line: Pose2D) -> None:
        self._footprint = footprint
        self._line = line
        self._curves = LineCurves(footprint, margin, around.points, line)
        along, across = to_local(line, around.points).T
        needs = around.needs
        in_the_way = (across < footprint.left + needs - 1e-6) & (across > -footprint.right - needs + 1e-6)
        self._ahead = along[in_the_way & (along > 0)].min(initial=DEPTHS[-1]) - footprint.front - margin
        self._behind = -along[in_the_way & (along <= 0)].max(initial=-DEPTHS[-1]) - footprint.back - margin

        def with_room_to_turn(stations: Floats) -> Floats:
            room = np.hypot(along - stations[:, None], across).min(axis=1)
            return np.extract(room >= footprint.radius + margin + 0.03, stations)

        self._entries = with_room_to_turn(-np.arange(STEP, self._behind, STEP))
        self._first_exit = with_room_to_turn(np.arange(STEP, self._ahead, STEP)).min(initial=math.inf)

    def way_through(self, start: Pose2D, goal: Point2D, *, may_curve: bool) -> Doorway | None:
        """None if the robot cannot get onto the line, or off it."""
        there = relative(self._line, Pose2D(goal.x, goal.y))
        ends_at_goal = abs(there.y) < ON_LINE and 0 < there.x < min(self._ahead, self._first_exit + RUN_UP)
        way_off = (there.x, []) if ends_at_goal else self._way_off(start, may_curve=may_curve)
        if way_off is None:
            return None
        last, off = way_off
        way_on = self._way_on(start, last, may_curve=may_curve)
        if way_on is None:
            return None
        first, onto, is_lined_up = way_on
        leg = Leg(advance(self._line, float(first), 0.0), float(last - first), 0.0)
        return Doorway(leg, [*onto, leg, *off], is_lined_up, ends_at_goal)

    def _way_off(self, start: Pose2D, *, may_curve: bool) -> tuple[float, list[Leg]] | None:
        """Where the robot leaves the line, and any curves by which it does."""
        earliest = max(relative(self._line, start).x + STEP, 0.0)
        if may_curve and (off := self._curves.off(earliest, min(self._ahead, self._first_exit - RUN_UP))):
            return relative(self._line, off[0].start).x, off
        return (self._first_exit, []) if self._first_exit < math.inf else None

    def _way_on(self, start: Pose2D, last: float, *, may_curve: bool) -> tuple[float, list[Leg], bool] | None:
        """Where the robot joins the line, any curves by which it does, and whether that is from where it is."""
        entries = self._entries
        first = -self._behind
        furthest_curve = self._behind
        if len(entries):
            first = entries[entries >= entries[0] - RUN_UP].min()
            furthest_curve = min(self._behind, -first - 2 * RUN_UP)
        here = relative(self._line, start)
        if first - 2 * STEP <= here.x < last and _can_drive_on(self._footprint, here):
            return here.x, [], True
        if may_curve and (onto := self._curves.onto(start, furthest_curve)):
            return relative(self._line, end_of(onto[-1])).x, onto, onto[0].start == start
        return (first, [], False) if len(entries) else None


def _can_drive_on(footprint: Footprint, here: Pose2D) -> bool:
    """Whether a robot at this pose beside the line will have settled on it by the gap, or is in the gap already."""
    to_go = -here.x - footprint.front
    if to_go < -STEP:
        return abs(here.y) < ON_LINE and abs(here.yaw) < 0.2
    nose = here.y + footprint.front * math.sin(here.yaw)
    return max(abs(here.y), abs(nose)) < min(0.03 + 0.08 * to_go, ON_LINE) and abs(here.yaw) < 0.2
