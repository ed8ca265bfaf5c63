"""An agent's mental state, and how intentions enter and leave it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from musher.bdi.runtime.agenda import Agenda
from musher.bdi.runtime.clock import Timer
from musher.bdi.runtime.intentions import ACHIEVE, ENDED, INLINE, Frame, Intention, Key, OnEnd, PostedGoal
from musher.bdi.runtime.limits import Limits
from musher.bdi.runtime.plan_library import PlanLibrary
from musher.bdi.runtime.queries import Predicates, QueryEngine
from musher.bdi.runtime.selectors import Selectors
from musher.bdi.runtime.trace import EventPosted, GoalEnded, Record, State, Warned
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import Struct, Term
from musher.bdi.syntax.unification import detach_literal


class Mind(QueryEngine):
    """An agent's beliefs, plans and intentions. Starting and ending an intention may each lead to the other."""

    def __init__(
        self, name: str, actions: Predicates, limits: Limits, selectors: Selectors, seed: int, tracing: bool
    ) -> None:
        super().__init__(actions, limits, seed)
        self.name = name
        self.selectors = selectors
        self.tracing = tracing
        self.reports_choices = tracing or selectors.option is not None  # which takes the slow path

        self.lifetimes: dict[Struct, Timer] = {}
        self.plans = PlanLibrary(self.functions)
        self.agenda = Agenda(self.clock)
        self.watchers: dict[Callable[[], None], None] = {}  # called after anything has changed
        self.listeners: dict[Callable[[Struct], None], None] = {}  # called with each event
        self.namespaces: dict[str, dict[Term, Term]] = {}

        self.records: list[Record] = []
        self.current: Intention | None = None
        self.alert = False  # the watchers have something to look at
        self._ids = 0
        self._scheduled: dict[Timer, None] = {}

    # Starting intentions

    def post(
        self, kind: str, literal: Struct, goal: PostedGoal | None = None, on_end: OnEnd | None = None
    ) -> Intention:
        """Raise an event that starts a new intention."""
        intention = self.start(Frame((kind, literal.name, len(literal.args)), literal, None), goal, on_end)
        if self.reports_choices or self.listeners:
            self.announce_event(intention, intention.top)
        return intention

    def post_later(self, seconds: float, kind: str, literal: Struct) -> None:
        """Raise an event after a delay, as `.at` does."""

        def ring() -> None:
            del self._scheduled[timer]
            self.post(kind, literal)

        if len(self._scheduled) >= self.limits.intentions:
            raise Failure(f"more than {self.limits.intentions:,} events are scheduled", "event_limit")
        timer = self.clock.after(seconds, ring)
        self._scheduled[timer] = None

    def cancel_scheduled(self) -> None:
        """Cancel every event that `post_later` has yet to raise."""
        while self._scheduled:
            self._scheduled.popitem()[0].cancel()

    def start(self, frame: Frame, goal: PostedGoal | None = None, on_end: OnEnd | None = None) -> Intention:
        """Make a new intention of the frame, and queue it."""
        intention = Intention(self.new_id(), frame, goal, on_end)
        parent = self.current
        if len(self.agenda.intentions) >= self.limits.intentions:
            self._drop_commonest(frame.key)
        self.agenda.intentions[intention.id] = intention
        if parent is not None:
            intention.busy = parent.busy  # or `+!g <- !!g` would never count as busy
            if parent.id not in self.agenda.intentions and on_end is None:
                self.end(intention, State.DROPPED, None)
        self.agenda.enqueue(intention)
        return intention

    def goal_state(self, frame: Frame, state: str) -> None:
        """Raise the meta-event `^!goal[state(S)]`."""
        if self.plans.watches_goals and frame.key[0] == ACHIEVE and self.plans["^!_", *frame.key[1:]].all:
            current = self.current
            self.current = None
            self.post("^!_", detach_literal(frame.literal.annotated(Struct("state", (Struct(state),)))))
            self.current = current

    def announce_event(self, intention: Intention, frame: Frame) -> None:
        """Tell the trace, the `^!goal` plans and the listeners of a new event."""
        if self.tracing:
            self.records.append(EventPosted(self.clock.now, intention.id, intention.goal_id, frame.show_trigger()))
        if self.plans.watches_goals:
            self.goal_state(frame, "pending")
        if self.listeners:
            self.tell_listeners(frame.trigger)

    def tell_listeners(self, event: Struct) -> None:
        """Pass an event to each `.wait` that listens for one."""
        for listener in list(self.listeners):
            if listener in self.listeners:
                listener(event)

    def enter_atomic(self, intention: Intention, frame: Frame) -> None:
        """Let nothing else run until this frame's plan has ended."""
        frame.atomic = True
        self.alert = True
        self.agenda.atomic = self.agenda.atomic or intention

    # Ending intentions

    def end(self, intention: Intention, state: State, failure: Failure | None, abrupt: bool = True) -> None:
        """Remove an intention, cancel what it waits for, and tell whoever started it."""
        if intention.held & ENDED:
            return
        intention.held |= ENDED
        del self.agenda.intentions[intention.id]
        self.agenda.wake(intention)
        if abrupt and self.plans.watches_goals:
            for frame in intention.frames():
                self.announce_end(frame, state)
        if self.tracing and intention.key[0] == ACHIEVE and not intention.is_attempt:
            self.record_goal_end(intention, intention.first_event, state, failure, root=True)
        self.alert = True
        if intention.on_end:
            intention.on_end(state, failure)

    def abort(self, intention: Intention, failure: Failure) -> None:
        """End an intention that broke a limit. No failure plan runs, as it could start the runaway again."""
        self.warn(intention, f"{show_root_event(intention)} failed ({failure.error}): {failure.message}")
        self.end(intention.root, State.FAILED, failure)

    def _drop_commonest(self, newest: Key) -> None:
        """Too many intentions: end those for the commonest event, and the intention that is adding to them."""
        intentions = list(self.agenda.intentions.values())
        [(key, count)] = Counter(intention.key for intention in intentions).most_common(1)
        name = f"{key[0][:-1]}{key[1]}/{key[2]}" if key != INLINE else "forks"
        failure = Failure(
            f"more than {self.limits.intentions:,} intentions at once, {count:,} for {name}", "event_limit"
        )
        if self.current is not None and newest == key:
            self.abort(self.current, failure)
        else:
            self.warn(None, f"{failure.message}: those are dropped")
        for intention in intentions:
            if intention.key == key:
                self.end(intention, State.FAILED, failure)

    def announce_end(self, frame: Frame, state: State) -> None:
        """Raise the meta-events for a goal that has ended."""
        self.goal_state(frame, state.value)
        self.goal_state(frame, "finished")

    # Records

    def new_id(self) -> int:
        """A number that no intention, goal, call or message of this agent has had."""
        self._ids += 1
        return self._ids

    def record(self, kind: Callable[..., Record], intention: Intention | None, *fields: object) -> None:
        """Add a record, stamped with the time, the intention and the goal that it serves."""
        if intention:
            self.records.append(kind(self.clock.now, intention.id, intention.goal_id, *fields))
        else:
            self.records.append(kind(self.clock.now, 0, None, *fields))

    def record_goal_end(
        self, intention: Intention, frame: Frame, state: State, failure: Failure | None, root: bool
    ) -> None:
        """Trace the end of an intention's first goal or, without `root`, of a subgoal."""
        error = message = ""
        if failure:
            error = failure.error
            message = failure.message
        goal = _show_goal(frame)
        self.records.append(
            GoalEnded(self.clock.now, intention.id, intention.goal_id, goal, state, error, message, root)
        )

    def warn(self, intention: Intention | None, text: str) -> None:
        """Record trouble that nothing in the program handled."""
        self.record(Warned, intention, text)


def caller(mind: Mind) -> Intention:
    """The intention whose statement is running."""
    assert mind.current is not None, "only a plan's body can run an effect"
    return mind.current


def _show_goal(frame: Frame) -> str:
    try:
        return frame.show_literal()
    except RecursionError:
        return f"{frame.literal.name}(...)"


def show_root_event(intention: Intention) -> str:
    """The event that began the intention, as text for a warning."""
    return f"{intention.root.key[0][:-1]}{_show_goal(intention.root.first_event)}"
