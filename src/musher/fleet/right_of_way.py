"""The BBC among partners: it plays its role in the joint plans, and tells the fleet its way."""

import math
from collections.abc import Iterator, Sequence

from musher.base.geometry import Floats, pack
from musher.base.messages.causes import Cause
from musher.base.messages.control import GuardStatus, Motion, MotionKind, Progress, ProgressState, Proposal
from musher.base.messages.decisions import Choice
from musher.base.messages.fleet import Beacon, Doing, Role
from musher.base.messages.reasons import because
from musher.base.messages.world import Obstacles, Percepts, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.fleet.beacon_state import BeaconState
from musher.fleet.clearance import REACTION, Room, before_body, before_way, room_before
from musher.fleet.detours import Detours
from musher.navigation.lane import read_lane, travelled
from musher.navigation.planning.layer import PlanningLayer
from musher.perception.partners import SILENCE, Partner, Partners

BEACON_PERIOD = 0.1
PROMISE = 10.0
WAY_SPACING, WAY_LENGTH = 0.3, 15.0  # in lengths of the robot
OWN_MOTIONS = 2**31  # the ids of drives to a passing place start here; the agent counts its own from 1


class RightOfWay:
    """Holds the BBC to this robot's role, and makes its beacon."""

    def __init__(self, name: str, partners: Sequence[str], robot: RobotProfile, lane_keeping: PlanningLayer) -> None:
        self._name, self._partners, self._robot, self._lane_keeping = name, Partners(partners), robot, lane_keeping
        self._beacon_state, self._detours = BeaconState(), Detours(name, robot, lane_keeping)
        self._role = Role(-math.inf)
        self._motion = self._intended = Motion()  # the agent's, and the one that is driven
        self._own_motions = OWN_MOTIONS
        self._beacon_at = -math.inf
        self._promised: list[Partner] = []  # those that were to go first when they fell silent

    def hear(self, beacons: Sequence[Beacon], role: Role | None, motion: Motion | None, now: float) -> None:
        """Takes the beacons, the role and the agent's motion. A passing place comes before the agent's target."""
        come, gone = self._partners.hear(beacons, now)
        self._detours.note_company(bool(come), now)
        self._promised = [each for each in self._promised if not self._partners.get(each.name)]
        self._promised += [each for each in gone if each.name in self._role.after]
        self._role = role or self._role
        if not self._has_role(now):  # it can agree nothing, so it keeps off every way that it hears of
            self._role = Role(self._role.time, unsettled=[each.name for each in self._partners])
        if motion and motion.id != self._motion.id:
            self._detours.begin_errand()
        self._motion = wanted = motion or self._motion
        for place in self._role.refuge:
            target = Pose2D(place.x, place.y)
            if self._intended.id < OWN_MOTIONS or self._intended.target != target:
                self._own_motions += 1
            wanted = Motion(now, self._own_motions, MotionKind.DRIVE, target, wanted.goal_id, pace=wanted.pace)
        is_new = wanted.id != self._intended.id
        if is_new:
            self._beacon_state.set_off()
            self._detours.map_again()
        if motion or is_new:
            self._lane_keeping.intend(wanted)
            self._intended = wanted

    def heed(self, guard: GuardStatus) -> None:
        """Takes the guard's status, for the beacon and the routes."""
        self._beacon_state.heed(guard)
        self._lane_keeping.heed(guard)

    def map(self, obstacles: Obstacles | None, pose: Pose2D, now: float) -> None:
        """Gives the planner the obstacle map, with the partners that it must go round."""
        self._detours.map(obstacles, self._partners, self._role, pose, now)

    def restrain(self, keeping: Proposal, progress: Progress | None, percepts: Percepts) -> Proposal | None:
        """The lane-keeping's proposal as a partner makes it: slowed to stop short of it or its way, or making way."""
        lane, now, role = read_lane(keeping.lane), percepts.time, self._role
        rooms: list[Room] = []
        if len(lane):
            rooms += [room_before(each, self._robot, self._name, role, lane, percepts) for each in self._partners]
            rooms += self._promises(lane, percepts)
        slowed = self._slowed(keeping, rooms)
        state = progress.state if progress else ProgressState.ARRIVED
        self._detours.note_progress(state == ProgressState.BLOCKED, now)
        self._beacon_state.take_stock(state, role, percepts, is_held_back=bool(slowed))
        if slowed:
            self._lane_keeping.excuse_standstill(now)
            return slowed
        if role.refuge:
            reason = because(Cause.MAKING_WAY, partners=" and ".join(role.after or role.conflicts) or "another robot")
            return Proposal(now, "CC", Choice.MAKE_WAY, keeping.linear, keeping.angular, [reason])
        return None

    def restrain_evasion(self, evasion: Proposal, percepts: Percepts) -> Proposal | None:
        """An evasion knows nothing of partners, and may lead where the lidar cannot see them."""
        lane = read_lane(evasion.lane)
        if not len(lane):
            return None
        rooms = [
            Room(before_body(each, self._robot, lane, percepts), each.name, Cause.PARTNER_IN_LANE)
            for each in self._partners
        ]
        return self._slowed(evasion, rooms)

    def _slowed(self, proposal: Proposal, rooms: list[Room]) -> Proposal | None:
        if not rooms:
            return None
        room = min(rooms)
        top = self._robot.speed_to_stop_within(room.metres, REACTION) if room.metres > 0.05 else 0.0
        if room.metres >= 0 and abs(proposal.linear) <= top:
            return None
        reason = because(room.cause, partner=room.partner)
        share = top / abs(proposal.linear) if top else 0.0
        return Proposal(
            proposal.time, "CC", Choice.GIVE_WAY, proposal.linear * share, proposal.angular * share, [reason]
        )

    def _promises(self, lane: Floats, percepts: Percepts) -> Iterator[Room]:
        """A joint plan outlives the link for as long as the first would need to drive its way."""
        for each in self._promised:
            if percepts.time - each.heard_at < min(travelled(each.way)[-1] / self._robot.max_linear + SILENCE, PROMISE):
                metres = before_way(each, self._robot, self._role, lane, percepts)
                yield Room(metres, each.name, Cause.PARTNER_GOES_FIRST)

    def beacon(self, percepts: Percepts) -> Beacon | None:
        """Without a CC it cannot negotiate, so it keeps silent, and its partners treat it as traffic."""
        now, robot, doing = percepts.time, self._robot, self._beacon_state.doing
        if now - self._beacon_at < BEACON_PERIOD - 0.01 or not self._has_role(now):
            return None
        self._beacon_at, drives = now, doing in (Doing.DRIVING, Doing.MAKING_WAY)
        way = self._lane_keeping.way(WAY_SPACING * robot.length, WAY_LENGTH * robot.length * drives)
        motion = (percepts.pose, percepts.linear, percepts.angular)
        size = (robot.footprint.cover.length, robot.footprint.cover.width)  # a beacon tells of a centred rectangle
        return Beacon(now, self._name, *motion, *size, doing, pack(way), self._role.conflicts, self._role.after)

    def _has_role(self, now: float) -> bool:
        return now - self._role.time < SILENCE
