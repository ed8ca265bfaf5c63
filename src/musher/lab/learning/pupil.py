"""An agent that learns in a toy world, and the sources of its proposals."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from musher import bdi
from musher.learning import strips
from musher.learning.desk import Desk
from musher.learning.domain import Domain, Options
from musher.learning.learner import Learner
from musher.learning.library import Library
from musher.learning.rehearsal import StandIns
from musher.learning.thinker import Thinker
from musher.messages.dialogue import ModelReply, ModelRequest
from musher.messages.trace import Decision
from musher.world.documents import SHIPPED, Documents

MAX_STEPS = 3000
Ask = Callable[[ModelRequest], ModelReply]


@dataclass(frozen=True)
class Source:
    name: str
    ask: Ask


def scripted(write: Callable[[ModelRequest], str]) -> Source:
    return Source("scripted, and no model", lambda request: ModelReply(request.id, write(request)))


def always(text: str) -> Source:
    return scripted(lambda _: text)


def reply_with(*plans: tuple[str, str, Sequence[str]]) -> str:
    return json.dumps(
        {"plans": [{"trigger": trigger, "context": context, "body": list(body)} for trigger, context, body in plans]}
    )


class Pupil:
    def __init__(
        self,
        program: str,
        actions: bdi.Actions,
        source: Source,
        options: Options,
        stand_ins: Callable[[], StandIns] = dict,
        kinds: tuple[type[Learner], type[Thinker]] = (Learner, Thinker),
    ) -> None:
        actions.action("Tell the operator.", name="report")(lambda call, *words: None)
        self.domain = Domain(parsed := bdi.parse(program), actions, replace(options, on=True, model=source.name))
        self.calls: list[tuple[ModelRequest, ModelReply]] = []
        self._source, self._desk, self._now = source, Desk(), 0.0
        self.learner, self.thinker = (
            kinds[0](self.domain, Library(), self._desk, stand_ins),
            kinds[1](self.domain, self._desk),
        )
        self.agent = bdi.Agent(parsed, actions, trace=False)
        self.agent.extend(Documents().read(f"{SHIPPED}learning/learning.asl"))
        self.learner.attach(self.agent)
        self.thinker.attach(self.agent)

    @property
    def decisions(self) -> list[Decision]:
        return self._desk.decisions

    def achieve(self, goal: str) -> bdi.Goal:
        posted, desk = self.agent.achieve(goal), self._desk
        for _ in range(MAX_STEPS):
            self._now += 0.1
            self.agent.step(self._now)
            asked, desk.requests = desk.requests, []
            desk.hear(self._now, list(map(self._answer, asked)))
            if posted.done:
                break
        posted.drop("it went on and on")
        return posted

    def _answer(self, request: ModelRequest) -> ModelReply:
        if request.schema == strips.PDDL:
            return strips.solve(request)
        self.calls.append((request, reply := self._source.ask(request)))
        return reply
