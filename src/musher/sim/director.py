"""Plays a scenario's script, and says when the run is over."""

import math

from musher.messages import topics
from musher.messages.dialogue import Utterance
from musher.messages.simulation import Car, Fault, RunEnd, Scene
from musher.messages.standard import velocity_of
from musher.messages.world import is_rest
from musher.sim.orphans import Orphans
from musher.system.component import Slice
from musher.system.graph import doing_the_job_of
from musher.system.scenario import load_scenario
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot

SETTLING = 0.4
RECOVERY = {"estop": 0.3, "kill": 3.0}  # the next step waits this much longer, so that the robot can hear it
LASTING_FAULT_STEP = 1.0  # a fault without `for` never ends, but its step does, once it has had time to act
AGENT_WAIT = 3.0  # seconds that the first step waits for the agent to say which goals its program offers


class Director:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        scenario = load_scenario(settings.scenario, documents)
        robot = load_robot(scenario.robot, documents)
        self._script, self._stay = scenario.script, settings.stay
        self._timeout = math.inf if settings.stay else scenario.timeout
        spoken = [index for index, step in enumerate(self._script) if step.fault is None]
        self._ids = {index: f"script/{number}" for number, index in enumerate(spoken)}
        self._scene: Scene | None = Scene(
            settings.sim,
            robot.length,
            robot.width,
            [obstacle.box for obstacle in scenario.obstacles],
            [Car(car.name, car.length, car.width) for car in scenario.traffic],
            [self._script[index].say or self._script[index].goal or "" for index in spoken],
        )
        self._timed = sorted((step.at, index) for index, step in enumerate(self._script) if step.at is not None)
        self._in_turn = [index for index, step in enumerate(self._script) if step.at is None]
        self._current: int | None = None
        self._running: dict[int, float] = {}  # when each step ends, as far as is known
        self._mission_over = self._agent_is_up = False
        self._busy_at = 0.0
        self._over = False
        self._orphans, self._architecture = Orphans(), settings.architecture

    def step(self, io: Slice) -> None:
        io.send(topics.SCENE, self._scene)
        self._scene = None
        self._agent_is_up |= bool(io.all(topics.MIND)) or io.now >= AGENT_WAIT
        if self._over or (truth := io.latest(topics.GROUND_TRUTH)) is None:
            return
        self._orphans.step(io)
        answered = {reply.id for reply in io.all(topics.REPLIES) if reply.outcome}
        self._mission_over |= any(mind.ended for mind in io.all(topics.MIND))
        self._running = {
            i: end for i, end in self._running.items() if io.now < end and self._ids.get(i) not in answered
        }

        due = []
        while self._timed and self._timed[0][0] <= io.now:
            due.append(self._timed.pop(0)[1])
        if self._in_turn and self._agent_is_up and self._current not in self._running:
            self._current = self._in_turn.pop(0)
            due.append(self._current)
        for index in sorted(due):
            self._begin(index, io)

        unfinished = bool(self._timed or self._in_turn or self._running) if self._script else not self._mission_over
        if unfinished or self._stay or not is_rest(*velocity_of(truth)):
            self._busy_at = io.now
        if (finished := io.now - self._busy_at >= SETTLING) or io.now >= self._timeout:
            self._over = True
            io.send(
                topics.RUN_END,
                RunEnd(io.now, timed_out=bool(self._script) and not finished and self._busy_at == io.now),
            )

    def _begin(self, index: int, io: Slice) -> None:
        step = self._script[index]
        if step.fault is None:
            self._running[index] = math.inf
            io.send(
                topics.UTTERANCES, Utterance(io.now, self._ids[index], step.say or step.goal or "", step.say is None)
            )
        else:
            recovery = RECOVERY.get(step.fault, 0.0)
            self._running[index] = io.now + (step.lasts or LASTING_FAULT_STEP) + recovery
            until = io.now + (step.lasts or (0.0 if step.node else math.inf))
            sizes = [size or 0.0 for size in (step.linear, step.angular, step.dx, step.dy)]
            node = doing_the_job_of(step.node or "", self._architecture)
            io.send(topics.FAULTS, fault := Fault(io.now, step.fault, until, *sizes, node))  # type: ignore[arg-type, call-arg]
            io.send(topics.KILLS, fault if node else None)
