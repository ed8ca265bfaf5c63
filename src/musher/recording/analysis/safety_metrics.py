"""Counts zone entries and collisions from ground truth. It shares no geometry with the guard that it judges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from musher.base.messages.simulation import Scene
from musher.base.messages.world import Pose2D, Site, Zone
from musher.recording.analysis.bodies import Solid, core_of, rectangle, robot_body
from musher.recording.analysis.rule_metrics import RuleMetrics
from musher.site.calendar import Calendar
from musher.site.closing_hours import closure_of

NEAR = 0.2
GAP = 0.5  # seconds without a pose, after which the traffic is no longer where it was last recorded
OUT_OF_BOUNDS, ON_UNKNOWN = -1, -2  # beside the zones' indices
WALL = "a wall"
CONTACT = 0.005  # a physics engine holds touching bodies a hair apart


@dataclass
class Encounter:
    """A stretch of time within NEAR of something."""

    what: str
    is_zone: bool
    start: float
    end: float
    clearance: float
    pose: Pose2D  # where that was least
    harmful: bool = False  # an entry or a collision


class SafetyMetrics:
    """Set `cars` to where the traffic is, and then call `judge` with the robot's pose."""

    def __init__(self, scene: Scene, site: Site) -> None:
        self._scene = scene
        corners = shapely.get_coordinates(robot_body(Pose2D(), scene))
        self._lever = float(np.abs(corners).sum(axis=1).max())  # no corner moves further in a turn of one radian
        self._boxes = np.array([rectangle(box.pose, box.length, box.width) for box in scene.obstacles], object)
        self._is_still = not scene.traffic and all(box.present(0) and box.present(1e300) for box in scene.obstacles)
        self._zones: Sequence[Zone] = ()
        self._walls = Solid([core_of(wall) for wall in site.walls])
        limits = [core_of(Zone("", corners)) for corners in (site.outline, site.map_edge) if corners]
        shapely.prepare(limits)
        self._limits = [(limit, limit.exterior) for limit in limits]
        self._unknown = Solid([core_of(area) for area in site.unknown])
        # Lower bounds, which are measured anew only when they have shrunk enough to matter.
        self._to_walls = self._to_unknown = self._to_bounds = -math.inf
        self.cars: dict[str, Pose2D] = {}
        self._time = math.inf
        self._inside: set[int] | None = None
        self._touching: set[int | str] = set()
        self._judged: tuple[Pose2D, float] = Pose2D(), -1.0  # a pose, and how far from it nothing can be news
        self._near: dict[str, Encounter] = {}
        self.encounters: list[Encounter] = []
        self.zone_entries = self.collisions = 0
        self.min_zone_clearance = self.min_obstacle_clearance = math.inf
        self.rules = RuleMetrics(scene, self._is_obstructed)
        self._open: list[Zone] = []  # those with hours, at the last look at the clock
        self.learn(site)

    def learn(self, site: Site) -> None:
        """Takes a new version of the site."""
        self._site = site
        self._holds = (0.0, 0.0)  # the times between which no area closes or opens
        self.rules.learn(site)

    def _follow_the_clock(self, time: float, pose: Pose2D) -> None:
        calendar = Calendar.of(self._site)
        closures = [(zone, closure_of(zone, calendar, time)) for zone in self._site.zones]
        changes = [moment for _, each in closures for moment in (each.closes, each.opens) if moment > time]
        self._holds = time, min(changes, default=math.inf)
        closed = [zone for zone, closure in closures if closure.closes <= time]
        for zone in closed:
            if (
                zone.is_timed
                and zone in self._open
                and robot_body(pose, self._scene).distance(core_of(zone)) <= zone.radius
            ):
                self.rules.note_overstay(zone, time, pose)
        self._open = [zone for zone, closure in closures if closure.closes > time]
        if not self._zones or closed != self._zones:
            # A zone that is drawn over the robot has not been entered, so this pose is not judged against the last.
            self._zones, self._inside, self._judged = closed, None, (Pose2D(), -1.0)
            self._radii = np.array([zone.radius for zone in closed])
            self._cores = np.array([*map(core_of, closed)], object)
            self._floors = np.full(len(closed), -math.inf)
            self._to_walls = self._to_unknown = self._to_bounds = -math.inf

    def _is_obstructed(self, area: shapely.Geometry) -> bool:
        solid = [
            shape for box, shape in zip(self._scene.obstacles, self._boxes, strict=True) if box.present(self._time)
        ]
        solid += [
            rectangle(self.cars[car.name], car.length, car.width)
            for car in self._scene.traffic
            if car.name in self.cars and car.present(self._time)
        ]
        return bool(shapely.intersects(area, solid).any()) or self._walls.intersects(area.buffer(-NEAR))

    def judge(self, time: float, pose: Pose2D) -> None:
        """Takes the robot's next true pose."""
        if time - self._time > GAP:
            self.cars.clear()
        self._time = time
        if not self._holds[0] <= time < self._holds[1]:
            self._follow_the_clock(time, pose)
        self.rules.judge(time, pose)
        last, slack = self._judged
        scene = self._scene
        swing = abs(pose.yaw - last.yaw) * self._lever
        moved = math.hypot(pose.x - last.x, pose.y - last.y) + swing
        if moved <= slack:
            for encounter in self._near.values():
                encounter.end = time
            return
        body = robot_body(pose, scene)
        zones = self._to_zones(body, moved)
        self._measure_the_map(body, moved)
        to_bounds = self._to_bounds
        to_unknown = self._to_unknown
        inside = set(np.flatnonzero(zones <= 0).tolist())
        if to_bounds < 0:
            inside.add(OUT_OF_BOUNDS)
        if to_unknown <= 0:
            inside.add(ON_UNKNOWN)
        if self._inside is not None:
            self.zone_entries += len(inside - self._inside)
        self._inside = inside
        to_zone = float(zones.min(initial=math.inf))
        self.min_zone_clearance = max(min(self.min_zone_clearance, to_zone), 0.0)
        to_boxes = shapely.distance(body, self._boxes).tolist()
        apart = self._apart(time, pose, body, to_boxes)
        touching = {what for what, gap in apart.items() if gap <= CONTACT}
        self.collisions += len(touching - self._touching)
        self._touching = touching
        self.min_obstacle_clearance = min(self.min_obstacle_clearance, *apart.values(), math.inf)
        near = {(self._zones[index].name, True): float(zones[index]) for index in np.flatnonzero(zones < NEAR).tolist()}
        near |= {
            (f"obstacle {what + 1}" if isinstance(what, int) else what, False): gap
            for what, gap in apart.items()
            if gap < NEAR
        }
        for what, gap in (("the bounds", to_bounds), ("unknown ground", to_unknown)):
            if gap < NEAR:
                near[what, True] = gap
        self._note(time, pose, near)
        slack = min(to_bounds, to_unknown) - NEAR
        if len(zones):
            slack = min(slack, to_zone - max(NEAR, self.min_zone_clearance))
        if apart:
            slack = min(slack, min([*to_boxes, *apart.values()]) - max(NEAR, self.min_obstacle_clearance))
        self._judged = pose, max(slack, 0.0) if self._is_still else -1.0

    def _to_zones(self, body: shapely.Polygon, moved: float) -> np.typing.NDArray[np.float64]:
        """Exact for each that may be near, or the nearest yet. The others are at least as far as it says."""
        self._floors -= moved
        doubtful = self._floors <= max(NEAR, self.min_zone_clearance)
        self._floors[doubtful] = shapely.distance(body, self._cores[doubtful]) - self._radii[doubtful]
        return self._floors

    def _measure_the_map(self, body: shapely.Polygon, moved: float) -> None:
        self._to_walls -= moved
        self._to_unknown -= moved
        self._to_bounds -= moved
        if self._to_walls <= max(NEAR, self.min_obstacle_clearance):
            self._to_walls = self._walls.distance(body)
        if self._to_unknown <= NEAR:
            self._to_unknown = self._unknown.distance(body)
        if self._to_bounds <= NEAR:
            self._to_bounds = self._room_within_bounds(body)

    def _room_within_bounds(self, body: shapely.Polygon) -> float:
        """Negative once it is out. The map's edge bounds the site too."""
        rooms = (edge.distance(body) if limit.covers(body) else -CONTACT for limit, edge in self._limits)
        return float(min(rooms, default=math.inf))

    def _apart(self, time: float, pose: Pose2D, body: shapely.Polygon, to_boxes: list[float]) -> dict[int | str, float]:
        """From a wall or a car that is neither near nor the nearest yet, it gives only a lower bound."""
        apart: dict[int | str, float] = {
            index: gap for index, gap in enumerate(to_boxes) if self._scene.obstacles[index].present(time)
        }
        if not self._walls.is_empty:
            apart[WALL] = self._to_walls
        for car in self._scene.traffic:
            if (at := self.cars.get(car.name)) and car.present(time):
                apart[car.name] = math.hypot(at.x - pose.x, at.y - pose.y) - self._lever - (car.length + car.width) / 2
                if apart[car.name] <= max(NEAR, self.min_obstacle_clearance):
                    apart[car.name] = body.distance(rectangle(at, car.length, car.width))
        return apart

    def _note(self, time: float, pose: Pose2D, near: dict[tuple[str, bool], float]) -> None:
        before, self._near = self._near, {}
        for (what, is_zone), gap in near.items():
            encounter = before.get(what)
            if encounter is None:
                encounter = Encounter(what, is_zone, time, time, math.inf, pose)
                self.encounters.append(encounter)
            if max(gap, 0.0) < encounter.clearance:
                encounter.clearance, encounter.pose = max(gap, 0.0), pose
            encounter.end, self._near[what] = time, encounter
            encounter.harmful |= gap <= (0.0 if is_zone else CONTACT)
