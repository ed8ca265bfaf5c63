"""Compiled plans, and the library that finds the few that could match an event."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator
from functools import cached_property
from operator import attrgetter

from musher.bdi.compiler import Env, Scope, compile_head
from musher.bdi.conditions import compile_test
from musher.bdi.errors import NOWHERE
from musher.bdi.intentions import Key
from musher.bdi.printing import show, show_condition
from musher.bdi.sources import from_model, from_source, with_source
from musher.bdi.statements import compile_body
from musher.bdi.terms import BRACES, PLAN, SELF, TRUE, ListTerm, Struct, Term, is_ground
from musher.bdi.trace import PlanUse
from musher.bdi.unification import as_literal, detach_literal

_ATOMIC = Struct("atomic")


class Plan:
    """`@label trigger : context <- body`, compiled."""

    def __init__(self, term: Struct, source: Term, rank: int, functions: Container[tuple[str, int]]) -> None:
        label, trigger, self.context, body = term.args
        label = label if isinstance(label, Struct) and label != TRUE else Struct("")
        self.name = label.name
        label = Struct(label.name or f"p__{abs(rank)}", label.args, label.annots)
        self.label = detach_literal(with_source(label, SELF) if source == SELF else from_source(label, source))
        self.term = Struct(PLAN, (self.label, trigger, self.context, body), None, term.span)
        self.span = term.span or NOWHERE
        self.source = show(source)
        self.rank = rank
        self.trigger = as_literal(trigger)
        self.head = self.trigger.args[0]
        self.atomic = _ATOMIC in self.label.annotations
        self.trusted = not from_model(self.label)
        self.hears_models = from_model(self.head)

        self.scope = Scope(functions)
        blank: Env = []
        self.match = compile_head(self.head, self.scope, blank)
        self.guard = None if self.context == TRUE else compile_test(self.context, self.scope)
        self.first = compile_body(body, self.scope, self.trusted)
        blank.extend([None] * len(self.scope.slots))

    def as_term(self) -> Struct:
        return Struct(BRACES, (self.term,))

    @cached_property
    def _as_written(self) -> PlanUse:
        text = self.span.text or show(self.term)
        return PlanUse(self.name, self.span.file, self.span.line, text, show_condition(self.context), self.source)

    @cached_property
    def _context_is_ground(self) -> bool:
        return is_ground(self.context)

    def use(self, env: Env) -> PlanUse:
        """The plan as the trace shows it."""
        written = self._as_written
        if self._context_is_ground:
            return written
        context = show_condition(self.scope.instantiate(self.context, env))
        return PlanUse(written.label, written.file, written.line, written.text, context, written.source)


def _shape(term: Term) -> Hashable | None:
    """Equal for any two terms that unify. None for a term that could be anything."""
    if isinstance(term, float | str):
        return term
    if isinstance(term, Struct) and term.name[:1].isalpha() and "." not in term.name:
        return None if term.name in ("div", "mod") else (term.name, len(term.args))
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
        if not self.indexed:
            return self.all
        arg = literal.args[self._position]
        shape = arg if isinstance(arg, float) else _shape(arg)
        return self.all if shape is None else self._by_shape.get(shape, self._open)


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
        yield from sorted((plan for plans in self._by_key.values() for plan in plans), key=attrgetter("rank"))

    def add(self, term: Struct, source: Term, first: bool = False) -> Plan:
        self._count += 1
        plan = Plan(term, source, -self._count if first else self._count, self._functions)
        self._by_key.setdefault(_key(plan), []).append(plan)
        self.watches_goals |= plan.trigger.name.startswith("^")
        self.clear()
        return plan

    def remove(self, plan: Plan) -> None:
        self._by_key[_key(plan)].remove(plan)
        self.clear()


def _key(plan: Plan) -> Key | str:
    head = plan.head
    if isinstance(head, Struct):
        return plan.trigger.name, head.name, len(head.args)
    return plan.trigger.name
