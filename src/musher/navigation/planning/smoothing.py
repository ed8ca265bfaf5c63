"""Turns a lattice path into few legs: straightens it, then rounds each corner that has room."""

import math
from dataclasses import replace

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, advance, wrap
from musher.base.messages.control import Leg
from musher.base.messages.world import Pose2D
from musher.navigation.planning.hazards import COMFORT, clearance, end_of
from musher.navigation.planning.lattice import Corner
from musher.navigation.planning.travel_time import TravelTime

RADII = (2.5, 1.5, 0.8, 0.4)
MIN_RADIUS = 0.3
MAX_ROUNDED_TURN = 2.0
LOOKAHEAD = 120  # corners tried for each short cut
LONG_LINE, TURNS_TRIED, WORTH_TURNING = 2.0, 8, 0.05  # metres, places along it, and metres saved


def line_to(start: Pose2D, corner: Corner) -> Leg:
    """The straight leg to a corner, whichever way the robot faces at the start."""
    dx, dy = corner.x - start.x, corner.y - start.y
    sign = -1 if corner.reverse else 1
    return Leg(Pose2D(start.x, start.y, math.atan2(sign * dy, sign * dx)), sign * math.hypot(dx, dy), 0.0)


def pivot_to(start: Pose2D, yaw: float) -> Leg:
    """The shorter turn on the spot to a heading."""
    return Leg(start, 0.0, wrap(yaw - start.yaw))


class Smoother:
    """Keeps every change to a path clear of the given points, and no slower than the path was."""

    def __init__(self, footprint: Footprint, margin: float, points: Floats, time: TravelTime) -> None:
        self._time = time
        self._footprint, self._margin, self._points = footprint, margin, points

    def straighten(self, start: Pose2D, corners: list[Corner]) -> list[Leg]:
        """Lines that skip as many corners as they can without passing closer to anything than the path did."""
        original: list[Leg] = []
        for corner in corners:
            original.append(line_to(end_of(original[-1]) if original else start, corner))
        rooms = [self._room(leg) for leg in original]
        lines: list[Leg] = []
        first = 0
        while first < len(corners):
            here = end_of(lines[-1]) if lines else start
            reverse, last = corners[first].reverse, first
            while last + 1 < min(len(corners), first + LOOKAHEAD) and corners[last + 1].reverse == reverse:
                last += 1
            while last > first:
                line = line_to(here, corners[last])
                fits = self._room(line) >= min(*rooms[first : last + 1], COMFORT - 0.05) - 0.005
                fits = fits and self._is_as_quick([line], original[first : last + 1])
                if fits and self._can_pivot(here, line) and self._can_pivot(end_of(line), *original[last + 1 :][:1]):
                    break
                last -= 1
            lines.append(line_to(here, corners[last]))
            first = last + 1
        for index in range(len(lines) - 1):
            lines[index : index + 2] = self._turned_sooner(*lines[index : index + 3])
        return lines

    def _turned_sooner(self, before: Leg, after: Leg, onward: Leg | None = None) -> list[Leg]:
        """A lattice path may run on long past an obstacle before it turns, and no corner lies on that stretch."""
        if before.length < LONG_LINE or after.length <= 0:
            return [before, after]
        end = end_of(after)
        needed = min(self._room(before), self._room(after), COMFORT - 0.05) - 0.005
        for step in range(1, TURNS_TRIED):
            shortened = replace(before, length=before.length * step / TURNS_TRIED)
            line = line_to(end_of(shortened), Corner(end.x, end.y))
            if shortened.length + line.length > before.length + after.length - WORTH_TURNING:
                break
            fits = self._room(line) >= needed and self._is_as_quick([shortened, line], [before, after])
            if fits and self._can_pivot(end_of(shortened), line) and self._can_pivot(end_of(line), onward):
                return [shortened, line]
        return [before, after]

    def round_corners(self, start: Pose2D, lines: list[Leg]) -> list[Leg]:
        """Joins lines by arcs where there is room, and by turns on the spot elsewhere."""
        legs = [pivot_to(start, lines[0].start.yaw), lines[0]] if lines else []
        for line in lines[1:]:
            before = legs.pop()
            pivot = pivot_to(end_of(before), line.start.yaw)
            legs += self._rounded(before, pivot.turn, line) or [before, pivot, line]
        return [leg for leg in legs if abs(leg.length) > 1e-6 or abs(leg.turn) > 1e-6]

    def _rounded(self, before: Leg, turn: float, after: Leg) -> list[Leg] | None:
        if before.length <= 0 or after.length <= 0 or not 1e-6 < abs(turn) < MAX_ROUNDED_TURN:
            return None
        needed = max(self._margin, min(self._room(before), self._room(after), COMFORT - 0.1) - 0.02)
        slope = math.tan(abs(turn) / 2)
        for radius in RADII:
            cut = min(radius * slope, before.length, after.length / 2)
            shortened = replace(before, length=before.length - cut)
            arc = Leg(end_of(shortened), cut / slope * abs(turn), turn)
            if cut / slope >= MIN_RADIUS and self._room(arc) >= needed and not self._time.wrong_way([arc]):
                return [shortened, arc, Leg(advance(after.start, cut, 0.0), after.length - cut, 0.0)]
        return None

    def _is_as_quick(self, lines: list[Leg], path: list[Leg]) -> bool:
        if self._time.is_plain:
            return True
        return self._time.is_clear_of_aisles(lines) and self._time.of(lines) <= self._time.of(path) + 0.01

    def _can_pivot(self, pose: Pose2D, onto: Leg | None = None) -> bool:
        pivot = pivot_to(pose, onto.start.yaw if onto else pose.yaw)
        return abs(pivot.turn) < 1e-6 or self._room(pivot) >= self._margin

    def _room(self, leg: Leg) -> float:
        return clearance(self._footprint, leg, self._points)
