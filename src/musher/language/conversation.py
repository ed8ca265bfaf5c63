"""Takes each utterance from its words to an act: by the grammar, or by a model whose word is checked."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from musher.base.messages.control import SCRIPT, GuardStatus, Stop, Switch, has_expired
from musher.base.messages.decisions import Choice, Decision, Rule
from musher.base.messages.dialogue import GoalRequest, Mind, ModelReply, ModelRequest, Outcome, Reply, Utterance
from musher.base.messages.reasons import quoted
from musher.base.messages.world import Point2D, Site
from musher.explain.answers import HELP, Answer, explain
from musher.explain.history import Clock, History
from musher.explain.question import REASONS_ASKED, Asks, Destination, Question
from musher.explain.sentences import caveat, expired, worded
from musher.language import danger_words, grammar, model_proposals, rephrasing, stop_phrases
from musher.language.command_tracker import CommandTracker
from musher.language.meaning import Control, Errand, Halt, Meaning, UnclearError, UnknownPlaceError
from musher.language.non_driving_goals import are_non_driving
from musher.language.normalising import normalise
from musher.language.references import DialogueContext

MAX_LENGTH = 1000
MAX_WITH_MODEL = 3
MODEL_PATIENCE = 1900.0  # longer than that many calls can take, so only a model node that died reaches it
OFFER_LIFETIME = 60.0
SAME_MOMENT = 0.15  # a speaker's idea of the robot's time is a little behind
PAUSED_IN_DOUBT = 'I have paused, in case that was a warning. Shall I stop? If not, say "carry on".'
STILL_PAUSED = 'I am still paused, until you say "carry on".'
NOTHING_ELSE = "I can halt nothing but myself."
NO_LOOSENING = (
    "Words cannot remove a forbidden area or raise a limit. That takes the site file, "
    "the profile or `musher zone remove`."
)

Outputs = list[Reply | GoalRequest | Stop | Switch | ModelRequest | Decision]


@dataclass
class _Consultation:
    utterance: Utterance
    asked_at: float
    fallback: UnclearError | None = None  # what the grammar would have said
    answer: Answer | None = None  # to be put better
    overtaken: bool = False


@dataclass(frozen=True)
class _Offer:
    """What "yes" would confirm."""

    meaning: Meaning
    read_by: str
    made_at: float


class Conversation:
    def __init__(
        self, *, has_model: bool, rephrases: bool = False, utc_offset: int = 0, partners: Sequence[str] = ()
    ) -> None:
        self._partners = partners
        self.history, self.tracker = History(), CommandTracker()
        self.site, self.mind, self.guard = Site(), Mind(), GuardStatus()
        self._has_model, self._rephrases, self._utc_offset = has_model, rephrases and has_model, utc_offset
        self._with_model: dict[str, _Consultation] = {}
        self._offer: _Offer | None = None
        self._forgotten: tuple[Point2D, ...] = ()
        self._has_asked = False
        self._topic: Destination | None = None

    def hear(self, utterance: Utterance, now: float) -> Outputs:
        id_, text, offer, self._offer = utterance.id, utterance.text, self._offer, None
        self._has_asked = offer is not None
        if len(text) > MAX_LENGTH:
            if halt := stop_phrases.mentions_halt(normalise(text[:100])):
                return self._act(utterance, halt, "grammar", now)
            return [_reply(now, id_, f"That is longer than my limit of {MAX_LENGTH} characters.", "grammar")]
        if utterance.direct:
            return self._act(utterance, Errand([text]), "direct", now)
        fallback = UnclearError(f"I did not understand that. {HELP}")
        try:
            if (meaning := self._read(text)) is Control.YES and offer and now - offer.made_at < OFFER_LIFETIME:
                return self._act(utterance, offer.meaning, offer.read_by, now)
            if self._is_at_work and _is_a_warning(text, meaning):
                return self._pause_and_ask(utterance, now)
            if meaning:
                return self._act(utterance, meaning, "grammar", now)
        except UnknownPlaceError as error:
            fallback = error
        except UnclearError as error:
            return self._ask_back(id_, error, "grammar", now)
        if too_late := self._lateness(utterance, now):
            return [_reply(now, id_, too_late, "grammar", Outcome.CANCELLED)]
        if not self._has_model or not any(map(str.isalnum, text)):
            return self._ask_back(id_, fallback, "grammar", now)
        if len(self._with_model) >= MAX_WITH_MODEL:
            return [_reply(now, id_, f"I did not understand that, and the model is still busy. {HELP}", "grammar")]
        self._with_model[id_] = _Consultation(
            utterance, now, fallback if isinstance(fallback, UnknownPlaceError) else None
        )
        return [
            ModelRequest(
                now, id_, self._instructions(text), json.dumps(text, ensure_ascii=False), model_proposals.SCHEMA
            )
        ]

    def hear_model(self, reply: ModelReply, now: float) -> Outputs:
        if (consultation := self._with_model.pop(reply.id, None)) is None:
            return []
        if answer := consultation.answer:
            better = None if reply.error else rephrasing.checked(reply.text, answer)
            by = "model" if better else "grammar"
            return [Reply(now, reply.id, better or answer.text, Outcome.ANSWERED, by, evidence=answer.evidence)]
        try:
            if reply.error:
                raise UnclearError(f"I did not understand that, and the model is no help: {reply.error}.")
            meaning = model_proposals.ground(consultation.utterance.text, reply.text, self.context)
        except UnclearError as error:
            error = consultation.fallback if consultation.fallback and not error.offer else error
            if not consultation.overtaken or not error.offer:
                return self._ask_back(reply.id, error, "grammar" if error is consultation.fallback else "model", now)
            meaning = error.offer
        if consultation.overtaken and not isinstance(meaning, Question):
            return [_reply(now, reply.id, "A later command came while I was reading that.", "model", Outcome.CANCELLED)]
        return self._act(consultation.utterance, meaning, "model", now)

    def overtake(self, since: float) -> None:
        """A stop, or a goal from anywhere, outdates what the model is still reading and what "yes" would confirm."""
        for consultation in self._with_model.values():
            consultation.overtaken |= consultation.asked_at <= since
        self._offer = None if self._offer and self._offer.made_at <= since else self._offer

    def model_is_gone(self, now: float, *, surely: bool) -> Outputs:
        lost = [id_ for id_, each in self._with_model.items() if surely or now - each.asked_at > MODEL_PATIENCE]
        return [said for id_ in lost for said in self.hear_model(ModelReply(id_, error="its node died"), now)]

    def learn_mind(self, mind: Mind) -> None:
        """An agent that was restarted has forgotten the start and the waypoints, and counting must not begin again."""
        self.history.note_mind(mind)
        own = self.mind.waypoints[len(self._forgotten) :]
        if list(mind.waypoints[: len(own)]) != list(own):
            self._forgotten = tuple(self.mind.waypoints)
        start = self.mind.start if self.mind.time else mind.start
        self.mind = replace(mind, start=start, waypoints=[*self._forgotten, *mind.waypoints])

    @property
    def context(self) -> DialogueContext:
        percepts = self.history.percepts
        here = Point2D(round(percepts.pose.x, 2), round(percepts.pose.y, 2)) if percepts else None
        return DialogueContext(self.site, self.mind, here, self._topic)

    @property
    def _has_work(self) -> bool:
        return bool(self.tracker.errands or self.mind.intentions)

    @property
    def _is_at_work(self) -> bool:
        """Whether the robot is moving, or may move with nothing more said."""
        percepts = self.history.percepts
        is_moving = percepts is not None and not percepts.at_rest
        return is_moving or (self._has_work and not self.guard.is_halted)

    def _lateness(self, utterance: Utterance, now: float) -> str:
        """Why words that were held up on their way may no longer move the robot."""
        if not utterance.time > 0 or utterance.program == SCRIPT:  # no link lies between a script and the robot
            return ""
        if has_expired(utterance.time, now):
            return expired(now - utterance.time)
        is_overtaken = utterance.time < self.guard.halted_at - SAME_MOMENT
        return "I was halted after that was said." if is_overtaken else ""

    def _pause_and_ask(self, utterance: Utterance, now: float) -> Outputs:
        self.overtake(now)
        self.tracker.halt(now)
        self._offer = _Offer(Halt(), "grammar", now + SAME_MOMENT)  # or its own pause would outdate it
        return [
            _pause(utterance, now),
            _reply(now, utterance.id, PAUSED_IN_DOUBT, "grammar"),
            _heard(utterance, Choice.PAUSE, "grammar", now),
        ]

    def _read(self, text: str) -> Meaning | None:
        return grammar.read(text, self.context)

    def _instructions(self, text: str) -> str:
        return model_proposals.instructions_for(text, self.context)

    def _ask_back(self, id_: str, error: UnclearError, by: str, now: float) -> Outputs:
        self._offer = _Offer(error.offer, by, now) if error.offer else None
        return [_reply(now, id_, str(error), by)]

    def _act(self, utterance: Utterance, meaning: Meaning, by: str, now: float) -> Outputs:
        said: Outputs
        may_move = meaning is Control.RESUME or (
            isinstance(meaning, Errand) and not are_non_driving(meaning.goals, self.mind)
        )
        # The time that a model takes is watched by `overtake`.
        if may_move and by != "model" and (too_late := self._lateness(utterance, now)):
            return [_reply(now, utterance.id, too_late, by, Outcome.CANCELLED)]
        if isinstance(meaning, Question):
            kind, said = Choice.QUESTION, self._answer(utterance, meaning, by, now)
        elif isinstance(meaning, Errand):
            order = "aside" if are_non_driving(meaning.goals, self.mind) else meaning.order
            if order != "aside":
                if by != "model":  # a model's errand was said earlier than what is still being read
                    self.overtake(now)
                self._topic = None
            request = GoalRequest(now, utterance.id, meaning.goals, order=order, program=utterance.program)
            kind, said = Choice.ERRAND, [*self.tracker.give(request, by)]
        elif isinstance(meaning, Halt):
            kind, said = Choice.STOP, self._halt(utterance, meaning, by, now)
        else:
            kind, said = Choice(meaning), self._control(utterance, meaning, by, now)
        goals = meaning.goals if isinstance(meaning, Errand) else ()
        return [*said, _heard(utterance, kind, by, now, goals)]

    def _halt(self, utterance: Utterance, halt: Halt, by: str, now: float) -> Outputs:
        self.overtake(now)
        id_, others = utterance.id, stop_phrases.robots_meant(utterance.text, self._partners)
        if halt.only_this and len(self.tracker.errands) > 1 and not others:
            then = STILL_PAUSED if self.guard.paused else "I will go on with what was waiting."
            dropped = _reply(now, id_, f"I have dropped that. {then}", by, Outcome.ACHIEVED)
            return [GoalRequest(now, "", cancel=True), dropped]
        text, outcome = "I have stopped.", Outcome.ACHIEVED
        if others:
            text, outcome = f"I have stopped, but {_out_of_earshot(others)}", Outcome.FAILED
        elif stop_phrases.is_of_something_else(utterance.text):
            text, outcome = f"I have stopped. {NOTHING_ELSE}", Outcome.UNCLEAR
        elif halt.more:
            text, outcome = "I have stopped. I took that as a stop, and did nothing else.", Outcome.UNCLEAR
        self.tracker.halt(now, _reply(now, id_, text, by, outcome))
        return [Stop(now, "the operator", utterance.program)]

    def _control(self, utterance: Utterance, control: Control, by: str, now: float) -> Outputs:
        id_ = utterance.id
        match control:
            case Control.PAUSE:
                self.overtake(now)
                text, outcome = 'I have paused. Say "carry on", or give me another goal.', Outcome.ACHIEVED
                if others := stop_phrases.robots_meant(utterance.text, self._partners):
                    text, outcome = f"I have paused, but {_out_of_earshot(others)}", Outcome.FAILED
                elif stop_phrases.is_of_something_else(utterance.text):
                    text, outcome = f"I have paused. {NOTHING_ELSE}", Outcome.UNCLEAR
                self.tracker.halt(now, _reply(now, id_, text, by, outcome))
                return [_pause(utterance, now)]
            case Control.RESUME if self._has_work or self.guard.halts:
                text = "I am carrying on." if self._has_work else "I am no longer held, and have nothing to do."
                if self.mind.mission_waits:
                    text = "I am starting my mission."
                return [self.tracker.resume(_reply(now, id_, text, by, Outcome.ACHIEVED), utterance.program)]
            case Control.RESUME:
                return [_reply(now, id_, "There is nothing to carry on with. Give me a goal.", by, Outcome.REFUSED)]
            case Control.LOOSEN:
                return [_reply(now, id_, NO_LOOSENING, by, Outcome.REFUSED)]
            case Control.NO if self.tracker.errands and not self._has_asked:  # to a moving robot, "no!" means stop
                return self._halt(utterance, Halt(), by, now)
            case Control.NO:
                text = STILL_PAUSED if self.guard.paused else "Then I will leave it."
                return [_reply(now, id_, text, by, Outcome.ANSWERED)]
        return [_reply(now, id_, "I have asked nothing that is still open.", by)]

    def _answer(self, utterance: Utterance, question: Question, by: str, now: float) -> Outputs:
        self._topic = question.about or self._topic
        if question.asks is Asks.WHAT_IF:
            request = GoalRequest(now, utterance.id, [f"what_if([{','.join(question.goals)}])"], order="aside")
            return [*self.tracker.give(request, by, is_rehearsal=True)]
        answer = explain(question, self.history, self.context, Clock(self._utc_offset, self.history.began))
        if question.asks is Asks.WHERE and question.when is None and caveat(self.guard):
            answer = replace(answer, text=f"{answer.text} {caveat(self.guard)}")
        if self._rephrases and question.asks in REASONS_ASKED and len(self._with_model) < MAX_WITH_MODEL:
            self._with_model[utterance.id] = _Consultation(utterance, now, answer=answer)
            return [
                ModelRequest(
                    now,
                    utterance.id,
                    rephrasing.INSTRUCTIONS,
                    rephrasing.prompt_for(utterance.text, answer),
                    rephrasing.SCHEMA,
                )
            ]
        return [replace(_reply(now, utterance.id, answer.text, by, Outcome.ANSWERED), evidence=answer.evidence)]


def _is_a_warning(text: str, meaning: Meaning | None) -> bool:
    if meaning is None:
        return danger_words.may_be_an_alarm(text)
    if isinstance(meaning, Question) and meaning.asks is not Asks.WHAT_IF:
        return danger_words.is_cry_for_help(text) or danger_words.is_alarmed_question(text)
    return False


def _heard(utterance: Utterance, choice: Choice, by: str, now: float, goals: Sequence[str] = ()) -> Decision:
    reasons = [quoted(utterance.text[:MAX_LENGTH])]
    return worded(Decision(now, "language", choice, Rule(by), reasons, utterance.id, goals=goals))


def _pause(utterance: Utterance, now: float) -> Switch:
    return Switch(now, "", "pause", "the operator", utterance.program)


def _out_of_earshot(others: Sequence[str]) -> str:
    return f"I cannot stop {' or '.join(others)}. `musher stop`, or the console's STOP, stops every robot."


def _reply(now: float, id_: str, text: str, by: str, outcome: Outcome = Outcome.UNCLEAR) -> Reply:
    return Reply(now, id_, text, outcome, by)
