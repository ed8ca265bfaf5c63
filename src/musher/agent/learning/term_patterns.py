"""Matching terms against the patterns that a program declares, outside any running plan."""

from collections.abc import Iterator, Sequence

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
        if pattern.name == "_":
            return bindings
        known = bindings.setdefault(pattern.name, term)
        return bindings if bdi.show(known) == bdi.show(term) else None
    if isinstance(pattern, bdi.Struct) and isinstance(term, bdi.Struct) and pattern.name == term.name:
        return _match_each(pattern.args, term.args, bindings, loosely)
    if isinstance(pattern, ListTerm) and isinstance(term, ListTerm):
        return _match_each(pattern.items, term.items, bindings, loosely)
    return bindings if pattern == term else None


def _match_each(
    patterns: Sequence[bdi.Term], terms: Sequence[bdi.Term], bindings: Bindings, loosely: bool
) -> Bindings | None:
    if len(patterns) != len(terms):
        return None
    for pattern, term in zip(patterns, terms, strict=True):
        found = match(pattern, term, bindings, loosely=loosely)
        if found is None:
            return None
        bindings = found
    return bindings


def literal(goal: object) -> bdi.Struct:
    """An action's argument as a goal, without its annotations."""
    term = bdi.to_term(goal)
    if not isinstance(term, bdi.Struct):
        raise bdi.Failure(f"{goal} is no goal")
    return term.bare()


def filled(literal: bdi.Struct, bindings: Bindings) -> bdi.Struct:
    """The literal with each bound variable replaced by its value."""

    def fill(term: bdi.Term) -> bdi.Term:
        if isinstance(term, Var):
            return bindings.get(term.name, term)
        if isinstance(term, bdi.Struct):
            return filled(term, bindings)
        return term

    return bdi.Struct(literal.name, tuple(map(fill, literal.args)))


def names_in(term: bdi.Term) -> set[str]:
    """Of its variables."""
    return {variable.name for variable in variables(term)} - {"_"}


def key_of(literal: bdi.Struct) -> tuple[str, int]:
    """Its name and arity."""
    return literal.name, len(literal.args)


def conjuncts(formula: bdi.Term) -> list[bdi.Struct]:
    """The parts of `a & b & c`."""
    if not isinstance(formula, bdi.Struct) or formula.name == "true":
        return []
    if formula.name == "&":
        return [each for part in formula.args for each in conjuncts(part)]
    return [formula]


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
            if match(pattern, found) is not None:
                yield found
