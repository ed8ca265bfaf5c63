"""The simple statements of a plan's body, one class each."""

from __future__ import annotations

from musher.bdi.runtime import belief_revision, events, outcomes
from musher.bdi.runtime.builtin_registry import BUILTINS, as_number
from musher.bdi.runtime.clock import Timer
from musher.bdi.runtime.conditions import compile_relation, compile_test
from musher.bdi.runtime.intentions import ACHIEVE, TEST, Frame, Intention, Raise, Step
from musher.bdi.runtime.interpreter import Interpreter
from musher.bdi.runtime.term_compiler import Build, Emitter, Scope, compile_arguments, compile_declaration, compile_term
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show, show_condition
from musher.bdi.syntax.provenance import as_claim, sources_of, with_source
from musher.bdi.syntax.terms import BRACES, RELATIONS, SELF, Struct, Term, Var, is_formula
from musher.bdi.syntax.unification import as_literal, detach_literal


def _compile_sourced(literal: Term, scope: Scope, trusted: bool) -> Build:
    """Build a goal or belief with its source. Whatever a model's plan says, the source is the model."""
    if trusted and isinstance(literal, Struct) and not literal.annots and literal.name != BRACES:
        emitter = Emitter(scope)
        sourced = with_source(literal, SELF)
        return emitter.finish(emitter.literal(sourced) if literal.args else emitter.term(sourced))
    build = compile_term(literal, scope)
    if trusted:
        return lambda env, mind: with_source(as_literal(build(env, mind)), SELF)
    return lambda env, mind: as_claim(as_literal(build(env, mind)))


class Achieve(Step):
    """`!goal`"""

    def __init__(self, goal: Term, scope: Scope, trusted: bool) -> None:
        self.build = _compile_sourced(goal, scope, trusted)
        self.key = (ACHIEVE, goal.name, len(goal.args)) if isinstance(goal, Struct) else None

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        goal = self.build(frame.env, mind)
        events.push(mind, intention, self.key or (ACHIEVE, goal.name, len(goal.args)), goal)


class Spawn(Step):
    """`!!goal`"""

    def __init__(self, goal: Term, scope: Scope, trusted: bool) -> None:
        self.build = _compile_sourced(goal, scope, trusted)

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        mind.post(ACHIEVE, detach_literal(self.build(frame.env, mind)))


class AchieveInTime(Step):
    """`!goal[hard_deadline(Milliseconds)]`, and the same with `!!`."""

    def __init__(self, goal: Term, scope: Scope, trusted: bool, separate: bool) -> None:
        self.build = _compile_sourced(goal, scope, trusted)
        self.separate = separate

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        goal = self.build(frame.env, mind)
        milliseconds = as_number(goal.annotation("hard_deadline"))
        marker = None  # the frame just below the goal's own, which a tail call may replace

        def expire() -> None:
            late = next((each for each in intention.frames() if each.parent is marker), None)
            if late is not None and intention.id in mind.agenda.intentions:
                outcomes.cut_back(mind, intention, late)
                late.next = Raise(Failure(f"{show(goal.bare())} missed its deadline", "deadline_reached"), self.term)

        timer = mind.clock.after(milliseconds / 1000, expire)
        if self.separate:
            intention = mind.post(ACHIEVE, detach_literal(goal))
        else:
            marker = intention.top = frame.inline(_Cancel(timer), frame.env, frame)
            intention.depth += 1
            events.push(mind, intention, (ACHIEVE, goal.name, len(goal.args)), goal)


class _Cancel(Step):
    def __init__(self, timer: Timer) -> None:
        self.timer = timer

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        self.timer.cancel()


class TestGoal(Step):
    """`?formula`: ask the beliefs, and then the `+?` plans."""

    def __init__(self, formula: Term, scope: Scope) -> None:
        self.declare = compile_declaration([formula], scope)
        self.holds = compile_test(formula, scope)
        self.build = compile_term(formula, scope)

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        self.declare(frame.env, mind)
        if self.holds(frame.env, mind):
            return
        goal = self.build(frame.env, mind)
        if isinstance(goal, Struct) and not is_formula(goal):
            key = TEST, goal.name, len(goal.args)
            if mind.plans[key].all or mind.plans["-?_", goal.name, len(goal.args)].all:
                events.push(mind, intention, key, goal)
                return
        raise Failure(f"{show_condition(goal)} is not believed", "test_goal_failed")


class AddBelief(Step):
    """`+b`, `+>b` (found last), `++b` (handled in a new intention) and `-+b` (replaces)."""

    def __init__(self, operator: str, belief: Term, scope: Scope, trusted: bool) -> None:
        self.build = _compile_sourced(belief, scope, trusted)
        self.last = operator == "+>_"
        self.separate = operator == "++_"
        self.replaces = operator == "-+_"

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        literal = self.build(frame.env, mind)
        if self.replaces:
            belief_revision.remove(mind, Struct(literal.name, tuple(Var() for _ in literal.args), sources_of(literal)))
        belief_revision.add(mind, literal, None if self.separate else intention, self.last)


class RemoveBelief(Step):
    """`-b`, and `--b` (handled in a new intention)."""

    def __init__(self, operator: str, belief: Term, scope: Scope, trusted: bool) -> None:
        self.build = _compile_sourced(belief, scope, trusted)
        self.separate = operator == "--_"

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        belief_revision.remove(mind, self.build(frame.env, mind), None if self.separate else intention)


class Check(Step):
    """A formula as a statement, such as `X = Y + 1` or `X < 5`."""

    def __init__(self, formula: Struct, scope: Scope) -> None:
        is_relation = formula.name in RELATIONS and len(formula.args) == 2
        if is_relation:
            self.holds = compile_relation(formula, scope)
        else:
            self.holds = compile_test(formula, scope)
        self.scope = scope

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        if not self.holds(frame.env, mind):
            text = show_condition(self.scope.instantiate(self.term, frame.env))
            error = "ia_failed" if self.term.name[0] == "." else "constraint_failed"
            raise Failure(f"{text} is false", error)


class RunBuiltin(Step):
    """An action of the standard library."""

    def __init__(self, call: Struct, scope: Scope, trusted: bool) -> None:
        builtin = BUILTINS[call.name]
        emitter = Emitter(scope)
        self.build = emitter.finish(emitter.terms(call.args, evaluate=not builtin.takes_formula))
        self.function = builtin.for_body(len(call.args), trusted)

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        intention.step = self
        args = self.build(frame.env, mind)
        if self.function(mind, *args) is False:
            raise Failure(f"{Struct(self.term.name, args)!r} failed", "ia_failed")


class RunHostAction(Step):
    """An action or predicate of the host."""

    def __init__(self, call: Struct, scope: Scope) -> None:
        self.build = compile_arguments(call.args, scope)

    def run(self, mind: Interpreter, intention: Intention, frame: Frame) -> None:
        intention.step = self
        mind.actions.perform(Struct(self.term.name, self.build(frame.env, mind)), mind, intention)
