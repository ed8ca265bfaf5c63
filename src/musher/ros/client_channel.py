"""A program's channel to a robot over ROS."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from rclpy.duration import Duration

from musher.base.component import Messages
from musher.base.messages import codec, topics
from musher.base.messages.topics import Topic
from musher.base.topic_remapping import plain
from musher.client.channel import POLL_PERIOD, Demand
from musher.ros import raw_topics
from musher.ros.client_link import SETTLING
from musher.ros.short_lived_node import ShortLivedNode

_READERS: dict[Topic[Any], str] = {
    topics.STOPS: "guard",
    topics.HOLDS: "guard",
    topics.ADDITIONS: "guard",
    topics.LEASES: "agent",
    topics.UTTERANCES: "language",
}


class RosChannel:
    """Its node has a context of its own, so the program's own rclpy, with its arguments and signals, is left alone."""

    def __init__(self, domain: int | None, namespace: str, timeout: float) -> None:
        """Waits until the robot's nodes have been found."""
        self._ros = ShortLivedNode(domain, namespace, role="client")
        self.where = self._ros.where
        self._inbox: Messages = []
        try:
            self._join(timeout)
        except BaseException:
            self._ros.close()
            raise

    def publish(self, topic: Topic[Any], message: Any) -> None:
        data = codec.encode(message)
        try:
            self._publishers[topic].publish(data)
        except RuntimeError as error:  # on Ctrl-C, rclpy shuts the context down from another thread
            raise ConnectionError(f"ROS took no message: {error}") from error

    def take(self, demand: Demand) -> Messages:
        if not self._ros.is_open:  # as the program's own rclpy does to every context, on Ctrl-C
            raise ConnectionError("ROS has been shut down")
        self._ros.spin_for(POLL_PERIOD)
        inbox, self._inbox = self._inbox, []
        return inbox

    def wake(self) -> None:
        """The robot keeps its own time."""

    def clock(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        deadline = time.monotonic() + 1.0
        with suppress(RuntimeError):  # rclpy's errors, once the context has been shut down
            for publisher in self._publishers.values():
                publisher.wait_for_all_acked(Duration(seconds=max(deadline - time.monotonic(), 0.0)))
        self._ros.close()

    def _join(self, timeout: float) -> None:
        node = self._ros.node
        self._publishers = {topic: raw_topics.publisher(node, topic) for topic in topics.FROM_CLIENTS}
        for topic in topics.TO_CLIENTS:
            # Best effort, so that perception never keeps anything for a slow client.
            port = replace(plain(topic), reliable=topic is not topics.PERCEPTS)
            raw_topics.subscription(node, topic, partial(self._hear, topic), port)
        deadline = time.monotonic() + timeout
        for topic, reader in _READERS.items():
            left = max(deadline - time.monotonic(), SETTLING)
            self._ros.wait(partial(self._is_heard, topic, reader), f"no {reader} node was found", round(left, 1))
        self._ros.spin_for(SETTLING)

    def _hear(self, topic: Topic[Any], data: bytes) -> None:
        self._inbox.append((topic, codec.decode(data, topic.type)))

    def _is_heard(self, topic: Topic[Any], reader: str) -> bool:
        publisher = self._publishers[topic]
        readers = self._ros.node.get_subscriptions_info_by_topic(publisher.topic_name)
        all_are_matched = len(readers) <= publisher.get_subscription_count()
        return all_are_matched and any(each.node_name == reader for each in readers)
