"""Plays a bag onto ROS topics, for watching. All go under /replay, and none is a `cmd_vel`."""

import time

from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile

from musher.base.files.documents import InputError
from musher.base.messages import codec
from musher.base.robot_profile_file import TOPIC_NAME
from musher.recording.bag.mcap_file import Channel
from musher.recording.bag.reader import BagReader, Recorded
from musher.ros import raw_topics

NAMESPACE = "/replay"
DISCOVERY = 2.0
MAX_PAUSE = 5.0


class Player:
    def __init__(self, node: Node, bag: BagReader, rate: float) -> None:
        if not rate > 0:
            raise InputError("the rate must be positive")
        self._bag, self._rate, self._publishers = bag, rate, dict[Channel, Publisher]()
        for channel in bag.storage.channels:
            name = (
                NAMESPACE
                + channel.name.removeprefix(bag.namespace)
                + "_recorded" * ("Twist" in channel.type or "cmd_vel" in channel.name)
            )
            try:
                kind = raw_topics.ros_type(channel.type) if TOPIC_NAME.fullmatch(name) else None
            except InputError:
                kind = None
            if kind is None:
                print(f"{channel.name!r} is left out: its type is not installed", flush=True)
                continue
            # Remapping is refused too, or a launch file could turn it back.
            if node.resolve_topic_name(name) != name:
                raise InputError(f"{name} cannot be remapped, so that a replay never drives a robot")
            latched = name.endswith("tf_static") or (channel in bag.sources and bag.sources[channel].topic.latched)
            qos = QoSProfile(
                depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
            )
            self._publishers[channel] = node.create_publisher(kind, name, qos)
        self._messages = bag.storage.messages(self._publishers.__contains__)
        self._next = next(self._messages, None)
        self._played, self._due = self._next[1] if self._next else 0, time.monotonic() + DISCOVERY
        self.finished = False

    def spin(self, executor: Executor) -> None:
        executor.spin_once(timeout_sec=min(max(self._due - time.monotonic(), 0.0), 0.1))

    def poll(self) -> None:
        until = time.monotonic()
        while self._next and self._due <= until:
            channel, stamp, data = self._next
            if (source := self._bag.sources.get(channel)) and source.earlier:
                data = codec.encode(Recorded(source, 0.0, data).decode())
            self._publishers[channel].publish(data)
            self._next, self._played = next(self._messages, None), max(stamp, self._played)
            self._due += min(max(self._next[1] - self._played, 0) / 1e9, MAX_PAUSE) / self._rate if self._next else 1.0
        self.finished = self._next is None and self._due <= until

    def close(self) -> None:
        pass
