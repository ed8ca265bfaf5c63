"""What a robot's beacon says that it is doing, and so whether others may count on it to move."""

import math

from musher.base.geometry import Headway
from musher.base.messages.control import GuardStatus
from musher.base.messages.fleet import Doing, Role
from musher.base.messages.world import Percepts

STUCK = 4.0
LINGER = 3.0  # a robot that has just arrived is left in peace this long


class BeaconState:
    def __init__(self) -> None:
        self.doing = Doing.IDLE
        self._headway, self._guard = Headway(), GuardStatus()
        self._drove_at = -math.inf

    def set_off(self) -> None:
        self._headway = Headway()

    def heed(self, guard: GuardStatus | None) -> None:
        self._guard = guard or self._guard

    def take_stock(self, state: str, role: Role, percepts: Percepts, is_held_back: bool) -> None:
        """`state` is that of its route."""
        now, guard, is_under_way = percepts.time, self._guard, state in ("moving", "planning")
        if not is_under_way or is_held_back or role.after:
            self.set_off()
        if is_under_way:
            self._drove_at = self._drove_at if role.refuge else now
            is_stuck = self._headway.stood_for(percepts.pose, now) > STUCK
            self.doing = Doing.MAKING_WAY if role.refuge else Doing.FIXED if is_stuck else Doing.DRIVING
        else:
            has_just_arrived = state == "arrived" and not role.after and now - self._drove_at < LINGER
            self.doing = Doing.FIXED if has_just_arrived else Doing.IDLE
        if percepts.fault or guard.is_halted or not guard.armed:
            self.doing = Doing.FIXED
