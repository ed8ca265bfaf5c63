import math
from collections.abc import Iterable
from dataclasses import replace

from musher.layers.gates_file import load_gates
from musher.layers.interrap.bbc import BehaviourComponent
from musher.layers.interrap.cc import CooperationComponent
from musher.layers.interrap.courtesy import Courtesy
from musher.layers.interrap.pbc import PlanComponent
from musher.layers.lane import read_lane
from musher.layers.modeling.layer import ModelingLayer
from musher.layers.planning.layer import PlanningLayer
from musher.layers.situations import assess
from musher.messages import topics
from musher.messages.control import Act, View
from musher.messages.trace import Decision
from musher.messages.world import Pose2D, no_floats
from musher.system.component import Slice
from musher.system.nodes import planning
from musher.system.nodes.modeling import record_revisions
from musher.system.nodes.outlet import Outlet
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot

ROLE_PERIOD = 0.2


class _Voice:
    """Sends acts, and records each one that does not merely repeat the last."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[str, str]] = {}

    def say(self, io: Slice, acts: Iterable[Act]) -> None:
        for act in acts:
            io.send(topics.ACTS[act.receiver], act)
            if not act.behaviours or self._last.get(act.receiver) != (act.says, act.subject):
                self._last[act.receiver] = act.says, act.subject
                rule = f"{act.sender} to {act.receiver}: {act.subject}"
                io.send(topics.DECISIONS, Decision(act.time, "interrap", act.says, rule, act.reason))


class BbcNode:
    """The BBC with the world interface, which alone senses and acts, and shares the world model."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)
        keeping = PlanningLayer(self._robot, load_gates(settings.gates, documents).thinking)
        self._courtesy = Courtesy(settings.name, settings.partners, self._robot, keeping) if settings.partners else None
        self._bbc = BehaviourComponent(self._robot, keeping, self._courtesy)
        self._pose = Pose2D()
        self._outlet, self._voice = Outlet("bbc", simulated=bool(settings.sim)), _Voice()
        self._lane = no_floats()

    def step(self, io: Slice) -> None:
        self._inform(io)
        self._outlet.listen(io)
        for act in io.all(topics.ACTS["bbc"]):
            self._bbc.hear(act, io.now)
        if percepts := io.latest(topics.PERCEPTS):
            lane, taken = self._lane, self._bbc.way_taken(self._lane, io.now)
            view = View(False, percepts, *assess(self._robot, percepts, read_lane(taken)), taken)
            choice, keeping, progress, acts = self._bbc.act(view)
            self._lane = keeping.lane
            self._outlet.command(io, choice, view.situation)
            io.send(topics.PROGRESS, progress)
            io.send(topics.BEACONS, self._courtesy.beacon(percepts) if self._courtesy else None)
            self._voice.say(io, acts)
            io.send(topics.WORLD_MODEL, replace(view, lane=lane, percepts=replace(percepts, points=no_floats())))
        planning.record(self._bbc.lane_keeping, io)

    def _inform(self, io: Slice) -> None:
        if self._courtesy is None:
            planning.inform(self._bbc.lane_keeping, io)
            return
        self._pose = percepts.pose if (percepts := io.latest(topics.PERCEPTS)) else self._pose
        self._bbc.lane_keeping.learn(io.latest(topics.SITE), None)
        self._courtesy.hear(io.all(topics.BEACONS), io.latest(topics.ROLE), io.latest(topics.MOTION), io.now)
        self._courtesy.heed(io.latest(topics.GUARD_STATUS))
        self._courtesy.map(io.latest(topics.OBSTACLES), self._pose, io.now)


class PbcNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._pbc, self._voice = PlanComponent(ModelingLayer(load_robot(settings.robot, documents))), _Voice()

    def step(self, io: Slice) -> None:
        pbc = self._pbc
        pbc.predictor.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
        pbc.predictor.intend(io.latest(topics.MOTION))
        for route in io.all(topics.ROUTES):
            pbc.found(route, io.now)
        acts = io.all(topics.ACTS["pbc"])
        # Routes come last: whether one may be sought depends on what the traffic calls for.
        for act in (act for act in acts if not act.requests):
            pbc.hear(act, io.now)
        if (view := io.latest(topics.WORLD_MODEL)) and (outlook := pbc.consider(view)):
            record_revisions(io, "pbc", outlook)
        for act in (act for act in acts if act.requests):
            pbc.hear(act, io.now)
        self._voice.say(io, pbc.acts)
        io.outputs += [(topics.ROUTE_REQUESTS, request) for request in pbc.searches]
        pbc.acts, pbc.searches = [], []


class CcNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._cc, self._voice = CooperationComponent(), _Voice()
        self._negotiator, self._role_at = None, -math.inf
        if settings.partners:
            from musher.layers.interrap.negotiation import Negotiator  # a robot on its own does without SciPy

            self._negotiator = Negotiator(settings.name, settings.partners, load_robot(settings.robot, documents))

    def step(self, io: Slice) -> None:
        self._voice.say(io, filter(None, map(self._cc.hear, io.all(topics.ACTS["cc"]))))
        if negotiator := self._negotiator:
            negotiator.shelter.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
            negotiator.listen(io.all(topics.BEACONS), io.all(topics.ACCORDS), io.now)
            if io.now and io.now - self._role_at >= ROLE_PERIOD - 0.01:
                self._role_at = io.now
                io.send(topics.ROLE, negotiator.role(io.now))
            io.outputs += [(topics.ACCORDS, act) for act in negotiator.acts]
            io.outputs += [(topics.DECISIONS, decision) for decision in negotiator.decisions]
            negotiator.acts, negotiator.decisions = [], []
