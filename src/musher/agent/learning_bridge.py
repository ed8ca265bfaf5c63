"""Joins learning and thinking to the robot's agent, if its program declares a goal that may be learned."""

from dataclasses import replace

from musher import bdi
from musher.agent.errand_actions import spelled_out
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.learned_plans import LearnedPlanLibrary
from musher.agent.learning.learner import Learner
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.rehearsal import StandIns
from musher.agent.learning.request_broker import RequestBroker
from musher.agent.learning.step_by_step import StepByStep
from musher.agent.program import load_program
from musher.base.component import StepIO
from musher.base.files.documents import SHIPPED, Documents, InputError
from musher.base.messages import topics
from musher.base.messages.trace import Entry
from musher.base.settings import Settings


def system_options(settings: Settings) -> LearningOptions:
    """On a physical robot, a plan waits for the operator's approval unless that is switched off."""
    try:
        listed = bdi.parse_term(f"options({settings.learning or 'off'})")
        return LearningOptions(model=settings.model, approval=not settings.sim).given(getattr(listed, "args", ()))
    except (ValueError, bdi.AgentSpeakError) as error:
        raise InputError(f"learning: {getattr(error, 'cause', error)}") from None


class LearningBridge:
    """Builds the learner, feeds it the step's replies and sightings, and sends what it asks for and decides."""

    def __init__(self, program: bdi.Program, actions: bdi.Actions, settings: Settings, documents: Documents) -> None:
        try:
            self.domain = PlanningDomain(program, actions, system_options(settings))
        except ValueError as error:
            raise InputError(str(error), settings.agent) from None
        self._broker = RequestBroker()
        self._learner: Learner | None = None
        self._seen: dict[str, bdi.Struct] = {}
        if not self.domain.goals:
            return
        library = _stored_library(settings.learned, documents)
        self._learner = Learner(self.domain, library, self._broker, _stand_ins)
        self._step_by_step = StepByStep(self.domain, self._broker)
        self._stored = str(library)
        self._announced = not library.learned
        self._programs = [load_program(f"{SHIPPED}learning/{name}.asl", documents) for name in ("plans", "learning")]

    @property
    def waits_for(self) -> str:
        """What learning is waiting for, in words for the operator; or an empty string."""
        return self._learner.waits_for if self._learner else ""

    def attach(self, agent: bdi.Agent) -> None:
        """Gives the agent the plans by which it learns."""
        if self._learner:
            for program in self._programs:
                agent.extend(program)
            self._learner.attach(agent)
            self._step_by_step.attach(agent)

    def consider(self, text: str, sender: str) -> None:
        """Plans that another robot passes on are trusted no more than a model's."""
        if self._learner is None:
            raise bdi.Failure("my program declares no goal whose plans may be learned")
        self._learner.consider_passed_on(text, f"the robot {sender}")

    def listen(self, io: StepIO, agent: bdi.Agent) -> None:
        """Takes in the step's sightings, and the replies of the model and the planner."""
        for thing in io.all(topics.SIGHTINGS):
            self._seen[thing.name] = bdi.struct("seen", thing.name, round(thing.x, 2), round(thing.y, 2))
            agent.set_percepts("seen", self._seen.values())
        self._broker.hear(io.now, io.all(topics.PLAN_REPLIES))

    def report(self, io: StepIO, goal_id: str) -> None:
        """Sends the step's requests and decisions, and the learned plans if they have changed."""
        broker = self._broker
        io.outputs += [(topics.PLAN_REQUESTS, request) for request in broker.requests]
        io.outputs += [(topics.DECISIONS, replace(each, goal_id=goal_id)) for each in broker.decisions]
        broker.requests.clear()
        broker.decisions.clear()
        if self._learner is None:
            return
        text = str(self._learner.library)
        if text != self._stored:
            self._stored = text
            io.send(topics.LEARNED, Entry("changed", text))
        elif not self._announced:
            io.send(topics.LEARNED, Entry("loaded", text))
        self._announced = True


def _stored_library(path: str, documents: Documents) -> LearnedPlanLibrary:
    if not path or not documents.exists(path):
        return LearnedPlanLibrary()
    try:
        return LearnedPlanLibrary(documents.read(path))
    except ValueError as error:
        raise InputError(str(error), path, 1) from None


def _stand_ins() -> StandIns:
    """In a rehearsal the navigator's own plans run, with their refusals, and the robot arrives at once."""

    def drive(copy: bdi.Agent, x: float, y: float, _: str) -> None:
        here = copy.query("at(X, Y)")[0]
        if not copy.believes(bdi.struct("geo.connected", here["X"], here["Y"], x, y)):
            raise bdi.Failure(f"there is no way to ({x:g}, {y:g})")
        copy.set_percepts("at", [bdi.struct("at", x, y)])
        copy.set_percepts("at_rest", ["at_rest"])

    def turn_to(copy: bdi.Agent, yaw: float) -> None:
        copy.set_percepts("heading", [bdi.struct("heading", yaw)])
        copy.set_percepts("at_rest", ["at_rest"])

    def refuse(_: bdi.Agent, *parts: object) -> None:
        raise bdi.Failure(spelled_out(parts))

    return {"drive": drive, "turn_to": turn_to, "refuse": refuse, "give_up": refuse, "report": lambda *_: None}
