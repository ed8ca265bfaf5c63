"""Choosing a plan for an event."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from musher.bdi.runtime.intentions import ACHIEVE, TEST, Frame, Intention, Plan
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.selectors import Option
from musher.bdi.runtime.term_compiler import Env
from musher.bdi.runtime.trace import NoPlan, PlanChosen, Rejected
from musher.bdi.syntax.errors import Failure, LimitExceeded
from musher.bdi.syntax.printing import show
from musher.bdi.syntax.provenance import from_model
from musher.bdi.syntax.terms import FROM_SELF, Struct, Term, Var
from musher.bdi.syntax.unification import undo


def has_plan(mind: Mind, goal: Struct, barred: Container[Plan]) -> bool:
    """Whether a plan that is not barred applies to the goal now. This leaves no record and no binding."""
    mark = len(mind.trail)
    for plan in mind.plans[ACHIEVE, goal.name, len(goal.args)].matching(goal):
        try:
            if plan in barred:
                continue
            env = plan.match(goal, mind)
            if env is not None and (plan.guard is None or plan.guard(env, mind)):
                return True
        except LimitExceeded:
            raise
        except Failure:
            continue  # a broken context counts as false
        finally:
            undo(mind.trail, mark)
    return False


def adopt_plan(mind: Mind, intention: Intention, frame: Frame, barred: Container[Plan] = ()) -> bool:
    """Give the frame the first plan whose trigger matches and whose context holds."""
    literal = frame.literal
    trail = mind.trail
    candidates = mind.plans[frame.key]
    plans = candidates.matching(literal) if candidates.indexed else candidates.all
    if literal.annots is not FROM_SELF and frame.key[0] in ("+_", "-_") and from_model(literal):
        plans = [plan for plan in plans if plan.hears_models]
    if mind.reports_choices or barred:
        return _adopt_and_report(mind, intention, frame, plans, barred)
    mark = len(trail)
    for plan in plans:
        try:
            env = plan.match(literal, mind)
            if env is not None and (plan.guard is None or plan.guard(env, mind)):
                frame.plan = plan
                frame.env = env
                frame.next = plan.first
                if plan.atomic:
                    mind.enter_atomic(intention, frame)
                return True
        except Failure as failure:
            _broken_context(mind, intention, plan, failure, mark)
        if len(trail) > mark:
            undo(trail, mark)
    return False


def _broken_context(mind: Mind, intention: Intention, plan: Plan, failure: Failure, mark: int) -> None:
    undo(mind.trail, mark)
    if isinstance(failure, LimitExceeded):
        raise failure
    mind.warn(intention, f"{plan.span.file}:{plan.span.line}: the context counts as false: {failure.message}")


class _Applicable(NamedTuple):
    option: Option
    plan: Plan
    env: Env
    bindings: list[tuple[Var, Term | None]]  # undone while the other plans are tried


def _adopt_and_report(
    mind: Mind, intention: Intention, frame: Frame, plans: list[Plan], barred: Container[Plan]
) -> bool:
    """The same choice, made slowly: with a record of what lost, or by the host's selection function."""
    applicable, lost = _try_plans(mind, intention, frame.literal, plans, barred)
    if not applicable:
        if mind.tracing and frame.key[0] in (ACHIEVE, TEST):
            mind.record(NoPlan, intention, show(frame.trigger), tuple(lost))
        return False
    winner = applicable[0]
    if mind.selectors.option is not None:
        chosen = mind.selectors.option([each.option for each in applicable])
        [winner] = [each for each in applicable if each.option is chosen]
        lost += (Rejected(each.option.plan, "another was preferred") for each in applicable if each is not winner)
    if mind.tracing:
        mind.record(PlanChosen, intention, show(frame.trigger), winner.option.plan, tuple(lost))
    for var, value in winner.bindings:
        var.value = value
    frame.plan = winner.plan
    frame.env = winner.env
    frame.next = winner.plan.first
    if winner.plan.atomic:
        mind.enter_atomic(intention, frame)
    mind.goal_state(frame, "executing")
    return True


def _try_plans(
    mind: Mind, intention: Intention, literal: Struct, plans: list[Plan], barred: Container[Plan]
) -> tuple[list[_Applicable], list[Rejected]]:
    """Tracing must not change a run, so contexts after the first that holds are tried only for a selection function."""
    trail = mind.trail
    mark = len(trail)
    applicable: list[_Applicable] = []
    lost = []
    for plan in plans:
        settled = bool(applicable) and mind.selectors.option is None
        env = None
        try:
            env = plan.match(literal, mind)
            if env is None:
                continue
            matched = env.copy()  # a context that fails leaves its own variables behind
            if settled:
                lost.append(Rejected(plan.use(env), "an earlier plan applied"))
            elif plan in barred:
                lost.append(Rejected(plan.use(env), "it has been tried"))
            elif plan.guard is None or plan.guard(env, mind):
                bindings = [(var, var.value) for var in trail[mark:]]
                applicable.append(_Applicable(Option(plan.label, plan.use(env)), plan, env, bindings))
            else:
                lost.append(Rejected(plan.use(matched), "its context is false"))
        except Failure as failure:
            if not settled:
                _broken_context(mind, intention, plan, failure, mark)
            if env is not None:
                lost.append(Rejected(plan.use(matched), f"its context failed: {failure.message}"))
        finally:
            undo(trail, mark)
    return applicable, lost


def no_plan(mind: Mind, frame: Frame) -> Failure:
    """Why a goal got no plan."""
    goal = show(frame.literal.bare())
    mark = len(mind.trail)
    if frame.key[0] == TEST:
        return Failure(f"{goal} is not believed", "test_goal_failed")
    for plan in mind.plans[frame.key].all:
        try:
            if plan.match(frame.literal, mind) is not None:
                return Failure(f"no plan for !{goal} applies now", "no_applicable")
        except Failure:
            continue  # already reported, when the plan was tried
        finally:
            undo(mind.trail, mark)
    return Failure(f"there is no plan for !{goal}", "no_relevant")
