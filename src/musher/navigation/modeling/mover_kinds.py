"""What to call a mover in an explanation. It has no bearing on how the robot drives."""

import numpy as np

from musher.base.geometry import distance, to_local, unpack
from musher.base.messages.world import Mover, Percepts

PERSON = 0.8  # the most across
CAR = 1.2  # the least length
LEAST_FACE = 0.7  # of a car
BLUR = 0.02  # of the range; by so much a usual lidar's rays miss a thing's size
FLATNESS = 0.05


def kind_of(mover: Mover, percepts: Percepts) -> str:
    """A car, a person or a thing. People who walk together fill a car's box, but show no flat, unbroken side."""
    blur = BLUR * distance(mover.pose, percepts.pose)
    size = max(mover.length, mover.width)
    if size + blur < PERSON:
        return "thing" if _is_partly_hidden(mover, percepts) else "person"
    if size < CAR:
        return "thing"
    points = to_local(mover.pose, unpack(percepts.points))
    half = np.array([mover.length, mover.width]) / 2
    points = points[(np.abs(points) < half + 0.2).all(axis=1)]
    if len(points) < 4:
        return "thing"
    has_a_gap = np.hypot(*np.diff(points, axis=0).T).max() > 0.5 + 2 * blur
    inset = np.minimum(points - points.min(axis=0), points.max(axis=0) - points)
    is_flat = (inset.min(axis=1) < FLATNESS).mean() > 0.95
    faces = [points[inset[:, axis] < FLATNESS, 1 - axis] for axis in (0, 1)]
    widest = max(_longest_run(face, 0.1 + blur) for face in faces)
    return "car" if is_flat and not has_a_gap and widest + blur > LEAST_FACE else "thing"


def _is_partly_hidden(mover: Mover, percepts: Percepts) -> bool:
    """Then what shows of it may be the corner of something larger."""
    here = complex(percepts.pose.x, percepts.pose.y)
    sight = complex(mover.pose.x, mover.pose.y) - here
    # Along the line of sight and across it, with the mover at 1.
    points = (unpack(percepts.points) @ (1, 1j) - here) / sight
    nearer = points[(points.real > 0) & (points.real < 1 - PERSON / abs(sight))]
    return bool((np.abs(nearer.imag / nearer.real) * abs(sight) < PERSON / 2).any())


def _longest_run(along: np.ndarray, most_apart: float) -> float:
    along = np.sort(along)
    runs = np.split(along, np.flatnonzero(np.diff(along) > most_apart) + 1)
    return max(float(run[-1] - run[0]) for run in runs)
