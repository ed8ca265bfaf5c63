"""INTERRaP's nodes as a robot in a fleet runs them: the BBC keeps the right of way, and the CC negotiates it."""

import math

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.world import Percepts, Pose2D
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.fleet.negotiation import Negotiator
from musher.fleet.right_of_way import RightOfWay
from musher.navigation.interrap.behaviour_component import BehaviourComponent
from musher.navigation.interrap.nodes import BbcNode, CcNode

ROLE_PERIOD = 0.2


class FleetBbcNode(BbcNode):
    """Plays its role in the joint plans, and tells the other robots where it is going."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        super().__init__(settings, documents)
        self._right_of_way: RightOfWay | None = None
        self._pose = Pose2D()
        if settings.partners:
            keeping = self._bbc.lane_keeping
            self._right_of_way = RightOfWay(settings.name, settings.partners, self._robot, keeping)
            self._bbc = BehaviourComponent(self._robot, keeping, self._right_of_way)

    def _inform(self, io: StepIO) -> None:
        if self._right_of_way is None:
            super()._inform(io)
            return
        if percepts := io.latest(topics.PERCEPTS):
            self._pose = percepts.pose
        self._bbc.lane_keeping.learn(io.latest(topics.SITE), None)
        self._right_of_way.hear(io.all(topics.BEACONS), io.latest(topics.ROLE), io.latest(topics.MOTION), io.now)
        if status := io.latest(topics.GUARD_STATUS):
            self._right_of_way.heed(status)
        self._right_of_way.map(io.latest(topics.OBSTACLES), self._pose, io.now)

    def _send_beacon(self, io: StepIO, percepts: Percepts) -> None:
        if self._right_of_way:
            io.send(topics.BEACONS, self._right_of_way.beacon(percepts))


class FleetCcNode(CcNode):
    """Agrees joint plans with the other robots, and gives the BBC its role in them."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        super().__init__(settings, documents)
        self._negotiator: Negotiator | None = None
        self._role_at = -math.inf
        if settings.partners:
            self._negotiator = Negotiator(settings.name, settings.partners, load_robot(settings.robot, documents))

    def step(self, io: StepIO) -> None:
        super().step(io)
        negotiator = self._negotiator
        if negotiator is None:
            return
        negotiator.passing_places.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
        negotiator.listen(io.all(topics.BEACONS), io.all(topics.ACCORDS), io.now)
        if io.now and io.now - self._role_at >= ROLE_PERIOD - 0.01:
            self._role_at = io.now
            io.send(topics.ROLE, negotiator.role(io.now))
        for accord in negotiator.acts:
            io.send(topics.ACCORDS, accord)
        for decision in negotiator.decisions:
            io.send(topics.DECISIONS, decision)
        negotiator.acts, negotiator.decisions = [], []
