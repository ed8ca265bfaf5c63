"""The embedded host: steps every node in one process, in lockstep with the physics, without ROS."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from musher.messages import topics
from musher.messages.topics import Topic
from musher.sim.graph import recorded_topics, simulation_nodes
from musher.sim.physics import Physics
from musher.system.component import WATCHDOG_PERIOD, Mail, Stepper
from musher.system.records import record_of
from musher.system.scenario import load_scenario
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot

Observer = Callable[[Topic[Any], Any], object]


@dataclass(eq=False)
class _Node:
    stepper: Stepper
    inbox: Mail = field(default_factory=list)
    triggered: bool = False
    stepped_at: float = 0.0


class EmbeddedRun:
    """Observers see what a recorder would. Step records cost time, so they are made only when asked for."""

    def __init__(self, settings: Settings, observers: Sequence[Observer], *, record_steps: bool) -> None:
        scenario = load_scenario(settings.scenario, Documents())
        specs = simulation_nodes(settings, scenario)
        self._physics = Physics(scenario, load_robot(scenario.robot, Documents()), settings.seed)
        self._observers, self._record_steps = observers, record_steps
        self._recorded = set(recorded_topics(specs))
        self._nodes = [_Node(Stepper(spec, settings)) for spec in specs if spec.component]
        self._readers: dict[Topic[Any], list[tuple[_Node, bool]]] = defaultdict(list)
        self._delayed: list[tuple[float, Mail]] = []
        self.over = False
        for node in self._nodes:
            for topic in node.stepper.spec.inputs:
                self._readers[topic].append((node, topic in node.stepper.spec.triggers))
        for node in self._nodes:
            self.publish([(topics.STARTS, node.stepper.start)])
            self._step(node, [])

    @property
    def time(self) -> float:
        return self._physics.time

    def tick(self) -> None:
        sensed = self._physics.tick()
        now = self.time + 1e-9
        for due, mail in self._delayed:
            if due <= now:
                self.publish(mail)
        self._delayed = [each for each in self._delayed if each[0] > now]
        self.publish(sensed)
        self._settle()
        for node in self._nodes:
            if node.stepper.spec.watchdog and now - node.stepped_at >= WATCHDOG_PERIOD:
                node.triggered = True
        self._settle()

    def publish(self, mail: Mail) -> None:
        for topic, message in mail:
            for node, triggers in self._readers[topic]:
                node.inbox.append((topic, message))
                node.triggered |= triggers
            if topic in self._recorded:
                self.over |= topic is topics.RUN_END
                for observer in self._observers:
                    observer(topic, message)
            elif topic is topics.WHEELS:
                self._physics.command = message.linear.x, message.angular.z

    def _settle(self) -> None:
        while node := next((node for node in self._nodes if node.triggered), None):
            inbox, node.inbox, node.triggered = node.inbox, [], False
            self._step(node, inbox)

    def _step(self, node: _Node, inbox: Mail) -> None:
        node.stepped_at, spec = self.time, node.stepper.spec
        io = node.stepper.step(inbox, steady=self.time)
        if spec.modelled_duration:
            self._delayed.append((self.time + spec.modelled_duration, io.outputs))
        else:
            self.publish(io.outputs)
        if self._record_steps and spec.replayed:
            self.publish([(topics.STEPS, record_of(node.stepper, io))])
