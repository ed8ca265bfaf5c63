"""The simulated camera. Gazebo draws its frames itself, and for the embedded simulator they are drawn here."""

import math
from collections.abc import Mapping

import numpy as np

from musher.base.geometry import Floats
from musher.base.messages.standard import Image, header
from musher.base.messages.world import Pose2D
from musher.sim.ray_casting import RayFan

COLUMNS, ROWS = 640, 480
FIELD_OF_VIEW = 1.2  # across
HEIGHT = 0.5
WALL_HEIGHT = 1.0  # of whatever gives none
FADING = 8.0  # metres, over which a side loses half its light
_SKY, _GROUND, _SIDE = (191, 217, 242), (107, 133, 84), (170, 125, 80)


def frame(time: float, pose: Pose2D, world: Mapping[float, Floats]) -> Image:
    """The sides of things as plain upright faces. `world` holds them by height, and `pose` is the camera's."""
    focal_length = COLUMNS / 2 / math.tan(FIELD_OF_VIEW / 2)
    angles = np.arctan((np.arange(COLUMNS) - (COLUMNS - 1) / 2) / focal_length)
    slopes = ((ROWS - 1) / 2 - np.arange(ROWS))[:, None] / focal_length
    depths = np.full((ROWS, COLUMNS), np.inf)
    for height, sides in world.items():
        depth = (RayFan(angles).ranges(sides, pose) * np.cos(angles))[::-1]  # the rays run from right to left
        met_at = HEIGHT + slopes * depth
        top = height if math.isfinite(height) else WALL_HEIGHT
        depths = np.where((met_at >= 0) & (met_at <= top), np.minimum(depths, depth), depths)
    background = np.where(slopes[..., None] > 0, _SKY, _GROUND)
    lit = np.multiply.outer(FADING / (FADING + depths), _SIDE)
    pixels = np.where(np.isfinite(depths)[..., None], lit, background).astype(np.uint8)
    return Image(header(time, "camera"), ROWS, COLUMNS, "rgb8", 0, 3 * COLUMNS, pixels.ravel())
