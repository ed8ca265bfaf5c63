"""Eases a route's sharp corners into one smooth curve, so that the robot need not stop or creep at each.

Points along the route are moved sideways, to where bending, length and nearness to obstacles together cost least.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, advance, wrap
from musher.base.messages.control import Leg
from musher.base.messages.world import Pose2D
from musher.navigation.planning.hazards import COMFORT, end_of, sample

SPACING = 0.145
SHARP_RADIUS = 1.4
RUN_UP = 2.5  # metres before and after a sharp corner that may bend too
LONGEST = 20.0  # metres that are eased at once
ROUNDS = 6
MAX_SHIFT = 0.15  # in one round, since the room on each side is measured before it
ALLOWANCE = 0.04  # beyond the margin
# Beside the squared curvature: the weights of length, and of the squared shortfall in comfort and in margin.
LENGTH_WEIGHT, COMFORT_WEIGHT, MARGIN_WEIGHT = 1.0, 40.0, 3000.0
STEADYING = 0.5
AT_ONCE = 10  # points, which share the obstacles that are near
Places = NDArray[np.complexfloating]


def sharp_stretches(legs: Sequence[Leg], begins_at: float) -> list[tuple[float, float]]:
    """Between which metres of the route it is worth easing, from `begins_at` on."""
    ends = list(accumulate(abs(leg.length) for leg in legs))
    stretches: list[tuple[float, float]] = []
    for leg, end in zip(legs, ends, strict=True):
        if abs(leg.length) >= SHARP_RADIUS * abs(leg.turn) or end < begins_at:
            continue
        first = max(end - abs(leg.length) - RUN_UP, begins_at)
        last = min(end + RUN_UP, ends[-1])
        if stretches and first <= stretches[-1][1]:
            if last - stretches[-1][0] <= LONGEST:
                first = stretches.pop()[0]
            else:
                first = stretches[-1][1]
        stretches.append((first, last))
    return [(first, last) for first, last in stretches if last - first > 6 * SPACING]


def part_of(legs: Sequence[Leg], first: float, last: float) -> list[Leg]:
    """The legs between two distances along a forward route. A turn on the spot belongs to the part that it begins."""
    part = []
    begins = 0.0
    for leg in legs:
        low = max(first - begins, 0.0)
        high = min(last - begins, leg.length)
        if high - low > 1e-9:
            curvature = leg.turn / leg.length
            part.append(Leg(advance(leg.start, low, curvature * low), high - low, curvature * (high - low)))
        elif not leg.length and first <= begins < last:
            part.append(leg)
        begins += leg.length
    return part


def eased(footprint: Footprint, margin: float, legs: Sequence[Leg], points: Floats, *, ends_freely: bool) -> list[Leg]:
    """Short arcs from the first leg's pose to the last one's end. The caller must check that they are clear."""
    start = legs[0].start
    end = end_of(legs[-1])
    way = np.concatenate([sample(leg)[:, :2] for leg in legs]) @ (1, 1j)
    obstacles = points @ (1, 1j)
    for _ in range(ROUNDS):
        way = _evenly_spaced(way, start, None if ends_freely else end)
        held = (2, 1 if ends_freely else 2)
        way = _relaxed(footprint, margin, way, obstacles, held)
    return _as_legs(_evenly_spaced(way, start, None if ends_freely else end))


def _evenly_spaced(way: Places, start: Pose2D, end: Pose2D | None) -> Places:
    """Its first step is along the heading at the start, and its last along that at the end."""
    along = np.concatenate(([0.0], np.abs(np.diff(way)).cumsum()))
    steps = math.ceil(along[-1] / SPACING)
    spaced: Places = np.interp(np.linspace(0.0, along[-1], steps + 1), along, way)
    step = along[-1] / steps
    spaced[1] = spaced[0] + step * np.exp(1j * start.yaw)
    if end:
        spaced[-2] = spaced[-1] - step * np.exp(1j * end.yaw)
    return spaced


def _relaxed(footprint: Footprint, margin: float, way: Places, obstacles: Places, held: tuple[int, int]) -> Places:
    """One round of least squares. So many points are `held` at each end."""
    headings = np.exp(1j * np.angle(np.gradient(way)))
    normals = 1j * headings
    rooms = [
        _room_beside(footprint, way[first : first + AT_ONCE], headings[first : first + AT_ONCE], obstacles)
        for first in range(0, len(way), AT_ONCE)
    ]
    left, right = np.concatenate(rooms, axis=1)
    stiffness = _stiffness(len(way))
    matrix = stiffness * np.outer(normals.conj(), normals).real + STEADYING * np.eye(len(way))
    pull = -(normals.conj() * (stiffness @ (way - way[0]))).real
    free = slice(held[0], len(way) - held[1])
    shifts = np.zeros(len(way))
    pressed = np.zeros((4, len(way)), bool)
    wanted = np.array([COMFORT, margin + ALLOWANCE])[:, None]
    limits = np.concatenate((left - wanted, wanted - right))  # the shifts beyond which each spring pushes back
    signs = np.array([1, 1, -1, -1])[:, None]
    springs = SPACING * np.array([COMFORT_WEIGHT, MARGIN_WEIGHT] * 2)[:, None]
    for _ in range(3):
        pressed |= signs * (shifts - limits) > 0
        stiffened = matrix + np.diag((springs * pressed).sum(axis=0))
        pushed = pull + (springs * pressed * limits).sum(axis=0)
        shifts[free] = np.linalg.solve(stiffened[free, free], pushed[free])
    moved: Places = way + normals * shifts * min(1.0, MAX_SHIFT / max(np.abs(shifts).max(), 1e-9))
    return moved


@lru_cache(maxsize=16)
def _stiffness(count: int) -> Floats:
    """The cost of bending and of length, as a quadratic form in so many points."""
    steps = np.diff(np.eye(count), axis=0)
    bends = np.diff(steps, axis=0)
    stiffness: Floats = bends.T @ bends / SPACING**3 + steps.T @ steps * LENGTH_WEIGHT / SPACING / 2
    return stiffness


def _room_beside(footprint: Footprint, way: Places, headings: Places, obstacles: Places) -> tuple[Floats, Floats]:
    """To the left and to the right of the footprint at each point. What lies beyond its ends counts less and less."""
    reach = footprint.radius + COMFORT + MAX_SHIFT + AT_ONCE * SPACING / 2
    near = obstacles[np.abs(obstacles - way[len(way) // 2]) < reach]
    local = (near - way[:, None]) * headings.conj()[:, None]
    beyond = np.maximum(np.maximum(local.real - footprint.front, -local.real - footprint.back), 0.0)
    gaps = np.abs(local.imag) + 8 * beyond**2
    is_left = local.imag > 0
    return (
        gaps.min(axis=1, where=is_left, initial=10.0) - footprint.left,
        gaps.min(axis=1, where=~is_left, initial=10.0) - footprint.right,
    )


def _as_legs(way: Places) -> list[Leg]:
    """An arc from the middle of each step to that of the next, with half a step straight at each end."""
    steps = np.diff(way)
    lengths = np.abs(steps).tolist()
    middles = way[:-1] + steps / 2
    poses = [Pose2D(at.real, at.imag, yaw) for at, yaw in zip(middles.tolist(), np.angle(steps).tolist(), strict=True)]
    legs = [Leg(advance(poses[0], -lengths[0] / 2, 0.0), lengths[0] / 2, 0.0)]
    for pose, onward, chord in zip(poses, poses[1:], np.abs(np.diff(middles)).tolist(), strict=False):
        turn = wrap(onward.yaw - pose.yaw)
        legs.append(Leg(pose, chord / float(np.sinc(turn / math.tau)), turn))
    return [*legs, Leg(poses[-1], lengths[-1] / 2, 0.0)]
