"""The ground that a site rules out: its forbidden areas, walls and unknown ground, and all past its bounds or map."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce

import numpy as np
import shapely
from numpy.typing import NDArray

from musher.base.footprint import Footprint
from musher.base.geometry import Floats
from musher.base.messages.reasons import Ground, GroundKind
from musher.base.messages.world import Point2D, Pose2D, Site, Zone
from musher.base.neighbours import Neighbours
from musher.site.zone_names import ground_of

EDGE_SPACING = 0.04
SQUARE = 4.0  # metres
BOUNDS, MAP_EDGE = Ground(GroundKind.BOUNDS), Ground(GroundKind.MAP_EDGE)
Window = tuple[float, float, float, float]


class Keepout:
    """That ground at one moment, indexed so that it is quick to ask about a place."""

    growth = 0.0  # metres by which the ground is larger than the site says

    def __init__(self, site: Site, describe: Callable[[Zone, Ground], Ground] = lambda _, ground: ground) -> None:
        """All the site's zones count as closed. `describe` may add to what is said of each."""
        self.site = site
        areas = areas_of([*site.zones, *site.walls, *site.unknown])
        parts = [
            describe(zone, ground_of(GroundKind.FORBIDDEN_AREA, zone, area, site.places))
            for zone, area in zip(site.zones, areas, strict=False)
        ]
        parts += [Ground(GroundKind.WALL)] * len(site.walls)
        parts += [Ground(GroundKind.UNKNOWN)] * len(site.unknown)
        self.allowed = allowed_ground(site)
        self._arrange(parts, areas, limits_of(site))

    def _arrange(self, parts: list[Ground], areas: NDArray[np.object_], limits: dict[Ground, shapely.Polygon]) -> None:
        """`parts` says what each of the areas is."""
        self.parts = [*parts, *limits]
        self.areas = areas
        self._limits = list(limits.values())
        self._outlines = shapely.boundary(np.array([*self.areas, *self._limits], dtype=object))
        self._surely_within: Window = (-math.inf, -math.inf, math.inf, math.inf)
        if self.allowed is not None:  # only a box gets the short cut
            is_box = self.allowed.equals(self.allowed.envelope)
            if is_box:
                self._surely_within = self.allowed.bounds
            else:
                self._surely_within = (0.0, 0.0, 0.0, 0.0)
        self._index = shapely.STRtree(self.areas)
        self._boxes = shapely.bounds(self.areas)
        self._boxes_near = lru_cache(maxsize=4)(self._boxes_in)

    def _boxes_in(self, column: int, row: int, reach: float) -> list[Window]:
        """Those within reach of a square of the ground."""
        x = column * SQUARE
        y = row * SQUARE
        around = shapely.box(x - reach, y - reach, x + SQUARE + reach, y + SQUARE + reach)
        near: list[Window] = self._boxes[self._index.query(around)].tolist()
        return near

    def edge_length(self, window: Window) -> float:
        """The metres of the areas' edges inside the window."""
        owners = self._index.query(shapely.box(*window))
        return float(shapely.length(shapely.clip_by_rect(self._outlines[owners], *window)).sum())

    @property
    def outlines(self) -> NDArray[np.object_]:
        """Of the areas, and then of the limits."""
        return np.asarray(self._outlines)

    def edges(self, window: Window, only: Sequence[int] = ()) -> tuple[Floats, NDArray[np.intp]]:
        """Points along every edge inside the window, and for each the index in `parts` of what it belongs to."""
        owners = np.array(only, np.intp)
        if not only:
            owners = np.sort(self._index.query(shapely.box(*window)))
            owners = np.append(owners, np.arange(len(self.areas), len(self.parts)))
        visible = shapely.clip_by_rect(self._outlines[owners], *window)
        points, outline = shapely.get_coordinates(shapely.segmentize(visible, EDGE_SPACING), return_index=True)
        return points, owners[outline]

    def beside(self, start: Pose2D | Point2D, end: Pose2D | Point2D, reach: float) -> list[int]:
        """The index in `parts` of each area within reach of a straight line, and of the limits."""
        near = self._index.query(shapely.LineString([(start.x, start.y), (end.x, end.y)]), "dwithin", reach)
        return [*np.sort(near).tolist(), *range(len(self.areas), len(self.parts))]

    def crosses(self, start: Pose2D | Point2D, end: Pose2D | Point2D) -> bool:
        """Whether a straight line meets any area."""
        return bool(len(self._index.query(shapely.LineString([(start.x, start.y), (end.x, end.y)]), "intersects")))

    def of_walls(self, points: Floats, owners: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Which of those points are on a wall of the map, as unknown ground's are where a wall bounds it."""
        first_wall = len(self.site.zones)
        first_unknown = first_wall + len(self.site.walls)
        on_wall = (owners >= first_wall) & (owners < first_unknown)
        on_unknown = (owners >= first_unknown) & (owners < first_unknown + len(self.site.unknown))
        if on_wall.any() and on_unknown.any():
            on_wall[on_unknown] = Neighbours(points[on_wall], EDGE_SPACING / 2 + 1e-3).any_near(points[on_unknown])
        return on_wall

    def covering(self, x: float, y: float) -> Ground | None:
        """What rules this point out, if anything does."""
        return self._ruling_out(shapely.Point(x, y))

    def touching(self, footprint: Footprint, pose: Pose2D) -> Ground | None:
        """What the footprint overlaps, if anything."""
        # Most poses are nowhere near an edge, and comparing boxes says so without building a polygon.
        x = pose.x
        y = pose.y
        reach = footprint.radius
        left, bottom, right, top = self._surely_within
        within = left + reach < x < right - reach and bottom + reach < y < top - reach
        if within:
            boxes = self._boxes_near(math.floor(x / SQUARE), math.floor(y / SQUARE), reach)
            if not any(
                west <= x + reach and south <= y + reach and east >= x - reach and north >= y - reach
                for west, south, east, north in boxes
            ):
                return None
        return self._ruling_out(shapely.polygons(footprint.corners(pose)))

    def overlapped(self, footprint: Footprint, pose: Pose2D) -> list[int]:
        """The index in `parts` of all that the footprint overlaps."""
        body = shapely.polygons(footprint.corners(pose))
        return [*self._index.query(body, predicate="intersects").tolist(), *self._left_by(body)]

    def leads_out(self, footprint: Footprint, poses: Sequence[Pose2D]) -> bool:
        """Whether each pose is further out of the ruled-out ground than the one before, until the footprint is free.

        While the centre is inside, it must near the edge, or turn on the spot. After that the overlap must shrink.
        """
        centres = shapely.points([(pose.x, pose.y) for pose in poses])
        within = shapely.intersects(self._ground, centres)
        depth = shapely.distance(self._ground.boundary, centres) * np.where(within, 1, -1)
        bodies = shapely.polygons([footprint.corners(pose) for pose in poses])
        nearby = shapely.clip_by_rect(self._ground, *shapely.total_bounds(bodies) + np.array([-1, -1, 1, 1]))
        overlap = shapely.area(shapely.intersection(shapely.make_valid(nearby), bodies))
        rises = np.diff(depth) < -1e-9
        shrinks = -np.diff(overlap)
        on_the_spot = shapely.equals_exact(centres[:-1], centres[1:], 1e-9)
        outward = np.where(within[:-1], rises | on_the_spot, (shrinks > 1e-9) | (rises & (shrinks > -1e-9)))
        return bool((outward | ((overlap[:-1] == 0) & (overlap[1:] == 0))).all())

    @cached_property
    def _ground(self) -> shapely.Geometry:
        if self.allowed is None:
            beyond = []
        else:
            beyond = [shapely.box(-1e6, -1e6, 1e6, 1e6).difference(self.allowed)]
        return shapely.union_all([*self.areas, *beyond])

    def _ruling_out(self, shape: shapely.Geometry) -> Ground | None:
        hits = self._index.query(shape, predicate="intersects")
        if len(hits):
            return self.parts[int(hits.min())]
        left = self._left_by(shape)
        if left:
            return self.parts[left[0]]
        return None

    def _left_by(self, shape: shapely.Geometry) -> list[int]:
        """The index in `parts` of each limit that the shape is not wholly within."""
        return [index for index, limit in enumerate(self._limits, len(self.areas)) if not limit.covers(shape)]


def limits_of(site: Site) -> dict[Ground, shapely.Polygon]:
    """What the robot must stay within: the bounds and the map's edge, or the inner one of the two."""
    limits = {}
    if site.bounds:
        limits[BOUNDS] = shapely.Polygon([(corner.x, corner.y) for corner in site.outline])
    if site.map_edge:
        limits[MAP_EDGE] = shapely.Polygon([(corner.x, corner.y) for corner in site.map_edge])
    if len(limits) == 2:
        if limits[BOUNDS].covers(limits[MAP_EDGE]):
            del limits[BOUNDS]
        elif limits[MAP_EDGE].covers(limits[BOUNDS]):
            del limits[MAP_EDGE]
    return limits


def allowed_ground(site: Site) -> shapely.Geometry | None:
    """The ground within both the bounds and the map's edge, or None if the site has neither."""
    limits = list(limits_of(site).values())
    if limits:
        return reduce(shapely.intersection, limits)
    return None


def areas_of(zones: Sequence[Zone]) -> NDArray[np.object_]:
    """`area_of` each, many times as quickly."""
    areas = np.empty(len(zones), object)
    is_round = np.array([bool(zone.radius) for zone in zones], bool)
    areas[is_round] = [area_of(zone) for zone in zones if zone.radius]
    outlines = [zone.points for zone in zones if not zone.radius]
    if outlines:
        corners = [(corner.x, corner.y) for outline in outlines for corner in outline]
        owners = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
        areas[~is_round] = shapely.polygons(shapely.linearrings(corners, indices=owners))
    return areas


def area_of(zone: Zone) -> shapely.Polygon:
    """A polygon that covers the zone; a circle's is drawn round it, at most a millimetre outside."""
    if not zone.radius:
        return shapely.Polygon([(corner.x, corner.y) for corner in zone.points])
    return _disc(zone.points[0].x, zone.points[0].y, zone.radius)


@lru_cache(maxsize=2**14)  # several nodes in one process ask for each
def _disc(x: float, y: float, radius: float) -> shapely.Polygon:
    quarter = max(4, math.ceil(math.pi / 4 / math.acos(radius / (radius + 0.001))))
    return shapely.Point(x, y).buffer(radius / math.cos(math.pi / (4 * quarter)), quad_segs=quarter)
