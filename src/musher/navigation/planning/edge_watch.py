"""Watches whether the route ahead still keeps the margin from the site's edges that the guard demands."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, advance, to_local, unpack
from musher.base.messages.causes import Cause
from musher.base.messages.control import RouteRequest
from musher.base.messages.reasons import Ground, GroundKind, Reasons, because
from musher.base.messages.world import Obstacles, Percepts, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.lidar_views import RIM, in_view
from musher.navigation.margins import Doubt
from musher.navigation.planning.hazards import SPACING, window_round
from musher.navigation.unconfirmed_walls import unconfirmed_walls
from musher.safety.hazards import filled_in
from musher.site.keepout import Keepout
from musher.site.rules.site_rules import SiteRules

PERIOD = 0.4  # what is wrong at two looks in a row is no flicker
MEMORY = 2.0  # seconds, of which a route allows for the worst error
LOOK_AHEAD = 3.0  # seconds at top speed; by the time that the robot is further on, the error may be less
ALLOWANCE = 0.015
STEERING_SHARES = (1.0, 0.6, 0.35, 0.2, 0.1, 0.05, 0.02, 0.0)
STEERING_SLACK = 1.3  # the pose will have wandered by the time that the guard judges
TIMES = (0.05, 0.2, 0.6)  # seconds, at which a command is tried


@dataclass(frozen=True, eq=False)
class _NearEdges:
    """The site's edges round the robot, and the guard's margin from them."""

    points: Floats
    of_walls: NDArray[np.bool_]
    margin: float


class EdgeWatch:
    """Remembers the pose's recent errors, and the one that the route was planned for."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._recent: deque[Percepts] = deque()
        self._latest: Percepts | None = None
        self._planned_for = Doubt.of(robot)
        self._near: _NearEdges | None = None
        self._looked_at = -math.inf
        self._was_wrong = False

    def hear(self, percepts: Percepts) -> None:
        """Call it in every slice."""
        if not percepts.fault:
            self._latest = percepts
        if percepts.pose_error or percepts.yaw_error:
            self._recent.append(percepts)
        while self._recent and not 0 <= percepts.time - self._recent[0].time <= MEMORY:
            self._recent.popleft()

    def with_error(self, request: RouteRequest, more: float) -> RouteRequest:
        """The request, with the error that its route is to allow for: the pose's own, and so many metres `more`."""
        pose_error = max((each.pose_error for each in self._recent), default=0.0)
        if more:
            pose_error = max(pose_error, self._robot.pose_error) + more
        yaw_error = max((each.yaw_error for each in self._recent), default=0.0)
        request = replace(request, pose_error=pose_error, yaw_error=yaw_error)
        self._planned_for = Doubt.of(self._robot, request)
        self._was_wrong = False
        return request

    @property
    def has_improved(self) -> bool:
        """Whether the pose now needs less margin than the latest request allowed for."""
        return Doubt.of(self._robot, self._latest).growth < self._planned_for.growth

    def objection(
        self, percepts: Percepts, rules: SiteRules, obstacles: Obstacles, ahead: Floats, narrow: bool
    ) -> Reasons:
        """Why the poses `ahead` need planning again, if they do. With a good pose, only `narrow` ones can."""
        if not (narrow or self._recent):
            self._near = None
            return ()
        if 0 <= percepts.time - self._looked_at < PERIOD:
            return ()
        self._looked_at = percepts.time
        keepout = rules.forbidden(percepts.time, percepts.pose)
        doubt = Doubt.of(self._robot, percepts)
        reach = self._robot.footprint.radius + doubt.margin + 2 * PERIOD * self._robot.max_linear
        edges, owners = keepout.edges(window_round(percepts.pose, percepts.pose, reach))
        self._near = _NearEdges(edges, keepout.of_walls(edges, owners), doubt.guard_margin)
        poses = ahead[: round((1 + LOOK_AHEAD * self._robot.max_linear) / SPACING) : 2]
        reasons = self._what_is_wrong(keepout, doubt, percepts, obstacles, poses)
        was_wrong = self._was_wrong
        self._was_wrong = bool(reasons)
        if was_wrong:
            return reasons
        return ()

    def steering(self, pose: Pose2D, linear: float, angular: float) -> float:
        """As much of `angular` as the guard will allow: within its margin, it stops any that swings the tail nearer."""
        near = self._near
        if near is None or not linear:
            return angular
        local = to_local(pose, near.points)
        is_seen = near.of_walls & np.any([in_view(lidar, local, -RIM) for lidar in self._robot.lidars], axis=0)
        points = local[~is_seen]
        footprint = self._robot.footprint
        now = footprint.clearances(np.zeros((1, 3)), points)[0]
        if not 0 < now < near.margin:
            return angular
        points = filled_in(points, footprint, near.margin)
        now = footprint.clearances(np.zeros((1, 3)), points)[0]
        for share in STEERING_SHARES:
            steps = [advance(Pose2D(), linear * time, angular * share * STEERING_SLACK * time) for time in TIMES]
            if footprint.clearances(np.array([(at.x, at.y, at.yaw) for at in steps]), points).min() >= now - 1e-7:
                return angular * share
        return angular  # straight on is no better

    def _what_is_wrong(
        self, keepout: Keepout, doubt: Doubt, percepts: Percepts, obstacles: Obstacles, poses: Floats
    ) -> Reasons:
        margin = doubt.guard_margin + ALLOWANCE
        if doubt.guard_margin > self._planned_for.guard_margin + ALLOWANCE:
            reach = self._robot.footprint.radius + doubt.margin
            left, bottom = poses[:, :2].min(axis=0) - reach
            right, top = poses[:, :2].max(axis=0) + reach
            edges, owners = keepout.edges((left, bottom, right, top))
            if self._gaps(poses, edges[~keepout.of_walls(edges, owners)], margin).min() < margin:
                return [because(Cause.DOUBT_OUTGREW_ROUTE, metres=doubt.error)]
        walls = unconfirmed_walls(self._robot, keepout, doubt, [percepts.pose], unpack(obstacles.points))
        gaps = self._gaps(poses, walls, margin)
        if gaps.min() < min(margin, gaps[0] - 0.01):  # as with the guard, one that is near already may stay so
            return [because(Cause.TOO_NEAR_GROUND, Ground(GroundKind.WALL), margin=doubt.guard_margin)]
        return ()

    def _gaps(self, poses: Floats, points: Floats, margin: float) -> Floats:
        footprint = self._robot.footprint
        return footprint.clearances(poses, points[footprint.within_reach(poses, points, margin)], 2 * margin)
