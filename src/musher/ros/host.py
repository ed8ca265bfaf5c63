"""Hosts one component in an rclpy node."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from rclpy.node import Node

from musher.messages import codec, topics
from musher.messages.topics import Topic
from musher.ros import wire
from musher.system.component import WATCHDOG_PERIOD, Mail, NodeSpec, Stepper
from musher.system.records import record_of
from musher.system.settings import Settings


class Host:
    def __init__(self, node: Node, spec: NodeSpec, settings: Settings, readers: Sequence[str]) -> None:
        self.node, self.spec = node, spec
        self.stepper = Stepper(spec, settings)
        self.finished = False
        self._expected = Counter(readers)
        self._announced = False
        self._stepped_at = time.monotonic()
        written = (*spec.writes, topics.STARTS, *([topics.STEPS] if spec.replayed else []))
        self.publishers = {topic: wire.publisher(node, topic) for topic in written}
        self._subscriptions = {
            topic: wire.subscription(node, topic, partial(self._on_trigger, topic) if topic in spec.triggers else None)
            for topic in spec.inputs
        }
        self._step([])

    def patience(self) -> float:
        """How long the executor may wait before `poll` is due."""
        if self.spec.watchdog and self.stepper.has_time:
            return max(self._stepped_at + WATCHDOG_PERIOD - time.monotonic(), 0.001)
        return WATCHDOG_PERIOD

    def poll(self) -> None:
        if not self._announced and self.is_connected():
            self._announced = True
            self.publish(topics.STARTS, self.stepper.start)
        if self.spec.watchdog and time.monotonic() - self._stepped_at >= WATCHDOG_PERIOD:
            inputs = self._take({})
            if inputs or self.stepper.has_time:
                self._step(inputs)

    def is_connected(self) -> bool:
        return all(
            each.get_subscription_count() >= self._expected[topic.name] for topic, each in self.publishers.items()
        )

    def publish(self, topic: Topic[Any], message: Any, data: bytes | None = None) -> None:
        self.publishers[topic].publish(codec.encode(message) if data is None else data)

    def heard(self, inputs: Mail) -> None:
        """For hosts that watch their component's inputs."""

    def close(self) -> None:
        """For hosts with something to do before the process ends."""

    def _on_trigger(self, topic: Topic[Any], data: bytes) -> None:
        self._step(self._take({topic: [data]}))

    def _take(self, already: dict[Topic[Any], list[bytes]]) -> Mail:
        inputs: Mail = []
        for topic, source in self._subscriptions.items():
            for data in (*already.get(topic, ()), *wire.take_all(source)):
                try:
                    inputs.append((topic, codec.decode(data, topic.type)))
                except (ValueError, AssertionError) as error:
                    self.node.get_logger().warning(f"ignored a message on {topic.name} that cannot be read: {error}")
        return inputs

    def _step(self, inputs: Mail) -> None:
        self._stepped_at = time.monotonic()
        self.heard(inputs)
        io = self.stepper.step(inputs, self._stepped_at)
        encoded = [codec.encode(message) for _, message in io.outputs]
        for (topic, message), data in zip(io.outputs, encoded, strict=True):
            self.publish(topic, message, data)
        if self.spec.replayed:
            self.publish(topics.STEPS, record_of(self.stepper, io, encoded))
