"""Holds odometry's twist against odometry's pose. It finds a twist that is zero, scaled or in the wrong frame."""

from musher.base.geometry import advance, relative, wrap
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.safety.cross_checks.residual import Residual
from musher.safety.envelope import Velocity
from musher.sensing.localisation import MAX_ODOM_AGE, Sample

LIMIT = 0.3, 0.5  # metres and radians
HONEST_SHARE = 0.25  # of the motion: drivers smooth their twist, so it lags
HONEST_SPEED = 0.03  # m/s or rad/s, of noise and bias
NOTICED = 0.03, 0.05  # a smaller difference in speed is within the guard's margin
SMOOTHING = 0.1  # seconds; stamps jitter, so one step's speed says little


class TwistCheck:
    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._position, self._heading = Residual(), Residual()
        self._last: Sample | None = None
        self._error = 0.0, 0.0  # how much faster the pose moves than the twist says

    @property
    def severity(self) -> float:
        """The share of the limit that the disagreement has reached."""
        return max(self._position.size / LIMIT[0], self._heading.size / LIMIT[1])

    def rival(self, twist: Velocity) -> Velocity | None:
        """The velocity that the pose shows, if it differs from the twist."""
        if abs(self._error[0]) <= NOTICED[0] and abs(self._error[1]) <= NOTICED[1]:
            return None
        return twist[0] + self._error[0], twist[1] + self._error[1]

    def update(self, sample: Sample) -> None:
        last, self._last = self._last, sample
        if last is None or last.leaps != sample.leaps or not 0 < sample.time - last.time <= 2 * MAX_ODOM_AGE:
            return
        elapsed = sample.time - last.time
        length, turn = ((a + b) / 2 * elapsed for a, b in zip(last.velocity, sample.velocity, strict=True))
        claimed, shown = advance(Pose2D(), length, turn), relative(last.pose, sample.pose)
        gap, turn_gap = complex(shown.x - claimed.x, shown.y - claimed.y), wrap(shown.yaw - turn)
        self._position.add(gap, HONEST_SHARE * abs(length) + self._robot.slide(turn) + HONEST_SPEED * elapsed)
        self._heading.add(turn_gap, HONEST_SHARE * abs(turn) + HONEST_SPEED * elapsed)
        weight = min(elapsed / SMOOTHING, 1.0)
        self._error = (
            (1 - weight) * self._error[0] + weight * gap.real / elapsed,
            (1 - weight) * self._error[1] + weight * turn_gap / elapsed,
        )

    def clear(self) -> None:
        self._position.clear()
        self._heading.clear()
