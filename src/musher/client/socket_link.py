"""The link to an embedded run, which has no ROS to be reached by. sim/embedded/control_socket.py is its other end."""

import json
import select
import socket
import time
from dataclasses import asdict
from typing import Any

from musher.base.messages import topics
from musher.base.messages.dialogue import GoalStatus, Reply, Utterance
from musher.client.link import AddZone, GuardAnswer, GuardRequest, PoseGuess, RemoveZone, Update
from musher.sim import run_registry
from musher.sim.embedded.topic_relay import unpacked

GUARD_TIMEOUT = 10.0
MAX_TEXT = 2000


class SocketLink:
    """Exchanges lines of JSON with one robot of a run. The run stamps each request as it takes it."""

    def __init__(self, connection: socket.socket, robot: str = "") -> None:
        connection.settimeout(None)
        self._connection = connection.dup()
        self._robot = robot
        self._partial_line = b""

    def send(self, utterance: Utterance, *, stop_first: bool) -> None:
        """Sends words, or a goal's term."""
        if stop_first:
            self._request(switch="stop")
        self._request(
            say=utterance.text[:MAX_TEXT], direct=utterance.direct, doubtful=utterance.doubtful, id=utterance.id
        )

    def stop(self) -> GuardAnswer:
        """Waits only until the run has taken the stop."""
        self._request(switch="stop")
        return self._guard_answer()

    def ask_guard(self, request: GuardRequest) -> GuardAnswer:
        """Waits for the guard's answer."""
        match request:
            case AddZone(zone):
                self._request(add_zone=asdict(zone))
            case RemoveZone(name):
                self._request(remove_zone=name)
            case _:
                self._request(switch=request.value)
        return self._guard_answer()

    def locate(self, guess: PoseGuess) -> GuardAnswer:
        """Waits for the localiser's answer."""
        self._request(locate=asdict(guess.pose), within=guess.within)
        return self._guard_answer()

    def updates(self, seconds: float) -> list[Update]:
        """The replies to this link's own commands, with their progress and their pictures."""
        updates: list[Update] = []
        for line in self._receive(seconds):
            if "reply" in line:
                updates.append(Reply(**line["reply"]))
            elif "status" in line:
                updates.append(GoalStatus(**line["status"]))
            elif "topic" in line:
                updates += [picture for _, picture in unpacked(line, [topics.PICTURES])]
        return updates

    def heartbeat(self, seconds: float) -> None:
        """Raises OSError once the run has ended."""
        self._connection.sendall(run_registry.encode_line({"robot": self._robot, "beat": True}))
        time.sleep(seconds)

    def close(self) -> None:
        """Closes its own copy of the connection, which the run's other robots may share."""
        self._connection.close()

    def _request(self, **fields: object) -> None:
        run_registry.send(self._connection, {"robot": self._robot, **fields})

    def _guard_answer(self) -> GuardAnswer:
        deadline = time.monotonic() + GUARD_TIMEOUT
        while time.monotonic() < deadline:
            for line in self._receive(0.1):
                if "answer" in line:
                    return GuardAnswer(*line["answer"])
        raise ConnectionError("the guard did not answer")

    def _receive(self, seconds: float) -> list[dict[str, Any]]:
        readable, _, _ = select.select([self._connection], [], [], seconds)
        if not readable:
            return []
        data = self._connection.recv(run_registry.MAX_LINE)
        if not data:
            raise ConnectionError("the run ended before it answered")
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        return [json.loads(line) for line in lines]
