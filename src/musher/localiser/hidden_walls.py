"""Asks whether what a scan was aligned with is the wall, or something long and flat before it, such as a lorry.

Such a thing fits the wall better than the little that shows of the wall itself, so the best score is no proof.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, to_parent
from musher.base.messages.world import Pose2D
from musher.localiser.alignment import Alignment
from musher.localiser.estimate import offset, shifted
from musher.localiser.search import Candidates, Found, best_and_rivals, covering, scores_of
from musher.localiser.wall_map import Faces, WallMap

BEYOND_A_WALL = 0.2  # metres; a return that is so far past a wall speaks against a pose
SUSPICIOUS_RAYS = 2
SUSPICIOUS_SURPRISE = 4.0  # squared deviations from the first pose: a metre, for one that was set by hand
RIVAL_APART = 0.4  # metres; from nearer, alignment would slide back
RIVAL_SCORE = 0.4  # of the aligned pose's, at least
RIVAL_THROUGH = 1 / 3  # of the aligned pose's rays through a wall, at most
TELLING_RETURNS = 8
LEEWAY = 1.25  # times the way between the two poses, since alignment still moves the rival
SECTORS = 8


@dataclass(frozen=True, eq=False)
class _Suspect:
    """The aligned pose, its offset from the prior, and how many of its rays pass through a wall."""

    pose: Pose2D
    offset: Floats
    through: int


class HiddenWallCheck:
    """Remembers which way the walls that have fitted face: the robot may be further from such a wall, but no nearer."""

    def __init__(self, walls: WallMap) -> None:
        self._walls = walls
        self._normals: dict[int, Floats] = {}  # of the walls that have fitted, by sector
        self._is_undecided = False  # the rays that raised the doubt may leave the view, which settles nothing

    def rival(
        self, candidates: Candidates, alignment: Alignment, points: Floats, lidar: Floats, *, is_new: bool
    ) -> Found | None:
        """Another pose, if rays pass through a wall from the aligned one, or it `is_new` and far from the prior.

        A door that is shut on the map and open now looks just like a wall that is hidden. So the ambiguity covers
        both poses, until some other wall fits only the rival.
        """
        if is_new:
            self._normals = {}
        self._normals |= _mean_by_sector(alignment.normals)
        through = self._walls.rays_through(alignment.pose, lidar, points[~alignment.fitting], BEYOND_A_WALL)
        prior = candidates.prior
        aligned = offset(prior.pose, alignment.pose)
        was_undecided, self._is_undecided = self._is_undecided, False
        if through >= SUSPICIOUS_RAYS or was_undecided:
            most_surprise = math.inf
        elif is_new:
            most_surprise = float(aligned @ np.linalg.solve(prior.covariance, aligned)) - SUSPICIOUS_SURPRISE
        else:
            return None
        possible = self._may_be_off_by((candidates.offsets - aligned)[:, :2]) & (candidates.surprise <= most_surprise)
        if not possible.any():
            return None
        return self._best_of(candidates.only(possible), _Suspect(alignment.pose, aligned, through), points, lidar)

    def _best_of(self, candidates: Candidates, suspect: _Suspect, points: Floats, lidar: Floats) -> Found | None:
        """Of the candidates that fit fairly well, and have far fewer rays through a wall than the suspect."""
        prior, offsets = candidates.prior, candidates.offsets
        faces = self._walls.facing(np.array([prior.pose.x, prior.pose.y]), doubt=prior.error)
        all_scores = scores_of(faces, points, prior.pose, np.vstack((offsets, suspect.offset)))
        scores, least = all_scores[:-1], RIVAL_SCORE * all_scores[-1]
        kept = []
        for index in _best_in_each_cell(offsets, scores, least):
            pose = shifted(prior.pose, offsets[index])
            strays = points[~_on_a_wall(faces, points, pose)]
            if self._walls.rays_through(pose, lidar, strays, BEYOND_A_WALL) <= RIVAL_THROUGH * suspect.through:
                kept.append(index)
        if not kept:
            return None
        best, others = best_and_rivals(candidates.only(kept), scores[kept])
        pose = shifted(prior.pose, best)
        gained = int((_on_a_wall(faces, points, pose) & ~_on_a_wall(faces, points, suspect.pose)).sum())
        self._is_undecided = suspect.through < SUSPICIOUS_RAYS or gained < suspect.through + TELLING_RETURNS
        if self._is_undecided:
            others = np.vstack((others, (suspect.offset - best) * LEEWAY))
        return Found(pose, covering(others))

    def _may_be_off_by(self, shifts: Floats) -> NDArray[np.bool_]:
        possible: NDArray[np.bool_] = np.hypot(*shifts.T) > RIVAL_APART
        for normal in self._normals.values():
            possible &= shifts @ normal > -BEYOND_A_WALL
        return possible


def _mean_by_sector(normals: Floats) -> dict[int, Floats]:
    """Leaves out the directions in which too few returns fit."""
    sectors = np.rint(np.arctan2(normals[:, 1], normals[:, 0]) * SECTORS / math.tau).astype(int) % SECTORS
    telling = np.flatnonzero(np.bincount(sectors) >= TELLING_RETURNS).tolist()
    return {sector: normals[sectors == sector].mean(axis=0) for sector in telling}


def _on_a_wall(faces: Faces, points: Floats, pose: Pose2D) -> NDArray[np.bool_]:
    distances = faces.index.query(to_parent(pose, points), distance_upper_bound=BEYOND_A_WALL)[0]
    return np.asarray(np.isfinite(distances))


def _best_in_each_cell(offsets: Floats, scores: Floats, least: float) -> list[int]:
    """The index of each position's best heading, if that scores at least `least`."""
    ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= least)]
    return list(ranked[np.unique(offsets[ranked, :2], axis=0, return_index=True)[1]])
