from musher.layers.planning.planner import plan_route
from musher.messages import topics
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot


class SearchNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)

    def step(self, io: Slice) -> None:
        if request := io.latest(topics.ROUTE_REQUESTS):
            io.send(topics.ROUTES, plan_route(self._robot, request))
