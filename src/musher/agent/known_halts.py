"""The halts as the agent knows them, and what they mean for its errands."""

import math

from musher.base.component import StepIO
from musher.base.messages import topics
from musher.base.messages.control import GuardStatus, Halt, HaltKind, Halts, Switch
from musher.base.messages.dialogue import GoalRequest

REPEAT_PERIOD = 0.5


class KnownHalts:
    """The guard decides. The agent also keeps what the guard has not heard, which a guard that was dead then learns."""

    def __init__(self) -> None:
        self._halts: dict[tuple[str, str], Halt] = {}
        self._told_goal = ""  # the id of the last goal that the guard was told of
        self._told_at = -math.inf
        self.guard = GuardStatus()

    @property
    def on_wheels(self) -> list[Halt]:
        """The stops and pauses, which hold all motion."""
        return [halt for halt in self._halts.values() if halt.kind != HaltKind.MISSION]

    @property
    def on_mission(self) -> list[Halt]:
        """The halts that keep only the mission waiting."""
        return [halt for halt in self._halts.values() if halt.kind == HaltKind.MISSION]

    def listen(self, io: StepIO) -> list[Halt]:
        """Takes in this step's halts and the guard's status. Returns the stops that are new."""
        before = dict(self._halts)
        heard: list[Halt] = []
        for stop in io.all(topics.STOPS):
            heard += stop.halts(io.now)
        heard += [switch.pause(io.now) for switch in io.all(topics.HOLDS) if switch.is_pause]
        for halt in heard:
            if halt.time >= self._halts.get(halt.key, halt).time:
                self._halts[halt.key] = halt
        status = io.latest(topics.GUARD_STATUS)
        self.guard = status or self.guard
        if heard or status:
            unheard = {key: halt for key, halt in self._halts.items() if halt.time > self.guard.halted_at}
            self._halts = {halt.key: halt for halt in self.guard.halts} | unheard
        if self._halts != before:
            io.send(topics.HALTS, Halts(tuple(self._halts.values())))
        changed = [halt for halt in self._halts.values() if halt != before.get(halt.key)]
        return [halt for halt in (*heard, *changed) if halt.kind == HaltKind.STOP]

    def obstacle_to(self, request: GoalRequest) -> Halt | None:
        """A halt that this goal could not lift."""
        return next((halt for halt in self.on_wheels if not halt.yields_to_goal(request.time, request.program)), None)

    def tell_of_accepted(self, io: StepIO, request: GoalRequest) -> None:
        """Has the guard lift its halt for a goal. It repeats while the halt lasts, as the guard may be restarting."""
        if not self.on_wheels or self.obstacle_to(request):
            return
        if self._told_goal != request.id or io.now - self._told_at >= REPEAT_PERIOD:
            self._told_goal = request.id
            self._told_at = io.now
            io.send(topics.HOLDS, Switch(request.time, "", Switch.GOAL, "a new goal", request.program))
