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
        for request in io.all(topics.PLAN_REQUESTS):
            io.send(
                topics.PLAN_REPLIES,
                strips.solve(request) if request.schema == strips.PDDL else self._client.ask(request),
            )

    @cached_property
    def _client(self) -> "ModelClient":
        from musher.model.client import ModelClient  # without a model, `openai` is never imported

        return ModelClient("")
