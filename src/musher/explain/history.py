"""The part of the trace that answers are drawn from, in bounded memory."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from musher.base.messages.control import GuardStatus, Halt
from musher.base.messages.decisions import BEGINNINGS, DRIVERS, ENDINGS, Choice, Decision
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Percepts
from musher.explain.clock import WALL_TIME
from musher.explain.sentences import HALTS

MAX_DECISIONS = 5000
MAX_POSES = 7200
POSE_PERIOD = 0.5


@dataclass(frozen=True)
class IntentionSpan:
    """A stretch of time in which one goal was the agent's oldest intention, whoever gave it."""

    goal: str
    began: float
    ended: float = math.inf

    @property
    def is_open(self) -> bool:
        """Whether the agent still intends it."""
        return math.isinf(self.ended)


class History:
    """The decisions, errands, intentions and poses of a run. Unless `bounded`, it forgets none."""

    def __init__(self, *, bounded: bool = True) -> None:
        self.decisions: deque[Decision] = deque(maxlen=MAX_DECISIONS if bounded else None)
        # Kept apart, so that a long errand's many decisions cannot push out the one that began it.
        self.errands: deque[Decision] = deque(maxlen=self.decisions.maxlen)
        self.intention_spans: deque[IntentionSpan] = deque(maxlen=self.decisions.maxlen)
        self.halt_changes: deque[tuple[float, Halt | None]] = deque(maxlen=self.decisions.maxlen)
        self.poses: deque[Percepts] = deque(maxlen=MAX_POSES if bounded else None)
        self.percepts: Percepts | None = None
        self.began = 0.0

    def note(self, decision: Decision) -> None:
        """Keeps a decision, unless it is only the choice of a plan."""
        if decision.node == "agent" and decision.choice in (*BEGINNINGS, *ENDINGS):
            self.errands.append(decision)
        elif decision.choice != Choice.PLAN:
            self.decisions.append(decision)

    def note_mind(self, mind: Mind) -> None:
        """No decision marks the start or the end of a mission."""
        goal = next(iter(mind.intentions), "")
        spans = self.intention_spans
        if spans and spans[-1].is_open:
            if spans[-1].goal == goal:
                return
            spans[-1] = replace(spans[-1], ended=mind.time)
        if goal:
            spans.append(IntentionSpan(goal, mind.time))

    def note_guard(self, status: GuardStatus) -> None:
        """Keeps each change of the stop or pause that holds the wheels."""
        if status.gravest_halt != self.guard_halt:
            before = self.halt_changes[-1][0] if self.halt_changes else 0.0
            # A guard that has just been restarted does not know the time.
            self.halt_changes.append((max(status.time, before), status.gravest_halt))

    def see(self, percepts: Percepts) -> None:
        """Keeps the latest percepts, and a pose in each POSE_PERIOD."""
        if self.percepts is None and percepts.time > WALL_TIME:
            self.began = percepts.time
        self.percepts = percepts
        if not self.poses or percepts.time - self.poses[-1].time >= POSE_PERIOD:
            self.poses.append(
                Percepts(percepts.time, percepts.pose, percepts.linear, percepts.angular, fault=percepts.fault)
            )

    def until(self, time: float) -> "History":
        """The history as it stood at an earlier time."""
        earlier = History()
        earlier.decisions.extend(each for each in self.decisions if each.time <= time)
        earlier.errands.extend(each for each in self.errands if each.time <= time)
        earlier.halt_changes.extend(each for each in self.halt_changes if each[0] <= time)
        for span in self.intention_spans:
            if span.ended <= time:
                earlier.intention_spans.append(span)
            elif span.began <= time:
                earlier.intention_spans.append(replace(span, ended=math.inf))
        earlier.poses.extend(each for each in self.poses if each.time <= time)
        if earlier.poses:
            earlier.percepts = earlier.poses[-1]
        return earlier

    def covers(self, start: float, end: float) -> bool:
        """Whether it has a record of any of that time."""
        if self.percepts is None:
            return False
        oldest = self.poses[0].time - POSE_PERIOD
        if len(self.decisions) == self.decisions.maxlen:  # earlier ones have been forgotten
            oldest = max(oldest, self.decisions[0].time)
        return oldest <= end and start <= self.percepts.time + POSE_PERIOD

    @property
    def guard_halt(self) -> Halt | None:
        """The stop or pause that is in force. An idle robot takes no decision on one."""
        return self.halt_changes[-1][1] if self.halt_changes else None

    @property
    def errand(self) -> Decision | None:
        """The decision that began the latest errand."""
        return next(
            (each for each in reversed(self.errands) if each.choice in (Choice.ACCEPTED, Choice.TAKEN_UP)), None
        )

    @property
    def ending(self) -> Decision | None:
        """The last end of an errand, unless another has begun since."""
        if self.errands and self.errands[-1].choice in ENDINGS:
            return self.errands[-1]
        return None

    @property
    def mission(self) -> IntentionSpan | None:
        """The agent's own work: what is under way, or else the last that drove, unless an errand ended later."""
        ending = self.ending
        if self.errand and not ending:
            return None
        if self.intention_spans and self.intention_spans[-1].is_open:
            return self.intention_spans[-1]
        drove = next(
            (each.time for each in reversed(self.decisions) if _is_route(each) and not each.goal_id), -math.inf
        )
        last = next((each for each in reversed(self.intention_spans) if each.began <= drove), None)
        if last and ending and ending.goal_id and last.ended <= ending.time:
            return None
        return last

    @property
    def span(self) -> tuple[float, float] | None:
        """Of the mission or the errand that questions are about."""
        if mission := self.mission:
            return mission.began, mission.ended
        if self.errand is None:
            return None
        if self.ending is None:
            return self.errand.time, math.inf
        return self.errand.time, self.ending.time

    def of_work(self) -> list[Decision]:
        """The decisions within `span`, in order."""
        span = self.span
        if span is None:
            return []
        began, ended = span
        return sorted((each for each in self.decisions if began <= each.time <= ended), key=lambda each: each.time)

    def routes(self) -> list[Decision]:
        """A mission may go on for hours, so while it does, only those of its latest drive."""
        decisions = self.of_work()
        mission = self.mission
        routes = [each for each in decisions if _is_route(each) and not (mission and each.goal_id)]
        if routes and mission and mission.is_open:
            arrivals = (each.time for each in decisions if each.choice == Choice.ENDED and not each.goal_id)
            since = max((time for time in arrivals if time < routes[-1].time), default=-math.inf)
            return [each for each in routes if each.time > since]
        return routes

    def standing_halts(self) -> list[Decision]:
        """The decisions that hold the robot now."""
        return [halt for halt, until in self.halts() if math.isinf(until)]

    def halts(self) -> Iterator[tuple[Decision, float]]:
        """Each decision that held the robot, with the time at which the same node next decided otherwise."""
        latest: dict[str, Decision] = {}
        spans = []
        for decision in self.decisions:
            before = latest.get(decision.node)
            # The same choice in a new situation is still the same halt.
            if decision.node in (*DRIVERS, "guard") and not (before and before.essence == decision.essence):
                if before:
                    spans.append((before, decision.time))
                latest[decision.node] = decision
        spans += [(decision, math.inf) for decision in latest.values()]
        return (span for span in sorted(spans, key=lambda span: span[0].time) if span[0].choice in HALTS)


def _is_route(decision: Decision) -> bool:
    return decision.choice == Choice.ROUTE
