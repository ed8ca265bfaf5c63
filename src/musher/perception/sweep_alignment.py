"""Lays an earlier sweep over the present one, so that an error in the pose is not taken for things that move."""

import numpy as np

from musher.base.geometry import Floats, compose, relative, to_local, to_parent
from musher.base.messages.world import Pose2D

MAX_POINTS = 120
LEAST_POINTS = 40
SURFACE = 0.5  # metres; returns that are further apart do not show which way a surface faces
SCALES = (0.2, 0.1, 0.05, 0.04)  # by step, the metres of misfit from which a return counts less
# The pose's own word counts as much as this many returns. So one mover cannot drag the sweep along a bare corridor.
TRUST_IN_POSE = 4.0
TURNS = np.linspace(-0.4, 0.4, 21)  # radians, from the best of which the steps begin
ROUGH_POINTS = 30


def realigned(old_lidar: Pose2D, old_points: Floats, lidar: Pose2D, points: Floats) -> Pose2D | None:
    """Where the earlier sweep must have been taken from, by point-to-line ICP. None if the sweeps cannot tell.

    All are in the map frame, with the points in the order of their rays.
    """
    if min(len(old_points), len(points)) < LEAST_POINTS:
        return None
    surfaces = to_local(lidar, points)
    tangents = surfaces[2:] - surfaces[:-2]
    lengths = np.hypot(*tangents.T)
    is_smooth = (lengths > 0) & (lengths < SURFACE + 0.05 * np.hypot(*surfaces[1:-1].T))
    if np.count_nonzero(is_smooth) < LEAST_POINTS:
        return None
    normals = tangents[is_smooth, ::-1] * (-1, 1) / lengths[is_smooth, None]
    surfaces = surfaces[1:-1][is_smooth]
    sample = to_local(lidar, old_points[:: len(old_points) // MAX_POINTS + 1])
    slip = np.array([0.0, 0.0, _rough_turn(surfaces, sample[:: len(sample) // ROUGH_POINTS + 1])])
    for scale in SCALES:
        moved = to_parent(Pose2D(*slip), sample)
        apart, nearest = _nearest(surfaces, moved)
        normal = normals[nearest]
        misfit = np.sum((moved - surfaces[nearest]) * normal, axis=1)
        weights = (apart < 2 * scale + 0.05 * np.hypot(*moved.T)) / (1 + (misfit / scale) ** 2)
        slopes = np.column_stack((normal, moved[:, 0] * normal[:, 1] - moved[:, 1] * normal[:, 0]))
        weighted = slopes.T * weights
        slip -= np.linalg.solve(weighted @ slopes + TRUST_IN_POSE * np.eye(3), weighted @ misfit + TRUST_IN_POSE * slip)
    return compose(compose(lidar, Pose2D(*slip.tolist())), relative(lidar, old_lidar))


def _rough_turn(surfaces: Floats, points: Floats) -> float:
    """The turn about the lidar that brings the points nearest to the surfaces. Of equals, it is the least."""
    turned = np.exp(1j * TURNS)[:, None] * (points[:, 0] + 1j * points[:, 1])
    apart = np.array([_nearest(surfaces, np.column_stack((each.real, each.imag)))[0] for each in turned])
    costs = np.minimum(apart, SURFACE).mean(axis=1) + 0.05 * np.abs(TURNS)
    return float(TURNS[costs.argmin()])


def _nearest(surfaces: Floats, points: Floats) -> tuple[Floats, np.typing.NDArray[np.intp]]:
    """The distance to the nearest surface from each point, and its index. So few points need no tree."""
    nearest = (points @ surfaces.T - (surfaces**2).sum(axis=1) / 2).argmax(axis=1)
    return np.hypot(*(points - surfaces[nearest]).T), nearest
