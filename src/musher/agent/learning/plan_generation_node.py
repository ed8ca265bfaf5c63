"""The node that does learning's slow work, outside the agent's step."""

from functools import cached_property
from typing import TYPE_CHECKING

from musher.agent.learning import strips
from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.settings import Settings

if TYPE_CHECKING:
    from musher.model.client import ModelClient


class AuthorNode:
    """Asks a model or the symbolic planner for the agent. Replay uses its recorded replies, and never runs it."""

    def __init__(self, settings: Settings, _: Documents) -> None:
        pass

    def step(self, io: StepIO) -> None:
        """Answers each request, however long that takes."""
        for request in io.all(topics.PLAN_REQUESTS):
            if request.schema == strips.PDDL:
                reply = strips.solve(request)
            else:
                reply = self._client.ask(request)
            io.send(topics.PLAN_REPLIES, reply)

    @cached_property
    def _client(self) -> "ModelClient":
        from musher.model.client import ModelClient  # without a model, `openai` is never imported

        return ModelClient("")
