"""How far a robot may still drive before it comes too near a partner, or onto a way that it must keep off."""

import math
from dataclasses import dataclass

import numpy as np

from musher.base.geometry import Floats, advance, distance
from musher.base.messages.causes import Cause
from musher.base.messages.fleet import Doing, Role
from musher.base.messages.world import Percepts, is_rest
from musher.base.robot_profile import RobotProfile
from musher.fleet.path_conflicts import HELD, IN_THE_WAY, KEPT, gaps
from musher.navigation.lane import travelled
from musher.perception.partners import Partner

STAND_OFF = 0.7  # from a partner in the lane, so that both have room to turn
REACTION = 0.5


@dataclass(frozen=True, order=True)
class Room:
    """Metres along the lane, and why no more. Below 0 the robot may not even turn."""

    metres: float
    partner: str
    cause: Cause


def room_before(partner: Partner, robot: RobotProfile, name: str, role: Role, lane: Floats, percepts: Percepts) -> Room:
    """How far this partner lets the robot drive."""
    other, beacon = partner.name, partner.beacon
    in_lane = Room(before_body(partner, robot, lane, percepts), other, Cause.PARTNER_IN_LANE)
    if other in role.after:
        cause = Cause.PARTNER_GOES_FIRST
    elif other in role.unsettled:
        cause = Cause.ORDER_UNSETTLED
    elif beacon.state == Doing.MAKING_WAY and name in beacon.after:  # or it might shut the other in
        cause = Cause.PARTNER_MAKING_WAY
    else:
        return in_lane
    before_its_way = Room(before_way(partner, robot, role, lane, percepts), other, cause)
    return min(in_lane, before_its_way)


def before_way(partner: Partner, robot: RobotProfile, role: Role, lane: Floats, percepts: Percepts) -> float:
    """Metres along the lane until the robot would come onto the partner's route."""
    places = np.concatenate(([(percepts.pose.x, percepts.pose.y)], lane[:, :2]))
    here, *ahead = gaps(places, robot.footprint.radius, partner).tolist()
    # On its way to a passing place it may cross the way of one that is held up, but not of one that is coming.
    if len(partner.way) == 1 or (role.refuge and (here < HELD or is_rest(partner.beacon.linear, 0.0))):
        return math.inf
    if here < IN_THE_WAY:
        return 0.0 if partner.name in role.after else math.inf
    nearer = np.flatnonzero(np.array(ahead) < min(HELD, here - 0.04))
    return max(float(travelled(lane)[nearer[0]]) - 0.2, 0.0) if len(nearer) else math.inf


def before_body(partner: Partner, robot: RobotProfile, lane: Floats, percepts: Percepts) -> float:
    """Both where it is, and where it would be if it braked now."""
    pose, speed = partner.pose_at(percepts.time), partner.beacon.linear
    reach = robot.stopping_distance(robot.max_linear, REACTION) + STAND_OFF + 0.3
    stopping = math.copysign(robot.stopping_distance(speed, 0.2), speed)
    if distance(pose, percepts.pose) > reach + abs(stopping) + partner.radius + robot.footprint.radius:
        return math.inf
    room, along = math.inf, travelled(lane)
    poses = [pose]
    if abs(stopping) > 0.05:
        poses.append(advance(pose, stopping, 0.0))
    for at in poses:
        apart = robot.footprint.clearances(lane[along <= reach, :3], partner.outline(at))
        # One that is already alongside is no reason not to drive away from it.
        hits = np.flatnonzero(apart < min(KEPT - 0.04, apart[0] - 0.02))
        if not len(hits):
            continue
        contact = float(along[hits[0]])
        if contact <= 0.01:
            return -1.0  # even a turn on the spot would touch it
        room = min(room, max(contact - STAND_OFF, 0.0))
    return room
