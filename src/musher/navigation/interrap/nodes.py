"""The nodes of INTERRaP's three components."""

from collections.abc import Iterable
from dataclasses import replace

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import Act, View
from musher.base.messages.decisions import Decision, Rule, named
from musher.base.messages.world import Percepts, no_floats
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.explain.sentences import worded
from musher.navigation.gate.command_publisher import CommandPublisher
from musher.navigation.gate.gates_file import load_gates
from musher.navigation.interrap.behaviour_component import BehaviourComponent
from musher.navigation.interrap.cooperation_component import CooperationComponent
from musher.navigation.interrap.plan_component import PlanComponent
from musher.navigation.lane import read_lane
from musher.navigation.modeling.layer import ModelingLayer
from musher.navigation.modeling.node import record_revisions
from musher.navigation.planning import node as planning_node
from musher.navigation.planning.layer import PlanningLayer
from musher.navigation.situations import assess


class _ActSender:
    """Sends acts, and records each one that does not merely repeat the last."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[str, str]] = {}

    def send(self, io: StepIO, acts: Iterable[Act]) -> None:
        for act in acts:
            io.send(topics.ACTS[act.receiver], act)
            if not act.behaviours or self._last.get(act.receiver) != (act.says, act.subject):
                self._last[act.receiver] = act.says, act.subject
                names = named(sender=act.sender, receiver=act.receiver, subject=act.subject)
                decision = Decision(act.time, "interrap", act.says, Rule.SPEECH_ACT, act.reasons, names=names)
                io.send(topics.DECISIONS, worded(decision))


class BbcNode:
    """The BBC with the world interface, which alone senses and acts, and shares the world model."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)
        keeping = PlanningLayer(self._robot, load_gates(settings.gates, documents).thinking)
        self._bbc = BehaviourComponent(self._robot, keeping)
        self._publisher, self._acts = CommandPublisher("bbc"), _ActSender()
        self._lane = no_floats()

    def step(self, io: StepIO) -> None:
        self._inform(io)
        for act in io.all(topics.ACTS["bbc"]):
            self._bbc.hear(act, io.now)
        if percepts := io.latest(topics.PERCEPTS):
            taken = self._bbc.way_taken(self._lane, io.now)
            situation, gap = assess(self._robot, percepts, read_lane(taken))
            output = self._bbc.act(View(False, percepts, situation, gap, taken))
            self._publisher.command(io, output.selection, situation)
            io.send(topics.PROGRESS, output.progress)
            self._send_beacon(io, percepts)
            self._acts.send(io, output.acts)
            io.send(topics.WORLD_MODEL, View(False, replace(percepts, points=no_floats()), situation, gap, self._lane))
            self._lane = output.keeping.lane
        planning_node.record(self._bbc.lane_keeping, io)

    def _inform(self, io: StepIO) -> None:
        planning_node.inform(self._bbc.lane_keeping, io)

    def _send_beacon(self, io: StepIO, percepts: Percepts) -> None:
        """A robot on its own has nobody to tell."""


class PbcNode:
    """The PBC, with the modeling layer as its predictor."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._pbc, self._acts = PlanComponent(ModelingLayer(load_robot(settings.robot, documents))), _ActSender()

    def step(self, io: StepIO) -> None:
        pbc = self._pbc
        pbc.predictor.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
        pbc.predictor.intend(io.latest(topics.MOTION))
        for route in io.all(topics.ROUTES):
            pbc.found(route, io.now)
        acts = io.all(topics.ACTS["pbc"])
        # Routes come last: whether one may be sought depends on what the traffic calls for.
        for act in acts:
            if not act.requests:
                pbc.hear(act, io.now)
        view = io.latest(topics.WORLD_MODEL)
        outlook = pbc.consider(view) if view else None
        if outlook:
            record_revisions(io, "pbc", outlook)
        for act in acts:
            if act.requests:
                pbc.hear(act, io.now)
        self._acts.send(io, pbc.acts)
        io.outputs += [(topics.ROUTE_REQUESTS, request) for request in pbc.searches]
        pbc.acts, pbc.searches = [], []


class CcNode:
    """The CC of a robot on its own."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._cc, self._acts = CooperationComponent(), _ActSender()

    def step(self, io: StepIO) -> None:
        answers = [self._cc.hear(act) for act in io.all(topics.ACTS["cc"])]
        self._acts.send(io, [answer for answer in answers if answer])
