"""True answers, put together by code from the trace, each with the evidence that it rests on."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, assert_never

from musher.base.geometry import distance, spoken
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Percepts, Place, Site
from musher.explain.clock import Clock
from musher.explain.evidence import Evidence
from musher.explain.history import History
from musher.explain.question import (
    REASONS_ASKED,
    WHY_HALTED,
    Asks,
    Destination,
    DestinationKind,
    Moment,
    Question,
    compass_point,
)
from musher.explain.rule_answers import MAX_LISTED, listed, rules_of, schedules_of, time_of_day
from musher.explain.sentences import (
    ground_words,
)
from musher.explain.why_answers import WhyAnswers
from musher.site.rules.site_rules import SiteRules

NEARBY = 2.0  # seconds by which a moment may be misremembered
HELP = 'Try "go to 3, 4", "go to the shed", "forward 2 m", "turn left", "pause", "stop", "where are you?" or "why?".'

_KEPT_FOR_THE_PAST = (*REASONS_ASKED, Asks.WHERE, Asks.DOING, Asks.SPEED, Asks.DISTANCE)


@dataclass(frozen=True)
class Answer:
    """A reply, and the lines of the record that bear it out."""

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
    start, end = clock.find(when, history.percepts.time if history.percepts else 0.0, knowledge.site)
    if not history.covers(start, end):
        return Answer(f"I have no record of {clock.tell(start)}.")
    then = history.until(max(start, history.poses[0].time))
    states: list[Answer] = []
    events: list[Answer] = []  # each tells its own time
    for question in questions:
        nearby = None
        if question.asks is Asks.WHY_SLOW:
            nearby = _Explainer(history, knowledge, clock).slowing_around(start - NEARBY, end + NEARBY)
        if question.asks in WHY_HALTED and not nearby:
            nearby = _Explainer(history, knowledge, clock).around(start - NEARBY, end + NEARBY)
        elif question.asks is Asks.WHY_SWERVE:
            nearby = _Explainer(history, knowledge, clock).swerves_around(start - NEARBY, end + NEARBY)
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
    """Answers one question: of the robot's state by itself, and of its reasons through `WhyAnswers`."""

    def __init__(self, history: History, knowledge: RobotKnowledge, clock: Clock, *, is_past: bool = False) -> None:
        self._history = history
        self._knowledge = knowledge
        self._clock = clock
        self._am = "was" if is_past else "am"
        self._have = "had" if is_past else "have"
        self._now = history.percepts.time if history.percepts else 0.0
        self._evidence = Evidence(clock)
        self._why = WhyAnswers(
            history, clock, self._evidence, mission_waits=knowledge.mind.mission_waits, is_past=is_past
        )

    def answer(self, question: Question) -> Answer:
        text = self._text(question)
        return Answer(text, list(dict.fromkeys(self._evidence.lines)))

    def around(self, start: float, end: float) -> Answer | None:
        """What halted the robot, or ended an errand, between two times."""
        text = self._why.between(start, end)
        return Answer(text, self._evidence.lines) if text else None

    def slowing_around(self, start: float, end: float) -> Answer | None:
        """What cost the robot speed between two times."""
        text = self._why.why_slow_between(start, end)
        return Answer(text, self._evidence.lines) if text else None

    def swerves_around(self, start: float, end: float) -> Answer:
        """What took the robot off its line between two times."""
        return Answer(self._why.why_swerve_between(start, end), self._evidence.lines)

    def _text(self, question: Question) -> str:
        match question.asks:
            case Asks.WHERE | Asks.DISTANCE | Asks.SPEED:
                return self._where(question)
            case Asks.PLACES:
                return self._places()
            case Asks.ZONES if question.about:
                return f"{self._what_if(question.about)} {self._zones()}"
            case Asks.ZONES:
                return self._zones()
            case Asks.TIME:
                self._cite_site()
                return time_of_day(self._knowledge.site, self._now)
            case Asks.CHARGING:
                return self._charging()
            case Asks.SCHEDULES:
                return self._schedules()
            case Asks.WAYPOINTS:
                return self._waypoints()
            case Asks.BELIEFS:
                return self._beliefs()
            case Asks.BATTERY:
                return self._battery()
            case Asks.HELP:
                offers = self._knowledge.mind.offers[:MAX_LISTED]
                return HELP + "".join(f' Also: "{offer.value}".' for offer in offers)
            case Asks.WHAT_IF:
                return self._what_if(question.about)
            case Asks.SEES:
                return "Only a running robot can look about."
            case Asks.DOING:
                return self._why.doing()
            case Asks.WHY_DETOUR:
                return self._why.why_detour()
            case Asks.WHY_SWERVE:
                return self._why.why_swerve()
            case Asks.WHY_LEAVE:
                return self._why.why_leave(question.about.point if question.about else None)
            case Asks.WHY_SLOW:
                return self._why.why_slow()
            case Asks.WHY_STOP_ON_THE_WAY:
                return self._why.why_stop_on_the_way()
            case Asks.WHY_NOT_MOVE | Asks.WHY if question.about:
                return self._why_not_to(question.about)
            case Asks.WHY_NOT_MOVE:
                return self._why.why_not_move() + self._why.missed()
            case Asks.WHY | Asks.WHY_STOP:
                return self._why.why()
            case _:
                assert_never(question.asks)  # so that mypy names a question that has no answer

    def _places(self) -> str:
        self._cite_site()
        places = [f"{place.name} at {spoken(place.x, place.y)}" for place in self._knowledge.places.values()]
        if not places:
            return "I know no named places."
        return f"I know {listed(places)}."

    def _zones(self) -> str:
        self._cite_site()
        return rules_of(self._knowledge.site)

    def _schedules(self) -> str:
        self._evidence.lines.append("the agent's mind")
        text = schedules_of(self._knowledge.mind.schedules, self._knowledge.site, self._now)
        return text + self._why.missed()

    def _waypoints(self) -> str:
        self._evidence.lines.append("the beliefs waypoint(N, X, Y)")
        reached = [spoken(point.x, point.y) for point in self._knowledge.mind.waypoints]
        if not reached:
            return "I have reached no waypoint yet."
        return f"I have reached {len(reached)}: {listed(reached)}."

    def _beliefs(self) -> str:
        self._evidence.lines.append("the agent's mind")
        facts = [each[:100] for each in self._knowledge.mind.beliefs if ":-" not in each]
        if not facts:
            return "I hold no beliefs yet."
        return f"I believe {listed(facts)}."

    def _battery(self) -> str:
        levels = [each for each in self._knowledge.mind.beliefs if re.match(r"battery\([0-9]+\)", each)]
        if not levels:
            return "I have heard nothing of my battery."
        self._evidence.lines += levels
        per_cent = re.findall("[0-9]+", levels[0])[0]
        costs = [
            match for each in self._knowledge.mind.beliefs if (match := re.match(r"battery_per_metre\((.*?)\)", each))
        ]
        if not costs:
            return f"My battery is at {per_cent} per cent."
        self._evidence.lines.append(costs[0].string)
        metres = int(per_cent) / float(costs[0][1])
        return f"My battery is at {per_cent} per cent, which will take me about {metres:.0f} m."

    def _charging(self) -> str:
        is_charging = any(re.match(r"charging\b", each) for each in self._knowledge.mind.beliefs)
        return f"I am {'' if is_charging else 'not '}charging. {self._battery()}{self._why.last_charging()}"

    def _why_not_to(self, where: Destination) -> str:
        text = self._why.errand_to(where.point) or self._why.duty()
        return text or f"I {self._have} not been sent to {where.name}. {self._what_if(where)}"

    def _what_if(self, where: Destination | None) -> str:
        """By the site alone. A running robot has its agent rehearse the goal instead."""
        if where is None:
            return "Only a running agent can rehearse that."
        self._cite_site()
        ruled_out = SiteRules(self._knowledge.site).forbidden(self._now).covering(where.point.x, where.point.y)
        if ruled_out:
            return f"It is ruled out by {ground_words(ruled_out)}."
        return "It lies in no forbidden area, though it may be too close to one."

    def _where(self, question: Question) -> str:
        if question.about and question.other:
            metres = distance(question.about.point, question.other.point)
            return f"From {question.about.name} to {question.other.name} it is {metres:.1f} m in a straight line."
        percepts = self._history.percepts
        if percepts is None:
            return "I do not know yet: the localiser has sent no pose."
        pose = percepts.pose
        measured = f"x {pose.x:.2f}, y {pose.y:.2f}, yaw {pose.yaw:.2f}, {percepts.linear:.2f} m/s"
        self._evidence.lines.append(f"{self._clock.tell(percepts.time)}, perception: {measured}")
        if question.asks is not Asks.SPEED:
            return self._position(percepts, question.about)
        if percepts.at_rest:
            return f"I {self._am} at rest."
        return f"I {self._am} moving at {abs(percepts.linear):.2f} m/s."

    def _position(self, percepts: Percepts, about: Destination | None) -> str:
        """With the distance to the place that was asked about, or else to the nearest."""
        pose = percepts.pose
        facing = compass_point(pose.yaw)
        text = f"I {self._am} at {spoken(round(pose.x, 1), round(pose.y, 1))}, facing {facing}"
        if about:
            name = about.name
            if about.kind != DestinationKind.COORDINATES:
                name += f", which is at {spoken(about.point.x, about.point.y)}"
            gaps = [(distance(about.point, pose), name)]
        else:
            places = self._knowledge.places.values()
            gaps = [(math.hypot(place.x - pose.x, place.y - pose.y), place.name) for place in places]
        if gaps:
            gap, name = min(gaps)
            if gap < 0.5:
                text += f", at {name}"
            else:
                text += f", {gap:.1f} m from {name}"
        if percepts.fault:
            text += f", but {percepts.fault}"
        return f"{text}."

    def _cite_site(self) -> None:
        self._evidence.lines.append(f"site, version {self._knowledge.site.version}")
