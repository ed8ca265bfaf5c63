"""An agent's whole state, and the reasoning cycle that advances it."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from musher.bdi import outcomes
from musher.bdi.agenda import Agenda, Clock, Timer
from musher.bdi.beliefs import BeliefBase
from musher.bdi.conditions import Query, solutions
from musher.bdi.desires import Desires
from musher.bdi.errors import Failure, LimitExceeded
from musher.bdi.functions import evaluate
from musher.bdi.intentions import ACHIEVE, TEST, Frame, Intention, Key, OnEnd
from musher.bdi.limits import Limits
from musher.bdi.messaging import Mailbox
from musher.bdi.plans import PlanLibrary
from musher.bdi.printing import show
from musher.bdi.selection import IntentionView, Selectors, adopt_plan, no_plan
from musher.bdi.terms import Struct, Term
from musher.bdi.trace import EventPosted, Record, State, Warned
from musher.bdi.unification import Trail, detach_literal, undo, unify

if TYPE_CHECKING:
    from musher.bdi.actions import Actions
    from musher.bdi.goals import Goal

_INFERENCES_PER_CYCLE = 16  # about as long as one statement takes


class Mind:
    """The interpreter behind an `Agent`."""

    def __init__(
        self, name: str, actions: Actions, limits: Limits, selectors: Selectors, seed: int, tracing: bool
    ) -> None:
        self.name = name
        self.actions = actions
        self.limits = limits
        self.selectors = selectors
        self.random = random.Random(seed)
        self.tracing = tracing
        self.deliberate = tracing or selectors.option is not None  # take the slow path that reports every choice

        self.functions: dict[tuple[str, int], str] = {}
        self.beliefs = BeliefBase()
        self.lifetimes: dict[Struct, Timer] = {}
        self.plans = PlanLibrary(self.functions)
        self.clock = Clock()
        self.agenda = Agenda(self.clock)
        self.watchers: dict[Callable[[], None], None] = {}  # called after anything has changed
        self.listeners: dict[Callable[[Struct], None], None] = {}  # called with each event
        self.desires = Desires(self)
        self.mailbox = Mailbox(self)
        self.namespaces: dict[str, dict[Term, Term]] = {}

        self.records: list[Record] = []
        self.trail: Trail = []
        self.current: Intention | None = None
        self.alert = False  # the watchers have something to look at
        self.stopped = False
        self.exit_code = 0
        self.inferences = 0
        self._budget = 0.0
        self._ids = 0
        self._scheduled: dict[Timer, None] = {}

    # The cycle

    def step(self, now: float, recheck: bool = True) -> None:
        """Ring the timers that are due, then reason until nothing can run or the step's budget is spent."""
        agenda, inbox = self.agenda, self.mailbox.inbox
        if self.stopped:
            return
        self.clock.running = True
        try:
            timer = self.clock.next_timer
            self.clock.advance(now)
            if recheck or self.alert or timer != self.clock.next_timer:
                self._notify_watchers()
            self._budget = self.limits.cycles_per_step
            while self._budget > 0 and not self.stopped:
                if self.alert:
                    self._notify_watchers()
                elif agenda.atomic is not None and (candidates := agenda.atomic_candidates()) is not None:
                    if candidates:
                        self._advance_atomic(candidates[0])
                    elif reply := self.mailbox.awaited_reply():
                        self.mailbox.read(reply)
                    else:
                        break
                elif agenda.events or agenda.ready or inbox:
                    self._cycle()
                else:
                    break
        finally:
            self.clock.running = False
            self.current = None

    def _cycle(self) -> None:
        """Read one message, choose a plan for one event, and run one statement of one intention."""
        agenda = self.agenda
        if self.mailbox.inbox:
            self._budget -= 1
            self.mailbox.read(self.mailbox.inbox[0])
        if agenda.events and (event := self._select(agenda.events, self.selectors.event)):
            if event.is_event:
                self._advance(event, once=True)
            else:
                agenda.enqueue(event)
        if agenda.atomic is None and (intention := self._select(agenda.ready, self.selectors.intention)):
            self._advance(intention)

    def _advance(self, intention: Intention, once: bool = False) -> None:
        """Run the intention's next statement, and go on for as long as nothing else wants a turn."""
        agenda, trail = self.agenda, self.trail
        events, ready = agenda.events, agenda.ready
        once = once or bool(self.mailbox.inbox)
        self.current = intention
        taken = self.inferences = 0
        while True:
            frame = intention.top
            step = frame.next
            if step is not None:
                frame.next = step.next
                try:
                    step.run(self, intention, frame)
                except Exception as error:
                    self._recover(intention, error, step.term)
            if trail:
                trail.clear()
            taken += 1
            if self.inferences:
                self._budget -= self.inferences // _INFERENCES_PER_CYCLE
                self.inferences = 0
            if intention.top.next is None and not intention.held:
                outcomes.pop_finished(self, intention)
            if intention.held or ready or events or self.alert or once or taken >= self._budget:
                break
        self._budget -= taken
        intention.busy += taken
        if intention.busy > self.limits.busy_steps and not intention.held:
            message = f"it ran more than {self.limits.busy_steps:,} statements without waiting"
            outcomes.abort(self, intention, Failure(message, "step_limit"))
        if intention.top.atomic and agenda.atomic is None:
            agenda.atomic = intention
        self.current = None
        agenda.enqueue(intention)

    def _recover(self, intention: Intention, error: Exception, statement: Struct) -> None:
        if intention.id not in self.agenda.intentions:
            return
        try:
            if isinstance(error, RecursionError):
                raise error
            outcomes.fail(self, intention, Failure.of(error), statement)
        except Exception as fatal:
            outcomes.abort(self, intention, Failure.of(fatal))

    def _advance_atomic(self, intention: Intention) -> None:
        self.agenda.withdraw(intention)
        self.agenda.atomic_steps += 1
        if self.agenda.atomic_steps > self.limits.atomic_steps:
            message = f"an atomic plan ran more than {self.limits.atomic_steps:,} statements"
            outcomes.abort(self, intention, Failure(message, "step_limit"))
        else:
            self._advance(intention, once=True)

    def _select(
        self, queue: deque[Intention], select: Callable[[Sequence[IntentionView]], IntentionView] | None
    ) -> Intention | None:
        if select is not None and len(views := [IntentionView.of(each) for each in queue if not each.held]) > 1:
            chosen = self.agenda.intentions[select(views).id]
            self.agenda.withdraw(chosen)
            return chosen
        return self.agenda.take(queue)

    def _notify_watchers(self) -> None:
        self.alert = False
        for watcher in list(self.watchers):
            if watcher in self.watchers:
                self.inferences = 0
                watcher()
                self._budget -= (self.inferences + 1) / _INFERENCES_PER_CYCLE

    # Events

    def choose(self, intention: Intention, frame: Frame) -> None:
        if not adopt_plan(self, intention, frame):
            self._let_go(frame)

    def _let_go(self, frame: Frame) -> None:
        """A goal fails without a plan; any other event just ends."""
        if frame.key[0] in (ACHIEVE, TEST):
            raise no_plan(self, frame)
        frame.next = None

    def push(self, intention: Intention, key: Key, literal: Struct) -> None:
        """Raise an event inside an intention, which goes on when the event's plan has ended."""
        caller = intention.top
        frame = intention.top = Frame(key, literal, caller, caller.atomic)
        if caller.next is None and caller.key == key:
            frame.parent = caller.parent
        else:
            intention.depth += 1
            if caller.next is None:
                intention.drop_finished_caller(key)
            if intention.depth > self.limits.goal_depth:
                message = f"its subgoals are nested more than {self.limits.goal_depth:,} deep"
                outcomes.abort(self, intention, Failure(message, "depth_limit"))
                return
        if self.deliberate or self.listeners:
            self._announce(intention, frame)
        if self.agenda.events and not frame.atomic:
            return  # it queues behind the older events
        if not adopt_plan(self, intention, frame):
            self._let_go(frame)

    def post(self, kind: str, literal: Struct, goal: Goal | None = None, on_end: OnEnd | None = None) -> Intention:
        """Raise an event that starts a new intention."""
        intention = self.start(Frame((kind, literal.name, len(literal.args)), literal, None), goal, on_end)
        if self.deliberate or self.listeners:
            self._announce(intention, intention.top)
        return intention

    def post_later(self, seconds: float, kind: str, literal: Struct) -> None:
        def ring() -> None:
            del self._scheduled[timer]
            self.post(kind, literal)

        if len(self._scheduled) >= self.limits.intentions:
            raise Failure(f"more than {self.limits.intentions:,} events are scheduled", "event_limit")
        timer = self.clock.after(seconds, ring)
        self._scheduled[timer] = None

    def cancel_scheduled(self) -> None:
        while self._scheduled:
            self._scheduled.popitem()[0].cancel()

    def start(self, frame: Frame, goal: Goal | None = None, on_end: OnEnd | None = None) -> Intention:
        intention = Intention(self.new_id(), frame, goal, on_end)
        parent = self.current
        if len(self.agenda.intentions) >= self.limits.intentions:
            outcomes.stem_flood(self, frame.key)
        self.agenda.intentions[intention.id] = intention
        if parent is not None:
            intention.busy = parent.busy  # or `+!g <- !!g` would never count as busy
            if parent.id not in self.agenda.intentions and on_end is None:
                outcomes.end(self, intention, State.DROPPED, None)
        self.agenda.enqueue(intention)
        return intention

    def belief_changed(self, kind: str, literal: Struct, within: Intention | None) -> None:
        if self.watchers:
            self.alert = True
        key = kind, literal.name, len(literal.args)
        if not self.plans[key].all:
            if self.listeners:
                self._tell_listeners(Struct(kind, (literal,)))
        elif within is None:
            self.post(kind, detach_literal(literal))
        else:
            self.push(within, key, detach_literal(literal))

    def goal_state(self, frame: Frame, state: str) -> None:
        """Raise the meta-event `^!goal[state(S)]`."""
        if self.plans.watches_goals and frame.key[0] == ACHIEVE and self.plans["^!_", *frame.key[1:]].all:
            current, self.current = self.current, None
            self.post("^!_", detach_literal(frame.literal.annotated(Struct("state", (Struct(state),)))))
            self.current = current

    def _announce(self, intention: Intention, frame: Frame) -> None:
        if self.tracing:
            self.record(EventPosted, intention, show(frame.trigger))
        self.goal_state(frame, "pending")
        if self.listeners:
            self._tell_listeners(frame.trigger)

    def _tell_listeners(self, event: Struct) -> None:
        for listener in list(self.listeners):
            if listener in self.listeners:
                listener(event)

    def enter_atomic(self, intention: Intention, frame: Frame) -> None:
        frame.atomic = self.alert = True
        self.agenda.atomic = self.agenda.atomic or intention

    def add_plan(self, term: Struct, source: Term, first: bool = False) -> None:
        self.plans.add(term, source, first)
        self.deliberate |= self.plans.watches_goals

    # Services for compiled code and the standard library

    def unify(self, a: Term, b: Term) -> bool:
        """Unify, and leave no binding behind on failure."""
        mark = len(self.trail)
        if unify(a, b, self.trail):
            return True
        undo(self.trail, mark)
        return False

    def could_unify(self, a: Term, b: Term) -> bool:
        mark = len(self.trail)
        unified = unify(a, b, self.trail)
        undo(self.trail, mark)
        return unified

    def each(self, pattern: Term, values: Iterable[Term]) -> Iterator[None]:
        """One solution for each value that unifies with the pattern."""
        mark = len(self.trail)
        for value in values:
            self.count_inference()
            if unify(pattern, value, self.trail):
                yield
            undo(self.trail, mark)

    def count_inference(self) -> None:
        self.inferences += 1
        if self.inferences > self.limits.inferences:
            raise LimitExceeded(f"a query took more than {self.limits.inferences:,} inferences", "rule_limit")

    def solutions(self, formula: Term) -> Iterator[None]:
        return solutions(formula, self)

    def query(self, formula: Term) -> Query:
        return Query(formula, self)

    def evaluate(self, name: str, args: tuple[Term, ...]) -> Term:
        return evaluate(self, name, args)

    def new_id(self) -> int:
        self._ids += 1
        return self._ids

    def record(self, kind: Callable[..., Record], intention: Intention | None, *fields: object) -> None:
        goal = intention.goal.id if intention and intention.goal else None
        self.records.append(kind(self.clock.now, intention.id if intention else 0, goal, *fields))

    def warn(self, intention: Intention | None, text: str) -> None:
        self.record(Warned, intention, text)
