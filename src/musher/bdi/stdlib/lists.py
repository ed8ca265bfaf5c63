"""Lists, and lists used as sets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, count, takewhile

from musher.bdi.runtime.builtin_registry import as_items, as_number, once_if, search, test, wrong
from musher.bdi.runtime.limits import MAX_CONCATENATION
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.syntax.arithmetic import size
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import text_of
from musher.bdi.syntax.terms import Collection, ListTerm, Term, Var, order
from musher.bdi.syntax.unification import make_list, undo


def list_of(items: Iterable[Term]) -> ListTerm:
    """An AgentSpeak list of these items, resolved."""
    return make_list(tuple(items), None)


def _as_set(items: Iterable[Term]) -> ListTerm:
    return list_of(sorted(dict.fromkeys(items), key=order))


def _pieces(whole: Term, bounds: Iterable[tuple[int, int]]) -> Iterator[Term]:
    for start, stop in bounds:
        if isinstance(whole, str):
            yield whole[start:stop]
        else:
            yield list_of(as_items(whole)[start:stop])


@search(".member")
def member(mind: Mind, item: Term, items: Term) -> Iterator[None]:
    """Item is in the list."""
    if not isinstance(items, ListTerm | Collection):
        return iter(())
    return mind.each(item, as_items(items))


@test(".length")
def length(mind: Mind, whole: Term, number: Term) -> bool:
    """The length of a list, string or collection."""
    return mind.unify(number, size(whole))


@test(".empty")
def empty(mind: Mind, whole: Term) -> bool:
    """The list, string or collection has nothing in it."""
    return isinstance(whole, str | ListTerm | Collection) and not size(whole)


@search(".nth")
def nth(mind: Mind, index: Term, whole: Term, item: Term) -> Iterator[None]:
    """The item at an index, counted from 0."""
    items = tuple(whole) if isinstance(whole, str) else as_items(whole)
    if isinstance(index, Var):
        return mind.each(ListTerm((index, item)), (ListTerm((float(at), each)) for at, each in enumerate(items)))
    position = int(as_number(index))
    if position < 0:
        return iter(())
    return mind.each(item, items[position : position + 1])


@test(".concat")
def concat(mind: Mind, first: Term, second: Term, *rest: Term) -> bool:
    """The last argument is the others joined: as a list if the first is one, otherwise as a string."""
    terms = [first, second, *rest]
    *pieces, whole = terms
    if sum(size(piece) for piece in pieces if isinstance(piece, str | ListTerm)) > MAX_CONCATENATION:
        raise Failure(f"the result would be longer than {MAX_CONCATENATION:,}", "size_limit")
    if isinstance(first, ListTerm):
        return mind.unify(whole, list_of(item for piece in pieces for item in as_items(piece)))
    return mind.unify(whole, "".join(map(text_of, pieces)))


@test(".reverse")
def reverse(mind: Mind, whole: Term, result: Term) -> bool:
    """A list or string backwards."""
    if isinstance(whole, ListTerm):
        return mind.unify(result, make_list(whole.items[::-1], whole.tail))
    return mind.unify(result, text_of(whole)[::-1])


@test(".delete")
def delete(mind: Mind, what: Term, second: Term, third: Term, fourth: Term | None = None) -> bool:
    """A list or string without an index, a range of indexes (From, To), or everything that matches."""
    if fourth is None:
        whole = second
        result = third
    else:
        whole = third
        result = fourth
    if isinstance(what, float):
        start = int(as_number(what))
        stop = start + 1 if fourth is None else int(as_number(second))
        if isinstance(whole, str):
            return mind.unify(result, whole[:start] + whole[stop:])
        return mind.unify(result, list_of(as_items(whole)[:start] + as_items(whole)[stop:]))
    if isinstance(whole, str):
        return mind.unify(result, whole.replace(text_of(what), ""))
    kept = []
    mark = len(mind.trail)
    for item in as_items(whole):
        if not mind.unify(what, item):
            kept.append(item)
        undo(mind.trail, mark)
    return mind.unify(result, list_of(kept))


@test(".sort")
def sort(mind: Mind, items: Term, result: Term) -> bool:
    """The list in the standard order of terms, repeats kept."""
    return mind.unify(result, list_of(sorted(as_items(items), key=order)))


@test(".shuffle")
def shuffle(mind: Mind, items: Term, result: Term) -> bool:
    """The list in a random order."""
    return mind.unify(result, list_of(mind.random.sample(as_items(items), len(as_items(items)))))


@test(".min")
def minimum(mind: Mind, items: Term, result: Term) -> bool:
    """The first item in the standard order. Fails for an empty list."""
    return bool(as_items(items)) and mind.unify(result, min(as_items(items), key=order))


@test(".max")
def maximum(mind: Mind, items: Term, result: Term) -> bool:
    """The last item in the standard order. Fails for an empty list."""
    return bool(as_items(items)) and mind.unify(result, max(as_items(items), key=order))


@search(".range")
def number_range(mind: Mind, value: Term, first: Term, last: Term, step: Term = 1.0) -> Iterator[None]:
    """Value runs from First to Last, both included."""
    start = as_number(first)
    stop = as_number(last)
    stride = as_number(step)
    if not stride:
        raise wrong("a step other than 0", step)
    if not isinstance(value, Var):
        inside = isinstance(value, float) and (value - start) * stride >= 0 and (stop - value) * stride >= 0
        return once_if(inside)
    numbers = takewhile(lambda each: (stop - each) * stride >= 0, count(start, stride))
    return mind.each(value, numbers)


@search(".prefix")
def prefix(mind: Mind, part: Term, whole: Term) -> Iterator[None]:
    """Part begins the list or string. The longest comes first."""
    return mind.each(part, _pieces(whole, ((0, stop) for stop in range(int(size(whole)), -1, -1))))


@search(".suffix")
def suffix(mind: Mind, part: Term, whole: Term) -> Iterator[None]:
    """Part ends the list or string. The longest comes first."""
    end = int(size(whole))
    return mind.each(part, _pieces(whole, ((start, end) for start in range(end + 1))))


@search(".sublist")
def sublist(mind: Mind, part: Term, whole: Term) -> Iterator[None]:
    """Part is a run of consecutive items of the list."""
    end = int(size(whole))
    runs = ((start, stop) for start in range(end) for stop in range(end, start, -1))
    empty_run = (end, end)
    return mind.each(part, _pieces(whole, chain(runs, [empty_run])))


@test(".union")
def union(mind: Mind, these: Term, those: Term, result: Term) -> bool:
    """What is in either list, sorted and without repeats."""
    return mind.unify(result, _as_set(as_items(these) + as_items(those)))


@test(".intersection")
def intersection(mind: Mind, these: Term, those: Term, result: Term) -> bool:
    """What is in both lists, sorted and without repeats."""
    wanted = set(as_items(those))
    return mind.unify(result, _as_set(item for item in as_items(these) if item in wanted))


@test(".difference")
def difference(mind: Mind, these: Term, those: Term, result: Term) -> bool:
    """What is in the first list only, sorted and without repeats."""
    excluded = set(as_items(those))
    return mind.unify(result, _as_set(item for item in as_items(these) if item not in excluded))
