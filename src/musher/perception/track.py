"""One moving thing, as a box with a velocity.

The velocity comes from the edges of its outline, since the middle of what is seen shifts with the point of view.
"""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, to_local, to_parent
from musher.base.messages.world import Pose2D
from musher.perception.object_outline import Outline, Seen, displacement

LAG = 8  # sweeps between the two that are compared, at 20 Hz
MOVING, CREEPING, STANDING = 0.25, 0.12, 0.07
SMALL, FEW = 0.8, 20  # an outline that is shorter than this, with fewer points, has no reliable sides
SAME_SPAN = 0.08
SETTLED = 30  # measurements after which its width is known
WIDEST_CAR = 1.7  # for one that has shown only its side
Mask = NDArray[np.bool_]


@dataclass(eq=False)
class Track:
    """Something that may be moving. It counts as a mover once it is `confirmed`."""

    id: int
    history: deque[Outline]  # its oldest and newest outlines are compared
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    box: Pose2D = field(default_factory=Pose2D)  # as of the last outline
    seen_size: tuple[float, float] = (0.0, 0.0)
    size: tuple[float, float] = (0.0, 0.0)
    widest: float = math.inf
    longest_face: float = 0.0  # that it has shown without a gap
    measured: int = 0
    clocked: int = 0  # those of the measurements that gave a speed; half hidden, it may give none
    evidence: int = 0
    refuted: int = 0  # sweeps in a row that have seen through where it should be
    confirmed: bool = False
    active_at: float = 0.0  # when it was last measured to move
    changed_at: float = 0.0  # when it last filled or emptied some space
    glimpsed_at: float = 0.0  # when it last had any returns, even ones too mixed up to measure

    @property
    def speed(self) -> float:
        """Whichever way it goes."""
        return math.hypot(*self.velocity)

    def part(self, number: int) -> "Track":
        """A new track for one part of it, which is taken to move as the whole did until it has been measured."""
        part = Track(number, deque(maxlen=self.history.maxlen), self.velocity.copy(), self.box)
        part.clocked = min(self.clocked, 1)
        part.confirmed = self.confirmed
        part.evidence = self.evidence
        part.active_at = self.active_at
        part.changed_at = self.changed_at
        return part

    def box_at(self, time: float) -> Pose2D:
        """Where its box should be by then."""
        dx, dy = self.velocity * (time - self.history[-1].time)
        return Pose2D(self.box.x + dx, self.box.y + dy, self.box.yaw)

    def covers(self, points: Floats, time: float, along: float, across: float) -> Mask:
        """Which points lie in its box at that time, with this much room along and across it."""
        local = np.abs(to_local(self.box_at(time), points))
        covered: Mask = (local[:, 0] < self.size[0] / 2 + along) & (local[:, 1] < self.size[1] / 2 + across)
        return covered

    def spine(self, time: float) -> Floats:
        """Points that are certainly inside it, if it is where it is expected."""
        return to_parent(self.box_at(time), np.array([[-0.3, 0.0], [0.0, 0.0], [0.3, 0.0]]) * self.seen_size[0])

    def is_too_wide(self, points: Floats) -> bool:
        """Whether these points spread wider than it is known to be."""
        return bool(self.measured > SETTLED and len(points) and np.ptp(to_local(self.box, points)[:, 1]) > self.widest)

    def observe(self, outline: Outline, changed: bool, lately: bool) -> None:
        """`changed`: it has filled or emptied some space; `lately`: within the last LAG sweeps."""
        if self.confirmed and self.history:
            expected = self.box_at(outline.time)
        else:
            expected = None
        self.history.append(outline)
        small = outline.span < SMALL and max(self.seen_size) < SMALL and len(outline.points) < FEW
        if small or len(outline.points) < 5:
            yaw = self.box.yaw
        else:
            yaw = outline.orientation()
        self._measure(yaw, small)
        if self.confirmed or self.measured > SETTLED:
            least_speed = CREEPING
        else:
            least_speed = MOVING
        if self.speed > least_speed:
            course = math.atan2(self.velocity[1], self.velocity[0])
            if small:
                yaw = course
            else:
                yaw = course + math.remainder(yaw - course, math.pi / 2)
        else:
            yaw = self.box.yaw + math.remainder(yaw - self.box.yaw, math.pi / 2)
        self._fit(outline, yaw, expected)
        if changed:
            self.evidence += 1
        if self.measured <= SETTLED or (self.widest == WIDEST_CAR and self.seen_size[1] > 0.7):
            side_only = self.size[0] > SMALL and self.seen_size[1] < 0.5
            if side_only:
                self.widest = WIDEST_CAR
            elif max(self.size) < SMALL:  # which of its sides lies across may not be known yet
                self.widest = max(self.size) + 0.35
            else:
                self.widest = self.size[1] + 0.35
        quick = lately and self.evidence >= 4 and self.measured >= 3 and self.speed > MOVING
        # Something that has merely appeared stops showing change before a creeping thing would be believed.
        self.confirmed |= changed and (quick or (self.measured > SETTLED + 10 and self.speed > CREEPING))
        if self.confirmed:
            is_active = self.speed > STANDING
        else:
            is_active = changed
        if is_active:
            self.active_at = outline.time

    def _measure(self, yaw: float, small: bool) -> None:
        before = self.history[0]
        after = self.history[-1]
        elapsed = after.time - before.time
        if elapsed < 0.14:
            return
        self.measured += 1
        shifts = []
        for axis in _axes(yaw):
            if small:
                shift = _shift_of_middle(before, after, axis)
            else:
                shift = displacement(before, after, axis)
            if shift is not None:
                shifts.append((shift, axis))
        if shifts:
            self.clocked += 1
        for shift, axis in shifts:
            self.velocity += max(0.25, 1 / self.clocked) * (shift / elapsed - self.velocity @ axis) * axis

    def _fit(self, outline: Outline, yaw: float, expected: Pose2D | None) -> None:
        """Puts the box against its best-seen edges, with its hidden depth behind them."""
        axes = _axes(yaw)
        edges = [outline.edges(axis) for axis in axes]
        kept = (0.0, 0.0)
        if self.confirmed and abs(math.remainder(yaw - self.box.yaw, math.pi)) < 0.5:
            kept = self.seen_size
        # Sizes fade, so that a moment's merging with a neighbour is forgotten.
        length, width = (max(high.at - low.at, size - 0.005) for (low, high), size in zip(edges, kept, strict=True))
        self.seen_size = length, width
        if self.confirmed:  # a side that has not been seen gets a vehicle's proportions
            if width > 0.7:
                least_length = min(2 * width, 2.0)
            else:
                least_length = width
            least_width = min(length / 2, 1.0)
            length = max(length, least_length)
            width = max(width, least_width)
        self.size = length, width
        centre = np.zeros(2)
        for axis, (low, high), size in zip(axes, edges, self.size, strict=True):
            if low.seen != high.seen:
                from_low = low.seen > high.seen
            else:
                from_low = float(outline.seen_from @ axis) < (low.at + high.at) / 2
            if from_low:
                middle = low.at + size / 2
            else:
                middle = high.at - size / 2
            if expected and low.seen == high.seen == Seen.NOT:
                middle = min(max(float(axis @ (expected.x, expected.y)), high.at - size / 2), low.at + size / 2)
            centre += axis * middle
        self.box = Pose2D(float(centre[0]), float(centre[1]), yaw)


def _shift_of_middle(before: Outline, after: Outline, axis: Floats) -> float | None:
    """How far a small object moved along an axis, if both sweeps saw all of it, or as much from the same end."""
    shows_ends = [then and now for then, now in zip(before.open_ends, after.open_ends, strict=True)]
    if not (all(shows_ends) or (any(shows_ends) and abs(after.span - before.span) < SAME_SPAN)):
        return None
    return float((after.points.mean(axis=0) - before.points.mean(axis=0)) @ axis)


def _axes(yaw: float) -> tuple[Floats, Floats]:
    cos = math.cos(yaw)
    sin = math.sin(yaw)
    return np.array([cos, sin]), np.array([-sin, cos])
