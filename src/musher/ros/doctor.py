"""Listens to a robot's topics for a few seconds, and publishes nothing."""

import importlib.util
import time
from dataclasses import replace
from functools import partial
from typing import Any

from musher.base.messages import codec, standard, topics
from musher.base.messages.topics import Topic
from musher.base.topic_remapping import Port, Ports, plain
from musher.bringup.doctor import SURVEYED, TopicSurvey, TopicTraffic
from musher.bringup.first_profile import GraphSurvey
from musher.ros import raw_topics
from musher.ros.robot_clock import RobotClock
from musher.ros.short_lived_node import ShortLivedNode
from musher.safety.node import SAFETY_STOPS

DISCOVERY = 2.0
LATE_DISCOVERY = 6.0  # seconds more, for a base that is still starting
LISTENING = 3.0


def survey_topics(ros: ShortLivedNode, ports: Ports, *, has_clock: bool, sim_time: bool) -> TopicSurvey:
    """Gathers who is on each of the robot's topics, and what they send."""
    node = ros.node
    clock = RobotClock(node, simulated=sim_time)
    connected = ports.of((*SURVEYED, *SAFETY_STOPS, topics.CMD_VEL))
    heard: dict[Topic[Any], list[tuple[float, Any]]] = {
        topic: [] for topic in (*connected, topics.TF_STATIC, topics.GUARD_STATUS)
    }

    def hear(topic: Topic[Any], port: Port, data: bytes) -> None:
        message = raw_topics.read(data, port)
        if message is not None:
            heard[topic].append((clock.now(), message))

    ros.spin_for(DISCOVERY)
    published = {name: types for name, types in node.get_topic_names_and_types() if node.count_publishers(name)}
    for topic, port in connected.items():
        if topic is not topics.CMD_VEL:
            raw_topics.subscription(node, topic, partial(hear, topic, port), replace(port, reliable=False))
    if importlib.util.find_spec("tf2_msgs"):
        raw_topics.subscription(node, topics.TF_STATIC, partial(hear, topics.TF_STATIC, plain(topics.TF_STATIC)))
    raw_topics.subscription(node, topics.GUARD_STATUS, partial(hear, topics.GUARD_STATUS, plain(topics.GUARD_STATUS)))
    ros.spin_for(LISTENING)
    seen = {topic: _traffic(ros, port.name, heard[topic]) for topic, port in connected.items()}
    mounts = [each for _, message in heard[topics.TF_STATIC] for each in message.transforms]
    statuses = [status for _, status in heard[topics.GUARD_STATUS]]
    guard = statuses[-1] if statuses else None
    return TopicSurvey(seen, published, has_clock, mounts, guard, sim_time)


def survey_graph(ros: ShortLivedNode) -> GraphSurvey:
    """Gathers the same for every topic under the namespace, where there is no profile to name them yet."""
    node = ros.node
    ros.spin_for(DISCOVERY)
    namespace = node.get_namespace()
    under = f"{namespace.rstrip('/')}/"
    deadline = time.monotonic() + LATE_DISCOVERY
    while not _has_odometry(ros, under) and time.monotonic() < deadline:
        ros.spin_for(DISCOVERY)
    graph = dict(node.get_topic_names_and_types())
    heard: dict[str, list[tuple[float, Any]]] = {name: [] for name in graph if name.startswith(under)}
    transforms: list[standard.Transform] = []

    def hear(port: Port, data: bytes) -> None:
        message = raw_topics.read(data, port)
        if isinstance(message, standard.TFMessage):
            transforms.extend(message.transforms)
        elif message is not None:
            heard[port.name].append((0.0, message))

    for name in heard:
        for topic in (topics.SCAN, topics.ODOM, topics.POSE):
            if codec.type_name(topic.type) in graph[name]:
                port = Port(name, topic.type, reliable=False, may_be_latched=topic is topics.POSE)
                raw_topics.subscription(node, topic, partial(hear, port), port)
    if importlib.util.find_spec("tf2_msgs"):
        for frames in (topics.TF, topics.TF_STATIC):
            name = under + frames.name
            if name not in graph:  # Clearpath puts tf under the namespace, and most others do not
                name = f"/{frames.name}"
            port = Port(name, frames.type, reliable=frames.latched)
            raw_topics.subscription(node, frames, partial(hear, port), port)
    ros.spin_for(LISTENING)
    traffic = [_traffic(ros, name, messages) for name, messages in heard.items()]
    return GraphSurvey(namespace, traffic, transforms, "tf" if f"{under}tf" in graph else "/tf")


def _has_odometry(ros: ShortLivedNode, under: str) -> bool:
    odometry = codec.type_name(topics.ODOM.type)
    return any(name.startswith(under) and odometry in types for name, types in ros.node.get_topic_names_and_types())


def _traffic(ros: ShortLivedNode, name: str, heard: list[tuple[float, Any]]) -> TopicTraffic:
    name = ros.node.resolve_topic_name(name)
    publishers = [raw_topics.endpoint(each) for each in ros.node.get_publishers_info_by_topic(name)]
    subscribers = [raw_topics.endpoint(each) for each in ros.node.get_subscriptions_info_by_topic(name)]
    return TopicTraffic(name, publishers, subscribers, heard)
