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
from musher.navigation.interrap.bbc import BehaviourComponent
from musher.navigation.interrap.cc import CooperationComponent
from musher.navigation.interrap.pbc import PlanComponent
from musher.navigation.lane import read_lane
from musher.navigation.modeling.layer import ModelingLayer
from musher.navigation.modeling.node import record_revisions
from musher.navigation.planning import node as planning
from musher.navigation.planning.layer import PlanningLayer
from musher.navigation.situations import assess


class _Voice:
    """Sends acts, and records each one that does not merely repeat the last."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[str, str]] = {}

    def say(self, io: StepIO, acts: Iterable[Act]) -> None:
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
        self._publisher, self._voice = CommandPublisher("bbc"), _Voice()
        self._lane = no_floats()

    def step(self, io: StepIO) -> None:
        self._inform(io)
        for act in io.all(topics.ACTS["bbc"]):
            self._bbc.hear(act, io.now)
        if percepts := io.latest(topics.PERCEPTS):
            lane, taken = self._lane, self._bbc.way_taken(self._lane, io.now)
            view = View(False, percepts, *assess(self._robot, percepts, read_lane(taken)), taken)
            choice, keeping, progress, acts = self._bbc.act(view)
            self._lane = keeping.lane
            self._publisher.command(io, choice, view.situation)
            io.send(topics.PROGRESS, progress)
            self._send_beacon(io, percepts)
            self._voice.say(io, acts)
            io.send(topics.WORLD_MODEL, replace(view, lane=lane, percepts=replace(percepts, points=no_floats())))
        planning.record(self._bbc.lane_keeping, io)

    def _inform(self, io: StepIO) -> None:
        planning.inform(self._bbc.lane_keeping, io)

    def _send_beacon(self, io: StepIO, percepts: Percepts) -> None:
        """A robot on its own has nobody to tell."""


class PbcNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._pbc, self._voice = PlanComponent(ModelingLayer(load_robot(settings.robot, documents))), _Voice()

    def step(self, io: StepIO) -> None:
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

    def step(self, io: StepIO) -> None:
        answers = [self._cc.hear(act) for act in io.all(topics.ACTS["cc"])]
        self._voice.say(io, [answer for answer in answers if answer])
