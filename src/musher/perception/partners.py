"""The other robots of a fleet, as their beacons tell of them. One that falls silent is traffic like any other."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, advance, to_parent, unpack
from musher.base.messages.fleet import Beacon
from musher.base.messages.world import Pose2D

SILENCE = 1.0
IN_TRANSIT = 0.08  # the usual age of a beacon when it is read
MAX_SIZE, MAX_SPEED, MAX_WAY = 20.0, 50.0, 400


@dataclass(frozen=True, eq=False)
class Partner:
    """Another robot, by its latest beacon."""

    beacon: Beacon
    heard_at: float  # on our own clock, so the robots' clocks need not agree

    @property
    def name(self) -> str:
        """Its name in the fleet."""
        return self.beacon.name

    @property
    def radius(self) -> float:
        """Of the circle round its footprint."""
        return math.hypot(self.beacon.length, self.beacon.width) / 2

    @cached_property
    def way(self) -> Floats:
        """It starts where the robot is, so it is never empty."""
        return np.concatenate(([(self.beacon.pose.x, self.beacon.pose.y)], unpack(self.beacon.way)))

    @cached_property
    def reach(self) -> float:
        """How far from where it is now its body may come, on the way that it has told of."""
        return float(np.hypot(*(self.way - self.way[0]).T).max()) + self.radius

    def pose_at(self, time: float) -> Pose2D:
        """Where it should be by then, if it has kept its velocity."""
        age = time - self.heard_at + IN_TRANSIT
        return advance(self.beacon.pose, self.beacon.linear * age, self.beacon.angular * age)

    def outline(self, pose: Pose2D, margin: float = 0.0) -> Floats:
        """Points along its footprint at that pose, grown by `margin`."""
        return to_parent(pose, _outline(self.beacon.length + 2 * margin, self.beacon.width + 2 * margin))


class Partners:
    """Those robots of the fleet that can be heard."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = set(names)
        self._heard: dict[str, Partner] = {}

    def hear(self, beacons: Iterable[Beacon], now: float) -> tuple[list[Partner], list[Partner]]:
        """Those that have come, and those that have fallen silent."""
        come = []
        for beacon in beacons:
            if beacon.name in self._names and _makes_sense(beacon):
                partner = Partner(beacon, now)
                if beacon.name not in self._heard:
                    come.append(partner)
                self._heard[beacon.name] = partner
        gone = [partner for partner in self if now - partner.heard_at > SILENCE]
        for partner in gone:
            del self._heard[partner.name]
        return come, gone

    def get(self, name: str) -> Partner | None:
        """The partner of that name, unless it is silent."""
        return self._heard.get(name)

    def __iter__(self) -> Iterator[Partner]:
        return iter(self._heard.values())


def _makes_sense(beacon: Beacon) -> bool:
    pose = beacon.pose
    way = beacon.way
    sized = all(0 < side < MAX_SIZE for side in (beacon.length, beacon.width))
    placed = math.isfinite(pose.x + pose.y + pose.yaw) and abs(beacon.linear) + abs(beacon.angular) < MAX_SPEED
    return sized and placed and len(way) <= MAX_WAY and len(way) % 2 == 0 and math.isfinite(way.sum())


@lru_cache(maxsize=32)
def _outline(length: float, width: float) -> Floats:
    corners = Footprint(length, width).corners(Pose2D())
    sides = zip(corners, np.roll(corners, -1, axis=0), strict=True)
    return np.concatenate([np.linspace(a, b, math.ceil(math.dist(a, b) / 0.1), endpoint=False) for a, b in sides])
