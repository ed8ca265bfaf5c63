"""Looking at goals and intentions, and steering them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from musher.bdi.runtime import goals, outcomes
from musher.bdi.runtime.builtin_registry import as_number, effect, search, test
from musher.bdi.runtime.intentions import ACHIEVE, CHOOSE, OUTRANKED, SUSPENDED, Frame, Intention, Raise
from musher.bdi.runtime.interpreter import Interpreter
from musher.bdi.runtime.mental_state import caller
from musher.bdi.runtime.trace import State
from musher.bdi.stdlib.beliefs_and_plans import as_trigger
from musher.bdi.stdlib.lists import list_of
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show, text_of
from musher.bdi.syntax.terms import BRACES, ListTerm, Struct, Term, Var, sequence_of
from musher.bdi.syntax.unification import as_literal, detach


def _goal_frames(mind: Interpreter, pending: bool) -> Iterator[tuple[Intention, Frame]]:
    """Every goal that has a plan, and with `pending`, those that wait for one too."""
    for intention in list(mind.agenda.intentions.values()):
        for frame in intention.frames():
            if frame.key[0] == ACHIEVE and (pending or frame.plan is not None):
                yield intention, frame


def _pursuing(mind: Interpreter, goal: Term, pending: bool = True) -> dict[Intention, Frame]:
    """Each intention that has a matching goal, with the outermost frame for it."""
    return {each: frame for each, frame in _goal_frames(mind, pending) if mind.could_unify(goal, frame.literal)}


def _targets(mind: Interpreter, goal: Term | None, pending: bool = True) -> list[Intention]:
    """The intentions that have the goal or, without one, the caller's."""
    if goal is None:
        return [caller(mind)]
    return list(_pursuing(mind, goal, pending))


def _drop(mind: Interpreter, action: str, chosen: Callable[[Intention], bool]) -> None:
    for intention in list(mind.agenda.intentions.values()):
        if chosen(intention):
            mind.end(intention, State.DROPPED, Failure(f"dropped by {action}", "dropped"))


def _describe(intention: Intention) -> Term:
    return Struct("intention", (float(intention.id), _stack(intention)))


def _stack(intention: Intention) -> Term:
    means = []
    for frame in intention.frames():
        if frame.plan is not None and frame.key[0]:
            step = frame.next
            rest = []
            while step is not None and step.term not in rest:
                rest.append(step.term)
                step = step.next
            body = sequence_of(rest)
            code = (Struct(BRACES, (part,)) for part in (frame.trigger, frame.plan.scope.instantiate(body, frame.env)))
            means.append(detach(Struct("im", (frame.plan.label, *code, ListTerm()))))
    return list_of(means)


@search(".desire")
def desire(mind: Interpreter, goal: Term, intention: Term | None = None) -> Iterator[None]:
    """The agent has this goal, with a plan or still without."""
    yield from _search_goals(mind, goal, intention, pending=True)
    if intention is None:
        yield from mind.each(goal, [detach(each.term) for each in mind.desires.dormant()])


@search(".intend")
def intend(mind: Interpreter, goal: Term, intention: Term | None = None) -> Iterator[None]:
    """The agent has this goal and a plan for it, and has not suspended it. A second argument is the intention's id."""
    return _search_goals(mind, goal, intention, pending=False)


def _search_goals(mind: Interpreter, goal: Term, intention: Term | None, pending: bool) -> Iterator[None]:
    for each, frame in list(_goal_frames(mind, pending)):
        if pending or each.status != "suspended":
            for _ in mind.each(goal, [detach(frame.literal)]):
                if intention is None:
                    yield
                else:
                    yield from mind.each(intention, [float(each.id)])


@search(".intention")
def intention(
    mind: Interpreter, number: Term, state: Term, stack: Term | None = None, current: Term | None = None
) -> Iterator[None]:
    """Each intention's id, state and stack of `im(Label, Event, Rest, _)`. With `current`, only the caller's."""
    for each in list(mind.agenda.intentions.values()):
        if (each is mind.current or not current) and (each.top.parent or not each.is_event):
            found = ListTerm((float(each.id), Struct(each.status), Var() if stack is None else _stack(each)))
            yield from mind.each(ListTerm((number, state, Var() if stack is None else stack)), [found])


@test(".current_intention")
def current_intention(mind: Interpreter, result: Term) -> bool:
    """The caller, as `intention(Id, Stack)`."""
    return mind.current is not None and mind.unify(result, _describe(mind.current))


@effect(".drop_intention")
def drop_intention(mind: Interpreter, goal: Term | None = None) -> None:
    """Drop each intention that has a plan for this goal, or the caller's. No failure plan runs."""
    targets = set(_targets(mind, goal, pending=False))
    _drop(mind, ".drop_intention", lambda each: each in targets)


@effect(".drop_desire")
def drop_desire(mind: Interpreter, goal: Term | None = None) -> None:
    """Drop each intention and event that has this goal, or the caller's."""
    if goal is not None:
        for desired in mind.desires.matching(goal):
            desired.drop("dropped by .drop_desire")
    targets = set(_targets(mind, goal))
    _drop(mind, ".drop_desire", lambda each: each in targets)


@effect(".drop_future_intention")
def drop_future_intention(mind: Interpreter, goal: Term) -> None:
    """Drop each intention whose plans have this goal still ahead of them."""

    def is_ahead(frame: Frame) -> bool:
        step = frame.next
        seen = []
        while frame.plan is not None and step is not None and step not in seen:
            statement = as_literal(detach(frame.plan.scope.instantiate(step.term, frame.env)))
            if statement.name in ("!_", "!!_") and mind.could_unify(goal, statement.args[0]):
                return True
            seen.append(step)
            step = step.next
        return False

    _drop(mind, ".drop_future_intention", lambda each: any(map(is_ahead, each.frames())))


@effect(".drop_event")
def drop_event(mind: Interpreter, event: Term) -> None:
    """Drop the queued events that match a goal, or an event such as `{+b}`."""
    trigger = Struct(ACHIEVE, (event,))
    if isinstance(event, Struct) and event.name == BRACES:
        trigger = as_trigger(event)
    _drop(mind, ".drop_event", lambda each: each.is_event and mind.could_unify(trigger, each.top.trigger))


@effect(".drop_all_events")
def drop_all_events(mind: Interpreter) -> None:
    """Drop every queued event."""
    _drop(mind, ".drop_all_events", lambda each: each.is_event)


@effect(".drop_all_intentions")
def drop_all_intentions(mind: Interpreter) -> None:
    """Drop every intention but the caller's, and what `.at` has scheduled."""
    mind.cancel_scheduled()
    own = caller(mind).root
    _drop(mind, ".drop_all_intentions", lambda each: each.root is not own and not (each.is_event and each.depth == 1))


@effect(".drop_all_desires")
def drop_all_desires(mind: Interpreter) -> None:
    """Drop every desire, event and intention but the caller's, and what `.at` has scheduled."""
    mind.cancel_scheduled()
    own = caller(mind).root
    mind.desires.drop_all(Failure("dropped by .drop_all_desires", "dropped"), sparing=own)
    _drop(mind, ".drop_all_desires", lambda each: each.root is not own)


@effect(".succeed_goal")
def succeed_goal(mind: Interpreter, goal: Term) -> None:
    """End the goal as achieved, so that its caller carries on."""
    for each, frame in _pursuing(mind, goal).items():
        outcomes.cut_back(mind, each, frame)
        frame.next = None


@effect(".fail_goal")
def fail_goal(mind: Interpreter, goal: Term) -> None:
    """End the goal as failed, so that its failure plan runs."""
    statement = caller(mind).step.term
    for each, frame in _pursuing(mind, goal).items():
        outcomes.cut_back(mind, each, frame)
        failure = Failure(f"{show(frame.literal.bare())} was failed by .fail_goal", "fail_goal")
        if frame.next is CHOOSE or not each.held:
            outcomes.fail(mind, each, failure, statement)
        else:
            frame.next = Raise(failure, statement)


@effect(".suspend")
def suspend(mind: Interpreter, goal: Term | None = None) -> None:
    """Pause each intention that has this goal, or the caller's."""
    if goal is not None:
        for desired in mind.desires.matching(goal):
            desired.suspend("suspended by .suspend")
    for each in _targets(mind, goal):
        goals.suspend(mind, each.root, "suspended by .suspend")


@effect(".resume")
def resume(mind: Interpreter, goal: Term) -> None:
    """Let each suspended intention that has this goal go on."""
    for desired in mind.desires.matching(goal):
        desired.resume()
    for each in _pursuing(mind, goal):
        goals.resume(mind, each.root)


@search(".suspended")
def suspended(mind: Interpreter, goal: Term, reason: Term) -> Iterator[None]:
    """The goal is held up: by `wait(...)`, `action(...)`, `join`, or plain `suspended`."""
    for each, frame in list(_goal_frames(mind, pending=True)):
        if each.wait or each.held & (SUSPENDED | OUTRANKED):
            found = ListTerm((frame.literal, each.wait.reason if each.wait else Struct("suspended")))
            yield from mind.each(ListTerm((goal, reason)), [detach(found)])


@test(".fail")
def fail(mind: Interpreter, *annots: Term) -> bool:
    """Fail. The arguments annotate the failure, and `error(Id)` and `error_msg(Text)` replace the usual ones."""
    if not annots:
        return False
    given = Struct("", (), ListTerm(annots))
    error = given.annotation("error")
    message = given.annotation("error_msg")
    others = tuple(detach(annot) for annot in annots if getattr(annot, "name", "") not in ("error", "error_msg"))
    if error is None:
        error_id = "ia_failed"
    elif isinstance(error, Struct):
        error_id = error.name
    else:
        error_id = text_of(error)
    raise Failure(".fail was called" if message is None else text_of(message), error_id, others)


@effect(".stopMAS")
def stop(mind: Interpreter, delay: Term = 0.0, exit_code: Term = 0.0) -> None:
    """Stop every agent, now or after some milliseconds."""

    code = int(as_number(exit_code))

    def halt() -> None:
        mind.stopped = True
        mind.alert = True
        mind.exit_code = code

    if isinstance(delay, float) and delay > 0:
        mind.clock.after(delay / 1000, halt)
    else:
        halt()


@test(".my_name")
def my_name(mind: Interpreter, name: Term) -> bool:
    """The agent's name."""
    return mind.unify(name, Struct(mind.name))
