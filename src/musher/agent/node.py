from dataclasses import replace

from musher import bdi
from musher.agent.decisions import DecisionLog
from musher.agent.effects import EffectProvider, Effects
from musher.agent.goal_requests import GoalQueue
from musher.agent.known_halts import KnownHalts
from musher.agent.learning_bridge import LearningBridge
from musher.agent.mission import Mission
from musher.agent.motion_actions import MotionActions
from musher.agent.percepts import (
    FLEETING_BELIEFS,
    SITE_BELIEFS,
    add_geometry,
    believe_battery,
    believe_guard,
    believe_percepts,
    believe_site,
)
from musher.agent.plugins import Plugins
from musher.agent.program import load_program, offers_of
from musher.agent.reachability import Reachability
from musher.agent.site_actions import SiteActions
from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import Halt, Motion
from musher.base.messages.decisions import DRIVERS, Choice, Decision
from musher.base.messages.dialogue import GoalRequest, GoalStatus, Mind, StackFrame
from musher.base.messages.reasons import quoted
from musher.base.messages.trace import MAX_EVIDENCE
from musher.base.messages.world import Percepts, Place, Point2D
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.explain.sentences import worded, words
from musher.fleet.task_allocation import TaskAllocation

FEEDBACK_PERIOD = 0.5
POSE_PERIOD = 0.2
MAX_LISTED = 200
MAX_STACKS = 12


class AgentNode:
    def __init__(self, settings: Settings, documents: Documents, provider: EffectProvider | None = None) -> None:
        """Without `provider`, it loads the plugins for their declarations, and nothing performs its actions."""
        self.actions = bdi.Actions()
        self._halts = KnownHalts()
        self._motion_actions, self._errands = MotionActions(self.actions), GoalQueue(self.actions, self._halts)
        add_geometry(self.actions)
        robot = load_robot(settings.robot, documents)
        self._reachability, self._site_actions = Reachability(self.actions, robot), SiteActions(self.actions, robot)
        self._task_allocation = TaskAllocation(self.actions, settings)
        self._effects = Effects(self.actions, provider or Plugins(settings, documents))
        self._has_plugins = bool(settings.plugins)
        self.program = load_program(settings.agent, documents)
        self.learning_bridge = LearningBridge(self.program, self.actions, settings, documents)
        self.agent = bdi.Agent(self.program, self.actions, name=settings.name or "robot", seed=settings.seed)
        self.learning_bridge.attach(self.agent)
        self._task_allocation.attach(self.agent, self.learning_bridge.consider)
        self._mission = Mission(self.program)
        self._offers = offers_of(self.program)
        self._log = DecisionLog()
        self._has_site = False
        self._percepts: Percepts | None = None
        self._told: Percepts | None = None
        self._early: list[GoalRequest] = []
        self._guard_objects = self._last_hindrance = ""
        self._mind: Mind | None = None
        self._fed_back_at = 0.0
        self._motion: Motion | None = None

    def step(self, io: StepIO) -> None:
        agent, errands = self.agent, self._errands
        self._effects.listen(io, agent)
        for stop in self._halts.listen(io):
            self._stop(stop, io.now)
        self._perceive(io)
        self.learning_bridge.listen(io, agent)
        self._early += io.all(topics.GOAL_REQUESTS)
        # It judges no goal until it knows the site and where it is.
        if self._percepts is None or not self._has_site:
            return
        self._believe(io, self._percepts)
        self._task_allocation.listen(io)
        errands.settle(io.now)
        self._take_requests(io)
        errands.settle(io.now)
        errands.schedule(io.now)
        io.send(topics.DECISIONS, self._mission.follow(agent, self._halts, errands.given_at, io.now))
        self._site_actions.follow(self._percepts, io.all(topics.DECISIONS))
        if self._is_held or self._mission_waits:
            self._motion_actions.wait_afresh()
        held_by = self._guard_objects or self._last_hindrance
        self._motion_actions.follow(agent, self._percepts, io.latest(topics.PROGRESS), held_by)
        goal_id = errands.current.request.id if errands.current else ""
        # Only a plugin's predicate, or the time, can change a condition while no belief changes.
        records = agent.step(io.now, recheck=self._has_plugins or self._told is self._percepts)
        if agent.stopped:
            agent.drop_all("My program has ended.")
        errands.settle(io.now)
        errands.schedule(io.now)
        self._motion_actions.choose(agent, io.now, errands.current.goal if errands.current else None, goal_id)
        self._announce_motion(io)
        while self._site_actions.requests:
            io.send(topics.ADDITIONS, self._site_actions.requests.pop(0))
        for decision in self._log.of_records(records, goal_id):
            io.send(topics.DECISIONS, decision)
        if records or errands.news or io.all(topics.BATTERY) or self._mind_is_stale:
            io.send(topics.MIND, self._mind_if_changed(self._percepts))
        self.learning_bridge.report(io, goal_id)
        self._task_allocation.speak(io)
        self._effects.speak(io)
        self._feed_back(io, goal_id)
        while errands.news:
            news = errands.news.pop(0)
            io.outputs.append((topics.DECISIONS if isinstance(news, Decision) else topics.GOAL_STATUS, news))

    @property
    def _is_held(self) -> bool:
        return bool(self._halts.on_wheels) or not self._halts.guard.armed

    @property
    def _mission_waits(self) -> bool:
        return self._mission.is_held and self._errands.current is None

    @property
    def _mind_is_stale(self) -> bool:
        mind = self._mind
        return mind is None or (mind.ended, mind.mission_waits) != (self.agent.stopped, self._mission.waits)

    def _stop(self, stop: Halt, now: float) -> None:
        """It drops everything, unless an errand has been given since."""
        agent, errands = self.agent, self._errands
        has_errands = bool(errands.open_ids)
        sentence = f"{words(stop.reason)}."
        errands.stop(stop)
        if errands.current is None:
            if not has_errands and agent.intentions():  # a mission has no request to report its end
                errands.news.append(worded(Decision(now, "agent", Choice.CANCELLED, reasons=[quoted(sentence)])))
            self._mission.drop(agent, sentence)

    def _announce_motion(self, io: StepIO) -> None:
        """The first is a rest, which also halts a robot that was driving when its agent died."""
        evades = bool(self.agent.beliefs("evade_when_idle")) and not (self._is_held or self._mission_waits)
        motion = self._motion_actions.announced(held=self._is_held, evades=evades)
        if self._mission_waits:
            motion = replace(motion, kind="rest")
        if motion != self._motion:
            self._motion = motion
            io.send(topics.MOTION, motion)
        # Only now has the goal passed every check that could refuse it.
        if (errand := self._errands.current) and self._motion_actions.has_route_for(errand.request.id):
            self._halts.tell_of_accepted(io, errand.request)

    def _take_requests(self, io: StepIO) -> None:
        if not self._halts.guard.armed:
            self._errands.disarm(io.now)
        while self._early:
            self._errands.request(self.agent, self._early.pop(0), io.now)

    def _feed_back(self, io: StepIO, current: str) -> None:
        if io.now - self._fed_back_at >= FEEDBACK_PERIOD and (ids := self._errands.open_ids):
            self._fed_back_at, progress = io.now, self._motion_actions.progress
            state = (
                self._halts.guard.paused or self.learning_bridge.waits_for or self._motion_actions.hindrance,
                progress.remaining if progress else 0.0,
            )
            for id_ in ids:
                io.send(topics.GOAL_STATUS, GoalStatus(io.now, id_, "", *(state if id_ == current else ("", 0.0))))

    def _believe(self, io: StepIO, percepts: Percepts) -> None:
        """Every change of belief makes the agent reconsider, so a pose that is merely moving on is told less often."""
        told = self._told
        is_news = told is None or told.at_rest != percepts.at_rest or told.fault != percepts.fault
        if is_news or self._early or (told and io.now - told.time > POSE_PERIOD - 1e-6):
            believe_percepts(self.agent, percepts, told)
            self._told = percepts

    def _perceive(self, io: StepIO) -> None:
        if site := io.latest(topics.SITE):
            self._has_site = True
            self._reachability.learn(site)
            believe_site(self.agent, site)
        if percepts := io.latest(topics.PERCEPTS):
            guard = self._halts.guard
            self._percepts = replace(percepts, fault=guard.trouble) if guard.distrusted else percepts
        if battery := io.latest(topics.BATTERY):
            believe_battery(self.agent, battery)
        if status := io.latest(topics.GUARD_STATUS):
            believe_guard(self.agent, status)
        for decision in io.all(topics.DECISIONS):
            if decision.node == "guard":
                self._guard_objects = decision.reason
            if decision.node in ("guard", *DRIVERS) and decision.reason:
                self._last_hindrance = decision.reason

    def _mind_if_changed(self, percepts: Percepts) -> Mind | None:
        agent, before = self.agent, self._mind
        beliefs = [
            bdi.show(belief) for belief in agent.beliefs() if belief.name not in (*SITE_BELIEFS, *FLEETING_BELIEFS)
        ]
        reached = agent.query("waypoint(N, X, Y) & .number(N) & .number(X) & .number(Y)")
        named = agent.query("place(Name, X, Y)[source(self)] & .string(Name) & .number(X) & .number(Y)")
        intentions = agent.intentions()[:MAX_LISTED]
        stacks = [
            StackFrame(each.id, bdi.show(event)[:MAX_EVIDENCE], *line)
            for each in intentions[:MAX_STACKS]
            for event, line in list(zip(each.stack, each.lines, strict=False))[-MAX_STACKS:]
        ]
        mind = Mind(
            percepts.time,
            beliefs[:MAX_LISTED],
            [bdi.show(intention.literal.bare()) for intention in intentions],
            before.start if before else Point2D(round(percepts.pose.x, 2), round(percepts.pose.y, 2)),
            [Point2D(each["X"], each["Y"]) for each in sorted(reached, key=lambda each: each["N"])],
            [Place(each["Name"], each["X"], each["Y"]) for each in named],
            agent.stopped,
            self._offers,
            [f"{bdi.show(each.term)}: {each.status}"[:MAX_EVIDENCE] for each in agent.desires()[:MAX_LISTED]],
            stacks,
            self._mission.waits,
        )
        self._mind = mind
        return None if before and replace(before, time=mind.time) == mind else mind
