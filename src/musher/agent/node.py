"""The agent's node: in each step it perceives, takes requests, runs the AgentSpeak program and sends what follows."""

import math
from dataclasses import replace

from musher import bdi
from musher.agent.battery_range import BatteryRange
from musher.agent.camera_actions import CameraActions
from musher.agent.client_requests import ClientRequests
from musher.agent.client_rights import ClientRights
from musher.agent.decisions import DecisionLog
from musher.agent.effects import EffectProvider, Effects
from musher.agent.geometry_predicates import add_geometry
from musher.agent.goal_requests import GoalQueue
from musher.agent.known_halts import KnownHalts
from musher.agent.learning_bridge import LearningBridge
from musher.agent.mind_snapshot import MindSnapshots
from musher.agent.mission import Mission
from musher.agent.motion_actions import MotionActions
from musher.agent.percepts import (
    believe_battery,
    believe_guard,
    believe_percepts,
    set_percept,
)
from musher.agent.profile_predicates import add_profile_predicates
from musher.agent.program import load_program, offers_of
from musher.agent.reachability import Reachability
from musher.agent.ros_steps.step_runner import StepRunner
from musher.agent.schedules import Schedules
from musher.agent.schedules_file import load_schedules
from musher.agent.sight import Sight
from musher.agent.site_actions import SiteActions
from musher.agent.site_beliefs import SiteBeliefs
from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.control import Halt, Motion, MotionKind
from musher.base.messages.decisions import DRIVERS, Choice, Decision
from musher.base.messages.dialogue import GoalRequest, GoalStatus
from musher.base.messages.reasons import quoted
from musher.base.messages.world import Percepts
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.explain.sentences import worded, words
from musher.fleet.task_allocation import TaskAllocation
from musher.site.calendar import Calendar

FEEDBACK_PERIOD = 0.5
POSE_PERIOD = 0.2
SNAPSHOT_PERIOD = 0.25  # for the beliefs whose change leaves no record


class AgentNode:
    """Runs the program that `settings.agent` names. `provider` carries out the actions that are not Musher's own."""

    def __init__(self, settings: Settings, documents: Documents, provider: EffectProvider) -> None:
        self.actions = bdi.Actions()
        self._halts = KnownHalts()
        self._motion_actions = MotionActions(self.actions)
        self._errands = GoalQueue(self.actions, self._halts)
        add_geometry(self.actions)
        self._robot = robot = load_robot(settings.robot, documents)
        self._reachability = Reachability(self.actions, robot)
        add_profile_predicates(self.actions, robot)
        self._sight = Sight(self.actions, robot, self._reachability, self._believe_only)
        self._camera = CameraActions(self.actions, self._errands, has_camera=settings.camera)
        self._battery_range = BatteryRange(self.actions, self._reachability)
        stored = load_schedules(settings.schedules, documents)
        self._schedules = Schedules(self.actions, self._errands, self._halts, stored)
        self._site_actions = SiteActions(self.actions, robot)
        self._task_allocation = TaskAllocation(self.actions, settings)
        self._ros_steps = StepRunner(self._motion_actions, robot.max_linear)
        self._effects = Effects(self.actions, provider, self._ros_steps.take)
        self._always_rechecks = bool(settings.plugins) or self._effects.has_predicates
        self.program = load_program(settings.agent, documents)
        self.learning_bridge = LearningBridge(self.program, self.actions, settings, documents)
        self.agent = bdi.Agent(self.program, self.actions, name=settings.name or "robot", seed=settings.seed)
        self.learning_bridge.attach(self.agent)
        self._task_allocation.attach(self.agent, self.learning_bridge.consider)
        rights = ClientRights(offers_of(self.program), needs_approval=not settings.sim)
        self._clients = ClientRequests(self._errands, rights)
        self._mission = Mission(self.program)
        self._snapshots = MindSnapshots(self.agent, self.program)
        self._log = DecisionLog()
        self._site_beliefs: SiteBeliefs | None = None
        self._is_on_duty = False
        self._percepts: Percepts | None = None
        self._believed: Percepts | None = None  # the last percepts that became beliefs
        self._pending: list[GoalRequest] = []
        self._guard_objection = ""
        self._last_hindrance = ""
        self._fed_back_at = 0.0
        self._snapshot_at = -math.inf
        self._motion: Motion | None = None  # the last that was sent

    def step(self, io: StepIO) -> None:
        """One reasoning cycle."""
        self._listen(io)
        percepts = self._percepts
        # It judges no goal until it knows the site and where it is.
        if percepts is None or self._site_beliefs is None:
            return
        self._believe(io, percepts)
        self._site_beliefs.follow(io.now, percepts, is_driving=self._motion_actions.is_driving)
        self._task_allocation.listen(io)
        self._take_requests(io)
        self._schedules.follow(self.agent, io.now)
        self._follow_work(io, percepts)
        current = self._errands.current
        goal_id = current.request.id if current else ""
        records = self._deliberate(io.now, goal_id)
        self._announce_motion(io)
        wheels_held = self._is_held or self._mission_waits
        mission_held = self._is_held or self._mission.is_held
        self._ros_steps.run(io, self._effects, goal_id, wheels_held=wheels_held, mission_held=mission_held)
        self._report(io, percepts, records, goal_id)

    def _listen(self, io: StepIO) -> None:
        self._effects.listen(io, self.agent)
        self._camera.listen(io)
        for stop in self._halts.listen(io):
            self._stop(stop, io.now)
        self._perceive(io)
        self.learning_bridge.listen(io, self.agent)
        self._pending += io.all(topics.GOAL_REQUESTS)
        for lease in io.all(topics.LEASES):
            self._clients.hear_lease(lease, io.now)

    def _follow_work(self, io: StepIO, percepts: Percepts) -> None:
        """Brings the mission and the lasting actions up to date."""
        io.send(topics.DECISIONS, self._mission.follow(self.agent, self._halts, self._errands.given_at, io.now))
        self._site_actions.follow(percepts, io.all(topics.DECISIONS))
        is_on_duty = not (self._is_held or self._halts.on_mission)
        if is_on_duty != self._is_on_duty:
            self._is_on_duty = is_on_duty
            set_percept(self.agent, "on_duty", holds=is_on_duty)
        if self._is_held or self._mission_waits:
            self._motion_actions.wait_afresh()
        held_by = self._guard_objection or self._last_hindrance
        self._motion_actions.follow(self.agent, percepts, io.latest(topics.PROGRESS), held_by)

    def _deliberate(self, now: float, goal_id: str) -> list[bdi.Record]:
        """Runs the program, and chooses the motion."""
        # Only a provider's predicate, or the time, can change a condition while no belief changes.
        records = self.agent.step(now, recheck=self._always_rechecks or self._believed is self._percepts)
        if self.agent.stopped:
            self.agent.drop_all("My program has ended.")
        self._errands.settle(now)
        self._errands.schedule(now)
        current = self._errands.current
        self._motion_actions.choose(self.agent, now, current.goal if current else None, goal_id)
        return records

    def _report(self, io: StepIO, percepts: Percepts, records: list[bdi.Record], goal_id: str) -> None:
        """Sends all of the step's outputs but the motion."""
        for addition in self._site_actions.requests:
            io.send(topics.ADDITIONS, addition)
        self._site_actions.requests.clear()
        for decision in self._log.of_records(records, goal_id):
            io.send(topics.DECISIONS, decision)
        waits = self._mission.waits
        unapproved = self._clients.unapproved
        self._schedules.hear_endings()
        schedules = self._schedules.listed
        is_due = io.all(topics.BATTERY) and not 0 <= io.now - self._snapshot_at < SNAPSHOT_PERIOD
        if records or self._errands.outbox or is_due or self._snapshots.is_stale(waits, unapproved, schedules):
            self._snapshot_at = io.now
            io.send(topics.MIND, self._snapshots.take_if_changed(percepts, waits, unapproved, schedules))
        self.learning_bridge.report(io, goal_id)
        self._task_allocation.speak(io)
        self._effects.speak(io)
        self._camera.speak(io)
        self._feed_back(io, goal_id)
        while self._clients.stops:
            io.send(topics.STOPS, self._clients.stops.pop(0))
        for message in self._errands.outbox:
            if isinstance(message, Decision):
                io.send(topics.DECISIONS, message)
            else:
                io.send(topics.GOAL_STATUS, message)
        self._errands.outbox.clear()

    @property
    def _is_held(self) -> bool:
        return bool(self._halts.on_wheels) or not self._halts.guard.armed

    @property
    def _mission_waits(self) -> bool:
        return self._mission.is_held and self._errands.current is None

    def _stop(self, stop: Halt, now: float) -> None:
        """It drops everything, unless an errand has been given since."""
        agent = self.agent
        errands = self._errands
        has_errands = bool(errands.open_ids)
        sentence = f"{words(stop.reason)}."
        errands.stop(stop)
        self._clients.stop(stop, now)
        if errands.current is None:
            if not has_errands and agent.intentions():  # a mission has no request to report its end
                errands.outbox.append(worded(Decision(now, "agent", Choice.CANCELLED, reasons=[quoted(sentence)])))
            self._mission.drop(agent, sentence)
            self._is_on_duty = False  # so that the duties, which were dropped too, are taken up again
            set_percept(agent, "on_duty", holds=False)

    def _announce_motion(self, io: StepIO) -> None:
        """The first is a rest, which also halts a robot that was driving when its agent died."""
        evades = bool(self.agent.beliefs("evade_when_idle")) and not (self._is_held or self._mission_waits)
        motion = self._motion_actions.announced(held=self._is_held, evades=evades)
        if self._mission_waits:
            motion = replace(motion, kind=MotionKind.REST)
        if motion != self._motion:
            self._motion = motion
            io.send(topics.MOTION, motion)
        # Only now has the goal passed every check that could refuse it.
        errand = self._errands.current
        if errand and self._motion_actions.has_route_for(errand.request.id):
            self._halts.tell_of_accepted(io, errand.request)

    def _take_requests(self, io: StepIO) -> None:
        self._errands.settle(io.now)
        if not self._halts.guard.armed:
            self._errands.disarm(io.now)
            self._clients.disarm(io.now)
        while self._pending:
            self._clients.request(self.agent, self._pending.pop(0), io.now)
        self._errands.settle(io.now)
        self._errands.schedule(io.now)

    def _feed_back(self, io: StepIO, current_id: str) -> None:
        """Tells whoever gave each open goal that it is still alive, and what holds up the current one."""
        open_ids = self._errands.open_ids
        if not (open_ids or self._clients.unapproved) or io.now - self._fed_back_at < FEEDBACK_PERIOD:
            return
        self._fed_back_at = io.now
        for status in self._clients.feed_back(io.now):
            io.send(topics.GOAL_STATUS, status)
        hindrance = self._halts.guard.paused or self.learning_bridge.waits_for or self._motion_actions.hindrance
        progress = self._motion_actions.progress
        remaining = progress.remaining if progress else 0.0
        for id_ in open_ids:
            if id_ == current_id:
                io.send(topics.GOAL_STATUS, GoalStatus(io.now, id_, reason=hindrance, remaining=remaining))
            else:
                io.send(topics.GOAL_STATUS, GoalStatus(io.now, id_))

    def _believe(self, io: StepIO, percepts: Percepts) -> None:
        """Every change of belief makes the agent reconsider, so a pose that is merely moving on is told less often."""
        before = self._believed
        if before is not None and not self._pending:
            is_same_state = before.at_rest == percepts.at_rest and before.fault == percepts.fault
            is_due = io.now - before.time > POSE_PERIOD - 1e-6
            if is_same_state and not is_due:
                return
        believe_percepts(self.agent, percepts, before)
        self._believed = percepts

    def _believe_only(self, name: str, percepts: list[bdi.Struct]) -> None:
        self.agent.set_percepts(name, percepts)

    def _perceive(self, io: StepIO) -> None:
        if site := io.latest(topics.SITE):
            self._reachability.learn(site)
            self._site_beliefs = SiteBeliefs(self.agent, site, self._robot)
            self._schedules.calendar = self._site_actions.calendar = Calendar.of(site)
        if percepts := io.latest(topics.PERCEPTS):
            if self._halts.guard.distrusted:
                percepts = replace(percepts, fault=self._halts.guard.trouble)
            self._percepts = self._sight.percepts = percepts
            self._reachability.hear(percepts)
            self._battery_range.follow(percepts)
        self._reachability.follow(io.now)
        if battery := io.latest(topics.BATTERY):
            believe_battery(self.agent, battery)
            self._battery_range.hear(self.agent, battery)
        if status := io.latest(topics.GUARD_STATUS):
            believe_guard(self.agent, status)
        for decision in io.all(topics.DECISIONS):
            if decision.node == "guard":
                self._guard_objection = decision.reason
            if self._motion_actions.hindrance and any(each.cause == Cause.AWAITING_ROUTE for each in decision.reasons):
                continue  # a robot that is held asks for route after route, but that is not what holds it
            if decision.node in ("guard", *DRIVERS) and decision.reason:
                self._last_hindrance = decision.reason
