"""Finds the stretches of a bag in which nobody can say where the robot was."""

import math
from dataclasses import dataclass

from musher.base.geometry import distance
from musher.base.messages import standard
from musher.base.messages.world import Pose2D
from musher.recording.bag.reader import Recorded

MAX_UNSEEN = 1.0  # seconds
MAX_STRIDE = 1.0  # metres; the way between two poses that are no further apart is taken to be straight
MISSED_A_POSE = 0.25  # seconds; a longer stride in less time is the localiser correcting itself
STANDING = 0.3  # metres; AMCL says nothing until the robot has moved 0.25 m
ODOMETRY_PERIOD = 0.2  # it is decoded no more often than this
COMMAND_LIFE = 0.5  # seconds for which a base follows a command


@dataclass(frozen=True)
class Unseen:
    """A stretch with no pose, on the robot's clock."""

    start: float
    end: float


@dataclass(frozen=True)
class _Fix:
    time: float
    logged: float  # the recorder's clock, which unlike the stamps is the same for every topic
    pose: Pose2D


def is_finite(pose: Pose2D) -> bool:
    """Whether it is a pose at all."""
    return math.isfinite(pose.x + pose.y + pose.yaw)


class PoseCoverage:
    """A stretch without poses does not count if odometry, or failing that the commands, show that the robot stood.

    `may_be_quiet` is for a localiser's own topic, which need not speak while the robot stands.
    """

    def __init__(self, *, may_be_quiet: bool) -> None:
        self._may_be_quiet = may_be_quiet
        self._unseen: list[Unseen] = []
        self._last: _Fix | None = None
        self._began, self._ended = math.inf, -math.inf
        self._odometry: _Fix | None = None
        self._command: tuple[float, float] | None = None  # when it was logged, and its speed
        self._start_afresh()

    @property
    def last_seen(self) -> float:
        """The time of the latest pose."""
        return self._last.time if self._last else -math.inf

    @property
    def duration(self) -> float:
        """For how long the robot was heard from at all."""
        return self._ended - self._began

    def hear(self, recorded: Recorded) -> None:
        """Takes a scan, odometry or a command: each shows that the robot was running, and the last two how it moved."""
        logged, kind = recorded.time, recorded.topic.type
        self._extend(logged)
        if kind is standard.Odometry:
            if self._odometry is None or abs(logged - self._odometry.logged) >= ODOMETRY_PERIOD:
                self._hear_odometry(logged, standard.pose_of(recorded.decode()))
        elif kind in (standard.Twist, standard.TwistStamped):
            message = recorded.decode()
            twist = message if kind is standard.Twist else message.twist
            if self._command:
                then, speed = self._command
                self._commanded += speed * min(abs(logged - then), COMMAND_LIFE)
            self._command = logged, math.hypot(twist.linear.x, twist.linear.y)

    def see(self, time: float, logged: float, pose: Pose2D) -> None:
        """Takes the robot's pose in the map, which may be NaN."""
        self._extend(logged)
        if not is_finite(pose):
            self._has_nan = True
            return
        fix = _Fix(time, logged, pose)
        if self._last is None:
            if not self._stood_throughout(self._began, logged):
                self._unseen.append(Unseen(time - (logged - self._began), time))
        elif not self._can_be_bridged(self._last, fix):
            self._unseen.append(Unseen(self._last.time, time))
        self._last = fix
        self._start_afresh()

    def unseen(self) -> list[Unseen]:
        """Once the whole bag has been read."""
        last = self._last
        if last is None or self._stood_throughout(last.logged, self._ended):
            return self._unseen
        return [*self._unseen, Unseen(last.time, last.time + self._ended - last.logged)]

    def _start_afresh(self) -> None:
        """What follows is about the stretch since the last pose."""
        self._has_nan = False
        self._anchor = self._odometry
        self._strayed = self._commanded = self._odometry_silence = 0.0

    def _extend(self, logged: float) -> None:
        self._began, self._ended = min(self._began, logged), max(self._ended, logged)

    def _hear_odometry(self, logged: float, pose: Pose2D) -> None:
        if not is_finite(pose):
            return
        self._odometry_silence = self._longest_odometry_silence(logged)
        self._odometry = _Fix(logged, logged, pose)
        self._anchor = self._anchor or self._odometry
        self._strayed = max(self._strayed, distance(self._anchor.pose, pose))

    def _longest_odometry_silence(self, until: float) -> float:
        return max(self._odometry_silence, until - (self._odometry.logged if self._odometry else self._began))

    def _odometry_stayed_within(self, reach: float, until: float) -> bool:
        return self._strayed <= reach and self._longest_odometry_silence(until) <= MAX_UNSEEN + ODOMETRY_PERIOD

    def _stood_throughout(self, start: float, end: float) -> bool:
        """For the bag's two ends, where there is a pose on one side only."""
        if end - start <= MAX_UNSEEN:
            return True
        if self._has_nan:
            return False
        if self._odometry:
            return self._odometry_stayed_within(STANDING, end)
        return self._may_be_quiet and self._command is not None and self._commanded <= STANDING

    def _can_be_bridged(self, before: _Fix, after: _Fix) -> bool:
        lasted, stride = after.time - before.time, distance(before.pose, after.pose)
        if stride > MAX_STRIDE:
            return lasted <= MISSED_A_POSE and not self._has_nan
        if lasted <= MAX_UNSEEN:
            return True
        if self._has_nan:
            return False
        if self._odometry:
            return self._odometry_stayed_within(stride + STANDING, after.logged)
        return self._may_be_quiet and self._commanded <= stride + STANDING
