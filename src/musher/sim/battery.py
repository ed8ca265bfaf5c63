"""A battery that drains with distance, and charges at rest on the place named dock."""

import math

import numpy as np

from musher.base.messages.standard import BatteryState, Odometry, header, pose_of, time_of, velocity_of
from musher.base.messages.world import Site, is_rest
from musher.sim.scenario import Battery

PERIOD = 0.5
DOCK_REACH = 0.5


class SimulatedBattery:
    """Follows the true motion."""

    def __init__(self, battery: Battery, site: Site) -> None:
        self._battery, self._charge = battery, battery.charge / 100
        self._docks = [(place.x, place.y) for place in site.places if place.name == "dock"]
        self._time, self._reported_at = 0.0, -math.inf

    def update(self, truth: Odometry) -> BatteryState | None:
        """The battery's message, when one is due."""
        time, velocity = time_of(truth), velocity_of(truth)
        elapsed, self._time, pose = time - self._time, time, pose_of(truth)
        charging = is_rest(*velocity) and any(math.dist(dock, (pose.x, pose.y)) < DOCK_REACH for dock in self._docks)
        if charging:
            self._charge += elapsed / self._battery.recharge
        else:
            self._charge -= abs(velocity[0]) * elapsed / self._battery.range
        self._charge = min(max(self._charge, 0.0), 1.0)
        if time - self._reported_at < PERIOD:
            return None
        self._reported_at = time
        none, unknown = np.empty(0, np.float32), math.nan
        status = BatteryState.POWER_SUPPLY_STATUS_CHARGING if charging else BatteryState.POWER_SUPPLY_STATUS_DISCHARGING
        share = float(np.float32(self._charge))  # as the wire would round it
        return BatteryState(header(time, "base_link"), *(unknown,) * 6, share, status, 0, 0, True, none, none, "", "")
