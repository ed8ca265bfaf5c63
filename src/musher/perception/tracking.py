"""Finds what moves, from the lidar alone.

A return in space that was empty a moment ago, or beside space that has just emptied, starts a track.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, to_local, to_parent
from musher.base.messages.world import Mover, Pose2D
from musher.perception.object_outline import Outline
from musher.perception.obstacle_map import ObstacleMap, seen_through
from musher.perception.sweep_alignment import realigned
from musher.perception.track import LAG, MOVING, Mask, Track
from musher.sensing.sweep import Sweep

PERIOD = 0.05  # the lags are in sweeps of this period
ENCLOSED = 1.6  # radians of returns, and half of the view: more than one mover is likely to fill
SHORT_LAG = 3  # shows a quick mover soon after it has come out from behind something
LONG_LAG = 26  # every fourth sweep is compared with one this old, which shows what only creeps
CHANGE = 0.1
SKIM = 0.04
GATE = 0.3
MAX_SIZE = 7.0  # anything longer is a wall
MAX_COAST = 4.0
HIDDEN = 0.3
MAX_TRACKS = 40
PERSON = 0.75  # the most across, corner to corner
LEAST_RETURNS = 3  # of each person in a group


@dataclass(frozen=True, eq=False)
class _PastSweep:
    sweep: Sweep
    lidar: Pose2D
    points: Floats


class Tracker:
    """Follows the movers in one source's sweeps. It numbers its tracks from `ids`."""

    def __init__(self, ids: Iterator[int]) -> None:
        self._past: deque[_PastSweep] = deque(maxlen=LONG_LAG)
        self._tracks: list[Track] = []
        self._ids = ids
        self._sweeps = 0
        self._pace = 1  # the lidar's period, in PERIODs

    def update(self, sweep: Sweep, lidar: Pose2D, points: Floats, rays: NDArray[np.intp], known: ObstacleMap) -> Mask:
        """Takes a sweep's returns in the map frame with their rays' numbers, and says which belong to movers."""
        self._sweeps += 1
        if len(self._past) > 2:
            times = [self._past[index].sweep.time for index in (-3, -2, -1)]
            self._pace = max(round(float(np.diff([*times, sweep.time]).min()) / PERIOD), 1)
        lately = self._sweeps % 4 > 0
        if lately:
            changed = self._changed(sweep, lidar, points, LAG) | self._changed(sweep, lidar, points, SHORT_LAG)
        else:
            changed = self._changed(sweep, lidar, points, LONG_LAG)
        self._past.append(_PastSweep(sweep, lidar, points))
        moving = np.zeros(len(points), bool)
        if self._tracks or changed.any():
            for track in self._tracks:
                if track.confirmed:  # a side that slides along looks still
                    moving |= track.covers(points, sweep.time, 1.0, 0.05)
            # Without what has long stood still, or someone who passes a wall would be merged with it.
            loose = moving | ~known.has_long_held(points, sweep.time)
            moving[loose] |= self._follow(sweep, lidar, points[loose], rays[loose], changed[loose], lately)
        return moving

    def _follow(
        self, sweep: Sweep, lidar: Pose2D, points: Floats, rays: NDArray[np.intp], changed: Mask, lately: bool
    ) -> Mask:
        moving = np.zeros(len(points), bool)
        clusters = _clusters(points, rays, sweep.ranges[rays])
        free = np.ones(len(points), bool)

        def claim(track: Track, own: Mask, measure: bool = True) -> None:
            free[own] = False
            is_changed = bool(changed[own].any())
            if is_changed or sweep.time - track.glimpsed_at > HIDDEN:  # hidden, it could show no change
                track.changed_at = sweep.time
            track.glimpsed_at = sweep.time
            if measure:
                track.observe(_outline(sweep, lidar, points[own], rays[own]), is_changed, lately)
            moving[own] = track.confirmed

        gated = {track: _gated(track, points, clusters, sweep.time) for track in self._tracks}
        claims = sum((own for track, own in gated.items() if track.confirmed), np.zeros(len(points), int))
        for track in sorted(self._tracks, key=lambda track: not track.confirmed):
            if track.confirmed:
                own = gated[track]
            else:
                own = gated[track] & free
            attached = np.isin(clusters, clusters[own])
            if track.confirmed:
                # Up against something else, its outline is not its own, so it is carried on its last velocity.
                beside = attached & ~track.covers(points, sweep.time, MAX_SIZE, GATE + 0.15)
                mixed = np.count_nonzero(beside) >= 2 or (claims[own] > 1).any()
                may_coast = sweep.time - track.history[-1].time < MAX_COAST
                too_wide = track.is_too_wide(points[own])
                if (mixed or too_wide) and may_coast and own.any():
                    claim(track, own, measure=False)
                if too_wide or (mixed and may_coast):
                    continue
            # More of a known mover may come into view, but only about as wide as it is and not much longer.
            if track.confirmed:
                room = (1.0, GATE)
            else:
                room = (MAX_SIZE, MAX_SIZE)
            own = free & (own | (attached & (claims == 0) & track.covers(points, sweep.time, *room)))
            people = _people_among(track, points, clusters, own)
            if people and _has_a_shadow_across(sweep, rays[own]):
                people = []
            if people and max(track.seen_size) < PERSON:  # it is one of them, and has come near the others
                own, people = _nearest(people, points, track.box_at(sweep.time)), []
            for person in people:
                self._tracks.append(track.part(next(self._ids)))
                claim(self._tracks[-1], person)
            if people:
                self._tracks.remove(track)
            elif np.count_nonzero(own) >= 2:
                claim(track, own)
        for cluster in np.unique(clusters[changed & free]):
            own = free & (clusters == cluster)
            if np.count_nonzero(own) >= 2 and _span(points[own]) < MAX_SIZE and len(self._tracks) < MAX_TRACKS:
                history: deque[Outline] = deque(maxlen=self._in_sweeps(LAG) + 1)
                self._tracks.append(Track(next(self._ids), history, active_at=sweep.time, changed_at=sweep.time))
                claim(self._tracks[-1], own)
        self._tracks = [
            track for track in self._tracks if self._lives(track, sweep, lidar) and not self._doubles(track, sweep.time)
        ]
        return moving

    def movers(self, time: float) -> list[Mover]:
        """The confirmed tracks, where they should be by then."""
        found = []
        for track in self._tracks:
            if track.confirmed:
                box = track.box_at(time)
                # A vehicle goes where it points, and its sides tell that more exactly than its displacement does.
                course = math.atan2(track.velocity[1], track.velocity[0])
                yaw = course
                if track.speed < MOVING or abs(math.remainder(course - box.yaw, math.tau)) < 0.25:
                    yaw = box.yaw
                found.append(Mover(track.id, Pose2D(float(box.x), float(box.y), yaw), *track.size, track.speed))
        return found

    def _in_sweeps(self, lag: int) -> int:
        """How many of this lidar's sweeps take as long as `lag` at PERIOD."""
        return max(round(lag / self._pace), 1)

    def _changed(self, sweep: Sweep, lidar: Pose2D, points: Floats, lag: int) -> Mask:
        """The returns that show a change since an earlier sweep."""
        if not self._past or not len(points):
            return np.zeros(len(points), bool)
        old = self._past[-min(self._in_sweeps(lag), len(self._past))]
        changed = _changed_since(old, sweep, lidar, points)
        if len(points) <= max(len(sweep.ranges) / 2, ENCLOSED / sweep.increment):
            return changed
        # Among walls, a pose that is a degree out makes them all seem to move. There the walls can correct it.
        changed = _without_strays(changed, points)
        if changed.any():
            better = realigned(old.lidar, old.points, lidar, points)
            if better:
                old = _PastSweep(old.sweep, better, to_parent(better, to_local(old.lidar, old.points)))
                changed = _without_strays(changed & _changed_since(old, sweep, lidar, points), points)
        return changed

    def _doubles(self, track: Track, time: float) -> bool:
        """Whether it is only another piece of an older track."""
        box = track.box_at(time)
        return any(
            other.id < track.id
            and other.confirmed
            and math.dist(other.velocity, track.velocity) < 0.3
            and other.covers(np.array([[box.x, box.y]]), time, track.size[0] / 2, GATE)[0]
            for other in self._tracks
        )

    def _lives(self, track: Track, sweep: Sweep, lidar: Pose2D) -> bool:
        if track.confirmed and track.history[-1].time < sweep.time:
            if seen_through(track.spine(sweep.time), sweep, lidar, 0.3).any():
                track.refuted = track.refuted + 1
            else:
                track.refuted = 0
            if track.refuted >= 3:  # it has turned, and a fresh track will learn its new course sooner
                return False
        else:
            track.refuted = 0
        unseen = sweep.time - track.glimpsed_at
        if not unseen:  # one that has parked becomes an obstacle again
            is_slow = track.history[-1].time - track.active_at > 0.4
            return not is_slow and sweep.time - track.changed_at < 1.5
        if track.confirmed:
            return unseen < MAX_COAST
        return unseen < 0.12


def _changed_since(old: _PastSweep, sweep: Sweep, lidar: Pose2D, points: Floats) -> Mask:
    changed = _well_inside_free_space(points, old.sweep, old.lidar)
    # Where rays graze a surface, they pass a point by far and yet end right beside it.
    if changed.any() and len(old.points):
        changed[changed] = _distances(old.points, points[changed]).min(axis=0) > CHANGE
    vacated = old.points[_well_inside_free_space(old.points, sweep, lidar)]
    if len(vacated):
        apart = _distances(points, vacated[:: len(vacated) // 20 + 1])
        nearest = apart.min(axis=0)
        changed[apart.argmin(axis=0)[(nearest > CHANGE) & (nearest < 1.5)]] = True
    return changed


def _without_strays(changed: Mask, points: Floats) -> Mask:
    """Chair legs, and rays that graze an edge, give single returns that come and go as the lidar moves."""
    found = np.flatnonzero(changed)
    pairs = np.hypot(*np.diff(points[found], axis=0).T) < GATE
    kept = np.zeros(len(changed), bool)
    kept[found[:-1][pairs]] = True
    kept[found[1:][pairs]] = True
    return kept


def trail_of(mover: Mover, points: Floats) -> Mask:
    """Which remembered points the mover may have left before it was known to move."""
    local = to_local(mover.pose, points)
    swept = Footprint(mover.length + mover.speed, mover.width)
    near: Mask = swept.squared_gaps(local[:, 0] + mover.speed / 2, local[:, 1]) < 0.15**2
    return near


def _clusters(points: Floats, rays: NDArray[np.intp], ranges: Floats) -> NDArray[np.intp]:
    """A number for each return. Those on a grazed surface lie far apart too, but evenly so."""
    steps = np.hypot(*np.diff(points, axis=0).T)
    spread = 0.015 * ranges[1:]
    beside = np.maximum(np.append(steps[1:], 0.0), np.append(0.0, steps[:-1]))[: len(steps)]
    apart = (steps > 0.25 + spread) | ((steps > 0.06 + spread) & (steps > 2.5 * beside)) | (np.diff(rays) > 2)
    return np.concatenate(([0], np.cumsum(apart)))[: len(points)]


def _gated(track: Track, points: Floats, clusters: NDArray[np.intp], time: float) -> Mask:
    """The returns near it, less those of something that it is only passing."""
    near = track.covers(points, time, GATE, GATE)
    own = track.covers(points, time, GATE / 2, GATE / 3)
    if np.count_nonzero(own) >= 2:
        return near & np.isin(clusters, clusters[own])
    return near


def _people_among(track: Track, points: Floats, clusters: NDArray[np.intp], own: Mask) -> list[Mask]:
    """People who walked close enough to be taken for one thing, if its returns now show them apart."""
    numbers, counts = np.unique(clusters[own], return_counts=True)
    if len(numbers) < 2 or _span(points[own]) < PERSON + 0.15:
        if len(numbers) == 1:
            track.longest_face = max(track.longest_face, _span(points[own]))
        return []
    pieces = [own & (clusters == number) for number in numbers[counts >= LEAST_RETURNS]]
    spans = [_span(points[piece]) for piece in pieces]
    if len(pieces) < 2 or max(spans) > 2 * PERSON or min(spans) > PERSON or track.longest_face > 2 * PERSON:
        return []
    return pieces


def _nearest(pieces: list[Mask], points: Floats, to: Pose2D) -> Mask:
    return min(pieces, key=lambda piece: math.dist(points[piece].mean(axis=0), (to.x, to.y)))


def _has_a_shadow_across(sweep: Sweep, rays: NDArray[np.intp]) -> bool:
    """Whether something nearer hides the middle of what these rays meet, which then only seems to be in pieces."""
    return bool((sweep.ranges[rays[0] : rays[-1]] < sweep.ranges[rays].min() - GATE).any())


def _span(points: Floats) -> float:
    return math.hypot(*np.ptp(points, axis=0))


def _well_inside_free_space(points: Floats, sweep: Sweep, lidar: Pose2D) -> Mask:
    """Rays skim past a face that is edge-on, so the space to either side of a point must be free too."""
    free = seen_through(points, sweep, lidar, CHANGE)
    if free.any():
        outward = points[free] - (lidar.x, lidar.y)
        aside = outward[:, ::-1] * (-SKIM, SKIM) / np.hypot(outward[:, :1], outward[:, 1:])
        left, right = (seen_through(points[free] + side * aside, sweep, lidar, CHANGE) for side in (1, -1))
        free[free] = left & right
    return free


def _distances(points: Floats, others: Floats) -> Floats:
    return np.hypot(points[:, :1] - others[:, 0], points[:, 1:] - others[:, 1])


def _outline(sweep: Sweep, lidar: Pose2D, points: Floats, rays: NDArray[np.intp]) -> Outline:
    def is_open(ray: int, beyond: int) -> bool:
        return 0 <= beyond < len(sweep.ranges) and bool(sweep.ranges[beyond] > sweep.ranges[ray] + 0.3)

    ends = is_open(rays[0], rays[0] - 1), is_open(rays[-1], rays[-1] + 1)
    return Outline(sweep.time, points, ends, np.array([lidar.x, lidar.y]))
