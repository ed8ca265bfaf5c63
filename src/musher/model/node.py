"""The node that carries other nodes' requests to the language model."""

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.settings import Settings
from musher.model.client import ModelClient


class ModelNode:
    """The one kind of node that talks to the outside. Replay uses its recorded replies, and never runs it."""

    def __init__(self, settings: Settings, _: Documents) -> None:
        self._client = ModelClient(settings.model)

    def step(self, io: StepIO) -> None:
        """Answers each request in turn, waiting for the model."""
        for asked, answered in ((topics.MODEL_REQUESTS, topics.MODEL_REPLIES), (topics.ADVICE_REQUESTS, topics.ADVICE)):
            for request in io.all(asked):
                io.send(answered, self._client.ask(request))
