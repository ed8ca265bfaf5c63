"""Plans, and the intentions that run them.

A plan is a chain of steps, and an intention is a stack of frames, each at some step of a plan. An event is an
intention whose top frame has no plan yet.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Protocol, TypeAlias

from musher.bdi.runtime.conditions import compile_test
from musher.bdi.runtime.context_text import compile_context_text
from musher.bdi.runtime.term_compiler import Env, Scope, compile_head
from musher.bdi.runtime.trace import PlanUse, State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show, show_bare, show_condition
from musher.bdi.syntax.provenance import from_model, from_source, with_source
from musher.bdi.syntax.source_text import NOWHERE
from musher.bdi.syntax.terms import BRACES, FROM_SELF, PLAN, SELF, TRUE, Struct, Term, is_ground
from musher.bdi.syntax.unification import as_literal, detach_literal

Key: TypeAlias = tuple[str, str, int]
"""What kind of event, with which name and arity: `("+!_", "goto", 2)`."""

OnEnd: TypeAlias = Callable[[State, Failure | None], None]

ACHIEVE = "+!_"
TEST = "+?_"
INLINE: Key = ("", "", 0)  # a frame that runs part of the plan below it

# Why an intention is held. It runs only when there is no such reason.
WAITING = 1
SUSPENDED = 2
OUTRANKED = 4
ENDED = 8


_ATOMIC = Struct("atomic")


class PostedGoal(Protocol):
    """The goal that an intention serves, as far as its records need it."""

    id: int


class PlanChooser(Protocol):
    """What an event needs of the interpreter."""

    def choose(self, intention: Intention, frame: Frame) -> None:
        """Give the frame a plan."""


class Step:
    """One compiled statement. By the time it runs, its frame already points at `next`."""

    term: Struct = Struct("true")  # as written, for error reports
    next: Step | None = None

    def run(self, mind: Any, intention: Intention, frame: Frame) -> None:
        """Do nothing, as an empty block does. `mind` is the interpreter: each subclass says what it needs of it."""


class _Choose(Step):
    def run(self, mind: PlanChooser, intention: Intention, frame: Frame) -> None:
        mind.choose(intention, frame)


CHOOSE = _Choose()


class Raise(Step):
    """Stands in for the next step of an intention whose wait failed, so that it fails when its turn comes."""

    def __init__(self, failure: Failure, term: Struct) -> None:
        self.failure = failure
        self.term = term

    def run(self, mind: object, intention: Intention, frame: Frame) -> None:
        raise self.failure


BodyCompiler: TypeAlias = Callable[[Term, Scope, bool], Step | None]
"""From a body, its variables and whether it is trusted, to its first step."""


class Plan:
    """`@label trigger : context <- body`, compiled."""

    def __init__(self, term: Struct, source: Term, rank: int, scope: Scope, compile_body: BodyCompiler) -> None:
        label, trigger, self.context, body = term.args
        if not isinstance(label, Struct) or label == TRUE:
            label = Struct("")
        self.name = label.name
        label = Struct(label.name or f"p__{abs(rank)}", label.args, label.annots)
        self.label = detach_literal(with_source(label, SELF) if source == SELF else from_source(label, source))
        self.term = Struct(PLAN, (self.label, trigger, self.context, body), None, term.span)
        self.span = term.span or NOWHERE
        self.source = show(source)
        self.rank = rank
        self.trigger = as_literal(trigger)
        self.head = self.trigger.args[0]
        self.atomic = _ATOMIC in self.label.annotations
        self.trusted = not from_model(self.label)
        self.hears_models = from_model(self.head)

        self.scope = scope
        blank: Env = []
        self.match = compile_head(self.head, self.scope, blank)
        self.guard = None if self.context == TRUE else compile_test(self.context, self.scope)
        self.first = compile_body(body, self.scope, self.trusted)
        blank.extend([None] * len(self.scope.slots))

    def as_term(self) -> Struct:
        """The plan in braces, as a program sees it."""
        return Struct(BRACES, (self.term,))

    @cached_property
    def _as_written(self) -> PlanUse:
        text = self.span.text or show(self.term)
        return PlanUse(self.name, self.span.file, self.span.line, text, show_condition(self.context), self.source)

    @cached_property
    def _context_text(self) -> Callable[[Env], str] | None:
        if is_ground(self.context):
            return None
        return compile_context_text(self.context, self.scope)

    def use(self, env: Env) -> PlanUse:
        """The plan as the trace shows it."""
        written = self._as_written
        if self._context_text is None:
            return written
        context = self._context_text(env)
        return PlanUse(written.label, written.file, written.line, written.text, context, written.source)


class Frame:
    """An event, the plan chosen for it, and how far that plan has come."""

    __slots__ = ("_text", "atomic", "env", "key", "literal", "next", "parent", "plan")

    env: Env

    def __init__(self, key: Key, literal: Struct, parent: Frame | None, atomic: bool = False) -> None:
        self.key = key
        self.literal = literal
        self.parent = parent
        self.atomic = atomic
        self.plan: Plan | None = None
        self.next: Step | None = CHOOSE
        self._text = ""

    def show_literal(self) -> str:
        """Without its annotations. The trace asks three times, so the text is kept if nothing can change it."""
        if self._text:
            return self._text
        text = show_bare(self.literal)
        for arg in self.literal.args:
            if not (type(arg) is float or getattr(arg, "ground", False)):
                return text
        self._text = text
        return text

    def show_trigger(self) -> str:
        """The event as text, such as `+!goto(1,2)[source(self)]`."""
        if self.literal.annots is FROM_SELF and self.literal.name.isidentifier():
            return f"{self.key[0][:-1]}{self._text or self.show_literal()}[source(self)]"
        return show(self.trigger)

    @property
    def trigger(self) -> Struct:
        """The event as a term, such as `+!goto(1, 2)`."""
        return Struct(self.key[0], (self.literal,))

    def inline(self, first: Step | None, env: Env, parent: Frame | None) -> Frame:
        """A frame that runs other steps in the name of this one's plan."""
        frame = Frame(INLINE, self.literal, parent, self.atomic)
        frame.plan = self.plan
        frame.env = env
        frame.next = first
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

    def __init__(self, number: int, frame: Frame, goal: PostedGoal | None = None, on_end: OnEnd | None = None) -> None:
        self.id = number
        self.top = frame
        self.depth = 1
        self.key = frame.key  # of the first event, whose frame a tail call may replace
        self.literal = frame.literal
        self.goal = goal
        self.goal_id = goal.id if goal else None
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
    def first_event(self) -> Frame:
        """A frame for the event that began it, since a tail call may have replaced the real one."""
        return Frame(self.key, self.literal, None)

    @property
    def is_event(self) -> bool:
        """Whether its top frame still waits for a plan."""
        return self.top.next is CHOOSE

    @property
    def status(self) -> str:
        """One of suspended, waiting, pending and running."""
        if self.held & (SUSPENDED | OUTRANKED):
            return "suspended"
        if self.held:
            return "waiting"
        if self.is_event:
            return "pending"
        return "running"

    def drop_finished_caller(self, key: Key) -> None:
        """After a tail call, unlink the earlier frame for the same event, so that a loop takes constant memory."""
        above = self.top
        frame = above.parent
        while frame is not None and frame.next is None:
            if frame.key == key:
                above.parent = frame.parent
                self.depth -= 1
                return
            above = frame
            frame = frame.parent
