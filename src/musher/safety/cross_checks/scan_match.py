"""Lets the scan decide between two accounts of how the robot has moved."""

from dataclasses import dataclass

import numpy as np

from musher.base.geometry import to_parent
from musher.base.messages.world import Pose2D
from musher.sensing.sweep import Sweep

MAX_RANGE = 12.0  # further off, the rays are too far apart to match
MAX_POINTS = 200
MATCH = 0.1
LEAST_LEAD, LEAST_SHARE = 12, 0.25  # by how many of its returns the scan must prefer one account


@dataclass(frozen=True)
class PlacedScan:
    """A sweep, with the robot's pose when it was taken."""

    sweep: Sweep
    pose: Pose2D


def bears_out(earlier: PlacedScan, later: PlacedScan, rival: Pose2D) -> bool:
    """Whether the later scan clearly fits the earlier one better at its own pose than at `rival`.

    Open ground and a bare corridor fit both alike, and so bear out neither.
    """
    known = to_parent(earlier.pose, earlier.sweep.points_within(MAX_RANGE))
    points = later.sweep.points_within(MAX_RANGE)
    points = points[:: len(points) // MAX_POINTS + 1]

    def matches(pose: Pose2D) -> int:
        gaps = np.linalg.norm(to_parent(pose, points)[:, None] - known, axis=2)
        return int(np.count_nonzero(gaps.min(axis=1, initial=np.inf) < MATCH))

    return matches(later.pose) - matches(rival) >= max(LEAST_LEAD, LEAST_SHARE * len(points))
