"""The selection functions that a host may replace, and what they choose among."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from musher.bdi.runtime.intentions import Frame, Intention
from musher.bdi.runtime.trace import PlanUse
from musher.bdi.syntax.printing import show
from musher.bdi.syntax.terms import Struct
from musher.bdi.syntax.unification import as_literal, detach


@dataclass(frozen=True)
class IntentionView:
    """An intention or a queued event, as the host sees it."""

    id: int
    status: str  # pending, running, waiting or suspended
    goal: int | None
    stack: tuple[Struct, ...]  # the triggering events, outermost first
    waiting_for: str
    lines: tuple[tuple[str, int], ...] = ()  # for each event of the stack, the file and line that is running

    @property
    def literal(self) -> Struct:
        """Of the outermost event, with its annotations."""
        return as_literal(self.stack[0].args[0])

    @staticmethod
    def of(intention: Intention) -> IntentionView:
        """A snapshot that shares no variable with the intention's frames."""
        frames = [frame for frame in intention.frames() if frame.key[0]]
        stack = tuple(as_literal(detach(frame.trigger)) for frame in frames)
        return IntentionView(
            intention.id,
            intention.status,
            intention.goal.id if intention.goal else None,
            stack[::-1] or (Struct(intention.root.key[0], (intention.root.literal,)),),
            show(intention.wait.reason) if intention.wait else "",
            tuple(map(_running_line, reversed(frames))),
        )


def _running_line(frame: Frame) -> tuple[str, int]:
    """That of the statement before the frame's next one. Inside a block it is the plan's."""
    if frame.plan is None:
        return "", 0
    step = frame.plan.first
    for _ in range(1000):
        if step is None or step.next is frame.next:
            break
        step = step.next
    span = (step and step.term.span) or frame.plan.span
    return span.file, span.line


@dataclass(frozen=True)
class Option:
    """An applicable plan."""

    label: Struct  # with its annotations, such as `cost(3)`
    plan: PlanUse


@dataclass(frozen=True, kw_only=True)
class Selectors:
    """Replacements for the three selection functions. Each returns one of the choices it is given."""

    event: Callable[[Sequence[IntentionView]], IntentionView] | None = None  # default: the oldest
    option: Callable[[Sequence[Option]], Option] | None = None  # default: the first in source order
    intention: Callable[[Sequence[IntentionView]], IntentionView] | None = None  # default: each in turn
