"""Keeps the robot from going against a one-way aisle, unless it is backing out of one that is blocked.

The rule works like a ratchet: the centre may never fall more than SLACK behind the furthest that it has come. So no
zigzag gains ground, and yet the robot may turn, cross, and correct its place.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, compose, relative, to_parent
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Rule
from musher.base.messages.reasons import Reason, because
from musher.base.messages.world import Pose2D
from musher.safety.envelope import SPEED, YAW
from musher.safety.hazards import margin_for
from musher.sensing.localisation import Reading
from musher.sensing.odometry_track import Sample
from musher.sensing.sweep import Sweep
from musher.site.rules.one_way import FACING, Aisle, OneWayAisles

SLACK = 0.15  # metres
BACKING_SPEED = 0.25
AFTERWARDS = 0.5  # metres from an aisle, within which it is remembered, so that a dip out of its side resets nothing


@dataclass
class _Stay:
    """One stay in an aisle."""

    lost_by_pose: float = 0.0  # metres behind the furthest point so far
    lost_by_odometry: float = 0.0
    is_blocked: bool = False


@dataclass(frozen=True, eq=False)
class WrongWayHazard:
    """One aisle, as the robot at `pose` meets it."""

    aisle: Aisle
    pose: Pose2D
    margin: float
    slack: float  # what is left of it
    may_back_out: bool
    rule: Rule = Rule.ONE_WAY

    def objects_to(self, path: Floats) -> bool:
        """Whether the path loses more ground within the aisle than is left."""
        centres = to_parent(self.pose, path[:, :2])
        lost = ((self.pose.x, self.pose.y) - centres) @ self.aisle.direction
        wrong = lost > self.slack + 1e-4
        if self.may_back_out:
            faces = np.cos(self.pose.yaw + path[:, YAW] - self.aisle.heading) > FACING
            wrong &= ~(faces & (np.abs(path[:, SPEED]) <= BACKING_SPEED + 0.02))
        return bool(shapely.dwithin(self.aisle.area, shapely.points(centres[wrong]), self.margin).any())

    def objection(self, path: Floats) -> Reason:
        """Names the aisle."""
        return because(Cause.WRONG_WAY, name=self.aisle.zone.name)


class OneWayWatch:
    """Counts the ground that the robot has lost in each aisle that it is in, by the worse of two sensors."""

    def __init__(self, footprint: Footprint) -> None:
        self._footprint = footprint
        self._stays: dict[tuple[str, float], _Stay] = {}
        self._last: tuple[Pose2D, Sample] | None = None

    def follow(
        self, aisles: OneWayAisles, places: Sequence[Reading], odometry: Sample, sweeps: Sequence[Sweep]
    ) -> None:
        """Call it at every step, with everywhere that the robot may be. The localiser's own pose comes first."""
        before, then = self._last or (places[0].pose, odometry)
        self._last = places[0].pose, odometry
        step_back = Pose2D()
        if then.leaps == odometry.leaps:
            step_back = relative(odometry.pose, then.pose)
        stays = {}
        for gap, place, aisle in sorted(_aisles_at(aisles, places), key=lambda each: each[0]):
            if _key(aisle) in stays:  # by a nearer place, or a nearer piece of the same aisle
                continue
            stay = stays[_key(aisle)] = self._stays.get(_key(aisle), _Stay())
            least = 0.0 if gap > 0 else -math.inf  # beside the aisle, ground can be regained, and not lost
            by_pose = max(_gain(aisle, before, places[0].pose), least)
            by_odometry = max(_gain(aisle, compose(place.pose, step_back), place.pose), least)
            stay.lost_by_pose = max(stay.lost_by_pose - by_pose, 0.0)
            stay.lost_by_odometry = max(stay.lost_by_odometry - by_odometry, 0.0)
            if not stay.is_blocked and aisle.is_faced(place.pose.yaw):
                seen = (to_parent(place.pose, sweep.points) for sweep in sweeps)
                stay.is_blocked = any(aisle.is_blocked(self._footprint, place.pose, points) for points in seen)
        self._stays = stays

    def hazards(self, aisles: OneWayAisles, place: Reading, reach: float) -> list[WrongWayHazard]:
        """For each aisle within reach."""
        margin = margin_for(place, 0.0)
        hazards = []
        for aisle in aisles.near(shapely.Point(place.pose.x, place.pose.y), reach + margin):
            stay = self._stays.get(_key(aisle), _Stay())
            slack = max(SLACK - max(stay.lost_by_pose, stay.lost_by_odometry), 0.0)
            hazards.append(WrongWayHazard(aisle, place.pose, margin, slack, stay.is_blocked))
        return hazards


def _aisles_at(aisles: OneWayAisles, places: Sequence[Reading]) -> Iterator[tuple[float, Reading, Aisle]]:
    """Each aisle near each place, with the metres by which the place is surely outside it."""
    for place in places:
        centre = shapely.Point(place.pose.x, place.pose.y)
        margin = margin_for(place, 0.0)
        for aisle in aisles.near(centre, margin + AFTERWARDS):
            yield aisle.area.distance(centre) - margin, place, aisle


def _key(aisle: Aisle) -> tuple[str, float]:
    return aisle.zone.name, aisle.heading


def _gain(aisle: Aisle, before: Pose2D, after: Pose2D) -> float:
    return float(np.dot((after.x - before.x, after.y - before.y), aisle.direction))
