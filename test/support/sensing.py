"""Sensor readings for a guard that is tested by itself."""

import math
from dataclasses import replace

import numpy as np

from musher.base.messages.control import Proposal
from musher.base.messages.standard import LaserScan, header, odometry, pose_estimate
from musher.base.messages.world import Point2D, Pose2D, Site, Zone

PIT = Site(zones=[Zone("pit", [Point2D(2, 0)], 0.5)])
HOME = Pose2D()


def scan(time, ranges=None, first=-2.356, step=4.712 / 540):
    ranges = np.full(541, np.inf) if ranges is None else ranges
    return LaserScan(header(time, "lidar"), first, -first, step, 0, 0, 0.06, 30, np.float32(ranges), np.float32([]))


def sensing(guard, time=1.0, pose=HOME, velocity=(0.0, 0.0), sweep=None, odom=None, deviation=0.01):
    guard.sensors.update(
        sweep or scan(time), odometry(time, "odom", odom or pose, *velocity), pose_estimate(time, pose, deviation, 0.0)
    )
    return guard


def having_looked_round(guard, pose=HOME):
    """So that the ground behind it has been seen."""
    for time, turn in ((0.0, math.pi), (0.5, math.pi / 2)):
        turned = replace(pose, yaw=pose.yaw + turn)
        sensing(guard, time, turned).judge(time, None)
    return guard


def drive(time, linear, angular=0.0):
    return Proposal(time, "planning", "follow_route", linear, angular)
