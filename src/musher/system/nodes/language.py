from typing import Any

from musher.language.conversation import Conversation, Said
from musher.messages import topics
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents

_OUTLETS: dict[type, topics.Topic[Any]] = {
    topic.type: topic for topic in (topics.REPLIES, topics.GOAL_REQUESTS, topics.STOPS, topics.MODEL_REQUESTS)
}


class LanguageNode:
    def __init__(self, settings: Settings, _: Documents) -> None:
        self._conversation = Conversation(has_model=bool(settings.model))
        self._time = 0.0

    def step(self, io: Slice) -> None:
        conversation = self._conversation
        conversation.site = io.latest(topics.SITE) or conversation.site
        conversation.mind = io.latest(topics.MIND) or conversation.mind
        conversation.percepts = io.latest(topics.PERCEPTS) or conversation.percepts
        for decision in io.all(topics.DECISIONS):
            conversation.explainer.note(decision)
        for stop in io.all(topics.STOPS):
            conversation.hear_stop(min(stop.time, io.now + 0.1) or io.now)
        said: Said = []
        for status in io.all(topics.GOAL_STATUS):
            said += conversation.hear_agent(status, max(io.now, status.time))
        for utterance in io.all(topics.UTTERANCES):
            said += conversation.hear(utterance, self._next(io.now))
        for reply in io.all(topics.MODEL_REPLIES):
            said += conversation.hear_model(reply, self._next(io.now))
        for message in said + conversation.give_up_on_silence(io.now) + conversation.confirm_stops(io.now):
            io.send(_OUTLETS[type(message)], message)

    def _next(self, now: float) -> float:
        """No two commands share a time, so that the guard can tell whether a goal came after a stop."""
        self._time = max(now, self._time + 1e-6)
        return self._time
