"""An intention is a stack of frames. An event is an intention whose top frame has no plan yet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from musher.bdi.compiler import Env
from musher.bdi.errors import Failure
from musher.bdi.terms import Struct
from musher.bdi.trace import State

if TYPE_CHECKING:
    from musher.bdi.goals import Goal
    from musher.bdi.mind import Mind
    from musher.bdi.plans import Plan

Key: TypeAlias = tuple[str, str, int]
"""What kind of event, with which name and arity: `("+!_", "goto", 2)`."""

OnEnd: TypeAlias = Callable[[State, Failure | None], None]

ACHIEVE = "+!_"
TEST = "+?_"
INLINE: Key = ("", "", 0)  # a frame that runs part of the plan below it

# Why an intention is held. It runs only when there is no such reason.
WAITING, SUSPENDED, OUTRANKED, ENDED = 1, 2, 4, 8


class Step:
    """One compiled statement. By the time it runs, its frame already points at `next`."""

    term: Struct = Struct("true")  # as written, for error reports
    next: Step | None = None

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        """Do nothing: the step of an empty block."""


class _Choose(Step):
    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        mind.choose(intention, frame)


CHOOSE = _Choose()


class Raise(Step):
    """Stands in for the next step of an intention whose wait failed, so that it fails when its turn comes."""

    def __init__(self, failure: Failure, term: Struct) -> None:
        self.failure = failure
        self.term = term

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        raise self.failure


class Frame:
    """An event, the plan chosen for it, and how far that plan has come."""

    __slots__ = ("atomic", "env", "key", "literal", "next", "parent", "plan")

    env: Env

    def __init__(self, key: Key, literal: Struct, parent: Frame | None, atomic: bool = False) -> None:
        self.key = key
        self.literal = literal
        self.parent = parent
        self.atomic = atomic
        self.plan: Plan | None = None
        self.next: Step | None = CHOOSE

    @property
    def trigger(self) -> Struct:
        return Struct(self.key[0], (self.literal,))

    def inline(self, first: Step | None, env: Env, parent: Frame | None) -> Frame:
        """A frame that runs other steps in the name of this one's plan."""
        frame = Frame(INLINE, self.literal, parent, self.atomic)
        frame.plan, frame.env, frame.next = self.plan, env, first
        return frame


class Wait:
    """What a blocked intention is waiting for."""

    reason: Struct = Struct("wait")
    ends_with_event = False

    def cancel(self) -> None:
        """The wait is over, or no longer wanted: release whatever it holds."""

    def hold(self, reason: int, why: str) -> None:
        """The intention was suspended or outranked."""

    def release(self, reason: int) -> None:
        """That hold was lifted."""


class Intention:
    """One line of activity."""

    def __init__(self, number: int, frame: Frame, goal: Goal | None = None, on_end: OnEnd | None = None) -> None:
        self.id = number
        self.top = frame
        self.depth = 1
        self.key = frame.key  # of the first event, whose frame a tail call may replace
        self.literal = frame.literal
        self.goal = goal
        self.on_end = on_end
        self.root = self  # for a branch of a fork, the intention that forked
        self.is_attempt = False  # at a desire, which reports its own end
        self.held = 0
        self.queued = False
        self.wait: Wait | None = None
        self.step: Step = CHOOSE  # the statement that last called out of the engine
        self.waiting_since = 0
        self.busy = 0  # statements run since it last waited
        self.failure: Failure | None = None  # set while a failure plan is all that is left of the first goal

    def frames(self) -> Iterator[Frame]:
        """From the top down."""
        frame: Frame | None = self.top
        while frame is not None:
            yield frame
            frame = frame.parent

    @property
    def is_event(self) -> bool:
        return self.top.next is CHOOSE

    @property
    def status(self) -> str:
        if self.held & (SUSPENDED | OUTRANKED):
            return "suspended"
        return "waiting" if self.held else "pending" if self.is_event else "running"

    def drop_finished_caller(self, key: Key) -> None:
        """After a tail call, unlink the earlier frame for the same event, so that a loop takes constant memory."""
        above = self.top
        while (frame := above.parent) is not None and frame.next is None:
            if frame.key == key:
                above.parent = frame.parent
                self.depth -= 1
                return
            above = frame
