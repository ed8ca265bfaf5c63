"""The reasoning cycle."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence

from musher.bdi.runtime import events, outcomes
from musher.bdi.runtime.actions import Actions
from musher.bdi.runtime.deliberation import Desires
from musher.bdi.runtime.intentions import Frame, Intention
from musher.bdi.runtime.limits import Limits
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.messaging import Mailbox
from musher.bdi.runtime.plan_selection import adopt_plan
from musher.bdi.runtime.selectors import IntentionView, Selectors
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import Struct

_INFERENCES_PER_CYCLE = 16  # about as long as one statement takes


class Interpreter(Mind):
    """A mind with its desires and its mailbox, and the cycle that advances them."""

    actions: Actions

    def __init__(
        self, name: str, actions: Actions, limits: Limits, selectors: Selectors, seed: int, tracing: bool
    ) -> None:
        super().__init__(name, actions, limits, selectors, seed, tracing)
        self.desires = Desires(self)
        self.mailbox = Mailbox(self)
        self.stopped = False
        self.exit_code = 0
        self._budget = 0.0  # cycles left in this step

    def step(self, now: float, recheck: bool = True) -> None:
        """Ring the timers that are due, then reason until nothing can run or the step's budget is spent."""
        agenda = self.agenda
        inbox = self.mailbox.inbox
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
                    continue
                candidates = None if agenda.atomic is None else agenda.atomic_candidates()
                if candidates:
                    self._advance_atomic(candidates[0])
                elif candidates is not None:  # the atomic plan waits, and only a reply may reach it
                    reply = self.mailbox.awaited_reply()
                    if reply is None:
                        break
                    self.mailbox.read(reply)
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
        if agenda.events:
            event = self._select(agenda.events, self.selectors.event)
            if event and event.is_event:
                self._advance(event, once=True)
            elif event:
                agenda.enqueue(event)
        if agenda.atomic is None:
            intention = self._select(agenda.ready, self.selectors.intention)
            if intention:
                self._advance(intention)

    def _advance(self, intention: Intention, once: bool = False) -> None:
        """Run the intention's next statement, and go on for as long as nothing else wants a turn."""
        agenda = self.agenda
        trail = self.trail
        queued_events = agenda.events
        ready = agenda.ready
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
            if intention.held or ready or queued_events or self.alert or once or taken >= self._budget:
                break
        self._budget -= taken
        intention.busy += taken
        if intention.busy > self.limits.busy_steps and not intention.held:
            message = f"it ran more than {self.limits.busy_steps:,} statements without waiting"
            self.abort(intention, Failure(message, "step_limit"))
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
            self.abort(intention, Failure.of(fatal))

    def _advance_atomic(self, intention: Intention) -> None:
        self.agenda.withdraw(intention)
        self.agenda.atomic_steps += 1
        if self.agenda.atomic_steps > self.limits.atomic_steps:
            message = f"an atomic plan ran more than {self.limits.atomic_steps:,} statements"
            self.abort(intention, Failure(message, "step_limit"))
        else:
            self._advance(intention, once=True)

    def _select(
        self, queue: deque[Intention], select: Callable[[Sequence[IntentionView]], IntentionView] | None
    ) -> Intention | None:
        if select is not None:
            views = [IntentionView.of(each) for each in queue if not each.held]
            if len(views) > 1:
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

    def choose(self, intention: Intention, frame: Frame) -> None:
        """Give a queued event its plan."""
        if not adopt_plan(self, intention, frame):
            events.end_without_plan(self, frame)
