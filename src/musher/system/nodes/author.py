from functools import cached_property
from typing import TYPE_CHECKING

from musher.learning import strips
from musher.messages import topics
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents

if TYPE_CHECKING:
    from musher.language.client import ModelClient


class AuthorNode:
    """Asks a model or the symbolic planner for the agent. Replay uses its recorded replies, and never runs it."""

    def __init__(self, settings: Settings, _: Documents) -> None:
        pass

    def step(self, io: Slice) -> None:
        for request in io.all(topics.PLAN_REQUESTS):
            io.send(
                topics.PLAN_REPLIES,
                strips.solve(request) if request.schema == strips.PDDL else self._client.ask(request),
            )

    @cached_property
    def _client(self) -> "ModelClient":
        from musher.language.client import ModelClient  # without a model, `openai` is never imported

        return ModelClient("")
