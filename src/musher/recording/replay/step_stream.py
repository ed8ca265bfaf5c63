"""Streams one node's step records, each with the messages that it names, in memory that does not grow with the bag."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from musher.base.component import NodeSpec
from musher.base.messages import topics
from musher.base.messages.trace import TRACE_FORMAT, MessageRef, Step
from musher.recording.bag.reader import BagReader, Recorded

# A step is recorded within a second or so of its messages. Rare ones, such as the site, stay to the end.
KEPT_BYTES = 4 * 2**20  # of each topic
LEAST_KEPT = 32
PATIENCE = 32 * 2**20  # bytes that are read past a step before a message that it names counts as missing
OVERHEAD = 2000  # bytes, for the objects of a decoded message
LARGE = 2**15  # bytes. Decoded, a site or a route request takes ten times as many, so they are kept encoded
_NODE_NAME = slice(8, 40)  # a step's first field, after the header of CDR and the text's length


@dataclass(frozen=True)
class TapedStep:
    """A step record, and those of its messages that the bag holds."""

    record: Step
    messages: dict[MessageRef, Recorded]
    wanted: set[MessageRef]  # the others
    read_at: int


class _Recent:
    """The latest messages of each topic, by digest."""

    def __init__(self) -> None:
        self._kept: dict[str, OrderedDict[MessageRef, Recorded]] = defaultdict(OrderedDict)
        self._bytes = Counter[str]()

    def get(self, reference: MessageRef) -> Recorded | None:
        return self._kept[reference.topic].get(reference)

    def add(self, reference: MessageRef, recorded: Recorded) -> None:
        topic = reference.topic
        kept = self._kept[topic]
        if reference in kept:
            kept.move_to_end(reference)
            return
        kept[reference] = recorded
        self._bytes[topic] += _weight(recorded)
        while self._bytes[topic] > KEPT_BYTES and len(kept) > LEAST_KEPT:
            self._bytes[topic] -= _weight(kept.popitem(last=False)[1])


def nodes_with_steps(bag: BagReader) -> set[str]:
    """Their names. It reads the whole bag."""
    return {_node_of(recorded) for recorded in bag.only(lambda topic: topic is topics.STEPS)}


def steps_of(bag: BagReader, spec: NodeSpec) -> Iterator[TapedStep]:
    """In the order of recording. A message may come a little before its step or after it."""
    read = {topics.STARTS, topics.STEPS, *spec.inputs, *spec.published}
    if any(start.format != TRACE_FORMAT for start in bag.starts.values()):  # its nodes had other topics
        read |= {source.topic for source in bag.sources.values()}
    in_the_bag = {source.topic.name for source in bag.sources.values() if source.topic in read}
    recent = _Recent()
    waiting: deque[TapedStep] = deque()
    awaited: dict[MessageRef, list[TapedStep]] = defaultdict(list)
    position = 0
    for recorded in bag.only(read.__contains__):
        position += _weight(recorded)
        if recorded.topic is not topics.STEPS:
            reference = MessageRef(recorded.topic.name, recorded.digest())
            recent.add(reference, _light(recorded))
            for step in awaited.pop(reference, ()):
                step.messages[reference] = recorded
                step.wanted.discard(reference)
        elif _node_of(recorded) == spec.name:
            step = TapedStep(recorded.decode(), {}, set(), position)
            for reference in (*step.record.consumed, *step.record.produced):
                if found := recent.get(reference):
                    step.messages[reference] = _light(found)
                elif reference.topic in in_the_bag:
                    step.wanted.add(reference)
                    awaited[reference].append(step)
            waiting.append(step)
        while waiting and (not waiting[0].wanted or position - waiting[0].read_at > PATIENCE):
            for reference in waiting[0].wanted:
                awaited.pop(reference, None)
            yield waiting.popleft()
    yield from waiting


def _node_of(step: Recorded) -> str:
    """Without decoding, since most steps are other nodes'."""
    return step.data[_NODE_NAME].partition(b"\0")[0].decode("latin-1")


def _weight(recorded: Recorded) -> int:
    return len(recorded.data) + OVERHEAD


def _light(recorded: Recorded) -> Recorded:
    """A large message as a copy that holds nothing decoded."""
    if len(recorded.data) > LARGE:
        return replace(recorded)
    return recorded
