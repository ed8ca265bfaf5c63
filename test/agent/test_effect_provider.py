"""The agent takes its effects from any provider, and knows nothing of what stands behind one."""

from dataclasses import replace

import pytest

from musher import bdi, graph
from musher.agent.term_messages import parts_of, term_of
from musher.base.component import StepIO, Stepper, build_component
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import GuardStatus
from musher.base.messages.decisions import Choice
from musher.base.messages.effects import Declaration, Declarations, EffectResult, Problem
from musher.base.messages.world import Percepts, Pose2D, Site
from musher.base.settings import Settings
from musher.recording.replay.recorded_plugins import RecordedPlugins

PROGRAM = """
!inspect(pump).
!inspect(cellar).
+!inspect(Thing) <- photograph(Thing, File); .print(File).
-!inspect(_)[error_msg(Why)] <- .print(Why).
"""


class Camera:
    """A provider that is no plugin. It has one lasting action, whose result comes a step later."""

    def __init__(self, settings, documents):
        photograph = Declaration("photograph", "Take a picture.", "lasting", ["thing"], 1, 2, 2, "camera", 0)
        self.declarations = Declarations([photograph])
        self._results = [(topics.PLUGIN_DECLARATIONS, self.declarations)]

    @property
    def has_results(self):
        return bool(self._results)

    def before_step(self, io):
        results, self._results = self._results, []
        return results

    def after_step(self, io):
        return []

    def perform(self, outputs):
        for topic, request in outputs:
            if topic is topics.EFFECT_REQUESTS:
                self._results.append((topics.EFFECT_RESULTS, self._photograph(request)))

    def _photograph(self, request):
        thing = bdi.show(term_of(request.action).args[0])
        if thing == "cellar":
            return EffectResult(request.time, request.id, EffectResult.FAILED, (), Problem("dark", "too dark"))
        return EffectResult(request.time, request.id, EffectResult.SUCCEEDED, parts_of([f"{thing}.png"]))


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "inspect.asl").write_text(PROGRAM)
    return Settings(agent=str(tmp_path / "inspect.asl"))


@pytest.fixture
def steps(settings):
    stepper = Stepper(replace(graph.AGENT, performer=f"{__name__}:Camera"), settings)
    taken = []
    for time in (1.0, 1.1, 1.2, 1.3):
        percepts = Percepts(time, Pose2D())
        inputs = [(topics.SITE, Site()), (topics.GUARD_STATUS, GuardStatus(armed=True)), (topics.PERCEPTS, percepts)]
        taken.append(stepper.step(inputs, time))
        stepper.perform(taken[-1])
    return taken


def test_a_provider_s_result_and_failure_reach_the_program(steps):
    decisions = [message for io in steps for topic, message in io.outputs if topic is topics.DECISIONS]
    assert [each.reason for each in decisions if each.choice == Choice.PRINT] == ["pump.png", "too dark"]


def test_the_recorded_inputs_give_the_same_outputs_without_the_provider(settings, steps):
    recorded = RecordedPlugins(steps[0].latest(topics.PLUGIN_DECLARATIONS))
    agent = build_component(graph.AGENT, settings, Documents(), recorded)
    for step in steps:
        again = StepIO(step.now, step.silence, step.inputs)
        agent.step(again)
        assert again.outputs == step.outputs
