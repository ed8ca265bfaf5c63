"""Finds what moves, from the lidar alone.

A return in space that was empty a moment ago, or beside space that has just emptied, starts a track. The track's
velocity comes from the edges of its outline, since the middle of what is seen shifts with the point of view.
"""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from musher.messages.world import Mover, Pose2D
from musher.world.geometry import Floats, Footprint, to_local
from musher.world.obstacle_map import seen_through
from musher.world.outline import UNSEEN, Outline, displacement
from musher.world.senses import Sweep

LAG = 8  # sweeps between the two that are compared
CHANGE = 0.1
MOVING, STANDING = 0.25, 0.12
SMALL = 0.8  # an outline shorter than this has no reliable sides
GATE = 0.3
MAX_SIZE = 7.0  # anything longer is a wall
MAX_COAST = 4.0
MAX_TRACKS = 16
Mask = NDArray[np.bool_]


@dataclass(eq=False)
class _Track:
    id: int
    history: deque[Outline] = field(default_factory=lambda: deque(maxlen=LAG + 1))
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    box: Pose2D = field(default_factory=Pose2D)  # as of the last outline
    seen_size: tuple[float, float] = (0.0, 0.0)
    size: tuple[float, float] = (0.0, 0.0)
    measured: int = 0
    evidence: int = 0
    confirmed: bool = False
    active_at: float = 0.0  # when it was last measured to move
    changed_at: float = 0.0  # when it last filled or emptied some space
    glimpsed_at: float = 0.0  # when it last had any returns, even ones too mixed up to measure

    @property
    def speed(self) -> float:
        return math.hypot(*self.velocity)

    def box_at(self, time: float) -> Pose2D:
        dx, dy = self.velocity * (time - self.history[-1].time)
        return Pose2D(self.box.x + dx, self.box.y + dy, self.box.yaw)

    def covers(self, points: Floats, time: float, along: float, across: float) -> Mask:
        local = np.abs(to_local(self.box_at(time), points))
        covered: Mask = (local[:, 0] < self.size[0] / 2 + along) & (local[:, 1] < self.size[1] / 2 + across)
        return covered

    def observe(self, outline: Outline, changed: bool) -> None:
        expected = self.box_at(outline.time) if self.confirmed else None
        self.history.append(outline)
        small = outline.span < SMALL and max(self.seen_size) < SMALL
        yaw = self.box.yaw if small or len(outline.points) < 5 else outline.orientation()
        self._measure(yaw, small)
        if self.speed > MOVING:
            course = math.atan2(self.velocity[1], self.velocity[0])
            yaw = course if small else course + math.remainder(yaw - course, math.pi / 2)
        else:
            yaw = self.box.yaw + math.remainder(yaw - self.box.yaw, math.pi / 2)
        self._fit(outline, yaw, expected)
        self.evidence += changed
        self.confirmed |= self.evidence >= 4 and self.measured >= 3 and self.speed > MOVING
        if self.speed > STANDING if self.confirmed else changed:
            self.active_at = outline.time

    def _measure(self, yaw: float, small: bool) -> None:
        before, after = self.history[0], self.history[-1]
        if (elapsed := after.time - before.time) < 0.14:
            return
        self.measured += 1
        weight = max(0.25, 1 / self.measured)
        for axis in _axes(yaw):
            if small:
                whole = all(before.open_ends + after.open_ends)
                shift = float((after.points.mean(axis=0) - before.points.mean(axis=0)) @ axis) if whole else None
            else:
                shift = displacement(before, after, axis)
            if shift is not None:
                self.velocity += weight * (shift / elapsed - self.velocity @ axis) * axis

    def _fit(self, outline: Outline, yaw: float, expected: Pose2D | None) -> None:
        """Puts the box against its best-seen edges, with its hidden depth behind them."""
        axes = _axes(yaw)
        edges = [outline.edges(axis) for axis in axes]
        kept = (
            self.seen_size if self.confirmed and abs(math.remainder(yaw - self.box.yaw, math.pi)) < 0.5 else (0.0, 0.0)
        )
        # Sizes fade, so that a moment's merging with a neighbour is forgotten.
        length, width = (max(high[0] - low[0], size - 0.005) for (low, high), size in zip(edges, kept, strict=True))
        self.seen_size = length, width
        if self.confirmed:  # a side that has not been seen gets a vehicle's proportions
            length, width = max(length, min(2 * width, 2.0) if width > 0.7 else width), max(width, min(length / 2, 1.0))
        self.size = length, width
        centre = np.zeros(2)
        for axis, (low, high), size in zip(axes, edges, self.size, strict=True):
            from_low = low[1] > high[1] if low[1] != high[1] else outline.seen_from @ axis < (low[0] + high[0]) / 2
            middle = low[0] + size / 2 if from_low else high[0] - size / 2
            if expected and low[1] == high[1] == UNSEEN:
                middle = min(max(float(axis @ (expected.x, expected.y)), high[0] - size / 2), low[0] + size / 2)
            centre += axis * middle
        self.box = Pose2D(float(centre[0]), float(centre[1]), yaw)


class Tracker:
    def __init__(self) -> None:
        self._past: deque[tuple[Sweep, Pose2D, Floats]] = deque(maxlen=LAG)
        self._tracks: list[_Track] = []
        self._started = 0

    def update(self, sweep: Sweep, lidar: Pose2D, points: Floats, rays: NDArray[np.intp]) -> Mask:
        """Takes a sweep's returns in the map frame with their rays' numbers, and says which belong to movers."""
        changed = self._changed(sweep, lidar, points)
        self._past.append((sweep, lidar, points))
        moving = np.zeros(len(points), bool)
        if not self._tracks and not changed.any():
            return moving
        gaps = np.hypot(*np.diff(points, axis=0).T) > 0.25 + 0.015 * sweep.ranges[rays[1:]]
        clusters = np.concatenate(([0], np.cumsum(gaps | (np.diff(rays) > 2))))[: len(points)]
        free = np.ones(len(points), bool)

        def claim(track: _Track, own: Mask, measure: bool = True) -> None:
            free[own], is_changed = False, bool(changed[own].any())
            track.glimpsed_at, track.changed_at = sweep.time, sweep.time if is_changed else track.changed_at
            if measure:
                track.observe(_outline(sweep, lidar, points[own], rays[own]), is_changed)
            moving[own] = track.confirmed

        gated = {track: track.covers(points, sweep.time, GATE, GATE) for track in self._tracks}
        claims = sum((own for track, own in gated.items() if track.confirmed), np.zeros(len(points), int))
        for track in sorted(self._tracks, key=lambda track: not track.confirmed):
            own = gated[track] if track.confirmed else gated[track] & free
            attached = np.isin(clusters, clusters[own])
            if track.confirmed:
                # Up against something else, its outline is not its own, so it is carried on its last velocity.
                beside = attached & ~track.covers(points, sweep.time, MAX_SIZE, GATE + 0.15)
                mixed = np.count_nonzero(beside) >= 2 or (claims[own] > 1).any()
                if mixed and own.any() and sweep.time - track.history[-1].time < MAX_COAST:
                    claim(track, own, measure=False)
                    continue
            # More of a known mover may come into view, but only about as wide as it is and not much longer.
            room = (1.0, GATE) if track.confirmed else (MAX_SIZE, MAX_SIZE)
            own = free & (own | (attached & (claims == 0) & track.covers(points, sweep.time, *room)))
            if np.count_nonzero(own) >= 2:
                claim(track, own)
        for cluster in np.unique(clusters[changed & free]):
            own = free & (clusters == cluster)
            if (
                np.count_nonzero(own) >= 2
                and math.hypot(*np.ptp(points[own], axis=0)) < MAX_SIZE
                and len(self._tracks) < MAX_TRACKS
            ):
                self._started += 1
                self._tracks.append(_Track(self._started, active_at=sweep.time, changed_at=sweep.time))
                claim(self._tracks[-1], own)
        self._tracks = [
            track for track in self._tracks if self._lives(track, sweep, lidar) and not self._doubles(track, sweep.time)
        ]
        return moving

    def movers(self, time: float) -> list[Mover]:
        found = []
        for track in self._tracks:
            if track.confirmed:
                box = track.box_at(time)
                # A vehicle goes where it points, and its sides tell that more exactly than its displacement does.
                course = math.atan2(track.velocity[1], track.velocity[0])
                yaw = (
                    box.yaw
                    if track.speed < MOVING or abs(math.remainder(course - box.yaw, math.tau)) < 0.25
                    else course
                )
                found.append(Mover(track.id, Pose2D(float(box.x), float(box.y), yaw), *track.size, track.speed))
        return found

    def _changed(self, sweep: Sweep, lidar: Pose2D, points: Floats) -> Mask:
        if not self._past or not len(points):
            return np.zeros(len(points), bool)
        old_sweep, old_lidar, old_points = self._past[0]
        changed = seen_through(points, old_sweep, old_lidar, CHANGE)
        # Where rays graze a surface, they pass a point by far and yet end right beside it.
        if changed.any() and len(old_points):
            changed[changed] = _distances(old_points, points[changed]).min(axis=0) > CHANGE
        if len(vacated := old_points[seen_through(old_points, sweep, lidar, CHANGE)]):
            apart = _distances(points, vacated[:: len(vacated) // 20 + 1])
            nearest = apart.min(axis=0)
            changed[apart.argmin(axis=0)[(nearest > CHANGE) & (nearest < 1.5)]] = True
        return changed

    def _doubles(self, track: _Track, time: float) -> bool:
        """Whether it is only another piece of an older track."""
        box = track.box_at(time)
        return any(
            other.id < track.id
            and other.confirmed
            and math.dist(other.velocity, track.velocity) < 0.3
            and other.covers(np.array([[box.x, box.y]]), time, track.size[0] / 2, GATE)[0]
            for other in self._tracks
        )

    def _lives(self, track: _Track, sweep: Sweep, lidar: Pose2D) -> bool:
        unseen = sweep.time - track.glimpsed_at
        if not unseen:  # one that has parked becomes an obstacle again
            is_slow = track.history[-1].time - track.active_at > 0.4
            return not is_slow and sweep.time - track.changed_at < 1.5
        if not track.confirmed:
            return unseen < 0.12
        box = track.box_at(sweep.time)
        in_plain_view = seen_through(np.array([[box.x, box.y]]), sweep, lidar, 0.0)[0]
        return unseen < (0.3 if in_plain_view else MAX_COAST)


def trail_of(mover: Mover, points: Floats) -> Mask:
    """Which remembered points the mover may have left before it was known to move."""
    local = to_local(mover.pose, points)
    swept = Footprint(mover.length + mover.speed, mover.width)
    near: Mask = swept.squared_gaps(local[:, 0] + mover.speed / 2, local[:, 1]) < 0.15**2
    return near


def _distances(points: Floats, others: Floats) -> Floats:
    return np.hypot(points[:, :1] - others[:, 0], points[:, 1:] - others[:, 1])


def _outline(sweep: Sweep, lidar: Pose2D, points: Floats, rays: NDArray[np.intp]) -> Outline:
    def is_open(ray: int, beyond: int) -> bool:
        return 0 <= beyond < len(sweep.ranges) and bool(sweep.ranges[beyond] > sweep.ranges[ray] + 0.3)

    ends = is_open(rays[0], rays[0] - 1), is_open(rays[-1], rays[-1] + 1)
    return Outline(sweep.time, points, ends, np.array([lidar.x, lidar.y]))


def _axes(yaw: float) -> tuple[Floats, Floats]:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([cos, sin]), np.array([-sin, cos])
