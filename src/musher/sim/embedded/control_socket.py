"""Both ends of the line between the command line and an embedded run, which has no ROS to be reached by."""

import json
import select
import socket
import time
import uuid
from dataclasses import asdict
from typing import Any, NoReturn

from musher.base.component import Messages
from musher.base.messages import standard, topics
from musher.base.messages.control import HEARTBEAT_PERIOD, JUST_AFTER, Stop, Switch
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.dialogue import GoalStatus, Reply, Utterance
from musher.base.messages.topics import Topic
from musher.base.messages.world import Point2D, SiteAddition, Zone, ZoneRemoval
from musher.explain.sentences import STOPPED
from musher.sim import run_registry

PATIENCE = 10.0


class ControlSocket:
    def __init__(self, registration: run_registry.Registration) -> None:
        self._registration = registration
        self._callers: dict[str, socket.socket] = {}
        self._asking: dict[str, socket.socket] = {}  # those that wait for the guard

    def mail(self, now: float) -> list[tuple[str, Topic[Any], Any]]:
        """Each with the name of the robot that it is for."""
        known = self._registration.listing.robots or [""]
        return [
            (robot, topic, message)
            for request, caller in self._registration.requests()
            if (robot := request.get("robot", "")) in known
            for topic, message in self._translated(request, caller, now)
        ]

    def _translated(self, request: dict[str, Any], caller: socket.socket, now: float) -> Messages:
        id_, just_after = request.get("id") or uuid.uuid4().hex, now + JUST_AFTER
        if "beat" in request:
            return [(topics.HEARTBEAT, standard.Empty())]
        if request.get("switch") == "stop":
            run_registry.send(caller, {"answer": [True, STOPPED]})
            return [(topics.STOPS, Stop(just_after, "the stop service"))]
        (self._callers if "say" in request else self._asking)[id_] = caller
        match request:
            case {"switch": to}:
                topic = topics.ARMING if to in ("arm", "disarm") else topics.HOLDS
                return [(topic, Switch(just_after, id_, to, f"the {to} service"))]
            case {"say": text}:
                return [(topics.UTTERANCES, Utterance(now, id_, text, bool(request.get("direct"))))]
            case {"add_zone": zone}:
                added = Zone(zone["name"], [Point2D(**point) for point in zone["points"]], zone["radius"])
                return [(topics.ADDITIONS, SiteAddition(now, id_, [added]))]
            case {"remove_zone": name}:
                return [(topics.REMOVALS, ZoneRemoval(now, id_, name))]
        return []

    def see(self, topic: Topic[Any], message: Any) -> None:
        if topic in (topics.REPLIES, topics.GOAL_STATUS) and (caller := self._callers.get(message.id)):
            run_registry.send(caller, {"reply" if topic is topics.REPLIES else "status": asdict(message)})
            if topic is topics.REPLIES and message.outcome:
                del self._callers[message.id]
        elif topic is topics.DECISIONS and message.rule == Rule.REQUEST and message.goal_id in self._asking:
            run_registry.send(
                self._asking.pop(message.goal_id), {"answer": [message.choice == Choice.GRANTED, message.reason]}
            )


class SocketLink:
    def __init__(self, line: socket.socket, robot: str = "") -> None:
        line.settimeout(None)
        self._line, self._unfinished, self._to = line.dup(), b"", {"robot": robot}

    def close(self) -> None:
        self._line.close()

    def send(self, text: str, *, halts: bool = False, direct: bool = False) -> str:
        if halts:
            run_registry.send(self._line, self._to | {"switch": "stop"})
        run_registry.send(
            self._line, {**self._to, "say": text[:2000], "direct": direct, "id": (id_ := uuid.uuid4().hex)}
        )
        return id_

    def news(self, seconds: float) -> list[Reply | GoalStatus]:
        told = self._receive(seconds)
        return [
            Reply(**each["reply"]) if "reply" in each else GoalStatus(**each["status"])
            for each in told
            if "answer" not in each
        ]

    def switch(self, to: str) -> tuple[bool, str]:
        return self._ask(switch=to)

    def add_zone(self, zone: Zone) -> tuple[bool, str]:
        return self._ask(add_zone=asdict(zone))

    def remove_zone(self, name: str) -> tuple[bool, str]:
        return self._ask(remove_zone=name)

    def beat(self) -> NoReturn:
        while True:
            self._line.sendall(json.dumps({**self._to, "beat": True}).encode() + b"\n")
            time.sleep(HEARTBEAT_PERIOD)

    def _ask(self, **request: object) -> tuple[bool, str]:
        run_registry.send(self._line, {**self._to, **request})
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            for granted, words in (each["answer"] for each in self._receive(0.1) if "answer" in each):
                return granted, words
        raise ConnectionError("the guard did not answer")

    def _receive(self, seconds: float) -> list[dict[str, Any]]:
        if not select.select([self._line], [], [], seconds)[0]:
            return []
        if not (data := self._line.recv(run_registry.MAX_LINE)):
            raise ConnectionError("the run ended before it answered")
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        return list(map(json.loads, lines))
