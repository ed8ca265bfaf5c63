from musher.layers.reactive import react
from musher.messages import topics
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot


class ReactiveNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)

    def step(self, io: Slice) -> None:
        if view := io.latest(topics.VIEWS["reactive"]):
            io.send(topics.PROPOSALS, react(self._robot, view))
