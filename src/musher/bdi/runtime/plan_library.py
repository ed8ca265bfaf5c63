"""The plan library, which finds the few that could match an event."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator
from operator import attrgetter

from musher.bdi.runtime.intentions import BodyCompiler, Key, Plan
from musher.bdi.runtime.term_compiler import Scope
from musher.bdi.syntax.terms import ListTerm, Struct, Term


def _shape(term: Term) -> Hashable | None:
    """Equal for any two terms that unify. None for a term that could be anything."""
    if isinstance(term, float | str):
        return term
    if isinstance(term, Struct) and term.name[:1].isalpha() and "." not in term.name:
        if term.name in ("div", "mod"):
            return None
        return term.name, len(term.args)
    return ("[]",) if isinstance(term, ListTerm) else None


class Candidates:
    """The plans for one key, in order, split by the argument that tells them apart best."""

    def __init__(self, plans: list[Plan], arity: int) -> None:
        self.all = plans
        self._by_shape: dict[Hashable, list[Plan]] = {}
        self._position = 0
        self._open: list[Plan] = []
        self.indexed = len(plans) > 2 and arity > 0
        if not self.indexed:
            return
        columns = [
            [_shape(plan.head.args[position]) if isinstance(plan.head, Struct) else None for plan in plans]
            for position in range(arity)
        ]
        self._position = max(range(arity), key=lambda position: len(set(columns[position])))
        for plan, shape in zip(plans, columns[self._position], strict=True):
            if shape is None:
                for group in (self._open, *self._by_shape.values()):
                    group.append(plan)
            else:
                self._by_shape.setdefault(shape, self._open.copy()).append(plan)

    def matching(self, literal: Struct) -> list[Plan]:
        """The plans whose triggers could match the literal, in order."""
        if not self.indexed:
            return self.all
        arg = literal.args[self._position]
        shape = arg if isinstance(arg, float) else _shape(arg)
        if shape is None:
            return self.all
        return self._by_shape.get(shape, self._open)


class PlanLibrary(dict[Key, Candidates]):
    """`library[key]` gives the candidates for an event, gathered on first use."""

    def __init__(self, functions: Container[tuple[str, int]]) -> None:
        super().__init__()
        self.watches_goals = False  # some plan reacts to `^!goal[state(S)]`
        self._functions = functions
        self._by_key: dict[Key | str, list[Plan]] = {}  # a trigger that is a variable goes under its kind alone
        self._count = 0

    def __missing__(self, key: Key) -> Candidates:
        plans = sorted([*self._by_key.get(key, ()), *self._by_key.get(key[0], ())], key=attrgetter("rank"))
        self[key] = candidates = Candidates(plans, key[2])
        return candidates

    def plans(self) -> Iterator[Plan]:
        """Every plan, in the order in which they are tried."""
        yield from sorted((plan for plans in self._by_key.values() for plan in plans), key=attrgetter("rank"))

    def add(self, term: Struct, source: Term, compile_body: BodyCompiler, first: bool = False) -> Plan:
        """Compile a plan, to be tried after the others or, with `first`, before them."""
        self._count += 1
        rank = -self._count if first else self._count
        plan = Plan(term, source, rank, Scope(self._functions), compile_body)
        self._by_key.setdefault(_key(plan), []).append(plan)
        self.watches_goals |= plan.trigger.name.startswith("^")
        self.clear()
        return plan

    def remove(self, plan: Plan) -> None:
        """Stop offering the plan. An intention that is running it goes on."""
        self._by_key[_key(plan)].remove(plan)
        self.clear()


def _key(plan: Plan) -> Key | str:
    head = plan.head
    if isinstance(head, Struct):
        return plan.trigger.name, head.name, len(head.args)
    return plan.trigger.name
