"""Where two robots' ways meet. A robot is the disc that it turns in, so it may turn wherever it waits."""

import math

import numpy as np

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, distance
from musher.base.messages.fleet import Doing
from musher.navigation.lane import travelled
from musher.perception.partners import Partner

# Metres between two discs. They differ so that a robot which has stopped, or made way, need not move again.
IN_THE_WAY, HELD, SHELTERED = 0.1, 0.3, 0.45
KEPT = 0.14  # the least between two bodies


def gaps(places: Floats, radius: float, other: Partner) -> Floats:
    """From a disc at each place to the ground that the other means to sweep."""
    offsets = places[:, :1] - other.way[:, 0], places[:, 1:2] - other.way[:, 1]
    apart: Floats = np.sqrt((offsets[0] ** 2 + offsets[1] ** 2).min(axis=1)) - radius - other.radius
    return apart


def stands_in_the_way(robot: Partner, of: Partner) -> bool:
    """Whether a robot, where it is now, blocks the route of another."""
    return len(of.way) > 1 and bool(gaps(robot.way[:1], robot.radius, of)[0] < IN_THE_WAY)


def metres_to_conflict(robot: Partner, other: Partner) -> float:
    """How far a robot can follow its route before it meets the other's."""
    meets = gaps(robot.way, robot.radius, other) < HELD
    return float(travelled(robot.way)[meets.argmax()]) if meets.any() else math.inf


def in_conflict(a: Partner, b: Partner) -> bool:
    """One that stands still is in conflict only with a way that leads over it: others go round it."""
    if Doing.FIXED in (a.beacon.state, b.beacon.state):
        return False
    if distance(a.beacon.pose, b.beacon.pose) > a.reach + b.reach + HELD:
        return False
    if len(a.way) > 1 and len(b.way) > 1:
        return metres_to_conflict(a, b) < math.inf
    standing, driving = sorted((a, b), key=lambda each: len(each.way))
    if len(driving.way) == 1:
        return False
    courses = np.arctan2(*np.gradient(driving.way, axis=0).T[::-1])
    body, poses = Footprint(driving.beacon.length, driving.beacon.width), np.column_stack((driving.way, courses))
    return bool(body.clearances(poses[1:], standing.outline(standing.beacon.pose)).min() < KEPT)


def better_first(a: Partner, b: Partner) -> Partner:
    """One with somewhere to go; one that makes way; one that is ahead; or the nearer to where they meet."""

    def rank(robot: Partner, other: Partner) -> tuple[bool, bool, bool, float, str]:
        is_idle, is_ahead = len(robot.way) == 1, stands_in_the_way(robot, other)
        is_making_way = robot.beacon.state == Doing.MAKING_WAY
        return is_idle, not is_making_way, not is_ahead, metres_to_conflict(robot, other), robot.name

    return a if rank(a, b) < rank(b, a) else b
