"""Finds the map's walls that the lidar has looked at and not seen, such as glass and kerbs.

The guard keeps its full margin from those. A wall that has not been looked at yet is taken to be one that will show.
"""

from collections.abc import Iterable

import numpy as np

from musher.base.geometry import Floats, compose, to_local
from musher.base.messages.world import Pose2D
from musher.base.neighbours import Neighbours, grown
from musher.base.robot_profile import RobotProfile
from musher.navigation.lidar_views import in_view
from musher.navigation.margins import Doubt
from musher.safety.seen_walls import MATCH
from musher.site.keepout import Keepout

SIGHT = 3.0  # further off, the returns from a wall are too sparse to be missed
CELL = 0.05
LAG = 0.4  # radians by which the obstacle map may trail a turn


def unconfirmed_walls(
    robot: RobotProfile, keepout: Keepout, doubt: Doubt, viewpoints: Iterable[Pose2D], returns: Floats
) -> Floats:
    """Points along their edges."""
    found = [np.empty((0, 2))]
    if not keepout.site.walls:
        return found[0]
    seen = Neighbours(returns, doubt.guard_margin + MATCH)
    for pose in viewpoints:
        edges, owners = keepout.edges((pose.x - SIGHT, pose.y - SIGHT, pose.x + SIGHT, pose.y + SIGHT))
        walls = edges[keepout.of_walls(edges, owners)]
        unmatched = walls[~seen.any_near(walls)]
        for lidar in robot.lidars:
            eye = compose(pose, lidar.mount)
            is_near = np.hypot(*(unmatched - (eye.x, eye.y)).T) < SIGHT
            faced = unmatched[is_near & in_view(lidar, to_local(pose, unmatched), -LAG)]
            found.append(faced[_in_line_of_sight(faced - (eye.x, eye.y), returns - (eye.x, eye.y))])
    return np.unique(np.concatenate(found), axis=0)


def _in_line_of_sight(points: Floats, returns: Floats) -> np.typing.NDArray[np.bool_]:
    """Whether no return lies by the line from the origin to each point, all of which are within SIGHT."""
    middle = round(SIGHT / CELL) + 1
    filled = np.zeros((2 * middle + 1,) * 2, bool)
    near = returns[np.abs(returns).max(axis=1) < SIGHT]
    filled[tuple(np.round(near / CELL).astype(int).T + middle)] = True
    filled = grown(filled, 1)
    lines = np.round(points[:, None] * np.linspace(0.0, 1.0, middle)[:, None] / CELL).astype(int) + middle
    clear: np.typing.NDArray[np.bool_] = ~filled[lines[..., 0], lines[..., 1]].any(axis=1)
    return clear
