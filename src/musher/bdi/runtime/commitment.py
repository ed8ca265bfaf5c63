"""Persistent goals: kept until the agent believes them achieved, or believes they never can be."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from musher.bdi.runtime.clock import Timer
from musher.bdi.runtime.goals import Goal
from musher.bdi.runtime.intentions import ACHIEVE, OUTRANKED, SUSPENDED, Intention, OnEnd, Plan, PostedGoal
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.plan_selection import adopt_plan, has_plan
from musher.bdi.runtime.trace import GoalChanged, GoalEnded, State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show, show_condition
from musher.bdi.syntax.terms import Struct, Term
from musher.bdi.syntax.unification import detach_literal

CONDITIONS = frozenset({"until", "impossible", "hopeless", "motive"})


class Commitment(StrEnum):
    """When an intention is dropped (Rao and Georgeff 1991). Each strategy adds to the one before."""

    BLIND = "blind"  # when it is believed achieved
    SINGLE_MINDED = "single_minded"  # when it is believed impossible
    OPEN_MINDED = "open_minded"  # when the desire behind it is withdrawn


@dataclass(frozen=True, kw_only=True)
class PursuitTerms:
    """The terms on which a goal is pursued."""

    until: Term | None = None  # the evidence that ends it; by default the goal itself, as a belief
    impossible: Term | None = None  # for now: the intention goes, and the desire waits
    hopeless: Term | None = None  # for ever: the goal fails
    motive: Term | None = None  # once this is false, the desire is withdrawn
    commitment: Commitment | None = None  # by default the agent's
    priority: float | None = None  # by default 0, or that of the desire it serves
    deadline: float | None = None  # seconds
    conflicts: tuple[Term, ...] = ()  # patterns for the goals it cannot run beside
    preempt: str = "suspend"  # or "drop": what losing a conflict does to it
    attempts: int | None = None
    retry: float = 1.0  # seconds of rest once every applicable plan has failed

    def __post_init__(self) -> None:
        if self.commitment is not None:
            Commitment(self.commitment)
        if self.preempt not in ("suspend", "drop"):
            raise ValueError(f"expected preempt to be suspend or drop, got {self.preempt}")
        if self.priority is not None and math.isnan(self.priority):
            raise ValueError("expected a priority, got NaN")
        for name in ("deadline", "attempts", "retry"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise ValueError(f"expected {name} to be positive, got {value}")


class Desire(Goal):
    """A persistent goal. Each attempt at it is an intention, which may come and go while the desire stays."""

    def __init__(
        self,
        mind: Mind,
        literal: Struct,
        terms: PursuitTerms,
        maintained: Term | None,
        parent: Desire | None,
        *,
        default_commitment: Commitment,
        discard: Callable[[Desire], None],
    ) -> None:
        super().__init__(mind, literal)
        self.terms = terms
        self.commitment = Commitment(terms.commitment or default_commitment)
        self.priority: float = 0.0
        if terms.priority is not None:
            self.priority = terms.priority
        elif parent:
            self.priority = parent.priority
        self.status = "waiting"  # or intended, outranked, suspended; a maintenance goal may be satisfied
        self.reason = ""  # for that status
        self.attempts = 0
        self.due = math.inf  # the time of its deadline
        self.parent = parent
        self.serves: PostedGoal = self  # the goal that its actions and records name
        self.on_end: OnEnd | None = None
        self.held = 0  # by the host, or with the intention that waits for it

        conditions = {name: getattr(terms, name) for name in sorted(CONDITIONS)} | {"maintained": maintained}
        if terms.until is None:
            conditions["until"] = literal.bare() if maintained is None else maintained
        self._conditions = {name: mind.query(formula) for name, formula in conditions.items() if formula is not None}
        self._discard = discard
        self._active = False
        self._withdrawn = False
        self._tried: list[Plan] = []
        self._began = 0
        self._last_failure: Failure | None = None
        self._deadline: Timer | None = None
        self._rest: Timer | None = None
        self._may_repeat = False

    @property
    def literal(self) -> Struct:
        """The goal as it was adopted, with its annotations."""
        return self._literal

    @property
    def intention(self) -> Intention | None:
        """The attempt that is under way, if any."""
        return self._intention

    @property
    def suspended(self) -> bool:
        """Whether it is paused, or set aside for a more important goal."""
        return not self.done and (bool(self.held) or self.status == "outranked" or super().suspended)

    def drop(self, message: str = "dropped by the host", error: str = "dropped") -> None:
        """End the desire now, whatever its commitment."""
        self.end(State.DROPPED, Failure(message, error))

    def withdraw(self) -> None:
        """Stop wanting it. Its commitment says whether the current attempt goes on."""
        self._withdrawn = True
        self._mind.alert = True

    def suspend(self, reason: str = "suspended by the host") -> None:
        """Pause the desire and its attempt. Its deadline keeps running."""
        self.hold(SUSPENDED, reason)

    def resume(self) -> None:
        """Undo `suspend`."""
        self.release(SUSPENDED)

    def hold(self, flag: int, reason: str) -> None:
        """Pause the desire and its attempt. `flag` is SUSPENDED or OUTRANKED."""
        if self.done:
            return
        self.held |= flag
        self._mind.alert = True
        self._note("suspended", reason)
        if self._intention:
            self._mind.agenda.hold(self._intention, flag, reason)

    def release(self, flag: int) -> None:
        """The intention stays outranked until deliberation has checked that it may still run."""
        self.held &= ~flag
        self._mind.alert = True
        if self._intention and self._intention.held & flag:
            self._mind.agenda.hold(self._intention, OUTRANKED, self.reason)
            self._mind.agenda.release(self._intention, flag & ~OUTRANKED)

    # Deliberation

    def review(self) -> bool:
        """Apply the commitment strategy to what is now believed. Return whether the desire wants to act."""
        minded = self.commitment is not Commitment.BLIND
        unwanted = self._withdrawn or ("motive" in self._conditions and not self._believed("motive"))
        if not self._active and not unwanted:
            if self._believed("maintained"):
                self._note("satisfied", self._text("maintained"))
                return False
            self._activate()
        if self._believed("until") and self._active:
            self._achieved()
        elif minded and self._believed("hopeless"):
            self.end(State.FAILED, Failure(f"it can never be achieved: {self._text('hopeless')}", "hopeless"))
        elif unwanted and (self._intention is None or self.commitment is Commitment.OPEN_MINDED):
            self.end(State.DROPPED, Failure("no longer wanted", "withdrawn"))
        elif self.held or (self._intention and self._intention.held & SUSPENDED):
            return False
        elif minded and self._believed("impossible"):
            self._abandon(State.DROPPED, Failure("it is impossible now", "impossible"))
            self._note("waiting", f"it is impossible now: {self._text('impossible')}")
        else:
            return self._intention is not None or self._can_attempt()
        return False

    def proceed(self) -> None:
        """Nothing more important is in the way: go on, or make a new attempt."""
        mind = self._mind
        if self._intention is not None:
            self._note("intended", "it may go on")
            if self._intention.held & OUTRANKED:
                mind.agenda.release(self._intention, OUTRANKED)
            return
        self.attempts += 1
        self._began = mind.clock.ticks
        self._note("intended", f"attempt {self.attempts}")
        attempt = self._intention = mind.post(ACHIEVE, detach_literal(self._literal), self.serves, self._attempt_ended)
        attempt.is_attempt = True
        if adopt_plan(mind, attempt, attempt.top, self._tried) and attempt.top.plan:
            self._tried.append(attempt.top.plan)

    def yield_to(self, winner: Desire) -> None:
        """Lose a conflict: be set aside or dropped, as `preempt` says."""
        reason = f"it conflicts with {show(winner.term)}, which comes first"
        if self.terms.preempt == "drop":
            self.end(State.DROPPED, Failure(reason, "conflict"))
            return
        self._note("outranked", reason)
        if self._intention and not self._intention.held & OUTRANKED:
            self._mind.agenda.hold(self._intention, OUTRANKED, reason)

    def _can_attempt(self) -> bool:
        if self.terms.attempts is not None and self.attempts >= self.terms.attempts:
            self.end(
                State.FAILED, self._last_failure or Failure("its plans ran out without achieving it", "unachieved")
            )
            return False
        if has_plan(self._mind, self._literal, self._tried):
            return True
        if self._tried and self._may_repeat:
            self._tried = []
            return self._can_attempt()
        if self._tried and self._rest is None:
            self._rest = self._mind.clock.after(self.terms.retry, self._end_rest)
        self._note("waiting", "every plan that applies has been tried" if self._tried else "no plan applies")
        return False

    def _end_rest(self) -> None:
        self._rest = None
        self._may_repeat = True

    def _activate(self) -> None:
        self._active = True
        self.attempts = 0
        seconds = self.terms.deadline
        if seconds is not None:
            failure = Failure(f"its deadline of {show(float(seconds))} s has passed", "deadline")
            self.due = self._mind.clock.now + seconds
            self._deadline = self._mind.clock.after(seconds, lambda: self._time_up(failure))

    def _time_up(self, failure: Failure) -> None:
        """Evidence that arrives in the same step as the deadline still counts."""
        try:
            if self._believed("until"):
                self._achieved()
                return
        except Exception:
            pass  # the deadline is the better reason
        self.end(State.FAILED, failure)

    def _believed(self, condition: str, keep_bindings: bool = False) -> bool:
        query = self._conditions.get(condition)
        mind = self._mind
        mind.beliefs.evidence_only = True
        mind.inferences = 0
        try:
            if query is not None and keep_bindings:
                return any(True for _ in query.solutions(mind))
            return query is not None and query.holds(mind)
        finally:
            mind.beliefs.evidence_only = False

    def _text(self, condition: str) -> str:
        return show_condition(self._conditions[condition].formula)

    # Ends

    def _achieved(self) -> None:
        if "maintained" not in self._conditions:
            self._believed("until", keep_bindings=True)
            self.end(State.ACHIEVED, None)
            return
        self._abandon(State.ACHIEVED, None)
        self._stop_timers()
        self._active = False
        self._note("satisfied", self._text("until"))

    def _attempt_ended(self, state: State, failure: Failure | None) -> None:
        if self._intention is None:
            return  # the desire itself ended the attempt
        self._intention = None
        self._last_failure = failure
        if state is State.DROPPED or (failure and failure.error in ("step_limit", "depth_limit", "event_limit")):
            self.end(state, failure)
            return
        # A plan that took time and did not fail may simply need repeating. Any other would spin.
        self._may_repeat = failure is None and self._began != self._mind.clock.ticks
        self._note("waiting", f"its plan failed: {failure.message}" if failure else "its plan ran out")

    def _abandon(self, state: State, failure: Failure | None) -> None:
        attempt = self._intention
        self._intention = None
        self._tried = []
        if attempt is None:
            return
        top = attempt.top
        if top.key[0] in ("+_", "-_") and (top.plan is None or top.next is top.plan.first):
            self._mind.post(top.key[0], top.literal)  # the belief that ended the attempt still gets its own plan
        self._mind.end(attempt, state, failure)

    def _stop_timers(self) -> None:
        for timer in (self._deadline, self._rest):
            if timer:
                timer.cancel()
        self._deadline = self._rest = None
        self.due = math.inf

    def end(self, state: State, failure: Failure | None) -> None:
        """End the desire with its attempt and its timers, and tell whoever waits for it."""
        if self.done:
            return
        mind = self._mind
        self._finish(state, failure)
        self._abandon(state, failure)
        self._stop_timers()
        self._discard(self)
        if mind.tracing:
            message = self.message or f"believed: {self._text('until')}"
            fields = show(self.term), state, self.error, message, self.on_end is None
            mind.records.append(GoalEnded(mind.clock.now, 0, self.serves.id, *fields))
        if self.on_end:
            self.on_end(state, failure)

    def _note(self, status: str, reason: str) -> None:
        """Record a change of status."""
        if status == self.status and (status == "intended" or reason == self.reason):
            return
        self.status = status
        self.reason = reason
        mind = self._mind
        if mind.tracing:
            mind.records.append(GoalChanged(mind.clock.now, 0, self.serves.id, show(self.term), status, reason))
