"""Speaks to a running robot over ROS."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NoReturn

from musher_ros import msg, srv
from rclpy.duration import Duration
from rclpy.publisher import Publisher
from rclpy.subscription import Subscription
from std_srvs.srv import Trigger

from musher.base.messages import codec, standard, topics
from musher.base.messages.control import HEARTBEAT_PERIOD, Stop
from musher.base.messages.dialogue import GoalStatus, Reply, Utterance
from musher.base.messages.world import Zone
from musher.base.topic_remapping import plain
from musher.ros import raw_topics
from musher.ros.short_lived_node import Session


class RosLink:
    def __init__(self, domain: int | None, namespace: str) -> None:
        self.session = Session(domain, namespace)
        self._news: list[Reply | GoalStatus] = []
        self._connected = self._died = False
        self._percepts: bytes | None = None

    def close(self) -> None:
        if self._connected:  # the words go with this node, so a recorder that is slow to find it gets a moment
            mouth = self._line[1]
            with suppress(ConnectionError):
                self.session.wait(lambda: self._is_heard(mouth, "recorder"), "no recorder was found", 3.0)
                mouth.wait_for_all_acked(Duration(seconds=1))
        self.session.__exit__()

    def send(self, text: str, *, halts: bool = False, direct: bool = False) -> str:
        """Returns the id that its replies will carry. With `halts`, the guard hears a stop straight from here."""
        ears, mouth, brake = self._line
        if halts:
            brake.publish(codec.encode(Stop(0.0, "the operator")))
        if not self._connected:
            # ROS does not tell a subscriber when its publisher has found it in turn.
            self.session.wait(
                lambda: ears.get_publisher_count() and self._is_heard(mouth), "no language node was found"
            )
            self.session.spin_for(0.5)
            self._connected = True
            if halts:
                brake.publish(codec.encode(Stop(0.0, "the operator")))
        mouth.publish(codec.encode(Utterance(self._robot_time(), id_ := uuid.uuid4().hex, text, direct)))
        return id_

    def news(self, seconds: float) -> list[Reply | GoalStatus]:
        self.session.spin_for(seconds)
        news, self._news = self._news, []
        if self._connected and self._died and not news:
            self._connected = self._died = False
            raise ConnectionError("the language node went away before it answered")
        self._died |= self._connected and not self._line[0].get_publisher_count()
        return news

    @cached_property
    def _line(self) -> tuple[Subscription, Publisher, Publisher]:
        node = self.session.node

        def keep(kind: type[Reply | GoalStatus]) -> Callable[[bytes], None]:
            return lambda data: self._news.append(codec.decode(data, kind))

        def started(data: bytes) -> None:
            self._died |= self._connected and codec.decode(data, topics.STARTS.type).node == "language"

        def perceived(data: bytes) -> None:
            self._percepts = data

        raw_topics.subscription(node, topics.PERCEPTS, perceived, replace(plain(topics.PERCEPTS), reliable=False))
        raw_topics.subscription(node, topics.GOAL_STATUS, keep(GoalStatus))
        raw_topics.subscription(node, replace(topics.STARTS, latched=False), started)
        ears = raw_topics.subscription(node, topics.REPLIES, keep(Reply))
        return ears, raw_topics.publisher(node, topics.UTTERANCES), raw_topics.publisher(node, topics.STOPS)

    def _robot_time(self) -> float:
        """As last heard. When the link is down it stands still, so words that get through later have expired."""
        return codec.decode(self._percepts, topics.PERCEPTS.type).time if self._percepts else 0.0

    def _is_heard(self, mouth: Publisher, by: str = "language") -> bool:
        readers = self.session.node.get_subscriptions_info_by_topic(mouth.topic_name)
        return any(each.node_name == by for each in readers) and len(readers) <= mouth.get_subscription_count()

    def switch(self, to: str) -> tuple[bool, str]:
        return self.session.call(Trigger, to, Trigger.Request())

    def add_zone(self, zone: Zone) -> tuple[bool, str]:
        points = [msg.Point2D(x=point.x, y=point.y) for point in zone.points]
        request = srv.AddZone.Request(zone=msg.Zone(name=zone.name, points=points, radius=zone.radius))
        return self.session.call(srv.AddZone, "add_zone", request)

    def remove_zone(self, name: str) -> tuple[bool, str]:
        return self.session.call(srv.RemoveZone, "remove_zone", srv.RemoveZone.Request(name=name))

    def beat(self) -> NoReturn:
        heart = raw_topics.publisher(self.session.node, topics.HEARTBEAT)
        while True:
            heart.publish(codec.encode(standard.Empty()))
            self.session.spin_for(HEARTBEAT_PERIOD)
