"""What every host relies on a stepper for."""

import sys
from dataclasses import replace

import pytest

from musher.base.component import NodeSpec, Stepper
from musher.base.messages import topics
from musher.base.messages.control import Stop
from musher.base.settings import Settings

SPEC = NodeSpec("echo", "echoes:Echo", triggers=[topics.STOPS], writes=[topics.HOLDS], clock=[topics.STOPS])


class Echo:
    def __init__(self, settings, documents, performer=None):
        self.performer = performer

    def step(self, io):
        io.outputs += io.inputs


class Silenced:
    def __init__(self, component, name):
        self.name = name

    def step(self, io):
        pass


class Performer:
    def __init__(self, settings, documents):
        self.performed = []

    @property
    def has_results(self):
        return bool(self.performed)

    def before_step(self, io):
        return [(topics.EFFECT_RESULTS, "result")]

    def after_step(self, io):
        return [(topics.PLUGIN_ANSWERS, "answer")]

    def perform(self, outputs):
        self.performed += outputs


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.setitem(sys.modules, "echoes", sys.modules[__name__])


def stamped(time):
    return [(topics.STOPS, Stop(time, "a test"))]


def test_a_clock_has_gone_back_only_when_no_later_stamp_has_come_for_a_while():
    stepper = Stepper(SPEC, Settings())
    stepper.step(stamped(100.0), steady=0.0)
    cases = [(stamped(5.0), 0.1), (stamped(99.5), 1.0), ([], 1.0), (stamped(5.0), 1.0)]
    assert [stepper.clock_went_back(*case) for case in cases] == [False, False, False, True]


def test_a_node_without_a_performer_has_no_effects():
    stepper = Stepper(SPEC, Settings())
    io = stepper.step(stamped(1.0), 0.0)
    assert (io.outputs, stepper.from_performer(io), stepper.perform(io)) == (stamped(1.0), [], False)


def test_what_a_performer_gives_counts_as_input_and_is_published_for_the_record():
    spec = replace(SPEC, performer="echoes:Performer", performer_topics=[topics.EFFECT_RESULTS, topics.PLUGIN_ANSWERS])
    stepper = Stepper(spec, Settings())
    io = stepper.step(stamped(1.0), 0.0)
    assert [message for _, message in stepper.from_performer(io)] == ["result", "answer"]
    assert stepper.perform(io)
    assert stepper.component.performer.performed == io.outputs
    assert io.outputs == [*stamped(1.0), (topics.EFFECT_RESULTS, "result")]
    assert spec.published == (topics.HOLDS, topics.EFFECT_RESULTS, topics.PLUGIN_ANSWERS)


def test_a_wrapper_steps_in_the_component_s_place():
    stepper = Stepper(replace(SPEC, wrapper="echoes:Silenced"), Settings())
    assert (stepper.component.name, stepper.step(stamped(1.0), 0.0).outputs) == ("echo", [])


def test_settings_are_read_back_from_the_start_record():
    settings = Settings(seed=3, heartbeat=0.5, stay=True, name="alpha")
    start = Stepper(replace(SPEC, parameters=["seed", "heartbeat", "stay", "rephrase", "name"]), settings).start
    assert Settings.from_texts({entry.key: entry.value for entry in start.parameters}) == settings
