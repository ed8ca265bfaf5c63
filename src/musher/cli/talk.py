"""`musher say` and `musher stop`: finds the running robot, and reaches it through ROS or the run's own socket."""

import importlib.util
import json
import socket
from typing import Any

from musher.messages.dialogue import Reply
from musher.sim import registry
from musher.world.documents import InputError

Run = tuple[registry.Listing, socket.socket]


def say(text: str, run: Run | None, namespace: str) -> Reply:
    if run and run[0].sim == "embedded":
        return Reply(**_ask(run[1], {"say": text[:2000]}))
    return _client(run).say(text, run[0].domain if run else None, namespace)  # type: ignore[no-any-return]


def stop(run: Run | None, namespace: str) -> None:
    if run and run[0].sim == "embedded":
        _ask(run[1], {"stop": ""})
    else:
        _client(run).stop(run[0].domain if run else None, namespace)


def _ask(line: socket.socket, request: dict[str, str]) -> Any:
    line.settimeout(None)
    registry.send(line, request)
    try:
        return json.loads(line.makefile("rb").readline())
    except (OSError, ValueError):
        raise ConnectionError("the run ended before it answered") from None


def _client(run: Run | None) -> Any:
    if not (importlib.util.find_spec("rclpy") and importlib.util.find_spec("musher_ros")):
        lack = (
            "reaching that run needs ROS 2: use ./musher"
            if run
            else "no run is going: start one with `musher run SCENARIO --stay`"
        )
        raise InputError(lack)
    from musher.ros import client

    return client
