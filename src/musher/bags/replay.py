"""Decides again: rebuilds each node from the bag, feeds it what it consumed, and compares what it produces."""

from collections import defaultdict
from dataclasses import dataclass, field, fields, is_dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from musher.bags.reader import BagReader, Recorded
from musher.messages import topics
from musher.messages.topics import Topic
from musher.messages.trace import MessageRef, NodeStart, Step
from musher.system.component import Slice, Stepper
from musher.system.graph import ROBOT_NODES
from musher.system.records import references
from musher.system.settings import Settings
from musher.world.documents import Documents, InputError

ROUNDING = 1e-6  # another Python or processor may differ in a number's last bits, and a 32-bit float has few


@dataclass(frozen=True)
class Difference:
    node: str
    step: int
    time: float
    recorded: str
    replayed: str


@dataclass
class Replay:
    decisions: int = 0
    differences: int = 0
    rounded: int = 0  # steps that agree only to within ROUNDING
    first_differences: list[Difference] = field(default_factory=list)  # one for each node that differs
    gaps: list[str] = field(default_factory=list)
    nodes: dict[str, int] = field(default_factory=dict)


def replay(path: Path, *, run_plugins: bool = False) -> Replay:
    """A plugin is code from the bag, so it runs only when that is asked for."""
    starts: dict[str | MessageRef, NodeStart] = {}
    lives: dict[str, list[dict[int, Step]]] = defaultdict(list)
    messages: dict[MessageRef, Recorded] = {}
    specs = {spec.name: spec for spec in ROBOT_NODES if spec.replayed}
    exchanged = {topic for spec in specs.values() for topic in (*spec.inputs, *spec.served, *spec.writes)}
    for recorded in BagReader(path):
        if recorded.topic is topics.STARTS:
            start = recorded.decode()
            starts[start.node] = starts[MessageRef(recorded.topic.name, recorded.digest())] = start
            messages[MessageRef(recorded.topic.name, recorded.digest())] = recorded
        elif recorded.topic is topics.STEPS:
            step = recorded.decode()
            if not step.number or not lives[step.node]:
                lives[step.node].append({})
            lives[step.node][-1][step.number] = step
        elif recorded.topic in exchanged:
            messages[MessageRef(recorded.topic.name, recorded.digest())] = recorded
    if not lives:
        raise InputError("this bag holds no step records, so there is nothing to replay", str(path))

    outcome = Replay()
    for name, spec in specs.items():
        for life in lives[name]:
            named = life[0].consumed[0] if 0 in life and life[0].consumed else name
            if (start := starts.get(named)) is None:
                outcome.gaps.append(f"{name}: the bag lacks what the node was started with")
                continue
            # Format 1 knew only simulations, and did not tell the guard so.
            implied = {"sim": "embedded"} if start.format == 1 else {}
            settings = Settings.from_texts(implied | {entry.key: entry.value for entry in start.parameters})
            documents = Documents({entry.key: entry.value for entry in start.documents})
            steps = [step if step.number else replace(step, consumed=()) for step in life.values()]
            if settings.plugins and not run_plugins:
                outcome.gaps.append(f"{name}: it ran plugins, which are code; if you trust this bag, add --run-plugins")
            else:
                _replay_node(Stepper(spec, settings, documents), steps, messages, outcome)
    return outcome


def _replay_node(stepper: Stepper, steps: list[Step], messages: dict[MessageRef, Recorded], outcome: Replay) -> None:
    """Stops at a gap: a node that misses an input is in another state, and what it does next proves nothing."""
    name, differed = stepper.spec.name, False
    for number, step in enumerate(sorted(steps, key=lambda step: step.number)):
        lacking = (
            [f"step {number}"]
            if step.number != number
            else [f"a message on {r.topic}" for r in step.consumed if r not in messages]
        )
        if lacking:
            outcome.gaps.append(
                f"{name}: the bag lacks {lacking[0]} at {step.time:.2f} s; later steps were not replayed"
            )
            return
        io = Slice(step.time, step.silence, [(messages[ref].topic, messages[ref].decode()) for ref in step.consumed])
        stepper.component.step(io)
        outcome.decisions += 1
        outcome.nodes[name] = outcome.nodes.get(name, 0) + 1
        pairs = zip_longest(step.produced, references(io.outputs), io.outputs)
        unequal = [(then, output) for then, now, output in pairs if then != now]
        unlike = next((pair for pair in unequal if not _differ_by_rounding(*pair, messages)), None)
        outcome.rounded += bool(unequal) and unlike is None
        if unlike:
            outcome.differences += 1
            if not differed:
                differed, (then, output) = True, unlike
                before = _told(then.topic, messages[then].decode() if then in messages else "?") if then else "nothing"
                after = _told(output[0].name, output[1]) if output else "nothing"
                outcome.first_differences.append(Difference(name, number, step.time, before, after))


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
