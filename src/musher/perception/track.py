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
from musher.perception.object_outline import UNSEEN, Outline, displacement

LAG = 8  # sweeps between the two that are compared
MOVING, CREEPING, STANDING = 0.25, 0.12, 0.07
SMALL, FEW = 0.8, 20  # an outline that is shorter than this, with fewer points, has no reliable sides
SETTLED = 30  # measurements after which its width is known
WIDEST_CAR = 1.7  # for one that has shown only its side
Mask = NDArray[np.bool_]


@dataclass(eq=False)
class Track:
    id: int
    history: deque[Outline] = field(default_factory=lambda: deque(maxlen=LAG + 1))
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    box: Pose2D = field(default_factory=Pose2D)  # as of the last outline
    seen_size: tuple[float, float] = (0.0, 0.0)
    size: tuple[float, float] = (0.0, 0.0)
    widest: float = math.inf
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
        return math.hypot(*self.velocity)

    def box_at(self, time: float) -> Pose2D:
        dx, dy = self.velocity * (time - self.history[-1].time)
        return Pose2D(self.box.x + dx, self.box.y + dy, self.box.yaw)

    def covers(self, points: Floats, time: float, along: float, across: float) -> Mask:
        local = np.abs(to_local(self.box_at(time), points))
        covered: Mask = (local[:, 0] < self.size[0] / 2 + along) & (local[:, 1] < self.size[1] / 2 + across)
        return covered

    def spine(self, time: float) -> Floats:
        """Points that are certainly inside it, if it is where it is expected."""
        return to_parent(self.box_at(time), np.array([[-0.3, 0.0], [0.0, 0.0], [0.3, 0.0]]) * self.seen_size[0])

    def is_too_wide(self, points: Floats) -> bool:
        return bool(self.measured > SETTLED and len(points) and np.ptp(to_local(self.box, points)[:, 1]) > self.widest)

    def observe(self, outline: Outline, changed: bool, lately: bool) -> None:
        """`changed`: it has filled or emptied some space; `lately`: within the last LAG sweeps."""
        expected = self.box_at(outline.time) if self.confirmed else None
        self.history.append(outline)
        small = outline.span < SMALL and max(self.seen_size) < SMALL and len(outline.points) < FEW
        yaw = self.box.yaw if small or len(outline.points) < 5 else outline.orientation()
        self._measure(yaw, small)
        if self.speed > (CREEPING if self.confirmed or self.measured > SETTLED else MOVING):
            course = math.atan2(self.velocity[1], self.velocity[0])
            yaw = course if small else course + math.remainder(yaw - course, math.pi / 2)
        else:
            yaw = self.box.yaw + math.remainder(yaw - self.box.yaw, math.pi / 2)
        self._fit(outline, yaw, expected)
        self.evidence += changed
        if self.measured <= SETTLED or (self.widest == WIDEST_CAR and self.seen_size[1] > 0.7):
            side_only = self.size[0] > SMALL and self.seen_size[1] < 0.5
            self.widest = WIDEST_CAR if side_only else self.size[1] + 0.35
        quick = lately and self.evidence >= 4 and self.measured >= 3 and self.speed > MOVING
        # Something that has merely appeared stops showing change before a creeping thing would be believed.
        self.confirmed |= changed and (quick or (self.measured > SETTLED + 10 and self.speed > CREEPING))
        if self.speed > STANDING if self.confirmed else changed:
            self.active_at = outline.time

    def _measure(self, yaw: float, small: bool) -> None:
        before, after = self.history[0], self.history[-1]
        if (elapsed := after.time - before.time) < 0.14:
            return
        self.measured += 1
        shifts = []
        for axis in _axes(yaw):
            if small:
                whole = all(before.open_ends + after.open_ends)
                shift = float((after.points.mean(axis=0) - before.points.mean(axis=0)) @ axis) if whole else None
            else:
                shift = displacement(before, after, axis)
            shifts += [] if shift is None else [(shift, axis)]
        self.clocked += bool(shifts)
        for shift, axis in shifts:
            self.velocity += max(0.25, 1 / self.clocked) * (shift / elapsed - self.velocity @ axis) * axis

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


def _axes(yaw: float) -> tuple[Floats, Floats]:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([cos, sin]), np.array([-sin, cos])
