"""Holds the localiser's motion against odometry's. It finds a pose that is frozen, late or scaled."""

import cmath

from musher.base.geometry import compose, distance, relative, wrap
from musher.base.messages.world import Pose2D, is_rest
from musher.base.robot_profile import RobotProfile
from musher.safety.cross_checks.residual import Residual
from musher.sensing.localisation import Fix, Localisation

SUSPECT = 0.025, 0.03  # metres and radians of disagreement from which both poses must be safe
LIMIT = 0.65, 0.35  # and those that stop the robot, beyond twice the pose's own error
STUCK_LIMIT, WHEEL_SPIN = 0.3, 0.4  # it stops sooner for what even this share of wheel spin would not explain
TURN_DRIFT = 3.0  # times `odometry_drift`: skid steering measures turns far worse than distances
CREEP_AT_REST = 0.01  # metres or radians a second, as a gyro's bias gives


class PoseCheck:
    def __init__(self, robot: RobotProfile, localisation: Localisation) -> None:
        self._robot, self._localisation = robot, localisation
        self._position, self._beyond_spin, self._heading = Residual(), Residual(), Residual()
        self._fix: Fix | None = None
        self._jumps, self._had_rival, self._stood = 0, False, True

    @property
    def is_suspect(self) -> bool:
        return self._position.size > SUSPECT[0] or self._heading.size > SUSPECT[1]

    @property
    def severity(self) -> float:
        """The share of the limit that the disagreement has reached."""
        if self._fix is None:
            return 0.0
        reading = self._fix.reading
        return max(
            self._position.size / (LIMIT[0] + 2 * reading.error),
            self._beyond_spin.size / (STUCK_LIMIT + 2 * reading.error),
            self._heading.size / (LIMIT[1] + 2 * reading.yaw_error),
        )

    def rival(self, pose: Pose2D) -> Pose2D:
        """Where odometry has the robot, when the localiser has it at `pose`."""
        shift = self._position.total
        return Pose2D(pose.x + shift.real, pose.y + shift.imag, wrap(pose.yaw + self._heading.total.real))

    def update(self, *, is_commanded: bool) -> None:
        localisation = self._localisation
        self._stood &= not is_commanded and is_rest(*localisation.velocity)
        before, fix = self._fix, localisation.fix
        if fix is before:
            return
        has_jumped_back = self._had_rival and not localisation.has_rival
        if before is None or fix is None or fix.odometry.leaps != before.odometry.leaps or has_jumped_back:
            self.clear()
        else:
            self._compare(before, fix)
        self._fix, self._jumps, self._had_rival, self._stood = fix, localisation.jumps, localisation.has_rival, True

    def clear(self) -> None:
        for residual in (self._position, self._beyond_spin, self._heading):
            residual.clear()

    def _compare(self, before: Fix, fix: Fix) -> None:
        expected, pose = (
            compose(before.reading.pose, relative(before.odometry.pose, fix.odometry.pose)),
            fix.reading.pose,
        )
        if self._localisation.jumps > self._jumps and not self._had_rival:
            # The localisation keeps a rival of its own for a jump, unless a pose that had stuck is catching up.
            if self._apart(self.rival(expected), pose) < self._apart(expected, pose) / 2:
                self._localisation.dismiss_jump()
                self.clear()
            return
        gap, turn_gap = complex(expected.x - pose.x, expected.y - pose.y), wrap(expected.yaw - pose.yaw)
        if self._stood:
            creep = CREEP_AT_REST * (fix.odometry.time - before.odometry.time)
            self._position.add_at_rest(gap, creep, noise=2 * fix.reading.error)
            self._beyond_spin.add_at_rest(gap, creep, noise=2 * fix.reading.error)
            self._heading.add_at_rest(turn_gap, creep, noise=SUSPECT[1] + 2 * fix.reading.yaw_error)
        else:
            metres, radians = self._honest_error(before, fix)
            gap, driven = self._without_slide(gap, before, fix), _driven(before, fix)
            self._position.add(gap, metres)
            self._beyond_spin.add(gap, metres + WHEEL_SPIN * driven)
            self._heading.add(turn_gap, radians)

    def _without_slide(self, gap: complex, before: Fix, fix: Fix) -> complex:
        old, new = before.reading.pose, fix.reading.pose
        course = cmath.rect(1.0, old.yaw + wrap(new.yaw - old.yaw) / 2)
        most = self._robot.slide(fix.odometry.turned - before.odometry.turned)
        sideways = min(max((gap / course).imag, -most), most)
        return gap - sideways * 1j * course

    def _honest_error(self, before: Fix, fix: Fix) -> tuple[float, float]:
        """Only motion that both sources saw earns any, so a pose that is frozen earns none."""
        old, new, drift = before.reading, fix.reading, self._robot.odometry_drift
        moved, swung = distance(old.pose, new.pose), abs(wrap(new.pose.yaw - old.pose.yaw))
        driven = _driven(before, fix)
        turned = min(abs(fix.odometry.turned - before.odometry.turned), swung)
        # A localiser that grows surer corrects itself by as much.
        corrected, turned_back = max(old.error - new.error, 0.0), max(old.yaw_error - new.yaw_error, 0.0)
        return (
            (drift + drift * turned + old.yaw_error) * driven + min(corrected, moved),
            drift * (TURN_DRIFT * turned + driven) + min(turned_back, swung),
        )

    def _apart(self, a: Pose2D, b: Pose2D) -> float:
        return max(distance(a, b), abs(wrap(a.yaw - b.yaw)) * self._robot.footprint.radius)


def _driven(before: Fix, fix: Fix) -> float:
    """As far as both odometry and the localiser saw."""
    return min(abs(fix.odometry.driven - before.odometry.driven), distance(before.reading.pose, fix.reading.pose))
