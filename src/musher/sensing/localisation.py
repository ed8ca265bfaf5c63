"""Where the robot is: the localiser's last word, carried forward by odometry, with how wrong that may be."""

import math
from collections import deque
from dataclasses import dataclass, replace

from musher.base.geometry import advance, compose, distance, relative, wrap
from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, because
from musher.base.messages.standard import Odometry, PoseEstimate, frame_name, pose_of, time_of, velocity_of
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile

MAX_ODOM_AGE = 0.18
MAX_POSE_AGE = 1.0  # and longer while the robot has hardly moved: AMCL and slam_toolbox speak only after motion
MAX_ERROR = 2.0
SIGMAS = 3.0
DOUBT_TIME = 60.0
LEAP = 0.5


@dataclass(frozen=True)
class Reading:
    """A pose in the map frame, with the metres and radians by which it may be wrong."""

    pose: Pose2D
    error: float
    yaw_error: float


@dataclass(frozen=True)
class Sample:
    """One message of odometry."""

    time: float
    pose: Pose2D
    velocity: tuple[float, float]
    driven: float = 0.0  # these three are totals since the first sample
    turned: float = 0.0
    skewed: float = 0.0  # `turned`, summed over the distance driven
    leaps: int = 0  # poses from either side of a leap cannot be compared


@dataclass(frozen=True)
class Fix:
    """One message of the localiser."""

    reading: Reading
    odometry: Sample  # at the same moment


class Localisation:
    """When the pose jumps and odometry does not, either may be right, so the old reading lives on as a rival."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._samples: deque[Sample] = deque(maxlen=200)
        self.fix: Fix | None = None
        self._rival: Fix | None = None
        self._stamp = -math.inf
        self._doubt = 0.0  # the largest recent step of the pose that was too small to be a jump
        self._doubted_at = -math.inf
        self._complaint: Reason | None = None  # why the localiser's last message was not taken
        self._odometry_complaint: Reason | None = None
        self.velocity = (0.0, 0.0)
        self.jumps = 0

    @property
    def odometry(self) -> Sample | None:
        """The latest."""
        if self._samples:
            return self._samples[-1]
        return None

    @property
    def has_rival(self) -> bool:
        """Whether the pose has jumped, and the reading from before the jump may still be the right one."""
        return self._rival is not None

    def hear_odometry(self, odom: Odometry) -> None:
        """Takes what is new and finite, and ignores the rest, which then shows as staleness."""
        sample = Sample(time_of(odom), pose_of(odom), velocity_of(odom))
        self._odometry_complaint = _flaw(
            sample.pose, sample.velocity, not_finite=Cause.ODOMETRY_NOT_FINITE, no_heading=Cause.ODOMETRY_NO_HEADING
        )
        if self._odometry_complaint or (self._samples and sample.time <= self._samples[-1].time):
            return
        if self._samples:
            last = self._samples[-1]
            step = distance(last.pose, sample.pose)
            turn = abs(wrap(sample.pose.yaw - last.pose.yaw))
            sample = Sample(
                sample.time,
                sample.pose,
                sample.velocity,
                last.driven + step,
                last.turned + turn,
                last.skewed + step * (last.turned + turn),
                last.leaps,
            )
            if step > LEAP + 2 * self._robot.max_linear * (sample.time - last.time):
                sample = replace(sample, leaps=last.leaps + 1)
                self._samples.clear()
                self.fix = self._rival = None
                self._complaint = because(Cause.ODOMETRY_LOST if self._robot.odometry_only else Cause.ODOMETRY_LEAPT)
        elif origin := self._robot.odometry_only:
            self.fix = Fix(Reading(compose(origin, sample.pose), self._robot.pose_error, 0.0), sample)
        self._samples.append(sample)
        self.velocity = sample.velocity

    def hear_pose(self, estimate: PoseEstimate, *, of_origin: bool = False) -> None:
        """The pose is the robot's, or that of odometry's origin, as tf gives it."""
        stamp = time_of(estimate)
        pose = pose_of(estimate)
        samples = self._samples
        if self._robot.odometry_only or not samples or stamp <= self._stamp:
            return
        frame = frame_name(estimate.header.frame_id)
        if frame != self._robot.map_frame:
            self._complaint = because(Cause.POSE_IN_WRONG_FRAME, frame=frame, expected=self._robot.map_frame)
            return
        if of_origin:  # localisers date their transform ahead
            time = samples[-1].time
        else:
            time = stamp
        error, yaw_error = _stated_errors(estimate)
        covered = samples[0].time - MAX_ODOM_AGE <= time <= samples[-1].time + MAX_ODOM_AGE
        flaw = _flaw(pose, (error, yaw_error), not_finite=Cause.POSE_NOT_FINITE, no_heading=Cause.POSE_NO_HEADING)
        if flaw:
            self._complaint = flaw
        elif covered and abs(stamp - time) < 2 * MAX_POSE_AGE:
            odometry = self._sample_at(time)
            if of_origin:
                pose = compose(pose, odometry.pose)
            self._stamp = stamp
            self._adopt(Fix(Reading(pose, max(error, self._robot.pose_error), yaw_error), odometry))

    def accept(self) -> None:
        """The operator vouches for the pose as it stands."""
        self._rival = None
        self._doubted_at = -math.inf
        if self._robot.odometry_only and self.fix:
            latest = self._samples[-1]
            self.fix = Fix(replace(self.fix.reading, pose=self._carried(self.fix, latest).pose), latest)

    def dismiss_jump(self) -> None:
        """The jump was a correction that others bear out."""
        self._rival = None

    def fault(self, now: float) -> Reason | None:
        """Why the pose cannot be trusted now, if it cannot."""
        if not self._samples or now - self._samples[-1].time > MAX_ODOM_AGE:
            return self._odometry_complaint or because(Cause.ODOMETRY_MISSING)
        if self.fix is None or self._is_outdated(self.fix, now):
            return self._complaint or because(Cause.POSE_MISSING)
        error = self._carried(self.fix, self._samples[-1]).error
        if error > MAX_ERROR:
            return because(Cause.POSE_UNSURE, metres=round(error))
        return None

    def pose_at(self, time: float) -> Pose2D | None:
        """The localiser's pose, carried to that time by odometry."""
        if self.fix is None:
            return None
        return compose(self.fix.reading.pose, relative(self.fix.odometry.pose, self._sample_at(time).pose))

    def readings(self, time: float) -> list[Reading]:
        """The localiser's, and after a jump also the one that odometry gives."""
        if self.fix is None:
            return []
        sample = self._sample_at(time)
        own = self._carried(self.fix, sample)
        if time - self._doubted_at < DOUBT_TIME:
            own = replace(own, error=own.error + self._doubt)
        if self._rival:
            return [own, self._carried(self._rival, sample)]
        return [own]

    def _adopt(self, fix: Fix) -> None:
        before = self.fix
        self.fix = fix
        self._complaint = None
        if before is None:
            return
        expected = self._carried(before, fix.odometry)
        step = self._apart(expected, fix.reading)
        allowed = self._allowance(expected, fix.reading)
        allowed += self._robot.slide(fix.odometry.turned - before.odometry.turned)
        if step <= allowed or self._fell_short(before.reading, expected, fix.reading, allowed):
            return
        rival = self._rival and self._carried(self._rival, fix.odometry)
        if rival and self._apart(rival, fix.reading) <= min(2 * self._allowance(rival, fix.reading), step):
            self._rival = None  # the localiser has come back
        elif step > 2 * allowed:
            self._rival = self._rival or before
            self.jumps = self.jumps + 1
        else:
            if fix.odometry.time - self._doubted_at < DOUBT_TIME:
                step = max(step, self._doubt)
            self._doubt = step
            self._doubted_at = fix.odometry.time

    def _fell_short(self, before: Reading, expected: Reading, new: Reading, allowed: float) -> bool:
        """Slipping wheels and a stuck pose both leave it somewhere on odometry's way. That is no jump."""
        start, end, at = (complex(each.pose.x, each.pose.y) for each in (before, expected, new))
        if end != start:
            share = min(max(((at - start) / (end - start)).real, 0.0), 1.0)
        else:
            share = 1.0
        nearest = start + share * (end - start)
        on_the_way = replace(expected, pose=Pose2D(nearest.real, nearest.imag, expected.pose.yaw))
        return self._apart(on_the_way, new) <= allowed

    def _apart(self, a: Reading, b: Reading) -> float:
        return max(distance(a.pose, b.pose), abs(wrap(a.pose.yaw - b.pose.yaw)) * self._robot.footprint.radius)

    def _allowance(self, a: Reading, b: Reading) -> float:
        return max(a.error, b.error, max(a.yaw_error, b.yaw_error) * self._robot.footprint.radius)

    def _is_outdated(self, fix: Fix, now: float) -> bool:
        then = fix.odometry
        latest = self._samples[-1]
        moved = max(latest.driven - then.driven, (latest.turned - then.turned) * self._robot.footprint.radius)
        return not self._robot.odometry_only and now - then.time > MAX_POSE_AGE and moved >= self._robot.max_unlocalised

    def _carried(self, fix: Fix, to: Sample) -> Reading:
        then = fix.odometry
        drift = self._robot.odometry_drift
        reading = fix.reading
        driven = abs(to.driven - then.driven)
        turned = abs(to.turned - then.turned)
        astray = abs(to.skewed - then.skewed - then.turned * (to.driven - then.driven))
        return Reading(
            compose(reading.pose, relative(then.pose, to.pose)),
            reading.error + drift * (driven + astray) + reading.yaw_error * driven,
            reading.yaw_error + drift * turned,
        )

    def _sample_at(self, time: float) -> Sample:
        for sample in reversed(self._samples):  # it ends on the oldest, if all are later
            if sample.time <= time:
                break
        ahead = max(-MAX_ODOM_AGE, min(time - sample.time, MAX_ODOM_AGE))
        if not ahead:
            return sample
        pose = advance(sample.pose, sample.velocity[0] * ahead, sample.velocity[1] * ahead)
        return Sample(time, pose, sample.velocity, sample.driven, sample.turned, sample.skewed, sample.leaps)


def _stated_errors(estimate: PoseEstimate) -> tuple[float, float]:
    """Along the covariance's longest axis, and in yaw."""
    cells = estimate.pose.covariance
    xx = float(cells[0])
    xy = float(cells[1])
    yy = float(cells[7])
    yaw = float(cells[35])
    return SIGMAS * math.sqrt(abs(xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)), SIGMAS * math.sqrt(abs(yaw))


def _flaw(pose: Pose2D, more: tuple[float, float], *, not_finite: Cause, no_heading: Cause) -> Reason | None:
    if not math.isfinite(pose.x + pose.y + sum(more)):
        return because(not_finite)
    if math.isnan(pose.yaw):
        return because(no_heading)
    return None
