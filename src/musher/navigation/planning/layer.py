"""The planning layer: asks for a route, follows it, and asks again when the world no longer fits it."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from musher.base.geometry import Floats, advance, pack, spoken
from musher.base.messages.control import Leg, Motion, Progress, Proposal, Route, RouteRequest, View
from musher.base.messages.trace import Decision
from musher.base.messages.world import Obstacles, Percepts, Site
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import STAND_OFF
from musher.navigation.planning.blind_corners import Corners, retimed
from musher.navigation.planning.hazards import margin_for, obstacle_points, swing_of
from musher.navigation.planning.replanning import Pace, Thinking
from musher.navigation.planning.route_follower import Follower

LANE_SECONDS, LANE_POSES = 8.0, 54
CHECKED_POSES = 240  # about 12 m: as far as obstacles are mapped
TRAIL_SPACING = 0.15
MAX_OFFSET = 0.3
STALL_TIME = 2.0
RETRY_PERIOD = 1.5
MIN_PERIOD = 0.3
SEARCH_TIMEOUT = 10.0


class PlanningLayer:
    def __init__(self, robot: RobotProfile, thinking: str) -> None:
        self._robot = robot
        self._thinking = Thinking(robot, thinking)
        self._corners = Corners(robot)
        self._pace: Pace | None = None
        self._run_up: list[Leg] = []  # from where the robot asked for a route to where the route starts
        self.decisions: list[Decision] = []
        self._motion = Motion()
        self._site: Site | None = None
        self._obstacles = Obstacles()
        self._follower: Follower | None = None
        self._followed_motion = 0
        self._hopeful = False
        self._trail: deque[tuple[float, float]] = deque(maxlen=200)
        self._unchecked = False
        self._clear_until: float | None = None  # metres left on the route where it meets an obstacle
        self._state, self._reason = "planning", ""
        self._requests = 0
        self._awaited = False
        self._asked_at = self._moved_at = -math.inf
        self.why_asked = self._doubt = ""

    def intend(self, motion: Motion) -> None:
        is_new = motion.id != self._motion.id
        self._motion = motion if is_new else replace(motion, time=self._motion.time)
        if is_new:
            self._state, self._reason = "planning", ""
            self._awaited, self._asked_at = False, -math.inf
            if motion.kind in ("rest", "face"):
                self._follower = None

    def learn(self, site: Site | None, obstacles: Obstacles | None) -> None:
        if site is not None:
            if self._site is None or list(site.zones) != list(self._site.zones):
                self._state, self._awaited = "planning", False
            self._site = site
        if obstacles is not None:
            self._obstacles, self._unchecked = obstacles, True

    def way(self, spacing: float, length: float) -> Floats:
        """Places along the route that it follows."""
        return self._follower.way(spacing, length) if self._follower else np.empty((0, 2))

    def excuse_standstill(self, now: float) -> None:
        """It is being held back, and a new route would not help."""
        self._moved_at = now

    def doubt_route(self, why: str) -> None:
        """It drives on meanwhile."""
        self._doubt = why

    def hope_afresh(self, since: float) -> None:
        """What blocks the way, but has not been seen since then, may have gone. It will go and look."""
        self._motion = replace(self._motion, time=since)

    def ask_again(self) -> None:
        self._asked_at = self._asked_at if self._awaited else -math.inf

    def adopt(self, route: Route, now: float) -> None:
        """Takes the answer to the latest request, and ignores any other."""
        if not self._awaited or route.request_id != self._requests:
            return
        self._thinking.record(now - self._asked_at)
        evidence = [f"asked because {self.why_asked}", f"answered in {now - self._asked_at:.2f} s"]
        choice = "route" if route.state == "found" else route.state
        self.decisions.append(
            Decision(now, "planning", choice, "the route search", route.reason, self._motion.goal_id, evidence)
        )
        self._awaited, self._asked_at, self._moved_at = False, now, now
        if route.state == "found":
            self._follower, self._followed_motion = Follower(self._robot, [*self._run_up, *route.legs]), self._motion.id
            self._hopeful, self._unchecked, self._clear_until = route.hopeful, True, None
            self._state, self._reason = "moving", ""
        else:
            self._state, self._reason = route.state, route.reason
            # A blocked route is kept: the robot draws up to the obstacle, and carries on the moment that it goes.
            if route.state == "unreachable" or self._followed_motion != self._motion.id or self._clear_until is None:
                self._follower = None

    def propose(self, view: View) -> tuple[Proposal, Progress | None, RouteRequest | None]:
        percepts = view.percepts
        now = percepts.time
        if self._motion.kind == "rest":
            return Proposal(now, "planning"), None, None
        if view.censored:
            return Proposal(now, "planning", lane=view.lane), self._progress(now), None
        if not self._trail or math.dist(self._trail[-1], (percepts.pose.x, percepts.pose.y)) > TRAIL_SPACING:
            self._trail.append((percepts.pose.x, percepts.pose.y))
        if not percepts.at_rest or percepts.fault or self._motion.hold:
            self._moved_at = now
        if self._followed_motion != self._motion.id and not self._awaited and self._state != "planning":
            self._follower = None
        if self._unchecked:
            self._check_route(percepts)
        proposal = self._follow(percepts)
        return proposal, self._progress(now), self._request_if_needed(percepts)

    def _progress(self, now: float) -> Progress:
        return Progress(
            now, self._motion.id, self._state, self._follower.remaining if self._follower else 0.0, self._reason
        )

    def _follow(self, percepts: Percepts) -> Proposal:
        if (follower := self._follower) is None or percepts.fault or self._motion.hold:
            reason = percepts.fault or self._reason or "I was working out a route"
            return Proposal(percepts.time, "planning", "wait", reason=reason)
        linear, angular = follower.command(percepts)
        if follower.done and percepts.at_rest and self._state == "moving":
            self._state = "arrived"
        unhindered = follower.lane(percepts.linear, LANE_SECONDS, LANE_POSES)
        tops, corner = self._corners.limit(percepts, unhindered)
        lane, reason = pack(retimed(unhindered, tops)), ""
        if corner is not None and linear > tops[0]:
            linear, angular = float(tops[0]), angular * float(tops[0]) / linear
            reason = f"I could not see round the corner at {spoken(*corner[:2])}"
        top = self._pace.speed if self._awaited and self._pace else math.inf
        top = min(top, self._motion.pace * self._robot.max_linear or math.inf)
        if self._clear_until is not None:
            room = follower.remaining - self._clear_until - STAND_OFF
            # It does not creep up again for what is only noise in the obstacle's position.
            if room <= (0.4 if percepts.linear < 0.1 else 0.1):
                return Proposal(percepts.time, "planning", "wait", reason=self._reason, lane=lane)
            top = min(top, self._robot.speed_to_stop_within(room, 0.6))
        if not top:
            return Proposal(percepts.time, "planning", "wait", reason="I was working out a route", lane=lane)
        if abs(linear) > top:
            linear, angular = math.copysign(top, linear), angular * top / abs(linear)
            if self._state == "blocked":
                return Proposal(percepts.time, "planning", "wait", linear, angular, self._reason, lane)
        return Proposal(percepts.time, "planning", "follow_route", linear, angular, reason, lane)

    def _check_route(self, percepts: Percepts) -> None:
        self._unchecked = False
        if self._follower is None or self._follower.done:
            self._clear_until = None
            return
        footprint, poses = self._robot.footprint, self._follower.ahead[:CHECKED_POSES:2]
        since = self._motion.time if self._hopeful else -math.inf
        points = obstacle_points(self._obstacles, self._robot, percepts.pose, since, swing_of(self._robot))
        margin = margin_for(self._robot) * 0.6  # less than a new route gets, so that noise does not condemn it
        points = points[footprint.within_reach(poses, points, margin)]
        gaps = footprint.clearances(poses, points)
        hits = np.flatnonzero(gaps < min(margin, gaps[0] - 0.01))
        if len(hits):
            self._clear_until = self._follower.remaining - self._follower.distance_to(2 * int(hits[0]))
            met = points[np.hypot(*(points - poses[hits[0], :2]).T).argmin()]
            self._reason = f"an obstacle at {spoken(*met.round(1))} blocks the way"
        elif self._clear_until is not None:
            self._clear_until = None
            if self._followed_motion == self._motion.id:
                self._state, self._reason, self._awaited = "moving", "", False

    def _request_if_needed(self, percepts: Percepts) -> RouteRequest | None:
        if self._site is None or percepts.fault or not (why := self._need(percepts.time)):
            return None
        self._requests, self._awaited, self._asked_at, self.why_asked = self._requests + 1, True, percepts.time, why
        self._doubt = ""
        self._pace = pace = self._choose_pace(percepts)
        self._run_up = [Leg(percepts.pose, pace.committed, 0.0)] if pace.committed else []
        speed = min(pace.speed, percepts.linear)
        lead = 1.4 * self._robot.stopping_distance(speed, 0.2) if speed > 0.15 else 0.0
        start = advance(percepts.pose, pace.committed, 0.0)
        return RouteRequest(
            percepts.time,
            self._requests,
            self._motion,
            start,
            lead,
            self._site,
            self._obstacles,
            pack(np.array(self._trail)),
        )

    def _choose_pace(self, percepts: Percepts) -> Pace:
        if self._follower is None or percepts.linear < 0.15:
            return Pace(0.0, 0.0, "", "")
        room = self._follower.straight_ahead(percepts.pose)
        if self._clear_until is not None:
            room = min(room, self._follower.remaining - self._clear_until - STAND_OFF)
        pace = self._thinking.pace(percepts.linear, room)
        lost = ["slow_to_plan" if pace.choice == "act" else "act"]
        evidence = [
            f"asked because {self.why_asked}",
            f"drives at {min(pace.speed, percepts.linear):.2f} m/s meanwhile",
        ]
        self.decisions.append(
            Decision(
                percepts.time,
                "planning",
                pace.choice,
                "the thinking rule",
                pace.reason,
                self._motion.goal_id,
                evidence,
                lost,
            )
        )
        return pace

    def _need(self, now: float) -> str:
        """Why a route must be asked for now, if it must."""
        waited = now - self._asked_at
        if self._awaited:
            return "the last search gave no answer" if waited > SEARCH_TIMEOUT else ""
        if self._state == "planning":
            return "I had a new destination"
        if self._doubt and self._state == "moving":
            return self._doubt
        if self._state == "blocked":
            return self._reason if waited > RETRY_PERIOD else ""
        if self._state != "moving" or self._follower is None or waited < MIN_PERIOD:
            return ""
        if self._clear_until is not None:
            return self._reason
        if self._follower.offset > MAX_OFFSET:
            return "I had left the route"
        return "I was making no headway" if now - self._moved_at > STALL_TIME else ""
