"""What to call a mover in an explanation. It has no bearing on how the robot drives."""

import numpy as np

from musher.base.geometry import Floats, distance, to_parent, unpack
from musher.base.messages.world import Mover, Percepts

PERSON = 0.8  # the most across
BLUR = 0.02  # of the range; by so much a usual lidar's rays miss a thing's size


def kind_of(mover: Mover, percepts: Percepts) -> str:
    """A person or a thing. Nothing is called a car, since people who walk together fill a car's box."""
    size = max(mover.length, mover.width) + BLUR * distance(mover.pose, percepts.pose)
    return "person" if size < PERSON and not _is_partly_hidden(mover, percepts) else "thing"


def _is_partly_hidden(mover: Mover, percepts: Percepts) -> bool:
    """Then what shows of it may be the corner of something larger."""
    here = complex(percepts.pose.x, percepts.pose.y)
    sight = complex(mover.pose.x, mover.pose.y) - here
    others = [_outline(each) for each in percepts.movers if each.id != mover.id]
    # Along the line of sight and across it, with the mover at 1.
    points = (np.concatenate([unpack(percepts.points), *others]) @ (1, 1j) - here) / sight
    nearer = points[(points.real > 0) & (points.real < 1 - PERSON / abs(sight))]
    return bool((np.abs(nearer.imag / nearer.real) * abs(sight) < PERSON / 2).any())


def _outline(mover: Mover) -> Floats:
    shares = np.mgrid[-0.5:0.5:5j, -0.5:0.5:5j].reshape(2, -1).T
    return to_parent(mover.pose, shares * (mover.length, mover.width))
