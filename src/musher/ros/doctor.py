"""Listens to a robot's topics for a few seconds, and publishes nothing."""

import importlib.util
import time
from dataclasses import replace
from functools import partial
from typing import Any

from musher.base.messages import topics
from musher.base.messages.topics import Topic
from musher.base.topic_remapping import Port, Ports, plain
from musher.bringup.doctor import SURVEYED, TopicSurvey, TopicTraffic
from musher.ros import raw_topics
from musher.ros.short_lived_node import ShortLivedNode

DISCOVERY = 2.0
LISTENING = 3.0


def survey_topics(ros: ShortLivedNode, ports: Ports, *, wall_time: bool) -> TopicSurvey:
    """Gathers who is on each of the robot's topics, and what they send."""
    node = ros.node
    connected = ports.of((*SURVEYED, topics.CMD_VEL))
    heard: dict[Topic[Any], list[tuple[float, Any]]] = {
        topic: [] for topic in (*connected, topics.TF_STATIC, topics.GUARD_STATUS)
    }

    def hear(topic: Topic[Any], port: Port, data: bytes) -> None:
        message = raw_topics.read(data, port)
        if message is not None:
            heard[topic].append((time.time(), message))

    ros.spin_for(DISCOVERY)
    published = dict(node.get_topic_names_and_types())
    for topic, port in connected.items():
        if topic is not topics.CMD_VEL:
            raw_topics.subscription(node, topic, partial(hear, topic, port), replace(port, reliable=False))
    if importlib.util.find_spec("tf2_msgs"):
        raw_topics.subscription(node, topics.TF_STATIC, partial(hear, topics.TF_STATIC, plain(topics.TF_STATIC)))
    raw_topics.subscription(node, topics.GUARD_STATUS, partial(hear, topics.GUARD_STATUS, plain(topics.GUARD_STATUS)))
    ros.spin_for(LISTENING)
    seen = {}
    for topic, port in connected.items():
        name = node.resolve_topic_name(port.name)
        publishers = [raw_topics.endpoint(each) for each in node.get_publishers_info_by_topic(name)]
        subscribers = [raw_topics.endpoint(each) for each in node.get_subscriptions_info_by_topic(name)]
        seen[topic] = TopicTraffic(name, publishers, subscribers, heard[topic])
    mounts = [each for _, message in heard[topics.TF_STATIC] for each in message.transforms]
    statuses = [status for _, status in heard[topics.GUARD_STATUS]]
    guard = statuses[-1] if statuses else None
    return TopicSurvey(seen, published, wall_time, mounts, guard)
