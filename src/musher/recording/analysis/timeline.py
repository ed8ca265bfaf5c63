"""What the trace says happened, as stretches of time, and how long things took."""

import math
import struct
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.control import GuardStatus, Proposal
from musher.base.messages.decisions import BEGINNINGS, DRIVERS, ENDINGS, Choice, Decision, Rule
from musher.base.messages.topics import Topic
from musher.explain.sentences import lines_of, words
from musher.recording.analysis.sensor_gaps import SensorGaps
from musher.recording.bag.reader import Recorded

STEADY: set[Topic[Any]] = {*topics.SCANS, topics.ODOM}  # the sensors whose silence is a gap
READ: set[Topic[Any]] = {
    topics.DECISIONS,
    topics.MODEL_REPLIES,
    topics.ADVICE,
    topics.PLAN_REPLIES,
    topics.STEPS,
    topics.FAULTS,
    topics.GUARD_STATUS,
    *STEADY,
}
_RULINGS = (Cause.LAYER_CENSORED, Cause.PROPOSAL_SUPPRESSED)
_DURATION = struct.Struct("<d")


@dataclass
class Span:
    """A stretch of time in which one thing held."""

    # One of layer, gate, guard, intention, command, fault, sensor_gap, cross_check, pose_jump, stop, near_miss, entry,
    # collision, breach, unguarded, estop, halt and timeout.
    kind: str
    subject: str
    start: float
    end: float
    what: str = ""
    why: str = ""


class Timeline:
    """Gathers spans and latencies from the messages that it is shown."""

    def __init__(self, start: float, end: float) -> None:
        self.window = start, end
        self.spans: list[Span] = []
        self.model = Counter[str]()
        # Counted by two significant figures, so that memory does not grow with the bag.
        self._latencies: dict[str, Counter[float]] = defaultdict(Counter)
        self._steps: dict[bytes, Counter[int]] = defaultdict(Counter)
        self._open: dict[str, Span] = {}
        self._desire_of: dict[str, str] = {}  # by a request's id, the lane that its own goal would have
        self._gaps: dict[str, SensorGaps] = {}
        self._accepted_at: float | None = None

    def see(self, recorded: Recorded) -> None:
        """Takes one message of a topic in READ."""
        topic, data = recorded.source.topic, recorded.data
        if topic is topics.STEPS:
            # There are hundreds a second, and all that is wanted is the name at the start and the number at the end.
            (duration,) = _DURATION.unpack_from(data, len(data) - 8)
            if duration > 0:
                self._steps[data[8 : 7 + data[4]]][round(duration * 2e4)] += 1
        elif topic in STEADY:
            self.sense(topic.name, recorded.stamp())
        elif topic is topics.DECISIONS:
            self.decide(recorded.decode())
        elif topic is topics.GUARD_STATUS:
            self.see_guard(recorded.decode())
        elif topic is topics.FAULTS:
            fault = recorded.decode()
            self.spans.append(Span("fault", fault.name, fault.time, fault.until, fault.node))
        else:
            reply = recorded.decode()
            if topic is topics.PLAN_REPLIES and not reply.tokens:  # the symbolic planner's
                return
            self.model.update(calls=1, failed=bool(reply.error), tokens=reply.tokens, prompt_tokens=reply.prompt_tokens)
            self.took("model call", reply.seconds)

    def see_guard(self, status: GuardStatus) -> None:
        """Notes each halt and e-stop, and when another node could command the base."""
        time = status.time
        self._begin("estop", Span("estop", "the e-stop", time, math.inf, "pressed") if status.estop else None, time)
        halt = status.gravest_halt
        self._begin("halt", Span("halt", halt.kind, time, math.inf, words(halt.reason)) if halt else None, time)
        if not time and "unguarded" in self._open:  # a guard that has just been restarted knows nothing yet
            return
        span = Span("unguarded", "cmd_vel", time, math.inf, status.unguarded)
        self._begin("unguarded", span if status.unguarded else None, time)

    def propose(self, proposal: Proposal) -> None:
        """Takes a layer's proposal, whether or not it won."""
        span = Span("proposal", proposal.layer, proposal.time, math.inf, proposal.action, words(*proposal.reasons))
        self._begin(f"proposal {proposal.layer}", span if proposal.action else None, proposal.time)

    def sense(self, name: str, stamp: float) -> None:
        """Takes a stamp of the sensor on that topic."""
        if name not in self._gaps:
            self._gaps[name] = SensorGaps(stamp)
        self._gaps[name].hear(stamp)

    def took(self, what: str, seconds: float) -> None:
        """Counts one duration."""
        self._latencies[what][float(f"{max(seconds, 0.0):.2g}")] += 1

    def finish(self, start: float, end: float) -> list[Span]:
        """Those that overlap the two times, clipped to them."""
        for name, gaps in self._gaps.items():
            self.spans += [Span("sensor_gap", name, first, last) for first, last in gaps.until(end)]
        kept = [span for span in self.spans if span.start <= end and (span.end > start or span.start >= start)]
        for span in (each for each in kept if each.kind != "command"):  # a command keeps its own times
            span.start, span.end = max(span.start, start), min(span.end, end)
        return kept

    def latencies(self) -> dict[str, dict[str, float]]:
        """The count and the percentiles of each kind of duration, in seconds."""
        steps = {
            f"{name.decode(errors='replace')} step": Counter({key / 2e4: count for key, count in counts.items()})
            for name, counts in self._steps.items()
        }
        return {what: _percentiles(counts) for what, counts in (self._latencies | steps).items()}

    def decide(self, decision: Decision) -> None:
        """Takes in one decision from the trace."""
        if decision.node in DRIVERS:
            self._drive(decision)
        elif decision.node == "guard":
            span = None
            if decision.rule != Rule.NONE:
                span = Span("guard", str(decision.rule), decision.time, math.inf, decision.choice, decision.reason)
            self._begin("guard", span, decision.time)
        elif decision.rule == Rule.ROUTE_SEARCH and self._is_in_window(decision):
            for reason in decision.evidence:
                if reason.cause == Cause.SEARCH_TOOK:
                    self.took("route search", round(reason.figure("seconds"), 2))
        elif decision.rule == Rule.COMMITMENT:
            self._pursue(decision)
        elif decision.node == "agent":
            self._serve(decision)

    def _is_in_window(self, decision: Decision) -> bool:
        return self.window[0] <= decision.time <= self.window[1]

    def _drive(self, decision: Decision) -> None:
        time, driving, held_back = decision.time, None, None
        if decision.rule != Rule.NONE:
            driving = Span("layer", decision.name("layer").lower(), time, math.inf, decision.choice, decision.reason)
        self._begin("layer", driving, time)
        rulings = [reason for reason in (*decision.evidence, *decision.lost) if reason.cause in _RULINGS]
        if rulings:
            situation = words(decision.evidence[0])
            held_back = Span("gate", decision.node, time, math.inf, "; ".join(lines_of(rulings)), situation)
        self._begin("gate", held_back, time)
        if decision.choice == Choice.FOLLOW_ROUTE and self._accepted_at is not None:
            if self._is_in_window(decision):
                self.took("goal to first motion", time - self._accepted_at)
            self._accepted_at = None

    def _pursue(self, decision: Decision) -> None:
        """A persistent goal is known by its term."""
        time, term = decision.time, decision.goals[0]
        if decision.choice not in (Choice.ENDED, Choice.SATISFIED):
            self._begin(
                f"desire {term}", Span("intention", term, time, math.inf, decision.choice, decision.reason), time
            )
            return
        ended = self._begin(f"desire {term}", None, time)
        if ended and decision.choice == Choice.ENDED:
            how, *why = decision.reasons
            ended.what, ended.why = how.name("state"), words(*why)
        elif ended:
            ended.what, ended.why = decision.choice, decision.reason

    def _serve(self, decision: Decision) -> None:
        """An operator's goal is known by its request's id."""
        time, lane = decision.time, f"errand {decision.goal_id}"
        if decision.choice == Choice.ACCEPTED:
            self._accepted_at = time
        if decision.choice in BEGINNINGS:
            goals = ",".join(decision.goals)
            self._desire_of[decision.goal_id] = f"desire {goals if len(decision.goals) == 1 else f'errand([{goals}])'}"
            self._begin(lane, Span("intention", decision.reason, time, math.inf, decision.choice), time)
        elif decision.choice in ENDINGS:
            self._accepted_at = None
            # A goal that ends after it was suspended has no end of its own on record.
            self._begin(self._desire_of.pop(decision.goal_id, ""), None, time)
            if ended := self._begin(lane, None, time):
                ended.what, ended.why = decision.choice, decision.reason

    def _begin(self, lane: str, span: Span | None, time: float) -> Span | None:
        """Ends the lane's span and returns it, unless the new one merely goes on with it."""
        before = self._open.get(lane)
        if before and span and (before.subject, before.what) == (span.subject, span.what):
            return None
        if before:
            self._open.pop(lane).end = time
        if span:
            self._open[lane] = span
            self.spans.append(span)
        return before


def _percentiles(counts: Counter[float]) -> dict[str, float]:
    total, below, found = counts.total(), 0, dict[str, float]()
    for value in sorted(counts):
        below += counts[value]
        found |= {
            name: value
            for name, share in (("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1))
            if name not in found and below >= share * total
        }
    return {"count": total, **found}
