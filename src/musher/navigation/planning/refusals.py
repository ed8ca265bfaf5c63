"""Says why the site leaves no route, once the search has found none."""

import math

import numpy as np

from musher.base.messages.causes import Cause
from musher.base.messages.control import Motion, MotionKind
from musher.base.messages.reasons import Ground, GroundKind, Reason, Reasons, because
from musher.base.messages.world import Point2D, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.margins import Doubt, margin_for
from musher.navigation.planning.doorways import FROM_WALL
from musher.navigation.planning.hazards import window_round
from musher.navigation.planning.lattice import CELL
from musher.navigation.planning.narrowest_passage import Gap, tightest_gap
from musher.navigation.planning.route_search import MAX_AREA, PADS, RouteSearch
from musher.site.keepout import Keepout

CRACK = 0.1  # a narrower gap is not worth naming


class Refusal:
    """`keepout` is the ground as the site has it, and `grown` is that ground as the pose's doubt has grown it."""

    def __init__(self, robot: RobotProfile, keepout: Keepout, grown: Keepout, doubt: Doubt, motion: Motion) -> None:
        self._footprint = robot.footprint
        self._margin = margin_for(robot)
        self._keepout = keepout
        self._grown = grown
        self._doubt = doubt
        self._kind = motion.kind
        self._goal = Point2D(motion.target.x, motion.target.y)
        self._windows = RouteSearch(robot, keepout, motion).windows

    def what_rules_out(self, start: Pose2D) -> Reasons:
        """The most certain reason, which blames the pose's doubt only where it is the cause."""
        if inside := self._keepout.touching(self._footprint, start):
            return [because(Cause.STUCK_ACROSS_EDGE, inside)]
        swing = self._footprint.radius + self._margin
        if self._kind == MotionKind.FACE:
            beside = _beside(self._keepout, start, swing + self._doubt.growth)
            return self._with_doubt(because(Cause.NO_ROOM_TO_TURN, *beside))
        certain, gap = self.what_shuts_off(start)
        if certain:
            return certain
        if beside := _beside(self._grown, self._goal, swing):
            return self._with_doubt(self._of_the_goal(Cause.GOAL_TOO_CLOSE, *beside))
        if beside := _beside(self._grown, start, self._footprint.radius):
            return self._with_doubt(self._of_the_goal(Cause.TOO_CLOSE_TO_TURN, *beside))
        if not any(self._windows(start)):
            return [self._of_the_goal(Cause.GOAL_TOO_FAR, area=MAX_AREA)]
        turn = 2 * (swing + self._doubt.growth)
        if gap and gap.width < turn + 2 * CELL:
            # Where no straight line leads through, the search's cells may miss the middle of the gap.
            lined_up = self._footprint.width + 2 * self._doubt.margin + CELL
            needs = because(Cause.ROOM_NEEDED, line_up=lined_up, turn=turn)
            return self._with_doubt(self._of_the_goal(Cause.GOAL_WALLED_IN), _widest(gap), needs)
        return self._with_doubt(self._of_the_goal(Cause.NO_WAY_FOUND, metres=PADS[-1]))

    def what_shuts_off(self, start: Pose2D) -> tuple[Reasons, Gap | None]:
        """Reasons that no manoeuvre could overcome, if there are any; and the tightest gap on the way, if measured."""
        if ruled_out := self._keepout.covering(self._goal.x, self._goal.y):
            return [self._of_the_goal(Cause.GOAL_RULED_OUT, ruled_out)], None
        least = self._footprint.inner_radius + self._margin
        if beside := _beside(self._keepout, self._goal, least):
            return [self._of_the_goal(Cause.GOAL_TOO_CLOSE, *beside)], None
        if beside := _beside(self._grown, self._goal, least):
            return self._with_doubt(self._of_the_goal(Cause.GOAL_TOO_CLOSE, *beside)), None
        walled_in = self._of_the_goal(Cause.GOAL_WALLED_IN)
        gap = None
        for window in self._windows(start):
            gap = tightest_gap(self._keepout, window, Point2D(start.x, start.y), self._goal)
            if gap is None:
                continue
            if gap.width < CRACK:
                return [walled_in, because(Cause.NO_GAP, *gap.barrier[:4])], gap
            needed = self._width_needed(gap, self._doubt.margin)
            reasons = [walled_in, _widest(gap), because(Cause.WIDTH_NEEDED, width=needed)]
            if gap.width < self._width_needed(gap, self._margin):
                return reasons, gap
            if gap.width < needed:
                return self._with_doubt(*reasons), gap
        return [], gap

    def _width_needed(self, gap: Gap, margin: float) -> float:
        """A wall needs less than the `margin`, since the lidar will show where it is."""
        needed = self._footprint.width
        for side in (gap.sides[0], gap.sides[-1]):
            if side.kind == GroundKind.WALL:
                needed += FROM_WALL
            else:
                needed += margin
        return needed

    def _with_doubt(self, *reasons: Reason) -> Reasons:
        if self._doubt.growth:
            return [*reasons, self._doubt.reason]
        return list(reasons)

    def _of_the_goal(self, cause: Cause, *ground: Ground, **figures: float) -> Reason:
        return because(cause, *ground, x=self._goal.x, y=self._goal.y, **figures)


def too_narrow(gap: Gap, needed: float) -> Reasons:
    """For a gap that the lidar has measured; nothing if it is wide enough, or too narrow to be taken for a way."""
    if not needed / 3 < gap.width < needed:
        return []
    narrow = because(Cause.NARROW_PASSAGE, **_figures_of(gap))
    return [narrow, because(Cause.WIDTH_NEEDED, width=needed)]


def _beside(keepout: Keepout, at: Pose2D | Point2D, reach: float) -> list[Ground]:
    """The nearest part of the site, if one is within reach."""
    if covering := keepout.covering(at.x, at.y):
        return [covering]
    points, owners = keepout.edges(window_round(at, at, min(reach, PADS[-1])))
    gaps = np.hypot(points[:, 0] - at.x, points[:, 1] - at.y)
    if gaps.min(initial=math.inf) > reach:
        return []
    return [keepout.parts[owners[gaps.argmin()]]]


def _widest(gap: Gap) -> Reason:
    return because(Cause.WIDEST_GAP, *gap.sides, **_figures_of(gap))


def _figures_of(gap: Gap) -> dict[str, float]:
    width = math.floor(100 * gap.width + 0.01) / 100  # downwards, so that it never reads as enough when it is not
    return {"width": width, "x": round(gap.middle.x, 1), "y": round(gap.middle.y, 1)}
