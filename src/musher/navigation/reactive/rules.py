"""The reactive layer: rules from the situation now to an action now, with no memory."""

import numpy as np

from musher.base.geometry import Floats, spoken, unpack
from musher.base.messages.control import Proposal, View
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import STAND_OFF, pursue, read_lane, travelled
from musher.navigation.situations import Situation

GENTLE_REACTION = 1.0


def react(robot: RobotProfile, view: View) -> Proposal:
    percepts, lane = view.percepts, read_lane(view.lane)
    if view.censored or not len(lane):
        return Proposal(percepts.time, "reactive")
    if view.situation == Situation.OBSTACLE_CLOSE:
        return Proposal(percepts.time, "reactive", "emergency_brake", reason=_obstacle(view, lane))
    calm = robot.speed_to_stop_within(view.gap - STAND_OFF, GENTLE_REACTION)
    if percepts.linear > calm + 0.02:
        velocity = pursue(robot, lane, percepts, calm)
        return Proposal(percepts.time, "reactive", "slow_down", *velocity, _obstacle(view, lane))
    return Proposal(percepts.time, "reactive", "keep_lane", *pursue(robot, lane, percepts, percepts.linear))


def _obstacle(view: View, lane: Floats) -> str:
    points = unpack(view.percepts.points)
    contact = lane[min(int(np.searchsorted(travelled(lane), view.gap)), len(lane) - 1), :2]
    where = points[np.hypot(*(points - contact).T).argmin()].round(1)
    return f"an obstacle at {spoken(*where)} was {view.gap:.1f} m ahead in my lane"
