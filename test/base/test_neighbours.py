"""Neighbouring points and cells, against SciPy's answers."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist

from musher.base.neighbours import Neighbours, grown


@pytest.mark.parametrize("seed", range(30))
def test_the_points_in_reach_are_those_that_every_distance_shows(seed):
    chance = np.random.default_rng(seed)
    origin = chance.choice([0.0, -300.0, 5e6], 2)  # a map may be in UTM
    points = origin + chance.normal(0, chance.choice([0.05, 1.0]), (chance.choice([0, 1, 400]), 2))
    places = origin + chance.normal(0, 1.0, (chance.choice([0, 1, 200, 200]), 2))
    reach = chance.uniform(0.02, 0.8)
    apart = cdist(places, points)
    neighbours = Neighbours(points, reach)

    place, point = neighbours.pairs(places)

    assert sorted(zip(place, point, strict=True)) == list(map(tuple, np.argwhere(apart <= reach)))
    assert neighbours.any_near(places).tolist() == (apart <= reach).any(axis=1).tolist()


@pytest.mark.parametrize("steps", [0, 1, 3])
def test_a_mask_grows_by_a_square_round_each_cell(steps):
    cells = np.random.default_rng(steps).random((30, 41)) < 0.02
    before = cells.copy()

    assert np.array_equal(grown(cells, steps), ndimage.maximum_filter(cells, 2 * steps + 1))
    assert np.array_equal(cells, before)
