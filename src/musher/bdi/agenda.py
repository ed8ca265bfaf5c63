"""Who runs next: the queues of events and intentions, and the timers."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Callable

from musher.bdi.errors import Failure
from musher.bdi.intentions import CHOOSE, ENDED, OUTRANKED, SUSPENDED, WAITING, Intention, Raise, Wait


class Timer:
    def __init__(self, ring: Callable[[], object]) -> None:
        self.ring: Callable[[], object] | None = ring

    def cancel(self) -> None:
        self.ring = None


class Clock:
    """The time the host last gave, and what is due when."""

    def __init__(self) -> None:
        self.now = 0.0
        self.ticks = 0
        self.running = False  # inside a step, where `now` is current
        self._timers: list[tuple[float, int, Timer]] = []
        self._unstarted: list[tuple[float, Timer]] = []
        self._count = 0
        self._tidy_at = 64

    def after(self, seconds: float, ring: Callable[[], object]) -> Timer:
        """Between steps the time is not known, so a delay asked for then counts from the next step."""
        timer = Timer(ring)
        if self.running:
            self._start(seconds, timer)
        else:
            self._unstarted.append((seconds, timer))
        return timer

    def _start(self, seconds: float, timer: Timer) -> None:
        self._count += 1
        heapq.heappush(self._timers, (self.now + seconds, self._count, timer))
        if len(self._timers) > self._tidy_at:
            self._timers = sorted(entry for entry in self._timers if entry[2].ring)
            self._tidy_at = 2 * len(self._timers) + 64

    def advance(self, now: float) -> None:
        self.now = now
        self.ticks += 1
        if self._unstarted:
            for seconds, timer in self._unstarted:
                self._start(seconds, timer)
            self._unstarted = []
        due = []
        while self._timers and self._timers[0][0] <= now + 1e-9:  # sums of decimal delays are rarely exact
            due.append(heapq.heappop(self._timers)[2])
        for timer in due:
            if timer.ring:
                timer.ring()

    @property
    def next_timer(self) -> float | None:
        if self._unstarted:
            return self.now
        while self._timers and not self._timers[0][2].ring:
            heapq.heappop(self._timers)
        return self._timers[0][0] if self._timers else None


class Agenda:
    """Every live intention. A held one stays in its queue, and is discarded when it reaches the front."""

    def __init__(self, clock: Clock) -> None:
        self.intentions: dict[int, Intention] = {}
        self.events: deque[Intention] = deque()
        self.ready: deque[Intention] = deque()
        self.atomic: Intention | None = None  # while set, nothing else runs
        self.atomic_steps = 0
        self._clock = clock

    def enqueue(self, intention: Intention, behind_events: bool = False) -> None:
        """As in Jason, an intention that comes back from `.wait` or `.suspend` queues behind the older events."""
        if not intention.held and not intention.queued:
            intention.queued = True
            (self.events if behind_events or intention.top.next is CHOOSE else self.ready).append(intention)

    def take(self, queue: deque[Intention]) -> Intention | None:
        while queue:
            intention = queue.popleft()
            intention.queued = False
            if not intention.held:
                return intention
        return None

    def atomic_candidates(self) -> list[Intention] | None:
        """Who may run while an atomic plan is under way, or None if none is."""
        holder = self.atomic
        if holder is None or not holder.top.atomic or holder.held & (SUSPENDED | OUTRANKED | ENDED):
            self.atomic = None
            self.atomic_steps = 0
            return None
        if not holder.held:
            return [holder]
        queued = (*self.ready, *self.events)
        return [other for other in queued if other.root is holder.root and other.top.atomic and not other.held]

    def withdraw(self, intention: Intention) -> None:
        if intention.queued:
            intention.queued = False
            (self.ready if intention in self.ready else self.events).remove(intention)

    def block(self, intention: Intention, wait: Wait) -> None:
        intention.wait = wait
        intention.held |= WAITING
        intention.waiting_since = self._clock.ticks

    def wake(self, intention: Intention, failure: Failure | None = None) -> None:
        """End the intention's wait. With a failure, the statement that waited fails."""
        wait, intention.wait = intention.wait, None
        if wait is None:
            return
        intention.held &= ~WAITING
        if intention.waiting_since != self._clock.ticks:
            intention.busy = 0
        if failure is not None:
            intention.top.next = Raise(failure, intention.step.term)
        wait.cancel()
        self.enqueue(intention, wait.ends_with_event)

    def hold(self, intention: Intention, reason: int, why: str) -> None:
        intention.held |= reason
        if intention.wait:
            intention.wait.hold(reason, why)

    def release(self, intention: Intention, reason: int) -> None:
        intention.held &= ~reason
        if intention.wait:
            intention.wait.release(reason)
        self.enqueue(intention, behind_events=True)
