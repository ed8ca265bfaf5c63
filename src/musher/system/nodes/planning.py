from musher.layers.gates_file import load_gates
from musher.layers.planning.layer import PlanningLayer
from musher.messages import topics
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot


class PlanningNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._layer = PlanningLayer(
            load_robot(settings.robot, documents), load_gates(settings.gates, documents).thinking
        )

    def step(self, io: Slice) -> None:
        inform(self._layer, io)
        for route in io.all(topics.ROUTES):
            self._layer.adopt(route, io.now)
        if view := io.latest(topics.VIEWS["planning"]):
            proposal, progress, request = self._layer.propose(view)
            io.send(topics.PROPOSALS, proposal)
            io.send(topics.PROGRESS, progress)
            io.send(topics.ROUTE_REQUESTS, request)
        record(self._layer, io)


def inform(layer: PlanningLayer, io: Slice) -> None:
    if motion := io.latest(topics.MOTION):
        layer.intend(motion)
    layer.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))


def record(layer: PlanningLayer, io: Slice) -> None:
    while layer.decisions:
        io.send(topics.DECISIONS, layer.decisions.pop(0))
