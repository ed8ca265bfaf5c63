"""What `ask` answers from one of our own bags."""

import json
import signal

import pytest

from support.cli import invoked
from support.eventful_run import SCENARIO
from support.runs import write


@pytest.fixture
def bag(tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    invoked("run", write(tmp_path, SCENARIO), "--sim", "embedded", "--out", tmp_path)
    return tmp_path / "bag"


def test_a_bag_is_asked_why(bag):
    answer = json.loads(invoked("ask", bag, "why did you stop at 2.5 s?", "--json"))
    assert "the lidar's scan is not arriving (the guard's sensors rule)" in answer["text"]
    assert answer["evidence"]
    assert "@refuse_forbidden" in invoked("ask", bag, "why didn't you move?")
    assert "it is 5.0 m" in invoked("ask", bag, "how far was it from 0, 0 to 3, 4 at 2 s?")


def test_a_bag_names_a_halt_that_came_after_the_errand_had_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    script = [{"say": "turn left"}, {"at": 8, "say": "stop"}, {"at": 14, "say": "where are you?"}]
    invoked("run", write(tmp_path, {"site": {}, "script": script}), "--sim", "embedded", "--out", tmp_path)
    bag = tmp_path / "bag"
    assert invoked("ask", bag, "why did you stop?").startswith("I am stopped: I was told to stop by")
    assert "I was stopped: I was told to stop by" in invoked("ask", bag, "what were you doing at 12 s?")
    assert "stopped" not in invoked("ask", bag, "what were you doing at 7 s?")
