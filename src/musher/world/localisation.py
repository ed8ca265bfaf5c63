"""Where the robot is: the localiser's last word, carried forward by odometry, with how wrong that may be."""

import math
from collections import deque
from dataclasses import dataclass, replace

from musher.messages.standard import Odometry, PoseEstimate, frame_name, pose_of, time_of, velocity_of
from musher.messages.world import Pose2D
from musher.world.geometry import advance, compose, distance, relative, wrap
from musher.world.robot import Robot

MAX_ODOM_AGE = 0.18
MAX_POSE_AGE = 1.0  # and longer while the robot has hardly moved: AMCL and slam_toolbox speak only after motion
MAX_ERROR = 2.0
SIGMAS = 3.0
DOUBT_TIME = 60.0
LEAP = 0.5
_LEAPT = "odometry (odom) has leapt, so I need a new pose"
_LOST = (
    "odometry (odom) has leapt, and without a localiser I am lost: "
    "set odometry_only to where odometry's origin now is, and restart Musher"
)


@dataclass(frozen=True)
class Reading:
    pose: Pose2D
    error: float
    yaw_error: float


@dataclass(frozen=True)
class _Sample:
    time: float
    pose: Pose2D
    velocity: tuple[float, float]
    driven: float = 0.0  # these three are totals since the first sample
    turned: float = 0.0
    skewed: float = 0.0  # `turned`, summed over the distance driven


@dataclass(frozen=True)
class _Fix:
    reading: Reading
    odometry: _Sample  # at the same moment


class Localisation:
    """When the pose jumps and odometry does not, either may be right, so the old reading lives on as a rival."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._samples: deque[_Sample] = deque(maxlen=200)
        self._fix: _Fix | None = None
        self._rival: _Fix | None = None
        self._stamp = -math.inf
        self._doubt = 0.0, -math.inf  # the largest recent step of the pose that was too small to be a jump, and when
        self._complaint = ""
        self.velocity = (0.0, 0.0)
        self.jumps = 0

    def hear_odometry(self, odom: Odometry) -> None:
        """Takes what is new and finite, and ignores the rest, which then shows as staleness."""
        sample = _Sample(time_of(odom), pose_of(odom), velocity_of(odom))
        if not _is_finite(sample.pose, *sample.velocity) or (self._samples and sample.time <= self._samples[-1].time):
            return
        if self._samples:
            last = self._samples[-1]
            step, turn = distance(last.pose, sample.pose), abs(wrap(sample.pose.yaw - last.pose.yaw))
            sample = _Sample(
                sample.time,
                sample.pose,
                sample.velocity,
                last.driven + step,
                last.turned + turn,
                last.skewed + step * (last.turned + turn),
            )
            if step > LEAP + 2 * self._robot.max_linear * (sample.time - last.time):
                self._samples.clear()
                self._fix = self._rival = None
                self._complaint = _LOST if self._robot.odometry_only else _LEAPT
        elif origin := self._robot.odometry_only:
            self._fix = _Fix(Reading(compose(origin, sample.pose), self._robot.pose_error, 0.0), sample)
        self._samples.append(sample)
        self.velocity = sample.velocity

    def hear_pose(self, estimate: PoseEstimate, *, of_origin: bool = False) -> None:
        """The pose is the robot's, or that of odometry's origin, as tf gives it."""
        stamp, pose, samples = time_of(estimate), pose_of(estimate), self._samples
        if self._robot.odometry_only or not samples or stamp <= self._stamp:
            return
        if (frame := frame_name(estimate.header.frame_id)) != self._robot.map_frame:
            self._complaint = f"the localiser's pose is in the frame '{frame}', not '{self._robot.map_frame}'"
            return
        time = samples[-1].time if of_origin else stamp  # localisers date their transform ahead
        error, yaw_error = _stated_errors(estimate)
        covered = samples[0].time - MAX_ODOM_AGE <= time <= samples[-1].time + MAX_ODOM_AGE
        if covered and abs(stamp - time) < 2 * MAX_POSE_AGE and _is_finite(pose, error, yaw_error):
            odometry = self._sample_at(time)
            pose = compose(pose, odometry.pose) if of_origin else pose
            self._stamp = stamp
            self._adopt(_Fix(Reading(pose, max(error, self._robot.pose_error), yaw_error), odometry))

    def accept(self) -> None:
        """The operator vouches for the pose as it stands."""
        self._rival, self._doubt = None, (0.0, -math.inf)
        if self._robot.odometry_only and self._fix:
            latest = self._samples[-1]
            self._fix = _Fix(replace(self._fix.reading, pose=self._carried(self._fix, latest).pose), latest)

    def fault(self, now: float) -> str:
        if not self._samples or now - self._samples[-1].time > MAX_ODOM_AGE:
            return "odometry (odom) is not arriving"
        if self._fix is None or self._is_outdated(self._fix, now):
            return self._complaint or "the localiser's pose is not arriving"
        if (error := self._carried(self._fix, self._samples[-1]).error) > MAX_ERROR:
            return f"I am unsure of my pose by {error:.0f} m"
        return ""

    def pose_at(self, time: float) -> Pose2D | None:
        if self._fix is None:
            return None
        return compose(self._fix.reading.pose, relative(self._fix.odometry.pose, self._sample_at(time).pose))

    def readings(self, time: float) -> list[Reading]:
        """The localiser's, and after a jump also the one that odometry gives."""
        if self._fix is None:
            return []
        sample, (doubt, since) = self._sample_at(time), self._doubt
        own = self._carried(self._fix, sample)
        own = replace(own, error=own.error + doubt) if time - since < DOUBT_TIME else own
        return [own, self._carried(self._rival, sample)] if self._rival else [own]

    def _adopt(self, fix: _Fix) -> None:
        before, self._fix, self._complaint = self._fix, fix, ""
        if before is None:
            return
        expected = self._carried(before, fix.odometry)
        step, allowed = self._apart(expected, fix.reading), self._allowance(expected, fix.reading)
        if step <= allowed:
            return
        rival = self._rival and self._carried(self._rival, fix.odometry)
        if rival and self._apart(rival, fix.reading) <= min(2 * self._allowance(rival, fix.reading), step):
            self._rival = None  # the localiser has come back
        elif step > 2 * allowed:
            self._rival, self.jumps = self._rival or before, self.jumps + 1
        else:
            doubt, since = self._doubt
            self._doubt = max(step, doubt * (fix.odometry.time - since < DOUBT_TIME)), fix.odometry.time

    def _apart(self, a: Reading, b: Reading) -> float:
        return max(distance(a.pose, b.pose), abs(wrap(a.pose.yaw - b.pose.yaw)) * self._robot.footprint.radius)

    def _allowance(self, a: Reading, b: Reading) -> float:
        return max(a.error, b.error, max(a.yaw_error, b.yaw_error) * self._robot.footprint.radius)

    def _is_outdated(self, fix: _Fix, now: float) -> bool:
        then, latest = fix.odometry, self._samples[-1]
        moved = max(latest.driven - then.driven, (latest.turned - then.turned) * self._robot.footprint.radius)
        return not self._robot.odometry_only and now - then.time > MAX_POSE_AGE and moved >= self._robot.max_unlocalised

    def _carried(self, fix: _Fix, to: _Sample) -> Reading:
        then, drift, reading = fix.odometry, self._robot.odometry_drift, fix.reading
        driven, turned = abs(to.driven - then.driven), abs(to.turned - then.turned)
        astray = abs(to.skewed - then.skewed - then.turned * (to.driven - then.driven))
        return Reading(
            compose(reading.pose, relative(then.pose, to.pose)),
            reading.error + drift * (driven + astray) + reading.yaw_error * driven,
            reading.yaw_error + drift * turned,
        )

    def _sample_at(self, time: float) -> _Sample:
        sample = next((each for each in reversed(self._samples) if each.time <= time), self._samples[0])
        if not (ahead := max(-MAX_ODOM_AGE, min(time - sample.time, MAX_ODOM_AGE))):
            return sample
        pose = advance(sample.pose, sample.velocity[0] * ahead, sample.velocity[1] * ahead)
        return _Sample(time, pose, sample.velocity, sample.driven, sample.turned, sample.skewed)


def _stated_errors(estimate: PoseEstimate) -> tuple[float, float]:
    """Along the covariance's longest axis, and in yaw."""
    cells = estimate.pose.covariance
    xx, xy, yy, yaw = float(cells[0]), float(cells[1]), float(cells[7]), float(cells[35])
    return SIGMAS * math.sqrt(abs(xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)), SIGMAS * math.sqrt(abs(yaw))


def _is_finite(pose: Pose2D, *more: float) -> bool:
    return math.isfinite(pose.x + pose.y + pose.yaw + sum(more))
