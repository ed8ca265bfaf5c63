"""A pose with its covariance, carried forward by odometry and narrowed by measurements."""

import math
from dataclasses import dataclass, replace

import numpy as np

from musher.base.geometry import Floats, compose, wrap
from musher.base.messages import standard
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.safety.cross_checks.pose_check import TURN_DRIFT
from musher.sensing.stated_error import SIGMAS

DRIFT_ALLOWED = 2.0  # times the profile's `odometry_drift`, since nothing else covers slip where there are no walls
_PLANE = np.ix_((0, 1, 5), (0, 1, 5))  # x, y and yaw in ROS's covariance
STILL_USEFUL = 0.25  # a measurement is taken if it has this share of the information that the estimate has


@dataclass(frozen=True, eq=False)
class Estimate:
    """The covariance is over x, y and yaw, in the map frame."""

    pose: Pose2D
    covariance: Floats

    @classmethod
    def within(cls, pose: Pose2D, metres: float, radians: float) -> "Estimate":
        """One whose errors are at most these."""
        return cls(pose, np.diag(np.square([metres, metres, radians])) / SIGMAS**2)

    @property
    def error(self) -> float:
        """The most, in metres."""
        (xx, xy), (_, yy) = self.covariance[:2, :2].tolist()
        return SIGMAS * math.sqrt((xx + yy) / 2 + math.hypot((xx - yy) / 2, xy))

    @property
    def yaw_error(self) -> float:
        """The most, in radians."""
        return SIGMAS * math.sqrt(self.covariance[2, 2])

    def message(self, time: float, frame: str) -> standard.PoseEstimate:
        """As ROS has it."""
        message = standard.pose_estimate(time, self.pose, 0.0, 0.0)
        message.pose.covariance.reshape(6, 6)[_PLANE] = self.covariance
        return replace(message, header=standard.header(time, frame))

    def moved(self, step: Pose2D, robot: RobotProfile) -> "Estimate":
        """After a step of odometry. Its errors are mostly bias, so deviations add up, and not variances."""
        pose = compose(self.pose, step)
        lever = np.array([[1, 0, self.pose.y - pose.y], [0, 1, pose.x - self.pose.x], [0, 0, 1]])
        cos = math.cos(pose.yaw)
        sin = math.sin(pose.yaw)
        to_robot = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        covariance = to_robot @ lever @ self.covariance @ lever.T @ to_robot.T
        length = math.hypot(step.x, step.y)
        drift = robot.odometry_drift
        errors = DRIFT_ALLOWED * drift * length, robot.slide(step.yaw), drift * (TURN_DRIFT * abs(step.yaw) + length)
        added = np.array(errors) / SIGMAS
        covariance += np.diag(2 * np.sqrt(np.diag(covariance)) * added + added**2)
        return Estimate(pose, to_robot.T @ covariance @ to_robot)

    def improved_by(self, measured: Pose2D, information: Floats, least_gain: float = STILL_USEFUL) -> "Estimate":
        """In each direction, the better of the estimate and the measurement.

        A Kalman filter would add their information. But one scan after another meets the same errors of the map, so
        it would grow ever surer and no more right.
        """
        root = np.linalg.cholesky(self.covariance)
        gains, directions = np.linalg.eigh(root.T @ information @ root)
        axes = root @ directions  # along each, the estimate has a variance of 1
        taken = gains > least_gain
        shift = axes @ (np.linalg.solve(axes, offset(self.pose, measured)) * taken)
        variances = 1 / np.where(taken, gains, 1.0)
        return Estimate(shifted(self.pose, shift), axes * variances @ axes.T)


def offset(origin: Pose2D, pose: Pose2D) -> Floats:
    """From one pose to another, as x, y and yaw in the map frame."""
    return np.array([pose.x - origin.x, pose.y - origin.y, wrap(pose.yaw - origin.yaw)])


def shifted(pose: Pose2D, by: Floats) -> Pose2D:
    """The inverse of `offset`."""
    x, y, yaw = by.tolist()
    return Pose2D(pose.x + x, pose.y + y, wrap(pose.yaw + yaw))
