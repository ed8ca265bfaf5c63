"""Where a robot and its traffic went, thinned for drawing."""

from collections import defaultdict

from musher.base.messages.world import Pose2D

MAX_ROWS = 10_000  # of the robot's own

Track = list[tuple[float, float, float, float]]  # rows of the time, x, y and yaw


class Tracks:
    """All are sampled at one period, which doubles whenever the robot's own track grows too long."""

    def __init__(self) -> None:
        self.own: Track = []
        self.traffic: dict[str, Track] = defaultdict(list)
        self._period = 0.25

    def is_due(self, track: Track, time: float) -> bool:
        """Whether a pose of that time would be kept."""
        return not track or time - track[-1][0] >= self._period

    def add(self, track: Track, time: float, pose: Pose2D) -> None:
        """To one of these tracks, if it is due."""
        if self.is_due(track, time):
            track.append((time, round(pose.x, 2), round(pose.y, 2), round(pose.yaw, 2)))
        if len(self.own) > MAX_ROWS:
            self.own, self._period = self.own[::2], 2 * self._period
