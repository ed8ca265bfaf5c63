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
    OPEN_ROAD = "open_road"
    OBSTACLE_AHEAD = "obstacle_ahead"
    OBSTACLE_CLOSE = "obstacle_close"
    CAR_NEAR = "car_near"
    COMPLEX_CONFLICT = "complex_conflict"
    NO_ROUTE = "no_route"


def assess(robot: RobotProfile, percepts: Percepts, lane: Floats) -> tuple[Situation, float]:
    """The situation, and the metres along the lane to the first obstacle."""
    gap = _gap(robot, lane, unpack(percepts.points)) if len(lane) else math.inf
    braking = robot.stopping_distance(percepts.linear, REACTION) + BRAKE_ROOM
    if gap <= braking:
        return Situation.OBSTACLE_CLOSE, gap
    near = any(
        distance(mover.pose, percepts.pose) < NEAR_TIME * (robot.max_linear + mover.speed) for mover in percepts.movers
    )
    if gap <= braking + WARNING_TIME * robot.max_linear:
        return (Situation.COMPLEX_CONFLICT if near else Situation.OBSTACLE_AHEAD), gap
    if near:
        return Situation.CAR_NEAR, gap
    return (Situation.OPEN_ROAD if len(lane) else Situation.NO_ROUTE), gap


def _gap(robot: RobotProfile, lane: Floats, points: Floats) -> float:
    lane = lane[:, :3]
    if not len(points) or not len(near := points[robot.footprint.within_reach(lane, points, CONTACT)]):
        return math.inf
    clearances = robot.footprint.clearances(lane, near)
    # Something already alongside is no obstacle to driving away from it.
    hits = np.flatnonzero(clearances < min(CONTACT, max(clearances[0] - 0.02, 1e-3)))
    return float(travelled(lane)[hits[0]]) if len(hits) else math.inf
