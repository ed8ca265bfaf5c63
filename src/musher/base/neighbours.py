"""Which points, and which cells of a grid, lie near which. SciPy has both, but importing it costs a node 34 MiB."""

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, as_complex

Indices = NDArray[np.intp]
ROWS = 2**32  # of cells in a column, so that one integer names a cell
COLUMNS_AROUND = np.array([-ROWS, 0, ROWS])
SAMPLES = np.array([0.2, 0.5, 0.8])  # shares of the way through a run of points


class Neighbours:
    """Points, sorted into square cells as wide as `reach`. Whatever is in reach of a place is in the nine round it."""

    def __init__(self, points: Floats, reach: float) -> None:
        self._reach = reach
        cells = self._cells_of(points)
        self._order = cells.argsort(kind="stable")
        self._cells = cells[self._order]
        self._points = as_complex(points)[self._order, 0]

    def pairs(self, places: Floats) -> tuple[Indices, Indices]:
        """The indices of each place and point that are within reach of each other."""
        first, counts = (each.ravel() for each in self._runs(places))
        place = (np.arange(len(first)) // len(COLUMNS_AROUND)).repeat(counts)
        point = np.arange(len(place)) + (first - counts.cumsum() + counts).repeat(counts)
        distances = np.abs(as_complex(places)[place, 0] - self._points[point])
        near = distances <= self._reach
        return place[near], self._order[point[near]]

    def any_near(self, places: Floats) -> NDArray[np.bool_]:
        """For each place, whether a point is within reach."""
        near = np.zeros(len(places), bool)
        first, counts = self._runs(places)
        doubtful = np.flatnonzero(counts.any(axis=1))
        # Where points are dense, a few of them settle it, and there would be many pairs.
        tried = first[doubtful, :, None] + (counts[doubtful, :, None] * SAMPLES).astype(np.intp)
        distances = np.abs(self._points.take(tried, mode="clip") - as_complex(places)[doubtful, None])
        near[doubtful] = (distances <= self._reach).any(axis=(1, 2))
        doubtful = doubtful[~near[doubtful]]
        if len(doubtful):
            near[doubtful[self.pairs(places[doubtful])[0]]] = True
        return near

    def _runs(self, places: Floats) -> tuple[Indices, Indices]:
        """For each place and each of the three columns round it, the first point in those cells and their number."""
        middles = self._cells_of(places)[:, None] + COLUMNS_AROUND
        first = self._cells.searchsorted(middles - 1)
        return first, self._cells.searchsorted(middles + 2) - first

    def _cells_of(self, points: Floats) -> NDArray[np.int64]:
        cells = np.floor(points / self._reach).astype(np.int64)
        named: NDArray[np.int64] = cells[:, 0] * ROWS + cells[:, 1]
        return named


def grown(cells: NDArray[np.bool_], steps: int) -> NDArray[np.bool_]:
    """A grid's mask, with every cell that is no more than `steps` rows and columns from one of its own."""
    cells = cells.copy()
    for lines in (cells, cells.T):
        for _ in range(steps):
            lines[1:] |= lines[:-1]
            lines[:-1] |= lines[1:]
    return cells
