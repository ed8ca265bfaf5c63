"""What a route must keep clear of, and by how much."""

import math

import numpy as np

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, advance, to_local, unpack
from musher.base.messages.control import Leg
from musher.base.messages.world import Obstacles, Point2D, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.lidar_views import on_the_rim
from musher.navigation.margins import margin_for
from musher.site.keepout import Window

COMFORT = 0.35
SPACING = 0.05
TURN_SPACING = 0.08
NEARBY = 2.0
OVERDUE = 5.0  # seconds without a return
IN_SIGHT = 0.5  # seconds since its last return, within which a point is still being seen


def swing_of(robot: RobotProfile) -> float:
    """How far from its sides the robot needs room to turn on the spot."""
    return robot.footprint.radius - min(robot.footprint.left, robot.footprint.right) + margin_for(robot)


def obstacle_points(
    obstacles: Obstacles, robot: RobotProfile, pose: Pose2D, seen_since: float = -math.inf, nearby: float = NEARBY
) -> Floats:
    """The remembered returns, less those under the robot, and those beyond `nearby` unseen since the given time."""
    points = unpack(obstacles.points)
    local = to_local(pose, points)
    gaps = robot.footprint.squared_gaps(local[:, 0], local[:, 1])
    # A map that does not change is seldom sent, so it may be older than `seen_since`.
    current = (obstacles.time - obstacles.ages >= seen_since) | (obstacles.ages < IN_SIGHT)
    if math.isfinite(seen_since):
        # The outermost ray marks points that no ray can clear, since none passes on their other side.
        current &= (obstacles.ages < OVERDUE) | ~on_the_rim(robot, local)
    return points[(gaps > 0) & (current | (gaps < nearby**2))]


def sample(leg: Leg) -> Floats:
    """Poses along a leg, both ends included. The yaw runs on from the start's without wrapping."""
    steps = max(1, math.ceil(abs(leg.length) / SPACING), math.ceil(abs(leg.turn) / TURN_SPACING))
    share = np.linspace(0.0, 1.0, steps + 1)
    turned = leg.turn * share
    chord, course = leg.length * share * np.sinc(turned / math.tau), leg.start.yaw + turned / 2
    x, y = leg.start.x + chord * np.cos(course), leg.start.y + chord * np.sin(course)
    return np.column_stack((x, y, leg.start.yaw + turned))


def end_of(leg: Leg) -> Pose2D:
    """The pose in which a leg ends."""
    return advance(leg.start, leg.length, leg.turn)


def clearance(footprint: Footprint, leg: Leg, points: Floats, most: float = COMFORT) -> float:
    """The least distance between the points and the ground that the leg sweeps, up to `most`."""
    if leg.turn:
        poses = sample(leg)
        gaps = footprint.clearances(poses, points[footprint.within_reach(poses, points, most)], most)
        return float(gaps.min(initial=most))
    local = to_local(advance(leg.start, leg.length / 2, 0.0), points)
    swept = footprint.swept(leg.length)
    return math.sqrt(swept.squared_gaps(local[:, 0], local[:, 1], most).min(initial=most**2))


def window_round(a: Pose2D | Point2D, b: Pose2D | Point2D, pad: float) -> Window:
    """The box round two points, with `pad` metres on every side."""
    return min(a.x, b.x) - pad, min(a.y, b.y) - pad, max(a.x, b.x) + pad, max(a.y, b.y) + pad
