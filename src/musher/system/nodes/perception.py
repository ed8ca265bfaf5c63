from musher.messages import topics
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.perception import Perception
from musher.world.robot_file import load_robot


class PerceptionNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._perception = Perception(load_robot(settings.robot, documents), settings.partners)

    def step(self, io: Slice) -> None:
        self._perception.senses.update(
            io.latest(topics.SCAN), io.latest(topics.ODOM), io.latest(topics.POSE), io.latest(topics.ODOM_ORIGIN)
        )
        self._perception.hear(io.all(topics.BEACONS), io.now)
        if percepts := self._perception.perceive(io.now, io.silence):
            io.send(topics.OBSTACLES, self._perception.obstacles_if_due(io.now))
            io.send(topics.PERCEPTS, percepts)
