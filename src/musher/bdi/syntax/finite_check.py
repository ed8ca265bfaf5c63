"""Checks the arithmetic of a term that comes from outside a program, before an agent is given it."""

from __future__ import annotations

import math

from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show
from musher.bdi.syntax.terms import BRACES, ListTerm, Struct, Term
from musher.bdi.syntax.unification import resolve


def require_finite(term: Term) -> None:
    """Raises Failure if any part of the term has no value, or is infinite or NaN."""
    try:
        _require_finite(term)
    except RecursionError as error:
        raise Failure.of(error) from None


def _require_finite(term: Term) -> None:
    if isinstance(term, Struct) and term.name != BRACES:  # code is evaluated when it runs
        for part in (*term.args, *term.annotations):
            _require_finite(part)
    elif isinstance(term, ListTerm):
        for part in term.items:
            _require_finite(part)
        if term.tail is not None:
            _require_finite(term.tail)
    value = resolve(term)
    if isinstance(value, float) and not math.isfinite(value):
        subject = "a number in it" if isinstance(term, float) else show(term)
        raise Failure(f"{subject} has no finite value", "arithmetic_error")
