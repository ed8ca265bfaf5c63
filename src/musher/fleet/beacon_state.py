"""What a robot's beacon says that it is doing, and so whether others may count on it to move."""

import math

from musher.base.geometry import Headway
from musher.base.messages.control import GuardStatus, ProgressState
from musher.base.messages.fleet import Doing, Role
from musher.base.messages.world import Percepts

STUCK = 4.0
LINGER = 3.0  # a robot that has just arrived is left in peace this long


class BeaconState:
    """Works out `doing` in each slice."""

    def __init__(self) -> None:
        self.doing = Doing.IDLE
        self._headway, self._guard = Headway(), GuardStatus()
        self._drove_at = -math.inf

    def set_off(self) -> None:
        """Starts afresh the wait after which the robot counts as stuck."""
        self._headway = Headway()

    def heed(self, guard: GuardStatus) -> None:
        """Takes the guard's status, since a halted robot cannot be counted on."""
        self._guard = guard

    def take_stock(self, state: str, role: Role, percepts: Percepts, is_held_back: bool) -> None:
        """`state` is that of its route."""
        now, guard = percepts.time, self._guard
        is_under_way = state in (ProgressState.MOVING, ProgressState.PLANNING)
        if not is_under_way or is_held_back or role.after:
            self.set_off()
        if is_under_way:
            is_stuck = self._headway.stood_for(percepts.pose, now) > STUCK
            if role.refuge:
                self.doing = Doing.MAKING_WAY
            else:
                self._drove_at = now
                self.doing = Doing.FIXED if is_stuck else Doing.DRIVING
        elif state == ProgressState.ARRIVED and not role.after and now - self._drove_at < LINGER:
            self.doing = Doing.FIXED
        else:
            self.doing = Doing.IDLE
        if percepts.fault or guard.is_halted or not guard.armed:
            self.doing = Doing.FIXED
