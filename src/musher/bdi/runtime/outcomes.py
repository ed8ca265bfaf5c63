"""How the goals on an intention's stack end: by success, by failure, or by being cut off."""

from __future__ import annotations

from musher.bdi.runtime.intentions import ACHIEVE, TEST, Frame, Intention
from musher.bdi.runtime.mental_state import Mind, show_root_event
from musher.bdi.runtime.plan_selection import adopt_plan
from musher.bdi.runtime.trace import State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show
from musher.bdi.syntax.source_text import NOWHERE, Span
from musher.bdi.syntax.terms import Struct, Term, variables
from musher.bdi.syntax.unification import detach


def pop_finished(mind: Mind, intention: Intention) -> None:
    """Return from every plan that has run its last step."""
    frame = intention.top
    while frame.next is None:
        if intention.failure is not None and frame.key == intention.key:
            intention.failure = None  # the failure plan tried the goal again, and this time it worked
        parent = frame.parent
        if mind.reports_choices:
            _report(mind, intention, frame, State.ACHIEVED, None)
        if parent is None:
            state = State.FAILED if intention.failure else State.ACHIEVED
            mind.end(intention, state, intention.failure, abrupt=False)
            return
        intention.top = frame = parent
        intention.depth -= 1


def fail(mind: Mind, intention: Intention, failure: Failure, statement: Struct) -> None:
    """Climb to the nearest goal that has an applicable failure plan. Without one, the intention ends."""
    span = statement.span or _innermost_plan_span(intention)
    annots = _error_annots(failure, _failed_code(intention.top, statement), span.file, span.line)
    for frame in intention.frames():
        kind, name, arity = frame.key
        if kind in (ACHIEVE, TEST):
            for var in variables(frame.literal):
                var.value = None  # these were free when the goal was posted
            _report(mind, intention, frame, State.FAILED, failure)
            handler = Frame((f"-{kind[1:]}", name, arity), frame.literal.annotated(*annots), frame.parent, frame.atomic)
            if _handles(mind, intention, handler):
                intention.top = handler
                if frame.key == intention.key and all(below.key != frame.key for below in intention.frames()):
                    intention.failure = failure
                intention.drop_finished_caller(handler.key)
                return
        intention.depth -= 1
    if intention.on_end is None:
        where = "" if span is NOWHERE else f"{span.file}:{span.line}: "
        mind.warn(intention, f"{where}{show_root_event(intention)} failed ({failure.error}): {failure.message}")
    mind.end(intention, State.FAILED, failure, abrupt=False)


def _innermost_plan_span(intention: Intention) -> Span:
    for frame in intention.frames():
        if frame.plan:
            return frame.plan.span
    return NOWHERE


def _handles(mind: Mind, intention: Intention, handler: Frame) -> bool:
    mind.inferences = 0
    try:
        return adopt_plan(mind, intention, handler)
    except Exception:
        return False


def _failed_code(frame: Frame, statement: Struct) -> Term:
    """The statement with its variables' values. One that cannot even be evaluated is given as text."""
    if frame.plan is None:
        return detach(Struct("?_" if frame.key[0] == TEST else "!_", (frame.literal.bare(),)))
    code = frame.plan.scope.instantiate(statement, frame.env)
    try:
        return detach(code)
    except Failure:
        return show(code)


def _error_annots(failure: Failure, code: Term, file: str, line: int) -> list[Term]:
    details: dict[str, Term] = {
        "error": Struct(failure.error),
        "error_msg": failure.message,
        "code": code,
        "code_src": file,
        "code_line": float(line),
    }
    return [*(Struct(name, (value,)) for name, value in details.items()), *failure.annots]


def cut_back(mind: Mind, intention: Intention, frame: Frame) -> None:
    """Abandon all that the intention is doing above this frame."""
    mind.agenda.wake(intention)
    while intention.top is not frame:
        _report(mind, intention, intention.top, State.DROPPED, None)
        assert intention.top.parent is not None
        intention.top = intention.top.parent
        intention.depth -= 1


def _report(mind: Mind, intention: Intention, frame: Frame, state: State, failure: Failure | None) -> None:
    if frame.key[0] != ACHIEVE:
        return
    if mind.tracing and frame.parent is not None:
        mind.record_goal_end(intention, frame, state, failure, False)
    if mind.plans.watches_goals:
        mind.announce_end(frame, state)
