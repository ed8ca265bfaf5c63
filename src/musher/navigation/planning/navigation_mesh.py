"""A large site's free ground as triangles, over which a rough way of any length is found in milliseconds.

The triangles' corners lie along the site's edges, closer together than the robot is wide, and on a grid in the open.
A way leads from the middle of one side to the next. It errs towards passing, so where it finds no way there is none.
"""

import hashlib

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import Delaunay, KDTree

from musher.base.background import in_the_background
from musher.base.geometry import Floats
from musher.base.messages.world import Point2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.margins import margin_for
from musher.navigation.planning.doorways import FROM_WALL
from musher.navigation.planning.hazards import COMFORT
from musher.navigation.planning.travel_time import TravelTime
from musher.site.keepout import Keepout

LARGE_AREA = 800.0  # square metres
MANY_AREAS = 100
BORDER = 10.0  # metres round the areas of a site with no bounds
OPEN_SPACING, MOST_ACROSS = 3.0, 150  # of the grid
JITTER = 1e-4  # points on a grid share circles, which makes them slow to triangulate
TIGHT_COST, NARROW_COST = 1.0, 100.0  # metres, for a side with no room to turn, and one that needs lining up with
_kept: dict[object, "NavigationMesh"] = {}


def is_large(keepout: Keepout) -> bool:
    """Whether a lattice over the whole of it would be slow."""
    if len(keepout.areas) > MANY_AREAS:
        return keepout.allowed is None or keepout.allowed.area > LARGE_AREA
    return bool(keepout.site.walls) and keepout.allowed is not None and keepout.allowed.area > LARGE_AREA


def mesh_for(robot: RobotProfile, keepout: Keepout) -> "NavigationMesh":
    """It is built once for the same ground, which takes about a second for 500 m by 500 m."""
    corners = hashlib.sha256(shapely.get_coordinates(keepout.outlines).tobytes()).digest()
    key = corners, robot.footprint, robot.pose_error, robot.max_linear, tuple(map(repr, keepout.site.rules))
    if key not in _kept:
        if len(_kept) >= 2:
            _kept.clear()
        _kept[key] = NavigationMesh(robot, keepout)
    return _kept[key]


class NavigationMesh:
    """For one robot. It knows slow zones, but not one-way aisles or what the lidars show."""

    def __init__(self, robot: RobotProfile, keepout: Keepout) -> None:
        least_width = 2 * (robot.footprint.inner_radius + FROM_WALL) - 0.02
        edges = _along_the_edges(keepout, 0.7 * least_width, 0.2 * least_width)
        points = np.concatenate((edges, _in_the_open(edges, 2 * least_width)))
        jittered = points - points[0] + np.random.default_rng(0).uniform(-JITTER, JITTER, points.shape)
        mesh = in_the_background(lambda: Delaunay(jittered)).result()  # it takes seconds, and is deaf to signals
        self._corners = points[mesh.simplices]
        self._triangles = KDTree(self._corners.mean(axis=1), balanced_tree=False)

        # Each side that two triangles share lies opposite a corner of the one.
        one, corner = np.nonzero(mesh.neighbors > np.arange(len(mesh.simplices))[:, None])
        ends = np.column_stack([mesh.simplices[one, (corner + step) % 3] for step in (1, 2)])
        widths = np.hypot(*(points[ends[:, 0]] - points[ends[:, 1]]).T)
        is_open = widths >= least_width
        one, corner, ends, widths = one[is_open], corner[is_open], ends[is_open], widths[is_open]
        other = mesh.neighbors[one, corner]
        self._middles = points[ends].mean(axis=1)
        self._sides = np.full(mesh.neighbors.shape, -1, np.int32)  # of each triangle
        self._sides[one, corner] = np.arange(len(one))
        self._sides[other, (mesh.neighbors[other] == one[:, None]).argmax(axis=1)] = np.arange(len(one))

        margin = margin_for(robot)
        tolls = TIGHT_COST * (widths < 2 * (robot.footprint.radius + margin + COMFORT / 2))
        tolls += NARROW_COST * (widths < robot.width + 2 * margin + 0.1)
        self._links = self._linked(TravelTime(robot, keepout).slowness(self._middles), tolls)

    def _linked(self, slowness: Floats, tolls: Floats) -> csr_matrix:
        pairs = np.concatenate([self._sides[:, pair] for pair in ([0, 1], [1, 2], [2, 0])])
        first, second = pairs[(pairs >= 0).all(axis=1)].T
        lengths = np.hypot(*(self._middles[first] - self._middles[second]).T) + JITTER
        costs = lengths * (slowness[first] + slowness[second]) / 2 + (tolls[first] + tolls[second]) / 2
        one_way = csr_matrix((costs, (first, second)), shape=(len(self._middles),) * 2)
        return one_way + one_way.T

    def way(self, start: Point2D, goal: Point2D) -> Floats | None:
        """Points on the way, without its two ends."""
        first = self._triangle_at(start)
        last = self._triangle_at(goal)
        if first == last:
            return np.empty((0, 2))
        sources, targets = (sides[sides >= 0] for sides in self._sides[[first, last]])
        if not (len(sources) and len(targets)):
            return None
        costs, previous, _ = dijkstra(self._links, indices=sources, min_only=True, return_predecessors=True)
        side = int(targets[(costs[targets] + np.hypot(*(self._middles[targets] - (goal.x, goal.y)).T)).argmin()])
        if np.isinf(costs[side]):
            return None
        sides = []
        while side >= 0:
            sides.append(side)
            side = int(previous[side])
        way: Floats = self._middles[sides[::-1]]
        return way

    def _triangle_at(self, point: Point2D) -> int:
        """The one that holds the point, or beyond the mesh a near one. SciPy's own search takes seconds to set up."""
        near: NDArray[np.intp] = self._triangles.query((point.x, point.y), min(200, len(self._corners)))[1]
        x, y = np.moveaxis(self._corners[near] - (point.x, point.y), -1, 0)
        holds = (x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1)).min(axis=1) >= 0
        return int(near[holds.argmax()])


def _along_the_edges(keepout: Keepout, spacing: float, cell: float) -> Floats:
    """No two neighbours are further apart than `spacing` and a cell's diagonal."""
    points = shapely.get_coordinates(shapely.segmentize(shapely.simplify(keepout.outlines, cell / 2), spacing))
    if keepout.allowed is None:
        left, bottom = points.min(axis=0) - BORDER
        right, top = points.max(axis=0) + BORDER
        points = np.concatenate((points, [(left, bottom), (right, bottom), (right, top), (left, top)]))
    cells = np.floor(points / (cell / 1.5)).astype(np.int64)
    thinned: Floats = points[np.unique(cells[:, 0] * 2**32 + cells[:, 1], return_index=True)[1]]
    return thinned


def _in_the_open(edges: Floats, room: float) -> Floats:
    """Without them, a way across a hall would lead through its middle."""
    low = edges.min(axis=0)
    high = edges.max(axis=0)
    spacing = max(OPEN_SPACING, (high - low).max() / MOST_ACROSS)
    grid = np.mgrid[low[0] : high[0] : spacing, low[1] : high[1] : spacing].reshape(2, -1).T
    room = max(room, spacing / 2)
    apart = KDTree(edges, balanced_tree=False).query(grid, distance_upper_bound=room)[0]
    in_the_open: Floats = grid[np.isinf(apart)]
    return in_the_open
