"""Curves onto the line through a gap, and off it. Beside a long wall, that line has no room to turn anywhere."""

import cmath
import math

import numpy as np

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, advance, relative
from musher.base.messages.control import Leg
from musher.base.messages.world import Pose2D
from musher.navigation.planning.hazards import clearance, end_of
from musher.navigation.planning.room_to_turn import TIGHT, curve_to_room

STEP = 0.3  # metres between the places on the line that are tried
SETTLING = 0.4  # metres on the line before the nose is at the gap
SHORTEST = 0.5  # metres of a swerve
TIGHTEST_RADIUS = 0.8
MOST_ASKEW = 1.0  # radians from the line, at which the robot may still swerve onto it


class LineCurves:
    """`line` is the robot's pose in the gap. All distances are from there."""

    def __init__(self, footprint: Footprint, margin: float, points: Floats, line: Pose2D) -> None:
        self._footprint = footprint
        self._margin = margin
        self._points = points
        self._line = line

    def off(self, nearest: float, furthest: float) -> list[Leg]:
        """The earliest curve to room to turn that begins so far past the gap, if there is any."""
        return self._to_room(self._footprint, self._line, nearest, furthest)

    def onto(self, start: Pose2D, furthest: float) -> list[Leg]:
        """From the start itself if it can, and otherwise from room to turn. It ends at most so far before the gap."""
        nearest = self._footprint.front + SETTLING
        if swerve := self._swerve_from(start, nearest):
            return swerve
        # A curve off the line towards the start, driven the other way.
        back = self._to_room(self._footprint.cover, advance(self._line, 0.0, math.pi), nearest, furthest)
        return [Leg(advance(end_of(leg), 0.0, math.pi), leg.length, -leg.turn) for leg in back]

    def _to_room(self, footprint: Footprint, line: Pose2D, nearest: float, furthest: float) -> list[Leg]:
        for metres in np.arange(nearest, furthest, STEP).tolist():
            if curve := curve_to_room(footprint, self._margin, advance(line, metres, 0.0), self._points):
                return [curve]
        return []

    def _swerve_from(self, start: Pose2D, nearest: float) -> list[Leg]:
        """Of those that fit, the one that joins the line latest, since the line is driven slowly."""
        here = relative(self._line, start)
        if abs(here.yaw) > MOST_ASKEW:
            return []
        for metres in np.arange(nearest, -here.x - SHORTEST, STEP).tolist():
            legs = biarc(start, advance(self._line, -metres, 0.0))
            if all(map(self._fits, legs)):
                return legs
        return []

    def _fits(self, leg: Leg) -> bool:
        is_gentle = abs(leg.turn) * TIGHTEST_RADIUS <= leg.length
        return is_gentle and clearance(self._footprint, leg, self._points) >= TIGHT * self._margin


def biarc(start: Pose2D, end: Pose2D) -> list[Leg]:
    """Two arcs from one pose to another that lies ahead of it. All four of their tangents are equally long."""
    chord = complex(end.x - start.x, end.y - start.y)
    first, last = cmath.rect(1.0, start.yaw), cmath.rect(1.0, end.yaw)
    along = (chord * (first + last).conjugate()).real
    tangent = abs(chord) ** 2 / (along + math.hypot(along, abs(first - last) * abs(chord)))
    joint = complex(start.x, start.y) + (chord + tangent * (first - last)) / 2
    arc = _arc_to(start, Pose2D(joint.real, joint.imag))
    return [arc, _arc_to(end_of(arc), end)]


def _arc_to(start: Pose2D, place: Pose2D) -> Leg:
    local = relative(start, place)
    half_turn = math.atan2(local.y, local.x)
    return Leg(start, math.hypot(local.x, local.y) / float(np.sinc(half_turn / math.pi)), 2 * half_turn)
