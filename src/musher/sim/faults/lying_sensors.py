"""Faults in which a sensor goes on speaking, under fresh stamps, and says what is not so."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from musher.base.geometry import compose, relative
from musher.base.messages import standard
from musher.base.messages.simulation import Fault
from musher.base.messages.standard import LaserScan, Odometry, PoseEstimate, pose_of, time_of, velocity_of
from musher.base.messages.world import Pose2D

REMEMBERED_POSES = 400  # 10 s of the stand-in base's


class LyingLocaliser:
    """The faults of the pose."""

    def __init__(self) -> None:
        self._poses: deque[tuple[float, Pose2D]] = deque(maxlen=REMEMBERED_POSES)
        self._onsets: dict[Fault, tuple[float, Pose2D]] = {}

    def tell(self, estimate: PoseEstimate, faults: Sequence[Fault]) -> PoseEstimate:
        """The estimate as the faults in force change it."""
        time, pose = time_of(estimate), pose_of(estimate)
        self._poses.append((time, pose))
        self._onsets = {fault: self._onsets.get(fault, (time, pose)) for fault in faults}
        for fault, (began, first) in self._onsets.items():
            match fault.name:
                case "pose_frozen":
                    estimate = _placed_at(estimate, first)
                case "position_frozen":
                    estimate = _placed_at(estimate, replace(first, yaw=pose.yaw))
                case "pose_scaled":
                    x, y = first.x + fault.size * (pose.x - first.x), first.y + fault.size * (pose.y - first.y)
                    estimate = _placed_at(estimate, Pose2D(x, y, pose.yaw))
                case "pose_late":
                    estimate = _placed_at(estimate, self._pose_at(max(time - fault.size, began)))
                case "pose_no_quaternion":
                    estimate = replace(estimate, pose=standard.without_rotation(estimate.pose))
        return estimate

    def _pose_at(self, time: float) -> Pose2D:
        return next(pose for then, pose in self._poses if then >= time - 1e-6)


class LyingOdometry:
    """What it has miscounted stays miscounted when the fault ends, as with real encoders."""

    def __init__(self, start_yaw: float) -> None:
        self._start_yaw = start_yaw
        self._last: tuple[Pose2D, Pose2D] | None = None  # the honest pose, and the one that was told

    def tell(self, odom: Odometry, faults: Sequence[Fault]) -> Odometry:
        """The odometry as the faults in force change it."""
        honest, (linear, angular) = pose_of(odom), velocity_of(odom)
        sizes = {fault.name: fault.size for fault in faults}
        counted = 0.0 if "odom_frozen" in sizes else sizes.get("odom_scaled", 1.0)
        before, told = self._last or (honest, honest)
        if counted != 1 or told is not before:
            step = relative(before, honest)
            told = compose(told, Pose2D(counted * step.x, counted * step.y, counted * step.yaw))
            odom = standard.odometry(time_of(odom), odom.header.frame_id, told, counted * linear, counted * angular)
        else:
            told = honest
        self._last = honest, told
        if "odom_no_quaternion" in sizes:
            odom = replace(odom, pose=standard.without_rotation(odom.pose))
        if "twist_zero" in sizes or "twist_scaled" in sizes:
            share = sizes.get("twist_scaled", 0.0)
            odom = replace(odom, twist=replace(odom.twist, twist=standard.twist(share * linear, share * angular)))
        if "twist_wrong_frame" in sizes:
            heading = self._start_yaw + honest.yaw
            twist = standard.twist(linear * math.cos(heading), angular)
            twist.linear.y = linear * math.sin(heading)
            odom = replace(odom, twist=replace(odom.twist, twist=twist))
        return odom


class LyingLidar:
    """The faults of the scan."""

    def __init__(self) -> None:
        self._frozen: LaserScan | None = None

    def tell(self, scan: LaserScan, faults: Sequence[Fault]) -> LaserScan:
        """The scan as the faults in force change it."""
        names = {fault.name for fault in faults}
        self._frozen = (self._frozen or scan) if "scan_frozen" in names else None
        if "scan_nan" in names:
            return replace(scan, ranges=np.full_like(scan.ranges, np.nan))
        if "scan_zeros" in names:
            return replace(scan, ranges=np.zeros_like(scan.ranges))
        return replace(self._frozen, header=scan.header) if self._frozen else scan


def _placed_at(estimate: PoseEstimate, pose: Pose2D) -> PoseEstimate:
    return replace(estimate, pose=replace(estimate.pose, pose=standard.pose_estimate(0.0, pose, 0.0, 0.0).pose.pose))
