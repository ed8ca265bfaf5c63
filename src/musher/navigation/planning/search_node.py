"""The node that searches for routes. It is a process of its own, so that the layers keep their rate meanwhile."""

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.navigation.planning.planner import plan_route


class SearchNode:
    """Answers the latest route request."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)

    def step(self, io: StepIO) -> None:
        if request := io.latest(topics.ROUTE_REQUESTS):
            io.send(topics.ROUTES, plan_route(self._robot, request))
