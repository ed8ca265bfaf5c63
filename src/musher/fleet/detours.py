"""Tells the planner which partners to go round. The others are left to a joint plan."""

import math
from collections.abc import Iterable

import numpy as np

from musher.base.geometry import Floats, pack
from musher.base.messages.causes import Cause
from musher.base.messages.fleet import Doing, Role
from musher.base.messages.reasons import because
from musher.base.messages.world import Obstacles, Pose2D, is_rest
from musher.base.robot_profile import RobotProfile
from musher.navigation.planning.layer import PlanningLayer
from musher.perception.partners import SILENCE, Partner
from musher.perception.perception import MAP_PERIOD

PADDING = 0.1
PATIENCE = 4.0
MAX_SECOND_LOOKS = 2


class Detours:
    """Adds the bodies of partners that will not move to the planner's obstacles."""

    def __init__(self, name: str, robot: RobotProfile, planning: PlanningLayer) -> None:
        self._name, self._robot, self._planning = name, robot, planning
        self._obstacles, self._mapped_at = Obstacles(), -math.inf
        self._unmapped_at = math.inf  # when perception will have taken a partner that has just spoken off its map
        self._insists = False  # its route leads over idle partners, since none leads round them
        self._unblocked_at, self._second_looks = 0.0, 0

    def begin_errand(self) -> None:
        """Forgets what was tried for the last goal."""
        self._insists, self._second_looks = False, 0

    def map_again(self) -> None:
        """Makes the next call of `map` update the planner."""
        self._mapped_at = -math.inf

    def note_company(self, has_come: bool, now: float) -> None:
        """A partner that has just begun to speak may have been taken for an obstacle, so the route is doubted."""
        if has_come:
            self._unmapped_at = now + 2 * MAP_PERIOD
        elif now >= self._unmapped_at:
            self._unmapped_at = math.inf
            self._planning.doubt_route(because(Cause.PARTNER_TAKEN_FOR_OBSTACLE))

    def note_progress(self, is_blocked: bool, now: float) -> None:
        """A blocked robot stops going round idle partners, which must then make way."""
        if not is_blocked:
            self._unblocked_at = now
            return
        if not self._insists:
            self._insists = True
            self.map_again()
            self._planning.ask_again()
        # What blocks the way may be a silent partner, which has since driven off unseen.
        if now - self._unblocked_at > PATIENCE and self._second_looks < MAX_SECOND_LOOKS:
            self._unblocked_at, self._second_looks = now, self._second_looks + 1
            self._planning.hope_afresh(now - 1.0)

    def map(
        self, obstacles: Obstacles | None, partners: Iterable[Partner], role: Role, pose: Pose2D, now: float
    ) -> None:
        """Gives the planner the obstacle map, with those partners in it."""
        self._obstacles = mapped = obstacles or self._obstacles
        if obstacles or now - self._mapped_at >= MAP_PERIOD:
            self._mapped_at = now
            outlines = [self._padded(each, pose) for each in partners if self._must_go_round(each, role)]
            points = np.concatenate([mapped.points, *map(pack, outlines)])
            ages = np.full(len(points) // 2, mapped.time - now, np.float32)
            ages[: len(mapped.ages)] = mapped.ages
            self._planning.learn(None, Obstacles(mapped.time, points, ages))

    def _must_go_round(self, partner: Partner, role: Role) -> bool:
        beacon = partner.beacon
        is_left_in_peace = not self._insists and self._name not in beacon.after
        if beacon.state == Doing.FIXED:
            return True
        if role.refuge:
            return beacon.name in role.after or is_left_in_peace
        cannot_be_asked = partner.heard_at - role.time >= SILENCE and is_rest(beacon.linear, 0.0)
        return cannot_be_asked or (beacon.state == Doing.IDLE and is_left_in_peace)

    def _padded(self, partner: Partner, pose: Pose2D) -> Floats:
        """The padding must not rob the robot of the room to turn away."""
        gap = np.hypot(*(partner.outline(partner.beacon.pose) - (pose.x, pose.y)).T).min()
        if gap > self._robot.footprint.radius + 3 * PADDING:
            return partner.outline(partner.beacon.pose, PADDING)
        return partner.outline(partner.beacon.pose)
