"""What passes between the agent and the camera's node."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from musher.base.messages.world import Pose2D

PICTURES_LAG = 5.0  # seconds that a client waits for pictures which their reply has overtaken


@dataclass(frozen=True)
class PictureRequest:
    """Asks for the camera's next frame."""

    time: float
    number: int
    goal_id: str = ""


@dataclass(frozen=True, eq=False)
class Picture:
    """The answer to the request with the same number: a picture, or why there is none."""

    time: float
    number: int
    goal_id: str
    pose: Pose2D
    jpeg: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    error: str = ""
