"""The records that `Agent.step` returns: plain values that say what was decided, by which plan, and what lost.

They are not frozen, since a frozen dataclass takes three times as long to make, and each goal leaves three records.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    """Of a goal or an action."""

    RUNNING = "running"
    ACHIEVED = "achieved"
    FAILED = "failed"
    DROPPED = "dropped"


@dataclass(slots=True, unsafe_hash=True)
class PlanUse:
    """A plan, and its context with the values its variables had."""

    label: str  # empty if the plan has none
    file: str
    line: int
    text: str
    context: str
    source: str = "self"  # who supplied the plan


@dataclass(slots=True, unsafe_hash=True)
class Rejected:
    """A plan that matched an event and lost."""

    plan: PlanUse
    reason: str


@dataclass(slots=True, unsafe_hash=True)
class Record:
    """When something happened, and in which intention."""

    time: float
    intention: int  # 0 outside any intention
    goal: int | None  # the id of the posted goal that the intention serves


@dataclass(slots=True, unsafe_hash=True)
class Printed(Record):
    """The output of `.print` and its kin. Given with tracing on or off."""

    text: str


@dataclass(slots=True, unsafe_hash=True)
class Warned(Record):
    """Trouble that nothing in the program handled. Given with tracing on or off."""

    text: str


@dataclass(slots=True, unsafe_hash=True)
class EventPosted(Record):
    """A new goal, or a change of belief that some plan could react to."""

    event: str


@dataclass(slots=True, unsafe_hash=True)
class PlanChosen(Record):
    """An event got this plan, and these others lost."""

    event: str
    plan: PlanUse
    lost: tuple[Rejected, ...]


@dataclass(slots=True, unsafe_hash=True)
class NoPlan(Record):
    """No plan applied to a goal."""

    event: str
    lost: tuple[Rejected, ...]


@dataclass(slots=True, unsafe_hash=True)
class ActionStarted(Record):
    """A plan called one of the host's actions. `call` is the id of its `Call`."""

    call: int
    action: str


@dataclass(slots=True, unsafe_hash=True)
class ActionEnded(Record):
    """That call succeeded, failed or was cancelled."""

    call: int
    action: str
    state: State
    message: str


@dataclass(slots=True, unsafe_hash=True)
class GoalEnded(Record):
    """A goal or subgoal was achieved, failed or was dropped."""

    term: str
    state: State
    error: str
    message: str
    root: bool  # the whole intention ended, not just one of its subgoals


@dataclass(slots=True, unsafe_hash=True)
class GoalChanged(Record):
    """A goal was suspended, resumed, set aside or planned again."""

    term: str
    change: str
    reason: str
