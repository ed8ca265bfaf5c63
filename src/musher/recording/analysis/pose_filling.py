"""Fills in poses between two that lie apart, so that nothing between them goes unjudged."""

import math
from collections.abc import Iterator

from musher.base.geometry import distance, wrap
from musher.base.messages.world import Pose2D
from musher.recording.analysis.pose_coverage import MAX_STRIDE

STRIDE = 0.1  # poses further apart are filled in


def poses_between(last: Pose2D, pose: Pose2D) -> Iterator[tuple[float, Pose2D]]:
    """Each with its share of the way. There are none across a jump."""
    gap = distance(last, pose)
    if not STRIDE < gap <= MAX_STRIDE:
        return
    parts = math.ceil(gap / STRIDE)
    for share in (part / parts for part in range(1, parts)):
        between = Pose2D(
            last.x + share * (pose.x - last.x),
            last.y + share * (pose.y - last.y),
            last.yaw + share * wrap(pose.yaw - last.yaw),
        )
        yield share, between
