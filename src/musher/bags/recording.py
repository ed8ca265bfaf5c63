"""What the recorder does under every host: stamp each message, add the transforms, and keep the file current."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from musher.bags.reader import BagReader
from musher.bags.writer import METADATA, BagWriter
from musher.messages import codec, topics
from musher.messages.standard import TFMessage, pose_of, time_of, transform
from musher.messages.topics import Topic
from musher.messages.world import Pose2D
from musher.system.component import Mail
from musher.world.geometry import compose, relative
from musher.world.robot import Lidar

FLUSH_PERIOD = 0.5


class Recording:
    def __init__(self, folder: Path, recorded: Sequence[Topic[Any]], lidar: Lidar) -> None:
        self._bag = _open(folder, recorded)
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
        self._bag.write(topic, time, codec.encode(message) if data is None else data)
        if topic.sensor:
            self._time = max(time, self._time)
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

    def close(self) -> None:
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
    """Finishes the bag of a recorder that died, keeping all that it had flushed."""
    if (folder / METADATA).exists():
        return
    mended = folder.with_name(f"{folder.name}.mended")
    bag = _open(mended, recorded)
    for each in BagReader(folder) if any(folder.glob("*.mcap")) else ():
        bag.write(each.topic, each.time, each.data)
    bag.close()
    shutil.rmtree(folder, ignore_errors=True)
    mended.rename(folder)


def _open(folder: Path, recorded: Sequence[Topic[Any]]) -> BagWriter:
    bag = BagWriter(folder)
    for topic in (*recorded, topics.TF, topics.TF_STATIC):
        bag.declare(topic)
    return bag
