"""Chooses between driving on, giving way on the lane, and getting out of the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from musher.base.geometry import Floats, advance, pack, unpack
from musher.base.messages.control import Motion, MotionKind, Proposal, View
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import Reason, Reasons
from musher.base.messages.world import Mover, Obstacles, Percepts, Site
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import STAND_OFF, pursue, read_lane, travelled
from musher.navigation.lidar_views import sees_behind
from musher.navigation.margins import Doubt
from musher.navigation.modeling.conflicts import LEAST_MARGIN, separations
from musher.navigation.modeling.evasion import STATIC_MARGIN, Escape, Hazards, escape
from musher.navigation.modeling.mover_models import Model, Models, Revision
from musher.navigation.modeling.weaving import TOO_LATE, Weave, weave
from musher.navigation.unconfirmed_walls import unconfirmed_walls
from musher.site.rules.site_rules import SiteRules

MARGIN = 0.4
HORIZON = 20.0  # a place to wait must stay clear this long
CONFLICT_HORIZON = 8.0
DELAY = 0.8  # the robot may pass each point of its lane this much later than planned
REACTION = 0.6
SETBACK = 0.3
LEAST_YIELD = 2.0  # seconds, so that it does not give way in stutters
PERSON, GROUP = 1.0, 3.0  # the most across
CROWD, CROWD_MEMORY = 3, 15.0  # people in view at once, and the seconds for which that counts
CAR_ROOM = 2.0  # from the lane
JUST_AHEAD = 1.2  # metres
_TIMES = np.concatenate((np.arange(0.0, 6.0, 0.2), np.arange(6.0, HORIZON, 0.5)))


@dataclass(frozen=True)
class Outlook:
    """What the layer makes of the movers in one slice."""

    proposal: Proposal
    threats: Reasons = ()  # each mover that driving on would meet, soonest first
    revisions: Sequence[tuple[Revision, Reason]] = ()  # each with its mover, described
    may_wait: bool = True  # no mover would come near a robot that stopped now


@dataclass(frozen=True)
class _Response:
    """What to do about the movers; with no action, the robot drives on."""

    action: str = ""
    velocity: tuple[float, float] = (0.0, 0.0)
    threats: Sequence[Model] = ()


class ModelingLayer:
    """Predicts the movers, and proposes what to do about them."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._site_rules = SiteRules(Site())
        self._obstacles = Obstacles()
        self._models = Models()
        self._yielding = self._at_risk = False
        self._yielded_at = 0.0
        self._escape: Escape | None = None
        self._weave: Weave | None = None
        self._crowded_at = -math.inf
        self._motion = Motion()
        self._is_idle = True

    def intend(self, motion: Motion | None) -> None:
        """With no goal the robot stands, whatever comes at it, unless its program asks otherwise."""
        if motion is not None:
            self._motion = motion
            self._is_idle = motion.kind == MotionKind.REST and not motion.evades

    def learn(self, site: Site | None, obstacles: Obstacles | None) -> None:
        """Takes a new site or obstacle map, which an evasion must keep clear of."""
        if obstacles:
            self._obstacles = obstacles
        if site:
            self._site_rules = SiteRules(site)

    def consider(self, view: View, *, brake: bool = False) -> Outlook:
        """With `brake`, it gives way at once, rather than drawing up to where it must."""
        percepts, lane = view.percepts, read_lane(view.lane)
        course = float(lane[len(lane) // 2, 2]) if len(lane) else percepts.pose.yaw
        models, revisions = self._models.update(percepts.movers, course, percepts.time)
        # An idle robot has a lane only while it makes way for a partner.
        may_act = bool(models) and not (self._is_idle and not len(lane))
        self._count_people(percepts)
        weaving, self._weave = self._weave, None
        response = _Response()
        if may_act and self._may_weave(percepts, lane, models):
            response = self._among_people(percepts, lane, models, weaving)
            if self._has_time_to_do_better(percepts.time):
                self._weave = None
                response = self._decide(view, lane, models, brake)
        elif may_act:
            response = self._decide(view, lane, models, brake)
        if not self._yielding:
            self._yielded_at = percepts.time
        self._yielding = response.action == Choice.YIELD
        if response.action != Choice.EVADE:
            self._escape = None
        threats = [model.describe(percepts) for model in response.threats]
        proposal = Proposal(percepts.time, "modeling", response.action, *response.velocity)
        if response.action:
            proposal = replace(proposal, reasons=threats[:2])
        if way := self._escape or self._weave:
            proposal = replace(proposal, lane=pack(way.lane))
        revised = [(revision, revision.after.describe(percepts)) for revision in revisions]
        return Outlook(proposal, threats, revised, may_wait=not (may_act and self._at_risk))

    def _count_people(self, percepts: Percepts) -> None:
        if sum(map(_is_a_person, percepts.movers)) >= CROWD:
            self._crowded_at = percepts.time

    def _is_crowded(self, now: float) -> bool:
        return now - self._crowded_at < CROWD_MEMORY

    def _may_weave(self, percepts: Percepts, lane: Floats, models: list[Model]) -> bool:
        """A car keeps its course and is given way to. In a crowd, a box of its size is people who walk together."""
        if self._motion.kind != MotionKind.DRIVE or len(lane) < 2 or self._escape:
            return False
        largest = GROUP if self._is_crowded(percepts.time) else PERSON
        others = [model for model in models if max(model.mover.length, model.mover.width) > largest]
        soon = _TIMES[_TIMES < CONFLICT_HORIZON]
        return all(separations(self._robot.footprint, lane[:, None], soon, each).min() > CAR_ROOM for each in others)

    def _among_people(self, percepts: Percepts, lane: Floats, models: list[Model], last: Weave | None) -> _Response:
        self._at_risk = False
        hazards = partial(self._hazards, percepts)
        self._weave = way = weave(self._robot, percepts, lane, self._top_speed(lane), models, hazards, last)
        if way is None:
            return _Response()
        return _Response(Choice.EVADE if way.swerves else Choice.YIELD, (way.linear, way.angular), way.threats)

    def _has_time_to_do_better(self, now: float) -> bool:
        """Outside a crowd a near miss is needless: the robot can wait, or leave its lane, as it does for a car."""
        return self._weave is not None and TOO_LATE < self._weave.near_miss_in < math.inf and not self._is_crowded(now)

    def _top_speed(self, lane: Floats) -> float:
        """No more than the planning layer would reach just ahead, since it knows of corners and slow zones."""
        along = travelled(lane)
        ahead = max(int(np.searchsorted(along, JUST_AHEAD)), 1)
        speeds = np.diff(along)[:ahead] / np.maximum(np.diff(lane[:, 3])[:ahead], 1e-6)
        top = (self._motion.pace or 1.0) * self._robot.max_linear
        if along[-1] < JUST_AHEAD:  # the lane is slow only because it ends
            return top
        return float(min(max(speeds.max(), 0.1), top))

    def _decide(self, view: View, lane: Floats, models: list[Model], brake: bool) -> _Response:
        robot, percepts = self._robot, view.percepts
        braking = math.copysign(robot.stopping_distance(percepts.linear, 0.15), percepts.linear)
        swing = percepts.angular * (0.15 + abs(percepts.angular) / (2 * robot.angular_acceleration))
        rest = advance(percepts.pose, braking, swing)
        poses = np.vstack((lane[:, :3], (rest.x, rest.y, rest.yaw)))
        gaps = np.array([separations(robot.footprint, poses[:, None], _TIMES, model) for model in models])
        if_standing = gaps[:, -1].min(axis=1)
        at_risk = [model for model, gap in zip(models, if_standing, strict=True) if gap < MARGIN]
        self._at_risk = bool(at_risk)
        if self._escape and at_risk:
            return self._evade(percepts, models, at_risk)
        if not len(lane):
            soon = gaps[:, -1, _TIMES < CONFLICT_HORIZON].min() < LEAST_MARGIN
            if soon:
                return self._evade(percepts, models, at_risk)
            return _Response()

        along, gaps = travelled(lane), gaps[:, :-1]
        meets = np.where(self._occupancy(lane, along, view.gap), gaps, np.inf).min(axis=1)
        # It takes a little more room to set off again than it took to stop, so that it does not dither.
        margin = MARGIN + 0.1 if self._yielding else MARGIN
        close = meets < margin
        first_times = np.where(close, _TIMES, np.inf).min(axis=1)
        threats = [models[i] for i in np.argsort(first_times, kind="stable") if first_times[i] < math.inf]
        if not threats:
            return _Response()

        lingering = self._yielding and not at_risk and percepts.time - self._yielded_at < LEAST_YIELD
        room = self._room_to_wait(gaps.min(axis=0), lane, along, first_times.min(), braking)
        if room is not None:
            speed = robot.speed_to_stop_within(room - SETBACK, REACTION)
            if brake and not at_risk:
                speed = 0.0
            yields_below = max(percepts.linear + 0.05, 0.3)
            if self._yielding:
                yields_below += 0.4 * robot.max_linear
            velocity = pursue(robot, lane, percepts, min(speed, percepts.linear))
            if speed < yields_below or lingering:
                return _Response(Choice.YIELD, velocity, threats)
            return _Response("", velocity, threats)
        if meets.min() > max(LEAST_MARGIN, if_standing.min()):
            return _Response(threats=threats)
        if if_standing.min() > LEAST_MARGIN:
            return _Response(Choice.YIELD, threats=threats)
        return self._evade(percepts, models, threats)

    def _occupancy(self, lane: Floats, along: Floats, gap: float) -> np.typing.NDArray[np.bool_]:
        """For each pose of the lane and each time, whether the robot may be there then if it drives on."""
        arrives = lane[:, 3] * 0.9 - 0.2
        leaves = np.append(lane[1:, 3], lane[-1, 3]) * 1.1 + DELAY
        if along[-1] < 0.8 * CONFLICT_HORIZON * self._robot.max_linear:  # the route ends here, and the robot stays
            leaves[-1] += 2.0
        if math.isfinite(gap):  # it may have to wait before the obstacle
            leaves[np.abs(along - max(gap - STAND_OFF, 0.0)).argmin()] = math.inf
        return (arrives[:, None] <= _TIMES) & (leaves[:, None] >= _TIMES) & (_TIMES < CONFLICT_HORIZON)

    def _room_to_wait(
        self, gaps: Floats, lane: Floats, along: Floats, conflict_at: float, braking: float
    ) -> float | None:
        """Metres to the last pose that the robot reaches before the conflict and that no mover comes near."""
        clear = gaps.min(axis=1) >= MARGIN
        reached = (lane[:, 3] <= conflict_at) & (along >= braking - 0.1)
        # A place to wait needs clear lane before it too, since the robot stops a little short.
        steps = max(1, int(np.searchsorted(along, SETBACK + 0.2)))
        for shift in range(1, steps + 1):
            clear[shift:] &= gaps[:-shift].min(axis=1) >= MARGIN
        spots = np.flatnonzero(clear & reached)
        if not len(spots):
            return None
        return float(along[spots[-1]])

    def _hazards(self, percepts: Percepts) -> Hazards:
        pose = percepts.pose
        doubt = Doubt.of(self._robot, percepts)
        reach = max(6 * self._robot.length, 3 * self._robot.max_linear) + doubt.growth
        keepout = self._site_rules.forbidden(percepts.time)
        edges, owners = keepout.edges((pose.x - reach, pose.y - reach, pose.x + reach, pose.y + reach))
        returns = unpack(self._obstacles.points)
        hazards = [(np.concatenate((edges[::2], returns)), STATIC_MARGIN)]
        if doubt.margin > STATIC_MARGIN:
            hazards.append((edges[~keepout.of_walls(edges, owners)][::2], doubt.margin))
            hazards.append((unconfirmed_walls(self._robot, keepout, doubt, [pose], returns), doubt.margin))
        return hazards

    def _evade(self, percepts: Percepts, models: list[Model], threats: list[Model]) -> _Response:
        hazards = self._hazards(percepts)
        # Where people are about, one may be just behind.
        among_people = self._is_crowded(percepts.time) or any(map(_is_a_person, percepts.movers))
        may_reverse = sees_behind(self._robot) or not among_people
        self._escape = way = escape(
            self._robot, percepts, models, hazards, MARGIN + 0.15, HORIZON, self._escape, may_reverse=may_reverse
        )
        action = Choice.YIELD if way.standing else Choice.EVADE
        return _Response(action, (way.linear, way.angular), threats)


def _is_a_person(mover: Mover) -> bool:
    return max(mover.length, mover.width) <= PERSON
