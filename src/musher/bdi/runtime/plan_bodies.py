"""A plan's body, compiled to a graph of steps."""

from __future__ import annotations

from musher.bdi.runtime import simple_steps
from musher.bdi.runtime.builtin_registry import BUILTINS
from musher.bdi.runtime.compound_steps import Branch, Fork, ForStart, WhileStart
from musher.bdi.runtime.intentions import Frame, Intention, Step
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.term_compiler import Env, Scope, compile_term
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import BRACES, CONNECTIVES, FALSE, PLAN, RELATIONS, SEQUENCE, TRUE, Struct, Term, variables

_CONDITIONS = RELATIONS | CONNECTIVES | {".findall", ".setof", ".count"}


def compile_body(body: Term, scope: Scope, trusted: bool) -> Step | None:
    """The first step of a body, or None if it is empty."""
    start = Step()
    _BodyCompiler(scope, trusted).block(body, [start])
    return start.next


class _BodyCompiler:
    """Each method hangs its steps on the loose ends it is given, and returns the new loose ends."""

    def __init__(self, scope: Scope, trusted: bool) -> None:
        self.scope = scope
        self.trusted = trusted

    def block(self, body: Term, ends: list[Step]) -> list[Step]:
        if body == TRUE:
            return ends
        if not isinstance(body, Struct):
            return _link(ends, VariableStatement(body, self.scope, self.trusted), Struct(BRACES, (body,)))
        match body.name, body.args:
            case name, statements if name in (SEQUENCE, BRACES):
                for statement in statements:
                    ends = self.block(statement, ends)
                return ends
            case "if", [condition, then, otherwise]:
                branch = Branch(body, condition, self.scope)
                _link(ends, branch, body)
                return [*self.block(then, [branch.then]), *self.block(otherwise, [branch])]
            case "for" | "while" as kind, [condition, inner]:
                loop_start = ForStart if kind == "for" else WhileStart
                start = loop_start(body, condition, self.scope)
                _link(ends, start, body)
                filled = set(self.scope.filled)
                _link(self.block(inner, [start.loop.body]), start.loop, body)
                self.scope.filled = filled
                return [start.loop]
            case "|&|" | "|||", branches:
                fork = Fork(body, self.scope)
                fork.branches = [compile_body(branch, self.scope, self.trusted) for branch in branches]
                return _link(ends, fork, body)
        return _link(ends, self._simple(body), body)

    def _simple(self, statement: Struct) -> Step:
        scope = self.scope
        trusted = self.trusted
        match statement.name, statement.args:
            case "+_" | "+<_" | "+>_" as operator, [Struct(name="{}", args=[Struct(name=kind)]) as plan] if (
                kind == PLAN
            ):
                position = Struct("end" if operator == "+>_" else "begin")
                return self._simple(Struct(".add_plan", (plan, Struct("self"), position)))
            case "-_", [Struct(name="{}", args=[Struct(name=kind)]) as plan] if kind == PLAN:
                return self._simple(Struct(".remove_plan", (plan,)))
            case "!_" | "!!_" as operator, [Struct() as goal] if goal.annotation("hard_deadline") is not None:
                return simple_steps.AchieveInTime(goal, scope, trusted, separate=operator == "!!_")
            case "!_" | "+!_", [goal]:
                return simple_steps.Achieve(goal, scope, trusted)
            case "!!_", [goal]:
                return simple_steps.Spawn(goal, scope, trusted)
            case "?_", [formula]:
                return simple_steps.TestGoal(formula, scope)
            case "+_" | "+<_" | "+>_" | "++_" | "-+_" as operator, [belief]:
                return simple_steps.AddBelief(operator, belief, scope, trusted)
            case "-_" | "--_" as operator, [belief]:
                return simple_steps.RemoveBelief(operator, belief, scope, trusted)
        if statement.name in _CONDITIONS or statement == FALSE:
            return simple_steps.Check(statement, scope)
        if statement.name in BUILTINS:
            return simple_steps.RunBuiltin(statement, scope, trusted)
        return simple_steps.RunHostAction(statement, scope)


def _link(ends: list[Step], step: Step, term: Struct) -> list[Step]:
    step.term = term
    for end in ends:
        end.next = step
    return [step]


class VariableStatement(Step):
    """A variable as a statement: its value is compiled and run in place."""

    def __init__(self, term: Term, scope: Scope, trusted: bool) -> None:
        self.build = compile_term(term, scope)
        self.trusted = trusted

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        body = self.build(frame.env, mind)
        if not isinstance(body, Struct):
            raise Failure(f"expected a statement, got {body!r}", "body_var_without_value")
        scope = Scope(mind.functions)
        free = list(dict.fromkeys(variables(body)))
        for var in free:
            scope.slot(var)
        scope.filled.update(free)
        first = compile_body(body, scope, self.trusted)
        env: Env = [None] * len(scope.slots)
        env[: len(free)] = free
        intention.top = frame.inline(first, env, frame)
        intention.depth += 1
