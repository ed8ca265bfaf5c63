"""What a node is to its host: a plain object that turns messages and the time into messages."""

import importlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast

from musher import __version__
from musher.base.files.documents import Documents
from musher.base.messages.standard import time_of
from musher.base.messages.topics import Topic
from musher.base.messages.trace import TRACE_FORMAT, Entry, NodeStart
from musher.base.settings import Settings

WATCHDOG_PERIOD = 0.1
SETBACK, SETBACK_PATIENCE = 1.0, 0.5
MAX_FOLLOW_UPS = 20  # steps at one instant for the results of effects; any more wait for the next trigger
M = TypeVar("M")
Messages = list[tuple[Topic[Any], Any]]


@dataclass(frozen=True)
class NodeSpec:
    """One node of the graph: its logic, its parameters and its topics."""

    name: str
    component: str  # module:Class, imported only by the process that runs it; empty for a node with no logic of ours
    parameters: Sequence[str] = ()
    triggers: Sequence[Topic[Any]] = ()  # a message on one of these starts a step
    reads: Sequence[Topic[Any]] = ()  # these wait for the next step
    on_demand: Sequence[Topic[Any]] = ()  # triggers that are heard only while the component `is_listening`
    served: Sequence[Topic[Any]] = ()  # inputs that only its own services give; it does not subscribe to them
    writes: Sequence[Topic[Any]] = ()
    clock: Sequence[Topic[Any]] = ()  # the inputs whose stamps tell it the time
    watchdog: bool = False  # it also steps when nothing has triggered it for WATCHDOG_PERIOD
    replayed: bool = True  # it leaves step records
    waits_on_the_world: bool = False  # so the embedded simulator steps it on a thread, and goes on meanwhile
    modelled_duration: float = 0.0  # how long a step takes in the embedded simulator
    performer: str = ""  # module:Class of what carries out the component's effects, between its steps
    performer_topics: Sequence[Topic[Any]] = ()  # what passes between the two; published only for the record
    wrapper: str = ""  # module:Class, built from the component and the node's name; a simulation injects faults so

    @property
    def inputs(self) -> tuple[Topic[Any], ...]:
        """All that it subscribes to."""
        return (*self.triggers, *self.reads)

    @property
    def published(self) -> tuple[Topic[Any], ...]:
        """All that its host publishes for it, but for its start and its steps."""
        return (*self.writes, *self.served, *self.performer_topics)


class StepIO:
    """One step's time and inputs, and the outputs that it gathers."""

    __slots__ = ("inputs", "now", "outputs", "silence")

    def __init__(self, now: float, silence: float, inputs: Messages) -> None:
        self.now = now
        self.silence = silence
        self.inputs = inputs
        self.outputs: Messages = []

    def all(self, topic: Topic[M]) -> list[M]:
        """The step's messages on a topic, oldest first."""
        return [message for source, message in self.inputs if source is topic]

    def latest(self, topic: Topic[M]) -> M | None:
        """The last of them, if there is any."""
        for source, message in reversed(self.inputs):
            if source is topic:
                return message  # type: ignore[no-any-return]
        return None

    def send(self, topic: Topic[M], message: M | None) -> None:
        """Adds an output. None is no message."""
        if message is not None:
            self.outputs.append((topic, message))


class Component(Protocol):
    """Built from `(settings, documents)`. It reads no clock, starts no thread and owns no socket."""

    def step(self, io: StepIO) -> None:
        """Turns one step's inputs into its outputs."""


class Performer(Protocol):
    """Acts on the world for a component, which stays pure. Built from `(settings, documents)`, and never in replay.

    The component is given it as a third argument, for the questions that cannot wait for the next step.
    """

    @property
    def has_results(self) -> bool:
        """Whether an effect has ended since the last step."""

    def before_step(self, io: StepIO) -> Messages:
        """The results and readings that the step is to take as inputs."""

    def after_step(self, io: StepIO) -> Messages:
        """The answers that it gave during the step, which count among its inputs too."""

    def perform(self, outputs: Messages) -> None:
        """Starts and cancels the effects that the step asked for."""


def class_named(reference: str) -> Any:
    """Imports `module:Class`."""
    module, _, name = reference.partition(":")
    return getattr(importlib.import_module(module), name)


def build_component(spec: NodeSpec, settings: Settings, documents: Documents, performer: object = None) -> Component:
    """A node's logic, as every host and replay builds it."""
    build = class_named(spec.component)
    if spec.performer:
        component = build(settings, documents, performer)
    else:
        component = build(settings, documents)
    if spec.wrapper:
        component = class_named(spec.wrapper)(component, spec.name)
    return cast(Component, component)


class Stepper:
    """Builds a node's component and keeps its time, in the same way under every host."""

    def __init__(self, spec: NodeSpec, settings: Settings) -> None:
        documents = Documents()
        self.spec = spec
        self.performer: Performer | None = None
        if spec.performer:
            self.performer = class_named(spec.performer)(settings, documents)
        self.component = build_component(spec, settings, documents, self.performer)
        self.start = NodeStart(
            spec.name,
            TRACE_FORMAT,
            __version__,
            [Entry(key, str(getattr(settings, key))) for key in spec.parameters],
            [Entry(*document) for document in documents.read_so_far.items()] if spec.replayed else [],
        )
        self.now = 0.0
        self.steps = 0
        self._advanced_at = math.inf

    @property
    def has_time(self) -> bool:
        """Whether any input has told the time yet."""
        return math.isfinite(self._advanced_at)

    def clock_went_back(self, inputs: Messages, steady: float) -> bool:
        """Then every time that the component holds is wrong, and its host must start it afresh."""
        if steady - self._advanced_at < SETBACK_PATIENCE:
            return False
        return max(self._stamps(inputs), default=math.inf) < self.now - SETBACK

    def step(self, inputs: Messages, steady: float, clock: float | None = None) -> StepIO:
        """`steady` is the host's steady clock, which measures silence when the data's own time stands still.

        `clock` is the true time on a real robot. Data that is late, or early, counts as that much silence.
        """
        stamps = self._stamps(inputs)
        if stamps and (max(stamps) > self.now or not self.has_time):
            self.now = max(stamps)
            self._advanced_at = steady
        if clock is not None and self.has_time:
            skew = abs(clock - self.now)
        else:
            skew = 0.0
        io = StepIO(self.now, max(steady - self._advanced_at, skew), inputs)
        if self.performer:
            io.inputs = [*inputs, *self.performer.before_step(io)]
        self.component.step(io)
        if self.performer:
            io.inputs += self.performer.after_step(io)
        self.steps += 1
        return io

    def from_performer(self, io: StepIO) -> Messages:
        """The step's inputs that came over no topic. Its host publishes them, so that the bag holds them."""
        if not self.performer:
            return []
        return [(topic, message) for topic, message in io.inputs if topic in self.spec.performer_topics]

    def perform(self, io: StepIO) -> bool:
        """Carries out a step's effects, once its outputs are sent. Returns whether results wait for another step."""
        if not self.performer:
            return False
        self.performer.perform(io.outputs)
        return self.performer.has_results

    def _stamps(self, inputs: Messages) -> list[float]:
        stamps = (time_of(message) for topic, message in inputs if topic in self.spec.clock)
        return [stamp for stamp in stamps if math.isfinite(stamp)]
