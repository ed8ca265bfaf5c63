"""The reactive layer: rules from the situation now to an action now, with no memory."""

import math

import numpy as np

from musher.layers.situations import Situation, travelled
from musher.messages.control import Proposal, View
from musher.messages.world import Percepts, Pose2D
from musher.world.geometry import Floats, relative, spoken, unpack
from musher.world.robot import Robot

STAND_OFF = 0.8
GENTLE_REACTION = 0.6


def react(robot: Robot, view: View) -> Proposal:
    percepts, lane = view.percepts, unpack(view.lane, 3)
    if view.censored or not len(lane):
        return Proposal(percepts.time, "reactive")
    if view.situation == Situation.OBSTACLE_CLOSE:
        return Proposal(percepts.time, "reactive", "emergency_brake", reason=_obstacle(view, lane))
    calm = robot.speed_to_stop_within(view.gap - STAND_OFF, GENTLE_REACTION)
    if percepts.linear > calm + 0.02:
        return Proposal(
            percepts.time, "reactive", "slow_down", *_along(robot, lane, percepts, calm), _obstacle(view, lane)
        )
    return Proposal(percepts.time, "reactive", "keep_lane", *_along(robot, lane, percepts, percepts.linear))


def _along(robot: Robot, lane: Floats, percepts: Percepts, speed: float) -> tuple[float, float]:
    """Pure pursuit at no more than `speed`, coming to rest where the lane ends or doubles back."""
    if speed <= 0:
        return 0.0, 0.0
    pose = percepts.pose
    ahead = (lane[:, 0] - pose.x) * math.cos(pose.yaw) + (lane[:, 1] - pose.y) * math.sin(pose.yaw)
    ahead[np.logical_or.accumulate(np.cos(lane[:, 2] - pose.yaw) < 0.3)] = 0.0
    aim = relative(pose, Pose2D(*lane[np.abs(ahead - robot.length / 2 - speed / 2).argmin()].tolist()))
    speed = min(speed, robot.speed_to_stop_within(float(ahead.max()) - 0.1, GENTLE_REACTION))
    return (speed, 2 * speed * aim.y / (aim.x**2 + aim.y**2)) if aim.x > 0.1 else (0.0, 0.0)


def _obstacle(view: View, lane: Floats) -> str:
    points = unpack(view.percepts.points)
    contact = lane[min(int(np.searchsorted(travelled(lane), view.gap)), len(lane) - 1), :2]
    where = points[np.hypot(*(points - contact).T).argmin()].round(1)
    return f"an obstacle at {spoken(*where)} was {view.gap:.1f} m ahead in my lane"
