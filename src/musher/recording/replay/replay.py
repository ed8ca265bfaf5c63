"""Decides again: rebuilds each node from the bag, feeds it what it consumed, and compares what it produces."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from musher.base.component import Component, NodeSpec, StepIO, build_component
from musher.base.files.documents import Documents, InputError
from musher.base.messages import topics
from musher.base.messages.effects import Declarations
from musher.base.messages.trace import TRACE_FORMAT, MessageRef, NodeStart, Step
from musher.base.settings import Settings
from musher.base.step_records import references
from musher.graph import ROBOT_NODES, in_a_fleet
from musher.recording.analysis.verdict import NoVerdictError, Verdict, verdict_on
from musher.recording.bag import format_2
from musher.recording.bag.reader import BagReader, Recorded, settings_of
from musher.recording.replay.differences import Sent, agree, contrast
from musher.recording.replay.recorded_plugins import RecordedPlugins
from musher.sim.faults.rogue import open_to_faults


@dataclass(frozen=True)
class Difference:
    """A step that came out otherwise, in words."""

    node: str
    step: int
    time: float
    recorded: str
    replayed: str
    why: str = ""


@dataclass
class Replay:
    """What a replay found."""

    decisions: int = 0
    differences: int = 0
    rounded: int = 0  # steps that agree but for a number's last bits
    first_differences: list[Difference] = field(default_factory=list)  # one for each node that differs
    gaps: list[str] = field(default_factory=list)
    nodes: dict[str, int] = field(default_factory=dict)
    incomplete: list[str] = field(default_factory=list)  # the nodes that have a gap

    @property
    def verdict(self) -> Verdict:
        """A difference is a finding whatever else is missing."""
        return verdict_on(failed=self.differences > 0, shortfalls=self.gaps)


@dataclass(frozen=True)
class Life:
    """One node, from one of its starts."""

    spec: NodeSpec
    start: NodeStart
    steps: list[Step]
    declarations: Declarations  # of its plugins


class Tape:
    """A bag's steps, and the messages that they consumed and produced, by digest."""

    def __init__(self, bag: BagReader) -> None:
        self.messages: dict[MessageRef, Recorded] = {}
        self.lives: list[Life] = []
        self.gaps: list[str] = []
        self.incomplete: list[str] = []
        specs = {spec.name: open_to_faults(in_a_fleet(spec)) for spec in ROBOT_NODES if spec.replayed}
        read = {
            topics.STARTS,
            topics.STEPS,
            *(topic for spec in specs.values() for topic in (*spec.inputs, *spec.published)),
        }
        steps: dict[str, list[dict[int, Step]]] = defaultdict(list)
        for recorded in bag.only(read.__contains__):
            if recorded.topic is not topics.STEPS:
                self.messages[MessageRef(recorded.topic.name, recorded.digest())] = recorded
                continue
            step = recorded.decode()
            if not step.number or not steps[step.node]:
                steps[step.node].append({})
            steps[step.node][-1][step.number] = step
        self.gaps += [flaw.cause for flaw in bag.flaws()]
        if not steps and self.gaps:
            raise NoVerdictError([*self.gaps, "it holds no step records"], bag.folder)
        if not steps:
            raise InputError("this bag holds no step records, so there is nothing to replay", str(bag.folder))
        for name in specs:
            if (name in bag.starts or name == "guard") and not steps[name]:
                self._note_gap(name, "the bag lacks all its steps")
        for spec in specs.values():
            for life in steps[spec.name]:
                self._add_life(spec, life, bag.starts.get(spec.name))

    def _add_life(self, spec: NodeSpec, steps: dict[int, Step], first_start: NodeStart | None) -> None:
        """A life's first step names the start that it came from, and what its plugins declared."""
        first, start, declarations = steps.get(0), first_start, None
        if first:
            declarations = self._declarations(first)
            if first.consumed and first.consumed[0] in self.messages:
                start = self.messages[first.consumed[0]].decode()
        if start is None:
            self._note_gap(spec.name, "the bag lacks what the node was started with")
        elif first and settings_of(start)[0].plugins and declarations is None:
            cause = f"could not be replayed from {first.time:.2f} s, as the bag lacks what its plugins gave"
            self._note_gap(spec.name, cause)
        else:
            in_order = [steps[number] for number in sorted(steps)]
            self.lives.append(Life(spec, start, in_order, declarations or Declarations()))

    def decide_again(
        self, life: Life, settings: Settings, documents: Documents, edit: Callable[[StepIO], None] | None = None
    ) -> Iterator[tuple[Step, StepIO]]:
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
                self._note_lack(life, step, f"the answer to {plugins.unanswered}")
                return
            yield step, io

    def _declarations(self, first: Step) -> Declarations | None:
        for reference in first.consumed:
            if reference.topic == topics.PLUGIN_DECLARATIONS.name and reference in self.messages:
                declarations: Declarations = self.messages[reference].decode()
                return declarations
        return None

    def _slices(self, life: Life) -> Iterator[tuple[Step, StepIO]]:
        """Stops at a gap: a node that misses an input is in another state, and what it does next proves nothing."""
        for number, step in enumerate(life.steps):
            consumed = step.consumed if step.number else step.consumed[1:]  # the first is its start
            if step.number != number:
                self._note_lack(life, step, f"step {number}")
                return
            inputs = []
            for reference in consumed:
                recorded = self.messages.get(reference)
                if recorded is None:
                    self._note_lack(life, step, f"a message on {reference.topic}")
                    return
                inputs.append((recorded.topic, recorded.decode()))
            yield step, StepIO(step.time, step.silence, inputs)

    def _note_lack(self, life: Life, step: Step, what: str) -> None:
        self._note_gap(life.spec.name, f"the bag lacks {what} at {step.time:.2f} s; later steps were not replayed")

    def _note_gap(self, node: str, cause: str) -> None:
        self.gaps.append(f"{node}: {cause}")
        if node not in self.incomplete:
            self.incomplete.append(node)


def replay(path: Path, *, namespace: str | None = None) -> Replay:
    """Replays every node of a bag. Nothing is performed, and no code from the bag runs."""
    tape = Tape(BagReader(path, namespace))
    outcome = Replay(gaps=tape.gaps, incomplete=tape.incomplete)
    for life in tape.lives:
        name = life.spec.name
        for step, io in tape.decide_again(life, *settings_of(life.start)):
            outcome.decisions += 1
            outcome.nodes[name] = outcome.nodes.get(name, 0) + 1
            if list(step.produced) == references(io.outputs):
                continue
            recorded, replayed = _sent_then_and_now(tape, life, step, io)
            unlike = [pair for pair in zip_longest(recorded, replayed) if not agree(*pair)]
            if not unlike:
                if life.start.format == TRACE_FORMAT:  # an earlier format's bytes differ anyway
                    outcome.rounded += 1
                continue
            outcome.differences += 1
            if all(difference.node != name for difference in outcome.first_differences):
                outcome.first_differences.append(Difference(name, step.number, step.time, *contrast(*unlike[0])))
    if not outcome.decisions:
        raise NoVerdictError(["nothing could be replayed", *tape.gaps], path)
    return outcome


def _sent_then_and_now(tape: Tape, life: Life, step: Step, io: StepIO) -> tuple[list[Sent], list[Sent]]:
    """A step's recorded outputs and its replayed ones, in a form in which they can be compared."""
    replayed = [(topic.name, message) for topic, message in io.outputs]
    same_bytes = dict(zip(references(io.outputs), replayed, strict=True))
    recorded: list[Sent] = []
    for reference in step.produced:
        if reference in same_bytes:
            recorded.append(same_bytes[reference])
        elif reference in tape.messages:
            recorded.append((reference.topic, tape.messages[reference].decode()))
        else:
            recorded.append((reference.topic, None))
    if life.start.format == format_2.FORMAT:
        return format_2.comparable(recorded), format_2.comparable(replayed)
    return recorded, replayed
