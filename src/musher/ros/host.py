"""Hosts one component in an rclpy node."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from rclpy.executors import Executor
from rclpy.node import Node

from musher.base.component import MAX_FOLLOW_UPS, WATCHDOG_PERIOD, Messages, NodeSpec, Stepper
from musher.base.files.documents import Documents
from musher.base.messages import codec, topics
from musher.base.messages.topics import Topic
from musher.base.robot_profile import RobotProfile
from musher.base.settings import Settings
from musher.base.step_records import record_of
from musher.base.topic_remapping import Ports
from musher.ros import raw_topics


class Host:
    has_action = False  # then the executor does the waiting
    service_period = 0.25

    def __init__(self, node: Node, spec: NodeSpec, settings: Settings, readers: Sequence[str]) -> None:
        self.node, self.spec, self.settings = node, spec, settings
        self.ports = Ports(_profile(spec, settings), settings)
        self.finished = self._announced = False
        self._expected = Counter(readers)
        self._latched: dict[Topic[Any], Any] = {}
        self._outward = {topic: port.outward for topic in spec.writes if (port := self.ports[topic]) and port.outward}
        written = (*spec.published, topics.STARTS, *([topics.STEPS] if spec.replayed else []))
        self.publishers = {
            topic: raw_topics.publisher(node, topic, port, reliable=port.reliable or topic.sensor)
            for topic in written
            if (port := self.ports[topic])
        }
        self._sources = [
            (topic, port, raw_topics.subscription(node, topic, self._on_trigger(topic), port))
            for topic in spec.inputs
            if (port := self.ports[topic])
        ]
        self._doorbell = raw_topics.Doorbell(
            node, [source for topic, _, source in self._sources if topic in spec.triggers]
        )
        self._served_at = 0.0
        self._start()

    def spin(self, executor: Executor) -> None:
        """Waits for a trigger, or until `poll` is due. Services are answered between steps, so as to delay none."""
        patience = WATCHDOG_PERIOD
        if self.spec.watchdog and self.stepper.has_time:
            patience = max(self._stepped_at + WATCHDOG_PERIOD - time.monotonic(), 0.001)
        if self.has_action:
            executor.spin_once(timeout_sec=patience)
            return
        if self._doorbell.rings_within(patience):
            self._step(self._take({}))
        if time.monotonic() - self._served_at > self.service_period:
            self._served_at = time.monotonic()
            executor.spin_once(timeout_sec=0)

    def poll(self) -> None:
        # A reader that is dead, or was never started, must not keep a restarted node from saying that it is back.
        if not self._announced and (self.is_connected() or self.stepper.now > 0):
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
        if outward := self._outward.get(topic):
            message, data = outward(message), None
        self.publishers[topic].publish(codec.encode(message) if data is None else data)

    def serve(self, topic: Topic[Any], request: Any) -> Messages:
        """Steps on a service's request at once, and mirrors it onto its topic for the bag."""
        outputs = self._step([*self._take({}), (topic, request)])
        self.publish(topic, request)
        return outputs

    def heard(self, inputs: Messages) -> None:
        """For hosts that watch their component's inputs."""

    def close(self) -> None:
        """For hosts with something to do before the process ends."""

    def _start(self) -> None:
        self.stepper, self._announced = Stepper(self.spec, self.settings), False
        self._step([])

    def _on_trigger(self, topic: Topic[Any]) -> Callable[[bytes], object] | None:
        waited_for = self.has_action and topic in self.spec.triggers
        return (lambda data: self._step(self._take({topic: [data]}))) if waited_for else None

    def _take(self, already: dict[Topic[Any], list[bytes]]) -> Messages:
        inputs: Messages = []
        for topic, port, source in self._sources:
            for data in (*already.get(topic, ()), *raw_topics.take_all(source)):
                if (message := raw_topics.read(data, port)) is not None:
                    inputs.append((topic, message))
        return inputs

    def _step(self, inputs: Messages, follow_ups: int = MAX_FOLLOW_UPS) -> Messages:
        if self.stepper.clock_went_back(inputs, time.monotonic()):
            self.node.get_logger().warning("the clock has gone back, so I am starting afresh")
            self._start()
            inputs = [*self._latched.items(), *inputs]
        self._stepped_at = time.monotonic()
        self.heard(inputs)
        clock = (
            self.node.get_clock().now().nanoseconds / 1e9
            if not self.settings.sim and topics.SCAN in self.spec.clock
            else None
        )
        io, encoded = self.stepper.step(inputs, self._stepped_at, clock), []
        for topic, message in io.outputs:
            encoded.append(codec.encode(message))
            self.publish(topic, message, encoded[-1])
        for topic, message in self.stepper.from_performer(io):
            self.publish(topic, message)
        if self.spec.replayed:
            self.publish(topics.STEPS, record_of(self.stepper, io, encoded, time.monotonic() - self._stepped_at))
        self._latched.update(each for each in inputs if each[0].latched)
        if self.stepper.perform(io) and follow_ups:
            # With whatever has come meanwhile, so that a stop does not wait for a run of slow actions.
            return [*io.outputs, *self._step(self._take({}), follow_ups - 1)]
        return io.outputs


def _profile(spec: NodeSpec, settings: Settings) -> RobotProfile | None:
    if not any(topic in spec.inputs for topic in (topics.SCAN, topics.BATTERY, topics.CMD_VEL)):
        return None
    from musher.base.robot_profile_file import load_robot  # only the nodes that meet the base pay for its imports

    return load_robot(settings.robot, Documents())
