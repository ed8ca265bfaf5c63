"""Rebuilds each node from a bag, and feeds it what it consumed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from musher.base.component import Component, NodeSpec, StepIO, build_component
from musher.base.files.documents import Documents, InputError
from musher.base.messages import topics
from musher.base.messages.effects import Declarations
from musher.base.messages.trace import NodeStart, Step
from musher.base.settings import Settings
from musher.graph import ROBOT_NODES, in_a_fleet
from musher.recording.analysis.verdict import NoVerdictError
from musher.recording.bag.reader import BagReader, settings_of
from musher.recording.replay.recorded_plugins import RecordedPlugins
from musher.recording.replay.step_stream import TapedStep, nodes_with_steps, steps_of
from musher.sim.faults.rogue import open_to_faults


@dataclass(frozen=True)
class Life:
    """One node, from one of its starts. Its steps can be read once, and only until the next life is asked for."""

    spec: NodeSpec
    start: NodeStart
    steps: Iterator[TapedStep]
    declarations: Declarations  # of its plugins


class Tape:
    """A bag's nodes. Each is read in a pass of its own, and `gaps` grows as they are."""

    def __init__(self, bag: BagReader) -> None:
        self._bag = bag
        stepped = nodes_with_steps(bag)
        self.gaps = [flaw.cause for flaw in bag.flaws()]
        self.incomplete: list[str] = []
        if not stepped and self.gaps:
            raise NoVerdictError([*self.gaps, "it holds no step records"], bag.folder)
        if not stepped:
            raise InputError("this bag holds no step records, so there is nothing to replay", str(bag.folder))
        self.nodes: dict[str, NodeSpec] = {}
        for spec in (spec for spec in ROBOT_NODES if spec.replayed):
            if spec.name in stepped:
                self.nodes[spec.name] = open_to_faults(in_a_fleet(spec))
            elif spec.name in bag.starts or spec.name == "guard":
                self._note_gap(spec.name, "the bag lacks all its steps")

    def lives(self, node: str) -> Iterator[Life]:
        """A life's first step names the start that it came from, and what its plugins declared."""
        spec = self.nodes[node]
        starts = 0

        def count_starts(step: TapedStep) -> int:
            nonlocal starts
            if step.record.number == 0:
                starts += 1
            return starts

        for _, steps in groupby(steps_of(self._bag, spec), count_starts):
            first = next(steps)
            life = self._life_from(spec, first, steps)  # noqa: B031 - it goes on where `next` left off
            if life:
                yield life

    def _life_from(self, spec: NodeSpec, first: TapedStep, rest: Iterator[TapedStep]) -> Life | None:
        start = self._bag.starts.get(spec.name)
        declarations = None
        is_from_its_start = first.record.number == 0
        if is_from_its_start:
            consumed = [first.messages[each] for each in first.record.consumed if each in first.messages]
            if consumed and consumed[0].topic is topics.STARTS:
                start = consumed[0].decode()
            declarations = next((each.decode() for each in consumed if each.topic is topics.PLUGIN_DECLARATIONS), None)
        if start is None:
            self._note_gap(spec.name, "the bag lacks what the node was started with")
            return None
        if is_from_its_start and settings_of(start)[0].plugins and declarations is None:
            cause = f"could not be replayed from {first.record.time:.2f} s, as the bag lacks what its plugins gave"
            self._note_gap(spec.name, cause)
            return None
        return Life(spec, start, chain([first], rest), declarations or Declarations())

    def decide_again(
        self, life: Life, settings: Settings, documents: Documents, edit: Callable[[StepIO], None] | None = None
    ) -> Iterator[tuple[TapedStep, StepIO]]:
        """Each recorded step, with what the node makes of its inputs now, after `edit`. No performer is built."""
        plugins = RecordedPlugins(life.declarations)
        component: Component | None = None
        for step, io in self._slices(life):
            plugins.load(io)
            if component is None:
                component = build_component(life.spec, settings, documents, plugins)
            if edit:
                edit(io)
            component.step(io)
            if plugins.unanswered:
                self._note_lack(life, step.record, f"the answer to {plugins.unanswered}")
                return
            yield step, io

    def _slices(self, life: Life) -> Iterator[tuple[TapedStep, StepIO]]:
        """Stops at a gap: a node that misses an input is in another state, and what it does next proves nothing."""
        for number, step in enumerate(life.steps):
            record = step.record
            consumed = record.consumed if record.number else record.consumed[1:]  # the first is its start
            if record.number != number:
                self._note_lack(life, record, f"step {number}")
                return
            inputs = []
            for reference in consumed:
                recorded = step.messages.get(reference)
                if recorded is None:
                    self._note_lack(life, record, f"a message on {reference.topic}")
                    return
                inputs.append((recorded.topic, recorded.decode()))
            yield step, StepIO(record.time, record.silence, inputs)

    def _note_lack(self, life: Life, step: Step, what: str) -> None:
        self._note_gap(life.spec.name, f"the bag lacks {what} at {step.time:.2f} s; later steps were not replayed")

    def _note_gap(self, node: str, cause: str) -> None:
        self.gaps.append(f"{node}: {cause}")
        if node not in self.incomplete:
            self.incomplete.append(node)
