"""Aligns a scan with the walls from a pose that is nearly right: point-to-line ICP."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, to_parent, wrap
from musher.base.messages.world import Pose2D
from musher.localiser.estimate import shifted
from musher.localiser.wall_map import Faces, WallMap

GATE = 0.35  # a return that is further from every wall belongs to something that is on no map
SCALES = (0.15, 0.07, 0.04, 0.04)  # by iteration, the distance at which a return counts half
SETTLED = 0.04  # radians. A pass that turns further began with the far returns outside the gate, and needs another
MOST_PASSES = 4
FITS = 0.08
RETURN_DEVIATION = 0.05  # a map's cell, and a lidar's noise
CHANCE_RETURNS = 2.0  # so many may seem to fix a direction by chance, as along a ragged wall
# Something that runs aslant into a wall has a few returns that fit it, wherever the robot is thought to be.
# Those that only come near the wall show how many.
CHANCE_PER_NEAR_MISS = 0.6
MOST_ASLANT_RETURNS = 8.0


@dataclass(frozen=True, eq=False)
class Alignment:
    """The pose that fits best, with the information that the fit gives of it."""

    pose: Pose2D
    information: Floats  # none in a direction that the walls in view leave free, as along a corridor
    fitting: NDArray[np.bool_]  # by return
    normals: Floats  # of the walls, at the returns that fit

    @property
    def returns(self) -> int:
        """How many fit."""
        return len(self.normals)


def align(walls: WallMap, points: Floats, lidar: Floats, pose: Pose2D) -> Alignment:
    """`points` and the `lidar`'s position are in the robot's frame."""
    for _ in range(MOST_PASSES):
        alignment = _one_pass(walls, points, lidar, pose)
        if abs(wrap(alignment.pose.yaw - pose.yaw)) < SETTLED:
            break
        pose = replace(pose, yaw=alignment.pose.yaw)  # that pass took some of the turn for a shift
    return alignment


def _one_pass(walls: WallMap, points: Floats, lidar: Floats, pose: Pose2D) -> Alignment:
    faces = walls.facing(to_parent(pose, lidar))
    if not len(faces.points):
        return Alignment(pose, np.zeros((3, 3)), np.zeros(len(points), bool), np.zeros((0, 2)))
    lever = float(np.hypot(*points.T).mean())  # makes a turn comparable with a shift
    units = np.array([1.0, 1.0, lever])
    for scale in SCALES:
        placed = to_parent(pose, points)
        normals, gaps, matched = _matches(faces, placed)
        arms = (placed - (pose.x, pose.y)) / lever
        slopes = np.column_stack((normals, arms[:, 0] * normals[:, 1] - arms[:, 1] * normals[:, 0]))
        weights = matched / (1 + (gaps / scale) ** 2)
        returns, directions = np.linalg.eigh(slopes.T * weights @ slopes)
        pull = directions.T @ (slopes.T @ (weights * gaps))
        step = -directions @ (pull * (returns > CHANCE_RETURNS / 2) / np.maximum(returns, CHANCE_RETURNS / 2))
        pose = shifted(pose, step / units)
    fitting = matched & (np.abs(gaps) < FITS)
    near_misses = np.square(slopes[matched & ~fitting] @ directions).sum(axis=0)
    by_chance = CHANCE_RETURNS + np.minimum(CHANCE_PER_NEAR_MISS * near_misses, MOST_ASLANT_RETURNS)
    sure = directions * np.maximum(returns - by_chance, 0.0) @ directions.T
    return Alignment(pose, sure * np.outer(units, units) / RETURN_DEVIATION**2, fitting, normals[fitting])


def _matches(faces: Faces, points: Floats) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """For each point: the normal of the nearest face, the gap along it, and whether there is one within the gate."""
    distances, nearest = faces.index.query(points, distance_upper_bound=GATE)
    normals = faces.normals.take(nearest, axis=0, mode="clip")
    gaps = ((points - faces.points.take(nearest, axis=0, mode="clip")) * normals).sum(axis=1)
    return normals, gaps, np.isfinite(distances)
