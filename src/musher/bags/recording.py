"""What the recorder does under every host: stamp each message, add the transforms, and keep the file current."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from musher.bags.writer import METADATA, BagWriter
from musher.messages import codec, topics
from musher.messages.standard import TFMessage, pose_of, time_of, transform
from musher.messages.topics import Topic
from musher.messages.world import Pose2D
from musher.system.component import Mail
from musher.world.geometry import compose, relative
from musher.world.robot import Robot

FLUSH_PERIOD = 0.5


class Recording:
    def __init__(self, folder: Path, recorded: Sequence[Topic[Any]], robot: Robot) -> None:
        self._plain, lidar = robot.topics["cmd_vel"].type == "Twist", robot.lidar
        declared = [topics.PLAIN_CMD_VEL if each is topics.CMD_VEL and self._plain else each for each in recorded]
        self._bag = BagWriter(folder, [*declared, topics.TF, topics.TF_STATIC])
        self._undated: list[tuple[Topic[Any], bytes]] = []
        self._time = self._flushed_at = 0.0
        self._odom: tuple[float, Pose2D] | None = None
        self._pose: tuple[float, Pose2D] | None = None
        self.mounting = TFMessage(
            [transform(0.0, "base_link", "lidar", Pose2D(lidar.x, lidar.y, lidar.yaw), lidar.height)]
        )
        self.add(topics.TF_STATIC, self.mounting)

    def add(self, topic: Topic[Any], message: Any, data: bytes | None = None) -> Mail:
        """Returns the transforms that the message gave rise to, for a host that can publish them."""
        time = time_of(message)
        # Anyone may publish, and a stamp that a bag cannot hold must not end the recording.
        time = time if math.isfinite(time) and 0 < time < 2**31 else self._time
        if topic is topics.CMD_VEL and self._plain:
            topic, message, data = topics.PLAIN_CMD_VEL, message.twist, None
        self._undated.append((topic, codec.encode(message) if data is None else data))
        if topic.sensor:
            self._time = max(time, self._time)
        if self._time:
            self._write_undated(time or self._time)
        if self._time - self._flushed_at >= FLUSH_PERIOD:
            self._flushed_at = self._time
            self._bag.flush()
        if (
            topic not in (topics.ODOM, topics.POSE)
            or not (frames := self._frames(topic, time, pose_of(message))).transforms
        ):
            return []
        self._bag.write(topics.TF, time, codec.encode(frames))
        return [(topics.TF, frames)]

    def _write_undated(self, time: float) -> None:
        """What comes before the first sensor's stamp takes that time, or a bag on wall time would begin in 1970."""
        for topic, data in self._undated:
            self._bag.write(topic, time, data)
        self._undated.clear()

    def close(self) -> None:
        self._write_undated(0.0)
        self._bag.close()

    def _frames(self, topic: Topic[Any], time: float, pose: Pose2D) -> TFMessage:
        frames = []
        if topic is topics.ODOM:
            self._odom = time, pose
            frames.append(transform(time, "odom", "base_link", pose))
        else:
            self._pose = time, pose
        if self._odom and self._pose and abs(self._odom[0] - self._pose[0]) < 0.01:
            frames.append(transform(time, "map", "odom", compose(self._pose[1], relative(self._odom[1], Pose2D()))))
        return TFMessage(frames)


def make_readable(folder: Path, recorded: Sequence[Topic[Any]]) -> None:
    """Finishes the bag of a recorder that died, even one that died before it wrote anything."""
    if not (folder / METADATA).exists():
        BagWriter(folder, recorded).close()
