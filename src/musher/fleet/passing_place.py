"""Making way: chooses a passing place when the robot stands where another is to go first, and gives up a bad one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from musher.base.geometry import Floats, Headway, distance, unpack
from musher.base.messages.fleet import Doing
from musher.base.messages.world import Obstacles, Point2D, Site
from musher.base.robot_profile import RobotProfile
from musher.fleet.passing_place_search import CELLS, FAR_CELLS, PassingPlace, find_passing_place, reach_of
from musher.fleet.path_conflicts import HELD, gaps, stands_in_the_way
from musher.perception.partners import Partner
from musher.site.rules.site_rules import SiteRules

ARRIVED = 0.12
STALL = 4.0
RETRY = 1.0
MAX_FAILURES = 3
LONGEST_LEAVING = 90.0
GRUDGE = 12.0  # seconds for which a failure counts


@dataclass(frozen=True)
class _Failure:
    time: float
    place: Point2D | None  # that it could not reach; None if it found none


class PassingPlaceChooser:
    """`chosen` is the place that the robot is making for, if any."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot, self._site_rules, self._obstacles = robot, SiteRules(Site()), Obstacles()
        self.chosen: Point2D | None = None
        self.way_out: Point2D | None = None  # of a dead end
        self._leaving_since = -math.inf
        self._headway, self._sought_at = Headway(), -math.inf
        self._failures: list[_Failure] = []

    def learn(self, site: Site | None, obstacles: Obstacles | None) -> None:
        """Takes a new site or obstacle map."""
        if site:
            self._site_rules = SiteRules(site)
        if obstacles:
            self._obstacles = obstacles

    @property
    def is_cornered(self) -> bool:
        """Whether it has lately failed to make way too often to try again."""
        return len(self._failures) >= MAX_FAILURES

    def price(self, own: Partner, firsts: Sequence[Partner], others: Sequence[Partner]) -> float:
        """Metres that it would have to drive to let the last of `firsts` go first."""
        if not stands_in_the_way(own, firsts[-1]):
            return 0.0
        found = None if self.is_cornered else self._seek(own, firsts, others)
        return found.metres if found else math.inf

    def follow(self, own: Partner, firsts: Sequence[Partner], others: Sequence[Partner], now: float) -> bool:
        """Whether it has just failed to make way once too often."""
        self._failures = [each for each in self._failures if now - each.time < GRUDGE]
        failures, pose = len(self._failures), own.beacon.pose
        if self.way_out and (distance(pose, self.way_out) < ARRIVED or now - self._leaving_since > LONGEST_LEAVING):
            self.way_out = None
        if place := self.chosen:
            spoilt = any(gaps(np.array([[place.x, place.y]]), own.radius, each)[0] < HELD for each in firsts)
            needless = all(gaps(own.way[:1], own.radius, each)[0] > HELD + 0.05 for each in firsts)
            if self._headway.stood_for(pose, now) > STALL:
                self._failures.append(_Failure(now, place))
            if spoilt or needless or distance(pose, place) < ARRIVED or len(self._failures) > failures:
                self.chosen = None
        is_in_the_way = any(stands_in_the_way(own, each) for each in firsts)
        if self.chosen is None and is_in_the_way and now - self._sought_at >= RETRY:
            self._sought_at, self._headway = now, Headway()
            if found := self._seek(own, firsts, others):
                self.chosen = found.place
            else:
                self._failures.append(_Failure(now, None))
        return self.is_cornered and len(self._failures) > failures

    def leave_dead_end(self, own: Partner, firsts: Sequence[Partner], now: float) -> None:
        """An idle robot that is shut in makes for the open, as if that were its goal. The others must let it out."""
        hazards = np.concatenate(self._ground(own, FAR_CELLS))
        found = find_passing_place(self._robot, own, hazards, firsts, (), FAR_CELLS, more_room=own.radius)
        if found:
            self.way_out, self._leaving_since = found.place, now

    def _seek(self, own: Partner, firsts: Sequence[Partner], others: Sequence[Partner]) -> PassingPlace | None:
        return self._seek_within(CELLS, own, firsts, others) or self._seek_within(FAR_CELLS, own, firsts, others)

    def _ground(self, own: Partner, cells: int) -> list[Floats]:
        (x, y), reach = own.way[0], reach_of(self._robot, cells) + 2.0
        keepout = self._site_rules.forbidden(own.beacon.time)
        return [keepout.edges((x - reach, y - reach, x + reach, y + reach))[0], unpack(self._obstacles.points)]

    def _seek_within(
        self, cells: int, own: Partner, firsts: Sequence[Partner], others: Sequence[Partner]
    ) -> PassingPlace | None:
        """It would rather trouble nobody. Failing that, those that go neither first nor nowhere must make way too."""
        ground = self._ground(own, cells)
        unmoving = [*firsts, *(each for each in others if each.beacon.state == Doing.FIXED)]
        shunned = [failure.place for failure in self._failures if failure.place]

        def seek(bodies: Sequence[Partner], clear_of: Sequence[Partner]) -> PassingPlace | None:
            hazards = np.concatenate([*ground, *(each.outline(each.beacon.pose, 0.1) for each in bodies)])
            return find_passing_place(self._robot, own, hazards, clear_of, shunned, cells)

        polite, direct = seek(others, others), None
        if len(others) > len(firsts):
            direct = seek(others, firsts)
        if polite and not (direct and polite.metres > direct.metres + 2.0):
            return polite
        if direct is None and len(others) > len(unmoving):
            return seek(unmoving, unmoving)
        return direct
