"""Gets out of the way: tries a fan of manoeuvres against the movers, the obstacles and the site."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from musher.base.geometry import Floats
from musher.base.messages.world import Percepts
from musher.base.robot_profile import RobotProfile
from musher.navigation.modeling.conflicts import separations
from musher.navigation.modeling.mover_models import Model

STEP = 0.2
DRIVING_STEPS = 30
LAG = 0.15
STATIC_MARGIN = 0.14
STAND_STILL = 0  # the first manoeuvre of the fan, which no obstacle can rule out
Hazards = Sequence[tuple[Floats, float]]  # each is some points, and the margin to keep from them
_TURNS = np.radians([0, 20, -20, 40, -40, 65, -65, 90, -90, 130, -130])
_LENGTHS = (1.0, 2.0, 3.0, 4.5)  # in lengths of the robot
# Columns: the turn, the length, and the share of top speed that is kept while turning.
_FAN = np.array(
    [(0.0, 0.0, 0.0), *((turn, length, share) for turn in _TURNS for length in _LENGTHS for share in (0.0, 1.0))]
    + [(turn, -length, 1.0) for turn in _TURNS[:7] for length in (0.4, 1.0)]
)


@dataclass(frozen=True, eq=False)
class Escape:
    """The best manoeuvre: its first command, and the way that it leads."""

    linear: float
    angular: float
    yaw: float  # the heading that it makes for
    standing: bool  # the best that the robot can do is to stop
    lane: Floats


def escape(
    robot: RobotProfile,
    percepts: Percepts,
    models: Sequence[Model],
    hazards: Hazards,
    margin: float,
    horizon: float,
    last: Escape | None,
    *,
    may_reverse: bool,
) -> Escape:
    """Of the manoeuvres that keep off the `hazards`, the one that best avoids the movers for `horizon` seconds."""
    fan = _FAN.copy()
    if last:  # the heading that it was making for stays on offer, or each slice would turn a little further
        turn = math.remainder(last.yaw - percepts.pose.yaw, math.tau)
        fan = np.concatenate((fan, [(turn, length, share) for length in (0.5, *_LENGTHS) for share in (0.0, 1.0)]))
    poses, commands = _roll_out(robot, percepts, fan)
    steps = np.concatenate((np.arange(DRIVING_STEPS), np.arange(DRIVING_STEPS, horizon / STEP, 2).astype(int)))
    timed = poses[:, np.minimum(steps, DRIVING_STEPS - 1)]
    gaps = np.min([separations(robot.footprint, timed, LAG + (steps + 1) * STEP, model) for model in models], axis=0)
    # A shortfall soon is worse than one that there will be time to mend.
    danger = (np.maximum(margin - gaps, 0.0) * (1 + 4 / (1 + steps * STEP))).max(axis=1)
    cost = 20 * danger + 0.3 * np.abs(fan[:, 1]) + 0.4 * np.abs(fan[:, 0]) + np.where(fan[:, 1] < 0, 2.0, 0.0)
    cost -= 1.0 * np.minimum(gaps.min(axis=1), 2 * margin)
    cost[len(_FAN) :] -= 0.3
    if not may_reverse:
        cost[fan[:, 1] < 0] = math.inf
    keeps_off = clear_of(robot, percepts, poses, hazards)
    best = STAND_STILL
    for index in np.argsort(cost, kind="stable").tolist():
        if index == STAND_STILL or keeps_off(poses[index]):
            best = index
            break
    lane = np.column_stack((poses[best], LAG + STEP * np.arange(1, DRIVING_STEPS + 1)))
    return Escape(
        float(commands[0, best]),
        float(commands[1, best]),
        percepts.pose.yaw + float(fan[best, 0]),
        best == STAND_STILL,
        lane,
    )


def clear_of(robot: RobotProfile, percepts: Percepts, ways: Floats, hazards: Hazards) -> Callable[[Floats], bool]:
    """A test for any of these ways. The robot may stay as near to a hazard as it is."""
    footprint = robot.footprint
    here = np.array([[percepts.pose.x, percepts.pose.y, percepts.pose.yaw]])
    limits = []
    for points, wanted in hazards:
        near = points[footprint.within_reach(ways.reshape(-1, 3), points, wanted)]
        if len(near):
            limits.append((near, min(wanted, footprint.clearances(here, near)[0] - 0.01)))

    def keeps_off(way: Floats) -> bool:
        return all(
            footprint.clearances(way, near[footprint.within_reach(way, near, needed)], 2 * needed).min() >= needed
            for near, needed in limits
        )

    return keeps_off


def _roll_out(robot: RobotProfile, percepts: Percepts, fan: Floats) -> tuple[Floats, Floats]:
    """Each manoeuvre's poses under the robot's limits, and its first command."""
    count, pose = len(fan), percepts.pose
    linear, angular = np.full(count, percepts.linear), np.full(count, percepts.angular)
    course = pose.yaw + percepts.angular * LAG / 2
    x = np.full(count, pose.x + percepts.linear * LAG * math.cos(course))
    y = np.full(count, pose.y + percepts.linear * LAG * math.sin(course))
    turned, left = angular * LAG, np.abs(fan[:, 1]) * robot.length
    top, direction = np.where(fan[:, 1] < 0, robot.max_reverse, robot.max_linear), np.sign(fan[:, 1])
    gain, spin = robot.linear_acceleration * STEP, robot.angular_acceleration * STEP
    poses, first = np.empty((count, DRIVING_STEPS, 3)), None
    for step in range(DRIVING_STEPS):
        error = fan[:, 0] - turned
        turning = np.minimum(
            np.minimum(np.sqrt(1.4 * robot.angular_acceleration * np.abs(error)), 3 * np.abs(error)), robot.max_angular
        )
        wanted_angular = np.copysign(np.where(left > 0, turning, 0.0), error)
        stopping = np.sqrt(1.6 * robot.linear_acceleration * np.maximum(left, 0.0))
        wanted = direction * np.minimum(top * np.where(np.abs(error) > 0.5, fan[:, 2], 1.0), stopping)
        if first is None:
            first = np.array([wanted, wanted_angular])
        faster = np.minimum(np.maximum(wanted - linear, -gain), gain)
        sharper = np.minimum(np.maximum(wanted_angular - angular, -spin), spin)
        length, turn = (linear + faster / 2) * STEP, (angular + sharper / 2) * STEP
        heading = pose.yaw + turned + turn / 2
        x, y = x + length * np.cos(heading), y + length * np.sin(heading)
        turned = turned + turn
        left = left - np.abs(length)
        linear, angular = linear + faster, angular + sharper
        poses[:, step, 0], poses[:, step, 1], poses[:, step, 2] = x, y, pose.yaw + turned
    assert first is not None
    return poses, first
