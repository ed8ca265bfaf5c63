"""Binding variables and reading them back.

Bindings are made in place and logged on a trail, so that backtracking is popping the trail.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import is_
from typing import TypeAlias

from musher.bdi.syntax.arithmetic import FUNCTIONS, calculate
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import (
    BRACES,
    SEQUENCE,
    TRUE,
    ListTerm,
    OpenLiteral,
    Struct,
    Term,
    Var,
    annotation_set,
    join_name,
    parts,
    sequence_of,
    split_name,
)

Trail: TypeAlias = list[Var]

_SCALARS = (float, str)
_FUNCTION_NAMES = frozenset(name for name, _ in FUNCTIONS)


def undo(trail: Trail, mark: int) -> None:
    """Free the variables that were bound since the trail had the length `mark`."""
    while len(trail) > mark:
        trail.pop().value = None


def resolve(term: Term) -> Term:
    """The term with its bound variables replaced and its arithmetic done. Free at once for a known ground term."""
    while isinstance(term, Var):
        if term.value is None:
            return term
        term = term.value
    if isinstance(term, Struct):
        return term if term.ground else _resolve_struct(term)
    if isinstance(term, ListTerm):
        return term if term.ground else make_list(term.items, term.tail)
    if isinstance(term, OpenLiteral):
        return make_literal(term.base, term.annots, term.negated, term.namespace)
    return term


def _resolve_struct(term: Struct) -> Term:
    if term.name == BRACES:
        return substitute(term, lambda var: var)  # code is evaluated when it runs
    if _all_ground(term.args) and term.name not in _FUNCTION_NAMES and (term.annots is None or term.annots.ground):
        term.ground = True
        return term
    args = tuple(map(resolve, term.args))
    if (term.name, len(args)) in FUNCTIONS:
        return calculate(term.name, *args)
    annots = term.annots and _as_annots(resolve(term.annots))
    if annots is not term.annots or not all(map(is_, args, term.args)):
        term = Struct(term.name, args, annots, term.span)
    term.ground = _all_ground(args) and (annots is None or annots.ground)
    return term


def _all_ground(resolved: tuple[Term, ...]) -> bool:
    for term in resolved:  # noqa: SIM110 (three times as fast as all() on this hot path)
        if not (isinstance(term, _SCALARS) or getattr(term, "ground", False)):
            return False
    return True


def _as_annots(term: Term) -> ListTerm | None:
    if isinstance(term, ListTerm) and (term.items or term.tail is not None):
        return term
    return None


def make_list(items: tuple[Term, ...], tail: Term | None) -> ListTerm:
    """`[items | tail]`, resolved and flat."""
    heads = list(map(resolve, items))
    while tail is not None:
        if isinstance(tail, Var) and tail.value is not None:
            tail = tail.value
        elif isinstance(tail, ListTerm) and tail.ground:
            items = tuple(heads)
            return ListTerm(items + tail.items, None, _all_ground(items))
        elif isinstance(tail, ListTerm):
            heads.extend(map(resolve, tail.items))
            tail = tail.tail
        else:
            break
    items = tuple(heads)
    return ListTerm(items, tail, tail is None and _all_ground(items))


def make_literal(base: Term, annots: ListTerm | None, negated: bool, namespace: Term | None) -> Term:
    """`namespace::~base[annots]`, closed as far as its variables are bound."""
    base = resolve(base)
    annots = annots and _as_annots(resolve(annots))
    if namespace is not None:
        namespace = resolve(namespace)
    if isinstance(base, Var | OpenLiteral) or isinstance(namespace, Var):
        return OpenLiteral(base, annots, negated, namespace)
    if not isinstance(base, Struct):
        return base
    space, was_negated, functor = split_name(base.name)
    if isinstance(namespace, Struct):
        space = namespace.name
    name = join_name(space, negated != was_negated, functor)
    merged = base.annots
    if annots:
        merged = annotation_set((*base.annotations, *annots.items), annots.tail)
    return Struct(name, base.args, merged)


def substitute(term: Term, replace: Callable[[Var], Term]) -> Term:
    """The term with each free variable replaced. Nothing is evaluated."""
    if isinstance(term, Var):
        return replace(term) if term.value is None else substitute(term.value, replace)
    if isinstance(term, Struct) and not term.ground:
        args = tuple(substitute(arg, replace) for arg in term.args)
        return Struct(term.name, args, term.annots and _as_annots(substitute(term.annots, replace)), term.span)
    if isinstance(term, ListTerm) and not term.ground:
        items = tuple(substitute(item, replace) for item in term.items)
        tail = None if term.tail is None else substitute(term.tail, replace)
        if isinstance(tail, ListTerm):
            return ListTerm(items + tail.items, tail.tail)
        return ListTerm(items, tail)
    if isinstance(term, OpenLiteral):
        annots = term.annots and _as_annots(substitute(term.annots, replace))
        namespace = None if term.namespace is None else substitute(term.namespace, replace)
        return OpenLiteral(substitute(term.base, replace), annots, term.negated, namespace)
    return term


def detach(term: Term) -> Term:
    """A resolved copy that shares no variable with the original."""
    term = resolve(term)
    if isinstance(term, _SCALARS) or getattr(term, "ground", False):
        return term
    copies: dict[Var, Var] = {}
    return substitute(term, lambda var: copies.setdefault(var, Var(var.name)))


def detach_literal(term: Struct) -> Struct:
    """`detach` for a literal, which is quick when it is ground."""
    if term.ground:
        return term
    resolved = _resolve_struct(term)
    if isinstance(resolved, Struct) and resolved.ground:
        return resolved
    return as_literal(detach(resolved))


def as_literal(term: Term) -> Struct:
    """The term as a literal, or raise `Failure`."""
    if not isinstance(term, Struct):
        raise Failure(f"expected a literal, got {term!r}", "wrong_arguments")
    return term


def unify(a: Term, b: Term, trail: Trail) -> bool:
    """Make two terms equal, except that `a` may have fewer annotations. After False, the caller undoes the trail."""
    while isinstance(a, Var) and a.value is not None:
        a = a.value
    while isinstance(b, Var) and b.value is not None:
        b = b.value
    if a is b:
        return True
    if isinstance(a, Var):
        return _bind(a, b, trail)
    if isinstance(b, Var):
        return _bind(b, a, trail)
    if isinstance(a, Struct) and isinstance(b, Struct):
        if a.name != b.name:
            return False
        if a.name == BRACES:
            return _unify_code(a.args[0], b.args[0], trail)
        if not unify_all(a.args, b.args, trail):
            return False
        if b.annots is not None and b.annots.tail is not None:
            a, b = b, a  # the side with a tail is the pattern
        return a.annots is None or has_annots(a.annots, b.annotations, trail)
    if isinstance(a, ListTerm) and isinstance(b, ListTerm):
        return _unify_lists(a, b, trail)
    if isinstance(a, OpenLiteral):
        return _unify_open(a, b, trail)
    if isinstance(b, OpenLiteral):
        return _unify_open(b, a, trail)
    return a == b


def unify_all(these: tuple[Term, ...], those: tuple[Term, ...], trail: Trail) -> bool:
    """Unify two tuples pair by pair. After False, the caller undoes the trail."""
    if len(these) != len(those):
        return False
    for index, this in enumerate(these):  # noqa: SIM110 (twice as fast as all() on this hot path)
        if not unify(this, those[index], trail):
            return False
    return True


def _bind(var: Var, value: Term, trail: Trail) -> bool:
    if not isinstance(value, _SCALARS) and not getattr(value, "ground", False) and _occurs(var, value):
        return False
    var.value = value
    trail.append(var)
    return True


def _occurs(var: Var, term: Term) -> bool:
    pending = [term]
    while pending:
        term = pending.pop()
        if term is var:
            return True
        if isinstance(term, Var) and term.value is not None:
            pending.append(term.value)
        elif not getattr(term, "ground", False):
            pending.extend(parts(term))
    return False


def _unify_lists(a: ListTerm, b: ListTerm, trail: Trail) -> bool:
    if a.tail is None and b.tail is None:
        return unify_all(a.items, b.items, trail)
    a = _flat(a)
    b = _flat(b)
    shared = min(len(a.items), len(b.items))
    if not unify_all(a.items[:shared], b.items[:shared], trail):
        return False
    if len(a.items) < len(b.items) and a.tail is None:
        return False
    if len(b.items) < len(a.items) and b.tail is None:
        return False
    return unify(_after(a, shared), _after(b, shared), trail)


def _flat(term: ListTerm) -> ListTerm:
    return term if term.tail is None else make_list(term.items, term.tail)


def _after(term: ListTerm, count: int) -> Term:
    if count == len(term.items) and term.tail is not None:
        return term.tail
    return ListTerm(term.items[count:], term.tail, term.ground)


def _unify_code(a: Term, b: Term, trail: Trail) -> bool:
    """The insides of two braces. In `{First; Rest}`, the last variable takes the remaining statements."""
    for pattern, body in ((a, b), (b, a)):
        if isinstance(pattern, Struct) and pattern.name == SEQUENCE and isinstance(pattern.args[-1], Var):
            return _unify_open_body(pattern.args[:-1], pattern.args[-1], body, trail)
    return unify(a, b, trail)


def _unify_open_body(firsts: tuple[Term, ...], rest: Var, body: Term, trail: Trail) -> bool:
    statements: tuple[Term, ...] = (body,)
    if isinstance(body, Struct) and body.name == SEQUENCE:
        statements = body.args
    if body == TRUE or not unify_all(firsts, statements[: len(firsts)], trail):
        return False
    left = statements[len(firsts) :]
    if len(left) == 1 and isinstance(left[0], Var):
        return unify(rest, left[0], trail)
    return unify(rest, Struct(BRACES, (sequence_of(left),)), trail)


def _unify_open(pattern: OpenLiteral, other: Term, trail: Trail) -> bool:
    closed = resolve(pattern)
    if not isinstance(closed, OpenLiteral):
        return unify(closed, other, trail)
    if isinstance(other, OpenLiteral):
        return closed.negated == other.negated and unify(closed.base, other.base, trail)
    if not isinstance(other, Struct):
        return closed.annots is None and not closed.negated and unify(closed.base, other, trail)
    namespace, negated, functor = split_name(other.name)
    if closed.negated and not negated:
        return False
    if closed.namespace is not None:
        if not unify(closed.namespace, Struct(namespace), trail):
            return False
        namespace = "default"
    name = join_name(namespace, negated and not closed.negated, functor)
    if closed.annots is None:
        return unify(closed.base, Struct(name, other.args, other.annots), trail)
    return unify(closed.base, Struct(name, other.args), trail) and has_annots(closed.annots, other.annotations, trail)


def has_annots(wanted: ListTerm, present: tuple[Term, ...], trail: Trail) -> bool:
    """Whether the wanted annotations are among those present. The first match's bindings are kept."""
    if wanted.items is present and wanted.tail is None:
        return True
    return any(True for _ in match_annots(wanted, present, trail))


def match_annots(
    wanted: ListTerm, present: tuple[Term, ...], trail: Trail, used: tuple[int, ...] = ()
) -> Iterator[None]:
    """Each way to find the wanted annotations among those present. A tail takes the rest."""
    mark = len(trail)
    if len(used) < len(wanted.items):
        for index, annot in enumerate(present):
            if unify(wanted.items[len(used)], annot, trail):
                yield from match_annots(wanted, present, trail, (*used, index))
            undo(trail, mark)
        return
    rest = ListTerm(tuple(annot for index, annot in enumerate(present) if index not in used))
    if wanted.tail is None or unify(wanted.tail, rest, trail):
        yield
    undo(trail, mark)
