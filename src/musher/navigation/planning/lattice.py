"""Quickest paths for a footprint that drives straight and turns on the spot.

Most of a site is open ground where the robot can face any way, and a cell there is one node. Only in a tight cell,
where some headings fit and others do not, is each heading a node. Far from everything, the cells are coarse.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, to_local, to_parent
from musher.base.messages.world import Point2D, Pose2D
from musher.navigation.planning.hazards import COMFORT
from musher.navigation.planning.travel_time import ACROSS, TravelTime
from musher.site.keepout import Window

CELL = 0.1
STRIDE = 5  # cells to a coarse cell
GOAL_REACH = 0.16
PIVOT_COST = 0.12  # in metres, for each step of heading
REVERSE_COST = 8.0  # it is slow, and takes two stops
Ints = NDArray[np.int64]

_QUADRANT = np.array([(1, 0), (5, 1), (5, 2), (3, 2), (1, 1), (2, 3), (2, 5), (1, 5)])
_HALF = np.concatenate((_QUADRANT, _QUADRANT[:, ::-1] * (-1, 1)))
MOVES = np.concatenate((_HALF, -_HALF))
HEADINGS = np.arctan2(MOVES[:, 1], MOVES[:, 0])
_BLOCK = np.stack(np.meshgrid(*[np.arange(STRIDE) - STRIDE // 2] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Corner:
    """A point at which a path changes direction."""

    x: float
    y: float
    reverse: bool = False  # it is reached backwards


class Lattice:
    """Cells are counted from the start, along axes turned by `rotation`."""

    def __init__(
        self, footprint: Footprint, margin: float, points: Floats, window: Window, start: Pose2D, rotation: float
    ) -> None:
        self._footprint, self._margin, self._window = footprint, margin, window
        self._frame = Pose2D(start.x, start.y, rotation)
        self._start_heading = int(np.cos(HEADINGS - (start.yaw - rotation)).argmax())
        self._points = to_local(self._frame, points)
        self._tree = KDTree(self._points)
        # A robot that starts closer to something than the margin may leave at that distance.
        self._start_margin = min(margin, footprint.clearances(np.array([[start.x, start.y, start.yaw]]), points)[0])
        self.enclosed = False  # set by a failed search, when a larger window would fail too

    def search(self, goal: Point2D, time: TravelTime) -> list[Corner] | None:
        """The cheapest path to the goal, or None."""
        target = to_local(self._frame, np.array([goal.x, goal.y]))
        self._lay_cells(target)
        self._number_nodes()
        origin = self._find(np.zeros((1, 2), np.int64))[0]
        start = int(self._nodes[origin, self._start_heading]) if origin >= 0 else -1
        offsets = np.hypot(*(self._cells * CELL - target).T)
        ends = self._nodes[offsets <= GOAL_REACH]
        ends = np.unique(ends[ends >= 0])
        if start < 0 or not len(ends):
            self.enclosed = True
            return None
        graph = self._graph(time)
        costs, previous = dijkstra(graph, indices=start, return_predecessors=True)
        node = int(ends[(costs[ends] + 20 * offsets[self._cell_of[ends]]).argmin()])
        if math.isinf(costs[node]):
            parts = connected_components(graph, directed=False)[1]
            at_border = parts[~self._inside(self._cells[self._cell_of], inset=2 * STRIDE * CELL)]
            self.enclosed = parts[start] not in at_border or not np.isin(parts[ends], at_border).any()
            return None
        path = [node]
        while path[-1] != start:
            path.append(int(previous[path[-1]]))
        return self._corners(path[::-1])

    def _lay_cells(self, target: Floats) -> None:
        left, bottom, right, top = self._window
        outline = to_local(self._frame, np.array([(left, bottom), (left, top), (right, bottom), (right, top)]))
        low, high = (np.round(end / (CELL * STRIDE)).astype(np.int64) for end in (outline.min(0), outline.max(0)))
        coarse = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1).T * STRIDE
        coarse = coarse[self._inside(coarse)]
        roomy = self._footprint.radius + self._margin + 0.7
        fine = self._room(coarse, roomy) < roomy
        fine |= np.hypot(*(coarse * CELL - target).T) < STRIDE * CELL
        cells = np.concatenate((coarse[~fine], (coarse[fine, None] + _BLOCK).reshape(-1, 2)))
        cells = cells[np.argsort(_keys(cells))]
        room = self._room(cells, self._footprint.radius + COMFORT + self._margin)
        fits = room >= self._footprint.inner_radius + self._start_margin - 0.01
        self._cells, self._cell_keys, self._cell_room = cells[fits], _keys(cells[fits]), room[fits]

    def _number_nodes(self) -> None:
        spare = self._cell_room - self._footprint.radius
        self._tight = spare < self._margin + 0.02
        self._clearance = np.repeat(np.minimum(spare + 0.08, 1.0)[:, None], len(MOVES), axis=1)
        self._clearance[self._tight] = self._heading_clearances(self._cells[self._tight] * CELL)
        leaving = np.hypot(*self._cells.T) * CELL < self._footprint.length
        self._needed = np.where(leaving, max(self._start_margin - 0.003, 0.01), self._margin)
        own_node = self._tight[:, None] & (self._clearance >= self._needed[:, None])
        own_node[~self._tight, 0] = True
        self._cell_of, self._heading_of = np.nonzero(own_node)
        self._nodes = np.full(own_node.shape, -1, np.int32)
        self._nodes[own_node] = np.arange(len(self._cell_of))
        self._nodes[~self._tight] = self._nodes[~self._tight, :1]

    def _heading_clearances(self, centres: Floats) -> Floats:
        cap = self._margin + 0.1
        headings = HEADINGS
        if self._footprint.is_symmetric:  # it is the same either way round
            headings = HEADINGS[: len(_HALF)]
        gaps = np.full((len(centres), len(headings)), cap**2)
        if len(centres):
            reach = self._footprint.radius + cap
            pairs = KDTree(centres).sparse_distance_matrix(self._tree, reach, output_type="ndarray")
            pairs = pairs[np.argsort(pairs["i"], kind="stable")]
            dx, dy = (self._points[pairs["j"]] - centres[pairs["i"]]).T.astype(np.float32, order="C")
            cells, firsts = np.unique(pairs["i"], return_index=True)
            for index, heading in enumerate(headings):
                cos, sin = math.cos(heading), math.sin(heading)
                squared = self._footprint.squared_gaps(cos * dx + sin * dy, cos * dy - sin * dx, cap)
                gaps[cells, index] = np.minimum(np.minimum.reduceat(squared, firsts), cap**2)
        return np.tile(np.sqrt(gaps), len(HEADINGS) // len(headings))

    def _graph(self, time: TravelTime) -> csr_matrix:
        price = 1 + 60 * np.maximum(COMFORT + 0.05 - self._clearance, 0.0) ** 2
        flows = []
        if not time.is_plain:
            places = to_parent(self._frame, self._cells * CELL)
            price += time.slowness(places)[:, None] - 1
            flows = time.flows(places)
        edges = []
        missed_between = cache(self._footprint.missed_between)

        def link(cells: Ints, heading: int, others: Ints, other_heading: int, cost: float) -> None:
            sources, targets = self._nodes[cells, heading], self._nodes[others, other_heading]
            exists = (others >= 0) & (sources >= 0) & (targets >= 0)
            # A move along the heading may sweep more than its two footprints do.
            skipped = missed_between(cost)
            if skipped > 0 and heading == other_heading:
                exists &= self._clearance[cells, heading] >= self._needed[cells] + skipped
                exists &= self._clearance[others, heading] >= self._needed[others] + skipped
            cells, others = cells[exists], others[exists]
            weights = cost * (price[cells, heading] + price[others, other_heading]) / 2
            edges.append((sources[exists], targets[exists], weights))

        tight, open_ = np.flatnonzero(self._tight), np.flatnonzero(~self._tight)
        coarse = open_[~(self._cells[open_] % STRIDE).any(axis=1)]
        for heading, move in enumerate(MOVES):
            length, fitting = math.hypot(*move) * CELL, tight[self._nodes[tight, heading] >= 0]
            ahead, behind = self._find(self._cells[fitting] + move), self._find(self._cells[fitting] - move)
            from_open = (behind >= 0) & ~self._tight[behind]
            link(fitting, heading, ahead, heading, length)
            link(behind[from_open], heading, fitting[from_open], heading, length)
            link(fitting, heading, behind, heading, length)
            edges[-1] = (*edges[-1][:2], edges[-1][2] * REVERSE_COST)
            for turned in (heading - 1, heading + 1):
                link(fitting, heading, fitting, turned % len(MOVES), PIVOT_COST)
            if heading % 4 == 0:  # eight directions do for open ground, since the path is straightened afterwards
                for cells, stride in ((open_, 1), (coarse, STRIDE)):
                    others = self._find(self._cells[cells] + move * stride)
                    link(cells, heading, np.where(self._tight[others], -1, others), heading, length * stride)
        sources, targets, weights = (np.concatenate(column) for column in zip(*edges, strict=True))
        for aisle, holds in flows:
            first, second = self._cell_of[sources], self._cell_of[targets]
            steps = places[second] - places[first]
            is_against = steps @ aisle.direction < -ACROSS * np.hypot(*steps.T)
            kept = ~(is_against & (holds[first] | holds[second]))
            sources, targets, weights = sources[kept], targets[kept], weights[kept]
        return csr_matrix((weights, (sources, targets)), shape=(len(self._cell_of),) * 2)

    def _corners(self, path: list[int]) -> list[Corner]:
        cells = self._cell_of[path]
        places = to_parent(self._frame, self._cells[cells] * CELL)
        corners = []
        for index, move in enumerate(np.diff(self._cells[cells], axis=0)):
            if move.any():
                reverse = self._tight[cells[index]] and move @ MOVES[self._heading_of[path[index]]] < 0
                x, y = places[index + 1].tolist()
                corners.append(Corner(x, y, bool(reverse)))
        return corners

    def _find(self, cells: Ints) -> Ints:
        keys = _keys(cells)
        slots = np.searchsorted(self._cell_keys, keys)
        return np.where(np.append(self._cell_keys, np.iinfo(np.int64).max)[slots] == keys, slots, -1)

    def _room(self, cells: Ints, limit: float) -> Floats:
        return np.asarray(self._tree.query(cells * CELL, distance_upper_bound=limit)[0])

    def _inside(self, cells: Ints, inset: float = 0.0) -> NDArray[np.bool_]:
        x, y = to_parent(self._frame, cells.astype(np.float64) * CELL).T
        left, bottom, right, top = self._window
        inside: NDArray[np.bool_] = (x > left + inset) & (x < right - inset) & (y > bottom + inset) & (y < top - inset)
        return inside


def _keys(cells: Ints) -> Ints:
    return cells[:, 0] * 2**32 + cells[:, 1]
