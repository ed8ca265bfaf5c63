from musher.language.client import ModelClient
from musher.messages import topics
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents


class ModelNode:
    """The one kind of node that talks to the outside. Replay uses its recorded replies, and never runs it."""

    def __init__(self, settings: Settings, _: Documents) -> None:
        self._client = ModelClient(settings.model)

    def step(self, io: Slice) -> None:
        for asked, answered in ((topics.MODEL_REQUESTS, topics.MODEL_REPLIES), (topics.ADVICE_REQUESTS, topics.ADVICE)):
            for request in io.all(asked):
                io.send(answered, self._client.ask(request))
