"""What the footprint must keep clear of in one slice, as points in the robot's frame."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from musher.base.footprint import Footprint
from musher.base.geometry import Floats, relative, to_local, to_parent
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Rule
from musher.base.messages.reasons import Reason, because
from musher.base.messages.world import Pose2D
from musher.safety.envelope import SPEED
from musher.safety.seen_walls import confirmed
from musher.sensing.localisation import Reading
from musher.sensing.sweep import Mask, Sweep
from musher.site.keepout import EDGE_SPACING, Keepout

SCAN_MARGIN = 0.05
MODEL_MARGIN = 0.03  # for the gaps between sampled poses and edge points, and a base that differs from its profile
CELL = 0.5
FILL = np.linspace(0.0, 1.0, 21)[1:-1]  # shares of the way from one point of an edge to the next


class Objector(Protocol):
    """Anything that may forbid a path of the envelope."""

    @property
    def rule(self) -> Rule:
        """The one that it stands for."""

    def objects_to(self, path: Floats) -> bool:
        """Whether the robot must not take this path."""

    def objection(self, path: Floats) -> Reason:
        """Why not."""


@dataclass(frozen=True, eq=False)
class Hazard:
    """Points that the footprint must stay `margin` away from, and the rule that says so."""

    rule: Rule
    footprint: Footprint
    points: Floats
    margin: float
    reason_for: Callable[[int], Reason]  # by the index of the point that the robot would come too near
    pose_error: float = 0.0  # how far the points may be misplaced, if they come from the map

    @cached_property
    def clearance(self) -> float:
        """From the footprint, as it stands, to the nearest point."""
        return math.sqrt(self.footprint.squared_gaps(self.points[:, 0], self.points[:, 1]).min())

    def objects_to(self, path: Floats) -> bool:
        """Whether any pose of the path brings the footprint too near."""
        path = path[:, :SPEED]
        # A robot that is already within the margin may still move, as long as it gets no closer.
        if self.clearance > 1e-6:
            least = min(self.margin, self.clearance - 1e-6)
        else:
            least = self.margin
        # No part of the footprint has moved further than this, which clears most poses at once.
        moved = np.abs(path) @ (1.0, 1.0, self.footprint.radius)
        path = path[moved > self.clearance - least]
        if not len(path):
            return False
        return bool(self.footprint.clearances(path, self._within_reach(path), 2 * self.margin).min() < least)

    def objection(self, path: Floats) -> Reason:
        """Which point this path comes nearest to."""
        path = path[:, :SPEED]
        worst = path[self.footprint.clearances(path, self._within_reach(path)).argmin()]
        local = to_local(Pose2D(*worst), self.points)
        nearest = int(self.footprint.squared_gaps(local[:, 0], local[:, 1]).argmin())
        return self.reason_for(nearest)

    def _within_reach(self, poses: Floats) -> Floats:
        """A cheap first cut: the points in a box round all that the footprint sweeps."""
        radius = self.footprint.radius
        cover = self.footprint.cover
        back, right, least_yaw = poses.min(axis=0).tolist()
        front, left, most_yaw = poses.max(axis=0).tolist()
        swing = max(-least_yaw, most_yaw)
        along = min(radius, (cover.length + cover.width * swing) / 2) + self.margin
        across = min(radius, (cover.width + cover.length * swing) / 2) + self.margin
        x, y = self.points.T
        near: Floats = self.points[
            (x > back - along) & (x < front + along) & (y > right - across) & (y < left + across)
        ]
        return near


def margin_for(reading: Reading, reach: float) -> float:
    """How far to keep from a place on the map that is up to `reach` away, given how wrong the pose may be."""
    return reading.error + reading.yaw_error * reach + MODEL_MARGIN


def filled_in(points: Floats, footprint: Footprint, margin: float) -> Floats:
    """An edge's points in the robot's frame, and if the nearest is within the margin, many more round that one.

    A robot that leaves an edge on a curve swings its tail towards each single point, though never towards the edge.
    """
    gaps = footprint.squared_gaps(points[:, 0], points[:, 1], margin)
    nearest = int(gaps.argmin())
    if gaps[nearest] >= margin**2:
        return points
    run = points[max(nearest - 2, 0) : nearest + 3]
    steps = np.diff(run, axis=0)
    joined = np.hypot(*steps.T) < 1.01 * EDGE_SPACING
    between = run[:-1][joined] + FILL[:, None, None] * steps[joined]
    return np.concatenate((points, between.reshape(-1, 2)))


@dataclass(frozen=True, eq=False)
class _Points:
    """Along the site's edges, in the map frame."""

    points: Floats
    owners: NDArray[np.intp]
    of_walls: Mask


class Edges:
    """The site's edges near the robot. They are looked up once for each small cell that it visits."""

    def __init__(self, keepout: Keepout, footprint: Footprint) -> None:
        self.keepout = keepout
        self._footprint = footprint
        self._around = lru_cache(maxsize=8)(self._look_up)

    def hazards(
        self, reading: Reading, reach: float, ignored: Sequence[int], views: Sequence[tuple[Sweep, Pose2D]]
    ) -> list[Hazard | None]:
        """The edges within reach, but for those of the `ignored` parts, which the robot is creeping out of.

        `views` are the latest sweeps, each with the robot's pose when it was taken. A wall that they confirm gets no
        margin for the pose's error, since its returns are a hazard of their own.
        """
        pose = reading.pose
        margin = margin_for(reading, reach)
        edges = self._around(round(pose.x / CELL), round(pose.y / CELL), math.ceil((reach + margin) / CELL))
        near = np.abs(edges.points.view(np.complex128)[:, 0] - complex(pose.x, pose.y)) < reach + margin
        if ignored:
            near &= ~np.isin(edges.owners, ignored)
        seen = near & edges.of_walls
        if seen.any():
            seen[seen] = confirmed(edges.points[seen], views, reach + margin, margin)
        return [
            self._hazard(edges, near & ~seen, pose, margin, reading.error),
            self._hazard(edges, seen, pose, MODEL_MARGIN, 0.0),
        ]

    def _hazard(self, edges: _Points, which: Mask, pose: Pose2D, margin: float, error: float) -> Hazard | None:
        if not which.any():
            return None
        points = to_local(pose, edges.points[which])

        def reason_for(index: int) -> Reason:
            if index >= len(points):  # one of those that were filled in, beside the nearest
                index = int(self._footprint.squared_gaps(points[:, 0], points[:, 1]).argmin())
            return because(Cause.TOO_NEAR_GROUND, self.keepout.parts[edges.owners[which][index]], margin=margin)

        filled = filled_in(points, self._footprint, margin)
        return Hazard(Rule.KEEPOUT, self._footprint, filled, margin, reason_for, error)

    def _look_up(self, column: int, row: int, cells: int) -> _Points:
        x = column * CELL
        y = row * CELL
        half = (cells + 0.5) * CELL
        points, owners = self.keepout.edges((x - half, y - half, x + half, y + half))
        return _Points(points, owners, self.keepout.of_walls(points, owners))


def obstacle_hazard(sweep: Sweep, footprint: Footprint, then: Pose2D, now: Pose2D, reach: float) -> Hazard | None:
    """What a source saw within reach. `then` is the robot's pose when the sweep was taken."""
    reach += SCAN_MARGIN + math.hypot(now.x - then.x, now.y - then.y)
    points = sweep.points_within(reach)
    if not len(points):
        return None
    if then == now:
        local = points
    else:
        local = to_parent(relative(now, then), points)

    def reason_for(index: int) -> Reason:
        x, y = to_parent(now, local[index]).round(1)
        return because(Cause.TOO_NEAR_OBSTACLE, x=x, y=y, margin=SCAN_MARGIN)

    return Hazard(Rule.OBSTACLE, footprint, local, SCAN_MARGIN, reason_for)
