"""What the robot is doing, and why it stopped, went round or refused, from the decisions on record."""

import math
from collections import defaultdict
from dataclasses import replace

from musher.base.geometry import distance, relative
from musher.base.goal_text import going_to
from musher.base.messages.causes import Cause
from musher.base.messages.control import Halt, HaltKind
from musher.base.messages.decisions import DRIVERS, ENDINGS, Choice, Decision, Rule
from musher.base.messages.dialogue import LEAVE, RECHARGE
from musher.base.messages.world import Percepts, Point2D, Pose2D
from musher.explain.clock import Clock
from musher.explain.evidence import Evidence
from musher.explain.history import History
from musher.explain.rule_answers import MAX_LISTED
from musher.explain.sentences import HALTS, MISSION_WAITS, ending_sentence, halt_sentence, worded, words

MIN_HALT = 0.3  # a shorter one is a touch of the brakes
SAME_HALT = 3.0
DUTIES = {
    LEAVE: "leaving an area that its hours close",
    RECHARGE: "on a trip to recharge, since my battery would not last",
}
SPEED_LIMITS = (Cause.BLIND_CORNER, Cause.NARROW_PASSAGE, Cause.IN_SLOW_ZONE, Cause.SLOW_ZONE_AHEAD)
BENDING = 0.3  # rad/s
ROLLING = 0.1  # m/s
SEARCH_TIME = 0.3  # seconds, by when the route has usually come
AT_A_PLACE = 2.0  # metres
LATEST = 3  # events that an answer tells
SWERVES = (Choice.EVADE, Choice.MAKE_WAY)
SLOWINGS = (Choice.SLOW_DOWN, Choice.SLOW)  # the reactive layer's and the guard's
BRAKINGS = (*SLOWINGS, Choice.EMERGENCY_BRAKE)


class WhyAnswers:
    """Each method gives an answer's text, and cites in `evidence` the decisions that it used."""

    def __init__(
        self, history: History, clock: Clock, evidence: Evidence, *, mission_waits: bool, is_past: bool
    ) -> None:
        self._history = history
        self._clock = clock
        self._evidence = evidence
        self._mission_waits = mission_waits
        self._is_past = is_past
        self._am = "was" if is_past else "am"
        self._have = "had" if is_past else "have"

    def between(self, start: float, end: float) -> str:
        """What halted the robot, or ended an errand, between two times; or an empty string."""
        halts = _lasting(self._halts_within(start, end))
        endings = [each for each in self._history.errands if each.choice in ENDINGS and start <= each.time <= end]
        told = []
        for event in sorted([*_distinct(halts), *endings], key=lambda each: each.time)[:MAX_LISTED]:
            sentence = self._ended(event) if event in endings else self._halted(event)
            told.append(f"At {self._clock.tell(event.time)} {sentence}")
        return " ".join(told) or self._for_a_turn(start, end) or self._to_plan(start, end)

    def _halts_within(self, start: float, end: float) -> list[tuple[Decision, float]]:
        """Each that held the robot between two times, with its seconds from the first of them on."""
        spans = self._history.halts()
        return [(halt, until - max(halt.time, start)) for halt, until in spans if halt.time <= end and until >= start]

    def _for_a_turn(self, start: float, end: float) -> str:
        """A way round may begin with a turn on the spot, which takes no decision."""
        poses = (each for each in self._history.poses if start <= each.time <= end)
        turning = next((each for each in poses if abs(each.linear) < ROLLING and abs(each.angular) > BENDING), None)
        if turning and (detour := self._detour_at(turning)):
            return f"At {self._clock.tell(turning.time)} I had stopped to turn. {detour}"
        return ""

    def doing(self) -> str:
        """The work under way, and anything that holds it up."""
        if halt := self._history.guard_halt:
            return f"{self._held(halt)} {self._busy_with([])}".strip()
        halts = self._history.standing_halts()
        moves = [halt for halt in halts if halt.choice in SWERVES]
        return self._busy_with(halts) or f"I {self._am} waiting for a command.{self._just_now(moves)}"

    def _busy_with(self, halts: list[Decision]) -> str:
        """The work under way, with those of `halts` that bear on it; or an empty string."""
        if self._waits_for_resume:
            return MISSION_WAITS
        if duty := self._duty():
            return duty + self._just_now(halts)
        work = self._work()
        if not work:
            return ""
        outranked = self._still_outranked()
        if outranked:
            return f"I {self._have} set aside {work}: {self._evidence.cite(outranked).reason}."
        guards = [halt for halt in halts if halt.node == "guard"]
        return f"I {self._am} working on {work}.{self._just_now(guards)}"

    def why(self) -> str:
        """Why the robot is as it is: how its work ended, what holds it, or that nothing does."""
        text = self._why_by_decisions()
        halt = self._history.guard_halt
        # The agent quotes a halt in an errand's ending as plain text, so only the words show that it has been named.
        if halt and words(halt.reason) not in text:
            return f"{self._held(halt)} {text}"
        return text

    def _held(self, halt: Halt) -> str:
        state = "stopped" if halt.kind == HaltKind.STOP else "paused"
        text = f"I {self._am} {state}: {self._evidence.cite_halt(halt)}."
        return text if self._is_past else f'{text} I stay so until a new goal, or "carry on".'

    def _why_by_decisions(self) -> str:
        if duty := self.duty():
            return duty
        work = self._work()
        ending = self._history.ending
        mission = self._history.mission
        if mission and not work and not (ending and ending.time >= mission.ended):
            ended_at = self._clock.tell(mission.ended)
            return f"I {self._have} no goal: {self._evidence.cite_mission(mission)}, ended at {ended_at}."
        # A mission goes on after a refusal, which then explains no moment but its own.
        if ending and not (work and (ending.choice == Choice.ACHIEVED or self._is_past)):
            return self._ended(ending)
        holding = self._history.standing_halts()
        if holding:
            return self._halted(max(holding, key=lambda halt: (halt.node == "guard", halt.time)))
        if not work:
            return f"I {self._have} been given no goal."
        if self._waits_for_resume:
            return MISSION_WAITS
        percepts = self._history.percepts
        state = "about to move on" if percepts is None or percepts.at_rest else "moving"
        nothing = "Nothing held me" if self._is_past else "Nothing holds me now"
        text = f"{nothing}: I {self._am} {state}, working on {work}."
        driving = next((each for each in reversed(self._history.decisions) if each.node in DRIVERS), None)
        if driving and driving.reasons and driving.reasons[0].cause == Cause.IN_SLOW_ZONE:
            return f"I {self._am} going slowly, because {self._evidence.cite(driving).reason}."
        earlier = self._real_halts()
        if earlier:
            text += f" At {self._clock.tell(earlier[-1].time)} {self._halted(earlier[-1])}"
        return text

    def why_not_move(self) -> str:
        """As `why`. If the last errand was achieved, the question is likely about an earlier one that was not."""
        text = self.why()
        ending = self._history.ending
        setbacks = [each for each in self._history.errands if each.choice in (Choice.REFUSED, Choice.FAILED)]
        if setbacks and ending and ending.choice == Choice.ACHIEVED:
            text += f" Before that: {self._ended(setbacks[-1])}"
        return text

    def duty(self) -> str:
        """What the robot is doing of its own accord, and what holds it up; or an empty string."""
        duty = self._duty()
        return duty and duty + self._just_now(self._history.standing_halts())

    def _duty(self) -> str:
        """With the errand that waits for it."""
        for goal, doing in DUTIES.items():
            turns = self._turns_of(goal)
            if turns and turns[-1].choice == Choice.INTENDED:
                self._evidence.cite(turns[-1])
                text = f"I {self._am} {doing}."
                if self._history.errand and not self._history.ending:
                    text += f" I {self._have} set aside {self._work()}."
                return text
        return ""

    def why_leave(self, place: Point2D | None) -> str:
        """Whether an area's hours, its battery or an errand last made the robot set off, from that place if it did."""
        duties = [each for goal in DUTIES for each in self._turns_of(goal) if each.choice == Choice.INTENDED]
        routes = {each.goal_id for each in self._history.decisions if each.choice == Choice.ROUTE}
        errands = [each for each in self._history.errands if each.choice == Choice.ACCEPTED and each.goal_id in routes]
        causes = [*duties, *errands]
        from_there = [each for each in causes if place and self._was_near(place, each.time)]
        latest = max(from_there or causes, key=lambda each: each.time, default=None)
        if latest is None:
            return self.doing()
        at = self._clock.tell(self._evidence.cite(latest).time)
        set_off = f"At {at} I set off from there" if from_there else f"I last set off at {at}"
        if latest in errands:
            return f"{set_off}, for the errand {latest.reason}."
        return f"{set_off}, {next(DUTIES[goal] for goal in latest.goals if goal in DUTIES)}."

    def _was_near(self, place: Point2D, time: float) -> bool:
        then = next((each for each in self._history.poses if each.time >= time), None)
        return then is not None and distance(then.pose, place) < AT_A_PLACE

    def last_charging(self) -> str:
        """What the agent said on its latest try at charging, each sentence after a space."""
        turns = self._turns_of(RECHARGE)
        begun = [each.time for each in turns if each.choice == Choice.INTENDED]
        if not begun:
            return ""
        ended = min((each.time for each in turns if each.time > begun[-1]), default=math.inf)
        said = [
            each for each in self._history.decisions if each.choice == Choice.PRINT and begun[-1] <= each.time <= ended
        ]
        return "".join(f" At {self._clock.tell(each.time)}: {self._evidence.cite(each).reason}" for each in said[-2:])

    def _turns_of(self, goal: str) -> list[Decision]:
        return [each for each in self._history.decisions if each.rule == Rule.COMMITMENT and goal in each.goals]

    def missed(self) -> str:
        """The latest runs of schedules that were missed, each after a space."""
        misses = [each for each in self._history.decisions if each.choice == Choice.MISSED]
        return "".join(f" {self._evidence.cite(each).reason}." for each in misses[-3:])

    def errand_to(self, point: Point2D) -> str:
        """What became of the last errand to a point; or an empty string if there was none."""
        errands = self._history.errands
        given = [each for each in errands if each.choice in (Choice.ACCEPTED, Choice.QUEUED) and _sends_to(each, point)]
        if not given:
            return ""
        asked = self._evidence.cite(given[-1])
        sent = f"I was sent there at {self._clock.tell(asked.time)}."
        for each in errands:
            if each.choice in ENDINGS and each.goal_id == asked.goal_id and each.time >= asked.time:
                return f"{sent} {self._ended(each)}"
        return f"{sent} {self.why()}"

    def why_stop_on_the_way(self) -> str:
        """Every unplanned stop of the latest errand or mission."""
        halts = _distinct([halt for halt in self._real_halts() if halt.choice not in SLOWINGS])
        told = [f"At {self._clock.tell(halt.time)} {self._halted(halt)}" for halt in halts[:MAX_LISTED]]
        outranked = [each for each in self._history.of_work() if each.choice == Choice.OUTRANKED]
        for each in outranked[:3]:
            told.append(f"At {self._clock.tell(each.time)} I set my errand aside: {self._evidence.cite(each).reason}.")
        if told:
            return " ".join(told)
        work = "mission" if self._history.mission else "last errand"
        return f"I made no unplanned stop on my {work}."

    def why_slow(self) -> str:
        """What holds the robot back now, or else what last did in its latest work."""
        touches = [halt for halt in self._real_halts(shortest=0.0) if halt.choice in BRAKINGS]
        earlier = _distinct(sorted([*touches, *self._real_halts()], key=lambda each: each.time))[-LATEST:]
        if self._history.standing_halts() or self._is_past:
            return self.why()
        span = self._history.span or (0.0, 0.0)
        slowings = sorted([*earlier, *_distinct(self._limits(*span))], key=lambda each: each.time)[-LATEST:]
        if told := self._slowings(slowings) or self._for_a_bend(*span):
            return told
        if self._history.ending:
            return f"Nothing held me back on the way. {self.why()}"
        return self.why()

    def why_slow_between(self, start: float, end: float) -> str:
        """What cost the robot speed between two times, however briefly; or an empty string."""
        touches = [halt for halt, _ in self._halts_within(start, end)]
        slowings = _distinct(sorted([*touches, *self._limits(start, end)], key=lambda each: each.time))
        told = [self._slowings(slowings[:MAX_LISTED]), self._to_plan(start, end)]
        return " ".join(filter(None, told)) or self._for_a_bend(start, end)

    def _to_plan(self, start: float, end: float) -> str:
        """A search that it slowed down for, if that gave a way round something."""
        decisions = [each for each in self._history.decisions if start <= each.time <= end]
        slowed = next((each for each in decisions if each.choice == Choice.SLOW_TO_PLAN), None)
        if slowed is None:
            return ""
        later = next((each for each in self._history.poses if each.time > slowed.time + SEARCH_TIME), None)
        if later and (detour := self._detour_at(later)):
            return f"At {self._clock.tell(self._evidence.cite(slowed).time)} I slowed down to plan. {detour}"
        return ""

    def _limits(self, start: float, end: float) -> list[Decision]:
        """The decisions by which it followed its route, but below its top speed."""
        driving = [each for each in self._history.decisions if each.node in DRIVERS and each.time <= end]
        begun = [each for each in driving if each.time < start][-1:] + [each for each in driving if each.time >= start]
        return [each for each in begun if each.reasons and each.reasons[0].cause in SPEED_LIMITS]

    def _slowings(self, decisions: list[Decision]) -> str:
        told = []
        for each in decisions:
            if each.choice in HALTS:
                sentence = self._halted(each)
            else:
                sentence = f"I kept my speed down, because {self._evidence.cite(each).reason}."
            told.append(f"At {self._clock.tell(each.time)} {sentence}")
        return " ".join(told)

    def _for_a_bend(self, start: float, end: float) -> str:
        """Following a route takes no decision, so this is read from how the robot moved."""
        poses = [each for each in self._history.poses if start <= each.time <= end]
        if not poses:
            return ""
        sharpest = max(poses, key=lambda each: abs(each.angular) * (each.linear > ROLLING))
        if abs(sharpest.angular) >= BENDING and (detour := self._detour_at(sharpest)):
            return f"At {self._clock.tell(sharpest.time)} I was taking a bend. {detour}"
        return ""

    def _detour_at(self, percepts: Percepts) -> str:
        """Why the route that was being followed then is not straight; or an empty string."""
        routes = self._history.until(percepts.time).routes()[-1:]
        return self._swerves([_about_the_next_obstacle(each, percepts.pose) for each in routes if each.reason])

    def why_swerve(self) -> str:
        """The last few times in its latest work that the robot left its line."""
        evasions = [halt for halt in self._real_halts() if halt.choice in SWERVES]
        detours = [route for route in self._history.routes() if route.reason]
        return self._swerves([*evasions, *detours]) or "I did not swerve."

    def why_swerve_between(self, start: float, end: float) -> str:
        """A way round is driven long after it was planned, so the route that was being followed counts too."""
        evasions = [
            halt
            for halt, until in self._history.halts()
            if halt.choice in SWERVES and halt.time <= end and until >= start
        ]
        routes = self._history.until(end).routes()
        ending = self._history.until(start).ending
        followed = [each for each in routes if each.time < start and not ending][-1:]
        detours = [each for each in routes if each.reason and (each.time >= start or each in followed)]
        pose = next((each.pose for each in self._history.poses if each.time >= start), None)
        if pose:
            detours = [_about_the_next_obstacle(each, pose) for each in detours]
        return self._swerves([*evasions, *detours]) or "I did not swerve then."

    def _swerves(self, decisions: list[Decision]) -> str:
        told = []
        for each in _distinct(sorted(decisions, key=lambda each: each.time))[-LATEST:]:
            if each.choice == Choice.ROUTE:
                sentence = f"I planned a way round, because {self._evidence.cite(each).reason}."
            else:
                sentence = self._halted(each)
            told.append(f"At {self._clock.tell(each.time)} {sentence}")
        return " ".join(told)

    def why_detour(self) -> str:
        """Why the routes of the latest errand or drive were not straight."""
        routes = self._history.routes()
        # Keyed by the sentence only so that none is said twice.
        detours = list({route.reason: route for route in routes if route.reason}.values())[:3]
        if detours:
            causes = ", and later ".join(self._evidence.cite(each).reason for each in detours)
            if any(each.rule == Rule.NAV2 for each in detours):
                return f"Nav2 chose the way: {causes}."
            return f"My planning layer went round, because {causes}."
        ending = self._history.ending
        if ending and ending.choice != Choice.ACHIEVED and not (routes and self._history.mission):
            return self._ended(ending)
        if not routes:
            return f"I {self._have} planned no route for that."
        self._evidence.cite(routes[-1])
        return "I made no detour: the straight line was clear."

    @property
    def _waits_for_resume(self) -> bool:
        has_errand = self._history.errand is not None and not self._history.ending
        return self._mission_waits and not has_errand

    def _work(self) -> str:
        errand = self._history.errand
        if errand and not self._history.ending:
            return self._evidence.cite(errand).reason
        mission = self._history.mission
        if mission and mission.is_open:
            return self._evidence.cite_mission(mission)
        return ""

    def _still_outranked(self) -> Decision | None:
        """The last goal to be set aside, unless it has been taken up since."""
        changes = [each for each in self._history.decisions if each.choice in (Choice.OUTRANKED, Choice.INTENDED)]
        outranked = [each for each in changes if each.choice == Choice.OUTRANKED]
        if not outranked:
            return None
        last = outranked[-1]
        if any(each.time > last.time and list(each.goals) == list(last.goals) for each in changes):
            return None
        return last

    def _real_halts(self, shortest: float = MIN_HALT) -> list[Decision]:
        """Those of the latest work that lasted."""
        span = self._history.span
        if span is None:
            ending = self._history.ending
            span = (0.0, ending.time if ending else math.inf)
        began, ended = span
        return [halt for halt, until in self._history.halts() if min(until, ended) - max(halt.time, began) >= shortest]

    def _just_now(self, halts: list[Decision]) -> str:
        return "".join(f" Just now {self._halted(halt)}" for halt in halts)

    def _halted(self, decision: Decision) -> str:
        return halt_sentence(self._evidence.cite(decision))

    def _ended(self, decision: Decision) -> str:
        return ending_sentence(self._evidence.cite(decision))


def _sends_to(errand: Decision, point: Point2D) -> bool:
    """A goal may be spaced in any way, and may hold others."""
    return any(going_to(point) in goal.replace(" ", "") for goal in errand.goals)


def _about_the_next_obstacle(route: Decision, pose: Pose2D) -> Decision:
    """A route may go round several. From a pose along it, the first that still lies ahead is the one that counts."""
    obstacles = [each for each in route.reasons if each.cause == Cause.OBSTACLE_ON_LINE]
    if len(obstacles) < 2:
        return route
    ahead = [each for each in obstacles if relative(pose, Pose2D(each.figure("x"), each.figure("y"))).x > 0]
    return worded(replace(route, reasons=ahead[:1] or obstacles[-1:]))


def _lasting(halts: list[tuple[Decision, float]]) -> list[Decision]:
    """Two rules may take turns at holding the robot, so the seconds of like halts add up."""
    seconds: dict[tuple[str, ...], float] = defaultdict(float)
    for halt, held in halts:
        seconds[halt.essence] += held
    return [halt for halt, _ in halts if seconds[halt.essence] >= MIN_HALT]


def _distinct(halts: list[Decision]) -> list[Decision]:
    firsts: list[Decision] = []
    for halt in halts:
        if not any(each.essence == halt.essence and halt.time - each.time < SAME_HALT for each in firsts[-MAX_LISTED:]):
            firsts.append(halt)
    return firsts
