"""Holds odometry against the guard's own commands. It finds odometry that has stopped counting.

Most localisers speak only when odometry moves, so then nothing else would notice.
"""

import math
from collections import deque

from musher.base.geometry import advance, compose, relative
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.safety.cross_checks.twist_check import NOTICED
from musher.safety.envelope import STEP, Velocity
from musher.sensing.localisation import MAX_ODOM_AGE, Sample

OBEYED_SHARE = 0.6  # a loaded base on grass may do no more of what it is told
SUSPECT = 0.01, 0.02  # metres and radians missing, from which the commanded pose must be safe too
LIMIT = 0.15, 0.3  # and those that stop the robot


class _Axis:
    """Driving or turning: the speeds that an obedient base may have, and the motion that odometry has not shown."""

    def __init__(self, acceleration: float) -> None:
        self._acceleration = acceleration
        self.low = self.high = self.missing = 0.0

    @property
    def fastest(self) -> float:
        return max(self.low, self.high, key=abs)

    def follow(self, commands: list[float], elapsed: float, shown: float) -> None:
        """The base is obeying one of `commands`, and odometry has `shown` this much motion."""
        change = self._acceleration * elapsed
        self.low += min(max(min(commands) - self.low, -change), change)
        self.high += min(max(max(commands) - self.high, -change), change)
        possible = (self.low, self.high, *commands)  # it may brake harder than its profile says
        surely = min(possible, key=abs) if min(possible) * max(possible) > 0 else 0.0
        followed = shown * math.copysign(1.0, surely) if surely else abs(shown)
        self.missing = max(self.missing + OBEYED_SHARE * abs(surely) * elapsed - followed, 0.0)

    def rest(self) -> None:
        self.low = self.high = 0.0

    def furthest_from(self, speed: float, noticed: float) -> float:
        """`speed` itself, if an obedient base could have it."""
        if speed < self.low - noticed:
            return self.high
        return self.low if speed > self.high + noticed else speed


class CommandCheck:
    def __init__(self, robot: RobotProfile) -> None:
        self._latency = robot.latency + STEP
        self._linear, self._angular = _Axis(robot.linear_acceleration), _Axis(robot.angular_acceleration)
        self._commands: deque[tuple[float, Velocity]] = deque(maxlen=200)
        self._last: Sample | None = None
        self._commanded_pose = Pose2D()  # in odometry's frame

    @property
    def is_commanded(self) -> bool:
        """Whether a command may still be moving the robot."""
        return bool(self._linear.fastest or self._angular.fastest)

    @property
    def is_suspect(self) -> bool:
        return self._linear.missing > SUSPECT[0] or self._angular.missing > SUSPECT[1]

    @property
    def severity(self) -> float:
        """The share of the limit that the missing motion has reached."""
        return max(self._linear.missing / LIMIT[0], self._angular.missing / LIMIT[1])

    def rival(self, pose: Pose2D) -> Pose2D:
        """Where the commands have taken the robot, when the sensors have it at `pose`."""
        assert self._last is not None  # or nothing would be missing
        return compose(pose, relative(self._last.pose, self._commanded_pose))

    def rival_velocity(self, twist: Velocity) -> Velocity | None:
        """The velocity that the commands give, if the twist is not one that they could."""
        commanded = self._linear.furthest_from(twist[0], NOTICED[0]), self._angular.furthest_from(twist[1], NOTICED[1])
        return commanded if self._commands and commanded != twist else None

    def note_command(self, now: float, velocity: Velocity) -> None:
        self._commands.append((now, velocity))

    def update(self, sample: Sample) -> None:
        last, self._last = self._last, sample
        if last is None or last.leaps != sample.leaps:
            self.clear()
        elif self._commands and sample.time > last.time:
            self._follow(last, sample)

    def clear(self) -> None:
        self._linear.missing = self._angular.missing = 0.0
        self._commanded_pose = self._last.pose if self._last else Pose2D()

    def _follow(self, last: Sample, sample: Sample) -> None:
        while len(self._commands) > 1 and self._commands[1][0] <= sample.time - self._latency:
            self._commands.popleft()
        elapsed, shown = sample.time - last.time, relative(last.pose, sample.pose)
        if elapsed > 2 * MAX_ODOM_AGE:  # odometry was silent, so the guard had stopped; or the clock has leapt
            self._linear.rest()
            self._angular.rest()
            self._commanded_pose = compose(self._commanded_pose, shown)
            return
        self._linear.follow([velocity[0] for _, velocity in self._commands], elapsed, shown.x)
        self._angular.follow([velocity[1] for _, velocity in self._commands], elapsed, shown.yaw)
        if self._linear.missing or self._angular.missing:
            length, turn = self._linear.fastest * elapsed, self._angular.fastest * elapsed
            self._commanded_pose = advance(self._commanded_pose, length, turn)
        else:
            self._commanded_pose = sample.pose
