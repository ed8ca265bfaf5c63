"""Runs the guard over another robot's scans and commands, to show where it would have stepped in."""

import math
from dataclasses import replace

from musher.base.geometry import advance, relative
from musher.base.messages import standard
from musher.base.messages.control import Proposal
from musher.base.messages.decisions import Rule
from musher.base.messages.world import Pose2D, Site
from musher.base.robot_profile import RobotProfile
from musher.explain.sentences import words
from musher.recording.analysis.locating import Locator
from musher.recording.analysis.timeline import Span
from musher.recording.bag.reader import Recorded
from musher.safety.guard import Guard

PERIOD = 0.19
MAX_AGE = 0.5


class Shadow:
    """It looks five times a second. The robot drove on regardless, so each span stands by itself."""

    def __init__(self, robot: RobotProfile, site: Site, locator: Locator) -> None:
        self.spans: list[Span] = []
        self._robot, self._site, self._locator = robot, site, locator
        self._guard: Guard | None = None
        self._command: Recorded | None = None
        self._located: tuple[float, Pose2D, tuple[float, float]] | None = None
        self._judged_at = -math.inf
        self._open: Span | None = None

    def locate(self, time: float, pose: Pose2D) -> None:
        """Takes the robot's pose in the map."""
        velocity = self._locator.velocity or (0.0, 0.0)
        if self._located and not self._locator.velocity and time > self._located[0]:
            step, elapsed = relative(self._located[1], pose), time - self._located[0]
            velocity = step.x / elapsed, step.yaw / elapsed
        self._located = time, pose, velocity

    def hear(self, recorded: Recorded) -> None:
        """Takes a scan or a velocity command."""
        if recorded.topic.type is not standard.LaserScan:
            self._command = recorded
            return
        time = recorded.stamp() or recorded.time
        if self._command and self._located and abs(time - self._judged_at) >= PERIOD:
            self._judged_at = time
            self._judge(time, recorded, self._command, *self._located)

    def _judge(
        self,
        time: float,
        scanned: Recorded,
        commanded: Recorded,
        then: float,
        pose: Pose2D,
        velocity: tuple[float, float],
    ) -> None:
        message = commanded.decode()
        twist = getattr(message, "twist", message)
        rule = Rule.NONE
        if (twist.linear.x or twist.angular.z) and scanned.time - commanded.time < MAX_AGE:
            scan, ahead = scanned.decode(), min(max(time - then, 0.0), 2 * MAX_AGE)
            guard, pose = self._guard or self._mounted(scan), advance(pose, velocity[0] * ahead, velocity[1] * ahead)
            scan = replace(scan, header=standard.header(time, ""))
            guard.sensors.update(
                scan, standard.odometry(time, "odom", pose, *velocity), standard.pose_estimate(time, pose, 0, 0)
            )
            verdict = guard.judge(time, Proposal(time, "", "", twist.linear.x, twist.angular.z))
            rule = verdict.rule
        if (
            rule is not Rule.NONE
            and self._open
            and (self._open.subject, self._open.what) == (rule, f"would {verdict.choice}")
        ):
            self._open.end = time + PERIOD
        elif rule is not Rule.NONE:
            self._open = Span(
                "guard", str(rule), time, time + PERIOD, f"would {verdict.choice}", words(*verdict.reasons)
            )
            self.spans.append(self._open)
        else:
            self._open = None

    def _mounted(self, scan: standard.LaserScan) -> Guard:
        robot = replace(self._robot, odometry_only=None, map_frame="map")
        if at := self._locator.frames.within("base_link", scan.header.frame_id, Pose2D()):
            robot = replace(robot, lidar=replace(robot.lidar, x=at.x, y=at.y, yaw=at.yaw))
        self._guard = Guard(robot, self._site)
        return self._guard
