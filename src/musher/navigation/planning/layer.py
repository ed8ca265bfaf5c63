"""The planning layer: asks for a route, follows it, and asks again when the world no longer fits it."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from musher.base.geometry import Floats, advance, pack
from musher.base.messages.causes import Cause
from musher.base.messages.control import (
    GuardStatus,
    Leg,
    Motion,
    MotionKind,
    Progress,
    ProgressState,
    Proposal,
    Route,
    RouteRequest,
    RouteState,
    View,
)
from musher.base.messages.decisions import Choice, Decision, Rule
from musher.base.messages.reasons import Reason, Reasons, because
from musher.base.messages.world import Obstacles, Percepts, Site
from musher.base.robot_profile import RobotProfile
from musher.explain.sentences import worded
from musher.navigation.lane import STAND_OFF
from musher.navigation.margins import margin_for
from musher.navigation.planning.blind_corners import Corners, retimed
from musher.navigation.planning.edge_watch import EdgeWatch
from musher.navigation.planning.hazards import obstacle_points, swing_of
from musher.navigation.planning.replanning import Pace, Thinking
from musher.navigation.planning.route_follower import Follower
from musher.safety.hazards import SCAN_MARGIN
from musher.site.rules.forbidden_areas import Phase
from musher.site.rules.site_rules import SiteRules

LANE_SECONDS, LANE_POSES = 8.0, 54
CHECKED_POSES = 240  # about 12 m: as far as obstacles are mapped
TRAIL_SPACING = 0.15
MAX_OFFSET = 0.3
LEAST_OFFSET = 0.07  # beside an obstacle
NEAR_POSES = 12
STALL_TIME = 2.0
CREEPING = 0.08
NARROW_MARGIN = 0.01  # in a gap, remembered noise would condemn the route; the guard judges each scan
RETRY_PERIOD = 1.5
MIN_PERIOD = 0.3
SEARCH_TIMEOUT = 10.0
DOUBT_STEP = 0.1  # metres, to which the guard rounds its doubt down
_AWAITING_ROUTE = (because(Cause.AWAITING_ROUTE),)


class PlanningLayer:
    """Holds the route for the agent's motion, and how far the robot has got along it."""

    def __init__(self, robot: RobotProfile, thinking: str) -> None:
        self._robot = robot
        self._thinking = Thinking(robot, thinking)
        self._corners = Corners(robot)
        self._edge_watch = EdgeWatch(robot)
        self._pace: Pace | None = None
        self._run_up: list[Leg] = []  # from where the robot asked for a route to where the route starts
        self.decisions: list[Decision] = []
        self._motion = Motion()
        self._site: Site | None = None
        self._rules = SiteRules(Site())
        self._phase: Phase | None = None  # of the areas with hours, when the route was asked for
        self._obstacles = Obstacles()
        self._follower: Follower | None = None
        self._followed_motion = 0
        self._hopeful = False
        self._trail: deque[tuple[float, float]] = deque(maxlen=200)
        self._unchecked = False
        self._clear_until: float | None = None  # metres left on the route where it meets an obstacle
        self._state = ProgressState.PLANNING
        self._reasons: Reasons = ()  # why it is blocked or unreachable
        self._requests = 0
        self._awaited = False
        self._asked_at = self._moved_at = -math.inf
        self.why_asked: Reasons = ()
        self._doubt: Reasons = ()
        self._asked = Proposal(0.0, "planning")
        self._may_stray = MAX_OFFSET
        self._guard_doubt = 0.0
        self._allows_for_guard = False  # only after a stall, since that doubt often passes before it matters

    def intend(self, motion: Motion) -> None:
        """Takes the agent's motion. A new one is planned for afresh."""
        if motion.id == self._motion.id:
            self._motion = replace(motion, time=self._motion.time)
            return
        self._motion = motion
        self._allows_for_guard = False
        self._state, self._reasons = ProgressState.PLANNING, ()
        self._awaited, self._asked_at = False, -math.inf
        if motion.kind in (MotionKind.REST, MotionKind.FACE):
            self._follower = None

    def learn(self, site: Site | None, obstacles: Obstacles | None) -> None:
        """Takes a new site or obstacle map, against which the route is checked again."""
        if site is not None:
            before = self._site
            if before is None or (list(site.zones), len(site.rules)) != (list(before.zones), len(before.rules)):
                self._state, self._awaited = ProgressState.PLANNING, False
            self._site, self._rules, self._phase = site, SiteRules(site, self._robot), None
        if obstacles is not None:
            self._obstacles, self._unchecked = obstacles, True

    def heed(self, status: GuardStatus) -> None:
        """Takes the guard's own doubt of the pose, which it has from comparing the sensors."""
        self._guard_doubt = status.doubt

    def way(self, spacing: float, length: float) -> Floats:
        """Places along the route that it follows."""
        return self._follower.way(spacing, length) if self._follower else np.empty((0, 2))

    def excuse_standstill(self, now: float) -> None:
        """It is being held back, and a new route would not help."""
        self._moved_at = now

    def doubt_route(self, why: Reason) -> None:
        """It drives on meanwhile."""
        self._doubt = [why]

    def hope_afresh(self, since: float) -> None:
        """What blocks the way, but has not been seen since then, may have gone. It will go and look."""
        self._motion = replace(self._motion, time=since)

    def ask_again(self) -> None:
        """Lets the next slice ask for a route at once."""
        if not self._awaited:
            self._asked_at = -math.inf

    def adopt(self, route: Route, now: float) -> None:
        """Takes the answer to the latest request, and ignores any other."""
        if not self._awaited or route.request_id != self._requests:
            return
        self._thinking.record(now - self._asked_at)
        choice = Choice.ROUTE if route.state == RouteState.FOUND else Choice(route.state)
        took = because(Cause.SEARCH_TOOK, seconds=now - self._asked_at)
        self._record(Decision(now, "planning", choice, Rule.ROUTE_SEARCH, route.reasons, evidence=[took]))
        self._awaited = False
        self._asked_at = self._moved_at = now
        if route.state == RouteState.FOUND:
            passages = [reason for reason in route.reasons if reason.cause == Cause.NARROW_PASSAGE]
            legs = list(route.legs)
            if not (legs and legs[0].length < 0):  # it need not drive up to a spot only to back away from it
                legs = [*self._run_up, *legs]
            may_hurry = self._motion.kind == MotionKind.DRIVE
            self._follower = Follower(self._robot, legs, passages, self._rules, may_hurry=may_hurry)
            self._followed_motion = self._motion.id
            self._hopeful, self._unchecked, self._clear_until = route.hopeful, True, None
            self._state, self._reasons = ProgressState.MOVING, ()
        else:
            self._state, self._reasons = ProgressState(route.state), route.reasons
            is_doubt = any(reason.cause == Cause.MARGIN_FOR_DOUBT for reason in route.reasons)
            was_good_enough = self._followed_motion == self._motion.id
            if self._allows_for_guard or (is_doubt and (was_good_enough or self._edge_watch.has_improved)):
                self._state = ProgressState.BLOCKED  # so that it asks again
            self._allows_for_guard = False
            # A blocked route is kept: the robot draws up to the obstacle, and carries on the moment that it goes.
            if (
                route.state == RouteState.UNREACHABLE
                or self._followed_motion != self._motion.id
                or self._clear_until is None
            ):
                self._follower = None

    def propose(self, view: View) -> tuple[Proposal, Progress | None, RouteRequest | None]:
        """This slice's proposal, the progress to tell the agent, and a request if a new route is needed."""
        percepts = view.percepts
        now = percepts.time
        self._edge_watch.hear(percepts)
        self._watch_the_clock(now)
        if self._motion.kind == MotionKind.REST:
            return Proposal(now, "planning"), None, None
        if view.censored:
            return Proposal(now, "planning", lane=view.lane), self._progress(now), None
        if not self._trail or math.dist(self._trail[-1], (percepts.pose.x, percepts.pose.y)) > TRAIL_SPACING:
            self._trail.append((percepts.pose.x, percepts.pose.y))
        if self._keeps_up(percepts) or percepts.fault or self._motion.hold:
            self._moved_at = now
        if self._followed_motion != self._motion.id and not self._awaited and self._state != ProgressState.PLANNING:
            self._follower = None
        if self._unchecked:
            self._check_route(percepts)
        self._check_edges(percepts)
        proposal = self._follow(percepts)
        self._asked = proposal
        return proposal, self._progress(now), self._request_if_needed(percepts)

    def _keeps_up(self, percepts: Percepts) -> bool:
        """Whether the robot moves much as it was asked to. One that the guard lets only creep has stalled."""
        if percepts.at_rest:
            return False
        is_driving = abs(percepts.linear) > min(CREEPING, abs(self._asked.linear) / 3)
        return is_driving or abs(percepts.angular) > min(2 * CREEPING, abs(self._asked.angular) / 3) > 0

    def _watch_the_clock(self, now: float) -> None:
        """An area that closes or opens calls for a new route, as one that is added does."""
        phase = self._rules.phase(now)
        if self._phase not in (None, phase) and self._state != ProgressState.ARRIVED:
            self._state, self._awaited = ProgressState.PLANNING, False
        self._phase = phase

    def _slow_zone_reasons(self, percepts: Percepts) -> Reasons:
        slowest = self._rules.slow.slowest_at(self._robot.footprint, percepts.pose, self._robot.max_linear)
        if slowest is None:
            return ()
        return [because(Cause.IN_SLOW_ZONE, slowest.ground, speed=slowest.speed)]

    def _progress(self, now: float) -> Progress:
        return Progress(
            now, self._motion.id, self._state, self._follower.remaining if self._follower else 0.0, self._reasons
        )

    def _follow(self, percepts: Percepts) -> Proposal:
        follower = self._follower
        if follower is None or percepts.fault or self._motion.hold:
            reasons = percepts.faults or self._reasons or _AWAITING_ROUTE
            return Proposal(percepts.time, "planning", Choice.WAIT, reasons=reasons)
        linear, angular = follower.command(percepts)
        if follower.done and percepts.at_rest and self._state == ProgressState.MOVING:
            self._state = ProgressState.ARRIVED
        angular = self._edge_watch.steering(percepts.pose, linear, angular)
        unhindered = follower.lane(percepts.linear, LANE_SECONDS, LANE_POSES)
        tops, corner = self._corners.limit(percepts, unhindered)
        lane = pack(retimed(unhindered, tops))
        reasons = ()
        if follower.is_limited:
            reasons = self._slow_zone_reasons(percepts)
        if follower.passage:
            reasons = [follower.passage]
        if corner is not None and linear > tops[0]:
            linear, angular = float(tops[0]), angular * float(tops[0]) / linear
            reasons = [because(Cause.BLIND_CORNER, x=corner[0], y=corner[1])]
        top = math.inf
        if self._awaited and self._pace:
            top = self._pace.speed
        if self._motion.pace:
            top = min(top, self._motion.pace * self._robot.max_linear)
        if self._clear_until is not None:
            room = follower.remaining - self._clear_until - STAND_OFF
            # It does not creep up again for what is only noise in the obstacle's position.
            if room <= (0.4 if percepts.linear < 0.1 else 0.1):
                return Proposal(percepts.time, "planning", Choice.WAIT, reasons=self._reasons, lane=lane)
            top = min(top, self._robot.speed_to_stop_within(room, 0.6))
        if not top:
            return Proposal(percepts.time, "planning", Choice.WAIT, reasons=_AWAITING_ROUTE, lane=lane)
        if abs(linear) > top:
            linear, angular = math.copysign(top, linear), angular * top / abs(linear)
            if self._state == ProgressState.BLOCKED:
                return Proposal(percepts.time, "planning", Choice.WAIT, linear, angular, self._reasons, lane)
        return Proposal(percepts.time, "planning", Choice.FOLLOW_ROUTE, linear, angular, reasons, lane)

    def _check_edges(self, percepts: Percepts) -> None:
        follower = self._follower
        if follower is None or follower.done or self._site is None or self._awaited or percepts.fault:
            return
        is_narrow = bool(follower.narrow_ahead.any())
        if reasons := self._edge_watch.objection(percepts, self._rules, self._obstacles, follower.ahead, is_narrow):
            self._doubt = reasons

    def _check_route(self, percepts: Percepts) -> None:
        self._unchecked = False
        if self._follower is None or self._follower.done:
            self._clear_until = None
            return
        footprint, poses = self._robot.footprint, self._follower.ahead[:CHECKED_POSES:2]
        since = self._motion.time if self._hopeful else -math.inf
        points = obstacle_points(self._obstacles, self._robot, percepts.pose, since, swing_of(self._robot))
        margin = margin_for(self._robot) * 0.6  # less than a new route gets, so that noise does not condemn it
        points = points[footprint.within_reach(poses, points, MAX_OFFSET)]
        gaps = footprint.clearances(poses, points)
        margins = np.where(self._follower.narrow_ahead[:CHECKED_POSES:2], NARROW_MARGIN, margin)
        hits = np.flatnonzero(gaps < np.minimum(margins, gaps[0] - 0.01))
        self._may_stray = MAX_OFFSET
        if not self._follower.narrow_ahead.any():
            self._may_stray = min(max(gaps[:NEAR_POSES].min() - SCAN_MARGIN, LEAST_OFFSET), MAX_OFFSET)
        if len(hits):
            self._clear_until = self._follower.remaining - self._follower.distance_to(2 * int(hits[0]))
            met = points[np.hypot(*(points - poses[hits[0], :2]).T).argmin()]
            x, y = met.round(1)
            if self._state != ProgressState.BLOCKED:  # the search's reasons say more, such as how wide a gap is
                self._reasons = [because(Cause.OBSTACLE_BLOCKS, x=x, y=y)]
        elif self._clear_until is not None:
            self._clear_until = None
            if self._followed_motion == self._motion.id:
                self._state, self._reasons, self._awaited = ProgressState.MOVING, (), False

    def _request_if_needed(self, percepts: Percepts) -> RouteRequest | None:
        why = self._need(percepts.time)
        if self._site is None or percepts.fault or not why:
            return None
        if self._state == ProgressState.BLOCKED and self._followed_motion != self._motion.id:
            # It has not set off, and what it saw at first may have gone since.
            self.hope_afresh(percepts.time - RETRY_PERIOD)
        self._requests += 1
        self._awaited, self._asked_at = True, percepts.time
        self.why_asked = why
        self._doubt = ()
        self._pace = pace = self._choose_pace(percepts)
        self._run_up = [Leg(percepts.pose, pace.committed, 0.0)] if pace.committed else []
        speed = min(pace.speed, percepts.linear)
        lead = 1.4 * self._robot.stopping_distance(speed, 0.2) if speed > 0.15 else 0.0
        start = advance(percepts.pose, pace.committed, 0.0)
        request = RouteRequest(
            percepts.time,
            self._requests,
            self._motion,
            start,
            lead,
            replace(self._site, walls=(), unknown=()),  # which never change, and which the search has already
            self._obstacles,
            pack(np.array(self._trail)),
            blind_sectors=percepts.blind_sectors,
        )
        has_stalled = why[0].cause == Cause.NO_HEADWAY
        self._allows_for_guard = self._guard_doubt > 0 and (self._allows_for_guard or has_stalled)
        more_error = self._guard_doubt + DOUBT_STEP if self._allows_for_guard else 0.0
        return self._edge_watch.with_error(request, more_error)

    def _choose_pace(self, percepts: Percepts) -> Pace:
        if self._follower is None or percepts.linear < 0.15:
            return Pace(0.0, 0.0)
        room = self._follower.straight_ahead(percepts.pose)
        if self._clear_until is not None:
            room = min(room, self._follower.remaining - self._clear_until - STAND_OFF)
        pace = self._thinking.pace(percepts.linear, room)
        other = Choice.SLOW_TO_PLAN if pace.choice is Choice.ACT else Choice.ACT
        meanwhile = because(Cause.SPEED_MEANWHILE, speed=min(pace.speed, percepts.linear))
        decision = Decision(percepts.time, "planning", pace.choice, Rule.THINKING, pace.reasons, evidence=[meanwhile])
        self._record(replace(decision, lost=[because(Cause.OPTION, option=other)]))
        return pace

    def _record(self, decision: Decision) -> None:
        self.decisions.append(worded(replace(decision, goal_id=self._motion.goal_id, asked_because=self.why_asked)))

    def _need(self, now: float) -> Reasons:
        """Why a route must be asked for now, if it must."""
        waited = now - self._asked_at
        if self._awaited:
            return [because(Cause.SEARCH_SILENT)] if waited > SEARCH_TIMEOUT else []
        if self._state == ProgressState.PLANNING:
            return [because(Cause.NEW_DESTINATION)]
        if self._doubt and self._state == ProgressState.MOVING:
            return self._doubt
        if self._state == ProgressState.BLOCKED and waited > RETRY_PERIOD:
            return self._reasons
        if self._state != ProgressState.MOVING or self._follower is None or waited < MIN_PERIOD:
            return []
        if self._clear_until is not None:
            return self._reasons
        if self._follower.offset > self._may_stray:
            return [because(Cause.OFF_ROUTE)]
        if now - self._moved_at > STALL_TIME:
            return [because(Cause.NO_HEADWAY)]
        return []
