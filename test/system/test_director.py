from musher.messages import standard, topics
from musher.messages.dialogue import Mind
from musher.messages.world import Pose2D
from musher.sim.director import AGENT_WAIT, Director
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents


def speaks(director, time, *news):
    truth = standard.odometry(time, "map", Pose2D(), 0.0, 0.0)
    director.step(io := Slice(time, 0.0, [(topics.GROUND_TRUTH, truth), *news]))
    return any(topic is topics.UTTERANCES for topic, _ in io.outputs)


def test_the_script_waits_for_the_agent_but_not_for_ever():
    prompt, late = (Director(Settings(scenario="musher:/scenarios/learn.yaml"), Documents()) for _ in range(2))
    assert [speaks(prompt, 0.1), speaks(prompt, 0.2, (topics.MIND, Mind()))] == [False, True]
    assert [speaks(late, 0.1), speaks(late, AGENT_WAIT)] == [False, True]
