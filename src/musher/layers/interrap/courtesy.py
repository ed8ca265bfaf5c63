"""The BBC among partners: it plays its role in the joint plans, and tells the fleet its way."""

import math
from collections.abc import Sequence

from musher.layers.interrap.conduct import Conduct
from musher.layers.interrap.detours import Detours
from musher.layers.interrap.headroom import REACTION, room_before
from musher.layers.lane import read_lane
from musher.layers.planning.layer import PlanningLayer
from musher.messages.control import GuardStatus, Motion, Progress, Proposal, Stop
from musher.messages.fleet import Beacon, Doing, Role
from musher.messages.world import Obstacles, Percepts, Pose2D
from musher.world.geometry import pack
from musher.world.partners import SILENCE, Partners
from musher.world.robot import Robot

BEACON_PERIOD = 0.1
WAY_SPACING, WAY_LENGTH = 0.3, 15.0  # in lengths of the robot
OWN_MOTIONS = 2**31  # the ids of drives to a refuge start here; the agent counts its own from 1


class Courtesy:
    def __init__(self, name: str, partners: Sequence[str], robot: Robot, lane_keeping: PlanningLayer) -> None:
        self._name, self._partners, self._robot, self._lane_keeping = name, Partners(partners), robot, lane_keeping
        self._conduct, self._detours = Conduct(), Detours(name, robot, lane_keeping)
        self._role = Role(-math.inf)
        self._motion = self._intended = Motion()  # the agent's, and the one that is driven
        self._own_motions = OWN_MOTIONS
        self._beacon_at = -math.inf

    def hear(self, beacons: Sequence[Beacon], role: Role | None, motion: Motion | None, now: float) -> None:
        self._detours.note_company(bool(self._partners.hear(beacons, now)[0]), now)
        self._role = role or self._role
        if not self._has_role(now):
            self._role = Role(self._role.time)
        if motion and motion.id != self._motion.id:
            self._detours.begin_errand()
        self._motion = wanted = motion or self._motion
        for refuge in self._role.refuge:
            target = Pose2D(refuge.x, refuge.y)
            self._own_motions += self._intended.id < OWN_MOTIONS or self._intended.target != target
            wanted = Motion(now, self._own_motions, "drive", target, wanted.goal_id, pace=wanted.pace)
        if is_new := wanted.id != self._intended.id:
            self._conduct.set_off()
            self._detours.map_again()
        if motion or is_new:
            self._lane_keeping.intend(wanted)
            self._intended = wanted

    def heed(self, stops: Sequence[Stop], guard: GuardStatus | None, now: float) -> None:
        self._conduct.heed(stops, guard, self._motion, now)

    def map(self, obstacles: Obstacles | None, pose: Pose2D, now: float) -> None:
        self._detours.map(obstacles, self._partners, self._role, pose, now)

    def restrain(self, keeping: Proposal, progress: Progress | None, percepts: Percepts) -> Proposal | None:
        """The lane-keeping's proposal as a partner makes it: slowed to stop short of it or its way, or making way."""
        lane, now, role = read_lane(keeping.lane), percepts.time, self._role
        limits = (
            room_before(each, self._robot, self._name, role, lane, percepts) for each in self._partners if len(lane)
        )
        room, reason = min(limits, default=(math.inf, ""))
        top = self._robot.speed_to_stop_within(room, REACTION) if room > 0.05 else 0.0
        is_held_back, state = room < 0 or abs(keeping.linear) > top, progress.state if progress else "arrived"
        self._detours.note_progress(state == "blocked", now)
        self._conduct.take_stock(state, role, percepts, is_held_back)
        if is_held_back:
            self._lane_keeping.excuse_standstill(now)
            share = top / abs(keeping.linear) if top else 0.0
            return Proposal(now, "CC", "give_way", keeping.linear * share, keeping.angular * share, reason)
        if role.refuge:
            reason = f"I had to make way for {' and '.join(role.after)}"
            return Proposal(now, "CC", "make_way", keeping.linear, keeping.angular, reason)
        return None

    def beacon(self, percepts: Percepts) -> Beacon | None:
        """Without a CC it cannot negotiate, so it keeps silent, and its partners treat it as traffic."""
        now, robot, doing = percepts.time, self._robot, self._conduct.doing
        if now - self._beacon_at < BEACON_PERIOD - 0.01 or not self._has_role(now):
            return None
        self._beacon_at, drives = now, doing in (Doing.DRIVING, Doing.MAKING_WAY)
        way = self._lane_keeping.way(WAY_SPACING * robot.length, WAY_LENGTH * robot.length * drives)
        motion, size = (percepts.pose, percepts.linear, percepts.angular), (robot.length, robot.width)
        return Beacon(now, self._name, *motion, *size, doing, pack(way), self._role.conflicts, self._role.after)

    def _has_role(self, now: float) -> bool:
        return now - self._role.time < SILENCE
