"""True answers, put together from the trace's decisions."""

import math
from collections import deque
from collections.abc import Iterator

from musher.language.grammar import COMPASS
from musher.language.meaning import Asks, Memory
from musher.messages.trace import Decision
from musher.messages.world import Percepts, Site
from musher.world.geometry import spoken

MAX_DECISIONS = 5000
MIN_HALT = 0.3  # a shorter one is a touch of the brakes
SAME_HALT = 3.0
MAX_LISTED = 12
_HALTS = {
    "emergency_brake": "braked",
    "slow_down": "slowed down",
    "wait": "waited",
    "yield": "gave way",
    "evade": "got out of the way",
    "stop": "stopped",
}


class Explainer:
    def __init__(self) -> None:
        self._decisions: deque[Decision] = deque(maxlen=MAX_DECISIONS)
        # Kept apart, so that a long errand's many decisions cannot push out the one that began it.
        self._errand: Decision | None = None
        self._ending: Decision | None = None
        self._setback: Decision | None = None

    def note(self, decision: Decision) -> None:
        self._decisions.append(decision)
        if decision.node == "agent" and decision.choice == "accepted":
            self._errand, self._ending = decision, None
        elif decision.node == "agent" and decision.choice in ("achieved", "refused", "failed", "cancelled"):
            self._ending = decision
            self._setback = decision if decision.choice in ("refused", "failed") else self._setback

    def answer(self, asks: Asks, percepts: Percepts | None, site: Site, memory: Memory) -> str:
        match asks:
            case Asks.WHERE:
                return _where(percepts, memory)
            case Asks.PLACES:
                places = [f"{place.name} at {spoken(place.x, place.y)}" for place in memory.places.values()]
                return _listing("I know", places, "I know no named places.")
            case Asks.ZONES:
                return _listing(
                    "I stay out of", [zone.name for zone in site.zones], "This site has no forbidden areas."
                )
            case Asks.WAYPOINTS:
                reached = [spoken(point.x, point.y) for point in memory.waypoints]
                return _listing("I have reached", reached, "I have reached no waypoint yet.")
            case Asks.DOING:
                return self._doing(memory)
            case Asks.WHY_DETOUR:
                return self._why_detour()
            case Asks.WHY_STOP_ON_THE_WAY:
                return self._why_stop_on_the_way()
            case Asks.WHY_NOT_MOVE if self._setback and self._ending and self._ending.choice == "achieved":
                return f"{self._why_now(percepts, memory)} Before that: {_ended(self._setback)}"
            case _:
                return self._why_now(percepts, memory)

    def _doing(self, memory: Memory) -> str:
        if not (work := self._work(memory)):
            return "I am waiting for a command."
        changes = [each for each in self._decisions if each.choice in ("outranked", "intended")]
        aside = next((each for each in reversed(changes) if each.choice == "outranked"), None)
        if aside and not any(each.time > aside.time and each.evidence == aside.evidence for each in changes):
            return f"I have set aside {work}: {aside.reason}."
        return f"I am working on {work}."

    def _work(self, memory: Memory) -> str:
        if self._errand and not self._ending:
            return self._errand.reason
        return f"my own mission, {memory.intentions[0]}" if memory.intentions else ""

    def _why_now(self, percepts: Percepts | None, memory: Memory) -> str:
        work = self._work(memory)
        if self._ending and not (work and self._ending.choice == "achieved"):
            return _ended(self._ending)
        holding = [halt for halt, until in self._halts() if math.isinf(until)]
        if holding:
            return _halted(holding[-1])
        if not work:
            return "I have been given no goal."
        state = "I am about to move on" if percepts is None or percepts.at_rest else "I am moving"
        earlier = [f" At {halt.time:.1f} s {_halted(halt)}" for halt in self._real_halts()[-1:]]
        return f"Nothing holds me now: {state}, working on {work}.{''.join(earlier)}"

    def _why_stop_on_the_way(self) -> str:
        firsts: list[Decision] = []
        for halt in self._real_halts():
            repeated = any(_essence(each) == _essence(halt) and halt.time - each.time < SAME_HALT for each in firsts)
            if halt.choice != "slow_down" and not repeated:
                firsts.append(halt)
        told = [f"At {halt.time:.1f} s {_halted(halt)}" for halt in firsts[:MAX_LISTED]]
        told += [
            f"At {each.time:.1f} s I set my errand aside: {each.reason}."
            for each in self._of_errand()
            if each.choice == "outranked"
        ][:3]
        return " ".join(told) or "I made no unplanned stop on my last errand."

    def _why_detour(self) -> str:
        routes = [each for each in self._of_errand() if each.node == "planning" and each.choice == "route"]
        causes = list(dict.fromkeys(route.reason for route in routes if route.reason))[:3]
        if causes:
            return f"My planning layer went round, because {', and later '.join(causes)}."
        if self._ending and self._ending.choice != "achieved":
            return _ended(self._ending)
        return "I made no detour: the straight line was clear." if routes else "I have planned no route for that."

    def _of_errand(self) -> list[Decision]:
        if self._errand is None:
            return []
        until = self._ending.time if self._ending else math.inf
        return sorted(
            (each for each in self._decisions if self._errand.time <= each.time <= until), key=lambda each: each.time
        )

    def _real_halts(self) -> list[Decision]:
        began, ended = self._errand.time if self._errand else 0.0, self._ending.time if self._ending else math.inf
        return [halt for halt, until in self._halts() if min(until, ended) - max(halt.time, began) >= MIN_HALT]

    def _halts(self) -> Iterator[tuple[Decision, float]]:
        """Each decision that held the robot, with the time at which the same node next decided otherwise."""
        latest: dict[str, Decision] = {}
        spans = []
        for decision in self._decisions:
            before = latest.get(decision.node)
            # The same choice in a new situation is still the same halt.
            if decision.node in ("gate", "bbc", "guard") and not (before and _essence(before) == _essence(decision)):
                spans += [(before, decision.time)] if before else []
                latest[decision.node] = decision
        spans += [(decision, math.inf) for decision in latest.values()]
        return (span for span in sorted(spans, key=lambda span: span[0].time) if span[0].choice in _HALTS)


def _essence(decision: Decision) -> tuple[str, str, str]:
    return decision.choice, decision.rule, decision.reason[:8]


def _halted(decision: Decision) -> str:
    return f"I {_HALTS[decision.choice]} because {decision.reason} ({decision.rule})."


def _ended(decision: Decision) -> str:
    opening = {
        "refused": "I refused the goal",
        "failed": "I gave up the goal",
        "cancelled": "I dropped what I was doing",
        "achieved": "I finished my errand",
    }[decision.choice]
    grounds = f" The belief behind it: {'; '.join(decision.evidence)}." if decision.evidence else ""
    rule = f" That was decided by {decision.rule}." if decision.rule else ""
    return f"{opening}: {decision.reason}{rule}{grounds}"


def _where(percepts: Percepts | None, memory: Memory) -> str:
    if percepts is None:
        return "I do not know yet: the localiser has sent no pose."
    pose = percepts.pose
    facing = max(COMPASS, key=lambda name: math.cos(COMPASS[name] - pose.yaw))
    answer = f"I am at {spoken(round(pose.x, 1), round(pose.y, 1))}, facing {facing}"
    if gaps := [(math.hypot(place.x - pose.x, place.y - pose.y), place.name) for place in memory.places.values()]:
        gap, name = min(gaps)
        answer += f", at {name}" if gap < 0.5 else f", {gap:.1f} m from {name}"
    return f"{answer}, but {percepts.fault}." if percepts.fault else f"{answer}."


def _listing(opening: str, items: list[str], otherwise: str) -> str:
    more = f" and {len(items) - MAX_LISTED} more" if len(items) > MAX_LISTED else ""
    return f"{opening} {', '.join(items[:MAX_LISTED])}{more}." if items else otherwise
