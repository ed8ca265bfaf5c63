"""The language node: it hands the topics to a `Conversation`, and sends what comes back."""

from typing import Any

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import Stop
from musher.base.messages.decisions import Choice
from musher.base.settings import Settings
from musher.language.conversation import Conversation, Outputs

_TOPIC_OF_TYPE: dict[type, topics.Topic[Any]] = {
    topic.type: topic
    for topic in (
        topics.REPLIES,
        topics.GOAL_REQUESTS,
        topics.STOPS,
        topics.HOLDS,
        topics.MODEL_REQUESTS,
        topics.DECISIONS,
    )
}


class LanguageNode:
    """Turns utterances into goals, halts and answers, and gives each its one final reply."""

    conversation_type = Conversation

    def __init__(self, settings: Settings, _: Documents) -> None:
        self._conversation = self.conversation_type(
            has_model=bool(settings.model),
            has_camera=settings.camera,
            rephrases=settings.rephrase,
            utc_offset=settings.utc_offset,
            partners=settings.partners,
        )
        self._time = 0.0

    def step(self, io: StepIO) -> None:
        """Catches up on the robot's state, and then hears the operator and the model."""
        conversation = self._conversation
        tracker = conversation.tracker
        outputs = self._follow(io)
        for status in io.all(topics.GOAL_STATUS):
            outputs += conversation.hear_agent(status, max(io.now, status.time))
        model_restarted = any(each.node == "model" for each in io.all(topics.STARTS))
        outputs += conversation.model_is_gone(io.now, surely=model_restarted)
        for utterance in io.all(topics.UTTERANCES):
            outputs += conversation.hear(utterance, self._unique_time(io.now))
        for reply in io.all(topics.MODEL_REPLIES):
            outputs += conversation.hear_model(reply, self._unique_time(io.now))
        percepts = conversation.history.percepts
        outputs += tracker.settle(io.now, at_rest=percepts is not None and percepts.at_rest)
        for message in outputs:
            io.send(_TOPIC_OF_TYPE[type(message)], message)
            if isinstance(message, Stop):
                self._time = max(self._time, message.time)

    def _follow(self, io: StepIO) -> Outputs:
        conversation = self._conversation
        outputs: Outputs = []
        conversation.site = io.latest(topics.SITE) or conversation.site
        if status := io.latest(topics.GUARD_STATUS):
            conversation.guard = status
            conversation.history.note_guard(status)
            if status.is_halted:
                conversation.overtake(status.halted_at)
        for mind in io.all(topics.MIND):
            conversation.learn_mind(mind)
        for percepts in io.all(topics.PERCEPTS):
            conversation.history.see(percepts)
        for decision in io.all(topics.DECISIONS):
            conversation.history.note(decision)
            outputs += conversation.tracker.hear_guard(decision, io.now)
            if decision.choice == Choice.ACCEPTED and decision.goal_id not in conversation.tracker.errands:
                conversation.overtake(decision.time)
        for stop in io.all(topics.STOPS):
            time = min(stop.time, io.now + 0.1) if stop.time > 0 else io.now
            conversation.tracker.halt(time)
            conversation.overtake(time)
        return outputs

    def _unique_time(self, now: float) -> float:
        """No two commands share a time, so that the guard can tell whether a goal came after a stop."""
        if now <= 0:  # not known yet, as after a restart. Any other time would date a stop before the goal under way
            return 0.0
        self._time = max(now, self._time + 1e-6)
        return self._time
