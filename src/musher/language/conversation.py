"""Follows each utterance from its words to its one final reply."""

from dataclasses import dataclass, replace

from musher.language import grammar, proposer
from musher.language.explainer import Explainer
from musher.language.meaning import Errand, Halt, Meaning, Memory, UnclearError, UnknownPlaceError
from musher.messages.control import Stop
from musher.messages.dialogue import GoalRequest, GoalStatus, Mind, ModelReply, ModelRequest, Outcome, Reply, Utterance
from musher.messages.world import Percepts, Site

MAX_LENGTH = 1000
AGENT_PATIENCE = 5.0
SETTLING = 0.3  # commands that were already on their way may still move a robot that looks at rest
Said = list[Reply | GoalRequest | Stop | ModelRequest]


@dataclass(frozen=True)
class _Order:
    by: str
    goals: tuple[str, ...]


class Conversation:
    def __init__(self, has_model: bool) -> None:
        self.explainer = Explainer()
        self.site = Site()
        self.mind = Mind()
        self.percepts: Percepts | None = None
        self._has_model = has_model
        self._orders: dict[str, _Order] = {}
        self._heard_of: dict[str, float] = {}
        self._with_model: dict[str, Utterance] = {}
        self._stopped_at = self._ordered_at = -1.0
        self._overtaken: set[str] = set()
        self._stopping: dict[str, Reply] = {}  # each sent once the robot is at rest

    def hear(self, utterance: Utterance, now: float) -> Said:
        if len(utterance.text) > MAX_LENGTH:
            return [_unclear(now, utterance.id, f"That is longer than my limit of {MAX_LENGTH} characters.", "grammar")]
        if utterance.direct:
            return self._act(utterance.id, Errand([utterance.text]), "direct", now)
        excuse = 'I did not understand that. Try "go to 3, 4", "forward 2 m", "turn left", "stop" or "why?".'
        try:
            if meaning := grammar.read(utterance.text, self._memory):
                return self._act(utterance.id, meaning, "grammar", now)
        except UnknownPlaceError as error:
            excuse = str(error)
        except UnclearError as error:
            return [_unclear(now, utterance.id, str(error), "grammar")]
        if not self._has_model or not utterance.text.strip():
            return [_unclear(now, utterance.id, excuse, "grammar")]
        self._with_model[utterance.id] = utterance
        prompt = proposer.prompt_for(utterance.text, self._memory)
        return [ModelRequest(now, utterance.id, proposer.INSTRUCTIONS, prompt, proposer.SCHEMA)]

    def hear_model(self, reply: ModelReply, now: float) -> Said:
        if (utterance := self._with_model.pop(reply.id, None)) is None:
            return []
        overtaken = reply.id in self._overtaken
        self._overtaken.discard(reply.id)
        if reply.error:
            return [
                _unclear(now, reply.id, f"I did not understand that, and the model is no help: {reply.error}.", "model")
            ]
        try:
            meaning = proposer.ground(utterance.text, reply.text, self._memory)
        except UnclearError as error:
            return [_unclear(now, reply.id, str(error), "model")]
        if overtaken and isinstance(meaning, Errand):
            return [Reply(now, reply.id, "A later command came while I was reading that.", Outcome.CANCELLED, "model")]
        return self._act(reply.id, meaning, "model", now)

    def hear_agent(self, status: GoalStatus, now: float) -> Said:
        self._heard_of[status.id] = now
        if not status.outcome or (order := self._orders.pop(status.id, None)) is None:
            return []
        reply = Reply(now, status.id, status.reason, status.outcome, order.by, order.goals)
        # An errand that is stopped ends when the robot does, or a script's next step would overrun the stop.
        if status.outcome == Outcome.CANCELLED and self._is_stopped:
            self._stopping[status.id] = reply
            return []
        return [reply]

    def give_up_on_silence(self, now: float) -> Said:
        """The agent reports on every goal twice a second, so one that it does not mention died with it."""
        self._heard_of = {id_: self._heard_of.get(id_) or now for id_ in self._orders}
        said: Said = []
        for id_ in [id_ for id_, heard_at in self._heard_of.items() if now - heard_at > AGENT_PATIENCE]:
            was_latest, order = id_ == next(reversed(self._orders)), self._orders.pop(id_)
            said += [Stop(now, "the language node, as the agent fell silent")] * was_latest
            said.append(
                Reply(now, id_, "The agent fell silent, and may have died.", Outcome.FAILED, order.by, order.goals)
            )
        return said

    def hear_stop(self, time: float) -> None:
        self._stopped_at = max(time, self._stopped_at)
        self._overtaken.update(self._with_model)

    def confirm_stops(self, now: float) -> Said:
        at_rest = self.percepts is not None and self.percepts.at_rest
        if self._is_stopped and not (at_rest and now >= self._stopped_at + SETTLING):
            return []
        replies, self._stopping = [replace(reply, time=now) for reply in self._stopping.values()], {}
        overrun = "A newer command came before I was at rest."
        return [
            each
            if at_rest or each.outcome == Outcome.CANCELLED
            else replace(each, text=overrun, outcome=Outcome.CANCELLED)
            for each in replies
        ]

    @property
    def _is_stopped(self) -> bool:
        return self._stopped_at > self._ordered_at

    @property
    def _memory(self) -> Memory:
        return Memory(self.site, self.mind)

    def _act(self, id_: str, meaning: Meaning, by: str, now: float) -> Said:
        if isinstance(meaning, Halt):
            self.hear_stop(now)
            text = "I have stopped." + " I took that as a stop, and did nothing else." * meaning.more
            self._stopping[id_] = Reply(now, id_, text, Outcome.ACHIEVED, by)
            return [Stop(now, "the operator")]
        if isinstance(meaning, Errand):
            if by != "model":
                self._overtaken.update(self._with_model)
            self._ordered_at = now
            self._orders[id_] = _Order(by, tuple(meaning.goals))
            return [GoalRequest(now, id_, meaning.goals), Reply(now, id_, "", "", by, meaning.goals)]
        answer = self.explainer.answer(meaning.asks, self.percepts, self.site, self._memory)
        return [Reply(now, id_, answer, Outcome.ANSWERED, by)]


def _unclear(now: float, id_: str, text: str, by: str) -> Reply:
    return Reply(now, id_, text, Outcome.UNCLEAR, by)
