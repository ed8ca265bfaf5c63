"""True answers, put together by code from the trace, each with the evidence that it rests on."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from musher.base.geometry import distance, spoken
from musher.base.goal_text import going_to
from musher.base.messages.decisions import ENDINGS, Choice, Decision
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Place, Point2D, Site
from musher.explain.history import Clock, History, IntentionSpan
from musher.explain.question import COMPASS, REASONS_ASKED, WHY_HALTED, Asks, Destination, Moment, Question
from musher.explain.sentences import (
    MISSION_WAITS,
    ending_sentence,
    evidence_lines,
    ground_words,
    halt_sentence,
    headline,
    lines_of,
)
from musher.site.keepout import Keepout

MIN_HALT = 0.3  # a shorter one is a touch of the brakes
SAME_HALT = 3.0
NEARBY = 2.0  # seconds by which a moment may be misremembered
MAX_LISTED = 12
HELP = 'Try "go to 3, 4", "go to the shed", "forward 2 m", "turn left", "pause", "stop", "where are you?" or "why?".'

_KEPT_FOR_THE_PAST = (*REASONS_ASKED, Asks.WHERE, Asks.DOING, Asks.SPEED, Asks.DISTANCE)


@dataclass(frozen=True)
class Answer:
    text: str
    evidence: Sequence[str] = ()


class RobotKnowledge(Protocol):
    """What the robot knows besides its history."""

    site: Site
    mind: Mind
    places: dict[str, Place]


def explain(question: Question, history: History, knowledge: RobotKnowledge, clock: Clock) -> Answer:
    """The answer to a question about now, or about the moment that it names."""
    if question.when is None:
        return _Explainer(history, knowledge, clock).answer(question)
    return explain_moment([question], question.when, history, knowledge, clock)


def explain_moment(
    questions: Sequence[Question], when: Moment, history: History, knowledge: RobotKnowledge, clock: Clock
) -> Answer:
    """The answers to several questions about one earlier moment, as one text that names the moment once."""
    start, end = clock.find(when, history.percepts.time if history.percepts else 0.0)
    if not history.covers(start, end):
        return Answer(f"I have no record of {clock.tell(start)}.")
    then = history.until(max(start, history.poses[0].time))
    states, events = [], []  # an event tells its own time
    for question in questions:
        nearby = None
        if question.asks in WHY_HALTED:
            nearby = _Explainer(history, knowledge, clock).around(start - NEARBY, end + NEARBY)
        if nearby:
            events.append(nearby)
        elif question.asks in _KEPT_FOR_THE_PAST:
            states.append(_Explainer(then, knowledge, clock, is_past=True).answer(question))
        else:
            return Answer("I keep no record of that for earlier moments.")
    answers = [*states, *events]
    text = " ".join(answer.text for answer in answers)
    if states:
        text = f"At {clock.tell(start)}: {text}"
    return Answer(text, [line for answer in answers for line in answer.evidence])


class _Explainer:
    def __init__(self, history: History, knowledge: RobotKnowledge, clock: Clock, *, is_past: bool = False) -> None:
        self._history, self._knowledge, self._clock, self._is_past = history, knowledge, clock, is_past
        self._am, self._have = ("was", "had") if is_past else ("am", "have")
        self._evidence: list[str] = []

    def answer(self, question: Question) -> Answer:
        return Answer(self._text(question), list(dict.fromkeys(self._evidence)))

    def around(self, start: float, end: float) -> Answer | None:
        """What halted the robot, or ended an errand, between two times."""
        halts = [
            halt
            for halt, until in self._history.halts()
            if halt.time <= end and until - max(halt.time, start) >= MIN_HALT
        ]
        endings = [each for each in self._history.errands if each.choice in ENDINGS and start <= each.time <= end]
        events = sorted([*_distinct(halts), *endings], key=lambda each: each.time)[:MAX_LISTED]
        told = [
            f"At {self._clock.tell(each.time)} {self._ended(each) if each in endings else self._halted(each)}"
            for each in events
        ]
        return Answer(" ".join(told), self._evidence) if told else None

    def _text(self, question: Question) -> str:
        history, site, mind = self._history, self._knowledge.site, self._knowledge.mind
        match question.asks:
            case Asks.WHERE | Asks.DISTANCE | Asks.SPEED:
                return self._where(question)
            case Asks.PLACES:
                places = [f"{place.name} at {spoken(place.x, place.y)}" for place in self._knowledge.places.values()]
                return self._listing("I know", places, "I know no named places.", f"site, version {site.version}")
            case Asks.ZONES:
                edge = " and ".join(spoken(corner.x, corner.y) for corner in site.bounds)
                zones = self._listing(
                    "I stay out of",
                    [zone.name for zone in site.zones],
                    "This site has no forbidden areas.",
                    f"site, version {site.version}",
                )
                return zones + f" My bounds have the corners {edge}." * bool(edge)
            case Asks.WAYPOINTS:
                reached = [spoken(point.x, point.y) for point in mind.waypoints]
                return self._listing(
                    f"I have reached {len(reached)}:",
                    reached,
                    "I have reached no waypoint yet.",
                    "the beliefs waypoint(N, X, Y)",
                )
            case Asks.BELIEFS:
                return self._listing(
                    "I believe",
                    [each[:100] for each in mind.beliefs if ":-" not in each],
                    "I hold no beliefs yet.",
                    "the agent's mind",
                )
            case Asks.BATTERY:
                self._evidence += (levels := [each for each in mind.beliefs if re.match(r"battery\([0-9]+\)", each)])
                return (
                    f"My battery is at {re.findall('[0-9]+', levels[0])[0]} per cent."
                    if levels
                    else "I have heard nothing of my battery."
                )
            case Asks.HELP:
                return HELP + "".join(f' Also: "{offer.value}".' for offer in mind.offers[:MAX_LISTED])
            case Asks.WHAT_IF:
                return self._what_if(question.about)
            case Asks.DOING:
                return self._doing()
            case Asks.WHY_DETOUR:
                return self._why_detour()
            case Asks.WHY_STOP_ON_THE_WAY:
                return self._why_stop_on_the_way()
            case Asks.WHY_NOT_MOVE | Asks.WHY if question.about:
                return self._why_not_to(question.about)
        now, setback = (
            self._why_now(),
            next((each for each in reversed(history.errands) if each.choice in (Choice.REFUSED, Choice.FAILED)), None),
        )
        if (
            question.asks is Asks.WHY_NOT_MOVE
            and setback
            and history.ending
            and history.ending.choice == Choice.ACHIEVED
        ):
            return f"{now} Before that: {self._ended(setback)}"
        return now

    @property
    def _waits_for_resume(self) -> bool:
        has_errand = self._history.errand is not None and not self._history.ending
        return self._knowledge.mind.mission_waits and not has_errand

    def _doing(self) -> str:
        if self._waits_for_resume:
            return MISSION_WAITS
        if not (work := self._work()):
            halts = (halt for halt, until in self._history.halts() if math.isinf(until))
            moved = [
                f" Just now {self._halted(halt)}" for halt in halts if halt.choice in (Choice.MAKE_WAY, Choice.EVADE)
            ]
            return f"I {self._am} waiting for a command.{''.join(moved)}"
        changes = [each for each in self._history.decisions if each.choice in (Choice.OUTRANKED, Choice.INTENDED)]
        aside = next((each for each in reversed(changes) if each.choice == Choice.OUTRANKED), None)
        if aside and not any(each.time > aside.time and list(each.goals) == list(aside.goals) for each in changes):
            return f"I {self._have} set aside {work}: {self._cite(aside).reason}."
        held = [
            f" Just now {self._halted(halt)}"
            for halt, until in self._history.halts()
            if math.isinf(until) and halt.node == "guard"
        ]
        return f"I {self._am} working on {work}.{''.join(held)}"

    def _work(self) -> str:
        if (errand := self._history.errand) and not self._history.ending:
            return self._cite(errand).reason
        if (mission := self._history.mission) and math.isinf(mission.ended):
            return self._cite_mission(mission)
        return ""

    def _why_now(self) -> str:
        work, ending, percepts = self._work(), self._history.ending, self._history.percepts
        holding = [halt for halt, until in self._history.halts() if math.isinf(until)]
        if (mission := self._history.mission) and not work and not (ending and ending.time >= mission.ended):
            return f"I {self._have} no goal: {self._cite_mission(mission)}, ended at {self._clock.tell(mission.ended)}."
        # A mission goes on after a refusal, which then explains no moment but its own.
        if ending and not (work and (ending.choice == Choice.ACHIEVED or self._is_past)):
            return self._ended(ending)
        if holding:
            return self._halted(max(holding, key=lambda halt: (halt.node == "guard", halt.time)))
        if not work:
            return f"I {self._have} been given no goal."
        if self._waits_for_resume:
            return MISSION_WAITS
        state = "about to move on" if percepts is None or percepts.at_rest else "moving"
        nothing = "Nothing held me" if self._is_past else "Nothing holds me now"
        earlier = [f" At {self._clock.tell(halt.time)} {self._halted(halt)}" for halt in self._real_halts()[-1:]]
        return f"{nothing}: I {self._am} {state}, working on {work}.{''.join(earlier)}"

    def _why_not_to(self, where: Destination) -> str:
        errands = self._history.errands
        asked = next(
            (
                each
                for each in reversed(errands)
                if each.choice in (Choice.ACCEPTED, Choice.QUEUED) and _sends_to(each, where.point)
            ),
            None,
        )
        if asked is None:
            return f"I {self._have} not been sent to {where.name}. {self._what_if(where)}"
        ending = next(
            (
                each
                for each in errands
                if each.choice in ENDINGS and each.goal_id == asked.goal_id and each.time >= asked.time
            ),
            None,
        )
        sent = f"I was sent there at {self._clock.tell(self._cite(asked).time)}."
        return f"{sent} {self._ended(ending) if ending else self._why_now()}"

    def _what_if(self, where: Destination | None) -> str:
        """By the site alone. A running robot has its agent rehearse the goal instead."""
        if where is None:
            return "Only a running agent can rehearse that."
        self._evidence.append(f"site, version {self._knowledge.site.version}")
        ruled_out = Keepout(self._knowledge.site).covering(where.point.x, where.point.y)
        return (
            f"It is ruled out by {ground_words(ruled_out)}."
            if ruled_out
            else "It lies in no forbidden area, though it may be too close to one."
        )

    def _why_stop_on_the_way(self) -> str:
        halts = _distinct([halt for halt in self._real_halts() if halt.choice != Choice.SLOW_DOWN])
        told = [f"At {self._clock.tell(halt.time)} {self._halted(halt)}" for halt in halts[:MAX_LISTED]]
        asides = [each for each in self._history.of_work() if each.choice == Choice.OUTRANKED][:3]
        work = "mission" if self._history.mission else "last errand"
        told += [
            f"At {self._clock.tell(each.time)} I set my errand aside: {self._cite(each).reason}." for each in asides
        ]
        return " ".join(told) or f"I made no unplanned stop on my {work}."

    def _why_detour(self) -> str:
        routes = self._history.routes()
        causes = list({route.reason: route for route in routes if route.reason}.values())[:3]
        if causes:
            return (
                "My planning layer went round, "
                f"because {', and later '.join(self._cite(each).reason for each in causes)}."
            )
        if (
            (ending := self._history.ending)
            and ending.choice != Choice.ACHIEVED
            and not (routes and self._history.mission)
        ):
            return self._ended(ending)
        if not routes:
            return f"I {self._have} planned no route for that."
        self._cite(routes[-1])
        return "I made no detour: the straight line was clear."

    def _where(self, question: Question) -> str:
        if (one := question.about) and (other := question.other):
            return f"From {one.name} to {other.name} it is {distance(one.point, other.point):.1f} m in a straight line."
        if (percepts := self._history.percepts) is None:
            return "I do not know yet: the localiser has sent no pose."
        pose = percepts.pose
        measured = f"x {pose.x:.2f}, y {pose.y:.2f}, yaw {pose.yaw:.2f}, {percepts.linear:.2f} m/s"
        self._evidence.append(f"{self._clock.tell(percepts.time)}, perception: {measured}")
        if question.asks is Asks.SPEED:
            return (
                f"I {self._am} at rest."
                if percepts.at_rest
                else f"I {self._am} moving at {abs(percepts.linear):.2f} m/s."
            )
        facing = max(COMPASS, key=lambda name: math.cos(COMPASS[name] - pose.yaw))
        answer = f"I {self._am} at {spoken(round(pose.x, 1), round(pose.y, 1))}, facing {facing}"
        gaps = [
            (math.hypot(place.x - pose.x, place.y - pose.y), place.name) for place in self._knowledge.places.values()
        ]
        if about := question.about:
            at = spoken(about.point.x, about.point.y)
            gaps = [
                (distance(about.point, pose), about.name if about.name == at else f"{about.name}, which is at {at}")
            ]
        for gap, name in sorted(gaps)[:1]:
            answer += f", at {name}" if gap < 0.5 else f", {gap:.1f} m from {name}"
        return f"{answer}, but {percepts.fault}." if percepts.fault else f"{answer}."

    def _real_halts(self) -> list[Decision]:
        began, ended = self._history.span or (0.0, self._history.ending.time if self._history.ending else math.inf)
        return [halt for halt, until in self._history.halts() if min(until, ended) - max(halt.time, began) >= MIN_HALT]

    def _halted(self, decision: Decision) -> str:
        return halt_sentence(self._cite(decision))

    def _ended(self, decision: Decision) -> str:
        return ending_sentence(self._cite(decision))

    def _listing(self, opening: str, items: list[str], otherwise: str, source: str) -> str:
        self._evidence.append(source)
        more = f" and {len(items) - MAX_LISTED} more" if len(items) > MAX_LISTED else ""
        return f"{opening} {', '.join(items[:MAX_LISTED])}{more}." if items else otherwise

    def _cite_mission(self, mission: IntentionSpan) -> str:
        self._evidence.append(f"{self._clock.tell(mission.began)}, the agent's mind: intends {mission.goal}")
        return f"my own mission, {mission.goal}"

    def _cite(self, decision: Decision) -> Decision:
        grounds = [decision.reason, *evidence_lines(decision)]
        grounds += [f"passed over: {line}" for line in lines_of(decision.lost[:3])]
        told = "; ".join(line for line in grounds if line)
        self._evidence.append(f"{self._clock.tell(decision.time)}, {decision.node}: {headline(decision)}: {told}")
        return decision


def _sends_to(errand: Decision, point: Point2D) -> bool:
    """A goal may be spaced in any way, and may hold others."""
    return any(going_to(point) in goal.replace(" ", "") for goal in errand.goals)


def _distinct(halts: list[Decision]) -> list[Decision]:
    firsts: list[Decision] = []
    for halt in halts:
        if not any(each.essence == halt.essence and halt.time - each.time < SAME_HALT for each in firsts[-MAX_LISTED:]):
            firsts.append(halt)
    return firsts
