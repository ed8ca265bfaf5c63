"""Events that an intention raises inside itself: subgoals, and changes of belief."""

from __future__ import annotations

from musher.bdi.runtime.intentions import ACHIEVE, TEST, Frame, Intention, Key
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.plan_selection import adopt_plan, no_plan
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import Struct
from musher.bdi.syntax.unification import detach_literal


def push(mind: Mind, intention: Intention, key: Key, literal: Struct) -> None:
    """Raise an event inside an intention, which goes on when the event's plan has ended."""
    caller = intention.top
    frame = intention.top = Frame(key, literal, caller, caller.atomic)
    if caller.next is None and caller.key == key:
        frame.parent = caller.parent
    else:
        intention.depth += 1
        if caller.next is None:
            intention.drop_finished_caller(key)
        if intention.depth > mind.limits.goal_depth:
            message = f"its subgoals are nested more than {mind.limits.goal_depth:,} deep"
            mind.abort(intention, Failure(message, "depth_limit"))
            return
    if mind.reports_choices or mind.listeners:
        mind.announce_event(intention, frame)
    if mind.agenda.events and not frame.atomic:
        return  # it queues behind the older events
    if not adopt_plan(mind, intention, frame):
        end_without_plan(mind, frame)


def belief_changed(mind: Mind, kind: str, literal: Struct, within: Intention | None) -> None:
    """Raise `+belief` or `-belief`, inside the given intention or else in a new one."""
    if mind.watchers:
        mind.alert = True
    key = kind, literal.name, len(literal.args)
    if not mind.plans[key].all:
        if mind.listeners:
            mind.tell_listeners(Struct(kind, (literal,)))
    elif within is None:
        mind.post(kind, detach_literal(literal))
    else:
        push(mind, within, key, detach_literal(literal))


def end_without_plan(mind: Mind, frame: Frame) -> None:
    """A goal fails without a plan; any other event just ends."""
    if frame.key[0] in (ACHIEVE, TEST):
        raise no_plan(mind, frame)
    frame.next = None
