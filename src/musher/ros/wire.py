"""Publishers and subscriptions that carry the codec's bytes, with the quality of service of each kind of topic."""

import importlib
from collections.abc import Callable, Iterator
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

from musher.messages import codec, topics
from musher.messages.topics import Topic

DEPTH = 200


class _Polled(CallbackGroup):  # type: ignore[misc]
    """Keeps a subscription out of the executor's wait set: its messages queue up until they are taken."""

    def can_execute(self, entity: object) -> bool:
        return False

    def beginning_execution(self, entity: object) -> bool:
        return False

    def ending_execution(self, entity: object) -> None:
        pass


def ros_type(topic: Topic[Any]) -> Any:
    package, _, name = codec.type_name(topic.type).split("/")
    return getattr(importlib.import_module(f"{package}.msg"), name)


def keeps_history(topic: Topic[Any]) -> bool:
    """Our publishers keep what they sent before the recorder found them. Sensors and wheels must never be stale."""
    return (not topic.sensor and topic.type.__module__.startswith("musher")) or topic.latched


def publisher(node: Node, topic: Topic[Any]) -> Publisher:
    durability = DurabilityPolicy.TRANSIENT_LOCAL if keeps_history(topic) else DurabilityPolicy.VOLATILE
    qos = QoSProfile(depth=DEPTH if not topic.latched else 10, durability=durability)
    # Each event handler costs time in every spin, so only the topic that meets a stranger's QoS keeps its own.
    events = PublisherEventCallbacks(use_default_callbacks=topic is topics.CMD_VEL)
    return node.create_publisher(ros_type(topic), topic.name, qos, event_callbacks=events)


def subscription(node: Node, topic: Topic[Any], on_message: Callable[[bytes], None] | None = None) -> Subscription:
    """Without a callback, messages wait for `take_all`."""
    qos = QoSProfile(
        depth=20 if topic.sensor else DEPTH,
        reliability=ReliabilityPolicy.BEST_EFFORT if topic.sensor else ReliabilityPolicy.RELIABLE,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE,
    )
    return _subscribe(node, topic, qos, on_message)


def recording_subscription(node: Node, topic: Topic[Any]) -> Subscription:
    # Operators' own tools publish on these without keeping history, and would not match a reader that asks for it.
    history = keeps_history(topic) and topic not in (topics.UTTERANCES, topics.STOPS)
    qos = QoSProfile(depth=5000, durability=DurabilityPolicy.TRANSIENT_LOCAL if history else DurabilityPolicy.VOLATILE)
    return _subscribe(node, topic, qos, None)


def take_all(source: Subscription) -> Iterator[bytes]:
    while True:
        with source.handle:
            taken = source.handle.take_message(source.msg_type, True)
        if taken is None:
            return
        yield taken[0]


def _subscribe(
    node: Node, topic: Topic[Any], qos: QoSProfile, on_message: Callable[[bytes], None] | None
) -> Subscription:
    return node.create_subscription(
        ros_type(topic),
        topic.name,
        on_message or (lambda _: None),
        qos,
        raw=True,
        callback_group=None if on_message else _Polled(),
        event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
    )
