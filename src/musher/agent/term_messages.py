"""AgentSpeak terms and failures as messages, and back. Unlike their text, this keeps every number and string."""

from collections.abc import Iterator, Sequence

from musher import bdi
from musher.base.messages.effects import Problem, TermPart
from musher.bdi import Collection, ListTerm, Var, resolve


def parts_of(value: object) -> list[TermPart]:
    """Takes whatever `bdi.to_term` does, and raises TypeError for anything else."""
    return list(_flattened(value, {}))


def terms_of(parts: Sequence[TermPart]) -> list[bdi.Term]:
    """The terms that were sent one after another."""
    remaining = iter(parts)
    variables: dict[float, Var] = {}
    return [_built(first, remaining, variables) for first in remaining]


def term_of(parts: Sequence[TermPart]) -> bdi.Term:
    """The one term that was sent."""
    (term,) = terms_of(parts)
    return term


def problem_of(error: Exception, name: str, error_id: str) -> Problem:
    """What the function `name` raised. Anything but a `Failure` is a bug in it, and gets `error_id`."""
    if not isinstance(error, bdi.Failure):
        return Problem(error_id, sendable(f"{name} raised {type(error).__name__}: {error}"))
    try:
        return Problem(sendable(error.error), sendable(error.message), parts_of(error.annots))
    except (TypeError, RecursionError) as bad_annotation:
        return problem_of(bad_annotation, name, error_id)


def failure_of(problem: Problem) -> bdi.Failure:
    """The failure that a plan is to see."""
    annotations = term_of(problem.annotations) if problem.annotations else ListTerm()
    assert isinstance(annotations, ListTerm)
    return bdi.Failure(problem.message, problem.error, annotations.items)


def sendable(text: object) -> str:
    """A message holds only UTF-8, which a file's name, for one, need not be."""
    return str(text).encode(errors="replace").decode()


def _flattened(value: object, variables: dict[Var, int]) -> Iterator[TermPart]:
    term = bdi.to_term(value)
    if isinstance(term, Var):
        term = resolve(term)
    inner: Sequence[bdi.Term] = ()
    number = 0.0
    text = ""
    if isinstance(term, float):
        kind = TermPart.NUMBER
        number = term
    elif isinstance(term, str):
        kind = TermPart.STRING
        text = term
    elif isinstance(term, Var):
        kind = TermPart.VARIABLE
        number = float(variables.setdefault(term, len(variables)))
        text = term.name
    elif isinstance(term, bdi.Struct) and term.annots:
        kind = TermPart.ANNOTATED
        inner = (term.bare(), term.annots)
    elif isinstance(term, bdi.Struct):
        kind = TermPart.STRUCTURE
        text = term.name
        inner = term.args
    elif isinstance(term, ListTerm) and term.tail is not None:
        kind = TermPart.OPEN_LIST
        inner = (*term.items, term.tail)
    elif isinstance(term, ListTerm):
        kind = TermPart.LIST
        inner = term.items
    elif isinstance(term, Collection):
        kind = TermPart.COLLECTION
        text = term.kind
        inner = term.members or [each for entry in term.entries.items() for each in entry]
    else:
        raise TypeError(f"the name of {term} has no value")
    yield TermPart(kind, number, sendable(text), len(inner))
    for each in inner:
        yield from _flattened(each, variables)


def _built(part: TermPart, remaining: Iterator[TermPart], variables: dict[float, Var]) -> bdi.Term:
    inner = [_built(next(remaining), remaining, variables) for _ in range(part.inner)]
    match part.kind, inner:
        case TermPart.NUMBER, _:
            return float(part.number)
        case TermPart.STRING, _:
            return part.text
        case TermPart.VARIABLE, _:
            return variables.setdefault(part.number, Var(part.text))
        case TermPart.STRUCTURE, _:
            return bdi.Struct(part.text, tuple(inner))
        case TermPart.ANNOTATED, [bdi.Struct() as bare, ListTerm() as annotations]:
            return bdi.Struct(bare.name, bare.args, annotations)
        case TermPart.LIST, _:
            return ListTerm(tuple(inner))
        case TermPart.OPEN_LIST, [*items, tail]:
            return ListTerm(tuple(items), tail)
    collection = Collection(part.text)
    if collection.kind.endswith("queue"):
        collection.members = inner
    else:
        collection.entries = dict(zip(inner[::2], inner[1::2], strict=True))
    return collection
