"""What a bag is to be judged against."""

import math
from dataclasses import dataclass

from musher.base.messages.world import Pose2D, Site
from musher.base.robot_profile import RobotProfile


@dataclass(frozen=True)
class Request:
    """What to judge a bag against, and which part of it."""

    robot: RobotProfile  # unless the bag says which it was
    site: Site | None = None
    start: float = -math.inf
    end: float = math.inf
    pose_topic: str | None = None
    start_pose: Pose2D | None = None

    @property
    def is_whole(self) -> bool:
        """Whether no window is given."""
        return math.isinf(self.start) and math.isinf(self.end)
