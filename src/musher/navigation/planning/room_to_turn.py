"""Gets a robot that has no room to turn to where it has, by curves too shallow for the lattice."""

import math
from itertools import product

from musher.base.footprint import Footprint
from musher.base.geometry import Floats
from musher.base.messages.control import Leg
from musher.base.messages.world import Pose2D
from musher.navigation.planning.hazards import COMFORT, clearance, end_of

TIGHT = 0.7  # of the margin
FORWARD_RADII = (3.0, 6.0, 12.0, 30.0)
REVERSE_CURVATURES = (0.0, 0.025, -0.025, 0.05, -0.05, 0.1, -0.1, 0.2, -0.2)
REVERSE_LENGTHS = (0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0)  # in robot lengths


def leg_to_room(footprint: Footprint, margin: float, start: Pose2D, points: Floats) -> Leg | None:
    """One leg to a pose where the robot can turn on the spot; None if it has no need of one, or there is none."""

    def room_on(leg: Leg) -> float:
        return clearance(footprint, leg, points)

    def can_turn(pose: Pose2D) -> bool:
        return _can_turn(footprint, margin, pose, points)

    room = room_on(Leg(start, 0.0, 0.0))
    if room < TIGHT * margin:
        return None
    # Close beside a wall, any turn swings the tail into it.
    if room <= 2 * margin and (curve := curve_to_room(footprint, margin, start, points)):
        return curve
    if can_turn(start):
        return None
    # A slot that was entered on a curve may have no straight way back.
    for length in (each * footprint.length for each in REVERSE_LENGTHS):
        curves = (Leg(start, -length, curvature * length) for curvature in REVERSE_CURVATURES)
        best = max((curve for curve in curves if can_turn(end_of(curve))), key=room_on, default=None)
        if best is not None and room_on(best) >= min(TIGHT * margin, COMFORT):
            return best
    return None


def curve_to_room(footprint: Footprint, margin: float, start: Pose2D, points: Floats) -> Leg | None:
    """A shallow curve forward, which hardly nears anything, to where the robot can turn on the spot."""
    room = clearance(footprint, Leg(start, 0.0, 0.0), points)
    least = min(max(room - 0.025, TIGHT * margin - 0.004), COMFORT)
    for radius, side in product(FORWARD_RADII, (1, -1)):
        length = math.sqrt(radius * footprint.length)
        curve = Leg(start, length, side * length / radius)
        if _can_turn(footprint, margin, end_of(curve), points) and clearance(footprint, curve, points) >= least:
            return curve
    return None


def room_in_a_turn(footprint: Footprint, pose: Pose2D, points: Floats) -> float:
    """The least distance from the points in a whole turn on the spot, up to COMFORT."""
    return clearance(footprint, Leg(pose, 0.0, footprint.full_turn), points)


def _can_turn(footprint: Footprint, margin: float, pose: Pose2D, points: Floats) -> bool:
    return room_in_a_turn(footprint, pose, points) >= min(margin, COMFORT)
