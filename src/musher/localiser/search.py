"""Tries a scan at every pose that a wide estimate allows: correlative scan matching."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from musher.base.geometry import Floats, to_parent
from musher.base.messages.world import Pose2D
from musher.localiser.estimate import Estimate, shifted
from musher.localiser.wall_map import Faces, WallMap
from musher.sensing.stated_error import SIGMAS

CELL = 0.1
TURN = 0.02
BLUR = 0.15  # how far from a wall a return still scores
MAX_METRES, MAX_RADIANS = 3.0, math.pi  # each way
MAX_POINTS = 90
TIED_RETURNS, TIED_SHARE = 2.5, 0.04  # a pose that scores within either of the best may be the right one
SAME_METRES, SAME_RADIANS = 0.3, 0.1  # from within these, alignment ends at the same pose


@dataclass(frozen=True, eq=False)
class Found:
    """The best pose, and a covariance that covers all the others that fit about as well."""

    pose: Pose2D
    ambiguity: Floats


@dataclass(frozen=True, eq=False)
class Candidates:
    """Poses to try, as offsets from the prior, with the squared Mahalanobis distance of each."""

    prior: Estimate
    offsets: Floats
    surprise: Floats

    def only(self, chosen: NDArray[np.bool_] | list[int]) -> "Candidates":
        """By a mask, or by indices."""
        return Candidates(self.prior, self.offsets[chosen], self.surprise[chosen])


def search(walls: WallMap, points: Floats, candidates: Candidates) -> Found:
    """`points` are in the robot's frame. Of poses that tie, it takes the one nearest to the prior."""
    prior = candidates.prior
    faces = walls.facing(np.array([prior.pose.x, prior.pose.y]), doubt=prior.error)
    best, rivals = best_and_rivals(candidates, scores_of(faces, points, prior.pose, candidates.offsets))
    return Found(shifted(prior.pose, best), covering(rivals))


def best_and_rivals(candidates: Candidates, scores: Floats) -> tuple[Floats, Floats]:
    """The best offset, and from it to each other pose that fits about as well."""
    tie = max(TIED_RETURNS, TIED_SHARE * scores.max())
    best = candidates.offsets[(scores - tie / 2 * np.sqrt(candidates.surprise) / SIGMAS).argmax()]
    rivals = candidates.offsets[scores >= scores.max() - tie] - best
    rivals = rivals[(np.hypot(rivals[:, 0], rivals[:, 1]) > SAME_METRES) | (np.abs(rivals[:, 2]) > SAME_RADIANS)]
    return best, rivals


def candidates_around(estimate: Estimate) -> Candidates:
    """A grid over all that the estimate allows."""
    steps = np.array([CELL, CELL, TURN])
    covariance = estimate.covariance + np.diag(steps / 2) ** 2
    widths = np.minimum(SIGMAS * np.sqrt(np.diag(covariance)), (MAX_METRES, MAX_METRES, MAX_RADIANS))
    axes = [np.arange(-count, count + 1) for count in widths // steps]
    offsets = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3) * steps
    surprise = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
    allowed = surprise <= (SIGMAS + 0.5) ** 2
    return Candidates(estimate, offsets, surprise).only(allowed)


def scores_of(faces: Faces, points: Floats, centre: Pose2D, offsets: Floats) -> Floats:
    """For each offset, about how many of the points then lie on a wall."""
    points = points[:: len(points) // MAX_POINTS + 1]
    half = math.ceil((np.hypot(*points.T).max() + np.abs(offsets[:, :2]).max()) / CELL) + 1
    size = 2 * half + 1
    distances = faces.distances(np.array([centre.x, centre.y]) - half * CELL, size, CELL)
    likelihood = np.exp(-((distances / BLUR) ** 2) / 2).ravel()
    shifts = np.rint(offsets[:, :2] / CELL).astype(np.intp) @ (size, 1)
    scores = np.empty(len(offsets))
    for turn in np.unique(offsets[:, 2]):
        turned = to_parent(Pose2D(yaw=centre.yaw + turn), points)
        cells = (np.rint(turned / CELL).astype(np.intp) + half) @ (size, 1)
        these = offsets[:, 2] == turn
        scores[these] = likelihood[shifts[these, None] + cells].sum(axis=1)
    return scores


def covering(offsets: Floats) -> Floats:
    """A covariance of their shape, that has the furthest of them at SIGMAS deviations."""
    if not len(offsets):
        return np.zeros((3, 3))
    shape = offsets.T @ offsets / len(offsets) + np.diag([CELL / 2, CELL / 2, TURN / 2]) ** 2
    covariance: Floats = shape * (offsets @ np.linalg.inv(shape) * offsets).sum(axis=1).max() / SIGMAS**2
    return covariance
