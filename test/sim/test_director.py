from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import standard, topics
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Pose2D
from musher.base.settings import Settings
from musher.sim.director import AGENT_WAIT, Director


def speaks(director, time, *news):
    truth = standard.odometry(time, "map", Pose2D(), 0.0, 0.0)
    director.step(io := StepIO(time, 0.0, [(topics.GROUND_TRUTH, truth), *news]))
    return any(topic is topics.UTTERANCES for topic, _ in io.outputs)


def test_the_script_waits_for_the_agent_but_not_for_ever():
    prompt, late = (Director(Settings(scenario="musher:/scenarios/learn.yaml"), Documents()) for _ in range(2))
    assert [speaks(prompt, 0.1), speaks(prompt, 0.2, (topics.MIND, Mind()))] == [False, True]
    assert [speaks(late, 0.1), speaks(late, AGENT_WAIT)] == [False, True]
