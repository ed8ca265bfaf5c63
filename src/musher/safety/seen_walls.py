"""Which of the map's walls the lidar confirms. Its returns keep the robot off those, however wrong the pose is."""

from collections.abc import Sequence

import numpy as np

from musher.base.geometry import Floats, to_local, to_parent
from musher.base.messages.world import Pose2D
from musher.base.neighbours import Neighbours
from musher.sensing.sweep import Mask, Sweep
from musher.site.keepout import EDGE_SPACING

MATCH = 0.04  # beyond the guard's margin, how far a wall's returns may lie from it: a map's cell, or range noise


def confirmed(walls: Floats, views: Sequence[tuple[Sweep, Pose2D]], reach: float, margin: float) -> Mask:
    """Which points of walls, all within `reach`, lie in a sweep's view and have a return where they may really be.

    A table's leg before glass, or the end of a tall wall beside a low one, would confirm what is next to it. So no
    point counts that is as near to one that the rays have passed through.
    """
    tolerance = margin + MATCH
    in_view = np.zeros(len(walls), bool)
    passed = np.zeros(len(walls), bool)
    returns = [np.empty((0, 2))]
    for sweep, then in views:
        local = to_local(then, walls)
        beyond = sweep.clear_beyond(local)
        in_view |= beyond + np.hypot(*(local - (sweep.mount.x, sweep.mount.y)).T) > 1e-6
        passed |= beyond > 0
        returns.append(to_parent(then, sweep.points_within(reach + tolerance)))
    matched = _near(walls, np.concatenate(returns), tolerance)
    sure: Mask = in_view & matched & ~_near(walls, walls[passed & ~matched], tolerance + EDGE_SPACING)
    return sure


def _near(points: Floats, others: Floats, distance: float) -> Mask:
    if not len(others):
        return np.zeros(len(points), bool)
    return Neighbours(others, distance).any_near(points)
