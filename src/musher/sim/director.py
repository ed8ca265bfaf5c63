"""Plays a scenario's script, and says when the run is over."""

import math

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import OPERATOR, SCRIPT, GuardStatus, HaltKind
from musher.base.messages.dialogue import Utterance
from musher.base.messages.simulation import Car, Fault, RunEnd, Scene
from musher.base.messages.standard import velocity_of
from musher.base.messages.trace import Entry
from musher.base.messages.world import is_rest
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.graph import navigator_of
from musher.sim.lost_commands import LostCommands
from musher.sim.scenario import Scenario, ScriptStep, load_scenario

SETTLING = 0.4
RECOVERY = {"estop": 0.3, "kill": 3.0}  # the next step waits this much longer, so that the robot can hear it
LASTING_FAULT_STEP = 1.0  # a fault without `for` never ends, but its step does, once it has had time to act
AGENT_WAIT = 3.0  # seconds that the first step waits for the agent to say which goals its program offers


class Director:
    """The `director` node."""

    def _steps_of(self, scenario: Scenario) -> list[ScriptStep]:
        return list(scenario.script)

    def __init__(self, settings: Settings, documents: Documents) -> None:
        scenario = load_scenario(settings.scenario, documents, settings.name)
        robot = load_robot(scenario.robot, documents)
        profiles = {each.name: load_robot(each.robot, documents) for each in scenario.robots}
        covers = {name: profiles[name].footprint.cover for name in settings.partners}
        others = [Car(name, cover.length, cover.width) for name, cover in covers.items()]
        self._name, self._ready = settings.name, dict.fromkeys(profiles, False)
        self._is_scripted = bool(scenario.script) or any(each.script for each in scenario.robots)
        self._script, self._stay = self._steps_of(scenario), settings.stay
        self._timeout = math.inf if settings.stay else scenario.timeout
        spoken = [index for index, step in enumerate(self._script) if step.fault is None]
        self._ids = {index: f"script/{number}" for number, index in enumerate(spoken)}
        self._scene: Scene | None = Scene(
            settings.sim,
            robot.length,
            robot.width,
            [obstacle.box for obstacle in scenario.obstacles],
            [each.car for each in scenario.traffic] + others,
            [self._script[index].say or self._script[index].goal or "" for index in spoken],
            robot.scene_outline,
            robot.max_linear,
        )
        timed = sorted((step.at, index) for index, step in enumerate(self._script) if step.at is not None)
        self._timed_words = [(at, index) for at, index in timed if index in self._ids]
        self._timed_faults = [(at, index) for at, index in timed if index not in self._ids]
        self._guard, self._stepped_at, self._held_for = GuardStatus(), 0.0, 0.0
        self._in_turn = [index for index, step in enumerate(self._script) if step.at is None]
        self._current: int | None = None
        self._running: dict[int, float] = {}  # when each step ends, as far as is known
        self._mission_over = self._agent_is_up = False
        self._busy_at = 0.0
        self._over = False
        self._lost_commands = LostCommands()
        # So that a scenario which kills a layer runs under either architecture.
        self._stand_ins = navigator_of(scenario.settings(settings)).stand_ins

    def step(self, io: StepIO) -> None:
        io.send(topics.SCENE, self._scene)
        self._scene = None
        self._agent_is_up |= bool(io.all(topics.MIND)) or io.now >= AGENT_WAIT
        self._ready |= {each.key: bool(each.value) for each in io.all(topics.READINESS) if each.key != self._name}
        self._guard = io.latest(topics.GUARD_STATUS) or self._guard
        truth = io.latest(topics.GROUND_TRUTH)
        if self._over or truth is None:
            return
        self._lost_commands.step(io)
        answered = {reply.id for reply in io.all(topics.REPLIES) if reply.outcome}
        self._mission_over |= any(mind.ended for mind in io.all(topics.MIND))
        self._running = {
            i: end for i, end in self._running.items() if io.now < end and self._ids.get(i) not in answered
        }

        for index in sorted(self._take_due(io.now)):
            self._begin(index, io)

        steps_left = self._timed_words or self._timed_faults or self._in_turn or self._running
        unfinished = bool(steps_left) if self._is_scripted else not self._mission_over
        if unfinished or self._stay or not is_rest(*velocity_of(truth)):
            self._busy_at = io.now
        if self._all_have_finished(io, io.now - self._busy_at >= SETTLING) or io.now >= self._timeout:
            self._over = True
            io.send(topics.RUN_END, RunEnd(io.now, timed_out=bool(self._script) and self._busy_at == io.now))

    def _take_due(self, now: float) -> list[int]:
        """An operator's stop holds the script, and its clock, until `resume`. A pause holds the next step in turn."""
        halts = {halt.kind for halt in self._guard.halts if halt.program == OPERATOR}
        if HaltKind.MISSION in halts:
            self._held_for += now - self._stepped_at
        self._stepped_at, due = now, []
        while self._timed_faults and self._timed_faults[0][0] <= now:
            due.append(self._timed_faults.pop(0)[1])
        while self._timed_words and self._timed_words[0][0] <= now - self._held_for:
            due.append(self._timed_words.pop(0)[1])
        if self._in_turn and self._agent_is_up and self._current not in self._running and not halts:
            self._current = self._in_turn.pop(0)
            due.append(self._current)
        return due

    def _all_have_finished(self, io: StepIO, finished: bool) -> bool:
        if self._name and finished != self._ready[self._name]:
            self._ready[self._name] = finished
            io.send(topics.READINESS, Entry(self._name, "ready" if finished else ""))
        return finished and all(self._ready.values())

    def _begin(self, index: int, io: StepIO) -> None:
        step = self._script[index]
        if step.fault is None:
            self._running[index] = math.inf
            text = step.say or step.goal or ""
            said = Utterance(io.now, self._ids[index], text, step.say is None, SCRIPT, order=step.order or "")
            io.send(topics.UTTERANCES, said)
        else:
            recovery = RECOVERY.get(step.fault, 0.0)
            self._running[index] = io.now + (step.lasts or LASTING_FAULT_STEP) + recovery
            until = io.now + (step.lasts or (0.0 if step.node else math.inf))
            loss = 1.0 if step.loss is None else step.loss  # it travels as the fault's first size
            fault = Fault(
                io.now,
                step.fault,
                until,
                linear=loss if step.fault == "link" else step.linear or 0.0,
                angular=step.angular or 0.0,
                dx=step.dx or 0.0,
                dy=step.dy or 0.0,
                node=self._stand_ins.get(step.node or "", step.node or ""),
                size=step.size,
            )
            io.send(topics.FAULTS, fault)
            io.send(topics.KILLS, fault if fault.node else None)


class SilentDirector(Director):
    """For a simulation that a program commands in the script's place. It plays only the faults that have a time."""

    def _steps_of(self, scenario: Scenario) -> list[ScriptStep]:
        return [step for step in scenario.script if step.fault is not None and step.at is not None]
