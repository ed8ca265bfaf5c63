"""The halts as the agent knows them, and what they mean for its errands and for its own mission."""

import math

from musher import bdi
from musher.messages import topics
from musher.messages.control import GuardStatus, Halt, HaltKind, Halts, Switch
from musher.messages.dialogue import GoalRequest
from musher.system.component import Slice

REPEAT_PERIOD = 0.5


class KnownHalts:
    """The guard decides. The agent also keeps what the guard has not heard, which a guard that was dead then learns."""

    def __init__(self) -> None:
        self._halts: dict[tuple[str, str], Halt] = {}
        self._asked: tuple[str, float] = "", -math.inf  # the last goal that the guard was told of, and when
        self.guard = GuardStatus()

    @property
    def on_wheels(self) -> list[Halt]:
        return [halt for halt in self._halts.values() if halt.kind != HaltKind.MISSION]

    @property
    def on_mission(self) -> list[Halt]:
        return [halt for halt in self._halts.values() if halt.kind == HaltKind.MISSION]

    def listen(self, io: Slice) -> list[Halt]:
        """Returns the stops that are news."""
        before, heard = dict(self._halts), list[Halt]()
        for stop in io.all(topics.STOPS):
            heard += stop.halts(io.now)
        heard += [switch.pause(io.now) for switch in io.all(topics.HOLDS) if switch.is_pause]
        for halt in heard:
            if halt.time >= self._halts.get(halt.key, halt).time:
                self._halts[halt.key] = halt
        self.guard = io.latest(topics.GUARD_STATUS) or self.guard
        if heard or io.all(topics.GUARD_STATUS):
            unheard = {key: halt for key, halt in self._halts.items() if halt.time > self.guard.halted_at}
            self._halts = {halt.key: halt for halt in self.guard.halts} | unheard
        if self._halts != before:
            io.send(topics.HALTS, Halts(tuple(self._halts.values())))
        news = [halt for halt in self._halts.values() if halt != before.get(halt.key)]
        return [halt for halt in (*heard, *news) if halt.kind == HaltKind.STOP]

    def obstacle_to(self, request: GoalRequest) -> Halt | None:
        """A halt that this goal could not lift."""
        return next((halt for halt in self.on_wheels if not halt.yields_to_goal(request.time, request.program)), None)

    def tell_of_accepted(self, io: Slice, request: GoalRequest) -> None:
        """Again and again while the halt lasts, since the guard may be restarting."""
        if not self.on_wheels or self.obstacle_to(request):
            return
        if self._asked[0] != request.id or io.now - self._asked[1] >= REPEAT_PERIOD:
            self._asked = request.id, io.now
            io.send(topics.HOLDS, Switch(request.time, "", Switch.GOAL, "a new goal", request.program))


class Mission:
    """The goals that the program starts with. A stop drops them, and `resume` starts them again."""

    def __init__(self, program: bdi.Program) -> None:
        self._goals = program.goals
        self._dropped_at: float | None = None
        self.is_held = False

    @property
    def waits(self) -> bool:
        return bool(self._goals) and (self.is_held or self._dropped_at is not None)

    def note_stop(self, agent: bdi.Agent, time: float) -> None:
        """Call it before the agent drops everything. A mission that had ended by itself stays ended."""
        desires = [each for each in agent.desires() if each.term.name != "recharge"]  # the navigator keeps that one
        if agent.intentions() or desires or agent.next_timer is not None:
            self._dropped_at = time

    def follow(self, agent: bdi.Agent, halts: KnownHalts, errand_at: float) -> None:
        """`errand_at` is when the last errand was given. Without a mission, that is as good as `resume`."""
        held_at = max((halt.time for halt in halts.on_mission), default=None)
        is_excused = held_at is not None and not self._goals and errand_at > held_at
        self.is_held = not halts.guard.armed or (held_at is not None and not is_excused)
        if self._dropped_at is not None and not self.is_held and not agent.stopped:
            self._dropped_at = None
            agent.extend(bdi.Program(goals=self._goals))
