"""Hosts one component in an rclpy node."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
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
from musher.ros.late_sensors import LateSensors
from musher.ros.robot_clock import RobotClock

PARTING = 0.5  # seconds; well within what a node is given to end


class Host:
    """Steps a component whenever one of its triggers comes, on all that has come since, and publishes the outputs."""

    def __init__(self, node: Node, spec: NodeSpec, settings: Settings, readers: Sequence[str]) -> None:
        self.node = node
        self.spec = spec
        self.settings = settings
        self.ports = Ports(_profile(spec, settings), settings)
        self.clock = None  # only a node that takes its time from a base's sensors holds them against a clock
        if not settings.sim and topics.SCAN in spec.clock:
            self.clock = RobotClock(node, simulated=settings.sim_time)
        self.finished = False
        self._announced = False
        self._expected = Counter(readers)
        self._latched: dict[Topic[Any], Any] = {}
        self._outward = {topic: port.outward for topic, port in self.ports.of(spec.writes).items() if port.outward}
        written = [*spec.published, topics.STARTS]
        if spec.replayed:
            written.append(topics.STEPS)
        self.publishers = {
            topic: raw_topics.publisher(node, topic, port, reliable=port.reliable or topic.sensor)
            for topic, port in self.ports.of(written).items()
        }
        self.sources = [
            (topic, port, raw_topics.subscription(node, topic, self.on_trigger(topic), port))
            for topic, port in self.ports.of(spec.inputs).items()
        ]
        self._watchdog = None
        if spec.watchdog:
            steady = Clock(clock_type=ClockType.STEADY_TIME)
            self._watchdog = node.create_timer(WATCHDOG_PERIOD, self._on_silence, clock=steady)
        self._late_sensors: LateSensors | None = None
        self._start()
        if not settings.sim:  # only now, or a site that is slow to load would make every sensor seem late
            self._late_sensors = LateSensors(time.monotonic())

    def spin(self, executor: Executor) -> None:
        """Runs one callback, or waits until `poll` is due."""
        # The executor takes its callbacks in turn only while the time-out stays the same. With one that varied,
        # a busy topic would keep the stop service from ever being answered.
        executor.spin_once(timeout_sec=WATCHDOG_PERIOD)

    def poll(self) -> None:
        """Called after every spin. It announces the node, once its readers have been found."""
        # A reader that is dead, or was never started, must not keep a restarted node from saying that it is back.
        if not self._announced and (self.is_connected() or self.stepper.now > 0):
            self._announced = True
            self.publish(topics.STARTS, self.stepper.start)

    def is_connected(self) -> bool:
        """Whether every subscriber that the launcher told of has been found."""
        return all(
            each.get_subscription_count() >= self._expected[topic.name] for topic, each in self.publishers.items()
        )

    def publish(self, topic: Topic[Any], message: Any, data: bytes | None = None) -> None:
        """Sends a message. `data` is its encoding, if the caller has it already."""
        if outward := self._outward.get(topic):
            data = codec.encode(outward(message))
        elif data is None:
            data = codec.encode(message)
        self.publishers[topic].publish(data)

    def serve(self, topic: Topic[Any], request: Any) -> Messages:
        """Steps on a service's request at once, and mirrors it onto its topic for the bag."""
        outputs = self._step([*self._take({}), (topic, request)])
        self.publish(topic, request)
        return outputs

    def on_trigger(self, topic: Topic[Any]) -> Callable[[bytes], object] | None:
        """The callback for a subscription, or None if its messages wait for the next step."""
        if topic not in (*self.spec.triggers, *self.spec.on_demand):
            return None
        return lambda data: self._step(self._take({topic: [data]}))

    def heard(self, inputs: Messages) -> None:
        """For hosts that watch their component's inputs."""

    def close(self) -> None:
        """Gives its readers a moment to confirm the last messages, since none is sent again once it has gone."""
        deadline = time.monotonic() + PARTING
        for publisher in self.publishers.values():
            publisher.wait_for_all_acked(Duration(seconds=max(deadline - time.monotonic(), 0.0)))

    def _start(self) -> None:
        self.stepper = Stepper(self.spec, self.settings)
        self._announced = False
        self._step([])

    def _on_silence(self) -> None:
        inputs = self._take({})
        if inputs or self.stepper.has_time:
            self._step(inputs)

    def _take(self, already: dict[Topic[Any], list[bytes]]) -> Messages:
        inputs: Messages = []
        for topic, port, source in self.sources:
            for data in (*already.get(topic, ()), *raw_topics.take_all(source)):
                message = raw_topics.read(data, port)
                if message is not None:
                    inputs.append((topic, message))
        return self._late_sensors.sift(inputs, time.monotonic()) if self._late_sensors else inputs

    def _step(self, inputs: Messages, follow_ups: int = MAX_FOLLOW_UPS) -> Messages:
        if self.stepper.clock_went_back(inputs, time.monotonic()):
            self.node.get_logger().warning("the clock has gone back, so I am starting afresh")
            self._start()
            inputs = [*self._latched.items(), *inputs]
        began = time.monotonic()
        if self._watchdog:
            self._watchdog.reset()
        self.heard(inputs)
        io = self.stepper.step(inputs, began, self.clock.now() if self.clock else None)
        encoded = []
        for topic, message in io.outputs:
            encoded.append(codec.encode(message))
            if topic in self.publishers:  # a physical camera has no shutter
                self.publish(topic, message, encoded[-1])
        for topic, message in self.stepper.from_performer(io):
            self.publish(topic, message)
        if self.spec.replayed:
            self.publish(topics.STEPS, record_of(self.stepper, io, encoded, time.monotonic() - began))
        self._latched.update((topic, message) for topic, message in inputs if topic.latched)
        if self.stepper.perform(io) and follow_ups:
            # With whatever has come meanwhile, so that a stop does not wait for a run of slow actions.
            return [*io.outputs, *self._step(self._take({}), follow_ups - 1)]
        return io.outputs


def _profile(spec: NodeSpec, settings: Settings) -> RobotProfile | None:
    if not {topics.SCAN, topics.BATTERY, topics.CMD_VEL, topics.CAMERA} & {*spec.inputs, *spec.on_demand}:
        return None
    from musher.base.robot_profile_file import load_robot  # only the nodes that meet the base pay for its imports

    return load_robot(settings.robot, Documents())
