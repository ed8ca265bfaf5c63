"""The part of the trace that answers are drawn from, in bounded memory."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from musher.base.messages.decisions import BEGINNINGS, DRIVERS, ENDINGS, Choice, Decision
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Percepts
from musher.explain.question import Moment
from musher.explain.sentences import HALTS

MAX_DECISIONS = 5000
MAX_POSES = 7200
POSE_PERIOD = 0.5
WALL_TIME = 1e8  # a later stamp counts from 1970, and not from the start of a simulation
DAY = 86400


@dataclass(frozen=True)
class Clock:
    utc_offset: int = 0  # seconds
    began: float = 0.0

    def tell(self, time: float) -> str:
        if time < WALL_TIME:
            return f"{time:.1f} s"
        seconds, minutes = int(time + self.utc_offset) % DAY, abs(self.utc_offset) // 60
        zone = f"{'-' if self.utc_offset < 0 else '+'}{minutes // 60:02}:{minutes % 60:02}" if minutes else ""
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02} UTC{zone}"

    def find(self, moment: Moment, now: float) -> tuple[float, float]:
        """Its start and end. A time of day is the latest such, and in a simulation minutes and seconds."""
        if moment.kind != "clock":
            start = now - moment.seconds if moment.kind == "ago" else self.began + moment.seconds
        elif now < WALL_TIME:
            start = moment.seconds / moment.span
            return start, start
        else:
            start = now - (now + self.utc_offset - moment.seconds) % DAY
        return start, start + moment.span


@dataclass(frozen=True)
class IntentionSpan:
    """A stretch of time in which one goal was the agent's oldest intention, whoever gave it."""

    goal: str
    began: float
    ended: float = math.inf


class History:
    def __init__(self, *, bounded: bool = True) -> None:
        self.decisions: deque[Decision] = deque(maxlen=MAX_DECISIONS if bounded else None)
        # Kept apart, so that a long errand's many decisions cannot push out the one that began it.
        self.errands: deque[Decision] = deque(maxlen=self.decisions.maxlen)
        self.intention_spans: deque[IntentionSpan] = deque(maxlen=self.decisions.maxlen)
        self.poses: deque[Percepts] = deque(maxlen=MAX_POSES if bounded else None)
        self.percepts: Percepts | None = None
        self.began = 0.0

    def note(self, decision: Decision) -> None:
        if decision.node == "agent" and decision.choice in (*BEGINNINGS, *ENDINGS):
            self.errands.append(decision)
        elif decision.choice != Choice.PLAN:
            self.decisions.append(decision)

    def note_mind(self, mind: Mind) -> None:
        """No decision marks the start or the end of a mission."""
        goal, intention_spans = next(iter(mind.intentions), ""), self.intention_spans
        if intention_spans and math.isinf(intention_spans[-1].ended):
            if intention_spans[-1].goal == goal:
                return
            intention_spans[-1] = replace(intention_spans[-1], ended=mind.time)
        if goal:
            intention_spans.append(IntentionSpan(goal, mind.time))

    def see(self, percepts: Percepts) -> None:
        if self.percepts is None and percepts.time > WALL_TIME:
            self.began = percepts.time
        self.percepts = percepts
        if not self.poses or percepts.time - self.poses[-1].time >= POSE_PERIOD:
            self.poses.append(
                Percepts(percepts.time, percepts.pose, percepts.linear, percepts.angular, fault=percepts.fault)
            )

    def until(self, time: float) -> "History":
        earlier = History()
        earlier.decisions.extend(each for each in self.decisions if each.time <= time)
        earlier.errands.extend(each for each in self.errands if each.time <= time)
        earlier.intention_spans.extend(
            each if each.ended <= time else replace(each, ended=math.inf)
            for each in self.intention_spans
            if each.began <= time
        )
        earlier.poses.extend(each for each in self.poses if each.time <= time)
        earlier.percepts = earlier.poses[-1] if earlier.poses else None
        return earlier

    def covers(self, start: float, end: float) -> bool:
        forgotten = self.decisions[0].time if len(self.decisions) == self.decisions.maxlen else -math.inf
        return (
            self.percepts is not None
            and max(self.poses[0].time - POSE_PERIOD, forgotten) <= end
            and start <= self.percepts.time + POSE_PERIOD
        )

    @property
    def errand(self) -> Decision | None:
        return next(
            (each for each in reversed(self.errands) if each.choice in (Choice.ACCEPTED, Choice.TAKEN_UP)), None
        )

    @property
    def ending(self) -> Decision | None:
        """The last end of an errand, unless another has begun since."""
        return self.errands[-1] if self.errands and self.errands[-1].choice in ENDINGS else None

    @property
    def mission(self) -> IntentionSpan | None:
        """The agent's own work: what is under way, or else the last that drove, unless an errand ended later."""
        ending = self.ending
        if self.errand and not ending:
            return None
        if self.intention_spans and math.isinf(self.intention_spans[-1].ended):
            return self.intention_spans[-1]
        drove = next(
            (each.time for each in reversed(self.decisions) if _is_route(each) and not each.goal_id), -math.inf
        )
        last = next((each for each in reversed(self.intention_spans) if each.began <= drove), None)
        return None if last and ending and ending.goal_id and last.ended <= ending.time else last

    @property
    def span(self) -> tuple[float, float] | None:
        """Of the mission or the errand that questions are about."""
        if mission := self.mission:
            return mission.began, mission.ended
        return (self.errand.time, self.ending.time if self.ending else math.inf) if self.errand else None

    def of_work(self) -> list[Decision]:
        if (span := self.span) is None:
            return []
        return sorted((each for each in self.decisions if span[0] <= each.time <= span[1]), key=lambda each: each.time)

    def routes(self) -> list[Decision]:
        """A mission may go on for hours, so while it does, only those of its latest drive."""
        decisions, mission = self.of_work(), self.mission
        routes = [each for each in decisions if _is_route(each) and not (mission and each.goal_id)]
        if routes and mission and math.isinf(mission.ended):
            arrivals = (each.time for each in decisions if each.choice == Choice.ENDED and not each.goal_id)
            since = max((time for time in arrivals if time < routes[-1].time), default=-math.inf)
            return [each for each in routes if each.time > since]
        return routes

    def halts(self) -> Iterator[tuple[Decision, float]]:
        """Each decision that held the robot, with the time at which the same node next decided otherwise."""
        latest: dict[str, Decision] = {}
        spans = []
        for decision in self.decisions:
            before = latest.get(decision.node)
            # The same choice in a new situation is still the same halt.
            if decision.node in (*DRIVERS, "guard") and not (before and before.essence == decision.essence):
                spans += [(before, decision.time)] if before else []
                latest[decision.node] = decision
        spans += [(decision, math.inf) for decision in latest.values()]
        return (span for span in sorted(spans, key=lambda span: span[0].time) if span[0].choice in HALTS)


def _is_route(decision: Decision) -> bool:
    return decision.choice == Choice.ROUTE
