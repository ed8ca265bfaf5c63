"""The agent's time, as the host gives it, and its timers."""

from __future__ import annotations

import heapq
from collections.abc import Callable


class Timer:
    """A callback that the clock will call once."""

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
        """Set the time, and ring the timers that are due, earliest first."""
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
        """When the next timer is due, or None if none is set."""
        if self._unstarted:
            return self.now
        while self._timers and not self._timers[0][2].ring:
            heapq.heappop(self._timers)
        return self._timers[0][0] if self._timers else None
