"""Where the robot may end up if a command is the last one that it ever gets."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from musher.base.geometry import Floats
from musher.base.robot_profile import RobotProfile

STEP = 0.05
YAW = 2  # the column of a path, after x and y
SPEED = 3  # negative in reverse
Velocity = tuple[float, float]


class Envelope:
    """Poses in the robot's frame along the two ways that a command can end.

    If the guard lives, it may send zero a slice later. If it dies, the base holds the command until its time-out.
    A command is safe only if both paths are: then zero is always a safe answer in the next slice.
    """

    def __init__(self, robot: RobotProfile, period: float = STEP) -> None:
        """`period` is the time until the guard's next judgement."""
        self._robot = robot
        self._limits = np.array([robot.linear_acceleration, robot.angular_acceleration]).reshape(2, 1, 1, 1)
        self._holds = robot.latency + np.array([period, robot.command_timeout])[:, None]
        self._longest_hold = robot.latency + robot.command_timeout
        self._changes = lru_cache(maxsize=64)(self._speed_changes)

    def reach(self, velocities: Sequence[Velocity], command: Velocity) -> float:
        """No part of the footprint gets further than this from where its centre is now."""
        speed = max(abs(linear) for linear, _ in (*velocities, command))
        return self._robot.footprint.radius + self._robot.stopping_distance(speed, self._longest_hold + STEP)

    def paths(self, velocities: Sequence[Velocity], command: Velocity, shares: Floats) -> Floats:
        """For each share of the command, both paths from every velocity, as rows of x, y, yaw and speed."""
        return np.concatenate([self._paths_from(velocity, command, shares) for velocity in velocities], axis=1)

    def _paths_from(self, velocity: Velocity, command: Velocity, shares: Floats) -> Floats:
        braking = max(
            max(abs(velocity[0]), abs(command[0])) / self._robot.linear_acceleration,
            max(abs(velocity[1]), abs(command[1])) / self._robot.angular_acceleration,
        )
        gained, lost = self._changes(math.ceil((self._longest_hold + braking) / STEP + 0.5))
        now = np.array(velocity).reshape(2, 1, 1, 1)
        wanted = np.multiply.outer(command, shares).reshape(2, -1, 1, 1)
        held = now + np.minimum(np.maximum(wanted - now, -gained), gained)
        length, turn = np.copysign(np.maximum(np.abs(held) - lost, 0.0), held) * STEP
        yaw = turn.cumsum(axis=-1)
        places = (length * np.exp(1j * (yaw - turn / 2))).cumsum(axis=-1)
        poses = np.empty((*yaw.shape, 4))
        poses[..., 0] = places.real
        poses[..., 1] = places.imag
        poses[..., 2] = yaw
        poses[..., SPEED] = length / STEP
        return poses.reshape(len(shares), -1, 4)

    def _speed_changes(self, steps: int) -> tuple[Floats, Floats]:
        """By each step of each path: how far the speeds can have come towards the command, and then braked."""
        times = (np.arange(steps) + 0.5) * STEP
        return self._limits * np.minimum(times, self._holds), self._limits * np.maximum(times - self._holds, 0.0)
