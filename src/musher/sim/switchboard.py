"""Both ends of the line between the command line and an embedded run, which has no ROS to be reached by."""

import json
import socket
import time
import uuid
from dataclasses import asdict
from typing import Any, NoReturn

from musher.messages import standard, topics
from musher.messages.control import Stop, Switch
from musher.messages.dialogue import Reply, Utterance
from musher.messages.topics import Topic
from musher.messages.world import Point2D, SiteAddition, Zone, ZoneRemoval
from musher.sim import registry
from musher.system.component import Mail

HEARTBEAT_PERIOD = 0.2


class Switchboard:
    def __init__(self, registration: registry.Registration) -> None:
        self._registration = registration
        self._callers: dict[str, socket.socket] = {}

    def mail(self, now: float) -> Mail:
        mail: Mail = []
        for request, caller in self._registration.requests():
            id_, just_after = uuid.uuid4().hex, now + 0.001
            match request:
                case {"beat": _}:
                    mail.append((topics.HEARTBEAT, standard.Empty()))
                    continue
                case {"switch": "stop"}:
                    mail.append((topics.STOPS, Stop(just_after, "the stop service")))
                    registry.send(caller, [True, "The robot stays stopped until its next goal."])
                    continue
                case {"switch": to}:
                    topic = topics.ARMING if to in ("arm", "disarm") else topics.HOLDS
                    mail.append((topic, Switch(just_after, id_, to, f"the {to} service")))
                case {"say": text}:
                    mail.append((topics.UTTERANCES, Utterance(now, id_, text)))
                case {"add_zone": zone}:
                    added = Zone(zone["name"], [Point2D(**point) for point in zone["points"]], zone["radius"])
                    mail.append((topics.ADDITIONS, SiteAddition(now, id_, [added])))
                case {"remove_zone": name}:
                    mail.append((topics.REMOVALS, ZoneRemoval(now, id_, name)))
            self._callers[id_] = caller
        return mail

    def see(self, topic: Topic[Any], message: Any) -> None:
        if topic is topics.REPLIES and message.outcome and (caller := self._callers.pop(message.id, None)):
            registry.send(caller, asdict(message))
        elif (
            topic is topics.DECISIONS
            and message.choice in ("granted", "denied")
            and (caller := self._callers.pop(message.goal_id, None))
        ):
            registry.send(caller, [message.choice == "granted", message.reason])


class SocketLink:
    def __init__(self, line: socket.socket) -> None:
        line.settimeout(None)
        self._line, self._answers = line, line.makefile("rb")

    def close(self) -> None:
        self._answers.close()
        self._line.close()

    def say(self, text: str) -> Reply:
        return Reply(**self._ask(say=text[:2000]))

    def switch(self, to: str) -> tuple[bool, str]:
        return tuple(self._ask(switch=to))

    def add_zone(self, zone: Zone) -> tuple[bool, str]:
        return tuple(self._ask(add_zone=asdict(zone)))

    def remove_zone(self, name: str) -> tuple[bool, str]:
        return tuple(self._ask(remove_zone=name))

    def beat(self) -> NoReturn:
        while True:
            self._line.sendall(b'{"beat": true}\n')
            time.sleep(HEARTBEAT_PERIOD)

    def _ask(self, **request: object) -> Any:
        registry.send(self._line, request)
        try:
            return json.loads(self._answers.readline())
        except (OSError, ValueError):
            raise ConnectionError("the run ended before it answered") from None
