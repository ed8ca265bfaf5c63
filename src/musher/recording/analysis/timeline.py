"""What the trace says happened, as stretches of time, and how long things took."""

import math
import re
import struct
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from musher.base.messages import topics
from musher.base.messages.control import Proposal
from musher.base.messages.topics import Topic
from musher.base.messages.trace import Decision
from musher.explain.history import ENDINGS
from musher.recording.bag.reader import Recorded

LONGEST_GAP: dict[Topic[Any], float] = {topics.SCAN: 0.2, topics.ODOM: 0.2}
READ: set[Topic[Any]] = {
    topics.DECISIONS,
    topics.MODEL_REPLIES,
    topics.ADVICE,
    topics.PLAN_REPLIES,
    topics.STEPS,
    topics.FAULTS,
    *LONGEST_GAP,
}
_DURATION = struct.Struct("<d")


@dataclass
class Span:
    kind: str  # layer, gate, guard, intention, sensor_gap, fault, command, near_miss, entry or collision
    subject: str
    start: float
    end: float
    what: str = ""
    why: str = ""


class Timeline:
    def __init__(self, start: float, end: float) -> None:
        self.window = start, end
        self.spans: list[Span] = []
        self.model = Counter[str]()
        # Counted by two significant figures, so that memory does not grow with the bag.
        self._latencies: dict[str, Counter[float]] = defaultdict(Counter)
        self._steps: dict[bytes, Counter[int]] = defaultdict(Counter)
        self._open: dict[str, Span] = {}
        self._stamps: dict[Topic[Any], float] = {}
        self._accepted_at: float | None = None

    def see(self, recorded: Recorded) -> None:
        topic, data = recorded.source.topic, recorded.data
        if topic is topics.STEPS:
            # There are hundreds a second, and all that is wanted is the name at the start and the number at the end.
            if not recorded.source.earlier and (duration := _DURATION.unpack_from(data, len(data) - 8)[0]) > 0:
                self._steps[data[8 : 7 + data[4]]][round(duration * 2e4)] += 1
        elif topic in LONGEST_GAP:
            self.sense(topic, recorded.stamp())
        elif topic is topics.DECISIONS:
            self.decide(recorded.decode())
        elif topic is topics.FAULTS:
            fault = recorded.decode()
            self.spans.append(Span("fault", fault.name, fault.time, fault.until, fault.node))
        else:
            reply = recorded.decode()
            if topic is topics.PLAN_REPLIES and not reply.tokens:  # the symbolic planner's
                return
            self.model.update(calls=1, failed=bool(reply.error), tokens=reply.tokens, prompt_tokens=reply.prompt_tokens)
            self.took("model call", reply.seconds)

    def propose(self, proposal: Proposal) -> None:
        span = Span("proposal", proposal.layer, proposal.time, math.inf, proposal.action, proposal.reason)
        self._begin(f"proposal {proposal.layer}", span if proposal.action else None, proposal.time)

    def sense(self, topic: Topic[Any], stamp: float) -> None:
        if stamp - (last := self._stamps.get(topic, stamp)) > LONGEST_GAP[topic] + 1e-6:
            self.spans.append(Span("sensor_gap", topic.name, last, stamp))
        self._stamps[topic] = stamp

    def took(self, what: str, seconds: float) -> None:
        self._latencies[what][float(f"{max(seconds, 0.0):.2g}")] += 1

    def finish(self, start: float, end: float) -> list[Span]:
        """Those that overlap the two times, clipped to them."""
        for topic in list(self._stamps):
            self.sense(topic, end)
        kept = [span for span in self.spans if span.start <= end and (span.end > start or span.start >= start)]
        for span in kept:
            span.start, span.end = max(span.start, start), min(span.end, end)
        return kept

    def latencies(self) -> dict[str, dict[str, float]]:
        steps = {
            f"{name.decode(errors='replace')} step": Counter({key / 2e4: count for key, count in counts.items()})
            for name, counts in self._steps.items()
        }
        return {what: _percentiles(counts) for what, counts in (self._latencies | steps).items()}

    def decide(self, decision: Decision) -> None:
        time = decision.time
        if decision.node in ("gate", "bbc"):
            layer = re.match(r"the (\w+)(?: layer)?'s|.* the (CC)'s", decision.rule)
            self._begin(
                "layer",
                layer
                and Span("layer", (layer[1] or layer[2]).lower(), time, math.inf, decision.choice, decision.reason),
                time,
            )
            rulings = "; ".join(
                each for each in (*decision.evidence, *decision.lost) if re.search("censored|suppressed", each)
            )
            self._begin(
                "gate",
                Span("gate", decision.node, time, math.inf, rulings, decision.evidence[0]) if rulings else None,
                time,
            )
            if decision.choice == "follow_route" and self._accepted_at is not None:
                if self.window[0] <= time <= self.window[1]:
                    self.took("goal to first motion", time - self._accepted_at)
                self._accepted_at = None
        elif decision.node == "guard":
            rule = decision.rule.removeprefix("the guard's ").removesuffix(" rule")
            self._begin(
                "guard", Span("guard", rule, time, math.inf, decision.choice, decision.reason) if rule else None, time
            )
        elif decision.node == "planning" and decision.rule == "the route search":
            if self.window[0] <= time <= self.window[1] and (
                took := re.search(r"answered in ([0-9.]+) s", " ".join(decision.evidence))
            ):
                self.took("route search", float(took[1]))
        elif decision.node == "agent":
            self._intend(decision)

    def _intend(self, decision: Decision) -> None:
        """An errand is known by its request's id, and a persistent goal by its term."""
        time, choice = decision.time, decision.choice
        if decision.rule == "its commitment":
            term, is_over = decision.evidence[0], choice in ("ended", "satisfied")
            ended = self._begin(
                f"desire {term}",
                None if is_over else Span("intention", term, time, math.inf, choice, decision.reason),
                time,
            )
        elif choice in ("accepted", "queued", "taken_up"):
            self._accepted_at, is_over = time if choice == "accepted" else self._accepted_at, False
            ended = self._begin(
                f"errand {decision.goal_id}", Span("intention", decision.reason, time, math.inf, choice), time
            )
        elif is_over := choice in ENDINGS:
            self._accepted_at, ended = None, self._begin(f"errand {decision.goal_id}", None, time)
        else:
            return
        if ended and is_over:
            ended.what, ended.why = choice, decision.reason
            if choice == "ended":  # the reason begins with how
                ended.what, _, ended.why = decision.reason.partition(": ")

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
