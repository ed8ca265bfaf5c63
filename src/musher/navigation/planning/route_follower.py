"""Drives along a route: feed-forward from its curvature, feedback on heading and offset."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, advance, relative, to_local, unpack, wrap
from musher.base.messages.control import Leg
from musher.base.messages.reasons import Reason, Reasons
from musher.base.messages.world import Percepts, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.planning.hazards import SPACING, sample
from musher.navigation.planning.speed_limits import speed_limits
from musher.site.rules.site_rules import SiteRules

PIPELINE_LAG = 0.1  # a proposal passes the gate in the next slice, and the guard in the one after
BRAKING_SHARE = 0.7  # of the robot's limit: the rest is kept for corrections
ARC_SHARE = 0.6
GRIP_SHARE = 0.85  # the guard slows a turn that would slide, and the robot then runs wide
APPROACH_GAIN = 2.0
FAR = 1.5  # metres
ROUGHLY_THERE, ROUGHLY_FACING, ROUGH_CREEP = 0.03, 0.1, 0.12
OFF_THE_SPOT = 0.6
HEADING_GAIN = 2.0
OFFSET_GAIN = 1.2
NARROW_SPEED = 0.2
NARROW_OFFSET_GAIN = 3.0  # at that speed the robot can settle on its line much sooner
MAX_SHIFT = 0.1  # by which a line through a gap may follow what the lidar shows
SHIFT_GAIN = 0.15
MAX_SPARE = 0.4  # sides that leave more than this are not those of the gap


@dataclass(frozen=True, eq=False)
class _Stretch:
    """Part of a route that is driven without stopping: a pivot (direction 0), or lines and arcs."""

    direction: int
    first: int
    last: int


@dataclass(eq=False)
class _Narrow:
    """The poses of a leg through a narrow passage."""

    rows: slice
    reason: Reason
    shift: float = 0.0


class Follower:
    """Holds a route as closely spaced poses, and the robot's place among them."""

    def __init__(
        self,
        robot: RobotProfile,
        legs: Sequence[Leg],
        passages: Reasons = (),
        rules: SiteRules | None = None,
        *,
        may_hurry: bool = False,
    ) -> None:
        """Each of the `passages` names a narrow place that one of the legs leads straight through."""
        self._narrows: list[_Narrow] = []
        self._may_hurry = may_hurry and not passages
        self._robot = robot
        self._stretches: list[_Stretch] = []
        self._index = 0
        self.offset = 0.0  # how far the robot is beside the route
        rows, count, travel = [np.empty((0, 5))], 0, 0.0
        yaw = legs[0].start.yaw if legs else 0.0
        for leg in legs:
            poses, direction = sample(leg), int(np.sign(leg.length))
            poses[:, 2] += yaw + wrap(leg.start.yaw - yaw) - leg.start.yaw
            along = travel + np.linspace(0.0, abs(leg.length), len(poses))
            joins = bool(direction and self._stretches and self._stretches[-1].direction == direction)
            if joins and leg.turn:  # a curve has many short legs, and each begins where the last one ended
                poses, along = poses[1:], along[1:]
            top = self._top_speed(leg)
            for passage in passages:
                if _leads_through(leg, passage):
                    self._narrows.append(_Narrow(slice(count, count + len(poses)), passage))
                    top = min(top, NARROW_SPEED)
            rows.append(np.column_stack((poses, along, np.full(len(poses), top))))
            first = self._stretches.pop().first if joins else count
            count, travel, yaw = count + len(poses), along[-1], poses[-1, 2]
            self._stretches.append(_Stretch(direction, first, count - 1))
        table = np.concatenate(rows)
        self._poses, self._travel, self._speeds = table[:, :3], table[:, 3], table[:, 4]
        self._limits = np.full(len(table), np.inf)  # of the site's rules
        if rules:
            reverses = np.zeros(len(table))
            for stretch in self._stretches:
                reverses[stretch.first : stretch.last + 1] = stretch.direction < 0
            self._limits = speed_limits(robot, rules, self._poses, self._travel, reverses)
            np.minimum(self._speeds, self._limits, out=self._speeds)
        self._braking = BRAKING_SHARE * robot.linear_acceleration
        self._expected = self._speeds.copy()  # with the stop at each stretch's ends
        for stretch in self._stretches:  # slow down in time for each arc
            part = slice(stretch.first, stretch.last + 1)
            gained = 2 * self._braking * self._travel[part]
            self._speeds[part] = np.sqrt(np.minimum.accumulate((self._speeds[part] ** 2 + gained)[::-1])[::-1] - gained)
            from_rest = gained - gained[0] if stretch.first else np.inf
            self._expected[part] = np.minimum(self._speeds[part], np.sqrt(np.minimum(gained[-1] - gained, from_rest)))

    @property
    def done(self) -> bool:
        return not self._stretches

    @property
    def ahead(self) -> Floats:
        """The poses that are still to come."""
        return self._poses[self._index :]

    @property
    def remaining(self) -> float:
        """Metres to the route's end."""
        return self.distance_to(len(self.ahead) - 1) if len(self.ahead) else 0.0

    @property
    def passage(self) -> Reason | None:
        """The narrow passage that the robot is in, or has lined up with."""
        for narrow in self._narrows:
            if narrow.rows.start <= self._index < narrow.rows.stop:
                return narrow.reason
        return None

    @property
    def is_limited(self) -> bool:
        """Whether a rule of the site sets its speed here."""
        return not self.done and bool(self._limits[self._index] < self._robot.max_linear)

    @property
    def narrow_ahead(self) -> NDArray[np.bool_]:
        """Which of the poses `ahead` lead through a narrow passage."""
        is_narrow = np.zeros(len(self._poses), bool)
        for narrow in self._narrows:
            is_narrow[narrow.rows] = True
        return is_narrow[self._index :]

    def distance_to(self, steps_ahead: int) -> float:
        """Metres to one of the poses `ahead`."""
        return float(self._travel[self._index + steps_ahead] - self._travel[self._index])

    def lane(self, speed: float, seconds: float, poses: int) -> Floats:
        """The route ahead for about that long at top speed, thinned, with the time at which each pose is reached."""
        stride = max(1, round(seconds * self._robot.max_linear / SPACING / poses))
        stop = min(self._index + stride * poses, len(self._poses))
        rows = np.append(np.arange(self._index, stop - 1, stride), stop - 1)[: max(stop - self._index, 0)]
        travel = self._travel[rows] - self._travel[rows[:1]]
        reachable = np.sqrt(speed**2 + 1.8 * self._robot.linear_acceleration * travel)
        speeds = np.maximum(np.minimum(self._expected[rows], reachable), 0.15 * self._robot.max_linear)
        lane = np.zeros((len(rows), 4))
        lane[:, :3] = self._poses[rows]
        driving = 2 * (travel[1:] - travel[:-1]) / (speeds[1:] + speeds[:-1])
        lane[1:, 3] = np.maximum(driving, np.abs(lane[1:, 2] - lane[:-1, 2]) / (0.7 * self._robot.max_angular)).cumsum()
        return lane

    def way(self, spacing: float, length: float) -> Floats:
        """Evenly spaced points along the next `length` metres."""
        length = min(length, self.remaining)
        if length < spacing / 2:
            return np.empty((0, 2))
        marks = self._travel[self._index] + np.linspace(0.0, length, math.ceil(length / spacing) + 1)[1:]
        return np.column_stack([np.interp(marks, self._travel, self._poses[:, axis]) for axis in (0, 1)])

    def straight_ahead(self, pose: Pose2D) -> float:
        """How far the route keeps to the line that the robot is on."""
        ahead = self.ahead[:400]
        strays = (np.abs(to_local(pose, ahead[:, :2])[:, 1]) > 0.15) | (np.cos(ahead[:, 2] - pose.yaw) < 0.9)
        if not len(ahead):
            return 0.0
        if strays.any():
            return self.distance_to(int(strays.argmax()))
        return self.distance_to(len(ahead) - 1)

    def command(self, percepts: Percepts) -> tuple[float, float]:
        """The linear and angular velocity for this slice."""
        for narrow in self._narrows:
            if narrow.rows.start <= self._index < narrow.rows.stop:
                self._keep_to_the_middle(narrow, percepts)
        lag = PIPELINE_LAG + self._robot.latency / 2
        pose = advance(percepts.pose, percepts.linear * lag, percepts.angular * lag)
        while self._stretches:
            stretch = self._stretches[0]
            steer = self._drive if stretch.direction else self._pivot
            velocity = steer(stretch, pose, percepts)
            if velocity is not None:
                return velocity
            self._index = self._stretches.pop(0).last + 1
        return 0.0, 0.0

    def _keep_to_the_middle(self, narrow: _Narrow, percepts: Percepts) -> None:
        """Moves the line to midway between what the lidar shows on its two sides, since the pose wanders."""
        footprint = self._robot.footprint
        here = Pose2D(*self._poses[self._index].tolist())
        along, across = to_local(here, unpack(percepts.points)).T
        to_go = self.distance_to(narrow.rows.stop - 1 - self._index)
        beside = (along > -footprint.back) & (along < min(to_go, footprint.front + 1.5))
        left = across[beside & (across > 0)].min(initial=math.inf) - footprint.left
        right = -across[beside & (across < 0)].max(initial=-math.inf) - footprint.right
        if not 0 < left + right < MAX_SPARE:
            return
        shift = min(max(narrow.shift + SHIFT_GAIN * (left - right) / 2, -MAX_SHIFT), MAX_SHIFT)
        self._poses[narrow.rows, :2] += (shift - narrow.shift) * np.array([-math.sin(here.yaw), math.cos(here.yaw)])
        narrow.shift = shift

    @property
    def _has_far_to_go(self) -> bool:
        """Then the end of a stretch need not be met exactly, which takes a second or two."""
        return self._may_hurry and self.remaining > FAR and all(each.direction >= 0 for each in self._stretches[:3])

    def _top_speed(self, leg: Leg) -> float:
        top = self._robot.max_linear if leg.length > 0 else min(self._robot.max_reverse, self._robot.max_linear)
        if not leg.turn:
            return top
        radius = abs(leg.length / leg.turn)
        gripping = math.sqrt(GRIP_SHARE * self._robot.lateral_acceleration * radius)
        return min(top, ARC_SHARE * self._robot.max_angular * radius, gripping)

    def _pivot(self, stretch: _Stretch, pose: Pose2D, percepts: Percepts) -> tuple[float, float] | None:
        start, end = self._poses[stretch.first, 2], self._poses[stretch.last, 2]
        if self._may_hurry:  # another layer may have driven it off the spot
            apart = math.dist(self._poses[stretch.first, :2], (pose.x, pose.y))
            self.offset = apart if apart > OFF_THE_SPOT else 0.0
        middle = (start + end) / 2
        error = float(end - middle - wrap(pose.yaw - middle))
        if abs(error) < 0.015 and abs(percepts.angular) < 0.15:
            return None
        if abs(error) < ROUGHLY_FACING and self._has_far_to_go:  # the steering does the rest
            return None
        if abs(percepts.linear) > 0.1:
            # At speed, a slight kink is left to the steering, and anything more waits for the robot to stop.
            if abs(error) < 0.1 and len(self._stretches) > 1:
                return None
            return 0.0, 0.0
        left = min(max(error / (end - start), 0.0), 1.0) if end != start else 0.0
        self._index = stretch.last - round(left * (stretch.last - stretch.first))
        braking = math.sqrt(2 * BRAKING_SHARE * self._robot.angular_acceleration * abs(error))
        return 0.0, math.copysign(min(self._robot.max_angular, braking, 2.5 * abs(error) + 0.02), error)

    def _drive(self, stretch: _Stretch, pose: Pose2D, percepts: Percepts) -> tuple[float, float] | None:
        window = self._poses[self._index : min(self._index + 60, stretch.last + 1)]
        self._index += int(((window[:, 0] - pose.x) ** 2 + (window[:, 1] - pose.y) ** 2).argmin())
        local = relative(Pose2D(*self._poses[self._index].tolist()), pose)
        self.offset = abs(local.y)
        here = float(self._travel[self._index]) + stretch.direction * local.x
        left = float(self._travel[stretch.last]) - here
        is_rough = len(self._stretches) > 1 and self._has_far_to_go
        if left < (ROUGHLY_THERE if is_rough else 0.01):
            return None
        moving = max(stretch.direction * percepts.linear, 0.0)
        stopping = min(math.sqrt(2 * self._braking * left), APPROACH_GAIN * left + (ROUGH_CREEP if is_rough else 0.02))
        speed = min(float(self._speeds[self._index]), stopping, moving + 0.35 * self._robot.linear_acceleration)
        # Averaging the route's heading over a short way eases the robot into an arc at a rate that it can follow.
        span = 0.3 * moving + 0.05
        part = slice(max(stretch.first, self._index - 100), min(stretch.last + 1, self._index + 100))
        before, at, after = np.interp((here - span, here, here + span), self._travel[part], self._poses[part, 2])
        gain = NARROW_OFFSET_GAIN if self.passage else OFFSET_GAIN
        if self._may_hurry:
            gain = min(max(OFFSET_GAIN / (moving + 1e-3), gain), NARROW_OFFSET_GAIN)
        error = wrap((before + 2 * at + after) / 4 - math.atan(gain * stretch.direction * local.y) - pose.yaw)
        speed *= max(0.0, 1 - (error / 0.6) ** 2)
        angular = (after - before) / (2 * span) * min(speed, moving + 0.05) + HEADING_GAIN * error
        return stretch.direction * speed, float(max(-self._robot.max_angular, min(angular, self._robot.max_angular)))


def _leads_through(leg: Leg, passage: Reason) -> bool:
    local = relative(leg.start, Pose2D(passage.figure("x"), passage.figure("y")))
    return not leg.turn and leg.length > 0 and abs(local.y) < 1e-3 and -1e-3 < local.x < leg.length + 1e-3
