"""Asking an agent's beliefs, and the functions whose value depends on the agent."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from typing import Protocol

from musher.bdi.runtime.beliefs import BeliefBase
from musher.bdi.runtime.clock import Clock
from musher.bdi.runtime.conditions import Query, solutions
from musher.bdi.runtime.limits import Limits
from musher.bdi.syntax.errors import Failure, LimitExceeded
from musher.bdi.syntax.terms import Struct, Term, Var
from musher.bdi.syntax.unification import Trail, detach, undo, unify

AGENT_FUNCTIONS = frozenset({(".count", 1), ("math.random", 0), ("math.random", 1), ("system.time", 0)})


class Predicates(Protocol):
    """The host's predicates, as a query uses them."""

    def is_function(self, name: str, arity: int) -> bool:
        """Whether a predicate computes a function of this name and arity."""

    def search(self, name: str, args: tuple[Term, ...], mind: QueryEngine) -> Iterator[None]:
        """Each solution of a predicate, with its bindings in place."""


class QueryEngine:
    """The part of an agent that answers queries: its beliefs, its bindings, its time and its randomness."""

    def __init__(self, actions: Predicates, limits: Limits, seed: int) -> None:
        self.actions = actions
        self.limits = limits
        self.random = random.Random(seed)
        self.clock = Clock()
        self.functions: dict[tuple[str, int], str] = {}  # each computed by the rule so named
        self.beliefs = BeliefBase()
        self.trail: Trail = []
        self.inferences = 0

    def unify(self, a: Term, b: Term) -> bool:
        """Unify, and leave no binding behind on failure."""
        mark = len(self.trail)
        if unify(a, b, self.trail):
            return True
        undo(self.trail, mark)
        return False

    def could_unify(self, a: Term, b: Term) -> bool:
        """Whether the terms unify. No binding is kept."""
        mark = len(self.trail)
        unified = unify(a, b, self.trail)
        undo(self.trail, mark)
        return unified

    def each(self, pattern: Term, values: Iterable[Term]) -> Iterator[None]:
        """One solution for each value that unifies with the pattern."""
        mark = len(self.trail)
        for value in values:
            self.count_inference()
            if unify(pattern, value, self.trail):
                yield
            undo(self.trail, mark)

    def count_inference(self) -> None:
        """Raises `LimitExceeded` once the query has taken too many."""
        self.inferences += 1
        if self.inferences > self.limits.inferences:
            raise LimitExceeded(f"a query took more than {self.limits.inferences:,} inferences", "rule_limit")

    def solutions(self, formula: Term) -> Iterator[None]:
        """Yield once per solution of the formula, with its bindings in place."""
        return solutions(formula, self)

    def query(self, formula: Term) -> Query:
        """Compile a formula that will be asked more than once."""
        return Query(formula, self)

    def evaluate(self, name: str, args: tuple[Term, ...]) -> Term:
        """A function's value. A name that turns out to be no function makes an ordinary structure."""
        match name, args:
            case ".count", [formula]:
                return float(sum(1 for _ in self.solutions(formula)))
            case "math.random", []:
                return self.random.random()
            case "math.random", [float(limit)]:
                return self.random.random() * limit
            case "system.time", []:
                return self.clock.now * 1000
        rule = self.functions.get((name, len(args)))
        if rule is None and not self.actions.is_function(name, len(args)):
            return Struct(name, args)
        result = Var()
        mark = len(self.trail)
        for _ in self.solutions(Struct(rule or name, (*args, result))):
            value = detach(result)
            undo(self.trail, mark)
            return value
        raise Failure(f"{Struct(name, args)!r} has no value", "arithmetic_error")
