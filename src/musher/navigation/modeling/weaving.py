"""Finds a way among people in space and time: each manoeuvre holds a heading and a speed, and then rejoins the lane.

People change course, so a prediction is trusted less the further it reaches, and none rules a manoeuvre out.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from musher.base.geometry import Floats, advance
from musher.base.messages.world import Percepts
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import travelled
from musher.navigation.modeling.conflicts import LEAST_MARGIN, separations
from musher.navigation.modeling.evasion import LAG, STEP, Hazards, clear_of
from musher.navigation.modeling.mover_models import Model

STEPS = 22
TIMES = LAG + STEP * np.arange(1, STEPS + 1)
CHECKED_STEPS = 12  # against what stands; the rest of a manoeuvre is planned again long before it is driven
LOOK_AHEAD = 1.8  # metres along the lane, towards which the robot steers
# A prediction's error in metres: now, and more for each second ahead.
ERROR_NOW, ERROR_RATE = 0.12, 0.09
FADING = 3.0  # seconds, in which a risk counts 1/e as much, since there is time to avoid it
RISK_COST = 14.0  # seconds that a certain contact is worth
STANDING_SHARE = 0.25  # of that, if the robot is at rest, and it is too late to get out of the way
TOO_LATE = 1.2  # seconds
TURN_COST = 0.25  # seconds for each radian, for a course that others can read
LOYALTY = 0.12  # seconds in favour of the manoeuvre under way
NEGLIGIBLE = 0.15  # seconds of risk, for which the robot does not leave its lane
ASTRAY = 0.35  # metres or radians
ARRIVED, STAY = 0.3, 1.0  # metres from the end, and the seconds there that count: it cannot keep a goal clear for ever
SWERVE = math.radians(8)

_TURNS = np.radians([0, 10, -10, 22, -22, 38, -38, 60, -60, 90, -90])
# Columns: the heading from that of the lane, the share of the top speed, and the seconds for which both are held.
_FAN = np.array(
    [
        (0.0, 1.0, 0.0),
        *((0.0, 0.0, seconds) for seconds in (0.6, 1.2, 2.2, 9.0)),
        *product(_TURNS, (1.0, 0.65, 0.3), (0.8, 1.6, 3.0)),
    ]
)
ON_THE_LANE, STAND_STILL = 0, 4


@dataclass(frozen=True, eq=False)
class Weave:
    """The best manoeuvre: its first command, the way that it leads, and whom the lane would have met."""

    linear: float
    angular: float
    lane: Floats
    threats: Sequence[Model]
    swerves: bool  # or it only slows down
    yaw: float  # it holds this heading, and this share of the top speed, until this time
    share: float
    until: float
    near_miss_in: float  # seconds until a mover would come too near even so; infinite if none would


def weave(
    robot: RobotProfile,
    percepts: Percepts,
    lane: Floats,
    top_speed: float,
    models: Sequence[Model],
    hazards: Callable[[], Hazards],
    last: Weave | None,
) -> Weave | None:
    """None if it is best to follow the lane."""
    here = complex(percepts.pose.x, percepts.pose.y)
    way = _Way(lane, here)
    course = float(np.angle(way.at(np.array([LOOK_AHEAD]))[0] - here))
    fan = _FAN + np.array([course, 0.0, 0.0])
    if last:
        fan = np.concatenate((fan, [(last.yaw, last.share, max(last.until - percepts.time, 0.0))]))
    else:  # most of the time, nobody is in the way
        poses, speeds, to_go, _ = _roll_out(robot, percepts, way, top_speed, fan[:1])
        if _risks(_gaps(robot, poses, models), speeds, to_go).sum() < NEGLIGIBLE:
            return None
    poses, speeds, to_go, commands = _roll_out(robot, percepts, way, top_speed, fan)
    gaps = _gaps(robot, poses, models)
    risks = _risks(gaps, speeds, to_go)
    turning = np.abs(np.diff(poses[..., 2], prepend=percepts.pose.yaw)).sum(axis=1)
    cost = risks.sum(axis=0) + (to_go.mean(axis=1) + to_go[:, -1]) / (2 * top_speed) + TURN_COST * turning
    cost[len(_FAN) :] -= LOYALTY
    keeps_clear = clear_of(robot, percepts, poses[:, :CHECKED_STEPS], hazards())
    best = next(
        index
        for index in np.argsort(cost, kind="stable").tolist()
        if index in (ON_THE_LANE, STAND_STILL) or keeps_clear(poses[index, :CHECKED_STEPS])
    )
    yaw, share, seconds = fan[best].tolist()
    threats = [models[int(risks[:, ON_THE_LANE].argmax())]]
    swerves = share > 0 and abs(math.remainder(yaw - course, math.tau)) > SWERVE
    if not seconds or risks[:, ON_THE_LANE].sum() < NEGLIGIBLE:
        # The planning layer would stop to turn, so the robot is handed back only once it faces its way.
        is_astray = way.offset > ASTRAY or abs(math.remainder(percepts.pose.yaw - course, math.tau)) > ASTRAY
        best = ON_THE_LANE
        if not (last and is_astray and way.length > 1 and keeps_clear(poses[best, :CHECKED_STEPS])):
            return None
        seconds, threats, swerves = 0.0, list(last.threats), True
    linear, angular = commands[:, best].tolist()
    return Weave(
        linear,
        angular,
        lane=np.column_stack((poses[best], TIMES))[:CHECKED_STEPS],
        threats=threats,
        swerves=swerves,
        yaw=yaw,
        share=share,
        until=percepts.time + seconds,
        near_miss_in=float(TIMES[gaps[:, best].min(axis=0) < LEAST_MARGIN].min(initial=math.inf)),
    )


class _Way:
    """The lane as a curve in the complex plane, measured from the point that is nearest to the robot."""

    def __init__(self, lane: Floats, here: complex) -> None:
        self._places = lane[:, :2] @ (1, 1j)
        apart = np.abs(self._places - here)
        self.offset = float(apart.min())
        self._along = travelled(lane) - travelled(lane)[apart.argmin()]
        self.length = float(self._along[-1])

    def at(self, metres: Floats) -> np.typing.NDArray[np.complex128]:
        return np.asarray(np.interp(metres, self._along, self._places))


def _gaps(robot: RobotProfile, poses: Floats, models: Sequence[Model]) -> Floats:
    """In metres, for each mover, manoeuvre and step."""
    return np.array([separations(robot.footprint, poses, TIMES, model) for model in models])


def _risks(gaps: Floats, speeds: Floats, to_go: Floats) -> Floats:
    """For each mover and each manoeuvre, the seconds that its chance of a contact is worth."""
    error = ERROR_NOW + ERROR_RATE * TIMES
    resting = np.maximum(1 - speeds / 0.2, 0.0) * np.exp(-((TIMES / TOO_LATE) ** 2))
    weights = RISK_COST * np.exp(-TIMES / FADING) * (1 - (1 - STANDING_SHARE) * resting)
    weights[(to_go < ARRIVED).cumsum(axis=1) * STEP > STAY] = 0.0
    deviations = gaps / error
    chances = np.exp(-(np.maximum(deviations, 0.0) ** 2) / 2) - 0.3 * np.minimum(deviations, 0.0)
    risks: Floats = (chances * weights).max(axis=2)
    return risks


def _roll_out(
    robot: RobotProfile, percepts: Percepts, way: _Way, top_speed: float, fan: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """For each manoeuvre and step: the pose, the speed of the rim and the metres to go; and its first command."""
    count = len(fan)
    start = advance(percepts.pose, percepts.linear * LAG, percepts.angular * LAG)
    place = np.full(count, complex(start.x, start.y))
    yaw = np.full(count, start.yaw)
    linear = np.full(count, percepts.linear)
    angular = np.full(count, percepts.angular)
    along = np.zeros(count)  # the lane
    gain = robot.linear_acceleration * STEP
    spin = robot.angular_acceleration * STEP
    held_heading = np.exp(1j * fan[:, 0])
    poses = np.empty((count, STEPS, 3))
    speeds = np.empty((count, STEPS))
    to_go = np.empty((count, STEPS))
    commands = np.empty((2, count))
    for step in range(STEPS):
        is_held = fan[:, 2] > step * STEP
        to_aim = way.at(along + LOOK_AHEAD) - place
        apart = np.abs(to_aim)
        to_go[:, step] = left = apart + np.maximum(way.length - along - LOOK_AHEAD, 0.0)
        along = np.maximum(along, along + LOOK_AHEAD - apart)
        error = np.angle(np.where(is_held, held_heading, to_aim) * np.exp(-1j * yaw))
        speed = np.where(is_held, fan[:, 1] * top_speed, np.minimum(top_speed, 1.5 * left))
        wanted_linear = speed * np.minimum(np.maximum(1.7 - np.abs(error), 0.0), 1.0)
        sharpest = np.minimum(0.9 * robot.lateral_acceleration / np.maximum(linear, 0.1), robot.max_angular)
        wanted_angular = np.minimum(np.maximum(2.5 * error, -sharpest), sharpest) * (speed > 0.1)
        if not step:
            commands[:] = wanted_linear, wanted_angular
        faster = np.minimum(np.maximum(wanted_linear - linear, -gain), gain)
        sharper = np.minimum(np.maximum(wanted_angular - angular, -spin), spin)
        turn = (angular + sharper / 2) * STEP
        place = place + (linear + faster / 2) * STEP * np.exp(1j * (yaw + turn / 2))
        yaw = yaw + turn
        linear = linear + faster
        angular = angular + sharper
        poses[:, step, 0] = place.real
        poses[:, step, 1] = place.imag
        poses[:, step, 2] = yaw
        speeds[:, step] = np.abs(linear) + np.abs(angular) * robot.footprint.radius
    return poses, speeds, to_go, commands
