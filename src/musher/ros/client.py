"""Speaks to a running robot over ROS. Every wait is bounded."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_srvs.srv import Trigger

from musher.messages import codec, topics
from musher.messages.dialogue import Reply, Utterance
from musher.ros import wire
from musher.ros.services import STOP_SERVICE

DISCOVERY_TIMEOUT = 10.0
REPLY_TIMEOUT = 3600.0


def say(text: str, domain: int | None, namespace: str) -> Reply:
    with _session(domain, namespace) as (node, wait):
        id_, replies = uuid.uuid4().hex, list[Reply]()
        ears = wire.subscription(node, topics.REPLIES, lambda data: replies.append(codec.decode(data, Reply)))
        mouth = wire.publisher(node, topics.UTTERANCES)

        def connected() -> bool:
            readers = node.count_subscribers(topics.UTTERANCES.name)
            return bool(ears.get_publisher_count() and 0 < readers <= mouth.get_subscription_count())

        wait(connected, DISCOVERY_TIMEOUT, "no language node was found")
        time.sleep(0.5)  # ROS does not tell a subscriber when its publisher has found it in turn
        mouth.publish(codec.encode(Utterance(0.0, id_, text)))

        def final() -> list[Reply]:
            return [reply for reply in replies if reply.id == id_ and reply.outcome]

        wait(lambda: bool(final()) or not ears.get_publisher_count(), REPLY_TIMEOUT, "no answer came")
        if not final():
            raise ConnectionError("the language node went away before it answered")
        return final()[0]


def stop(domain: int | None, namespace: str) -> None:
    with _session(domain, namespace) as (node, wait):
        client = node.create_client(Trigger, STOP_SERVICE)
        wait(client.service_is_ready, DISCOVERY_TIMEOUT, "no guard was found")
        wait(client.call_async(Trigger.Request()).done, DISCOVERY_TIMEOUT, "the guard did not answer")


@contextmanager
def _session(
    domain: int | None, namespace: str
) -> Iterator[tuple[Node, Callable[[Callable[[], bool], float, str], None]]]:
    if domain is not None:
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        os.environ.pop("ROS_STATIC_PEERS", None)
    context = rclpy.Context()
    context.init(domain_id=domain, initialize_logging=False)
    node = Node(f"operator_{os.getpid()}", context=context, namespace=namespace, enable_rosout=False)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)

    def wait(condition: Callable[[], bool], seconds: float, otherwise: str) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise ConnectionError(f"{otherwise} within {seconds:g} s, in ROS domain {context.get_domain_id()}")
            executor.spin_once(timeout_sec=0.05)

    try:
        yield node, wait
    finally:
        executor.shutdown()
        node.destroy_node()
        context.shutdown()
