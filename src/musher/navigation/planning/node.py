"""The planning layer's node."""

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.navigation.gate.gates_file import load_gates
from musher.navigation.planning.layer import PlanningLayer


class PlanningNode:
    """Answers each view with a proposal, and passes route requests to the search node."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._layer = PlanningLayer(
            load_robot(settings.robot, documents), load_gates(settings.gates, documents).thinking
        )

    def step(self, io: StepIO) -> None:
        inform(self._layer, io)
        for route in io.all(topics.ROUTES):
            self._layer.adopt(route, io.now)
        if view := io.latest(topics.VIEWS["planning"]):
            proposal, progress, request = self._layer.propose(view)
            io.send(topics.PROPOSALS, proposal)
            io.send(topics.PROGRESS, progress)
            io.send(topics.ROUTE_REQUESTS, request)
        record(self._layer, io)


def inform(layer: PlanningLayer, io: StepIO) -> None:
    """Gives the layer any new motion, site, obstacle map or status of the guard."""
    if motion := io.latest(topics.MOTION):
        layer.intend(motion)
    layer.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
    if status := io.latest(topics.GUARD_STATUS):
        layer.heed(status)


def record(layer: PlanningLayer, io: StepIO) -> None:
    """Sends the decisions that the layer has gathered."""
    while layer.decisions:
        io.send(topics.DECISIONS, layer.decisions.pop(0))
