"""The record of each node's starts and steps, from which replay decides again."""

from collections.abc import Sequence
from dataclasses import dataclass

TRACE_FORMAT = 3
MAX_EVIDENCE = 300  # characters of one term in a record


@dataclass(frozen=True)
class MessageRef:
    """Names one message in a bag by its content."""

    topic: str
    digest: int


@dataclass(frozen=True)
class Step:
    """What one step of a node consumed and produced."""

    node: str
    number: int
    time: float
    silence: float
    consumed: Sequence[MessageRef]
    produced: Sequence[MessageRef]
    duration: float = 0.0


@dataclass(frozen=True)
class Entry:
    """A named text."""

    key: str
    value: str


@dataclass(frozen=True)
class NodeStart:
    """All that a node was built from: its parameters and the text of its files."""

    node: str
    format: int
    version: str
    parameters: Sequence[Entry]
    documents: Sequence[Entry]
