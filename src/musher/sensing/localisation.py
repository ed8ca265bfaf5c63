"""Where the robot is: the localiser's last word, carried forward by odometry, with how wrong that may be."""

import math
from dataclasses import dataclass, replace

from musher.base.component import StepIO
from musher.base.geometry import compose, distance, relative, wrap
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, because
from musher.base.messages.standard import Odometry, PoseEstimate, frame_name, pose_of, time_of
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.sensing.odometry_track import MAX_ODOM_AGE, OdometryTrack, Sample, flaw_of
from musher.sensing.stated_error import KEPT_DEVIATIONS, LEAST_MOTION, SIGMAS, Errors, StatedError, stated_deviations

MAX_POSE_AGE = 1.0  # and longer while the robot has hardly moved: AMCL and slam_toolbox speak only after motion
LONGEST_WAIT = 0.9  # the metres that slam_toolbox may drive between poses
MAX_ERROR = 2.0
MATCH_PATIENCE = 1.0  # for so long after a matched pose, the outside localiser's are not taken
DOUBT_TIME = 60.0
STATIC_WORDS = 2  # a static transform may have been corrected by hand
RESTLESS = 0.2  # the most metres by which a localiser's recent steps raise what counts as a jump


@dataclass(frozen=True)
class Reading:
    """A pose in the map frame, with the metres and radians by which it may be wrong."""

    pose: Pose2D
    error: float
    yaw_error: float


@dataclass(frozen=True)
class Fix:
    """One message of the localiser."""

    reading: Reading
    odometry: Sample  # at the same moment
    deviations: Errors | None = None  # as an outside localiser stated them

    def compares_with(self, other: "Fix") -> bool:
        """Whether both come from one localiser, and from one life of odometry."""
        return (self.deviations is None, self.odometry.leaps) == (other.deviations is None, other.odometry.leaps)


class Localisation:
    """When the pose jumps and odometry does not, either may be right, so the old reading lives on as a rival."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._track = OdometryTrack(robot.max_linear)
        self.fix: Fix | None = None
        self._rival: Fix | None = None
        self._stated = StatedError()
        self._outside: tuple[Pose2D, Sample] | None = None  # the outside localiser's latest new word, and odometry then
        self._words = 0  # how many new ones it has given
        self._stamp = -math.inf  # of its latest message
        self._matched_at = -math.inf
        self._heard: Sample | None = None  # odometry at the latest message of the localiser that the fix is from
        self._doubt = 0.0  # the largest recent step of the pose that was too small to be a jump
        self._doubted_at = -math.inf
        self._complaint: Reason | None = None  # why the localiser's last message was not taken
        self._is_kept = False  # the outside localiser's only word so far is from before Musher started
        self._early: PoseEstimate | None = None  # one that came before any odometry, and may not come again
        self.velocity = (0.0, 0.0)
        self.jumps = 0

    @property
    def odometry(self) -> Sample | None:
        """The latest."""
        return self._track.latest

    @property
    def has_rival(self) -> bool:
        """Whether the pose has jumped, and the reading from before the jump may still be the right one."""
        return self._rival is not None

    def hear(self, io: StepIO) -> None:
        """Takes the odometry and the poses among a step's inputs."""
        odom = io.latest(topics.ODOM)
        if odom is not None:
            self.hear_odometry(odom)
        matched = io.latest(topics.MATCHED_POSE)
        if matched is not None:
            self.hear_match(matched)
        pose = io.latest(topics.POSE) or self._early
        if pose is not None:
            self.hear_pose(pose)
        origin = io.latest(topics.ODOM_ORIGIN)
        if origin is not None:
            self.hear_pose(origin, of_origin=True)

    def hear_odometry(self, odom: Odometry) -> None:
        """Takes what is new and finite, and ignores the rest, which then shows as staleness."""
        last = self.odometry
        sample = self._track.hear(odom)
        if sample is None:
            return
        origin = self._robot.odometry_only
        if last is None and origin:
            self.fix = Fix(Reading(compose(origin, sample.pose), self._robot.pose_error, 0.0), sample)
        elif last and sample.leaps > last.leaps:
            self.fix = self._rival = self._outside = None
            self._complaint = because(Cause.ODOMETRY_LOST if origin else Cause.ODOMETRY_LEAPT)
        self.velocity = sample.velocity
        if self._outside:
            self._stated.note_silence(sample.time - self._outside[1].time)
            self._restate()

    def hear_pose(self, estimate: PoseEstimate, *, of_origin: bool = False) -> None:
        """An outside localiser's. The pose is the robot's, or that of odometry's origin, as tf gives it."""
        self._early = None
        latest = self.odometry
        if latest is None and not of_origin:
            self._early = estimate
        stamp = time_of(estimate)
        if self._robot.odometry_only or latest is None or stamp <= self._stamp or not self._is_sound(estimate):
            return
        odometry = self._odometry_for(stamp, latest, of_origin=of_origin)
        if odometry is None:
            self._hear_kept_pose(estimate, latest, of_origin=of_origin)
            return
        self._stamp = stamp
        self._is_kept = False
        pose = pose_of(estimate)
        # AMCL and slam_toolbox send their transform again and again, and only a change is news.
        is_repeated = of_origin and self._outside is not None and self._outside[0] == pose
        if of_origin:  # with no covariance to go by, the cautious kind is assumed from the start
            self._stated.note_silence(math.inf)
        if not is_repeated:
            self._note_word(pose, odometry)
        if odometry.time - self._matched_at < MATCH_PATIENCE:
            return
        if is_repeated and self.fix and self.fix.deviations:
            if self._words <= STATIC_WORDS:  # or it is a localiser that has frozen, and counts as silent
                self._heard = odometry
            return
        if of_origin:
            pose = compose(pose, odometry.pose)
        deviations = stated_deviations(estimate)
        self._adopt(Fix(self._reading(pose, self._stated.errors(deviations)), odometry, deviations))

    def hear_match(self, estimate: PoseEstimate) -> None:
        """Musher's own localiser speaks only while it is surer than an outside one, and agrees with it."""
        stamp = time_of(estimate)
        if stamp <= self._matched_at or not self._is_sound(estimate) or not self._track.covers(stamp):
            return
        self._matched_at = stamp
        metres, radians = stated_deviations(estimate)
        self._adopt(Fix(self._reading(pose_of(estimate), (SIGMAS * metres, SIGMAS * radians)), self._track.at(stamp)))

    def accept(self) -> None:
        """The operator vouches for the pose as it stands."""
        self._rival = None
        self._doubted_at = -math.inf
        latest = self.odometry
        if latest and self.fix and (self._robot.odometry_only or self._heard is not self.fix.odometry):
            # Nothing has corrected odometry since, so the operator's word is the next best thing.
            reading = replace(self.fix.reading, pose=self._carried(self.fix, latest).pose)
            self.fix = replace(self.fix, reading=reading, odometry=latest)

    def dismiss_jump(self) -> None:
        """The jump was a correction that others bear out."""
        self._rival = None

    def fault(self, now: float) -> Reason | None:
        """Why the pose cannot be trusted now, if it cannot."""
        latest = self.odometry
        if latest is None or now - latest.time > MAX_ODOM_AGE:
            return self._track.complaint or because(Cause.ODOMETRY_MISSING)
        if self.fix is None or self._is_outdated(latest):
            return self._complaint or because(Cause.POSE_MISSING)
        error = self._carried(self.fix, latest).error
        if error > MAX_ERROR:
            return because(Cause.POSE_UNSURE, metres=round(error))
        return None

    def pose_at(self, time: float) -> Pose2D | None:
        """The localiser's pose, carried to that time by odometry."""
        if self.fix is None:
            return None
        return compose(self.fix.reading.pose, relative(self.fix.odometry.pose, self._track.at(time).pose))

    def odometry_at(self, time: float) -> Pose2D:
        """In odometry's own frame. There must have been a sample."""
        return self._track.at(time).pose

    def readings(self, time: float) -> list[Reading]:
        """The localiser's, and after a jump also the one that odometry gives."""
        if self.fix is None:
            return []
        sample = self._track.at(time)
        own = self._carried(self.fix, sample)
        doubt = self._doubt_at(time)
        if doubt:
            own = replace(own, error=own.error + doubt)
        if self._rival:
            return [own, self._carried(self._rival, sample)]
        return [own]

    def _is_sound(self, estimate: PoseEstimate) -> bool:
        frame = frame_name(estimate.header.frame_id)
        flaw = flaw_of(
            pose_of(estimate),
            stated_deviations(estimate),
            not_finite=Cause.POSE_NOT_FINITE,
            no_heading=Cause.POSE_NO_HEADING,
        )
        if frame != self._robot.map_frame:
            flaw = because(Cause.POSE_IN_WRONG_FRAME, frame=frame, expected=self._robot.map_frame)
        self._complaint = flaw or self._complaint
        return flaw is None

    def _odometry_for(self, stamp: float, latest: Sample, *, of_origin: bool) -> Sample | None:
        """At the moment when a pose with this stamp was true, if that is known."""
        if of_origin:  # localisers date their transform ahead
            if abs(stamp - latest.time) < 2 * MAX_POSE_AGE:
                return latest
            return None
        if self._track.covers(stamp):
            return self._track.at(stamp)
        return None

    def _hear_kept_pose(self, estimate: PoseEstimate, latest: Sample, *, of_origin: bool) -> None:
        """AMCL keeps its last pose for whoever starts later. After more motion it would have given another."""
        has_stood = max(latest.driven, latest.turned) < LEAST_MOTION and not latest.leaps
        if self._is_kept:  # a second old pose is a localiser whose clock is wrong
            self.fix = None
            self._is_kept = False
        elif (
            self._outside is None
            and self.fix is None
            and has_stood
            and not of_origin
            and time_of(estimate) < latest.time
        ):
            self._is_kept = True
            self._stamp = time_of(estimate)
            self._note_word(pose_of(estimate), latest)
            metres, radians = stated_deviations(estimate)
            deviations = metres + KEPT_DEVIATIONS[0], radians + KEPT_DEVIATIONS[1]
            self._adopt(Fix(self._reading(pose_of(estimate), self._stated.errors(deviations)), latest, deviations))

    def _note_word(self, pose: Pose2D, odometry: Sample) -> None:
        if self._outside:
            then = self._outside[1]
            self._stated.note_pose(
                odometry.driven - then.driven, odometry.turned - then.turned, odometry.time - then.time
            )
        self._outside = pose, odometry
        self._words += 1

    def _restate(self) -> None:
        """The same pose may be surer, or less so, now that the localiser's kind is known."""
        fix = self.fix
        if fix and fix.deviations:
            reading = self._reading(fix.reading.pose, self._stated.errors(fix.deviations))
            if reading != fix.reading:
                self.fix = replace(fix, reading=reading)

    def _reading(self, pose: Pose2D, errors: Errors) -> Reading:
        return Reading(pose, max(errors[0], self._robot.pose_error), errors[1])

    def _adopt(self, fix: Fix) -> None:
        before = self.fix
        self.fix = fix
        self._heard = fix.odometry
        self._complaint = None
        if before is None:
            return
        expected = self._carried(before, fix.odometry)
        step = self._apart(expected, fix.reading)
        within_error = self._allowance(expected, fix.reading)
        if step <= within_error:
            return
        allowed = within_error + self._robot.slide(fix.odometry.turned - before.odometry.turned)
        doubt = self._doubt_at(fix.odometry.time)
        if step <= allowed or self._fell_short(before.reading, expected, fix.reading, allowed):
            if step - within_error > doubt:  # the wheels may have slipped so far, but the pose may also have stepped
                self._doubt = step - within_error
                self._doubted_at = fix.odometry.time
            return
        rival = self._rival and self._carried(self._rival, fix.odometry)
        if rival and self._apart(rival, fix.reading) <= min(2 * self._allowance(rival, fix.reading), step):
            self._rival = None  # the localiser has come back
        elif step > 2 * allowed + min(2 * doubt, RESTLESS):
            self._rival = self._rival or before
            self.jumps = self.jumps + 1
        else:
            self._doubt = max(step, doubt)
            self._doubted_at = fix.odometry.time

    def _doubt_at(self, time: float) -> float:
        """A localiser that has shown itself restless is that much less sure, and may step that much further."""
        if time - self._doubted_at < DOUBT_TIME:
            return self._doubt
        return 0.0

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

    def _is_outdated(self, latest: Sample) -> bool:
        """By odometry's clock, which is also the one by which the localiser's kind is told."""
        then = self._heard
        if then is None:  # on odometry alone
            return False
        moved = latest.driven - then.driven
        most = self._robot.max_unlocalised
        if self._stated.waits_for_motion and self.fix and self.fix.deviations:
            most += LONGEST_WAIT  # and no turn counts, since slam_toolbox sleeps through one on the spot
        else:
            moved = max(moved, (latest.turned - then.turned) * self._robot.footprint.radius)
        return latest.time - then.time > MAX_POSE_AGE and moved >= most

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
