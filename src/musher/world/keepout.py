"""The ground that a site rules out: its forbidden areas, and everything beyond its bounds."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from musher.messages.world import Pose2D, Site, Zone
from musher.world.geometry import Floats, Footprint

EDGE_SPACING = 0.04
BOUNDS = "the site's bounds"
Window = tuple[float, float, float, float]


class Keepout:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.names = [f"the forbidden area {zone.name}" for zone in site.zones] + [BOUNDS]
        self.areas = np.array([area_of(zone) for zone in site.zones], dtype=object)
        self.allowed = shapely.box(*(v for at in site.bounds for v in (at.x, at.y))) if site.bounds else None
        self._index = shapely.STRtree(self.areas)
        self._boxes = shapely.bounds(self.areas) * (1, 1, -1, -1)

    def edges(self, window: Window) -> tuple[Floats, NDArray[np.intp]]:
        """Points along every edge inside the window, and for each the index in `names` of what it belongs to."""
        owners = np.sort(self._index.query(shapely.box(*window)))
        outlines = self.areas[owners]
        if self.allowed is not None:
            owners, outlines = np.append(owners, len(self.areas)), np.append(outlines, np.array([self.allowed]))
        visible = shapely.clip_by_rect(shapely.boundary(outlines), *window)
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
