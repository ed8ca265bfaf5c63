"""Persistent and maintenance goals, from inside a program. These actions are not in Jason."""

from __future__ import annotations

from typing import Any

from musher.bdi.runtime.builtin_registry import as_items, as_number, effect, wrong
from musher.bdi.runtime.commitment import CONDITIONS, Desire, PursuitTerms
from musher.bdi.runtime.intentions import Intention, Wait
from musher.bdi.runtime.interpreter import Interpreter
from musher.bdi.runtime.mental_state import caller
from musher.bdi.runtime.trace import State
from musher.bdi.stdlib.beliefs_and_plans import one_or_many
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import text_of
from musher.bdi.syntax.provenance import with_source
from musher.bdi.syntax.terms import SELF, ListTerm, Struct, Term
from musher.bdi.syntax.unification import as_literal, detach

_NO_OPTIONS = ListTerm()


def _terms(options: Term) -> PursuitTerms:
    """`[until(at(dock)), priority(2)]` as `PursuitTerms`."""
    fields: dict[str, Any] = {}
    for option in as_items(options):
        if not isinstance(option, Struct) or len(option.args) != 1 or option.name not in PursuitTerms.__annotations__:
            raise wrong(f"one of {', '.join(f'{name}(_)' for name in PursuitTerms.__annotations__)}", option)
        name = option.name
        [value] = option.args
        if name in CONDITIONS:
            fields[name] = value
        elif name == "conflicts":
            fields[name] = (*fields.get(name, ()), *one_or_many(value))
        elif name in ("commitment", "preempt"):
            fields[name] = text_of(value)
        else:
            fields[name] = as_number(value)
    try:
        return PursuitTerms(**fields)
    except ValueError as error:
        raise Failure(str(error), "wrong_arguments") from None


def _adopt(mind: Interpreter, goal: Term, options: Term, maintained: Term | None, parent: Desire | None) -> Desire:
    if len(mind.desires) >= mind.limits.desires:
        raise Failure(f"more than {mind.limits.desires:,} desires at once", "event_limit")
    return mind.desires.adopt(with_source(as_literal(goal), SELF), _terms(options), maintained, parent)


def _adopt_apart(mind: Interpreter, goal: Term, options: Term, *maintained: Term) -> None:
    goal, options, *conditions = as_items(detach(ListTerm((goal, options, *maintained))))
    if all(desire.term != goal for desire in mind.desires.matching(goal)):
        _adopt(mind, goal, options, conditions[0] if conditions else None, None)


class _Pursuit(Wait):
    def __init__(self, mind: Interpreter, intention: Intention, desire: Desire) -> None:
        self.reason = Struct("pursue", (desire.term,))
        self._mind = mind
        self._intention = intention
        self._desire = desire
        desire.serves = intention.goal or desire
        desire.on_end = self._ended

    def _ended(self, state: State, failure: Failure | None) -> None:
        if self._intention.wait is not self:
            return
        if state is State.DROPPED and failure and failure.error not in ("withdrawn", "conflict"):
            self._mind.end(self._intention, state, failure)
        else:
            self._mind.agenda.wake(self._intention, failure)

    def cancel(self) -> None:
        self._desire.drop("the goal it served has ended")

    def hold(self, reason: int, why: str) -> None:
        self._desire.hold(reason, why)

    def release(self, reason: int) -> None:
        self._desire.release(reason)


@effect(".pursue")
def pursue(mind: Interpreter, goal: Term, options: Term = _NO_OPTIONS) -> None:
    """Adopt a persistent goal and wait for it. Fails if the goal does."""
    intention = caller(mind)
    if intention.top.atomic:
        raise Failure("an atomic plan cannot wait for .pursue, because nothing else may run", "ia_failed")
    desire = _adopt(mind, goal, options, None, mind.desires.served_by(intention))
    mind.agenda.block(intention, _Pursuit(mind, intention, desire))


@effect(".adopt")
def adopt(mind: Interpreter, goal: Term, options: Term = _NO_OPTIONS) -> None:
    """Adopt a persistent goal, unless it is desired already, and go on."""
    _adopt_apart(mind, goal, options)


@effect(".maintain")
def maintain(mind: Interpreter, condition: Term, goal: Term, options: Term = _NO_OPTIONS) -> None:
    """From now on, pursue the goal whenever the condition is false."""
    _adopt_apart(mind, goal, options, condition)


@effect(".withdraw")
def withdraw(mind: Interpreter, goal: Term) -> None:
    """Stop wanting a persistent goal. Its commitment says whether its intention goes too."""
    for desire in mind.desires.matching(goal):
        desire.withdraw()
