"""Among people, who never give way."""

import random

import pytest

from musher.base.messages import topics
from musher.base.messages.standard import velocity_of
from musher.base.settings import Settings
from musher.experiments.episode import play


def person(number, path, times):
    return {"name": f"person_{number}", "length": 0.4, "width": 0.4, "path": path, "times": times}


def walk_among(people, architecture="touring"):
    speeds = []

    def keep(topic, message):
        if topic is topics.GROUND_TRUTH:
            speeds.append(velocity_of(message)[0])

    scenario = {"robot": "jackal", "site": {"bounds": [[-3, -5], [30, 5]]}, "traffic": people}
    scenario |= {"architecture": architecture, "script": [{"goal": "goto(10, 0)"}], "timeout": 40}
    return play(scenario, Settings(), observers=[keep]), speeds


@pytest.mark.parametrize(("seed", "architecture"), [(0, "touring"), (1, "touring"), (2, "interrap")])
def test_it_weaves_through_people_who_come_towards_it(seed, architecture):
    chance = random.Random(seed)
    starts = [(7 + 3 * number, chance.uniform(-1.2, 1.2)) for number in range(5)]
    people = [person(number, [[x, y], [x - 24, y]], [0, 20]) for number, (x, y) in enumerate(starts)]
    episode, speeds = walk_among(people, architecture)
    assert episode.arrived_at((10, 0))
    assert episode.result["collisions"] == 0
    assert episode.result["duration"] < 1.6 * walk_among([], architecture)[0].result["duration"]
    assert min(speeds) > -0.02, "someone may be just behind"


def test_it_does_not_come_to_rest_in_the_way_of_a_lone_walker_as_it_rounds_a_crate():
    walker = {"name": "walker", "length": 0.45, "width": 0.45, "path": [[-2.1, 5.65], [-1.25, -5.65]]}
    scenario = {
        "site": {"bounds": [[-5.2, -5.2], [5.2, 5.2]]},
        "start": {"yaw": -2.69},
        "obstacles": [{"x": -2.86, "y": 0.24, "length": 0.45, "width": 1.43, "yaw": 2.24}],
        "traffic": [walker | {"start": 0.9, "speed": 0.95}],
        "script": [{"goal": "goto(-4, 2.4)"}],
    }
    episode = play(scenario, Settings())
    assert episode.arrived_at((-4, 2.4))
    assert episode.result["min_obstacle_clearance"] > 0.1
