"""Where the robot may end up if a command is the last one that it ever gets."""

import numpy as np

from musher.world.geometry import Floats
from musher.world.robot import Robot

STEP = 0.05
Velocity = tuple[float, float]


class Envelope:
    """Poses in the robot's frame along the two ways that a command can end.

    If the guard lives, it may send zero a slice later. If it dies, the base holds the command until its time-out.
    A command is safe only if both paths are: then zero is always a safe answer in the next slice.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._limits = np.array([robot.linear_acceleration, robot.angular_acceleration])[:, None, None]
        self._holds = robot.latency + np.array([STEP, robot.command_timeout])[:, None]

    def reach(self, velocity: Velocity, command: Velocity) -> float:
        """No part of the footprint gets further than this from where its centre is now."""
        speed = max(abs(velocity[0]), abs(command[0]))
        return self._robot.footprint.radius + self._robot.stopping_distance(speed, float(self._holds[1, 0]) + STEP)

    def poses(self, velocity: Velocity, command: Velocity) -> Floats:
        braking = max(
            max(abs(velocity[0]), abs(command[0])) / self._robot.linear_acceleration,
            max(abs(velocity[1]), abs(command[1])) / self._robot.angular_acceleration,
        )
        times = np.arange(STEP / 2, float(self._holds[1, 0]) + braking + STEP, STEP)
        now, wanted = np.array(velocity)[:, None, None], np.array(command)[:, None, None]
        change = self._limits * np.minimum(times, self._holds)
        held = now + np.minimum(np.maximum(wanted - now, -change), change)
        slowed = np.maximum(np.abs(held) - self._limits * np.maximum(times - self._holds, 0.0), 0.0)
        length, turn = np.copysign(slowed, held) * STEP
        poses = np.empty((*length.shape, 3))
        poses[..., 2] = turn.cumsum(axis=1)
        course = poses[..., 2] - turn / 2
        poses[..., 0], poses[..., 1] = (
            (length * np.cos(course)).cumsum(axis=1),
            (length * np.sin(course)).cumsum(axis=1),
        )
        return poses.reshape(-1, 3)
