"""Where a robot can be, and how short a way can be, by plain geometry. It shares nothing with the planner."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra

from musher.base.files.schema import MAX_MAGNITUDE
from musher.base.messages.world import Pose2D, Site, Zone
from musher.base.robot_profile import RobotProfile
from musher.recording.analysis.bodies import rectangle
from musher.sim.scenario import Scenario

# Beyond the circle that the robot turns in: 0.75 and 0.9 m in all for a Husky.
WAY_ROOM = 0.15
GOAL_ROOM = 0.3
OPEN_GROUND = 6.0  # how far beyond what it holds things are drawn on a site without bounds
Point = tuple[float, float]


class Ground:
    """A goal is reachable if it has room, and a disc wider than the robot's turning circle can get there."""

    def __init__(self, scenario: Scenario, site: Site, robot: RobotProfile) -> None:
        self.robot = robot
        self._start = shapely.Point(scenario.start.x, scenario.start.y)
        self.ruled_out = shapely.union_all([_area(zone) for zone in (*site.zones, *site.walls, *site.unknown)])
        self.extent = extent_of(site, [self._start, self.ruled_out])
        self._bounded = bool(site.bounds)
        if site.map_edge:
            off_map = self.extent.difference(_area(Zone("", site.map_edge)))
            self.ruled_out = self.ruled_out.union(off_map)
        boxes = [(each, rectangle(each.box.pose, each.length, each.width)) for each in scenario.obstacles]
        self.solid = shapely.union_all([*(shape for _, shape in boxes), *map(_area, site.walls)])
        self._always = [shape for each, shape in boxes if not each.appears and math.isinf(each.until)]
        self._in_the_end = [shape for each, shape in boxes if math.isinf(each.until)]
        parked = [each for each in scenario.traffic if each.car.present(math.inf)]
        self._in_the_end += [rectangle(each.at(math.inf)[0], each.length, each.width) for each in parked]

    @cached_property
    def destinations(self) -> shapely.Geometry:
        """All reachable goals, once every obstacle has come or gone and every car has parked."""
        free = self._free(self._in_the_end)
        radius = self.robot.footprint.radius
        ways = [part for part in shapely.get_parts(free.buffer(-radius - WAY_ROOM)) if part.intersects(self._start)]
        return free.buffer(-radius - GOAL_ROOM).intersection(shapely.union_all(ways))

    def is_reachable(self, goal: Point) -> bool:
        return bool(shapely.intersects_xy(self.destinations, *goal))

    def is_forbidden(self, goal: Point) -> bool:
        """Whether the site itself rules the goal out, so that the robot must refuse it."""
        beyond = self._bounded and not shapely.intersects_xy(self.extent, *goal)
        return bool(beyond or shapely.intersects_xy(self.ruled_out, *goal))

    def shortest(self, start: Point, goal: Point) -> float:
        """For a robot that knew every lasting obstacle beforehand, and might graze them."""
        free, corners, lengths = self._roadmap
        ends = np.array([shapely.shortest_line(free, shapely.Point(each)).coords[0] for each in (start, goal)])
        places = np.concatenate((ends, corners))
        graph = np.pad(lengths, ((2, 0), (2, 0)))
        graph[:2] = _sight_lines(free, ends, places)
        return float(dijkstra(graph, directed=False, indices=0)[1]) if math.dist(*ends) else 0.0

    @cached_property
    def _roadmap(self) -> tuple[shapely.Geometry, np.ndarray, np.ndarray]:
        free = self._free(self._always).buffer(-self.robot.footprint.inner_radius, quad_segs=2).simplify(0.02)
        corners = np.unique(shapely.get_coordinates(free), axis=0)
        return free, corners, _sight_lines(free, corners, corners)

    def _free(self, boxes: list[shapely.Polygon]) -> shapely.Geometry:
        ground = (
            self.extent if self._bounded else shapely.box(-MAX_MAGNITUDE, -MAX_MAGNITUDE, MAX_MAGNITUDE, MAX_MAGNITUDE)
        )
        return ground.difference(shapely.union_all([self.ruled_out, *boxes]))


def extent_of(site: Site, holding: Iterable[shapely.Geometry]) -> shapely.Polygon:
    """The site's bounds; without any, a box round its places and these shapes."""
    if site.bounds:
        return shapely.Polygon([(corner.x, corner.y) for corner in site.outline])
    places = (shapely.Point(place.x, place.y) for place in site.places)
    return shapely.union_all([*holding, *places]).buffer(OPEN_GROUND).envelope


def _sight_lines(free: shapely.Geometry, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The length of each straight line that stays on free ground, and 0 for the others."""
    roomy = free.buffer(1e-3, join_style="mitre")
    shapely.prepare(roomy)
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(starts[:, None], ends[None]), axis=2))
    return np.where(shapely.covers(roomy, lines), shapely.length(lines), 0.0)


def _area(zone: Zone) -> shapely.Geometry:
    corners = [(point.x, point.y) for point in zone.points]
    return shapely.Point(corners[0]).buffer(zone.radius) if zone.radius else shapely.Polygon(corners)


def box_shape(box: dict[str, float]) -> shapely.Polygon:
    """The outline of an obstacle, given as in a scenario file."""
    return rectangle(Pose2D(box["x"], box["y"], box["yaw"]), box["length"], box["width"])
