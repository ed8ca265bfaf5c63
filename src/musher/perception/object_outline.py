"""What one sweep shows of one object: a box's axes, and which of its edges are really seen."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from musher.base.geometry import Floats

FACE_DEPTH = 0.04
MIN_FACE = 0.12
MAX_END_SPACING = 0.2  # where rays graze a side, the last return says little about where the side ends
_COARSE = np.radians(np.arange(0.0, 90.0, 6.0))
_FINE = np.radians(np.arange(-4.0, 4.1, 1.0))


class Seen(IntEnum):
    """How well an edge is seen. More is better."""

    NOT = 0
    SILHOUETTE = 1  # the rays beside it went past
    FACE = 2  # several rays hit it


@dataclass(frozen=True)
class Edge:
    """One end of an object along an axis."""

    at: float
    seen: Seen


@dataclass(frozen=True, eq=False)
class Outline:
    """The returns from one object in one sweep."""

    time: float
    points: Floats  # in the map frame, in the order of the rays
    open_ends: tuple[bool, bool]  # whether the ray beyond each end went past, rather than meeting something nearer
    seen_from: Floats

    @property
    def span(self) -> float:
        """The diagonal of its bounding box."""
        return math.hypot(*np.ptp(self.points, axis=0))

    def orientation(self) -> float:
        """The angle, up to quarter turns, at which the points lie closest to the sides of their bounding box."""
        best = 0.0
        for offsets in (_COARSE, _FINE):
            angles = best + offsets
            cos = np.cos(angles)
            sin = np.sin(angles)
            along = self.points @ np.array([np.concatenate((cos, -sin)), np.concatenate((sin, cos))])
            inset = np.minimum(along - along.min(axis=0), along.max(axis=0) - along)
            best = angles[np.minimum(inset[:, : len(angles)], inset[:, len(angles) :]).sum(axis=0).argmin()]
        return float(best)

    def edges(self, axis: Floats) -> tuple[Edge, Edge]:
        """The low and the high edge along an axis, each with how well it is seen."""
        along = self.points @ axis
        viewer = float(self.seen_from @ axis)
        low = float(along.min())
        high = float(along.max())
        return self._edge(along, low, faces_viewer=viewer < low), self._edge(along, high, faces_viewer=viewer > high)

    def _edge(self, along: Floats, at: float, faces_viewer: bool) -> Edge:
        on_edge = np.abs(along - at) < FACE_DEPTH
        if faces_viewer and np.count_nonzero(on_edge) >= 3 and math.dist(*self.points[on_edge][[0, -1]]) > MIN_FACE:
            return Edge(float(along[on_edge].mean()), Seen.FACE)
        for end, inner, is_open in ((0, 1, self.open_ends[0]), (-1, -2, self.open_ends[1])):
            # The far edge of a lone face is only where the view ends.
            if on_edge[end] and is_open and not on_edge.all() and abs(along[end] - along[inner]) < MAX_END_SPACING:
                return Edge(at, Seen.SILHOUETTE)
        return Edge(at, Seen.NOT)


def displacement(before: Outline, after: Outline, axis: Floats) -> float | None:
    """How far the object moved along an axis, from the best edge that both sweeps saw."""
    pairs = list(zip(before.edges(axis), after.edges(axis), strict=True))
    best = max(min(then.seen, now.seen) for then, now in pairs)
    if best is Seen.NOT:
        return None
    shifts = [now.at - then.at for then, now in pairs if min(then.seen, now.seen) is best]
    return sum(shifts) / len(shifts)
