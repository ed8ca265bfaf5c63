"""The memory of lidar returns."""

import numpy as np

from musher.perception.obstacle_map import CELL, MAX_POINTS, ObstacleMap


def row_of_cells(row, count):
    return (np.column_stack((np.arange(count), np.full(count, row))) + 0.5) * CELL


def test_a_full_map_forgets_the_longest_unseen_and_still_knows_the_rest():
    obstacles = ObstacleMap()
    rows = [row_of_cells(10 * number, 1000) for number in range(30)]
    for time, row in enumerate(rows):
        obstacles.mark(rows[0], time)  # stays in view
        obstacles.mark(row, time)
        assert len(obstacles.points) <= MAX_POINTS
    known = [obstacles.has_long_held(row, 100.0).all() for row in rows]
    assert known[0]
    assert not any(known[1:10])
    assert all(known[13:])
