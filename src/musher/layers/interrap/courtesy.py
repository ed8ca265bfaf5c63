"""The BBC's behaviours among partners: it keeps its distance, plays its role in the joint plans, and tells its way."""

import math
from collections.abc import Sequence

import numpy as np

from musher.layers.interrap.ways import HELD, IN_THE_WAY, KEPT, gaps
from musher.layers.lane import read_lane, travelled
from musher.layers.planning.layer import PlanningLayer
from musher.messages.control import GuardStatus, Motion, Progress, Proposal, Stop
from musher.messages.fleet import Beacon, Doing, Role
from musher.messages.world import Obstacles, Percepts, Pose2D, is_rest
from musher.world.geometry import Floats, Headway, advance, distance, pack
from musher.world.partners import SILENCE, Partner, Partners
from musher.world.robot import Robot

BEACON_PERIOD = 0.1
MAP_PERIOD = 0.25
WAY_SPACING, WAY_LENGTH = 0.3, 15.0  # in lengths of the robot
STAND_OFF = 0.7  # from a partner in the lane, so that both have room to turn
REACTION = 0.5
PADDING = 0.1  # round a partner that a route must avoid
STUCK = 4.0
MAX_SECOND_LOOKS = 2
LINGER = 3.0  # a robot that has just arrived is left in peace this long
OWN_MOTIONS = 2**31  # the agent counts its motions from 1


class Courtesy:
    def __init__(self, name: str, partners: Sequence[str], robot: Robot, lane_keeping: PlanningLayer) -> None:
        self._name, self._partners, self._robot, self._lane_keeping = name, Partners(partners), robot, lane_keeping
        self._role = Role(-math.inf)
        self._motion = self._intended = Motion()
        self._own_motions = OWN_MOTIONS
        self._obstacles, self._mapped_at = Obstacles(), -math.inf
        self._unmapped_at = math.inf  # when perception will have taken a partner that has just spoken off its map
        self._insists = False  # its route leads over idle partners, since none leads round them
        self._blocked_at, self._second_looks = 0.0, 0
        self._stopped_at, self._guard = -math.inf, GuardStatus()
        self._headway, self._state = Headway(), Doing.IDLE
        self._beacon_at = self._drove_at = -math.inf

    def hear(self, beacons: Sequence[Beacon], role: Role | None, motion: Motion | None, now: float) -> None:
        if self._partners.hear(beacons, now)[0]:
            self._unmapped_at = now + 2 * MAP_PERIOD
        elif now >= self._unmapped_at:
            self._unmapped_at = math.inf
            self._lane_keeping.doubt_route("what I took for an obstacle may have been a partner")
        self._role = role or self._role
        if not self._has_role(now):
            self._role = Role(self._role.time)
        if motion and motion.id != self._motion.id:
            self._insists, self._second_looks = False, 0
        self._motion = wanted = motion or self._motion
        for refuge in self._role.refuge:
            target = Pose2D(refuge.x, refuge.y)
            self._own_motions += self._intended.id < OWN_MOTIONS or self._intended.target != target
            wanted = Motion(now, self._own_motions, "drive", target, wanted.goal_id, pace=wanted.pace)
        if wanted.id != self._intended.id:
            self._headway, self._mapped_at = Headway(), -math.inf
        if motion or wanted.id != self._intended.id:
            self._lane_keeping.intend(wanted)
            self._intended = wanted

    def heed(self, stops: Sequence[Stop], guard: GuardStatus | None) -> None:
        """A robot that its guard holds cannot make way, and must say so."""
        self._stopped_at, self._guard = (
            max([self._stopped_at, *(each.time or self._beacon_at for each in stops)]),
            guard or self._guard,
        )
        if self._motion.kind != "rest" and self._motion.time > self._stopped_at:
            self._stopped_at = -math.inf

    def map(self, obstacles: Obstacles | None, pose: Pose2D, now: float) -> None:
        """Gives the planner the obstacles, with the partners that it must go round."""
        self._obstacles = mapped = obstacles or self._obstacles
        if obstacles or now - self._mapped_at >= MAP_PERIOD:
            self._mapped_at = now
            outlines = [self._padded(each, pose) for each in self._partners if self._must_go_round(each)]
            points = np.concatenate([mapped.points, *map(pack, outlines)])
            ages = np.full(len(points) // 2, mapped.time - now, np.float32)
            ages[: len(mapped.ages)] = mapped.ages
            self._lane_keeping.learn(None, Obstacles(mapped.time, points, ages))

    def restrain(self, keeping: Proposal, progress: Progress | None, percepts: Percepts) -> Proposal | None:
        """The lane-keeping's proposal as a partner makes it: slowed to stop short of it or its way, or making way."""
        lane, now = read_lane(keeping.lane), percepts.time
        limits = [self._room_before(each, lane, percepts) for each in self._partners] if len(lane) else []
        room, reason = min(limits, default=(math.inf, ""))
        top = self._robot.speed_to_stop_within(room, REACTION) if room > 0.05 else 0.0
        is_held = room < 0 or abs(keeping.linear) > top
        self._take_stock(progress, percepts, is_held or bool(self._role.after))
        if not is_held:
            reason = f"I had to make way for {' and '.join(self._role.after)}"
            return (
                Proposal(now, "CC", "make_way", keeping.linear, keeping.angular, reason) if self._role.refuge else None
            )
        self._lane_keeping.excuse_standstill(now)
        share = top / abs(keeping.linear) if top else 0.0
        return Proposal(now, "CC", "give_way", keeping.linear * share, keeping.angular * share, reason)

    def beacon(self, percepts: Percepts) -> Beacon | None:
        """Without a CC it cannot negotiate, so it keeps silent, and its partners treat it as traffic."""
        now, robot = percepts.time, self._robot
        if now - self._beacon_at < BEACON_PERIOD - 0.01 or not self._has_role(now):
            return None
        self._beacon_at, drives = now, self._state in (Doing.DRIVING, Doing.MAKING_WAY)
        way = self._lane_keeping.way(WAY_SPACING * robot.length, WAY_LENGTH * robot.length * drives)
        motion, size = (percepts.pose, percepts.linear, percepts.angular), (robot.length, robot.width)
        return Beacon(now, self._name, *motion, *size, self._state, pack(way), self._role.conflicts, self._role.after)

    def _has_role(self, now: float) -> bool:
        return now - self._role.time < SILENCE

    def _take_stock(self, progress: Progress | None, percepts: Percepts, is_held: bool) -> None:
        now, state = percepts.time, progress.state if progress else "arrived"
        if state == "blocked" and not self._insists:
            self._insists, self._mapped_at = True, -math.inf
            self._lane_keeping.ask_again()
        self._blocked_at = self._blocked_at if state == "blocked" else now
        if (
            now - self._blocked_at > STUCK and self._second_looks < MAX_SECOND_LOOKS
        ):  # it may have been a silent partner
            self._blocked_at, self._second_looks = now, self._second_looks + 1
            self._lane_keeping.hope_afresh(now - 1.0)
        if state not in ("moving", "planning") or is_held:
            self._headway = Headway()
        if state in ("moving", "planning"):
            self._drove_at = self._drove_at if self._role.refuge else now
            is_stuck = self._headway.stood_for(percepts.pose, now) > STUCK
            self._state = Doing.MAKING_WAY if self._role.refuge else Doing.FIXED if is_stuck else Doing.DRIVING
        else:
            has_just_arrived = state == "arrived" and not self._role.after and now - self._drove_at < LINGER
            self._state = Doing.FIXED if has_just_arrived else Doing.IDLE
        guard = self._guard
        if percepts.fault or math.isfinite(self._stopped_at) or guard.estop or guard.paused or not guard.armed:
            self._state = Doing.FIXED

    def _must_go_round(self, partner: Partner) -> bool:
        beacon = partner.beacon
        if beacon.state == Doing.FIXED:
            return True
        if self._role.refuge:
            return beacon.name in self._role.after or (self._name not in beacon.after and not self._insists)
        cannot_be_asked = not self._has_role(partner.heard_at) and is_rest(beacon.linear, 0.0)
        return cannot_be_asked or (beacon.state == Doing.IDLE and not self._insists and self._name not in beacon.after)

    def _padded(self, partner: Partner, pose: Pose2D) -> Floats:
        """The padding must not rob the robot of the room to turn away."""
        gap = np.hypot(*(partner.outline(partner.beacon.pose) - (pose.x, pose.y)).T).min()
        return partner.outline(partner.beacon.pose, PADDING * (gap > self._robot.footprint.radius + 3 * PADDING))

    def _room_before(self, partner: Partner, lane: Floats, percepts: Percepts) -> tuple[float, str]:
        """Metres that it may still drive; below 0 it may not even turn."""
        along, name, beacon = travelled(lane), partner.name, partner.beacon
        room = self._room_before_body(partner, lane, along, percepts), f"{name} was in my lane"
        if name in self._role.after:
            why = f"{name} was to go first"
        elif name in self._role.unsettled:
            why = f"{name} and I had yet to agree who goes first"
        elif beacon.state == Doing.MAKING_WAY and self._name in beacon.after:  # or it might shut the other in
            why = f"{name} was still making way for me"
        else:
            return room
        return min(room, (self._room_before_way(partner, lane, along, percepts.pose), why))

    def _room_before_way(self, partner: Partner, lane: Floats, along: Floats, pose: Pose2D) -> float:
        places = np.concatenate(([(pose.x, pose.y)], lane[:, :2]))
        here, *ahead = gaps(places, self._robot.footprint.radius, partner).tolist()
        # On its way to a refuge it may cross the way of one that is held up, but not of one that is coming.
        if len(partner.way) == 1 or (self._role.refuge and (here < HELD or is_rest(partner.beacon.linear, 0.0))):
            return math.inf
        if here < IN_THE_WAY:
            return 0.0 if partner.name in self._role.after else math.inf
        nearer = np.flatnonzero(np.array(ahead) < min(HELD, here - 0.04))
        return max(float(along[nearer[0]]) - 0.2, 0.0) if len(nearer) else math.inf

    def _room_before_body(self, partner: Partner, lane: Floats, along: Floats, percepts: Percepts) -> float:
        robot, pose, beacon = self._robot, partner.pose_at(percepts.time), partner.beacon
        reach = robot.stopping_distance(robot.max_linear, REACTION) + STAND_OFF + 0.3
        stopping = math.copysign(robot.stopping_distance(beacon.linear, 0.2), beacon.linear)
        if distance(pose, percepts.pose) > reach + abs(stopping) + partner.radius + robot.footprint.radius:
            return math.inf
        room, near = math.inf, lane[along <= reach, :3]
        for at in (pose, advance(pose, stopping, 0.0))[: 1 + (abs(stopping) > 0.05)]:
            apart = robot.footprint.clearances(near, partner.outline(at))
            # One that is already alongside is no reason not to drive away from it.
            if len(hits := np.flatnonzero(apart < min(KEPT - 0.04, apart[0] - 0.02))):
                room = min(room, max(float(along[hits[0]]) - STAND_OFF, 0.0) if along[hits[0]] > 0.01 else -1.0)
        return room
