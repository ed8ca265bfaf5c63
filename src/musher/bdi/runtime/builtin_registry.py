"""How a standard action is declared, and how it checks its arguments."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import Collection, ListTerm, Term

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Arity:
    """How many arguments a call may have."""

    fewest: int
    most: int | None

    @staticmethod
    def of(function: Callable[..., Any], adjustment: int) -> Arity:
        """Read from a Python signature. `adjustment` is added to its number of parameters."""
        parameters = inspect.signature(function).parameters.values()
        positional = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
        required = sum(each.default is each.empty for each in positional)
        variadic = any(each.kind is each.VAR_POSITIONAL for each in parameters)
        most = None if variadic else len(positional) + adjustment
        return Arity(max(0, required + adjustment), most)

    def __contains__(self, count: int) -> bool:
        return count >= self.fewest and (self.most is None or count <= self.most)

    def complaint(self, name: str, count: int) -> str:
        """The message for a call with the wrong number of arguments."""
        if self.most is None:
            expected = f"at least {self.fewest}"
        elif self.most == self.fewest:
            expected = str(self.most)
        else:
            expected = f"{self.fewest} to {self.most}"
        noun = "argument" if expected in ("1", "at least 1") else "arguments"
        return f"{name} takes {expected} {noun}, not {count}"


@dataclass(frozen=True)
class Builtin:
    """`function(mind, *terms)` returns a truth value or, if it `searches`, an iterator with a step per solution."""

    name: str
    function: Callable[..., Any]
    searches: bool
    changes: bool  # it alters the agent or blocks, so no condition may run it
    harmless: bool  # a model's plan may run it
    takes_formula: bool  # functions in its arguments wait until it evaluates them

    @cached_property
    def arity(self) -> Arity:
        """How many arguments a program may give it."""
        return Arity.of(self.function, -1)

    def for_condition(self, count: int) -> Callable[..., Any]:
        """The function for a condition to call, or one that fails with the reason why it may not."""
        if self.changes:
            return _refusal(f"{self.name} is an action, which a condition may not run", "ia_failed")
        return self._checked(count)

    def for_body(self, count: int, trusted: bool) -> Callable[..., Any]:
        """The function for a plan's body to call. A search stops at its first solution."""
        if not trusted and not self.harmless:
            return _refusal(f"a model's plan may not use {self.name}", "not_allowed")
        function = self._checked(count)
        if self.searches:
            return lambda *args: any(True for _ in function(*args))
        return function

    def _checked(self, count: int) -> Callable[..., Any]:
        if count not in self.arity:
            return _refusal(self.arity.complaint(self.name, count), "wrong_arguments")
        return self.function


BUILTINS: dict[str, Builtin] = {}


def _refusal(message: str, error: str) -> Callable[..., Any]:
    def refuse(*_: object) -> None:
        raise Failure(message, error)

    return refuse


def _declare(
    names: tuple[str, ...], *, searches: bool, changes: bool, harmless: bool, formula: bool
) -> Callable[[F], F]:
    def register(function: F) -> F:
        for name in names:
            BUILTINS[name] = Builtin(name, function, searches, changes, harmless, formula)
        return function

    return register


def test(*names: str, takes_formula: bool = False) -> Callable[[F], F]:
    """Declare an action that is true or false, and leaves the agent as it was."""
    return _declare(names, searches=False, changes=False, harmless=True, formula=takes_formula)


def search(*names: str, takes_formula: bool = False) -> Callable[[F], F]:
    """Declare an action that may have several solutions."""
    return _declare(names, searches=True, changes=False, harmless=True, formula=takes_formula)


def effect(*names: str, harmless: bool = False) -> Callable[[F], F]:
    """Declare an action that changes the agent or blocks the intention. It succeeds unless it returns False."""
    return _declare(names, searches=False, changes=True, harmless=harmless, formula=False)


def wrong(expected: str, term: Term | None) -> Failure:
    """The failure to raise for an argument of the wrong kind."""
    return Failure(f"expected {expected}, got {term!r}", "wrong_arguments")


def as_number(term: Term) -> float:
    """The argument as a finite number, or raise `Failure`."""
    if not isinstance(term, float) or not math.isfinite(term):
        raise wrong("a number", term)
    return term


def as_items(term: Term) -> tuple[Term, ...]:
    """The items of a list or collection, or raise `Failure`."""
    if isinstance(term, Collection):
        return tuple(term.contents())
    if not isinstance(term, ListTerm):
        raise wrong("a list", term)
    return term.items


def once_if(holds: bool) -> Iterator[None]:
    """What a searching action returns when it only tests: one solution, or none."""
    if holds:
        yield
