"""The reactive layer: rules from the situation now to an action now, with no memory."""

import numpy as np

from musher.base.geometry import Floats, unpack
from musher.base.messages.causes import Cause
from musher.base.messages.control import Proposal, View
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import Reason, because
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import STAND_OFF, pursue, read_lane, travelled
from musher.navigation.situations import Situation

GENTLE_REACTION = 1.0


def react(robot: RobotProfile, view: View) -> Proposal:
    """Brakes or slows for an obstacle in the lane, and otherwise keeps to the lane at the present speed."""
    percepts, lane = view.percepts, read_lane(view.lane)
    if view.censored or not len(lane):
        return Proposal(percepts.time, "reactive")
    if view.situation == Situation.OBSTACLE_CLOSE:
        return Proposal(percepts.time, "reactive", Choice.EMERGENCY_BRAKE, reasons=[_obstacle(view, lane)])
    calm = robot.speed_to_stop_within(view.gap - STAND_OFF, GENTLE_REACTION)
    if percepts.linear > calm + 0.02:
        velocity = pursue(robot, lane, percepts, calm)
        return Proposal(percepts.time, "reactive", Choice.SLOW_DOWN, *velocity, [_obstacle(view, lane)])
    return Proposal(percepts.time, "reactive", Choice.KEEP_LANE, *pursue(robot, lane, percepts, percepts.linear))


def _obstacle(view: View, lane: Floats) -> Reason:
    points = unpack(view.percepts.points)
    contact = lane[min(int(np.searchsorted(travelled(lane), view.gap)), len(lane) - 1), :2]
    x, y = points[np.hypot(*(points - contact).T).argmin()].round(1)
    return because(Cause.OBSTACLE_IN_LANE, x=x, y=y, gap=view.gap)
