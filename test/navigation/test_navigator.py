from dataclasses import replace

import pytest

from musher.base.component import NodeSpec
from musher.base.messages import topics
from musher.base.messages.control import Progress, ProgressState, Proposal
from musher.base.messages.decisions import Choice
from musher.base.settings import Settings
from musher.graph import NAVIGATORS, robot_nodes
from musher.navigation.navigator import Navigator
from support.runs import play


class DrivesEast:
    """A navigator of one node, which knows nothing of the layers."""

    def __init__(self, *_):
        self._motion = None

    def step(self, io):
        self._motion = io.latest(topics.MOTION) or self._motion
        percepts = io.latest(topics.PERCEPTS)
        if percepts is None or self._motion is None or self._motion.kind == "rest":
            return
        left = self._motion.target.x - percepts.pose.x
        arrived = left < 0.05
        io.send(topics.COMMAND, Proposal(io.now, "east", Choice.FOLLOW_ROUTE, 0.0 if arrived else min(left, 0.8)))
        state = ProgressState.ARRIVED if arrived else ProgressState.MOVING
        io.send(topics.PROGRESS, Progress(io.now, self._motion.id, state, left))


EAST = NodeSpec(
    "east",
    f"{__name__}:DrivesEast",
    triggers=(topics.PERCEPTS,),
    reads=(topics.MOTION,),
    writes=(topics.COMMAND, topics.PROGRESS),
    clock=(topics.PERCEPTS,),
)


def test_another_navigator_serves_the_agent_and_is_held_by_the_guard(tmp_path, monkeypatch):
    monkeypatch.setitem(NAVIGATORS, "east", Navigator([EAST]))
    site = {"forbidden": [{"name": "pit", "circle": {"x": 3, "y": 0, "radius": 0.5}}]}
    script = [{"say": "go to 1, 0"}, {"say": "go to 6, 0"}]
    played = play(tmp_path, {"site": site, "script": script, "timeout": 10}, architecture="east")
    assert (played.outcomes[0], played.harm) == ("achieved", (0, 0))
    assert played.decisions("guard", "stop")[-1].reasons[0].ground[0].name == "pit"


@pytest.mark.parametrize(
    ("writes", "complaint"),
    [((topics.COMMAND,), "write progress"), ((*EAST.writes, topics.CMD_VEL), "only the guard")],
)
def test_a_navigator_that_breaks_the_contract_is_refused(writes, complaint):
    with pytest.raises(ValueError, match=complaint):
        Navigator([replace(EAST, writes=writes)])


@pytest.mark.parametrize("architecture", NAVIGATORS)
def test_no_node_of_a_physical_robot_listens_for_faults(architecture):
    nodes = robot_nodes(Settings(architecture=architecture, name="alpha", fleet="alpha,bravo"))
    assert [node.name for node in nodes if node.wrapper or topics.FAULTS in node.inputs] == []
