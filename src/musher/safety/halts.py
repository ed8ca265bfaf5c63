"""The one state machine that says whether a halt holds, and what lifts it.

Its events travel apart, so their times decide, and any order of arrival gives the same state.
"""

import math
from dataclasses import dataclass, replace

from musher.base.messages.control import Halt, HaltKind

MAX_LEAD = 1.0  # a time further ahead of the guard's is of another clock


@dataclass(frozen=True)
class Imposed:
    """Someone or something has halted the robot."""

    halt: Halt


@dataclass(frozen=True)
class GoalAccepted:
    """A movement goal that was given at `time` has passed all the agent's checks, and has a route."""

    time: float
    program: str


@dataclass(frozen=True)
class Resumed:
    """Someone said `resume` at `time`."""

    time: float


@dataclass(frozen=True)
class ClockRead:
    """The guard's time, which shows when the clock has gone back."""

    now: float


Event = Imposed | GoalAccepted | Resumed | ClockRead


class Halts:
    """The halts in force."""

    def __init__(self) -> None:
        self._in_force: dict[tuple[str, str], Halt] = {}  # the latest of each kind, from each sender
        self._resumed_at = -math.inf
        self._goals: dict[str, float] = {}  # the time of each sender's latest accepted goal
        self.latest = 0.0  # the time of the latest halt, lifted or not

    @property
    def in_force(self) -> tuple[Halt, ...]:
        """Those that nothing has lifted."""
        return tuple(self._in_force.values())

    def of_kind(self, kind: HaltKind) -> Halt | None:
        """The latest halt of that kind that is in force."""
        halts = [halt for halt in self._in_force.values() if halt.kind == kind]
        return max(halts, key=lambda halt: halt.time, default=None)

    def on(self, event: Event) -> None:
        """Takes an event, and drops every halt that is lifted by then."""
        match event:
            case Imposed(halt):
                self.latest = max(self.latest, halt.time)
                if halt.time >= self._in_force.get(halt.key, halt).time:
                    self._in_force[halt.key] = halt
            case GoalAccepted(time, program):
                self._goals[program] = max(self._goals.get(program, -math.inf), time)
            case Resumed(time):
                self._resumed_at = max(self._resumed_at, time)
            case _:
                self._bring_back_from_the_future(event.now)
        self._in_force = {key: halt for key, halt in self._in_force.items() if not self._is_lifted(halt)}

    def _is_lifted(self, halt: Halt) -> bool:
        if halt.time < self._resumed_at:
            return True
        return any(halt.yields_to_goal(time, program) for program, time in self._goals.items())

    def _bring_back_from_the_future(self, now: float) -> None:
        """After the clock has gone back, a halt must still hold, and it must still be possible to lift it."""
        if self.latest > now + MAX_LEAD:
            self.latest = now
            self._in_force = {key: replace(halt, time=min(halt.time, now)) for key, halt in self._in_force.items()}
