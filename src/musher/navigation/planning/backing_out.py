"""The way out of a one-way aisle that is blocked: straight back, to where the robot has room to turn."""

import numpy as np
import shapely

from musher.base.geometry import Floats
from musher.base.messages.control import Leg
from musher.base.messages.world import Pose2D
from musher.navigation.margins import margin_for
from musher.navigation.planning.hazards import end_of, window_round
from musher.navigation.planning.manoeuvres import Manoeuvres
from musher.navigation.planning.smoothing import pivot_to
from musher.navigation.planning.travel_time import BERTH
from musher.site.rules.one_way import Aisle, OneWayAisles

MAX_LENGTH = 30.0
STRIDE = 0.25


def back_out(planner: Manoeuvres, start: Pose2D, obstacles: Floats) -> tuple[Aisle, list[Leg]] | None:
    """The blocked aisle that the robot is in, and the legs that lead back out of it; if there are any."""
    footprint = planner.robot.footprint
    margin = margin_for(planner.robot)
    for aisle in OneWayAisles(planner.keepout.site).near(shapely.Point(start.x, start.y), 0.0):
        if not aisle.is_faced(start.yaw) or not aisle.is_blocked(footprint, start, obstacles):
            continue
        lining_up = pivot_to(start, aisle.heading)
        points = planner.search.hazards(window_round(start, start, MAX_LENGTH), obstacles)
        for length in np.arange(STRIDE, MAX_LENGTH, STRIDE).tolist():
            legs = [lining_up, Leg(end_of(lining_up), -length, 0.0)]
            end = end_of(legs[-1])
            if aisle.area.distance(shapely.Point(end.x, end.y)) < BERTH:
                continue
            if not planner.search.fits(legs, points, 0.75 * margin):
                break
            if planner.search.fits([Leg(end, 0.0, footprint.full_turn)], points, margin):
                return aisle, legs
    return None
