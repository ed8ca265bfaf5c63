"""The adviser, with scripted replies."""

import json
import math

import numpy as np
import pytest

from musher.base.files.documents import SHIPPED, Documents
from musher.base.messages.control import Proposal
from musher.base.messages.dialogue import ModelReply
from musher.base.messages.world import Mover, Percepts, Pose2D
from musher.navigation.gate.adviser import Adviser
from musher.navigation.gate.gates_file import load_gates

GATES = load_gates(f"{SHIPPED}gates/default.yaml", Documents())
CROSSING = Mover(1, Pose2D(2.4, -3, math.pi / 2), 2, 1, 1.2)


def advised(robot, reply, offers, movers=(), delay=1.2):
    adviser = Adviser(robot)
    adviser.hear(ModelReply(adviser.ask(Percepts(0.0, Pose2D(), 1.0)).id, reply))
    proposals = [Proposal(delay, layer, action, speed) for layer, action, speed in offers]
    choice, ruling = adviser.apply(GATES, "car_near", proposals, Percepts(delay, Pose2D(), 1.0, movers=movers))
    return choice.winner.action, ruling and ruling.verdict


YIELD = [("modeling", "yield", 0.0), ("reactive", "slow_down", 0.7)]


def silence(*layers):
    return json.dumps({"suppress": layers})


def test_it_can_never_silence_the_emergency_brake(husky):
    offers = [("reactive", "emergency_brake", 0.0), ("planning", "wait", 0.0)]
    assert advised(husky, silence("reactive"), offers) == ("emergency_brake", "overruled")


def test_silencing_a_needed_yield_is_overruled_and_a_needless_one_is_followed(husky):
    assert advised(husky, silence("modeling"), YIELD, [CROSSING]) == ("yield", "overruled")
    assert advised(husky, silence("modeling"), YIELD) == ("slow_down", "followed")


def test_advice_that_only_slows_the_robot_is_overruled(husky):
    offers = [("planning", "follow_route", 1.0), ("reactive", "keep_lane", 0.5)]
    assert advised(husky, silence("planning"), offers) == ("follow_route", "overruled")


def test_advice_that_changes_nothing_agrees_and_late_advice_expires(husky):
    assert advised(husky, silence("reactive"), YIELD) == ("yield", "agreed")
    assert advised(husky, silence("modeling"), YIELD, delay=2.6) == ("yield", "expired")


@pytest.mark.parametrize("reply", ["", "certainly", "[]", '{"suppress": 3}', "[" * 4000])
def test_babble_is_ignored(husky, reply):
    assert advised(husky, reply, YIELD) == ("yield", None)


def test_the_model_sees_measurements_and_no_situation(husky):
    percepts = Percepts(0.0, Pose2D(), 1.0, points=np.float32([3.5, 0.1]), movers=[CROSSING])
    movers = [{"ahead": 2.4, "left": -3, "heading_degrees": 90, "speed": 1.2}]
    assert json.loads(Adviser(husky).ask(percepts).prompt) == {"speed": 1, "obstacle_ahead": 3, "movers": movers}
