"""Perception as a node."""

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.perception.perception import Perception


class PerceptionNode:
    """Reads the sensors and the fleet's beacons, and writes percepts and the map of obstacles."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._perception = Perception(load_robot(settings.robot, documents), settings.partners)

    def step(self, io: StepIO) -> None:
        """Sends nothing until the robot has known once where it is."""
        self._perception.sensors.hear(io)
        self._perception.hear(io.all(topics.BEACONS), io.now)
        percepts = self._perception.perceive(io.now, io.silence)
        if percepts:
            io.send(topics.OBSTACLES, self._perception.obstacles_if_due(io.now))
            io.send(topics.PERCEPTS, percepts)
