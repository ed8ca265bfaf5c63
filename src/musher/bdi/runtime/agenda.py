"""Who runs next: the queues of events and intentions."""

from __future__ import annotations

from collections import deque

from musher.bdi.runtime.clock import Clock
from musher.bdi.runtime.intentions import CHOOSE, ENDED, OUTRANKED, SUSPENDED, WAITING, Intention, Raise, Wait
from musher.bdi.syntax.errors import Failure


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
            if behind_events or intention.top.next is CHOOSE:
                self.events.append(intention)
            else:
                self.ready.append(intention)

    def take(self, queue: deque[Intention]) -> Intention | None:
        """Remove and return the first intention that is not held."""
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
        """Take the intention out of its queue, if it is in one."""
        if intention.queued:
            intention.queued = False
            if intention in self.ready:
                self.ready.remove(intention)
            else:
                self.events.remove(intention)

    def block(self, intention: Intention, wait: Wait) -> None:
        """Stop the intention until `wake` ends this wait."""
        intention.wait = wait
        intention.held |= WAITING
        intention.waiting_since = self._clock.ticks

    def wake(self, intention: Intention, failure: Failure | None = None) -> None:
        """End the intention's wait. With a failure, the statement that waited fails."""
        wait = intention.wait
        intention.wait = None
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
        """Keep the intention from running, because it is SUSPENDED or OUTRANKED."""
        intention.held |= reason
        if intention.wait:
            intention.wait.hold(reason, why)

    def release(self, intention: Intention, reason: int) -> None:
        """Lift one reason for a hold. The intention is queued again if no other is left."""
        intention.held &= ~reason
        if intention.wait:
            intention.wait.release(reason)
        self.enqueue(intention, behind_events=True)
