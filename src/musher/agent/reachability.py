"""What the site says about a goal and the way to it, which the agent asks before it moves."""

import math

import numpy as np
import shapely

from musher import bdi
from musher.agent.motion_actions import MAX_COORDINATE
from musher.agent.schedules_file import LONGEST
from musher.base.geometry import distance, to_local, to_parent
from musher.base.messages.reasons import Ground, GroundKind, Reasons
from musher.base.messages.world import Percepts, Point2D, Pose2D, Site
from musher.base.robot_profile import RobotProfile
from musher.explain.sentences import ground_words, words
from musher.navigation.margins import Doubt, margin_for
from musher.navigation.planning.doorways import FROM_WALL
from musher.navigation.planning.navigation_mesh import is_large, mesh_for
from musher.navigation.planning.planner import goal_refusal, route_length, site_refusal
from musher.site.keepout import Keepout
from musher.site.projection import projection_of
from musher.site.rules.site_rules import SiteRules

GOAL_REACH = 0.2
SLACK = 0.1  # for the planner's cells
NEAR_ENOUGH = 400.0  # any goal this near is within the area that the planner searches
MAX_EXITS = 6
MAX_REMEMBERED = 200
_KINDS = {GroundKind.WALL: "wall", GroundKind.UNKNOWN: "unknown", GroundKind.MAP_EDGE: "off_map"}


class Reachability:
    """Plain geometry settles the open cases. The rest go to the planner's own search, so that both give one answer."""

    def __init__(self, actions: bdi.Actions, robot: RobotProfile) -> None:
        self._robot = robot
        self._swing_radius = robot.footprint.radius + margin_for(robot) + SLACK
        self._now = 0.0
        self._percepts: Percepts | None = None
        self.learn(Site())

        @actions.predicate("Whether the site leaves a way from one point to another.", name="geo.connected")
        def connected(from_x: float, from_y: float, x: float, y: float) -> bool:
            return self._may_connect(Point2D(from_x, from_y), Point2D(x, y))

        @actions.predicate("What the map rules a point out as: wall, unknown or off_map.", name="geo.ground", outputs=1)
        def ground(x: float, y: float) -> bdi.Atom | None:
            covering = self._keepout.covering(x, y)
            if covering is None or covering.kind not in _KINDS:
                return None
            return bdi.Atom(_KINDS[GroundKind(covering.kind)])

        @actions.predicate("The name of a `forbidden_area` that covers a point.", name="geo.area_at", outputs=1)
        def area_at(x: float, y: float) -> str | None:
            covering = self._keepout.covering(x, y)
            if covering and covering.kind == GroundKind.FORBIDDEN_AREA:
                return covering.name
            being_left = self._site_rules.to_leave(self._now, self._pose)
            return next((each.zone.name for each in being_left if shapely.intersects_xy(each.area, x, y)), None)

        @actions.predicate(
            "Why the site leaves no way from a point and a heading, or any, to a goal.", name="geo.no_way", outputs=1
        )
        def no_way(from_x: float, from_y: float, yaw: object, x: float, y: float) -> str | None:
            if not all(abs(value) <= MAX_COORDINATE for value in (from_x, from_y, x, y)):
                return f"that is beyond the limit of {MAX_COORDINATE:g} m"
            heading = yaw if isinstance(yaw, float) else None
            return words(*self._refusal(Point2D(from_x, from_y), heading, Point2D(x, y))) or None

        @actions.predicate("A forbidden area in words, with when it opens.", name="geo.described", outputs=1)
        def described(name: str) -> str:
            parts = self._site_rules.forbidden(self._now).parts
            return ground_words(
                next((part for part in parts if part.name == name), Ground(GroundKind.FORBIDDEN_AREA, name))
            )

        @actions.predicate("An area that bars the way to a point, and will open again.", name="geo.closed", outputs=1)
        def closed(x: float, y: float) -> str | None:
            goal = Point2D(x, y)
            if goal not in self._closed:
                self._closed[goal] = self._closed_on_the_way(goal)
            return ground_words(self._closed[goal]) or None

        @actions.predicate("The area that will rule a point out in so many seconds.", name="geo.closed_in", outputs=1)
        def closed_in(seconds: float, x: float, y: float) -> str | None:
            later = SiteRules(self._site, robot).forbidden(self._now + min(max(seconds, 0.0), LONGEST))
            return ground_words(later.covering(x, y)) or None

        @actions.predicate("The nearest point outside all that is closed or closing.", name="geo.way_out", outputs=2)
        def way_out() -> tuple[float, float] | None:
            return self._nearest_open_ground()

        @actions.predicate("The X and Y of a latitude and longitude.", name="geo.lat_lon", outputs=2)
        def lat_lon(latitude: float, longitude: float) -> tuple[float, float]:
            try:
                at = projection_of(self._keepout.site).to_map(latitude, longitude)
            except ValueError as error:
                raise bdi.Failure(str(error), "refused") from None
            return at.x, at.y

    def learn(self, site: Site) -> None:
        """Takes a new version of the site."""
        self._site = site
        self._site_rules = SiteRules(site, self._robot)
        self._take(self._site_rules.forbidden(self._now, self._pose))

    def _take(self, keepout: Keepout) -> None:
        self._keepout = keepout
        self._regions: dict[float, shapely.STRtree] = {}
        self._closed: dict[Point2D, Ground | None] = {}
        self._lengths: dict[tuple[Point2D, Point2D], float] = {}

    @property
    def _pose(self) -> Pose2D | None:
        return self._percepts.pose if self._percepts else None

    def follow(self, now: float) -> None:
        """Takes the time, with which the forbidden ground may change."""
        self._now = now
        keepout = self._site_rules.forbidden(now, self._pose)
        if keepout is not self._keepout:
            self._take(keepout)

    def hear(self, percepts: Percepts | None) -> None:
        """Takes the pose's error, with which the margin from that ground changes."""
        self._percepts = percepts or self._percepts

    def metres_between(self, start: Point2D, goal: Point2D) -> float:
        """By the route that the site gives, or in a straight line where it gives none."""
        if (start, goal) not in self._lengths:
            if len(self._lengths) >= MAX_REMEMBERED:
                self._lengths.clear()
            facing = Pose2D(start.x, start.y, math.atan2(goal.y - start.y, goal.x - start.x))
            self._lengths[start, goal] = route_length(self._robot, self._keepout, facing, goal) or distance(start, goal)
        return self._lengths[start, goal]

    def allowed_ahead(self, pose: Pose2D, half_width: float) -> float:
        """How far a straight lane runs before the site rules any of it out; infinite if it never does."""
        lane = shapely.Polygon(
            to_parent(pose, np.array([(0, -1), (1, -1), (1, 1), (0, 1)]) * (NEAR_ENOUGH, half_width))
        )
        barred = shapely.get_coordinates(lane.difference(_free_ground(self._keepout, 0.0)))
        return float(to_local(pose, barred)[:, 0].min(initial=math.inf))

    def _closed_on_the_way(self, goal: Point2D) -> Ground | None:
        ground = [self._site_rules.forbidden(self._now).covering(goal.x, goal.y)]
        if self._pose and not ground[0]:
            reasons = self._refusal(Point2D(self._pose.x, self._pose.y), self._pose.yaw, goal)
            ground = [part for reason in reasons for part in reason.ground]
        return next((part for part in ground if part and part.opens), None)

    def _nearest_open_ground(self) -> tuple[float, float] | None:
        """Of the points to which the site leaves a way."""
        pose = self._pose
        assert pose is not None  # or the program would not be running
        doubt = Doubt.of(self._robot, self._percepts)
        roomy = _free_ground(self._site_rules.forbidden(self._now), self._swing_radius + doubt.growth + GOAL_REACH)
        here = shapely.Point(pose.x, pose.y)
        exits = [shapely.shortest_line(here, part).coords[1] for part in shapely.get_parts(roomy) if not part.is_empty]
        for x, y in sorted(exits, key=lambda at: math.dist(at, (pose.x, pose.y)))[:MAX_EXITS]:
            if not self._refusal(Point2D(pose.x, pose.y), pose.yaw, Point2D(x, y)):
                return round(x, 2), round(y, 2)
        return None

    def _refusal(self, start: Point2D, heading: float | None, goal: Point2D) -> Reasons:
        doubt = Doubt.of(self._robot, self._percepts)
        if is_large(self._keepout):  # shrinking all its free ground would take longer than the search
            if heading is not None:
                return site_refusal(self._robot, self._keepout, doubt, Pose2D(start.x, start.y, heading), goal)
            return goal_refusal(self._robot, self._keepout, doubt, start, goal)
        roomy = self._regions_for(self._swing_radius + SLACK * math.ceil(doubt.growth / SLACK))
        at_start = roomy.query(shapely.Point(start.x, start.y), "intersects")
        at_goal = roomy.query(shapely.Point(goal.x, goal.y), "intersects")
        is_open = np.isin(at_start, at_goal).any() and distance(start, goal) < NEAR_ENOUGH
        if is_open and not self._site_rules.one_way.aisles:
            return []
        if heading is None and not len(at_start):  # how it will stand in a tight spot cannot be foreseen
            if self._may_connect(start, goal):
                return []
            return goal_refusal(self._robot, self._keepout, doubt, start, goal)
        if heading is None:
            heading = math.atan2(goal.y - start.y, goal.x - start.x)
        return site_refusal(self._robot, self._keepout, doubt, Pose2D(start.x, start.y, heading), goal)

    def _may_connect(self, start: Point2D, goal: Point2D) -> bool:
        """It errs towards yes, as it lets the robot's width pass wherever it fits."""
        if not len(self._keepout.areas) and not self._keepout.site.map_edge:
            return True
        if is_large(self._keepout):
            return mesh_for(self._robot, self._keepout).way(start, goal) is not None
        margin = self._robot.pose_error
        if self._keepout.site.walls:
            margin = min(margin, FROM_WALL)
        regions = self._regions_for(self._robot.footprint.inner_radius + margin)
        at_goal = regions.query(shapely.Point(goal.x, goal.y).buffer(GOAL_REACH), "intersects")
        return bool(np.isin(regions.query_nearest(shapely.Point(start.x, start.y)), at_goal).any())

    def _regions_for(self, radius: float) -> shapely.STRtree:
        """The separate stretches of ground on which the centre of a disc can be."""
        if radius not in self._regions:
            self._regions[radius] = shapely.STRtree(shapely.get_parts(_free_ground(self._keepout, radius)))
        return self._regions[radius]


def _free_ground(keepout: Keepout, radius: float) -> shapely.Geometry:
    ground = keepout.allowed or shapely.box(-1e6, -1e6, 1e6, 1e6)
    return ground.difference(shapely.union_all(keepout.areas)).buffer(-radius)
