import math
from dataclasses import replace

import numpy as np
import pytest

from musher.base.geometry import pack
from musher.base.messages.world import Mover, Percepts, Pose2D
from musher.navigation.planning.blind_corners import Corners, retimed

AHEAD = np.linspace(0, 8, 81)
LANE = np.column_stack((AHEAD, 0 * AHEAD, 0 * AHEAD, AHEAD))  # east at 1 m/s


def wall(near, far, x=4.0):
    """Square to the lane, between two distances to its left."""
    points = np.column_stack((np.full(60, x), np.linspace(near, far, 60)))
    return Percepts(0.0, Pose2D(), points=pack(points))


@pytest.mark.parametrize("side", [1, -1])
def test_it_is_slow_from_before_its_nose_reaches_a_walls_end_until_the_lidar_has(husky, side):
    tops, _ = Corners(husky).limit(wall(side * 0.8, side * 4), LANE)
    assert tops[0] > husky.max_linear
    assert tops[(4 - husky.length / 2 - 0.2 < AHEAD) & (AHEAD < 3.95)] == pytest.approx(husky.corner_speed)
    assert np.isinf(tops[AHEAD > 4.3]).all()
    assert retimed(LANE, tops)[-1, 3] > LANE[-1, 3] + 1


@pytest.mark.parametrize(("near", "far"), [(0.8, 1.2), (2.2, 6)], ids=["a post", "a wall well off the lane"])
def test_what_hides_nobody_nearby_does_not_slow_it(husky, near, far):
    assert np.isinf(Corners(husky).limit(wall(near, far), LANE)[0]).all()


def test_a_profile_without_a_corner_speed_is_not_slowed(husky):
    assert np.isinf(Corners(replace(husky, corner_speed=None)).limit(wall(0.8, 4), LANE)[0]).all()


@pytest.mark.parametrize("gap", [1.0, 1.3, 1.6])
def test_further_from_a_corner_it_goes_as_fast_as_lets_it_stop_before_a_walker_is_there(husky, gap):
    near = husky.width / 2 + gap
    tops, _ = Corners(husky).limit(wall(near, near + 0.8), LANE)
    stopping_time = 0.35 + tops.min() / husky.linear_acceleration
    assert 1.25 * stopping_time == pytest.approx(gap, abs=0.06)


@pytest.mark.parametrize(("yaw", "is_slowed"), [(math.pi, True), (math.pi / 2, True), (-math.pi / 2, False)])
def test_a_van_is_a_corner_too_unless_it_is_about_to_cross(husky, yaw, is_slowed):
    van = Mover(1, Pose2D(4, 2.0, yaw), 2.0, 1.4, 1.0)
    tops, _ = Corners(husky).limit(Percepts(0.0, Pose2D(), movers=[van]), LANE)
    assert (tops.min() < husky.max_linear) == is_slowed
