"""People who walk as they were recorded, appear and leave."""

import math

import pytest
from pydantic import ValidationError

from musher.base.settings import Settings
from musher.experiments.episode import play
from musher.sim.traffic import Traffic

SIZE = {"name": "walker", "length": 0.4, "width": 0.4}


def test_it_is_at_each_point_at_its_time_and_stands_where_a_point_repeats():
    walker = Traffic.model_validate(SIZE | {"path": [[0, 0], [0, 2], [0, 2], [3, 2]], "times": [1, 3, 5, 6]})
    states = [(pose.x, pose.y, pose.yaw, speed) for pose, speed in map(walker.at, (2, 4, 5.5))]
    assert states == [(0, 1, math.pi / 2, 1), (0, 2, math.pi / 2, 0), (1.5, 2, 0, 3)]
    assert [walker.car.present(time) for time in (0.9, 1, 5.9, 6.1)] == [False, True, True, False]


@pytest.mark.parametrize(
    ("timing", "complaint"),
    [
        ({}, "give a speed, or `times`"),
        ({"times": [0, 1], "speed": 1}, "'speed' has no meaning beside times"),
        ({"times": [0, 1, 2]}, "3 times and 2 points"),
        ({"times": [2, 2]}, "2 follows 2"),
    ],
)
def test_a_timing_that_makes_no_sense_is_refused(timing, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Traffic.model_validate(SIZE | {"path": [[0, 0], [1, 0]]} | timing)


@pytest.mark.parametrize(("times", "collisions"), [([0, 1], 1), ([20, 21], 0)], ids=["there", "yet to come"])
def test_only_one_who_is_there_is_collided_with(times, collisions):
    traffic = [
        SIZE | {"path": [[0, 2], [0, 0]], "times": times},
        SIZE | {"name": "b", "path": [[0, 0], [0, 1]], "times": [30, 31]},
    ]
    scenario = {"site": {}, "traffic": traffic, "script": [{"at": 2, "say": "where are you?"}]}
    assert play(scenario, Settings()).result["collisions"] == collisions


def test_one_who_has_left_no_longer_blocks_a_corridor():
    traffic = [SIZE | {"path": [[3, 0], [3, 0]], "times": [0, 6]}]
    scenario = {"site": {"bounds": [[-2, -0.9], [7, 0.9]]}, "traffic": traffic, "script": [{"goal": "goto(5, 0)"}]}
    episode = play(scenario, Settings())
    assert episode.arrived_at((5, 0))
    assert episode.result["collisions"] == 0
    assert episode.result["duration"] > 8
