"""Mutable sets, queues and maps. Changes to them are not undone by backtracking."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator

from musher.bdi.runtime.builtin_registry import as_items, search, test, wrong
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.stdlib.lists import list_of
from musher.bdi.syntax.terms import Collection, Struct, Term, Var, order
from musher.bdi.syntax.unification import detach


def _collection(term: Term, kind: str = "") -> Collection:
    if not isinstance(term, Collection) or not term.kind.endswith(kind):
        raise wrong(f"a {kind or 'set, queue or map'}", term)
    return term


@test(".set.create")
def create_set(mind: Mind, result: Term) -> bool:
    """A new set."""
    return mind.unify(result, Collection("set"))


@test(".map.create")
def create_map(mind: Mind, result: Term) -> bool:
    """A new map."""
    return mind.unify(result, Collection("map"))


@test(".queue.create")
def create_queue(mind: Mind, result: Term, kind: Term | None = None) -> bool:
    """A new queue: first in, first out or, with `priority`, the least first."""
    return mind.unify(result, Collection("priority queue" if kind == Struct("priority") else "queue"))


@test(".set.add", ".queue.add")
def add(mind: Mind, target: Term, item: Term) -> bool:
    """Add an item."""
    collection = _collection(target)
    item = detach(item)
    if collection.kind == "queue":
        collection.members.append(item)
    elif collection.kind == "priority queue":
        insort(collection.members, item, key=order)
    else:
        collection.entries[item] = item
    return True


@test(".set.add_all", ".queue.add_all", ".set.union")
def add_all(mind: Mind, target: Term, items: Term) -> bool:
    """Add every item of a list or collection. A free first argument becomes a new set."""
    if isinstance(target, Var):
        created = Collection("set")
        mind.unify(target, created)
        target = created
    return all(add(mind, target, item) for item in as_items(items))


@test(".set.remove", ".map.remove")
def remove(mind: Mind, target: Term, key: Term, value: Term | None = None) -> bool:
    """Remove a member, or a key, whose value a third argument gets."""
    removed = _collection(target).entries.pop(key, None)
    return value is None or (removed is not None and mind.unify(value, removed))


@test(".set.difference")
def difference(mind: Mind, target: Term, items: Term) -> bool:
    """Remove these items from the set."""
    return all(remove(mind, target, item) for item in as_items(items))


@test(".set.intersection")
def intersection(mind: Mind, target: Term, items: Term) -> bool:
    """Keep only these items in the set."""
    kept = set(as_items(items))
    return all(remove(mind, target, item) for item in as_items(_collection(target)) if item not in kept)


@test(".set.clear", ".queue.clear", ".map.clear")
def clear(mind: Mind, target: Term) -> bool:
    """Remove everything."""
    collection = _collection(target)
    collection.members = []
    collection.entries = {}
    return True


@test(".set.copy", ".queue.copy", ".map.copy")
def copy(mind: Mind, source: Term, result: Term) -> bool:
    """A new collection with the same contents."""
    original = _collection(source)
    duplicate = Collection(original.kind)
    duplicate.members = list(original.members)
    duplicate.entries = dict(original.entries)
    return mind.unify(result, duplicate)


@test(".set.to_list", ".queue.to_list")
def to_list(mind: Mind, source: Term, result: Term) -> bool:
    """The contents as a list."""
    return mind.unify(result, list_of(as_items(source)))


@test(".queue.head")
def head(mind: Mind, queue: Term, item: Term) -> bool:
    """The first item. Fails for an empty queue."""
    members = _collection(queue, "queue").members
    return bool(members) and mind.unify(item, members[0])


@test(".queue.remove")
def dequeue(mind: Mind, queue: Term, item: Term) -> bool:
    """Take out the first item that matches."""
    members = _collection(queue, "queue").members
    for index, member in enumerate(members):
        if mind.unify(item, member):
            del members[index]
            return True
    return False


@test(".map.put")
def put(mind: Mind, target: Term, *pairs: Term) -> bool:
    """Set keys to values: `.map.put(M, a, 1, b, 2)`."""
    if len(pairs) % 2:
        raise wrong("a value after the key", pairs[-1])
    _collection(target, "map").entries.update(zip(map(detach, pairs[::2]), map(detach, pairs[1::2]), strict=True))
    return True


@test(".map.get")
def get(mind: Mind, source: Term, key: Term, value: Term, default: Term | None = None) -> bool:
    """The value for a key, or the default."""
    found = _collection(source, "map").entries.get(key, default)
    return found is not None and mind.unify(value, found)


@search(".map.key")
def key_of(mind: Mind, source: Term, key: Term) -> Iterator[None]:
    """Each key."""
    return mind.each(key, _collection(source, "map").contents())


@search(".map.value")
def value_of(mind: Mind, source: Term, value: Term) -> Iterator[None]:
    """Each value."""
    return mind.each(value, list(_collection(source, "map").entries.values()))
