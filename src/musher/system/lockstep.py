"""Steps a graph's components in one process, in a fixed order, on a clock that is handed in."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from musher.messages import topics
from musher.messages.topics import Topic
from musher.system.component import WATCHDOG_PERIOD, Mail, NodeSpec, Stepper
from musher.system.records import record_of
from musher.system.settings import Settings

Observer = Callable[[Topic[Any], Any], object]


@dataclass(eq=False)
class _Node:
    stepper: Stepper
    inbox: Mail = field(default_factory=list)
    triggered: bool = False
    stepped_at: float = 0.0


class Lockstep:
    """Step records cost time, so they are made only when asked for."""

    def __init__(
        self, specs: Sequence[NodeSpec], settings: Settings, observer: Observer, *, record_steps: bool
    ) -> None:
        self._observer, self._record_steps = observer, record_steps
        self._nodes = [_Node(Stepper(spec, settings)) for spec in specs if spec.component]
        self._readers: dict[Topic[Any], list[tuple[_Node, bool]]] = defaultdict(list)
        self._delayed: list[tuple[float, Mail]] = []
        self._time = 0.0
        for node in self._nodes:
            for topic in node.stepper.spec.inputs:
                self._readers[topic].append((node, topic in node.stepper.spec.triggers))
        for node in self._nodes:
            self.publish([(topics.STARTS, node.stepper.start)])
            self._step(node, [])

    def advance(self, time: float, mail: Mail) -> None:
        """Delivers the mail, and steps until no node has anything left to react to."""
        self._time, now = time, time + 1e-9
        due, self._delayed = (
            [each for each in self._delayed if each[0] <= now],
            [each for each in self._delayed if each[0] > now],
        )
        for _, finished in due:
            self.publish(finished)
        self.publish(mail)
        self._settle()
        for node in self._nodes:
            node.triggered = node.stepper.spec.watchdog and now - node.stepped_at >= WATCHDOG_PERIOD
        self._settle()

    def publish(self, mail: Mail) -> None:
        for topic, message in mail:
            for node, triggers in self._readers[topic]:
                node.inbox.append((topic, message))
                node.triggered |= triggers
            self._observer(topic, message)

    def _settle(self) -> None:
        while True:
            for node in self._nodes:
                if node.triggered:
                    break
            else:
                return
            inbox, node.inbox, node.triggered = node.inbox, [], False
            self._step(node, inbox)

    def _step(self, node: _Node, inbox: Mail) -> None:
        node.stepped_at, spec = self._time, node.stepper.spec
        io = node.stepper.step(inbox, steady=self._time)
        if spec.modelled_duration:
            self._delayed.append((self._time + spec.modelled_duration, io.outputs))
        else:
            self.publish(io.outputs)
        if self._record_steps and spec.replayed:
            self.publish([(topics.STEPS, record_of(node.stepper, io))])
