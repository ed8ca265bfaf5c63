"""The kinds of request that a client makes, and how each learns from the robot's topics that it has ended."""

import uuid
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from musher.base.component import Messages
from musher.base.messages import topics
from musher.base.messages.control import JUST_AFTER, Stop, Switch
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.dialogue import Outcome, Utterance
from musher.base.messages.pictures import PICTURES_LAG
from musher.base.messages.programs import Lease
from musher.base.messages.topics import Topic
from musher.base.messages.trace import Entry
from musher.base.messages.world import SiteAddition, Zone
from musher.client.results import Picture, Progress, Result
from musher.client.robot_view import RobotView

SETTLING = 0.3  # commands that were already on their way may still move a robot that looks at rest
BRAKING = 3.0  # a robot that still moves so long after a cancellation has gone on to other work


class Request:
    """One request of `program`'s. Its session calls it under one lock, and publishes the messages that it returns."""

    def __init__(self, program: str) -> None:
        self.id = uuid.uuid4().hex
        self.program = program
        self.progress = Progress()
        self.future: Future[Result] = Future()
        self.future.set_running_or_notify_cancel()  # only the robot's word ends it

    def begin(self, view: RobotView) -> Messages:
        """What asks for it."""
        raise NotImplementedError

    def hear(self, topic: Topic[Any], message: Any, view: RobotView) -> Messages:
        """Takes a message, and returns any answer to it."""
        return []

    def result(self, view: RobotView) -> Result | None:
        """How it ended, once it has."""
        raise NotImplementedError

    def withdraw(self, how: Lease, view: RobotView) -> Messages:
        """What takes it back, if anything can."""
        return []


class Saying(Request):
    """Words or a goal. It lasts only while it answers each of the agent's statuses."""

    def __init__(self, program: str, text: str, *, is_goal: bool) -> None:
        super().__init__(program)
        self._text = text
        self._is_goal = is_goal
        self._ending: Result | None = None
        self._ended_at = 0.0
        self._pictures: list[Picture] = []
        self._pictures_due = 0
        self._withdrawn: Lease | None = None

    def begin(self, view: RobotView) -> Messages:
        # With the robot's time as last heard, words that are held up on their way expire.
        return [(topics.UTTERANCES, Utterance(view.percepts.time, self.id, self._text, self._is_goal, self.program))]

    def hear(self, topic: Topic[Any], message: Any, view: RobotView) -> Messages:
        if topic is topics.PICTURES and message.goal_id == self.id and not message.error:
            self._pictures.append(Picture(message.time, message.pose, message.jpeg.tobytes()))
        if self._ending is not None:
            return []
        pose = view.percepts.pose
        if topic is topics.GOAL_STATUS and message.id == self.id and not message.outcome:
            self.progress = Progress(message.remaining, message.reason, bool(message.unapproved))
            return [(topics.LEASES, Entry(self.id, self._withdrawn or Lease.RENEW))]
        if topic is topics.REPLIES and message.id == self.id and message.outcome:
            outcome = Outcome(message.outcome)
            self._pictures_due = message.pictures
            self._end(Result(outcome, message.text, pose, tuple(message.goals), tuple(message.evidence)), view)
        elif topic is topics.STARTS and message.node == "language":
            self._end(Result(Outcome.FAILED, "The language node died before it answered.", pose), view)
            return self.withdraw(Lease.ABANDON, view)
        return []

    def result(self, view: RobotView) -> Result | None:
        """One that was withdrawn ends when the robot has come to rest."""
        if self._ending is None:
            return None
        is_braking = self._withdrawn and not view.percepts.at_rest and view.percepts.time < self._ended_at + BRAKING
        lacks_pictures = len(self._pictures) < self._pictures_due and view.percepts.time < self._ended_at + PICTURES_LAG
        if is_braking or lacks_pictures:
            return None
        return replace(self._ending, pose=view.percepts.pose, pictures=tuple(self._pictures))

    def withdraw(self, how: Lease, view: RobotView) -> Messages:
        self._withdrawn = how
        return [(topics.LEASES, Entry(self.id, how))]

    def _end(self, result: Result, view: RobotView) -> None:
        self._ending = result
        self._ended_at = view.percepts.time


class Stopping(Request):
    """A stop, which goes straight to the guard and needs no other node."""

    def __init__(self, program: str) -> None:
        super().__init__(program)
        self._sent_at = 0.0
        self._has_held = False

    def begin(self, view: RobotView) -> Messages:
        self._sent_at = view.percepts.time
        self._has_held = view.stop_by(self.program) is not None
        return [(topics.STOPS, Stop(0.0, self.program or "the operator", self.program))]

    def hear(self, topic: Topic[Any], message: Any, view: RobotView) -> Messages:
        self._has_held |= view.stop_by(self.program) is not None
        return []

    def result(self, view: RobotView) -> Result | None:
        percepts = view.percepts
        if not self._has_held or percepts.time < self._sent_at + SETTLING:
            return None
        if percepts.at_rest:
            return Result(Outcome.ACHIEVED, "I have stopped.", percepts.pose)
        if view.stop_by(self.program) is None:
            return Result(Outcome.CANCELLED, "A newer command came before I was at rest.", percepts.pose)
        return None


class _OfTheGuard(Request):
    """The guard answers it with a decision."""

    def __init__(self, program: str) -> None:
        super().__init__(program)
        self._answer: Result | None = None

    def hear(self, topic: Topic[Any], message: Any, view: RobotView) -> Messages:
        if topic is topics.DECISIONS and message.rule == Rule.REQUEST and message.goal_id == self.id:
            outcomes: dict[str, Outcome] = {Choice.GRANTED: Outcome.ACHIEVED, Choice.DENIED: Outcome.REFUSED}
            self._answer = Result(outcomes.get(message.choice, Outcome.FAILED), message.reason, view.percepts.pose)
        return []

    def result(self, view: RobotView) -> Result | None:
        """Topics travel apart, and the caller must find the change in the state that it reads next."""
        if self._answer is not None and self._answer.ok and not self._shows_in(view):
            return None
        return self._answer

    def _shows_in(self, view: RobotView) -> bool:
        raise NotImplementedError


class Resuming(_OfTheGuard):
    """It lifts only the halts that the client could have known of."""

    _time = 0.0

    def begin(self, view: RobotView) -> Messages:
        self._time = max(view.percepts.time + JUST_AFTER, view.guard.halted_at) + JUST_AFTER
        return [(topics.HOLDS, Switch(self._time, self.id, "resume", self.program or "the operator", self.program))]

    def _shows_in(self, view: RobotView) -> bool:
        return all(halt.time >= self._time - JUST_AFTER / 2 for halt in view.guard.halts)


class AddingZone(_OfTheGuard):
    """A forbidden area for the guard to add."""

    def __init__(self, program: str, zone: Zone) -> None:
        super().__init__(program)
        self._zone = zone
        self._site_came = False

    def begin(self, view: RobotView) -> Messages:
        return [(topics.ADDITIONS, SiteAddition(view.percepts.time, self.id, [self._zone], program=self.program))]

    def hear(self, topic: Topic[Any], message: Any, view: RobotView) -> Messages:
        self._site_came |= topic is topics.SITE
        return super().hear(topic, message, view)

    def _shows_in(self, view: RobotView) -> bool:
        return self._site_came
