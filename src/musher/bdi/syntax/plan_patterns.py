"""Plan patterns for declarative goals: `{ begin bc(at(X)) } ...plans... { end }` rewrites the plans inside."""

from __future__ import annotations

from musher.bdi.syntax.errors import AgentSpeakError
from musher.bdi.syntax.parser import Parser
from musher.bdi.syntax.source_text import NOWHERE, Source
from musher.bdi.syntax.terms import PLAN, SEQUENCE, TRUE, Struct, Term, Var
from musher.bdi.syntax.unification import as_literal, substitute, undo, unify

PATTERNS = frozenset({"dg", "bdg", "ebdg", "bc", "smc", "rc", "omc", "mg"})


def expand(directive: Struct, plans: list[Struct]) -> list[Struct]:
    """The plans that a pattern makes of those it encloses."""
    span = directive.span or NOWHERE

    def write(*templates: str) -> list[Struct]:
        """Plans in which A, B and C stand for the directive's arguments."""
        arguments = dict(zip("ABC", directive.args, strict=False))
        written = (Parser(Source(template, span.file)).plan() for template in templates)
        filled = (as_literal(substitute(plan, lambda var: arguments.get(var.name, var))) for plan in written)
        return [Struct(PLAN, plan.args, None, span) for plan in filled]

    def within(pattern: str) -> list[Struct]:
        return expand(Struct(pattern, directive.args[:1], None, span), plans)

    match directive.name, directive.args:
        case "dg", [Struct() as goal]:
            return [*write("+!A : A"), *_tested(plans, goal, once=False), *write("+A <- .succeed_goal(A)")]
        case "bdg", [Struct()]:
            return within("dg") + write("-!A <- !A")
        case "ebdg", [Struct() as goal]:
            forget = ".abolish(tried__(_, A))"
            after = write("-!A <- !A", f"+A <- {forget}; .succeed_goal(A)", f"-A <- {forget}")
            return [*write("+!A : A"), *_tested(plans, goal, once=True), *after]
        case "bc", [Struct()]:
            return within("bdg") + write("+!A <- !A")
        case "bc", [Struct(), Struct() as inner]:
            return expand(inner, plans) + write("+!A <- !A")
        case "smc", [Struct(), Struct()]:
            return within("bc") + write("+B <- .fail_goal(A)")
        case "rc", [Struct(), Struct()]:
            return within("bc") + write("-B <- .succeed_goal(A)")
        case "omc", [Struct(), Struct(), Struct()]:
            return within("bc") + write("+B <- .fail_goal(A)", "-C <- .succeed_goal(A)")
        case "mg", [Struct()]:
            return within("bc") + write("-A <- !A")
        case "mg", [Struct(), Struct() as inner]:
            return expand(inner, plans) + write("-A <- !A")
    raise AgentSpeakError(f"unknown pattern, or wrong arguments: {directive}", span)


def _tested(plans: list[Struct], goal: Struct, once: bool) -> list[Struct]:
    """End each plan for the goal with a test of the goal. With `once`, each is also tried only once."""
    rewritten = []
    for number, plan in enumerate(plans):
        label, trigger, context, body = plan.args
        head = as_literal(trigger).args[0]
        if as_literal(trigger).name == "+!_" and _overlap(head, goal):
            body = Struct(SEQUENCE, (body, Struct("?_", (head,), None, plan.span)))
            if once:
                tried = Struct("tried__", (float(number), head))
                untried = Struct("not", (tried,))
                context = untried if context == TRUE else Struct("&", (untried, context))
                body = Struct(SEQUENCE, (Struct("+_", (tried,), None, plan.span), body))
        rewritten.append(Struct(PLAN, (label, trigger, context, body), None, plan.span))
    return rewritten


def _overlap(a: Term, b: Term) -> bool:
    trail: list[Var] = []
    unified = unify(a, b, trail)
    undo(trail, 0)
    return unified
