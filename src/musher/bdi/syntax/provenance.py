"""Where a belief or goal comes from: its `source(...)` annotations."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from musher.bdi.syntax.terms import BRACES, FROM_SELF, SELF, ListTerm, Struct, Term, annotation_set
from musher.bdi.syntax.unification import make_list

MODEL = "model"
"""The source that is never trusted: `source(model)`, or `source(model(Name))`."""


def is_source(annot: Term) -> bool:
    """Whether the annotation is `source(_)`."""
    return isinstance(annot, Struct) and annot.name == "source" and len(annot.args) == 1


def from_model(literal: Term) -> bool:
    """Whether the literal names a model among its sources."""
    annots = getattr(literal, "annots", None)
    if annots is not None and annots is not FROM_SELF:
        for annot in annots.items:
            if isinstance(annot, Struct) and annot.name == "source" and annot.args:
                source = annot.args[0]
                if isinstance(source, Struct) and source.name == MODEL:
                    return True
    return False


def with_source(literal: Struct, source: Term) -> Struct:
    """The literal, given this source unless it names its own."""
    if literal.annots is None and source is SELF:
        return Struct(literal.name, literal.args, FROM_SELF, literal.span)
    if any(map(is_source, literal.annotations)):
        return literal
    return literal.annotated(Struct("source", (source,)))


def from_source(literal: Struct, source: Term) -> Struct:
    """The literal with this source and no other, whatever it names."""
    if literal.annots is None:
        return Struct(literal.name, literal.args, only_source(source))
    others = (annot for annot in literal.annotations if not is_source(annot))
    return Struct(literal.name, literal.args, annotation_set((*others, Struct("source", (source,)))))


@lru_cache(maxsize=256)
def only_source(source: Term) -> ListTerm:
    """The annotations `[source(Source)]`, shared among all who ask for them."""
    if source == SELF:
        return FROM_SELF
    return make_list((Struct("source", (source,)),), None)


def as_claim(literal: Struct) -> Struct:
    """The literal with the model as its only source."""
    return from_source(literal, Struct(MODEL))


def sources_of(literal: Struct) -> ListTerm:
    """The literal's `source(_)` annotations."""
    return ListTerm(tuple(filter(is_source, literal.annotations)))


def map_literals(term: Term, change: Callable[[Struct], Struct]) -> Term:
    """Change a literal, or each literal of a list. Code in braces stays as it is."""
    if isinstance(term, ListTerm):
        return make_list(tuple(map_literals(item, change) for item in term.items), None)
    if isinstance(term, Struct) and term.name != BRACES:
        return change(term)
    return term


def without_sources(term: Term) -> Term:
    """A literal, or each literal of a list, without its `source(_)` annotations."""

    def strip(literal: Struct) -> Struct:
        kept = (annot for annot in literal.annotations if not is_source(annot))
        return Struct(literal.name, literal.args, annotation_set(kept))

    return map_literals(term, strip)


def with_nested_source(term: Term, source: Term) -> Term:
    """`p[source(a)]` from b is `p[source(b)[source(a)]]`."""

    def nest(literal: Struct) -> Struct:
        earlier = [annot for annot in literal.annotations if is_source(annot)]
        others = [annot for annot in literal.annotations if annot not in earlier]
        nested = Struct("source", (source,), annotation_set(earlier))
        return Struct(literal.name, literal.args, annotation_set((*others, nested)))

    return map_literals(term, nest)
