"""Finds the legs of a route: with every margin where it can, and by lining up with a gap where it must."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from musher.base.geometry import Floats, advance, distance, relative
from musher.base.messages.causes import Cause
from musher.base.messages.control import Leg, Motion, MotionKind
from musher.base.messages.reasons import Reason, Reasons, because
from musher.base.messages.world import Point2D, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.lidar_views import sees_behind
from musher.navigation.margins import Doubt, GrownKeepout, margin_for
from musher.navigation.planning.doorways import FROM_WALL, Doorway, Surroundings, doorway
from musher.navigation.planning.hazards import clearance, end_of, window_round
from musher.navigation.planning.lattice import CELL
from musher.navigation.planning.long_routes import LongRoute
from musher.navigation.planning.narrowest_passage import gap_to_pass, tightest_among
from musher.navigation.planning.navigation_mesh import is_large, mesh_for
from musher.navigation.planning.refusals import Refusal, too_narrow
from musher.navigation.planning.route_search import RouteSearch
from musher.navigation.planning.smoothing import pivot_to
from musher.navigation.planning.zone_escape import way_out
from musher.navigation.unconfirmed_walls import unconfirmed_walls
from musher.site.keepout import Keepout, Window

NO_POINTS = np.empty((0, 2))
NEAR_GOAL = 8.0  # metres
MAX_NESTING = 3  # of searches before and after a doorway, which allows for at least three doors in a row
WALL_SHARES = (1.0, 0.5)  # of the growth for the pose's doubt
DETOUR_SHARE = 1.3  # a way that is no longer than this, and DETOUR_METRES, is worth its wider margin from walls
DETOUR_METRES = 2.0


class Manoeuvres:
    """For one motion and one doubt of the pose. `returns` are what the lidars showed from the `viewpoints`."""

    def __init__(
        self,
        robot: RobotProfile,
        keepout: Keepout,
        motion: Motion,
        doubt: Doubt,
        viewpoints: Sequence[Pose2D] = (),
        returns: Floats = NO_POINTS,
    ) -> None:
        self.robot = robot
        self.keepout = keepout
        self.motion = motion
        self.doubt = doubt
        self._viewpoints = viewpoints
        self._returns = returns
        self._wary: dict[float, RouteSearch] = {}
        self._rough_ways: dict[Pose2D, Floats | None] = {}
        self.grown = keepout
        if doubt.growth:
            self.grown = GrownKeepout(keepout, doubt.growth, self._unconfirmed)
        self.search = RouteSearch(robot, self.grown, motion)
        self.refusal = Refusal(robot, keepout, self.grown, doubt, motion)
        self.passages: dict[Leg, Reason] = {}  # for each leg through a doorway, where and how narrow that is

    def route(self, start: Pose2D, lead: float, obstacles: Floats) -> list[Leg] | None:
        """One with the usual margins, that begins with `lead` metres straight on."""
        if self._is_long(start):
            return self._long_route(start, lead, obstacles)
        return self._warily(lambda search: search.route(start, lead, obstacles))

    def any_route(self, start: Pose2D, obstacles: Floats) -> list[Leg] | None:
        """By whatever means."""
        if self._is_long(start):
            if self._rough_way(start) is None:
                return None
            if legs := self._long_route(start, 0.0, obstacles):
                return legs
        legs = self._warily(lambda search: search.any_route(start, obstacles))
        if legs is not None or self.motion.kind == MotionKind.FACE:
            return legs
        return self._through_a_gap(start, self.motion.target, obstacles, MAX_NESTING)

    def eased(self, legs: list[Leg] | None, obstacles: Floats, begins_at: float) -> list[Leg] | None:
        """With curves for its sharp corners, unless it keeps other margins than the usual one."""
        if legs is None or self.doubt.growth or any(leg in self.passages for leg in legs):
            return legs
        return self.search.ease(legs, obstacles, begins_at)

    def way_out(
        self, start: Pose2D, obstacles: Floats, may_drive: Callable[[list[Leg]], bool] = bool
    ) -> list[Leg] | None:
        """For a robot that is across an edge, or within the margin of one."""
        return way_out(self.robot, self.keepout, self.grown, self.doubt, start, obstacles, may_drive)

    def why_too_narrow(self, start: Pose2D, obstacles: Floats) -> Reasons:
        """The gap that the obstacles leave, and the width needed, if that is what stops the robot."""
        goal = Point2D(self.motion.target.x, self.motion.target.y)
        for window in self.search.windows(start):
            edges = self.keepout.edges(window)[0]
            gap = tightest_among(
                np.concatenate((edges, _within(window, obstacles))), window, Point2D(start.x, start.y), goal
            )
            if gap is None:
                continue
            needed = self.robot.width + 2 * FROM_WALL
            unseen = np.hypot(*(self._unconfirmed - (gap.middle.x, gap.middle.y)).T).min(initial=math.inf)
            if unseen < gap.width:
                needed = self.robot.width + 2 * self.doubt.margin
            if reasons := too_narrow(gap, needed):
                return reasons
        return []

    def _is_long(self, start: Pose2D) -> bool:
        """A near goal is left to the lattice, unless the way to it is much longer than the straight line."""
        if self.motion.kind == MotionKind.FACE or not is_large(self.keepout) or self.search.time.has_aisles:
            return False
        if distance(start, self.motion.target) > NEAR_GOAL:
            return True
        rough = self._rough_way(start)
        return rough is not None and np.hypot(*np.diff(rough, axis=0).T).sum() > 2 * NEAR_GOAL

    def _rough_way(self, start: Pose2D) -> Floats | None:
        if start not in self._rough_ways:
            goal = Point2D(self.motion.target.x, self.motion.target.y)
            self._rough_ways[start] = mesh_for(self.robot, self.keepout).way(Point2D(start.x, start.y), goal)
        return self._rough_ways[start]

    def _long_route(self, start: Pose2D, lead: float, obstacles: Floats) -> list[Leg] | None:
        target = self.motion.target
        if self.grown.touching(self.robot.footprint, start) or self.grown.covering(target.x, target.y):
            return None
        rolling = [Leg(start, lead, 0.0)] if lead else []
        origin = end_of(rolling[0]) if rolling else start
        if not self.search.fits(
            rolling, self.search.hazards(window_round(start, origin, 0.0), obstacles), margin_for(self.robot)
        ):
            return None
        if straight := self.search.straight(start, rolling, obstacles):
            return straight
        rough = self._rough_way(origin)
        if rough is None:
            return None
        between = partial(self._between, obstacles=obstacles, nesting=MAX_NESTING)
        return LongRoute(self.robot, self.search, obstacles, between).along(rough, rolling, origin, target)

    @cached_property
    def _unconfirmed(self) -> Floats:
        return unconfirmed_walls(self.robot, self.keepout, self.doubt, self._viewpoints, self._returns)

    def _wary_searches(self) -> Iterator[RouteSearch]:
        """The guard keeps its full margin from the walls behind a lidar, so a route should too, as far as it can."""
        for share in WALL_SHARES:
            if share not in self._wary:
                grown = GrownKeepout(self.keepout, self.doubt.growth, self._unconfirmed, share * self.doubt.growth)
                self._wary[share] = RouteSearch(self.robot, grown, self.motion)
            yield self._wary[share]

    def _passes_near_a_wall(self, legs: list[Leg]) -> bool:
        """Whether the guard might object to a wall that falls behind the lidar."""
        if not self.doubt.growth or not self.keepout.site.walls or sees_behind(self.robot):
            return False
        footprint = self.robot.footprint
        margin = self.doubt.margin
        for leg in legs:
            edges = self.keepout.edges(window_round(leg.start, end_of(leg), footprint.radius + margin + 1))[0]
            if clearance(footprint, leg, edges, 2 * margin) < margin:
                return True
        return False

    def _warily(self, ask: Callable[[RouteSearch], list[Leg] | None]) -> list[Leg] | None:
        """The route with the widest margin from walls, of those that are no great detour."""
        legs = ask(self.search)
        if legs is None or not self._passes_near_a_wall(legs):
            return legs
        for search in self._wary_searches():
            wary = ask(search)
            if wary is not None and search.time.of(wary) <= DETOUR_SHARE * search.time.of(legs) + DETOUR_METRES:
                return wary
        return legs

    def _through_a_gap(self, start: Pose2D, target: Pose2D, obstacles: Floats, nesting: int) -> list[Leg] | None:
        """To where the robot lines up with the tightest gap, straight through it, and on from there."""
        footprint = self.robot.footprint
        goal = Point2D(target.x, target.y)
        if not nesting or self.grown.touching(footprint, start) or self.grown.covering(goal.x, goal.y):
            return None
        margin = margin_for(self.robot)
        least = footprint.inner_radius + margin
        by_the_goal = self.search.hazards(window_round(goal, goal, 0.0), obstacles)
        if np.hypot(*(by_the_goal - (goal.x, goal.y)).T).min(initial=least) < least:
            return None
        roomy = 2 * (footprint.radius + margin + CELL)
        for window in self._search_to(target).windows(start):
            around = self._surroundings(window, obstacles)
            found = gap_to_pass(around, footprint.width, roomy, window, Point2D(start.x, start.y), goal)
            if found is None:
                continue
            gap, width = found
            door = doorway(footprint, margin, around, gap, start, goal)
            if door is None or self.search.time.wrong_way(door.legs):
                return None
            at = advance(door.leg.start, min(max(relative(door.leg.start, gap).x, 0.0), door.leg.length), 0.0)
            self.passages[door.leg] = because(Cause.NARROW_PASSAGE, x=at.x, y=at.y, width=width)
            return self._by_way_of(door, start, target, obstacles, nesting - 1)
        return None

    def _by_way_of(
        self, door: Doorway, start: Pose2D, target: Pose2D, obstacles: Floats, nesting: int
    ) -> list[Leg] | None:
        legs = list(door.legs)
        if not door.ends_at_goal:
            onward = self._between(end_of(legs[-1]), target, obstacles, nesting)
            if onward is None:
                return None
            legs += onward
        if door.is_lined_up:
            return legs
        approach = self._between(start, legs[0].start, obstacles, nesting)
        if approach is None:
            return None
        arrival = end_of(approach[-1]) if approach else start
        return [*approach, pivot_to(arrival, legs[0].start.yaw), *legs]

    def _between(self, start: Pose2D, target: Pose2D, obstacles: Floats, nesting: int) -> list[Leg] | None:
        legs = self._search_to(target).any_route(start, obstacles)
        if legs is None:
            return self._through_a_gap(start, target, obstacles, nesting)
        return legs

    def _search_to(self, target: Pose2D) -> RouteSearch:
        return RouteSearch(self.robot, self.grown, Motion(kind=MotionKind.DRIVE, target=target))

    def _surroundings(self, window: Window, obstacles: Floats) -> Surroundings:
        edges, owners = self.grown.edges(window)
        of_walls = self.grown.of_walls(edges, owners)
        others = np.concatenate((edges[~of_walls], _within(window, self._unconfirmed)))
        return Surroundings.of(edges[of_walls], _within(window, obstacles), others, margin_for(self.robot))


def _within(window: Window, points: Floats) -> Floats:
    return points[((points > window[:2]) & (points < window[2:])).all(axis=1)]
