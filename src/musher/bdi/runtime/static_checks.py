"""Mistakes that can be found without running a program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from musher.bdi.runtime.actions import Action, Actions
from musher.bdi.runtime.builtin_registry import BUILTINS, Builtin
from musher.bdi.runtime.queries import AGENT_FUNCTIONS
from musher.bdi.syntax import arithmetic
from musher.bdi.syntax.lexer import tokenize
from musher.bdi.syntax.program import Program
from musher.bdi.syntax.source_text import NOWHERE, Source, Span
from musher.bdi.syntax.terms import (
    BRACES,
    CONNECTIVES,
    PLAN,
    PREFIXED,
    RELATIONS,
    RULE,
    SEQUENCE,
    Struct,
    Term,
    parts,
    variables,
)

_BLOCKS = (SEQUENCE, "|&|", "|||")
_POSTS_A_GOAL = {".pursue": 0, ".adopt": 0, ".maintain": 1}  # and at which argument


@dataclass(frozen=True)
class Finding:
    """`kind` is no_plan, unknown_action, wrong_arity or singleton. Only the last is harmless at run time."""

    kind: str
    message: str
    file: str
    line: int
    column: int
    text: str = field(repr=False)  # the message with its place, source line and caret
    goal: str = ""  # for no_plan: the goal's name and arity, such as visit/1

    def __str__(self) -> str:
        return self.text


def check(program: Program, actions: Actions | None = None) -> list[Finding]:
    """Find goals with no plan, unknown actions or functions, wrong arities and variables used once, in order."""
    checker = _Checker(program, Actions() if actions is None else actions)
    findings = [finding for goal in program.goals for finding in checker.goal(goal)]
    for clause in (*program.plans, *program.beliefs):
        if clause.name == PLAN:
            findings += [*checker.condition(clause.args[2]), *checker.body(clause.args[3]), *_singletons(clause)]
        elif clause.name == RULE:
            findings += [*checker.condition(clause.args[1]), *_singletons(clause)]
    found = set(map(_place, findings))
    for clause in (*program.goals, *program.plans, *program.beliefs):
        findings += [finding for finding in checker.mathematics(clause) if _place(finding) not in found]
    return sorted(findings, key=_place)


def _place(finding: Finding) -> tuple[str, int, int]:
    return finding.file, finding.line, finding.column


def _finding(kind: str, message: str, span: Span | None) -> Finding:
    span = span or NOWHERE
    return Finding(kind, message, span.file, span.line, span.column, span.point_at(message))


def _subterms(term: Term) -> Iterator[Struct]:
    pending = [term]
    while pending:
        term = pending.pop()
        pending.extend(parts(term))
        if isinstance(term, Struct):
            yield term


def _suggestion(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, n=1, cutoff=0.75)
    return f"; did you mean {close[0]}?" if close else ""


class _Checker:
    def __init__(self, program: Program, actions: Actions) -> None:
        self.actions = actions
        self.functions = {*arithmetic.FUNCTIONS, *AGENT_FUNCTIONS, *program.functions}
        self.arities: dict[str, set[int]] = {}
        self.handles_any_goal = False
        for plan in program.plans:
            for term in _subterms(plan):  # plans inside plans count: they may be added at run time
                if term.name == PLAN:
                    self._note_trigger(term.args[1])

    def _note_trigger(self, trigger: Term) -> None:
        if not isinstance(trigger, Struct) or trigger.name != "+!_":
            return
        head = trigger.args[0]
        if isinstance(head, Struct):
            self.arities.setdefault(head.name, set()).add(len(head.args))
        else:
            self.handles_any_goal = True

    def goal(self, goal: Term) -> Iterator[Finding]:
        if not isinstance(goal, Struct) or self.handles_any_goal:
            return
        arities = self.arities.get(goal.name)
        if arities is None:
            hint = _suggestion(goal.name, list(self.arities))
            signature = f"{goal.name}/{len(goal.args)}"
            yield replace(_finding("no_plan", f"there is no plan for !{signature}{hint}", goal.span), goal=signature)
        elif len(goal.args) not in arities:
            counts = " or ".join(map(str, sorted(arities)))
            noun = "argument" if counts == "1" else "arguments"
            message = f"the plans for !{goal.name} take {counts} {noun}, not {len(goal.args)}"
            yield _finding("wrong_arity", message, goal.span)

    def body(self, body: Term) -> Iterator[Finding]:
        if not isinstance(body, Struct) or body.name in ("true", "false"):
            return
        if body.name in _BLOCKS or body.name == BRACES:
            for statement in body.args:
                yield from self.body(statement)
        elif body.name in ("if", "for", "while", "?_"):
            yield from self.condition(body.args[0])
            for block in body.args[1:]:
                yield from self.body(block)
        elif body.name in RELATIONS or body.name in CONNECTIVES:
            yield from self.condition(body)
        elif body.name in ("!_", "!!_"):
            yield from self.goal(body.args[0])
        elif body.name not in PREFIXED:
            yield from self.call(body, in_condition=False)

    def condition(self, formula: Term) -> Iterator[Finding]:
        if not isinstance(formula, Struct):
            return
        if formula.name in CONNECTIVES:
            for operand in formula.args:
                yield from self.condition(operand)
        elif formula.name not in RELATIONS and "." in formula.name:
            yield from self.call(formula, in_condition=True)

    def mathematics(self, clause: Term) -> Iterator[Finding]:
        """An unknown function runs as a plain structure, and fails only where a number is needed."""
        for term in _subterms(clause):
            if not term.name.startswith("math."):
                continue
            name = term.name
            arity = len(term.args)
            action = self.actions.get(name)
            is_hosts = action is not None and (arity in action.arity or self.actions.is_function(name, arity))
            if (name, arity) not in self.functions and not is_hosts:
                hint = _suggestion(name, sorted({known for known, _ in self.functions} - {name}))
                yield _finding("unknown_action", f"there is no function {name}/{arity}{hint}", term.span)

    def call(self, call: Struct, in_condition: bool) -> Iterator[Finding]:
        known = BUILTINS.get(call.name) or self.actions.get(call.name)
        if known is None:
            hint = _suggestion(call.name, [*BUILTINS, *(action.name for action in self.actions)])
            yield _finding("unknown_action", f"there is no action named {call.name}{hint}", call.span)
        elif len(call.args) not in known.arity:
            yield _finding("wrong_arity", known.arity.complaint(call.name, len(call.args)), call.span)
        elif in_condition and _has_effects(known):
            yield _finding("unknown_action", f"{call.name} is an action, which a condition may not run", call.span)
        elif call.name in (".findall", ".setof", ".count"):
            yield from self.condition(call.args[-2])
        elif call.name == ".wait":
            yield from self.condition(call.args[0])
        elif call.name in _POSTS_A_GOAL:
            yield from self.goal(call.args[_POSTS_A_GOAL[call.name]])


def _has_effects(action: Builtin | Action) -> bool:
    if isinstance(action, Builtin):
        return action.changes
    return action.kind != "predicate"


def _singletons(clause: Struct) -> Iterator[Finding]:
    span = clause.span or NOWHERE
    once = [var.name for var, count in Counter(variables(clause)).items() if count == 1 and var.name[0] != "_"]
    if not once:
        return
    for token in tokenize(Source(span.text, span.file)):
        if token.kind == "variable" and token.text in once:
            place = Span(span.source, span.start + token.start, span.start + token.end)
            yield _finding("singleton", f"{token.text} is used only once; write _{token.text} if that is meant", place)
