"""The values of AgentSpeak.

A number is a `float` and a string is a `str`. Formulas, statements and plans are structures too, named by their
operator, so that one unifier and one printer serve them all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, TypeAlias, final

from musher.bdi.syntax.source_text import Span


class Converters:
    """What `repr(term)` and `Struct.values` call. Both are built on the terms, so the package supplies them."""

    to_text: ClassVar[Callable[[Any], str]]
    to_python: ClassVar[Callable[[Term], Any]]


class _Printable:
    __slots__ = ()

    def __repr__(self) -> str:
        return Converters.to_text(self)


@final
class Var(_Printable):
    """A logic variable: free while `value` is None."""

    __slots__ = ("name", "value")

    def __init__(self, name: str = "_") -> None:
        self.name = name
        self.value: Term | None = None


@final
class Struct(_Printable):
    """An atom, structure or literal. Strong negation and a namespace are part of the name: `ns::~safe`."""

    __slots__ = ("annots", "args", "ground", "name", "span")

    def __init__(
        self, name: str, args: tuple[Term, ...] = (), annots: ListTerm | None = None, span: Span | None = None
    ) -> None:
        self.name = name
        self.args = args
        self.annots = annots
        self.span = span
        self.ground = False  # a cache: True once known to hold no variable

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Struct)
            and self.name == other.name
            and self.args == other.args
            and (self.annots is other.annots or set(self.annotations) == set(other.annotations))
        )

    def __hash__(self) -> int:
        return hash((self.name, self.args))

    @property
    def values(self) -> tuple[Any, ...]:
        """The arguments as Python values."""
        return tuple(map(Converters.to_python, self.args))

    @property
    def annotations(self) -> tuple[Term, ...]:
        """The terms between the square brackets."""
        return self.annots.items if self.annots else ()

    def annotation(self, name: str) -> Term | None:
        """The value V of the first annotation `name(V)`."""
        for annot in self.annotations:
            if isinstance(annot, Struct) and annot.name == name and len(annot.args) == 1:
                return annot.args[0]
        return None

    def annotated(self, *annots: Term) -> Struct:
        """A copy with these annotations added."""
        tail = self.annots.tail if self.annots else None
        return Struct(self.name, self.args, annotation_set((*self.annotations, *annots), tail), self.span)

    def bare(self) -> Struct:
        """The structure without its annotations."""
        return Struct(self.name, self.args) if self.annots else self


@final
class ListTerm(_Printable):
    """`[a, b]`, or `[a, b | Tail]`."""

    __slots__ = ("ground", "items", "tail")

    def __init__(self, items: tuple[Term, ...] = (), tail: Term | None = None, ground: bool = False) -> None:
        self.items = items
        self.tail = tail
        self.ground = ground

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ListTerm) and self.items == other.items and self.tail == other.tail

    def __hash__(self) -> int:
        return hash(self.items)


@final
class OpenLiteral(_Printable):
    """A literal whose name or namespace is still a variable: `X[source(S)]`, `~X`, `Space::p`."""

    __slots__ = ("annots", "base", "namespace", "negated")

    def __init__(self, base: Term, annots: ListTerm | None, negated: bool, namespace: Term | None) -> None:
        self.base = base
        self.annots = annots
        self.negated = negated
        self.namespace = namespace


@final
class Collection(_Printable):
    """A mutable set, queue or map, made by `.set.create` and its kin."""

    __slots__ = ("entries", "kind", "members")

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.members: list[Term] = []  # of a queue
        self.entries: dict[Term, Term] = {}  # of a map, or of a set, whose members map to themselves

    def contents(self) -> list[Term]:
        """A queue's members in turn, or the sorted members of a set or keys of a map."""
        if self.kind.endswith("queue"):
            return list(self.members)
        return sorted(self.entries, key=order)


Term: TypeAlias = float | str | Struct | ListTerm | Var | OpenLiteral | Collection

TRUE = Struct("true")
FALSE = Struct("false")
SELF = Struct("self")
FROM_SELF = ListTerm((Struct("source", (SELF,)),), ground=True)

RELATIONS = frozenset({"<", "<=", ">", ">=", "==", "\\==", "=", "=.."})
CONNECTIVES = frozenset({"&", "|", "not"})
BRACES = "{}"  # wraps a plan, rule, trigger or body that is used as a term
PLAN = "<-"  # label, trigger, context, body
RULE = ":-"  # head, body
SEQUENCE = ";"

# `+!g` is the structure `+!_`(g): the underscore keeps `-b` apart from the arithmetic `-X`.
TRIGGERS = frozenset({"+_", "-_", "+!_", "-!_", "+?_", "-?_", "^!_", "^?_", "^_"})
PREFIXED = TRIGGERS | {"!_", "!!_", "?_", "++_", "--_", "-+_", "+>_", "+<_"}


def is_formula(term: Struct) -> bool:
    """Whether the term is evaluated, where a plain literal would be looked up among the beliefs."""
    return term.name in RELATIONS or term.name in CONNECTIVES or "." in term.name


def split_name(name: str) -> tuple[str, bool, str]:
    """The namespace, strong negation and functor in a literal's name."""
    namespace, _, functor = name.rpartition("::")
    return namespace or "default", functor.startswith("~"), functor.removeprefix("~")


def join_name(namespace: str, negated: bool, functor: str) -> str:
    """The inverse of `split_name`."""
    name = f"~{functor}" if negated else functor
    if namespace == "default":
        return name
    return f"{namespace}::{name}"


def annotation_set(annots: Iterable[Term], tail: Term | None = None) -> ListTerm | None:
    """Annotations in their one form: sorted, without repeats, and None when there are none."""
    items = tuple(sorted(dict.fromkeys(annots), key=order))
    if not items and tail is None:
        return None
    return ListTerm(items, tail)


def sequence_of(statements: Sequence[Term]) -> Term:
    """The body that runs these statements in turn: `true` if there are none."""
    if not statements:
        return TRUE
    if len(statements) == 1:
        return statements[0]
    return Struct(SEQUENCE, tuple(statements))


def parts(term: Term) -> tuple[Term, ...]:
    """The terms directly inside a term."""
    if isinstance(term, Struct):
        return (*term.args, term.annots) if term.annots else term.args
    if isinstance(term, ListTerm):
        return term.items if term.tail is None else (*term.items, term.tail)
    if isinstance(term, OpenLiteral):
        return tuple(part for part in (term.namespace, term.base, term.annots) if part is not None)
    return ()


def variables(term: Term) -> Iterator[Var]:
    """Every occurrence of a variable as written, bound or not, from left to right."""
    pending = [term]
    while pending:
        term = pending.pop()
        if isinstance(term, Var):
            yield term
        elif not getattr(term, "ground", False):
            pending.extend(reversed(parts(term)))


def is_ground(term: Term) -> bool:
    """Whether the term, as written, holds no variable."""
    return next(variables(term), None) is None


def order(term: Term) -> tuple[Any, ...]:
    """The sort key: numbers, then strings, lists, literals and variables."""
    if isinstance(term, float):
        return 0, term
    if isinstance(term, str):
        return 1, term
    if isinstance(term, ListTerm):
        return 2, [order(item) for item in term.items]
    if isinstance(term, Struct):
        namespace, negated, functor = split_name(term.name)
        return 3, namespace, functor, negated, [*map(order, term.args)], [*map(order, term.annotations)]
    return (4,)
