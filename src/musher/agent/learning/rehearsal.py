"""Tries a plan on a copy of the agent's beliefs. No real action runs: each is replaced by its declared effects."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from musher import bdi
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.learned_plans import LearnedPlan
from musher.agent.learning.plan_checks import RejectedError
from musher.agent.learning.term_patterns import Bindings, filled, instances, match

MAX_ACTIONS = 500
MAX_STEPS = 200
_LIMITS = bdi.Limits(cycles_per_step=100, busy_steps=3000, inferences=20_000, goal_depth=2000, intentions=100)

# By an action's name: what stands in for it, given the copy of the agent and the inputs. It returns any outputs.
StandIns = dict[str, Callable[..., object]]


class UnachievedError(RejectedError):
    """The plan ran to its end, and left the goal unachieved."""


def rehearse(
    learned: LearnedPlan, goal: bdi.Struct, agent: bdi.Agent, domain: PlanningDomain, stand_ins: StandIns
) -> None:
    """Raises RejectedError with a counter-example, unless it reaches the goal in time and breaks no safety rule."""
    done: list[str] = []  # the actions so far
    broken: list[str] = []  # the safety rules that they broke
    actions = bdi.Actions()

    def perform(action: bdi.Action, call: bdi.Call, *inputs: object) -> object:
        done.append(bdi.show(call.term))
        result = None
        if action.name in stand_ins:
            result = stand_ins[action.name](copy, *inputs)
        else:
            _apply(copy, call.term, domain)
        broken.extend(bdi.text_of(each.args[0]) for each in instances(copy, _UNSAFE))
        return result

    for action in domain.actions:
        if action.kind == "predicate":
            actions.predicate(action.description, name=action.name, outputs=action.outputs)(action.function)
        else:
            actions.action(action.description, name=action.name, outputs=action.outputs)(partial(perform, action))
    copy = _copy_of(agent, domain, actions)
    copy.extend(learned.program(), source="model")
    attempt = copy.achieve(bdi.struct("learned", learned.number, goal))
    now = 0.0
    after = ""
    for _ in range(MAX_STEPS):
        if copy.idle and copy.next_timer:
            now = max(now, copy.next_timer)
        copy.step(now)
        if done:
            after = f" after {', '.join(done[-6:])}"
        if broken:
            raise RejectedError("safety", f"it broke a safety rule{after}: {broken[0]}")
        if copy.believes(bdi.struct("achieved", goal)):
            return
        if attempt.done or len(done) > MAX_ACTIONS:
            break
    if attempt.done and not attempt.message:
        unmet = [bdi.show(each) for each in domain.conditions(goal) if not copy.believes(each)]
        raise UnachievedError(
            "rehearsal", f"it ended{after}, but the goal was not achieved: {', '.join(unmet) or 'it'} did not hold"
        )
    if attempt.done and not done and f"!{bdi.show(attempt.term)} applies" in attempt.message:
        raise RejectedError(
            "rehearsal", 'its context is not true now. Write "true" for it, and add the steps that are needed first'
        )
    if attempt.done:
        raise RejectedError("rehearsal", f"it failed{after}: {attempt.message}")
    raise RejectedError("rehearsal", "it went on and on, and did not reach the goal")


def _copy_of(agent: bdi.Agent, domain: PlanningDomain, actions: bdi.Actions) -> bdi.Agent:
    rules = [each for each in domain.program.beliefs if each.name == ":-"]
    copy = bdi.Agent(replace(domain.program, beliefs=rules, goals=[], plans=[]), actions, trace=False, limits=_LIMITS)
    for belief in agent.beliefs():
        copy.believe(belief.bare(), source=_source_of(belief))
    copy.step(0.0)  # before it has plans, so that none reacts to the copying
    copy.extend(replace(domain.program, beliefs=[], goals=[]))
    return copy


def _apply(copy: bdi.Agent, step: bdi.Struct, domain: PlanningDomain) -> None:
    """Changes the copy's beliefs by the first of the step's declared effects whose needs are met."""
    unmet = f"{step.name} has no declared effect, so it cannot be rehearsed"
    for operator in domain.operators:
        bindings = match(operator.step, step)
        if bindings is None:
            continue
        found = _satisfy(copy, list(operator.needs), bindings)
        if isinstance(found, str):
            unmet = f"{bdi.show(step)} needs {found}"
            continue
        for belief in copy.beliefs():
            if any(match(filled(each, found), belief.bare()) is not None for each in operator.deletes):
                copy.forget(belief.bare(), source=_source_of(belief))
        for each in operator.adds:
            copy.add_percept(filled(each, found))
        return
    raise bdi.Failure(unmet)


def _satisfy(agent: bdi.Agent, needs: list[bdi.Struct], bindings: Bindings) -> Bindings | str:
    """The bindings that meet every need, or the need that cannot be met."""
    if not needs:
        return bindings
    need = filled(needs[0], bindings)
    if need.name == "not":
        if agent.believes(need):
            return _satisfy(agent, needs[1:], bindings)
        return bdi.show(need)
    unmet = ""
    for fact in instances(agent, need):
        found = _satisfy(agent, needs[1:], match(need, fact, bindings) or bindings)
        if not isinstance(found, str):
            return found
        unmet = found
    return unmet or bdi.show(need)


def _source_of(belief: bdi.Struct) -> str:
    source = belief.annotation("source")
    return source.name if isinstance(source, bdi.Struct) else "self"


_UNSAFE = bdi.Struct("unsafe", (bdi.parse_term("Why"),))
