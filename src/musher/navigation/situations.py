"""Names the one situation that the percepts show, for the gate's rules to act on."""

import math
from enum import StrEnum

import numpy as np

from musher.base.geometry import Floats, distance, unpack
from musher.base.messages.world import Percepts
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import travelled

CONTACT = 0.04
REACTION = 0.3
BRAKE_ROOM = 0.3
WARNING_TIME = 2.5
NEAR_TIME = 5.0


class Situation(StrEnum):
    """What the gate's rules are written in terms of."""

    OPEN_ROAD = "open_road"
    OBSTACLE_AHEAD = "obstacle_ahead"
    OBSTACLE_CLOSE = "obstacle_close"
    CAR_NEAR = "car_near"
    COMPLEX_CONFLICT = "complex_conflict"
    NO_ROUTE = "no_route"


def assess(robot: RobotProfile, percepts: Percepts, lane: Floats) -> tuple[Situation, float]:
    """The situation, and the metres along the lane to the first obstacle."""
    gap = _gap(robot, lane, unpack(percepts.points))
    braking = robot.stopping_distance(percepts.linear, REACTION) + BRAKE_ROOM
    if gap <= braking:
        return Situation.OBSTACLE_CLOSE, gap
    near = any(
        distance(mover.pose, percepts.pose) < NEAR_TIME * (robot.max_linear + mover.speed) for mover in percepts.movers
    )
    is_ahead = gap <= braking + WARNING_TIME * robot.max_linear
    if is_ahead and near:
        return Situation.COMPLEX_CONFLICT, gap
    if is_ahead:
        return Situation.OBSTACLE_AHEAD, gap
    if near:
        return Situation.CAR_NEAR, gap
    if len(lane):
        return Situation.OPEN_ROAD, gap
    return Situation.NO_ROUTE, gap


def _gap(robot: RobotProfile, lane: Floats, points: Floats) -> float:
    if not len(lane) or not len(points):
        return math.inf
    lane = lane[:, :3]
    near = points[robot.footprint.within_reach(lane, points, CONTACT)]
    if not len(near):
        return math.inf
    clearances = robot.footprint.clearances(lane, near)
    # Something already alongside is no obstacle to driving away from it.
    hits = np.flatnonzero(clearances < min(CONTACT, max(clearances[0] - 0.02, 1e-3)))
    if not len(hits):
        return math.inf
    return float(travelled(lane)[hits[0]])
