"""Time, waiting and chance. All time is the host's: the `now` of the current step."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

from musher.bdi.runtime.builtin_registry import as_items, as_number, effect, search, test, wrong
from musher.bdi.runtime.intentions import Intention, Wait
from musher.bdi.runtime.mental_state import Mind, caller
from musher.bdi.stdlib.beliefs_and_plans import as_trigger
from musher.bdi.stdlib.lists import list_of
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show_condition, text_of
from musher.bdi.syntax.provenance import from_model, with_source
from musher.bdi.syntax.terms import BRACES, SELF, ListTerm, Struct, Term
from musher.bdi.syntax.unification import as_literal, detach, undo

_DELAY = re.compile(r"now\s*\+\s*(\d+(?:\.\d+)?)\s*(|ms|s|seconds?|m|minutes?|h|hours?|d|days?)\s*")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


class _Waiting(Wait):
    """For an event or a condition, or for time alone when there is neither."""

    ends_with_event = True

    def __init__(
        self, mind: Mind, intention: Intention, awaited: Term | None, limit: float | None, elapsed: Term | None
    ):
        self._mind = mind
        self._intention = intention
        self._awaited = awaited
        self._elapsed = elapsed
        self._since = mind.clock.now
        self.reason = Struct("wait", (awaited if awaited is not None else limit or 0.0,))
        if limit is not None:
            self.reason = self.reason.annotated(Struct("time", (limit,)))
        if isinstance(awaited, str) or (isinstance(awaited, Struct) and awaited.name == BRACES):
            self._event = as_trigger(awaited)
            mind.listeners[self._hear] = None
        elif awaited is not None:
            self._query = mind.query(awaited)
            mind.watchers[self._look] = None
        self._timer = None if limit is None else mind.clock.after(limit / 1000, self._time_out)

    def cancel(self) -> None:
        self._mind.listeners.pop(self._hear, None)
        self._mind.watchers.pop(self._look, None)
        if self._timer:
            self._timer.cancel()

    def _hear(self, event: Struct) -> None:
        if event.name in ("+_", "-_") and from_model(event.args[0]) and not from_model(self._event.args[0]):
            return
        if self._mind.unify(self._event, detach(event)):
            self._finish()

    def _look(self) -> None:
        mind = self._mind
        mark = len(mind.trail)
        try:
            if any(True for _ in self._query.solutions(mind)):
                self._finish()
        except Exception as error:
            undo(mind.trail, mark)
            mind.agenda.wake(self._intention, Failure.of(error))

    def _time_out(self) -> None:
        if self._awaited is None or self._elapsed is not None:
            self._finish()
        else:
            failure = Failure(f"timed out waiting for {show_condition(self._awaited)}", "wait_timeout")
            self._mind.agenda.wake(self._intention, failure)

    def _finish(self) -> None:
        if self._elapsed is not None:
            self._mind.unify(self._elapsed, float(round((self._mind.clock.now - self._since) * 1000)))
        self._mind.agenda.wake(self._intention)


@effect(".wait", harmless=True)
def wait(mind: Mind, awaited: Term, timeout: Term | None = None, elapsed: Term | None = None) -> bool:
    """Wait for some milliseconds, an event or a condition. A timeout fails the wait, unless Elapsed is asked for."""
    intention = caller(mind)
    if isinstance(awaited, float):
        waiting = _Waiting(mind, intention, None, as_number(awaited), None)
    else:
        is_event = isinstance(awaited, str) or (isinstance(awaited, Struct) and awaited.name == BRACES)
        if not is_event and any(True for _ in mind.solutions(awaited)):
            return elapsed is None or mind.unify(elapsed, 0.0)
        waiting = _Waiting(mind, intention, awaited, None if timeout is None else as_number(timeout), elapsed)
    mind.agenda.block(intention, waiting)
    if mind.plans.watches_goals:
        for frame in intention.frames():
            mind.goal_state(frame, "waiting")
    return True


@effect(".at")
def at(mind: Mind, when: Term, event: Term) -> None:
    """Raise an event later: `.at("now +3 s", {+!check})`."""
    delay = _DELAY.fullmatch(text_of(when))
    if delay is None:
        raise wrong('a time such as "now +3 s"', when)
    unit = delay[2]
    seconds_per_unit = 0.001 if unit in ("", "ms") else _SECONDS[unit[0]]
    seconds = float(delay[1]) * seconds_per_unit
    trigger = as_trigger(event)
    literal = with_source(as_literal(detach(trigger.args[0])), SELF)
    mind.post_later(seconds, trigger.name, literal)


@effect(".signal")
def signal(mind: Mind, event: Term, _kind: Term | None = None) -> None:
    """Raise an event now, and change no belief."""
    trigger = as_trigger(event)
    mind.post(trigger.name, with_source(as_literal(detach(trigger.args[0])), SELF))


@test(".time")
def time(mind: Mind, hours: Term, minutes: Term, seconds: Term, milliseconds: Term | None = None) -> bool:
    """The time of day in UTC, taking `now` as Unix time."""
    now = datetime.fromtimestamp(mind.clock.now, UTC)
    wanted: tuple[Term, ...] = (hours, minutes, seconds)
    if milliseconds is not None:
        wanted += (milliseconds,)
    fields = (now.hour, now.minute, now.second, now.microsecond // 1000)
    return mind.unify(ListTerm(wanted), list_of(map(float, fields[: len(wanted)])))


@test(".date")
def date(mind: Mind, year: Term, month: Term, day: Term) -> bool:
    """The date in UTC, taking `now` as Unix time."""
    now = datetime.fromtimestamp(mind.clock.now, UTC)
    return mind.unify(ListTerm((year, month, day)), list_of(map(float, (now.year, now.month, now.day))))


@test(".nano_time")
def nano_time(mind: Mind, nanoseconds: Term) -> bool:
    """`now` in nanoseconds."""
    return mind.unify(nanoseconds, float(round(mind.clock.now * 1e9)))


@search(".random")
def random(mind: Mind, first: Term, second: Term | None = None, third: Term | None = None) -> Iterator[None]:
    """A number from 0 to 1, or with a list first, one of its items. A last argument asks for that many."""
    if isinstance(first, ListTerm) and second is not None:
        items = as_items(first)
        count = _number_of_draws(third)
        if not items:
            return iter(())
        return mind.each(second, islice(iter(lambda: mind.random.choice(items), None), count))
    return mind.each(first, islice(iter(mind.random.random, None), _number_of_draws(second)))


def _number_of_draws(asked: Term | None) -> int | None:
    """One by default. Zero or fewer means without end, which is None."""
    if asked is None:
        return 1
    count = int(as_number(asked))
    return count if count > 0 else None


@effect(".set_random_seed")
def set_random_seed(mind: Mind, seed: Term) -> None:
    """Start the agent's random numbers again from a seed."""
    mind.random.seed(int(as_number(seed)))
