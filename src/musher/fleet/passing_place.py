"""Making way: chooses a refuge when the robot stands where another is to go first, and gives up a bad one."""

import math
from collections.abc import Sequence

import numpy as np

from musher.base.geometry import Headway, distance, unpack
from musher.base.messages.fleet import Doing
from musher.base.messages.world import Obstacles, Point2D, Site
from musher.base.robot_profile import RobotProfile
from musher.fleet.passing_place_search import PassingPlace, find_refuge, reach_of
from musher.fleet.path_conflicts import HELD, gaps, stands_in_the_way
from musher.perception.partners import Partner
from musher.site.keepout import Keepout

ARRIVED = 0.12
STALL = 4.0
RETRY = 1.0
MAX_FAILURES = 3
GRUDGE = 12.0  # seconds for which a failure counts


class PassingPlaceChooser:
    def __init__(self, robot: RobotProfile) -> None:
        self._robot, self._keepout, self._obstacles = robot, Keepout(Site()), Obstacles()
        self.refuge: Point2D | None = None
        self._headway, self._sought_at = Headway(), -math.inf
        self._failures: list[tuple[float, Point2D | None]] = []

    def learn(self, site: Site | None, obstacles: Obstacles | None) -> None:
        self._keepout = Keepout(site) if site else self._keepout
        self._obstacles = obstacles or self._obstacles

    @property
    def is_cornered(self) -> bool:
        return len(self._failures) >= MAX_FAILURES

    def price(self, own: Partner, firsts: Sequence[Partner], others: Sequence[Partner]) -> float:
        """Metres that it would have to drive to let the last of `firsts` go first."""
        if not stands_in_the_way(own, firsts[-1]):
            return 0.0
        found = None if self.is_cornered else self._seek(own, firsts, others)
        return found.metres if found else math.inf

    def follow(self, own: Partner, firsts: Sequence[Partner], others: Sequence[Partner], now: float) -> bool:
        """Whether it has just failed to make way once too often."""
        self._failures = [each for each in self._failures if now - each[0] < GRUDGE]
        failures, pose = len(self._failures), own.beacon.pose
        if place := self.refuge:
            spoilt = any(gaps(np.array([[place.x, place.y]]), own.radius, each)[0] < HELD for each in firsts)
            needless = all(gaps(own.way[:1], own.radius, each)[0] > HELD + 0.05 for each in firsts)
            if self._headway.stood_for(pose, now) > STALL:
                self._failures.append((now, place))
            if spoilt or needless or distance(pose, place) < ARRIVED or len(self._failures) > failures:
                self.refuge = None
        is_in_the_way = any(stands_in_the_way(own, each) for each in firsts)
        if self.refuge is None and is_in_the_way and now - self._sought_at >= RETRY:
            found, self._sought_at, self._headway = self._seek(own, firsts, others), now, Headway()
            self.refuge = found.place if found else None
            self._failures += [] if found else [(now, None)]
        return self.is_cornered and len(self._failures) > failures

    def _seek(self, own: Partner, firsts: Sequence[Partner], others: Sequence[Partner]) -> PassingPlace | None:
        """It would rather trouble nobody. Failing that, those that go neither first nor nowhere must make way too."""
        (x, y), reach = own.way[0], reach_of(self._robot) + 1.0
        ground = [self._keepout.edges((x - reach, y - reach, x + reach, y + reach))[0], unpack(self._obstacles.points)]
        unmoving = [*firsts, *(each for each in others if each.beacon.state == Doing.FIXED)]
        shunned = [place for _, place in self._failures if place]

        def seek(bodies: Sequence[Partner], clear_of: Sequence[Partner]) -> PassingPlace | None:
            hazards = np.concatenate([*ground, *(each.outline(each.beacon.pose, 0.1) for each in bodies)])
            return find_refuge(self._robot, own, hazards, clear_of, shunned)

        polite, direct = seek(others, others), seek(others, firsts) if len(others) > len(firsts) else None
        if polite and not (direct and polite.metres > direct.metres + 2.0):
            return polite
        return direct or (seek(unmoving, unmoving) if len(others) > len(unmoving) else None)
