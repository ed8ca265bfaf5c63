"""Decides again, and compares what each node produces with what the bag holds."""

from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

from musher.base.component import StepIO
from musher.base.messages.trace import TRACE_FORMAT
from musher.base.step_records import references
from musher.recording.analysis.verdict import NoVerdictError, Verdict, verdict_on
from musher.recording.bag import format_2
from musher.recording.bag.reader import BagReader, settings_of
from musher.recording.replay.differences import Sent, agree, contrast
from musher.recording.replay.step_stream import TapedStep
from musher.recording.replay.tape import Life, Tape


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


def replay(path: Path, *, namespace: str | None = None) -> Replay:
    """Replays every node of a bag. Nothing is performed, and no code from the bag runs."""
    tape = Tape(BagReader(path, namespace))
    outcome = Replay(gaps=tape.gaps, incomplete=tape.incomplete)
    for life in chain.from_iterable(map(tape.lives, tape.nodes)):
        name = life.spec.name
        for taped, io in tape.decide_again(life, *settings_of(life.start)):
            step = taped.record
            outcome.decisions += 1
            outcome.nodes[name] = outcome.nodes.get(name, 0) + 1
            if list(step.produced) == references(io.outputs):
                continue
            recorded, replayed = _sent_then_and_now(life, taped, io)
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


def _sent_then_and_now(life: Life, step: TapedStep, io: StepIO) -> tuple[list[Sent], list[Sent]]:
    """A step's recorded outputs and its replayed ones, in a form in which they can be compared."""
    replayed = [(topic.name, message) for topic, message in io.outputs]
    same_bytes = dict(zip(references(io.outputs), replayed, strict=True))
    recorded: list[Sent] = []
    for reference in step.record.produced:
        if reference in same_bytes:
            recorded.append(same_bytes[reference])
        elif reference in step.messages:
            recorded.append((reference.topic, step.messages[reference].decode()))
        else:
            recorded.append((reference.topic, None))
    if life.start.format == format_2.FORMAT:
        return format_2.comparable(recorded), format_2.comparable(replayed)
    return recorded, replayed
