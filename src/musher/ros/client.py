"""Speaks to a running robot over ROS."""

import time
import uuid
from typing import NoReturn

from musher_ros import msg, srv
from std_srvs.srv import Trigger

from musher.messages import codec, standard, topics
from musher.messages.dialogue import Reply, Utterance
from musher.messages.world import Zone
from musher.ros import wire
from musher.ros.session import Session

REPLY_TIMEOUT = 3600.0
HEARTBEAT_PERIOD = 0.2


class RosLink:
    def __init__(self, domain: int | None, namespace: str) -> None:
        self.session = Session(domain, namespace)

    def close(self) -> None:
        self.session.__exit__()

    def say(self, text: str) -> Reply:
        node, wait = self.session.node, self.session.wait
        id_, replies = uuid.uuid4().hex, list[Reply]()
        ears = wire.subscription(node, topics.REPLIES, lambda data: replies.append(codec.decode(data, Reply)))
        mouth = wire.publisher(node, topics.UTTERANCES)

        def connected() -> bool:
            readers = node.count_subscribers(topics.UTTERANCES.name)
            return bool(ears.get_publisher_count() and 0 < readers <= mouth.get_subscription_count())

        wait(connected, "no language node was found")
        time.sleep(0.5)  # ROS does not tell a subscriber when its publisher has found it in turn
        mouth.publish(codec.encode(Utterance(0.0, id_, text)))

        def final() -> list[Reply]:
            return [reply for reply in replies if reply.id == id_ and reply.outcome]

        wait(lambda: bool(final()) or not ears.get_publisher_count(), "no answer came", REPLY_TIMEOUT)
        if not final():
            raise ConnectionError("the language node went away before it answered")
        return final()[0]

    def switch(self, to: str) -> tuple[bool, str]:
        return self.session.call(Trigger, to, Trigger.Request())

    def add_zone(self, zone: Zone) -> tuple[bool, str]:
        points = [msg.Point2D(x=point.x, y=point.y) for point in zone.points]
        request = srv.AddZone.Request(zone=msg.Zone(name=zone.name, points=points, radius=zone.radius))
        return self.session.call(srv.AddZone, "add_zone", request)

    def remove_zone(self, name: str) -> tuple[bool, str]:
        return self.session.call(srv.RemoveZone, "remove_zone", srv.RemoveZone.Request(name=name))

    def beat(self) -> NoReturn:
        heart = wire.publisher(self.session.node, topics.HEARTBEAT)
        while True:
            heart.publish(codec.encode(standard.Empty()))
            self.session.spin_for(HEARTBEAT_PERIOD)
