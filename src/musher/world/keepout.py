"""The ground that a site rules out: its forbidden areas, its walls, and everything beyond its bounds."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from musher.messages.world import Pose2D, Site, Zone
from musher.world.geometry import Floats, Footprint

EDGE_SPACING = 0.04
BOUNDS = "the site's bounds"
WALL = "a wall on the map"
Window = tuple[float, float, float, float]


class Keepout:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.names = [f"the forbidden area {zone.name}" for zone in site.zones]
        self.names += [WALL] * len(site.walls) + [BOUNDS]
        self.areas = np.array([area_of(zone) for zone in (*site.zones, *site.walls)], dtype=object)
        self.allowed = shapely.box(*(v for at in site.bounds for v in (at.x, at.y))) if site.bounds else None
        self._outlines = shapely.boundary(np.array([*self.areas, self.allowed], dtype=object))
        self._index = shapely.STRtree(self.areas)
        self._boxes = shapely.bounds(self.areas) * (1, 1, -1, -1)

    def edges(self, window: Window) -> tuple[Floats, NDArray[np.intp]]:
        """Points along every edge inside the window, and for each the index in `names` of what it belongs to."""
        owners = np.sort(self._index.query(shapely.box(*window)))
        if self.allowed is not None:
            owners = np.append(owners, len(self.areas))
        visible = shapely.clip_by_rect(self._outlines[owners], *window)
        points, outline = shapely.get_coordinates(shapely.segmentize(visible, EDGE_SPACING), return_index=True)
        return points, owners[outline]

    def covering(self, x: float, y: float) -> str | None:
        """What rules this point out, if anything does."""
        return self._ruling_out(shapely.Point(x, y))

    def touching(self, footprint: Footprint, pose: Pose2D) -> str | None:
        """What the footprint overlaps, if anything."""
        # Most poses are nowhere near an edge, and comparing boxes says so without building a polygon.
        x, y, reach, bounds = pose.x, pose.y, footprint.radius, self.site.bounds
        within = not bounds or (
            bounds[0].x + reach < x < bounds[1].x - reach and bounds[0].y + reach < y < bounds[1].y - reach
        )
        if within and not (self._boxes <= (x + reach, y + reach, reach - x, reach - y)).all(axis=1).any():
            return None
        return self._ruling_out(shapely.polygons(footprint.corners(pose)))

    def overlapped(self, footprint: Footprint, pose: Pose2D) -> list[int]:
        """The index in `names` of all that the footprint overlaps."""
        body = shapely.polygons(footprint.corners(pose))
        outside = self.allowed is not None and not self.allowed.covers(body)
        return [*self._index.query(body, predicate="intersects").tolist(), *[len(self.areas)] * outside]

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
        rises, shrinks = np.diff(depth) < -1e-9, -np.diff(overlap)
        on_the_spot = shapely.equals_exact(centres[:-1], centres[1:], 1e-9)
        outward = np.where(within[:-1], rises | on_the_spot, (shrinks > 1e-9) | (rises & (shrinks > -1e-9)))
        return bool((outward | ((overlap[:-1] == 0) & (overlap[1:] == 0))).all())

    @cached_property
    def _ground(self) -> shapely.Geometry:
        beyond = [] if self.allowed is None else [shapely.box(-1e6, -1e6, 1e6, 1e6).difference(self.allowed)]
        return shapely.union_all([*self.areas, *beyond])

    def _ruling_out(self, shape: shapely.Geometry) -> str | None:
        if len(hits := self._index.query(shape, predicate="intersects")):
            return self.names[int(hits.min())]
        return BOUNDS if self.allowed is not None and not self.allowed.covers(shape) else None


def area_of(zone: Zone) -> shapely.Polygon:
    """A polygon that covers the zone; a circle's is drawn round it, at most a millimetre outside."""
    if not zone.radius:
        return shapely.Polygon([(corner.x, corner.y) for corner in zone.points])
    quarter = max(4, math.ceil(math.pi / 4 / math.acos(zone.radius / (zone.radius + 0.001))))
    outer = zone.radius / math.cos(math.pi / (4 * quarter))
    return shapely.Point(zone.points[0].x, zone.points[0].y).buffer(outer, quad_segs=quarter)
