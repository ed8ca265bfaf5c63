"""The record that explanations, analysis and replay all read."""

from collections.abc import Sequence
from dataclasses import dataclass

TRACE_FORMAT = 2
MAX_EVIDENCE = 300  # characters of one term in a record


@dataclass(frozen=True)
class Decision:
    time: float
    node: str
    choice: str
    rule: str
    reason: str
    goal_id: str = ""
    evidence: Sequence[str] = ()
    lost: Sequence[str] = ()

    @property
    def essence(self) -> tuple[str, str, str]:
        """The same for one decision as it goes on: a reason's figures change, but its opening words do not."""
        return self.choice, self.rule, self.reason[:8]


@dataclass(frozen=True)
class MessageRef:
    topic: str
    digest: int


@dataclass(frozen=True)
class Step:
    node: str
    number: int
    time: float
    silence: float
    consumed: Sequence[MessageRef]
    produced: Sequence[MessageRef]
    duration: float = 0.0


@dataclass(frozen=True)
class Entry:
    key: str
    value: str


@dataclass(frozen=True)
class NodeStart:
    node: str
    format: int
    version: str
    parameters: Sequence[Entry]
    documents: Sequence[Entry]
