"""How goals and intentions end: by success, by failure, or by being dropped."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from musher.bdi.errors import NOWHERE, Failure
from musher.bdi.intentions import ACHIEVE, ENDED, INLINE, TEST, Frame, Intention, Key
from musher.bdi.printing import show
from musher.bdi.selection import adopt_plan
from musher.bdi.terms import Struct, Term, variables
from musher.bdi.trace import GoalEnded, State
from musher.bdi.unification import detach

if TYPE_CHECKING:
    from musher.bdi.mind import Mind


def pop_finished(mind: Mind, intention: Intention) -> None:
    """Return from every plan that has run its last step."""
    frame = intention.top
    while frame.next is None:
        if intention.failure is not None and frame.key == intention.key:
            intention.failure = None  # the failure plan tried the goal again, and this time it worked
        parent = frame.parent
        if mind.deliberate:
            _report(mind, intention, frame, State.ACHIEVED, None)
        if parent is None:
            end(mind, intention, State.FAILED if intention.failure else State.ACHIEVED, intention.failure, False)
            return
        intention.top = frame = parent
        intention.depth -= 1


def fail(mind: Mind, intention: Intention, failure: Failure, statement: Struct) -> None:
    """Climb to the nearest goal that has an applicable failure plan. Without one, the intention ends."""
    planned = next((frame for frame in intention.frames() if frame.plan), None)
    span = statement.span or (planned.plan.span if planned and planned.plan else NOWHERE)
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
        mind.warn(intention, f"{where}{_describe(intention)} failed ({failure.error}): {failure.message}")
    end(mind, intention, State.FAILED, failure, False)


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


def end(mind: Mind, intention: Intention, state: State, failure: Failure | None, abrupt: bool = True) -> None:
    """Remove an intention, cancel what it waits for, and tell whoever started it."""
    if intention.held & ENDED:
        return
    intention.held |= ENDED
    del mind.agenda.intentions[intention.id]
    mind.agenda.wake(intention)
    if abrupt and mind.plans.watches_goals:
        for frame in intention.frames():
            _announce(mind, frame, state)
    if mind.tracing and intention.key[0] == ACHIEVE and not intention.is_attempt:
        error, message = (failure.error, failure.message) if failure else ("", "")
        mind.record(GoalEnded, intention, _show_goal(intention.literal), state, error, message, True)
    mind.alert = True
    if intention.on_end:
        intention.on_end(state, failure)


def abort(mind: Mind, intention: Intention, failure: Failure) -> None:
    """End an intention that broke a limit. No failure plan runs, as it could start the runaway again."""
    mind.warn(intention, f"{_describe(intention)} failed ({failure.error}): {failure.message}")
    end(mind, intention.root, State.FAILED, failure)


def stem_flood(mind: Mind, newest: Key) -> None:
    """Too many intentions: end those for the commonest event, and the intention that is adding to them."""
    intentions = list(mind.agenda.intentions.values())
    [(key, count)] = Counter(intention.key for intention in intentions).most_common(1)
    name = f"{key[0][:-1]}{key[1]}/{key[2]}" if key != INLINE else "forks"
    failure = Failure(f"more than {mind.limits.intentions:,} intentions at once, {count:,} for {name}", "event_limit")
    if mind.current is not None and newest == key:
        abort(mind, mind.current, failure)
    else:
        mind.warn(None, f"{failure.message}: those are dropped")
    for intention in intentions:
        if intention.key == key:
            end(mind, intention, State.FAILED, failure)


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
        error, message = (failure.error, failure.message) if failure else ("", "")
        mind.record(GoalEnded, intention, _show_goal(frame.literal), state, error, message, False)
    _announce(mind, frame, state)


def _announce(mind: Mind, frame: Frame, state: State) -> None:
    mind.goal_state(frame, state.value)
    mind.goal_state(frame, "finished")


def _show_goal(literal: Struct) -> str:
    try:
        return show(literal.bare())
    except RecursionError:
        return f"{literal.name}(...)"


def _describe(intention: Intention) -> str:
    return f"{intention.root.key[0][:-1]}{_show_goal(intention.root.literal)}"
