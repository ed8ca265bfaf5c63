"""An agent that learns in a toy world, and the sources of its proposals."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from musher import bdi
from musher.agent.learning import strips
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.learned_plans import LearnedPlanLibrary
from musher.agent.learning.learner import Learner
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.rehearsal import StandIns
from musher.agent.learning.request_broker import RequestBroker
from musher.agent.learning.step_by_step import StepByStep
from musher.base.files.documents import SHIPPED, Documents
from musher.base.messages.decisions import Decision
from musher.base.messages.dialogue import ModelReply, ModelRequest

MAX_STEPS = 3000
Ask = Callable[[ModelRequest], ModelReply]


@dataclass(frozen=True)
class Source:
    """Where proposals come from: a model, or a script. Every result shows its name."""

    name: str
    ask: Ask


def scripted(write: Callable[[ModelRequest], str]) -> Source:
    """A source that is a function, and is labelled as no model."""
    return Source("scripted, and no model", lambda request: ModelReply(request.id, write(request)))


def always(text: str) -> Source:
    """A scripted source with one reply."""
    return scripted(lambda _: text)


def reply_with(*plans: tuple[str, str, Sequence[str]]) -> str:
    """A model's reply that holds these plans, each a trigger, a context and a body."""
    return json.dumps(
        {"plans": [{"trigger": trigger, "context": context, "body": list(body)} for trigger, context, body in plans]}
    )


class ToyLearner:
    """The product's agent and learners, without the robot. `kinds` may swap a learner for a baseline."""

    def __init__(
        self,
        program: str,
        actions: bdi.Actions,
        source: Source,
        options: LearningOptions,
        stand_ins: Callable[[], StandIns] = dict,
        kinds: tuple[type[Learner], type[StepByStep]] = (Learner, StepByStep),
    ) -> None:
        actions.action("Tell the operator.", name="report")(lambda call, *words: None)
        parsed = bdi.parse(program)
        self.domain = PlanningDomain(parsed, actions, replace(options, on=True, model=source.name))
        self.calls: list[tuple[ModelRequest, ModelReply]] = []
        self._source = source
        self._broker = RequestBroker()
        self._now = 0.0
        learner_type, thinker_type = kinds
        self.learner = learner_type(self.domain, LearnedPlanLibrary(), self._broker, stand_ins)
        self.thinker = thinker_type(self.domain, self._broker)
        self.agent = bdi.Agent(parsed, actions, trace=False)
        self.agent.extend(Documents().read(f"{SHIPPED}learning/learning.asl"))
        self.learner.attach(self.agent)
        self.thinker.attach(self.agent)

    @property
    def decisions(self) -> list[Decision]:
        """All that the learners have recorded."""
        return self._broker.decisions

    def achieve(self, goal: str) -> bdi.Goal:
        """Runs the agent until the goal ends, answering each request at once."""
        posted = self.agent.achieve(goal)
        for _ in range(MAX_STEPS):
            self._now += 0.1
            self.agent.step(self._now)
            asked = self._broker.requests
            self._broker.requests = []
            self._broker.hear(self._now, list(map(self._answer, asked)))
            if posted.done:
                break
        posted.drop("it went on and on")
        return posted

    def _answer(self, request: ModelRequest) -> ModelReply:
        if request.schema == strips.PDDL:
            return strips.solve(request)
        reply = self._source.ask(request)
        self.calls.append((request, reply))
        return reply
