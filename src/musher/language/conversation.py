"""Takes each utterance from its words to an act: by the grammar, or by a model whose word is checked."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from musher.base.goal_text import goal
from musher.base.messages.control import OPERATOR, SCRIPT, GuardStatus, Stop, Switch, asked_by, has_expired
from musher.base.messages.decisions import Choice, Decision, Rule
from musher.base.messages.dialogue import (
    MAX_UTTERANCE,
    GoalRequest,
    GoalStatus,
    Mind,
    ModelReply,
    ModelRequest,
    Outcome,
    QueueOrder,
    ReadBy,
    Reply,
    Utterance,
)
from musher.base.messages.programs import is_mcp_client
from musher.base.messages.reasons import quoted
from musher.base.messages.world import Point2D, Site
from musher.explain.answers import HELP, Answer, explain
from musher.explain.clock import Clock
from musher.explain.history import History
from musher.explain.question import REASONS_ASKED, Asks, Destination, Question
from musher.explain.sentences import caveat, expired, worded
from musher.language import danger_words, declines, grammar, missing_parts, model_proposals, rephrasing, stop_phrases
from musher.language.command_tracker import CommandTracker
from musher.language.halt_replies import (
    refusal_to_resume,
    reply_to_idle_resume,
    reply_to_pause,
    reply_to_stop,
)
from musher.language.meaning import (
    BeyondMeError,
    Control,
    Errand,
    Halt,
    Meaning,
    UnclearError,
    UnknownPlaceError,
    rules_on_a_client,
)
from musher.language.model_queue import Consultation, ModelQueue
from musher.language.non_driving_goals import are_non_driving
from musher.language.normalising import normalise
from musher.language.open_questions import OpenQuestion, OpenQuestions
from musher.language.references import DialogueContext
from musher.language.spoken_errands import as_said

SAME_MOMENT = 0.15  # a speaker's idea of the robot's time is a little behind
PAUSED_IN_DOUBT = 'I have paused, in case that was a warning. Shall I stop? If not, say "carry on".'
NOT_CAUGHT = "I did not catch that. Please say it again."
STILL_PAUSED = 'I am still paused, until you say "carry on".'
NO_LOOSENING = (
    "Words cannot open or remove a forbidden area, or raise a limit. That takes the site file, "
    "the profile or `musher zone remove`."
)

Outputs = list[Reply | GoalRequest | Stop | Switch | ModelRequest | Decision]


class Conversation:
    """One robot's dialogue with its operator. Each method that hears something returns the messages to send."""

    def __init__(
        self,
        *,
        has_model: bool,
        has_camera: bool = False,
        rephrases: bool = False,
        utc_offset: int = 0,
        partners: Sequence[str] = (),
    ) -> None:
        self.history = History()
        self.tracker = CommandTracker()
        self.site = Site()
        self.mind = Mind()
        self.guard = GuardStatus()
        self._partners = partners
        self._has_model = has_model
        self._has_camera = has_camera
        self._rephrases = rephrases and has_model
        self._utc_offset = utc_offset
        self._with_model = ModelQueue()
        self._questions = OpenQuestions()
        self._last_errand = Errand([])  # that drove
        self._its_utterance = Utterance(0.0, "", "")
        self._forgotten: tuple[Point2D, ...] = ()  # the waypoints from before the agent was restarted
        self._has_asked = False  # whether the utterance at hand follows a question of the robot's
        self._topic: Destination | None = None
        self._just_asked: Sequence[str] = ()  # the goals of the last command, whether or not they drove

    def hear(self, utterance: Utterance, now: float) -> Outputs:
        """Acts on an utterance that the grammar can read, and passes any other to the model."""
        text = utterance.text
        question = self._questions.take(_speaker(utterance))
        self._has_asked = question is not None and question.offer is not None
        if len(text) > MAX_UTTERANCE:
            if halt := stop_phrases.mentions_halt(normalise(text[:100])):
                return self._act(utterance, halt, ReadBy.GRAMMAR, now)
            return [
                _reply(
                    now, utterance.id, f"That is longer than my limit of {MAX_UTTERANCE} characters.", ReadBy.GRAMMAR
                )
            ]
        if utterance.direct:
            order = QueueOrder(utterance.order) if utterance.order in list(QueueOrder) else QueueOrder.REPLACE
            return self._act(utterance, Errand([text], order), ReadBy.DIRECT, now)
        if utterance.doubtful:
            return self._hear_in_doubt(utterance, question, now)
        try:
            if question and question.awaits and question.is_open(now):
                text = missing_parts.completed(question.awaits, as_said(text, self.context)) or text
            meaning = self._read(text)
            if meaning is Control.YES and question and question.offer and question.is_open(now):
                return self._act(utterance, question.offer, question.read_by, now)
            if self._is_at_work and _is_a_warning(text, meaning):
                return self._pause_and_ask(utterance, now)
            if meaning:
                return self._act(utterance, meaning, ReadBy.GRAMMAR, now)
            cause = declines.cause_of(text, self.context)
            if cause and cause.awaits and self._is_at_work:  # whatever is wanted, it is not what the robot is doing
                return self._pause_and_ask(utterance, now)
            if cause and (cause.awaits or isinstance(cause, BeyondMeError)):  # no model knows what was not said
                raise cause
        except UnknownPlaceError as error:
            return self._consult_model(utterance, error, now)
        except UnclearError as error:
            return self._ask_back(utterance, error, ReadBy.GRAMMAR, now)
        return self._consult_model(utterance, cause, now)

    def hear_agent(self, status: GoalStatus, now: float) -> list[Reply]:
        """The final reply to a goal, if this status ends it. That reply may ask something."""
        replies = self.tracker.hear_agent(status, now)
        if any(each.id == self._its_utterance.id and each.text.endswith("?") for each in replies):
            question = OpenQuestion(None, ReadBy.GRAMMAR, now, self._last_errand.awaits)
            self._questions.ask(_speaker(self._its_utterance), question)
        return replies

    def _hear_in_doubt(self, utterance: Utterance, question: OpenQuestion | None, now: float) -> Outputs:
        """Words that may have been misheard can halt the robot, or get an answer. All else needs a plain "yes"."""
        text = utterance.text
        meaning = None
        with suppress(UnclearError):
            if question and question.awaits and question.is_open(now):
                text = missing_parts.completed(question.awaits, as_said(text, self.context)) or text
            meaning = self._read(text)
        if self._is_at_work and _is_a_warning(text, meaning):
            return self._pause_and_ask(utterance, now)
        if meaning and (isinstance(meaning, Halt | Question) or meaning in (Control.PAUSE, Control.NO)):
            return self._act(utterance, meaning, ReadBy.GRAMMAR, now)
        if isinstance(meaning, Errand) or meaning is Control.RESUME:
            error = UnclearError(f'I am not sure that I heard you. Did you say "{utterance.text}"?', meaning)
            return self._ask_back(utterance, error, ReadBy.GRAMMAR, now)
        if question:
            self._questions.ask(_speaker(utterance), question)
        return [_reply(now, utterance.id, NOT_CAUGHT, ReadBy.GRAMMAR)]

    def _consult_model(self, utterance: Utterance, fallback: UnclearError | None, now: float) -> Outputs:
        id_ = utterance.id
        text = utterance.text
        if too_late := self._lateness(utterance, now):
            return [_reply(now, id_, too_late, ReadBy.GRAMMAR, Outcome.CANCELLED)]
        if not self._has_model or not any(map(str.isalnum, text)):
            return self._ask_back(utterance, fallback or UnclearError(declines.NOT_UNDERSTOOD), ReadBy.GRAMMAR, now)
        if self._with_model.is_full:
            return [_reply(now, id_, f"I did not understand that, and the model is still busy. {HELP}", ReadBy.GRAMMAR)]
        self._with_model.add(Consultation(utterance, now, fallback))
        prompt = json.dumps(text, ensure_ascii=False)
        return [ModelRequest(now, id_, self._instructions(text), prompt, model_proposals.SCHEMA)]

    def hear_model(self, reply: ModelReply, now: float) -> Outputs:
        """Acts on the model's reading of an utterance, once that has been checked against its words."""
        consultation = self._with_model.take(reply.id)
        if consultation is None:
            return []
        if consultation.answer:
            return [_rephrased(consultation.answer, reply, now)]
        try:
            if reply.error:
                raise UnclearError(f"I did not understand that, and the model is no help: {reply.error}.")
            meaning = model_proposals.ground(consultation.utterance.text, reply.text, self.context)
        except UnclearError as error:
            by = ReadBy.MODEL
            if consultation.fallback and not error.offer and not reply.error:
                error = consultation.fallback
                by = ReadBy.GRAMMAR
            if not consultation.overtaken or not error.offer:
                return self._ask_back(consultation.utterance, error, by, now)
            meaning = error.offer
        if consultation.overtaken and not isinstance(meaning, Question):
            return [
                _reply(now, reply.id, "A later command came while I was reading that.", ReadBy.MODEL, Outcome.CANCELLED)
            ]
        return self._act(consultation.utterance, meaning, ReadBy.MODEL, now)

    def overtake(self, since: float) -> None:
        """A stop, or a goal from anywhere, outdates what the model is still reading and what "yes" would confirm."""
        self._with_model.overtake(since)
        self._questions.drop_until(since)

    def model_is_gone(self, now: float, *, surely: bool) -> Outputs:
        """Replies to the utterances that the model will never answer. `surely` is for a node that has restarted."""
        outputs: Outputs = []
        for id_ in self._with_model.lost(now, surely=surely):
            outputs += self.hear_model(ModelReply(id_, error="its node died"), now)
        return outputs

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
        """What a sentence may refer to now."""
        percepts = self.history.percepts
        here = None
        if percepts:
            here = Point2D(round(percepts.pose.x, 2), round(percepts.pose.y, 2))
        return DialogueContext(
            self.site,
            self.mind,
            here,
            self._topic,
            has_errand=bool(self.tracker.errands),
            is_at_work=self._is_at_work,
            just_scheduled=self._just_scheduled,
            last_goals=self._last_errand.goals,
            just_asked=self._just_asked,
            has_camera=self._has_camera,
        )

    @property
    def _just_scheduled(self) -> str:
        """The name of the schedule that the last command set, unless the robot may be driving."""
        names = [
            each.name
            for each in self.mind.schedules
            if "".join(self._just_asked[:1]).startswith(goal("set_schedule", each.name)[:-1])
        ]
        return "" if self._is_at_work else next(iter(names), "")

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
        if utterance.time < self.guard.halted_at - SAME_MOMENT:
            return "I was halted after that was said."
        return ""

    def _pause_and_ask(self, utterance: Utterance, now: float) -> Outputs:
        self.overtake(now)
        self.tracker.halt(now)
        # A moment later, or its own pause would outdate it.
        self._questions.ask(_speaker(utterance), OpenQuestion(Halt(), ReadBy.GRAMMAR, now + SAME_MOMENT))
        return [
            _pause(utterance, now),
            _reply(now, utterance.id, PAUSED_IN_DOUBT, ReadBy.GRAMMAR),
            _heard(utterance, Choice.PAUSE, ReadBy.GRAMMAR, now),
        ]

    def _read(self, text: str) -> Meaning | None:
        return grammar.read(text, self.context)

    def _instructions(self, text: str) -> str:
        return model_proposals.instructions_for(text, self.context)

    def _ask_back(self, utterance: Utterance, error: UnclearError, by: ReadBy, now: float) -> Outputs:
        self._just_asked = ()
        self._questions.ask(_speaker(utterance), OpenQuestion(error.offer, by, now, error.awaits))
        return [_reply(now, utterance.id, str(error), by, error.outcome)]

    def _act(self, utterance: Utterance, meaning: Meaning, by: ReadBy, now: float) -> Outputs:
        # The time that a model takes is watched by `overtake`.
        if self._may_move(meaning) and by != ReadBy.MODEL:
            too_late = self._lateness(utterance, now)
            if too_late:
                return [_reply(now, utterance.id, too_late, by, Outcome.CANCELLED)]
        goals: Sequence[str] = ()
        if isinstance(meaning, Question):
            choice = Choice.QUESTION
            outputs = self._answer(utterance, meaning, by, now)
        elif isinstance(meaning, Errand):
            choice = Choice.ERRAND
            goals = meaning.goals
            outputs = self._give(utterance, meaning, by, now)
        elif isinstance(meaning, Halt):
            choice = Choice.STOP
            outputs = self._halt(utterance, meaning, by, now)
        else:
            choice = Choice(meaning)
            outputs = self._control(utterance, meaning, by, now)
        if choice is not Choice.QUESTION:
            self._just_asked = goals
        return [*outputs, _heard(utterance, choice, by, now, goals)]

    def _may_move(self, meaning: Meaning) -> bool:
        if isinstance(meaning, Errand):
            return rules_on_a_client(meaning) or not are_non_driving(meaning.goals, self.mind)
        return meaning is Control.RESUME

    def _give(self, utterance: Utterance, errand: Errand, by: ReadBy, now: float) -> Outputs:
        order = errand.order
        if are_non_driving(errand.goals, self.mind):
            order = QueueOrder.ASIDE
        if order != QueueOrder.ASIDE:
            if by != ReadBy.MODEL:  # a model's errand was said earlier than what is still being read
                self.overtake(now)
            self._topic = None
            self._last_errand = errand
            self._its_utterance = utterance
        request = GoalRequest(now, utterance.id, errand.goals, order=order, program=utterance.program)
        return [*self.tracker.give(request, by, undone=errand.undone)]

    def _halt(self, utterance: Utterance, halt: Halt, by: ReadBy, now: float) -> Outputs:
        self.overtake(now)
        id_ = utterance.id
        others = stop_phrases.robots_meant(utterance.text, self._partners)
        # To drop one errand starts the next, which an MCP client may not do.
        if halt.only_this and len(self.tracker.errands) > 1 and not others and not is_mcp_client(utterance.program):
            then = STILL_PAUSED if self.guard.paused else "I will go on with what was waiting."
            dropped = _reply(now, id_, f"I have dropped that. {then}", by, Outcome.ACHIEVED)
            return [GoalRequest(now, "", cancel=True), dropped]
        text, outcome = reply_to_stop(utterance.text, halt, self._partners)
        self.tracker.halt(now, _reply(now, id_, text, by, outcome))
        return [Stop(now, _source(utterance), utterance.program)]

    def _control(self, utterance: Utterance, control: Control, by: ReadBy, now: float) -> Outputs:
        id_ = utterance.id
        match control:
            case Control.PAUSE:
                self.overtake(now)
                text, outcome = reply_to_pause(utterance.text, self._partners)
                self.tracker.halt(now, _reply(now, id_, text, by, outcome))
                return [_pause(utterance, now)]
            case Control.RESUME if refusal := refusal_to_resume(utterance.program, self.guard):
                return [_reply(now, id_, refusal, by, Outcome.REFUSED)]
            case Control.RESUME if self._has_work or self.guard.halts:
                if self.mind.mission_waits:
                    text = "I am starting my mission."
                elif self._has_work:
                    text = "I am carrying on."
                else:
                    text = reply_to_idle_resume(self.mind, self.context.places.values())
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

    def _answer(self, utterance: Utterance, question: Question, by: ReadBy, now: float) -> Outputs:
        self._topic = question.about or self._topic
        if question.asks in (Asks.WHAT_IF, Asks.SEES):
            goals = question.goals
            if question.asks is Asks.WHAT_IF:
                arguments = [f"[{','.join(goals)}]", *filter(None, [question.later])]
                goals = [f"what_if({','.join(arguments)})"]
            program = _speaker(utterance)
            request = GoalRequest(now, utterance.id, goals, order=QueueOrder.ASIDE, program=program)
            return [*self.tracker.give(request, by, asks=question.asks)]
        answer = explain(question, self.history, self.context, Clock(self._utc_offset, self.history.began))
        if question.asks is Asks.WHERE and question.when is None and caveat(self.guard):
            answer = replace(answer, text=f"{answer.text} {caveat(self.guard)}")
        if self._rephrases and question.asks in REASONS_ASKED and not self._with_model.is_full:
            self._with_model.add(Consultation(utterance, now, answer=answer))
            prompt = rephrasing.prompt_for(utterance.text, answer)
            return [ModelRequest(now, utterance.id, rephrasing.INSTRUCTIONS, prompt, rephrasing.SCHEMA)]
        return [replace(_reply(now, utterance.id, answer.text, by, Outcome.ANSWERED), evidence=answer.evidence)]


def _rephrased(answer: Answer, reply: ModelReply, now: float) -> Reply:
    """The model's wording if it passes the check, and else the answer's own."""
    if not reply.error:
        better = rephrasing.checked(reply.text, answer)
        if better:
            return Reply(now, reply.id, better, Outcome.ANSWERED, ReadBy.MODEL, evidence=answer.evidence)
    return Reply(now, reply.id, answer.text, Outcome.ANSWERED, ReadBy.GRAMMAR, evidence=answer.evidence)


def _is_a_warning(text: str, meaning: Meaning | None) -> bool:
    if meaning is None:
        return danger_words.may_be_an_alarm(text)
    if isinstance(meaning, Question) and meaning.asks is not Asks.WHAT_IF:
        return danger_words.is_cry_for_help(text) or danger_words.is_alarmed_question(text)
    return False


def _heard(utterance: Utterance, choice: Choice, by: ReadBy, now: float, goals: Sequence[str] = ()) -> Decision:
    reasons = [quoted(utterance.text[:MAX_UTTERANCE])]
    return worded(
        Decision(now, "language", choice, Rule(by), reasons, utterance.id, asked_by(utterance.program), goals)
    )


def _pause(utterance: Utterance, now: float) -> Switch:
    return Switch(now, "", "pause", _source(utterance), utterance.program)


def _speaker(utterance: Utterance) -> str:
    """A scenario's script speaks for the operator."""
    return OPERATOR if utterance.program == SCRIPT else utterance.program


def _source(utterance: Utterance) -> str:
    return _speaker(utterance) or "the operator"


def _reply(now: float, id_: str, text: str, by: ReadBy, outcome: Outcome = Outcome.UNCLEAR) -> Reply:
    return Reply(now, id_, text, outcome, by)
