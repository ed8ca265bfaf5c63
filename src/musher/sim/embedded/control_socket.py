"""An embedded run's end of the socket by which clients command it. client/socket_link.py is the other end."""

import socket
import uuid
from dataclasses import asdict
from typing import Any

from musher.base.component import Messages
from musher.base.messages import standard, topics
from musher.base.messages.control import JUST_AFTER, Stop, Switch
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.dialogue import Utterance
from musher.base.messages.topics import Topic
from musher.base.messages.world import Point2D, Pose2D, SiteAddition, Zone, ZoneRemoval
from musher.explain.sentences import STOPPED
from musher.sim import run_registry
from musher.sim.embedded.topic_relay import TopicRelay, packed, unpacked

NO_LOCALISER = "This simulation gives the robot its pose. For one that localises, set `localiser: scan_matcher`."


class ControlSocket:
    """Turns clients' requests into messages, as the guard's services would, and sends each client its answers."""

    def __init__(self, registration: run_registry.Registration) -> None:
        self._registration = registration
        self._awaiting_reply: dict[str, socket.socket] = {}  # by the request's id
        self._awaiting_guard: dict[str, socket.socket] = {}
        self._awaiting_localiser: list[socket.socket] = []
        self._has_localiser = False
        self.relay = TopicRelay()  # for programs; each robot's messages must be shown to it too

    def take_messages(self, now: float) -> list[tuple[str, Messages]]:
        """The messages for each new request, with the name of the robot that they are for."""
        robots = self._registration.listing.robots or [""]
        addressed = []
        for request, client in self._registration.requests():
            robot = request.get("robot", "")
            if robot in robots:
                addressed.append((robot, self._messages_for(request, client, now)))
        return addressed

    def see(self, topic: Topic[Any], message: Any) -> None:
        """Observes the run, and passes on what a client waits for."""
        if topic is topics.REPLIES and message.id in self._awaiting_reply:
            run_registry.send(self._awaiting_reply[message.id], {"reply": asdict(message)})
            if message.outcome:
                del self._awaiting_reply[message.id]
        elif topic is topics.GOAL_STATUS and message.id in self._awaiting_reply:
            run_registry.send(self._awaiting_reply[message.id], {"status": asdict(message)})
        elif topic is topics.PICTURES and message.goal_id in self._awaiting_reply:
            run_registry.send(self._awaiting_reply[message.goal_id], packed(topic, message))
        elif topic is topics.DECISIONS and message.rule == Rule.REQUEST and message.goal_id in self._awaiting_guard:
            granted = message.choice == Choice.GRANTED
            run_registry.send(self._awaiting_guard.pop(message.goal_id), {"answer": [granted, message.reason]})
        elif topic is topics.STARTS and message.node == "localiser":
            self._has_localiser = True
        elif topic is topics.DECISIONS and message.node == "localiser" and self._awaiting_localiser:
            answer = [message.choice == Choice.LOCATED, f"{message.reason}."]
            run_registry.send(self._awaiting_localiser.pop(0), {"answer": answer})

    def _messages_for(self, request: dict[str, Any], client: socket.socket, now: float) -> Messages:
        id_ = request.get("id") or uuid.uuid4().hex
        match request:
            case {"follow": _}:
                self.relay.follow(request["robot"], client)
            case {"topic": _}:
                return unpacked(request, topics.FROM_CLIENTS)
            case {"beat": _}:
                return [(topics.HEARTBEAT, standard.Empty())]
            case {"switch": "stop"}:
                run_registry.send(client, {"answer": [True, STOPPED]})
                return [(topics.STOPS, Stop(now + JUST_AFTER, "the stop service"))]
            case {"switch": to}:
                self._awaiting_guard[id_] = client
                topic = topics.ARMING if to in ("arm", "disarm") else topics.HOLDS
                return [(topic, Switch(now + JUST_AFTER, id_, to, f"the {to} service"))]
            case {"say": text}:
                self._awaiting_reply[id_] = client
                direct, doubtful = bool(request.get("direct")), bool(request.get("doubtful"))
                return [(topics.UTTERANCES, Utterance(now, id_, text, direct, doubtful=doubtful))]
            case {"add_zone": zone}:
                self._awaiting_guard[id_] = client
                added = Zone(zone["name"], [Point2D(**point) for point in zone["points"]], zone["radius"])
                return [(topics.ADDITIONS, SiteAddition(now, id_, [added]))]
            case {"locate": _} if not self._has_localiser:
                run_registry.send(client, {"answer": [False, NO_LOCALISER]})
            case {"locate": pose, "within": within}:
                self._awaiting_localiser.append(client)
                return [(topics.INITIAL_POSE, standard.first_pose(Pose2D(**pose), within))]
            case {"remove_zone": name}:
                self._awaiting_guard[id_] = client
                return [(topics.REMOVALS, ZoneRemoval(now, id_, name))]
        return []
