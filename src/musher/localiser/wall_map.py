"""The faces of a map's walls, as points with normals, indexed for matching."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import cKDTree

from musher.base.geometry import Floats, to_parent
from musher.base.messages.world import Pose2D, Zone
from musher.site.keepout import area_of

MAX_RANGE = 25.0  # of the returns that are matched
SAME_VIEW = 0.4  # metres, within which the same faces are taken to show
SPACING = 0.05
SMOOTHING = 3  # points on each side, over which a normal is taken: a slanting wall is a staircase of cells


class Faces:
    """Points on walls. `normals` point outwards, and are short at corners and on things too small for a face."""

    def __init__(self, points: Floats, normals: Floats) -> None:
        self.points = points
        self.normals = normals

    @cached_property
    def index(self) -> cKDTree:
        """For finding the nearest."""
        return cKDTree(self.points, balanced_tree=False)

    def distances(self, corner: Floats, cells: int, cell: float) -> Floats:
        """From each cell of a square grid to the nearest face. Cell [0, 0] is centred on `corner`."""
        indices = np.rint((self.points - corner) / cell).astype(np.intp)
        indices = indices[((indices >= 0) & (indices < cells)).all(axis=1)]
        if not len(indices):
            return np.full((cells, cells), np.inf)
        free = np.ones((cells, cells), bool)
        free[indices[:, 0], indices[:, 1]] = False
        distances: Floats = ndimage.distance_transform_edt(free) * cell
        return distances


class WallMap:
    """All the walls of a site."""

    def __init__(self, walls: Sequence[Zone]) -> None:
        areas = shapely.get_parts(shapely.union_all(shapely.make_valid([area_of(wall) for wall in walls])))
        self._areas = shapely.STRtree(areas)
        rings = []
        for area in map(shapely.geometry.polygon.orient, areas):
            rings += [_evenly_along(ring) for ring in (area.exterior, *area.interiors)]
        self._faces = Faces(np.concatenate(rings), np.concatenate([_normals(ring) for ring in rings]))
        self._seen: tuple[Floats, Faces] | None = None  # from where, and what

    def facing(self, lidar: Floats, doubt: float = 0.0) -> Faces:
        """Those in range that are turned to a lidar within `doubt` of this point. A thin wall's back would mislead."""
        if self._seen and not doubt and math.dist(self._seen[0], lidar) < SAME_VIEW:
            return self._seen[1]
        offsets = lidar - self._faces.points
        near = np.flatnonzero(np.abs(offsets).max(axis=1) < MAX_RANGE + doubt + 1)
        turned = near[(self._faces.normals[near] * offsets[near]).sum(axis=1) > -doubt]
        faces = Faces(self._faces.points[turned], self._faces.normals[turned])
        if not doubt:
            self._seen = lidar, faces
        return faces

    def rays_through(self, pose: Pose2D, lidar: Floats, returns: Floats, beyond: float) -> int:
        """How many rays go on for more than `beyond` metres after they enter a wall, if the robot is at `pose`.

        `lidar` and `returns` are in the robot's frame.
        """
        lidar = to_parent(pose, lidar)
        rays = to_parent(pose, returns) - lidar
        lengths = np.hypot(*rays.T)[:, None]
        ends = lidar + rays * np.maximum(lengths - beyond, 0.01) / lengths
        lines = shapely.linestrings(np.stack((np.broadcast_to(lidar, ends.shape), ends), axis=1))
        return len(np.unique(self._areas.query(lines, predicate="intersects")[0]))


def _evenly_along(ring: shapely.LinearRing) -> Floats:
    corners = shapely.get_coordinates(ring)
    lengths = np.concatenate(([0.0], np.hypot(*np.diff(corners, axis=0).T).cumsum()))
    stations = np.linspace(0.0, lengths[-1], max(round(lengths[-1] / SPACING), 4), endpoint=False)
    return np.column_stack([np.interp(stations, lengths, axis) for axis in corners.T])


def _normals(ring: Floats) -> Floats:
    along = np.roll(ring, -SMOOTHING, axis=0) - np.roll(ring, SMOOTHING, axis=0)
    # A staircase at 45 degrees is the longest way along a straight face.
    straight = 2 * SMOOTHING * SPACING / np.sqrt(2)
    normals: Floats = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), straight)[:, None]
    return normals
