"""Movers are found from the simulated lidar alone."""

import math
from collections import deque

import numpy as np
import pytest

from musher.base.geometry import unpack
from musher.explain.sentences import lines_of
from musher.perception.object_outline import Outline
from musher.perception.track import Track
from support.runs import play


def watch(folder, *cars, script=None, **scenario):
    traffic = [{"name": f"car_{index}", **car} for index, car in enumerate(cars)]
    return play(folder, {"site": {}, "traffic": traffic, "script": script or [{"at": 9, "say": "why"}], **scenario})


def at(played, time):
    return next(each for each in played.messages["percepts"] if each.time >= time)


@pytest.mark.parametrize(
    ("size", "speed", "path"),
    [
        ((2.0, 1.0), 1.2, [[6, -6], [6, 9]]),
        ((2.0, 1.0), 2.0, [[14, 2], [-9, 2]]),
        ((3.0, 1.4), 0.5, [[4, 2.5], [20, 6]]),
        ((0.4, 0.4), 1.4, [[8, 5], [2, -6]]),
        ((0.4, 0.4), 0.6, [[3, 2], [12, 2]]),
    ],
)
def test_a_car_or_a_walker_is_tracked_and_leaves_no_ghost(tmp_path, size, speed, path):
    played = watch(tmp_path, {"length": size[0], "width": size[1], "speed": speed, "start": 1, "path": path})
    course = math.atan2(path[1][1] - path[0][1], path[1][0] - path[0][0])
    for time in (3, 4, 5):
        (mover,) = at(played, time).movers
        truth = np.array(path[0]) + speed * (time - 1) * np.array([math.cos(course), math.sin(course)])
        assert math.dist((mover.pose.x, mover.pose.y), truth) < 0.6
        assert mover.speed == pytest.approx(speed, abs=0.15)
        assert abs(math.remainder(mover.pose.yaw - course, math.tau)) < 0.2
    assert len(next(each for each in played.messages["obstacles"] if each.time >= 4).points) == 0


def test_a_car_that_parks_becomes_an_obstacle_and_its_model_is_revised(tmp_path):
    played = watch(tmp_path, {"length": 2, "width": 1, "speed": 1, "path": [[5, -5], [5, 0]]})
    assert (len(at(played, 4).movers), len(at(played, 7).movers)) == (1, 0)
    points = unpack(played.messages["obstacles"][-1].points)
    assert len(points) > 20
    assert np.abs(points - (4.5, 0)).max(axis=0) == pytest.approx((0, 1), abs=0.12)
    assert any(
        "was stopping" in each.reason and lines_of(each.lost) == ["cross"]
        for each in played.decisions("modeling", "revise")
    )


def test_a_crate_passed_close_by_is_no_mover(tmp_path):
    for seed in range(3):
        crate = {"x": 4, "y": 0.1, "length": 0.8, "width": 0.8}
        played = play(tmp_path, {"site": {}, "obstacles": [crate], "script": [{"say": "go to 9, 0"}]}, seed=seed)
        assert not any(each.movers for each in played.messages["percepts"])


def test_things_that_stand_still_are_never_movers_however_the_robot_moves(tmp_path):
    boxes = [{"x": x, "y": 0.9 * (-1) ** x, "length": 0.5, "width": 0.4, "yaw": x, "from": x % 3} for x in range(3, 10)]
    played = watch(tmp_path, obstacles=boxes, script=[{"say": "go to 11, 0"}, {"say": "go to 0, 0"}])
    assert played.outcomes == ["achieved", "achieved"]
    assert not any(each.movers for each in played.messages["percepts"])


@pytest.mark.parametrize("apart", [0.5, 0.6])
def test_two_who_appear_side_by_side_are_soon_seen_to_move(tmp_path, apart):
    pair = [
        {"length": 0.4, "width": 0.4, "path": [[x, 4], [x + 0.5, 1]], "times": [1, 3]} for x in (-0.2, -0.2 - apart)
    ]
    played = watch(tmp_path, *pair, robot="jackal", start={"yaw": 1.57}, script=[{"at": 2, "say": "why"}])
    movers = at(played, 1.35).movers
    assert movers
    assert all(each.speed == pytest.approx(1.5, abs=0.3) for each in movers)


def test_a_car_stays_one_mover_while_a_walker_passes_in_front_of_it(tmp_path):
    car = {"length": 1.8, "width": 1.2, "speed": 0.8, "path": [[14, 0], [5, 0]]}
    walker = {"length": 0.4, "width": 0.4, "speed": 1.0, "path": [[8, -4], [8, 6]]}
    played = watch(tmp_path, car, walker, script=[{"at": 6, "say": "why"}])
    assert {len(at(played, time).movers) for time in np.arange(3, 5.5, 0.1)} == {2}


@pytest.mark.parametrize(("hidden_later", "speed"), [(0.0, 1.4), (0.2, 0.0)])
def test_a_walker_with_one_side_hidden_is_clocked_while_as_much_of_them_shows(hidden_later, speed):
    track = Track(1, deque(maxlen=9))
    for time, width in ((0.0, 0.4), (0.2, 0.4 - hidden_later)):
        face = np.column_stack((np.full(8, 4 - 1.4 * time), np.linspace(0, width, 8)))
        track.observe(Outline(time, face, (True, False), np.zeros(2)), changed=True, lately=True)
    assert track.speed == pytest.approx(speed)
    assert track.widest > 0.4
