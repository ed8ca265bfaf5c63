"""Chooses between driving on, giving way on the lane, and getting out of the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from musher.base.geometry import Floats, advance, pack, unpack
from musher.base.messages.control import Motion, MotionKind, Proposal, View
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import Reason, Reasons
from musher.base.messages.world import Obstacles, Percepts, Site
from musher.base.robot_profile import RobotProfile
from musher.navigation.lane import STAND_OFF, pursue, read_lane, travelled
from musher.navigation.margins import Doubt
from musher.navigation.modeling.conflicts import separations
from musher.navigation.modeling.evasion import STATIC_MARGIN, Escape, escape
from musher.navigation.modeling.mover_models import Model, Models, Revision
from musher.navigation.unconfirmed_walls import unconfirmed_walls
from musher.site.rules.site_rules import SiteRules

MARGIN = 0.4
LEAST_MARGIN = 0.2  # enough for a way that the robot is already on
HORIZON = 20.0  # a place to wait must stay clear this long
CONFLICT_HORIZON = 8.0
DELAY = 0.8  # the robot may pass each point of its lane this much later than planned
REACTION = 0.6
SETBACK = 0.3
LEAST_YIELD = 2.0  # seconds, so that it does not give way in stutters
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
        self._is_idle = True

    def intend(self, motion: Motion | None) -> None:
        """With no goal the robot stands, whatever comes at it, unless its program asks otherwise."""
        if motion is not None:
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
        response = self._decide(view, lane, models, brake) if may_act else _Response()
        if not self._yielding:
            self._yielded_at = percepts.time
        self._yielding = response.action == Choice.YIELD
        if response.action != Choice.EVADE:
            self._escape = None
        threats = [model.describe(percepts) for model in response.threats]
        proposal = Proposal(percepts.time, "modeling", response.action, *response.velocity)
        if response.action:
            proposal = replace(proposal, reasons=threats[:2])
        if self._escape:
            proposal = replace(proposal, lane=pack(self._escape.lane))
        revised = [(revision, revision.after.describe(percepts)) for revision in revisions]
        return Outlook(proposal, threats, revised, may_wait=not (may_act and self._at_risk))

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

    def _evade(self, percepts: Percepts, models: list[Model], threats: list[Model]) -> _Response:
        pose = percepts.pose
        doubt = Doubt.of(self._robot, percepts)
        reach = 6 * self._robot.length + doubt.growth
        keepout = self._site_rules.forbidden(percepts.time)
        edges, owners = keepout.edges((pose.x - reach, pose.y - reach, pose.x + reach, pose.y + reach))
        returns = unpack(self._obstacles.points)
        hazards = [(np.concatenate((edges[::2], returns)), STATIC_MARGIN)]
        if doubt.margin > STATIC_MARGIN:
            hazards.append((edges[~keepout.of_walls(edges, owners)][::2], doubt.margin))
            hazards.append((unconfirmed_walls(self._robot, keepout, doubt, [pose], returns), doubt.margin))
        self._escape = way = escape(self._robot, percepts, models, hazards, MARGIN + 0.15, HORIZON, self._escape)
        action = Choice.YIELD if way.standing else Choice.EVADE
        return _Response(action, (way.linear, way.angular), threats)
