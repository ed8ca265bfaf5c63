"""Deliberation: which of the desires, that may conflict, become intentions."""

from __future__ import annotations

import math
from collections.abc import Callable

from musher.bdi.runtime.clock import Timer
from musher.bdi.runtime.commitment import Commitment, Desire, PursuitTerms
from musher.bdi.runtime.intentions import OUTRANKED, SUSPENDED, Intention
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.trace import State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import Struct, Term


class Desires:
    """An agent's persistent and maintenance goals."""

    def __init__(self, mind: Mind) -> None:
        self.commitment = Commitment.OPEN_MINDED
        self.interval = 0.0  # seconds between reconsiderations of what is already intended
        self.reconsiderations = 0
        self._mind = mind
        self._all: dict[Desire, None] = {}
        self._due_tick = self._counted_tick = -1
        self._timer: Timer | None = None

    def adopt(
        self, literal: Struct, terms: PursuitTerms, maintained: Term | None = None, parent: Desire | None = None
    ) -> Desire:
        """Add a desire. The next deliberation decides whether it acts."""
        mind = self._mind
        desire = Desire(
            mind, literal, terms, maintained, parent, default_commitment=self.commitment, discard=self.discard
        )
        self._all[desire] = None
        mind.watchers[self._deliberate] = None
        mind.alert = True
        return desire

    def discard(self, desire: Desire) -> None:
        """Forget a desire that has ended."""
        del self._all[desire]
        self._mind.alert = True
        if not self._all:
            del self._mind.watchers[self._deliberate]

    def drop_all(self, failure: Failure, sparing: Intention | None = None) -> None:
        """Drop every desire but those that the spared intention serves."""
        spared = _lineage(self.served_by(sparing)) if sparing else []
        for desire in list(self._all):
            if desire not in spared:
                desire.end(State.DROPPED, failure)

    def __len__(self) -> int:
        return len(self._all)

    def ranked(self) -> list[Desire]:
        """Every desire, the most important first."""
        return sorted(self._all, key=_importance)

    def dormant(self) -> list[Desire]:
        """The desires that are unsatisfied and have no attempt under way."""
        return [desire for desire in self._all if desire.intention is None and desire.status != "satisfied"]

    def matching(self, pattern: Term) -> list[Desire]:
        """The desires whose goals unify with the pattern."""
        return [desire for desire in self._all if self._mind.could_unify(pattern, desire.literal)]

    def served_by(self, intention: Intention) -> Desire | None:
        """The desire at which this intention is an attempt, if any."""
        return next((desire for desire in self._all if desire.intention is intention.root), None)

    def _deliberate(self) -> None:
        """Review the desires, then let each that wants to act do so, unless a more important one is in its way."""
        reconsidering = self._is_time_to_reconsider()
        acting = []
        if not reconsidering:
            acting = [desire for desire in self._all if _is_under_way(desire)]
        wanting = [desire for desire in list(self._all) if desire not in acting and _guarded(desire, desire.review)]
        for desire in sorted(wanting, key=_importance):
            if desire.done or desire.held:  # along with a desire that it serves
                continue
            winner = next((other for other in acting if self._conflict(desire, other)), None)
            if winner:
                desire.yield_to(winner)
            else:
                acting.append(desire)
        for desire in acting:  # only now, so that the losers' actions are cancelled before the winners' start
            if not desire.held:
                _guarded(desire, desire.proceed)
        if self.interval and not any(map(_is_under_way, self._all)):
            self._cancel_timer()
        elif self._timer is None and 0 < self.interval < math.inf:
            self._timer = self._mind.clock.after(self.interval, self._fall_due)

    def _is_time_to_reconsider(self) -> bool:
        tick = self._mind.clock.ticks
        if self.interval and self._due_tick != tick:
            return False
        if self._counted_tick != tick and any(map(_is_under_way, self._all)):
            self._counted_tick = tick
            self.reconsiderations += 1
        return True

    def _fall_due(self) -> None:
        self._timer = None
        self._due_tick = self._mind.clock.ticks

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _conflict(self, a: Desire, b: Desire) -> bool:
        """A desire never conflicts with one that it serves."""
        if not (a.terms.conflicts or b.terms.conflicts) or a in _lineage(b) or b in _lineage(a):
            return False
        pairs = ((a.terms.conflicts, b.literal), (b.terms.conflicts, a.literal))
        return any(self._mind.could_unify(pattern, goal) for patterns, goal in pairs for pattern in patterns)


def _importance(desire: Desire) -> tuple[float, float, int]:
    """The highest priority first, then the earliest deadline, then the oldest."""
    return -desire.priority, desire.due, desire.id


def _guarded(desire: Desire, method: Callable[[], bool | None]) -> bool:
    """A condition that cannot be evaluated fails its own desire."""
    try:
        return not desire.done and bool(method())
    except Exception as error:
        desire.end(State.FAILED, Failure.of(error))
        return False


def _is_under_way(desire: Desire) -> bool:
    return desire.intention is not None and not desire.intention.held & (SUSPENDED | OUTRANKED)


def _lineage(desire: Desire | None) -> list[Desire]:
    lineage = []
    while desire is not None:
        lineage.append(desire)
        desire = desire.parent
    return lineage
