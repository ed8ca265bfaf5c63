"""Looking at terms and taking them apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from musher.bdi.runtime.builtin_registry import as_items, search, test, wrong
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.stdlib.lists import list_of
from musher.bdi.syntax.printing import text_of
from musher.bdi.syntax.provenance import map_literals, with_nested_source, without_sources
from musher.bdi.syntax.terms import (
    BRACES,
    FALSE,
    PLAN,
    RULE,
    TRUE,
    Collection,
    ListTerm,
    Struct,
    Term,
    Var,
    annotation_set,
    is_ground,
    join_name,
    split_name,
)
from musher.bdi.syntax.unification import as_literal, detach


def _is_code(term: Term, kind: str) -> bool:
    return isinstance(term, Struct) and term.name == BRACES and getattr(term.args[0], "name", "") == kind


def _is_atom(term: Term) -> bool:
    return isinstance(term, Struct) and not term.args and not term.annots and not split_name(term.name)[1]


_TYPES: dict[str, Callable[[Term], bool]] = {
    "number": lambda term: isinstance(term, float),
    "atom": _is_atom,
    "literal": lambda term: isinstance(term, Struct) and term.name != BRACES,
    "string": lambda term: isinstance(term, str),
    "list": lambda term: isinstance(term, ListTerm),
    "set": lambda term: isinstance(term, Collection) and term.kind == "set",
    "map": lambda term: isinstance(term, Collection) and term.kind == "map",
    "queue": lambda term: isinstance(term, Collection) and term.kind.endswith("queue"),
    "rule": lambda term: _is_code(term, RULE),
    "plan": lambda term: _is_code(term, PLAN),
    "structure": lambda term: isinstance(term, Struct | ListTerm),
    "ground": is_ground,
    "free": lambda term: isinstance(term, Var),
}


def _declare_type_test(name: str) -> None:
    def has_type(mind: Mind, term: Term) -> bool:
        return _TYPES[name](term)

    has_type.__doc__ = f"The term is of type `{name}`."
    test(f".{name}")(has_type)


for _name in ("number", "atom", "literal", "string", "list", "structure", "ground"):
    _declare_type_test(_name)


@search(".type")
def type_of(mind: Mind, term: Term, name: Term) -> Iterator[None]:
    """Each type the term has, the most specific first."""
    return mind.each(name, (Struct(kind) for kind, applies in _TYPES.items() if applies(term)))


@test("=..")
def decompose(mind: Mind, literal: Term, pieces: Term) -> bool:
    """A literal and its `[Functor, Arguments, Annotations]`, perhaps after a namespace; or a plan and its parts."""
    if isinstance(literal, Struct) and _is_code(literal, PLAN):
        label, trigger, context, body = as_literal(literal.args[0]).args
        return mind.unify(pieces, list_of([label, Struct(BRACES, (trigger,)), context, Struct(BRACES, (body,))]))
    if isinstance(literal, Struct):
        namespace, negated, functor = split_name(literal.name)
        plain = Struct(join_name("default", negated, functor))
        found: list[Term] = [plain, list_of(literal.args), list_of(literal.annotations)]
        wants_three = isinstance(pieces, ListTerm) and len(pieces.items) == 3 and pieces.tail is None
        if not wants_three:
            found.insert(0, Struct(namespace))
        return mind.unify(pieces, list_of(found))
    items = as_items(pieces)
    if len(items) not in (3, 4) or not isinstance(items[-3], Struct | str):
        raise wrong("[Functor, Arguments, Annotations]", pieces)
    name = items[-3].name if isinstance(items[-3], Struct) else items[-3]
    if len(items) == 4:
        name = join_name(text_of(items[0]), False, name)
    return mind.unify(literal, Struct(name, as_items(items[-2]), annotation_set(as_items(items[-1]))))


@test(".add_annot")
def add_annot(mind: Mind, term: Term, annot: Term, result: Term) -> bool:
    """The literal, or each literal of a list, with one more annotation."""
    return mind.unify(result, map_literals(term, lambda literal: literal.annotated(annot)))


@test(".add_nested_source")
def add_nested_source(mind: Mind, term: Term, source: Term, result: Term) -> bool:
    """The literal from a new source, with its earlier sources nested inside that one."""
    return mind.unify(result, with_nested_source(term, source))


@test(".remove_source_annot")
def remove_source_annot(mind: Mind, term: Term, result: Term) -> bool:
    """The literal without its sources."""
    return mind.unify(result, without_sources(term))


@test(".copy_term", ".rename_apart")
def copy_term(mind: Mind, term: Term, copy: Term) -> bool:
    """The term with new variables."""
    return mind.unify(copy, detach(term))


@test(".eval", takes_formula=True)
def evaluate(mind: Mind, result: Term, formula: Term) -> bool:
    """Result is `true` or `false`, as the formula is."""
    return mind.unify(result, TRUE if mind.query(formula).holds(mind) else FALSE)
