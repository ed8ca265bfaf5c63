"""A plan's context as the trace shows it: with the values that its variables have."""

from __future__ import annotations

from collections.abc import Callable

from musher.bdi.runtime.term_compiler import Env, Scope
from musher.bdi.syntax.printing import show, show_condition
from musher.bdi.syntax.terms import CONNECTIVES, ListTerm, OpenLiteral, Struct, Term, Var, parts, variables
from musher.bdi.syntax.unification import substitute

_HOLE = "\0"


def compile_context_text(context: Term, scope: Scope) -> Callable[[Env], str]:
    """The text between the variables is worked out once, wherever their values cannot change it."""
    found = list(variables(context))
    pieces = show_condition(substitute(context, lambda _: Var(_HOLE))).split(_HOLE)
    is_fixed = len(pieces) == len(found) + 1 and all(var in scope.slots for var in found)
    if not is_fixed or _has_variable_condition(context) or _has_open_part(context):
        return lambda env: show_condition(scope.instantiate(context, env))
    first = pieces[0]
    holes = [(scope.slots[var], var.name, after) for var, after in zip(found, pieces[1:], strict=True)]

    def fill(env: Env) -> str:
        text = first
        for slot, name, after in holes:
            value = env[slot]
            text += name if value is None else show(value)
            text += after
        return text

    return fill


def _has_variable_condition(formula: Term) -> bool:
    """Its value may be a formula, whose parentheses depend on what is round it."""
    if isinstance(formula, Struct) and formula.name in CONNECTIVES:
        return any(map(_has_variable_condition, formula.args))
    return isinstance(formula, Var)


def _has_open_part(term: Term) -> bool:
    """The value of a list's tail, or of a literal's name, merges with what is round it."""
    if isinstance(term, OpenLiteral) or (isinstance(term, ListTerm) and term.tail is not None):
        return True
    return any(map(_has_open_part, parts(term)))
