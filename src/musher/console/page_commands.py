"""What one page may ask of the robot, and how often."""

import json
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from musher.base.messages.control import COMMAND_LIFETIME
from musher.base.messages.dialogue import ClientRuling
from musher.client.operator import OperatorClient, PlanRuling
from musher.console.shown_robot import ShownRobots

SENDER = "the console"  # who the page's stops come from
MAX_COMMANDS = 5  # a second, from one page; a stop is never refused
RATE_PERIOD = 1.0
UNKNOWN = "That is no message that the console knows."


class RateLimit:
    """Lets so many events through in any RATE_PERIOD."""

    def __init__(self, count: int) -> None:
        self._times = deque[float](maxlen=count)

    def admits(self) -> bool:
        """Counts one more event, unless it would be too many."""
        is_full = len(self._times) == self._times.maxlen
        if is_full and time.monotonic() - self._times[0] < RATE_PERIOD:
            return False
        self._times.append(time.monotonic())
        return True


class PageCommands:
    """Passes one page's commands to the robot that each names, and its STOP to them all."""

    def __init__(self, robots: ShownRobots) -> None:
        self._clients = {name: robot.client for name, robot in robots.items() if robot.client}
        self._rate = RateLimit(MAX_COMMANDS)

    def stop_if_asked(self, request: dict[str, Any]) -> None:
        """Call it first, since no limit applies to a stop."""
        if "stop" in request:
            for client in self._clients.values():
                client.stop()

    def send(self, request: dict[str, Any]) -> str:
        """Returns a notice for the page if the command is refused, and otherwise nothing."""
        command = _command_in(request)
        if command is None:
            return UNKNOWN
        if not self._clients:
            return "This is a recording, and takes no commands."
        client = self._clients.get(str(request.get("robot", "")))
        if client is None:
            return "" if "stop" in request else "That was not sent: it names no robot of this run."
        if "stop" not in request:
            if _has_expired(request):
                return "That was NOT carried out: the connection had stalled, so it has expired."
            if not self._rate.admits():
                return f"That was not sent: the limit is {MAX_COMMANDS} commands a second."
        command(client)
        return ""


def parse_request(text: str) -> dict[str, Any]:
    """A page's message, in which every number is a finite float. It is empty for anything else."""
    try:
        request = json.loads(text, parse_int=_finite, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError):
        return {}
    return request if isinstance(request, dict) else {}


def _finite(number: str) -> float:
    value = float(number)
    if not abs(value) < 1e12:
        raise ValueError
    return value


def _command_in(request: dict[str, Any]) -> Callable[[OperatorClient], object] | None:
    """Only numbers and quoted names go into a goal."""
    match request:
        case {"stop": _}:  # the guard has had it; this is for the conversation
            return _saying("stop")
        case {"say": str(text)}:
            return _saying(text.encode(errors="replace").decode().replace("\0", ""))
        case {"goto": [float(x), float(y)]}:
            return partial(OperatorClient.send_go_to, x=round(x, 2), y=round(y, 2))
        case {"locate": [float(x), float(y), float(yaw)]}:
            return partial(OperatorClient.locate, x=x, y=y, yaw=yaw)
        case {"approve": float(number)}:
            return partial(OperatorClient.send_plan_ruling, ruling=PlanRuling.APPROVE, number=round(number))
        case {"remove": float(number)}:
            return partial(OperatorClient.send_plan_ruling, ruling=PlanRuling.REMOVE, number=round(number))
        case {"client": str(name), "ruling": ClientRuling.APPROVE | ClientRuling.DENY as ruling} if name.isprintable():
            return partial(OperatorClient.send_client_ruling, ruling=ClientRuling(ruling), name=name)
    return None


def _saying(text: str) -> Callable[[OperatorClient], str]:
    # The page's stop at the guard halts the whole fleet, so only its button sends one. Words are for this robot.
    return partial(OperatorClient.send_words, text=text, stop_at_guard=False)


def _has_expired(request: dict[str, Any]) -> bool:
    """A page quotes the last frame that it got, so a command that sat in a stalled connection shows its age."""
    after = request.get("after")
    return isinstance(after, float) and time.monotonic() - after > COMMAND_LIFETIME
