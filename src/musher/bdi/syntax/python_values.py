"""Python values to terms and back. A string is always data: nothing here parses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

from musher.bdi.syntax.terms import (
    FALSE,
    TRUE,
    Collection,
    ListTerm,
    OpenLiteral,
    Struct,
    Term,
    Var,
    annotation_set,
    order,
)
from musher.bdi.syntax.unification import resolve

_NUMBERS = (float, int, Real)  # the concrete types first: asking the abstract one is slow


class Atom(str):
    """A string that stands for an atom: `Atom("dock")` is `dock`, where `"dock"` is a string."""

    __slots__ = ()


def to_term(value: object) -> Term:
    """Convert a number, string, `Atom`, boolean or sequence. None becomes a free variable."""
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if isinstance(value, _NUMBERS):
        return float(value)
    if isinstance(value, Atom):
        return Struct(str(value))
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Struct | ListTerm | Var | OpenLiteral | Collection):
        return value
    if value is None:
        return Var()
    if isinstance(value, Set):
        return ListTerm(tuple(sorted(map(to_term, value), key=order)))
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        return ListTerm(tuple(map(to_term, value)))
    raise TypeError(f"expected a number, string, Atom, boolean, sequence or term, got {type(value).__name__}")


def to_python(term: Term) -> Any:
    """The inverse of `to_term`. Numbers are floats, and a structure with arguments stays a `Struct`."""
    term = resolve(term)
    if isinstance(term, Struct) and not term.args and not term.annots:
        if term in (TRUE, FALSE):
            return term == TRUE
        return Atom(term.name)
    if isinstance(term, ListTerm) and term.tail is None:
        return [to_python(item) for item in term.items]
    return None if isinstance(term, Var) else term


def struct(name: str, /, *args: object, **annots: object) -> Struct:
    """Build a literal: `struct("at", 1, Atom("dock"), by="lidar")` is `at(1,dock)[by("lidar")]`."""
    annotations = None
    if annots:
        annotations = annotation_set(Struct(key, (to_term(value),)) for key, value in annots.items())
    return Struct(str(name), tuple(map(to_term, args)), annotations)
