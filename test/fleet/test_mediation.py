import math
from dataclasses import replace

import numpy as np
import pytest

from musher.base.geometry import pack
from musher.base.messages.fleet import Accord, Beacon
from musher.base.messages.world import Pose2D
from musher.fleet.mediation import Mediator, elect
from musher.perception.partners import Partner, Partners


def beacon(name, start, end, **more):
    way = pack(np.linspace(start, end, 30)[1:])
    return Beacon(0.0, name, Pose2D(*start), 0.0, 0.0, 1.0, 0.7, "driving", way, **more)


def fleet(*beacons):
    return {each.name: Partner(each, 0.0) for each in beacons}


def ruling(mediator, robots, says, first, second, sender="", price=0.0):
    acts = mediator.hear(Accord(0.0, sender or first, "a", says, first, second, price), robots, 0.0)
    return acts and (acts[0].says, acts[0].first, acts[0].price)


def test_all_who_are_linked_by_conflicts_elect_the_same_mediator():
    links = {"a": [], "b": ["c"], "c": [], "d": ["c"], "e": []}
    robots = fleet(*(beacon(name, (0, 0), (1, 0), conflicts=others) for name, others in links.items()))
    assert [elect(name, robots) for name in links] == ["a", "b", "b", "b", "e"]


def test_the_nearer_goes_first_once_both_accept_and_a_lost_command_is_repeated():
    robots, mediator = fleet(beacon("a", (-6, 0), (4, 0)), beacon("b", (0, -3), (0, 4))), Mediator("a")
    assert ruling(mediator, robots, "demand", "a", "b")[:2] == ("propose", "b")
    assert not ruling(mediator, robots, "accept", "b", "a", sender="b")
    assert ruling(mediator, robots, "accept", "b", "a", sender="a")[:2] == ("command", "b")
    assert ruling(mediator, robots, "demand", "a", "b")[:2] == ("command", "b")


def test_when_both_reject_the_cheaper_makes_way():
    robots, mediator = fleet(beacon("a", (-2, 0), (9, 0)), beacon("b", (2, 0), (-9, 0))), Mediator("a")
    assert ruling(mediator, robots, "demand", "a", "b")[:2] == ("propose", "a")
    assert ruling(mediator, robots, "reject", "a", "b", price=4.0) == ("modify", "b", 4.0)
    assert ruling(mediator, robots, "reject", "b", "a", price=7.0) == ("modify", "a", math.inf)


def test_no_order_closes_a_ring():
    robots = fleet(
        beacon("a", (-6, 0), (4, 0)),
        beacon("b", (9, 9), (9, 0), after=["a"]),
        beacon("c", (0, -2), (0, 4), after=["b"]),
    )
    assert ruling(Mediator("a"), robots, "demand", "a", "c")[:2] == ("propose", "a")


@pytest.mark.parametrize(
    "change",
    [
        {"name": "stranger"},
        {"pose": Pose2D(math.nan)},
        {"length": 0.0},
        {"linear": math.nan},
        {"way": np.ones(3, np.float32)},
    ],
)
def test_a_senseless_beacon_is_ignored(change):
    partners, sound = Partners(["b"]), beacon("b", (0, 0), (1, 0))
    assert partners.hear([replace(sound, **change)], 0.0) == ([], [])
    assert len(partners.hear([sound], 0.0)[0]) == 1
