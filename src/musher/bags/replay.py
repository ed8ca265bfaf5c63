"""Decides again: rebuilds each node from the bag, feeds it what it consumed, and compares what it produces."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from musher.bags.reader import BagReader, Recorded, settings_of
from musher.messages import topics
from musher.messages.topics import Topic
from musher.messages.trace import MessageRef, NodeStart, Step
from musher.system.component import NodeSpec, Slice, Stepper
from musher.system.graph import ROBOT_NODES, in_a_fleet
from musher.system.records import references
from musher.world.documents import InputError

ROUNDING = 1e-6  # another Python or processor may differ in a number's last bits, and a 32-bit float has few


@dataclass(frozen=True)
class Difference:
    node: str
    step: int
    time: float
    recorded: str
    replayed: str
    why: str = ""


@dataclass
class Replay:
    decisions: int = 0
    differences: int = 0
    rounded: int = 0  # steps that agree only to within ROUNDING
    first_differences: list[Difference] = field(default_factory=list)  # one for each node that differs
    gaps: list[str] = field(default_factory=list)
    nodes: dict[str, int] = field(default_factory=dict)
    incomplete: list[str] = field(default_factory=list)  # the nodes that have a gap


@dataclass(frozen=True)
class Life:
    """One node, from one of its starts."""

    spec: NodeSpec
    start: NodeStart
    steps: list[Step]


class Tape:
    """A bag's steps, and the messages that they consumed and produced, by digest."""

    def __init__(self, bag: BagReader, *, run_plugins: bool) -> None:
        """A plugin is code from the bag, so it runs only when that is asked for."""
        self.messages: dict[MessageRef, Recorded] = {}
        self.lives: list[Life] = []
        self.gaps: list[str] = []
        self.incomplete: list[str] = []
        specs = {spec.name: in_a_fleet(spec) for spec in ROBOT_NODES if spec.replayed}
        read = {
            topics.STARTS,
            topics.STEPS,
            *(topic for spec in specs.values() for topic in (*spec.inputs, *spec.served, *spec.writes)),
        }
        steps: dict[str, list[dict[int, Step]]] = defaultdict(list)
        for recorded in bag.only(read.__contains__):
            if recorded.topic is not topics.STEPS:
                self.messages[MessageRef(recorded.topic.name, recorded.digest())] = recorded
                continue
            if not (step := recorded.decode()).number or not steps[step.node]:
                steps[step.node].append({})
            steps[step.node][-1][step.number] = step
        self.gaps += bag.storage.warnings
        if not steps:
            raise InputError("this bag holds no step records, so there is nothing to replay", str(bag.folder))
        for name in (name for name in specs if name in bag.starts and not steps[name]):
            self._note_gap(name, "the bag lacks all its steps")
        for spec, life in ((each, life) for each in specs.values() for life in steps[each.name]):
            first = self.messages.get(life[0].consumed[0]) if 0 in life and life[0].consumed else None
            if (start := first.decode() if first else bag.starts.get(spec.name)) is None:
                self._note_gap(spec.name, "the bag lacks what the node was started with")
            elif settings_of(start)[0].plugins and not run_plugins:
                self._note_gap(spec.name, "it ran plugins, which are code; if you trust this bag, add --run-plugins")
            else:
                self.lives.append(Life(spec, start, [life[number] for number in sorted(life)]))

    def slices(self, life: Life) -> Iterator[tuple[Step, Slice]]:
        """Stops at a gap: a node that misses an input is in another state, and what it does next proves nothing."""
        for number, step in enumerate(life.steps):
            consumed = step.consumed if step.number else ()
            lacking = (
                [f"step {number}"]
                if step.number != number
                else [f"a message on {r.topic}" for r in consumed if r not in self.messages]
            )
            if lacking:
                self._note_gap(
                    life.spec.name, f"the bag lacks {lacking[0]} at {step.time:.2f} s; later steps were not replayed"
                )
                return
            yield (
                step,
                Slice(
                    step.time,
                    step.silence,
                    [(self.messages[ref].topic, self.messages[ref].decode()) for ref in consumed],
                ),
            )

    def _note_gap(self, node: str, cause: str) -> None:
        self.gaps.append(f"{node}: {cause}")
        if node not in self.incomplete:
            self.incomplete.append(node)


def replay(path: Path, *, run_plugins: bool = False, namespace: str | None = None) -> Replay:
    tape = Tape(BagReader(path, namespace), run_plugins=run_plugins)
    outcome = Replay(gaps=tape.gaps, incomplete=tape.incomplete)
    for life in tape.lives:
        component, name = Stepper(life.spec, *settings_of(life.start)).component, life.spec.name
        for step, io in tape.slices(life):
            component.step(io)
            outcome.decisions += 1
            outcome.nodes[name] = outcome.nodes.get(name, 0) + 1
            pairs = zip_longest(step.produced, references(io.outputs), io.outputs)
            unequal = [(then, output) for then, now, output in pairs if then != now]
            unlike = next((pair for pair in unequal if not _differ_by_rounding(*pair, tape.messages)), None)
            outcome.rounded += bool(unequal) and unlike is None
            outcome.differences += unlike is not None
            if unlike and name not in (each.node for each in outcome.first_differences):
                then, output = unlike
                before = (
                    _told(then.topic, tape.messages[then].decode() if then in tape.messages else "?")
                    if then
                    else "nothing"
                )
                after = _told(output[0].name, output[1]) if output else "nothing"
                outcome.first_differences.append(Difference(name, step.number, step.time, before, after))
    if not outcome.decisions:
        raise InputError(f"nothing could be replayed: {'; '.join(tape.gaps[:2])}", str(path))
    return outcome


def _differ_by_rounding(
    then: MessageRef | None, output: tuple[Topic[Any], Any] | None, messages: dict[MessageRef, Recorded]
) -> bool:
    if then is None or output is None or then not in messages or then.topic != output[0].name:
        return False
    return _alike(messages[then].decode(), output[1])


def _alike(recorded: Any, replayed: Any) -> bool:
    if is_dataclass(recorded):
        return all(_alike(getattr(recorded, each.name), getattr(replayed, each.name)) for each in fields(recorded))
    if isinstance(recorded, list):
        return len(recorded) == len(replayed) and all(map(_alike, recorded, replayed))
    if isinstance(recorded, float | np.ndarray):
        return np.shape(recorded) == np.shape(replayed) and np.allclose(recorded, replayed, ROUNDING, ROUNDING, True)
    return bool(recorded == replayed)


def _told(topic: str, message: Any) -> str:
    return f"{topic}: {message}"[:400]
