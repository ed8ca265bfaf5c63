"""Measures the tightest spot on the widest way between two points, so that a refusal can say what is in the way.

The edges' points are triangulated. Whatever passes from one triangle to the next must fit between the ends of the side
that they share, so the widest way runs along the spanning tree that keeps the longest sides.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, connected_components, minimum_spanning_tree
from scipy.spatial import Delaunay

from musher.base.geometry import Floats
from musher.base.messages.reasons import Ground
from musher.base.messages.world import Point2D
from musher.site.keepout import EDGE_SPACING, Keepout, Window

OPEN_BORDER = 10.0  # ground beyond the window counts as open, this far out
JITTER = 1e-5  # points on a grid share circles, which makes them slow to triangulate
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Gap:
    """The narrowest spot on the widest way."""

    width: float
    middle: Point2D
    sides: list[Ground]  # what it lies between
    barrier: list[Ground]  # all that shuts the goal off, with the nearest to the goal first


def tightest_gap(keepout: Keepout, window: Window, start: Point2D, goal: Point2D) -> Gap | None:
    """None if nothing in the window stands between the two."""
    edges, owners = keepout.edges(window)
    distinct = np.sort(np.unique(edges.round(3) @ (1, 1j), return_index=True)[1])  # neighbours share their edges
    edges, owners = edges[distinct], owners[distinct]
    left, bottom, right, top = np.array(window) + OPEN_BORDER * np.array([-1, -1, 1, 1])
    points = np.concatenate((edges, [(left, bottom), (right, bottom), (right, top), (left, top)]))
    origin = np.array([start.x, start.y])
    mesh = Delaunay(points - origin + np.random.default_rng(0).uniform(-JITTER, JITTER, points.shape))
    first, last = (_holding(mesh.points[mesh.simplices] + origin - (at.x, at.y)) for at in (start, goal))
    if first == last:
        return None
    # Each side that two triangles share lies opposite a corner of the one.
    count = len(mesh.simplices)
    one, corner = np.nonzero(mesh.neighbors > np.arange(count)[:, None])
    other = mesh.neighbors[one, corner]
    ends = np.column_stack([mesh.simplices[one, (corner + step) % 3] for step in (1, 2)])
    widths = np.linalg.norm(points[ends[:, 0]] - points[ends[:, 1]], axis=1)
    tree = minimum_spanning_tree(csr_matrix((1 / (widths + JITTER), (one, other)), shape=(count, count)))
    previous = breadth_first_order(tree, first, directed=False)[1]
    way = [last]
    while way[-1] != first:
        way.append(int(previous[way[-1]]))
    on_way = np.isin(one, way) & np.isin(other, way) & ((previous[one] == other) | (previous[other] == one))
    tightest = np.flatnonzero(on_way)[widths[on_way].argmin()]
    if ends[tightest].max() >= len(edges):
        return None
    narrow = widths <= max(widths[tightest], 2 * EDGE_SPACING)
    rooms = _groups(count, one[~narrow], other[~narrow])
    chains = _groups(len(points), ends[narrow, 0], ends[narrow, 1])
    round_goal = np.unique(mesh.simplices[rooms == rooms[last]])
    barrier = round_goal[(chains[round_goal] == chains[ends[tightest, 0]]) & (round_goal < len(edges))]
    barrier = barrier[np.argsort(np.linalg.norm(points[barrier] - (goal.x, goal.y), axis=1), kind="stable")]

    def parts(indices: Indices) -> list[Ground]:
        return list(dict.fromkeys(keepout.parts[owner] for owner in owners[indices].tolist()))

    sides = parts(np.sort(ends[tightest]))
    middle = Point2D(*points[ends[tightest]].mean(axis=0).tolist())
    return Gap(float(widths[tightest]), middle, sides, parts(barrier) or sides)


def _holding(triangles: Floats) -> int:
    """Which of these anticlockwise triangles holds the origin. SciPy's own search takes seconds to set up."""
    x, y = triangles[..., 0], triangles[..., 1]
    turns = x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1)
    return int(turns.min(axis=1).argmax())


def _groups(count: int, ones: Indices, others: Indices) -> Indices:
    """For each of `count` things, the number of the group that these links join it to."""
    links = csr_matrix((np.ones(len(ones)), (ones, others)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1])
