"""Steps a graph's components in one process, in a fixed order, on a clock that is handed in."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from musher.base.background import in_the_background
from musher.base.component import MAX_FOLLOW_UPS, WATCHDOG_PERIOD, Messages, NodeSpec, StepIO, Stepper
from musher.base.messages import topics
from musher.base.messages.topics import Topic
from musher.base.settings import Settings
from musher.base.step_records import record_of

Observer = Callable[[Topic[Any], Any], object]


@dataclass(eq=False)
class _Node:
    stepper: Stepper
    inbox: Messages = field(default_factory=list)
    triggered: bool = False
    stepped_at: float = 0.0
    dead_until: float | None = None


class Lockstep:
    """Step records cost time, so they are made only when asked for."""

    def __init__(
        self, specs: Sequence[NodeSpec], settings: Settings, observer: Observer, *, record_steps: bool
    ) -> None:
        self._observer, self._record_steps = observer, record_steps
        self._nodes = [_Node(Stepper(spec, settings)) for spec in specs if spec.component]
        self._readers: dict[Topic[Any], list[tuple[_Node, bool]]] = defaultdict(list)
        self._delayed: list[tuple[float, Messages]] = []
        self._settings, self._latched = settings, dict[Topic[Any], Any]()
        self._slow: deque[tuple[_Node, Future[StepIO]]] = deque()
        self._time = 0.0
        for node in self._nodes:
            spec = node.stepper.spec
            for topic in (*spec.inputs, *spec.on_demand, *spec.served):
                self._readers[topic].append((node, topic not in spec.reads))
        for node in self._nodes:
            self.publish([(topics.STARTS, node.stepper.start)])
            self._step(node, [])

    def advance(self, time: float, mail: Messages) -> None:
        """Delivers the mail, and steps until no node has anything left to react to."""
        self._time, now = time, time + 1e-9
        due = [each for each in self._delayed if each[0] <= now]
        self._delayed = [each for each in self._delayed if each[0] > now]
        for _, finished in due:
            self.publish(finished)
        while self._slow and self._slow[0][1].done():
            node, step = self._slow.popleft()
            self.publish(step.result().outputs if node.dead_until is None else [])
        for node in self._nodes:
            if node.dead_until is not None and node.dead_until <= now:
                self._restart(node)
        self.publish(mail)
        self._settle()
        for node in self._nodes:
            node.triggered = (
                node.stepper.spec.watchdog and node.dead_until is None and now - node.stepped_at >= WATCHDOG_PERIOD
            )
        self._settle()

    def publish(self, mail: Messages) -> None:
        """Puts messages into the inboxes of the nodes that read them."""
        for topic, message in mail:
            for node, triggers in self._readers[topic]:
                if node.dead_until is None:
                    node.inbox.append((topic, message))
                    node.triggered |= triggers
            if topic.latched:
                self._latched[topic] = message
            self._observer(topic, message)

    def step_guard(self) -> None:
        """Lets the guard alone react to what was just published, at once, as its own process would."""
        for node in self._nodes:
            if node.triggered and node.stepper.spec.name == "guard":
                self._react(node)

    def await_slow_work(self, seconds: float) -> None:
        """While a model is thinking, simulated time must pass no faster than real time."""
        if self._slow:
            wait([self._slow[0][1]], seconds)

    def kill(self, name: str, until: float) -> None:
        """Stops a node, and starts it afresh at `until`."""
        for node in self._nodes:
            if node.stepper.spec.name == name:
                node.inbox, node.triggered, node.dead_until = [], False, until

    def _restart(self, node: _Node) -> None:
        spec = node.stepper.spec
        node.stepper, node.dead_until = Stepper(spec, self._settings), None
        node.inbox = [(topic, message) for topic, message in self._latched.items() if topic in spec.inputs]
        self.publish([(topics.STARTS, node.stepper.start)])
        self._step(node, [])

    def _settle(self) -> None:
        while True:
            for node in self._nodes:
                if node.triggered:
                    break
            else:
                return
            self._react(node)

    def _react(self, node: _Node) -> None:
        inbox, node.inbox, node.triggered = node.inbox, [], False
        if node.stepper.clock_went_back(inbox, self._time):
            self._restart(node)
        else:
            self._step(node, inbox)

    def _step(self, node: _Node, inbox: Messages, follow_ups: int = MAX_FOLLOW_UPS) -> None:
        node.stepped_at, spec = self._time, node.stepper.spec
        if spec.waits_on_the_world and inbox:
            self._slow.append((node, in_the_background(partial(node.stepper.step, inbox, self._time))))
            return
        io = node.stepper.step(inbox, steady=self._time)
        self.publish(node.stepper.from_performer(io))
        if spec.modelled_duration:
            self._delayed.append((self._time + spec.modelled_duration, io.outputs))
        else:
            self.publish(io.outputs)
        if self._record_steps and spec.replayed:
            self.publish([(topics.STEPS, record_of(node.stepper, io))])
        if node.stepper.perform(io) and follow_ups:
            self._step(node, [], follow_ups - 1)
