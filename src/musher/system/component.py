"""What a node is to its host: a plain object that turns messages and the time into messages."""

import importlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from musher import __version__
from musher.messages.standard import time_of
from musher.messages.topics import Topic
from musher.messages.trace import TRACE_FORMAT, Entry, NodeStart
from musher.system.settings import Settings
from musher.world.documents import Documents

WATCHDOG_PERIOD = 0.1
SETBACK, SETBACK_PATIENCE = 1.0, 0.5
M = TypeVar("M")
Mail = list[tuple[Topic[Any], Any]]


@dataclass(frozen=True)
class NodeSpec:
    name: str
    component: str  # module:Class, imported only by the process that runs it; empty for a node with no logic of ours
    parameters: Sequence[str] = ()
    triggers: Sequence[Topic[Any]] = ()  # a message on one of these starts a step
    reads: Sequence[Topic[Any]] = ()  # these wait for the next step
    served: Sequence[Topic[Any]] = ()  # inputs that only its own services give; it does not subscribe to them
    writes: Sequence[Topic[Any]] = ()
    clock: Sequence[Topic[Any]] = ()  # the inputs whose stamps tell it the time
    watchdog: bool = False  # it also steps when nothing has triggered it for WATCHDOG_PERIOD
    replayed: bool = True  # it leaves step records
    waits_on_the_world: bool = False  # so the embedded simulator steps it on a thread, and goes on meanwhile
    modelled_duration: float = 0.0  # how long a step takes in the embedded simulator

    @property
    def inputs(self) -> tuple[Topic[Any], ...]:
        return (*self.triggers, *self.reads)


class Slice:
    """One step's time and inputs, and the outputs that it gathers."""

    __slots__ = ("inputs", "now", "outputs", "silence")

    def __init__(self, now: float, silence: float, inputs: Mail) -> None:
        self.now, self.silence, self.inputs = now, silence, inputs
        self.outputs: Mail = []

    def all(self, topic: Topic[M]) -> list[M]:
        return [message for source, message in self.inputs if source is topic]

    def latest(self, topic: Topic[M]) -> M | None:
        for source, message in reversed(self.inputs):
            if source is topic:
                return message  # type: ignore[no-any-return]
        return None

    def send(self, topic: Topic[M], message: M | None) -> None:
        if message is not None:
            self.outputs.append((topic, message))


class Component(Protocol):
    """Built from `(settings, documents)`. It reads no clock, starts no thread and owns no socket."""

    def step(self, io: Slice) -> None: ...


class Stepper:
    """Builds a node's component and keeps its time, in the same way under every host."""

    def __init__(self, spec: NodeSpec, settings: Settings, documents: Documents | None = None) -> None:
        documents = documents or Documents()
        module, _, name = spec.component.partition(":")
        self.spec = spec
        self.component: Component = getattr(importlib.import_module(module), name)(settings, documents)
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
        return math.isfinite(self._advanced_at)

    def clock_went_back(self, inputs: Mail, steady: float) -> bool:
        """Then every time that the component holds is wrong, and its host must start it afresh."""
        if steady - self._advanced_at < SETBACK_PATIENCE:
            return False
        return max(self._stamps(inputs), default=math.inf) < self.now - SETBACK

    def step(self, inputs: Mail, steady: float, clock: float | None = None) -> Slice:
        """`steady` is the host's steady clock, which measures silence when the data's own time stands still.

        `clock` is the true time on a real robot. Data that is late, or early, counts as that much silence.
        """
        stamps = self._stamps(inputs)
        if stamps and (max(stamps) > self.now or not self.has_time):
            self.now, self._advanced_at = max(stamps), steady
        skew = abs(clock - self.now) if clock is not None and self.has_time else 0.0
        io = Slice(self.now, max(steady - self._advanced_at, skew), inputs)
        self.component.step(io)
        self.steps += 1
        return io

    def _stamps(self, inputs: Mail) -> list[float]:
        stamps = (time_of(message) for topic, message in inputs if topic in self.spec.clock)
        return [stamp for stamp in stamps if math.isfinite(stamp)]
