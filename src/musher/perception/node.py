from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.perception.perception import Perception


class PerceptionNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._perception = Perception(load_robot(settings.robot, documents), settings.partners)

    def step(self, io: StepIO) -> None:
        self._perception.sensors.update(
            io.latest(topics.SCAN), io.latest(topics.ODOM), io.latest(topics.POSE), io.latest(topics.ODOM_ORIGIN)
        )
        self._perception.hear(io.all(topics.BEACONS), io.now)
        if percepts := self._perception.perceive(io.now, io.silence):
            io.send(topics.OBSTACLES, self._perception.obstacles_if_due(io.now))
            io.send(topics.PERCEPTS, percepts)
