"""A short drive, under the guard, that measures how late the base obeys, how hard it brakes and when it times out."""

import math
import re
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from musher.base.messages.control import Proposal
from musher.base.messages.world import Site, is_rest
from musher.base.robot_profile import RobotProfile
from musher.explain.sentences import words
from musher.safety.guard import Guard

Velocity = tuple[float, float]

BRAKING_SHARE = 0.9  # of what was measured, is what the profile gets
SLICE = 0.05
PATIENCE = 10.0
MAX_TIMEOUT = 2.0
LINEAR, ANGULAR = 0, 1  # the axes of a velocity


class CalibrationError(Exception):
    """The drive was given up, and has measured nothing."""


@dataclass(frozen=True)
class Measured:
    """The values for the robot's profile, under their keys there."""

    linear_acceleration: float
    angular_acceleration: float
    latency: float
    command_timeout: float


class Calibration:
    """The drive. It trusts the present profile only by half, since that is what is in doubt."""

    def __init__(self, robot: RobotProfile, site: Site, speed: float) -> None:
        halved = replace(
            robot,
            linear_acceleration=robot.linear_acceleration / 2,
            angular_acceleration=robot.angular_acceleration / 2,
        )
        self.guard = Guard(halved, site)
        self.result: Measured | None = None
        self._speeds = speed, robot.max_angular * speed / robot.max_linear
        self._now = self._sensed_at = self._scan_age = 0.0
        self._script = self._drive()

    def step(self, now: float, sensed_at: float, scan_age: float) -> Velocity | None:
        """The command to send, or None for silence. `sensed_at` is the stamp of the latest odometry."""
        self._now = now
        self._sensed_at = sensed_at
        self._scan_age = max(scan_age, self._scan_age)
        wanted = next(self._script, (0.0, 0.0))
        verdict = self.guard.judge(now, Proposal(now, "calibration", "", *(wanted or self.guard.sensors.velocity)))
        if verdict.choice != "pass":
            raise CalibrationError(f"the guard stepped in: {words(*verdict.reasons)}")
        self.guard.cross_check.note_command(now, wanted or (0.0, 0.0))
        return wanted

    def _drive(self) -> Generator[Velocity | None, None, None]:
        yield from self._reach(LINEAR)
        linear_delay, linear_braking = yield from self._coast(LINEAR, (0.0, 0.0))
        yield from self._reach(ANGULAR)
        angular_delay, angular_braking = yield from self._coast(ANGULAR, (0.0, 0.0))
        # On the spot, so that a base without a time-out goes nowhere.
        yield from self._reach(ANGULAR)
        silence, _ = yield from self._coast(ANGULAR, None)
        self.result = Measured(
            linear_acceleration=math.floor(100 * BRAKING_SHARE * linear_braking) / 100,
            angular_acceleration=math.floor(100 * BRAKING_SHARE * angular_braking) / 100,
            latency=math.ceil(100 * (max(linear_delay, angular_delay, 0.0) + self._scan_age + SLICE)) / 100,
            command_timeout=math.ceil(100 * (max(silence - angular_delay, 0.0) + SLICE)) / 100,
        )

    def _reach(self, axis: int) -> Generator[Velocity, None, None]:
        began = steady_since = self._now
        while self._now - steady_since < 0.5:
            if abs(self.guard.sensors.velocity[axis] - self._speeds[axis]) > 0.15 * self._speeds[axis]:
                steady_since = self._now
            if self._now - began > PATIENCE:
                raise CalibrationError("the base does not reach the speed that it is given; run `musher doctor`")
            if axis == LINEAR:
                yield self._speeds[LINEAR], 0.0
            else:
                yield 0.0, self._speeds[ANGULAR]

    def _coast(self, axis: int, command: Velocity | None) -> Generator[Velocity | None, None, tuple[float, float]]:
        """The delay and the deceleration of the ideal stop that takes as long and goes as far as the real one."""
        began = self._now
        top = self.guard.sensors.velocity[axis]
        samples = {began: top}
        while not is_rest(*self.guard.sensors.velocity):
            waited = self._now - began
            speed = self.guard.sensors.velocity[axis]
            if waited > PATIENCE or (waited > MAX_TIMEOUT and speed > 0.9 * top):
                raise CalibrationError(
                    "the base does not stop by itself when commands cease, so the guard cannot be trusted on it"
                )
            yield command
            samples[max(self._sensed_at, began)] = self.guard.sensors.velocity[axis]
        times = np.array(list(samples)) - began
        speeds = np.array(list(samples.values()))
        travel = float(np.sum((speeds[1:] + speeds[:-1]) / 2 * np.diff(times)))
        ramp = min(max(2 * (float(times[-1]) - travel / top), SLICE), 2 * travel / top)
        return travel / top - ramp / 2, top / ramp


def with_measurements(profile: str, measured: Measured) -> str:
    """The profile's text with the four values replaced or added, and its comments kept."""
    for key, value in vars(measured).items():
        profile, count = re.subn(
            rf"""((?:^|[{{,])\s*["']?{key}["']?\s*:)(?:[ \t]*[^\s,}}#]+)?""",
            rf"\g<1> {value:g}",
            profile,
            flags=re.MULTILINE,
        )
        if not count:
            profile = f"{profile.rstrip()}\n{key}: {value:g}\n"
    return profile
