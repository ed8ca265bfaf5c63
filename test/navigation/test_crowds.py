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
