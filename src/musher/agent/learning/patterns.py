"""Matching terms against the patterns that a program declares, outside any running plan."""

from collections.abc import Iterator

from musher import bdi
from musher.bdi import ListTerm, Var, variables

Bindings = dict[str, bdi.Term]


def match(
    pattern: bdi.Term, term: bdi.Term, bindings: Bindings | None = None, *, loosely: bool = False
) -> Bindings | None:
    """Only the pattern's variables are bound. With `loosely`, one in the term matches anything too."""
    bindings = dict(bindings or {})
    if loosely and isinstance(term, Var):
        return bindings
    if isinstance(pattern, Var):
        known = term if pattern.name == "_" else bindings.setdefault(pattern.name, term)
        return bindings if bdi.show(known) == bdi.show(term) else None
    if isinstance(pattern, bdi.Struct) and isinstance(term, bdi.Struct) and pattern.name == term.name:
        parts, others = pattern.args, term.args
    elif isinstance(pattern, ListTerm) and isinstance(term, ListTerm):
        parts, others = pattern.items, term.items
    else:
        return bindings if pattern == term else None
    found: Bindings | None = bindings if len(parts) == len(others) else None
    for part, other in zip(parts, others, strict=False):
        found = None if found is None else match(part, other, found, loosely=loosely)
    return found


def filled(literal: bdi.Struct, bindings: Bindings) -> bdi.Struct:
    def fill(term: bdi.Term) -> bdi.Term:
        if isinstance(term, Var):
            return bindings.get(term.name, term)
        return filled(term, bindings) if isinstance(term, bdi.Struct) else term

    return bdi.Struct(literal.name, tuple(map(fill, literal.args)))


def names_in(term: bdi.Term) -> set[str]:
    return {variable.name for variable in variables(term)} - {"_"}


def key_of(literal: bdi.Struct) -> tuple[str, int]:
    return literal.name, len(literal.args)


def conjuncts(formula: bdi.Term) -> list[bdi.Struct]:
    if not isinstance(formula, bdi.Struct) or formula.name == "true":
        return []
    return [each for part in formula.args for each in conjuncts(part)] if formula.name == "&" else [formula]


def instances(agent: bdi.Agent, pattern: bdi.Struct) -> Iterator[bdi.Struct]:
    """What the agent believes of that shape, by trusted facts or by rules."""
    named = bdi.Struct(
        pattern.name,
        tuple(Var(f"V{index}") if isinstance(each, Var) else each for index, each in enumerate(pattern.args)),
    )
    try:
        solutions = agent.query(named)
    except bdi.Failure:
        return
    for solution in solutions:
        if None not in solution.values():
            found = filled(named, {name: bdi.to_term(value) for name, value in solution.items()})
            yield from [found] if match(pattern, found) is not None else []
