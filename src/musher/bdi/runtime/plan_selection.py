"""Choosing a plan for an event."""

from __future__ import annotations

from collections.abc import Container

from musher.bdi.runtime.intentions import ACHIEVE, TEST, Frame, Intention, Plan
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.selectors import Option
from musher.bdi.runtime.term_compiler import Env
from musher.bdi.runtime.trace import NoPlan, PlanChosen, PlanUse, Rejected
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


_Applicable = tuple[Plan, PlanUse, Env, list[tuple[Var, Term | None]]]
"""A plan that applies, with its environment, and the bindings that are undone while the others are tried."""


def _adopt_and_report(
    mind: Mind, intention: Intention, frame: Frame, plans: list[Plan], barred: Container[Plan]
) -> bool:
    """The same choice, made slowly: with a record of what lost, or by the host's selection function."""
    applicable, lost = _try_plans(mind, intention, frame.literal, plans, barred)
    if not applicable:
        if mind.tracing and frame.key[0] in (ACHIEVE, TEST):
            mind.record(NoPlan, intention, frame.show_trigger(), tuple(lost))
        return False
    if mind.selectors.option is None:
        plan, use, env, bindings = applicable[0]
    else:
        options = [Option(plan.label, use) for plan, use, _, _ in applicable]
        chosen = mind.selectors.option(list(options))
        [(plan, use, env, bindings)] = [
            each for each, option in zip(applicable, options, strict=True) if option is chosen
        ]
        lost += (Rejected(option.plan, "another was preferred") for option in options if option is not chosen)
    if mind.tracing:
        event = frame.show_trigger()
        mind.records.append(PlanChosen(mind.clock.now, intention.id, intention.goal_id, event, use, tuple(lost)))
    for var, value in bindings:
        var.value = value
    frame.plan = plan
    frame.env = env
    frame.next = plan.first
    if plan.atomic:
        mind.enter_atomic(intention, frame)
    if mind.plans.watches_goals:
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
    settled = False
    for plan in plans:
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
                bindings = [(var, var.value) for var in trail[mark:]] if len(trail) > mark else []
                applicable.append((plan, plan.use(env), env, bindings))
                settled = mind.selectors.option is None
            else:
                lost.append(Rejected(plan.use(matched), "its context is false"))
        except Failure as failure:
            if not settled:
                _broken_context(mind, intention, plan, failure, mark)
            if env is not None:
                lost.append(Rejected(plan.use(matched), f"its context failed: {failure.message}"))
        finally:
            if len(trail) > mark:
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
