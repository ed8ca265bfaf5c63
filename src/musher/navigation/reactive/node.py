"""The reactive layer's node."""

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.navigation.reactive.rules import react


class ReactiveNode:
    """Answers each view with a proposal."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)

    def step(self, io: StepIO) -> None:
        if view := io.latest(topics.VIEWS["reactive"]):
            io.send(topics.PROPOSALS, react(self._robot, view))
