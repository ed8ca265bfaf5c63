from musher.layers.planning.layer import PlanningLayer
from musher.messages import topics
from musher.messages.trace import Decision
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot


class PlanningNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._layer = PlanningLayer(load_robot(settings.robot, documents))
        self._goal_id = ""

    def step(self, io: Slice) -> None:
        if motion := io.latest(topics.MOTION):
            self._layer.intend(motion)
            self._goal_id = motion.goal_id
        self._layer.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
        for route in io.all(topics.ROUTES):
            if self._layer.adopt(route, io.now):
                choice = "route" if route.state == "found" else route.state
                evidence = [f"asked because {self._layer.why_asked}"]
                evidence += [f"{sum(abs(leg.length) for leg in route.legs):.1f} m long"] if route.legs else []
                decision = Decision(
                    io.now, "planning", choice, "the route search", route.reason, self._goal_id, evidence
                )
                io.send(topics.DECISIONS, decision)
        if view := io.latest(topics.VIEWS["planning"]):
            proposal, progress, request = self._layer.propose(view)
            io.send(topics.PROPOSALS, proposal)
            io.send(topics.PROGRESS, progress)
            io.send(topics.ROUTE_REQUESTS, request)
