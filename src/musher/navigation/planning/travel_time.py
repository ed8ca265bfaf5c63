"""What slow zones and one-way aisles make of a way's length, in metres at top speed."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from musher.base.geometry import Floats
from musher.base.messages.control import Leg
from musher.base.messages.world import Point2D, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.margins import margin_for
from musher.navigation.planning.hazards import sample
from musher.safety.one_way import SLACK
from musher.site.keepout import Keepout
from musher.site.rules.one_way import Aisle, OneWayAisles
from musher.site.rules.slow_zones import SlowZone, SlowZones

BERTH = 0.3  # metres from an aisle, within which a route does not go against it, as the robot may stray
END_ROOM = 0.6  # round a route's two ends, where only the aisle itself counts
ACROSS = 0.01  # radians past a right angle, which still count as crossing


class TravelTime:
    """For one robot and one site."""

    def __init__(self, robot: RobotProfile, keepout: Keepout) -> None:
        self._top_speed = robot.max_linear
        self._reach = robot.footprint.radius + margin_for(robot) + keepout.growth
        self._berth = BERTH + keepout.growth
        self._slow = SlowZones(keepout.site, robot.max_linear)
        self._aisles = OneWayAisles(keepout.site).aisles
        self._ends = np.empty((0, 2))
        self.has_aisles = bool(self._aisles)
        self.is_plain = not (self._slow.zones or self._aisles)  # then time is only distance

    def set_ends(self, *ends: Pose2D | Point2D) -> None:
        """Where the route begins and ends."""
        self._ends = np.array([(end.x, end.y) for end in ends])

    def slowness(self, points: Floats) -> Floats:
        """How many times longer a metre takes with the robot's centre at each point."""
        if not self._slow.zones:
            return np.ones(len(points))
        return np.maximum(self._top_speed / self._slow.limits(shapely.points(points), self._reach), 1.0)

    def flows(self, points: Floats) -> list[tuple[Aisle, NDArray[np.bool_]]]:
        """Each aisle that holds at any of the points, and at which."""
        at_an_end = (np.hypot(*(points[:, None] - self._ends).T) < END_ROOM).any(axis=0)
        low = points.min(axis=0, initial=math.inf) - self._berth
        high = points.max(axis=0, initial=-math.inf) + self._berth
        flows = []
        for aisle in self._aisles:
            left, bottom, right, top = aisle.area.bounds
            if left <= high[0] and bottom <= high[1] and right >= low[0] and top >= low[1]:
                is_near = shapely.contains_xy(aisle.area.buffer(self._berth, quad_segs=2), *points.T) & ~at_an_end
                flows.append((aisle, is_near | shapely.contains_xy(aisle.area, *points.T)))
        return flows

    def of(self, legs: Sequence[Leg]) -> float:
        """The metres at top speed that take as long as these legs."""
        if not self._slow.zones:
            return sum(abs(leg.length) for leg in legs)
        middles, steps = _steps_of(legs)
        return float(np.hypot(*steps.T) @ self.slowness(middles))

    def is_clear_of_aisles(self, legs: Sequence[Leg]) -> bool:
        """Whether the legs go against no aisle, even beside it."""
        if not self._aisles:
            return True
        middles, steps = _steps_of(legs)
        least = -ACROSS * np.hypot(*steps.T)
        return not any((holds & (steps @ aisle.direction < least)).any() for aisle, holds in self.flows(middles))

    def wrong_way(self, legs: Sequence[Leg]) -> Aisle | None:
        """An aisle in which the guard would stop these legs."""
        if not self._aisles:
            return None
        middles, steps = _steps_of(legs)
        for aisle in self._aisles:
            gained = np.cumsum([0.0, *steps[shapely.contains_xy(aisle.area, *middles.T)] @ aisle.direction])
            if (np.maximum.accumulate(gained) - gained).max() > 0.7 * SLACK:
                return aisle
        return None

    def slowest_on(self, line: Leg) -> SlowZone | None:
        """Of the slow zones that a straight leg meets."""
        met = self._slow.near(shapely.LineString(sample(line)[[0, -1], :2]), self._reach)
        return min((each for each in met if each.speed < self._top_speed), key=lambda each: each.speed, default=None)


def _steps_of(legs: Sequence[Leg]) -> tuple[Floats, Floats]:
    """The middle and the vector of each short step along the legs."""
    ways = [sample(leg)[:, :2] for leg in legs if leg.length]
    middles = [(way[1:] + way[:-1]) / 2 for way in ways]
    steps = [np.diff(way, axis=0) for way in ways]
    return np.concatenate([np.empty((0, 2)), *middles]), np.concatenate([np.empty((0, 2)), *steps])
