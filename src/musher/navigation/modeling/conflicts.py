"""Where and when the robot's footprint would meet a predicted mover."""

import math

import numpy as np

from musher.base.footprint import Footprint
from musher.base.geometry import Floats
from musher.navigation.modeling.mover_models import Model

LEAST_MARGIN = 0.2  # metres; enough for a way that the robot is already on
TIMING_DOUBT = 0.08  # a mover may be this share of its way early or late
MAX_DOUBT = 0.8


def separations(footprint: Footprint, poses: Floats, times: Floats, model: Model) -> Floats:
    """The gap on the best separating axis, negative where they overlap. `poses[..., 0]` broadcasts against `times`.

    A mover that is thought to stop may yet drive on, so it fills all the way between the two.
    """
    mover = model.mover
    least, most = model.travel(times), mover.speed * times
    half_length = mover.length / 2 + (most - least) / 2 + np.minimum(TIMING_DOUBT * most, MAX_DOUBT)
    cos, sin = math.cos(mover.pose.yaw), math.sin(mover.pose.yaw)
    dx, dy, angle = poses[..., 0] - mover.pose.x, poses[..., 1] - mover.pose.y, poses[..., 2] - mover.pose.yaw
    along, across = cos * dx + sin * dy - (least + most) / 2, cos * dy - sin * dx
    c, s = np.cos(angle), np.sin(angle)
    if footprint.centre.x or footprint.centre.y:  # it is the bounding box that is measured
        along = along + c * footprint.centre.x - s * footprint.centre.y
        across = across + s * footprint.centre.x + c * footprint.centre.y
    flat, steep, own_length, own_width = np.abs(c), np.abs(s), footprint.length / 2, footprint.width / 2
    on_its_axes = np.maximum(
        np.abs(along) - half_length - (own_length * flat + own_width * steep),
        np.abs(across) - (mover.width / 2 + own_length * steep + own_width * flat),
    )
    on_own_axes = np.maximum(
        np.abs(c * along + s * across) - half_length * flat - (own_length + mover.width / 2 * steep),
        np.abs(c * across - s * along) - half_length * steep - (own_width + mover.width / 2 * flat),
    )
    gaps: Floats = np.maximum(on_its_axes, on_own_axes)
    return gaps
