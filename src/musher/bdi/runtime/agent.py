"""The agent as a host program sees it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, TypedDict, Unpack

from musher.bdi.runtime import belief_revision
from musher.bdi.runtime.actions import Actions
from musher.bdi.runtime.commitment import CONDITIONS, Commitment, Desire, PursuitTerms
from musher.bdi.runtime.goals import Goal, post_goal
from musher.bdi.runtime.interpreter import Interpreter
from musher.bdi.runtime.limits import Limits
from musher.bdi.runtime.loading import load_program
from musher.bdi.runtime.selectors import IntentionView, Selectors
from musher.bdi.runtime.trace import Record, State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.parser import parse_term
from musher.bdi.syntax.program import Program, parse
from musher.bdi.syntax.provenance import from_source, sources_of
from musher.bdi.syntax.python_values import to_python
from musher.bdi.syntax.terms import SELF, Struct, Term, is_formula
from musher.bdi.syntax.unification import detach, undo


class TermsArguments(TypedDict, total=False):
    """The fields of `PursuitTerms`, with formulas as text or structures."""

    until: Struct | str
    impossible: Struct | str
    hopeless: Struct | str
    motive: Struct | str
    commitment: Commitment | str
    priority: float
    deadline: float
    conflicts: Iterable[Struct | str]
    preempt: Literal["suspend", "drop"]
    attempts: int
    retry: float


class Agent:
    """An AgentSpeak agent. It does nothing between calls to `step`, and is not thread-safe.

    Where a method takes a literal or a formula, a `str` is parsed as AgentSpeak. Pass data in with `struct`.
    """

    def __init__(
        self,
        program: Program | str,
        actions: Actions | None = None,
        *,
        name: str = "agent",
        seed: int = 0,
        trace: bool = True,
        limits: Limits | None = None,
        selectors: Selectors | None = None,
        commitment: Commitment | str = Commitment.OPEN_MINDED,
        reconsider: float = 0.0,
    ) -> None:
        self.name = name
        self.actions = Actions() if actions is None else actions
        self.action = self.actions.action
        self.predicate = self.actions.predicate
        self._mind = Interpreter(name, self.actions, limits or Limits(), selectors or Selectors(), seed, trace)
        if not reconsider >= 0:
            raise ValueError(f"expected 0 or more seconds between reconsiderations, got {reconsider}")
        self._mind.desires.commitment = Commitment(commitment)
        self._mind.desires.interval = reconsider
        self.extend(program)

    def extend(self, program: Program | str, *, source: str = "self", first: bool = False) -> None:
        """Add a program's plans, beliefs and goals. With `first`, its plans are tried before those already known."""
        if isinstance(program, str):
            program = parse(program)
        load_program(self._mind, program, _source(source), first)

    def remove_plans(self, file: str) -> None:
        """Remove the plans that were parsed under this file name. Those that are running go on to their end."""
        for plan in [plan for plan in self._mind.plans.plans() if plan.span.file == file]:
            self._mind.plans.remove(plan)

    # Running

    def step(self, now: float, *, recheck: bool = True) -> list[Record]:
        """Reason at time `now`, in seconds, for at most `Limits.cycles_per_step` cycles. Return what happened.

        A predicate may change its answer while no belief changes, so every condition is evaluated again. A host
        that knows better saves that with `recheck=False`.
        """
        mind = self._mind
        if not math.isfinite(now):
            raise ValueError(f"expected a finite time, got {now}")
        if mind.clock.running:
            raise RuntimeError("step() was called from inside an action")
        mind.step(float(now), recheck)
        records = mind.records
        mind.records = []
        return records

    @property
    def idle(self) -> bool:
        """Whether nothing can run until the host does something or a timer is due."""
        mind = self._mind
        agenda = mind.agenda
        if mind.stopped:
            return True
        if mind.alert and mind.watchers:
            return False
        atomic = agenda.atomic_candidates()
        if atomic is not None:
            return not atomic and mind.mailbox.awaited_reply() is None
        return not mind.mailbox.inbox and all(each.held for each in (*agenda.events, *agenda.ready))

    @property
    def next_timer(self) -> float | None:
        """When a wait, deadline or lifetime next runs out."""
        return self._mind.clock.next_timer

    @property
    def stopped(self) -> bool:
        """Whether the program has called `.stopMAS`."""
        return self._mind.stopped

    # Beliefs

    def believe(
        self,
        belief: Struct | str,
        *,
        source: str = "self",
        lifetime: float | None = None,
        confidence: float | None = None,
    ) -> None:
        """Add a belief from this source. With a lifetime, in seconds, it goes unless it is asserted again."""
        literal = from_source(_literal(belief), _source(source))
        if lifetime is not None:
            if not lifetime > 0:
                raise ValueError(f"expected a positive lifetime, got {lifetime}")
            literal = literal.annotated(Struct("lifetime", (float(lifetime),)))
        if confidence is not None:
            if not 0 <= confidence <= 1:
                raise ValueError(f"expected a confidence from 0 to 1, got {confidence}")
            literal = literal.annotated(Struct("confidence", (float(confidence),)))
        belief_revision.add(self._mind, literal)

    def forget(self, pattern: Struct | str, *, source: str = "self") -> None:
        """Withdraw this source from every belief that matches. A belief goes with its last source."""
        mind = self._mind
        literal = from_source(_literal(pattern), _source(source))
        for belief in list(mind.beliefs.matching(literal, mind.trail)):
            belief_revision.retract(mind, belief, sources_of(literal).items)

    def add_percept(self, percept: Struct | str, *, source: str = "percept") -> None:
        """Believe something that was sensed."""
        self.believe(percept, source=source)

    def remove_percept(self, pattern: Struct | str, *, source: str = "percept") -> None:
        """Forget each percept of this source that matches."""
        self.forget(pattern, source=source)

    def set_percepts(self, name: str, percepts: Iterable[Struct | str], *, source: str = "percept") -> None:
        """Make these the only percepts of this name from this source. Only what changes raises an event."""
        literals = [_literal(percept) for percept in percepts]
        for literal in literals:
            if literal.name != name:
                raise ValueError(f"expected a percept named {name}, got {literal}")
        belief_revision.replace(self._mind, name, literals, _source(source))

    def query(self, formula: Struct | str) -> list[dict[str, Any]]:
        """Every solution, as Python values by variable name. Raises `Failure` if the query hits a limit."""
        mind = self._mind
        query = mind.query(_term(formula))
        named = [var for var in query.variables if var.name != "_"]
        mark = self._begin_query()
        try:
            return [{var.name: to_python(detach(var)) for var in named} for _ in query.solutions(mind)]
        finally:
            undo(mind.trail, mark)

    def believes(self, formula: Struct | str) -> bool:
        """Whether the formula has a solution now."""
        mind = self._mind
        mark = self._begin_query()
        try:
            return any(True for _ in mind.solutions(_term(formula)))
        finally:
            undo(mind.trail, mark)

    def _begin_query(self) -> int:
        """A query from inside an action or predicate counts towards that statement's limit."""
        if not self._mind.clock.running:
            self._mind.inferences = 0
        return len(self._mind.trail)

    def beliefs(self, name: str | None = None) -> list[Struct]:
        """The facts, with their annotations: all of them, a model's claims included, or those of one name."""
        beliefs = self._mind.beliefs if name is None else self._mind.beliefs.named(name)
        return [belief.literal for belief in beliefs if belief.rule is None]

    # Goals

    def achieve(self, goal: Struct | str, *, source: str = "self") -> Goal:
        """Post `!goal` as a new intention. It is achieved when its plan runs to the end."""
        return post_goal(self._mind, from_source(_literal(goal), _source(source)))

    def pursue(self, goal: Struct | str, *, source: str = "self", **terms: Unpack[TermsArguments]) -> Goal:
        """Adopt a persistent goal. It is planned for, again and again, until the agent believes it achieved."""
        return self._mind.desires.adopt(from_source(_literal(goal), _source(source)), _terms(terms))

    def maintain(
        self, condition: Struct | str, goal: Struct | str, *, source: str = "self", **terms: Unpack[TermsArguments]
    ) -> Goal:
        """Pursue the goal whenever the condition is false."""
        literal = from_source(_literal(goal), _source(source))
        return self._mind.desires.adopt(literal, _terms(terms), maintained=_term(condition))

    def desires(self) -> list[Desire]:
        """The persistent and maintenance goals, the most important first."""
        return self._mind.desires.ranked()

    @property
    def reconsiderations(self) -> int:
        """In how many steps the agent has reconsidered a running intention."""
        return self._mind.desires.reconsiderations

    def drop_all(self, message: str = "dropped by the host", error: str = "dropped") -> None:
        """Drop every desire, intention and queued event, whatever the commitment, and cancel their actions."""
        self._mind.cancel_scheduled()
        self._mind.desires.drop_all(Failure(message, error))
        for intention in list(self._mind.agenda.intentions.values()):
            self._mind.end(intention, State.DROPPED, Failure(message, error))

    def intentions(self) -> list[IntentionView]:
        """A snapshot of every intention and queued event, oldest first."""
        return [IntentionView.of(intention) for intention in self._mind.agenda.intentions.values()]


_parse_cached = lru_cache(maxsize=1024)(parse_term)


def _term(term: Struct | str) -> Term:
    if isinstance(term, str):
        return detach(_parse_cached(term))
    return detach(term)


def _literal(literal: Struct | str) -> Struct:
    term = _term(literal)
    if not isinstance(term, Struct) or (isinstance(literal, str) and is_formula(term)):
        raise ValueError(f"expected a literal such as at(1, 2), got {literal!r}")
    return term


def _terms(arguments: TermsArguments) -> PursuitTerms:
    fields: dict[str, Any] = dict(arguments)
    for name in CONDITIONS & fields.keys():
        fields[name] = _term(fields[name])
    conflicts = fields.pop("conflicts", ())
    if isinstance(conflicts, str):
        conflicts = [conflicts]
    return PursuitTerms(**fields, conflicts=tuple(map(_term, conflicts)))


@lru_cache(maxsize=256)
def _source(name: str) -> Term:
    return SELF if name == "self" else Struct(str(name))
