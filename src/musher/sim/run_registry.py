"""Gives each run a ROS domain of its own, and lets `musher say` and `musher stop` find it.

A run holds a socket in Linux's abstract namespace. That leaves no file behind, ends with the process however it dies,
and is seen by exactly the processes that share the run's loopback.
"""

import contextlib
import json
import os
import random
import socket
import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from musher.base.files.documents import InputError

DOMAINS = range(1, 101)  # higher ones use ports that Linux hands out to other programs
MAX_LINE = 65536


@dataclass(frozen=True)
class Listing:
    """How a run introduces itself to a client."""

    domain: int
    sim: str
    out: str
    namespace: str = ""
    robots: Sequence[str] = ()  # where there are several, each in the namespace of its name


class Registration:
    """A run's claim on a ROS domain, and the socket on which clients reach it."""

    def __init__(
        self, sim: str, out: str, namespace: str = "", robots: Sequence[str] = (), domain: int | None = None
    ) -> None:
        """A run in a domain that was asked for may share it, and so is not listed."""
        self._socket = socket.socket(socket.AF_UNIX)
        self._callers: dict[socket.socket, bytes] = {}  # with what each has sent of its next line
        if domain is None:
            domain = self._claim_free_domain()
        self._socket.setblocking(False)
        self.listing = Listing(domain, sim, out, namespace, robots)

    def requests(self) -> Iterator[tuple[dict[str, Any], socket.socket]]:
        """Introduces the run to each new caller, and yields what callers have asked. It never waits."""
        self._greet_new_callers()
        for caller in list(self._callers):
            try:
                data = caller.recv(MAX_LINE)
                if not data or len(self._callers[caller]) > MAX_LINE:
                    raise ValueError
                *lines, self._callers[caller] = (self._callers[caller] + data).split(b"\n")
                for line in lines:
                    yield json.loads(line), caller
            except BlockingIOError:
                continue
            except (OSError, ValueError):
                del self._callers[caller]
                caller.close()

    def introduce(self) -> None:
        """For a run whose clients only learn its domain here, and then speak ROS. Call it often."""
        for _ in self.requests():
            pass

    def close(self) -> None:
        """Gives the domain up."""
        for each in (self._socket, *self._callers):
            each.close()

    def _greet_new_callers(self) -> None:
        with contextlib.suppress(OSError):  # which says that none is left
            while True:
                caller, _ = self._socket.accept()
                caller.setblocking(False)
                if _is_ours(caller):
                    send(caller, asdict(self.listing))
                    self._callers[caller] = b""

    def _claim_free_domain(self) -> int:
        for domain in random.SystemRandom().sample(DOMAINS, len(DOMAINS)):
            is_the_shells = str(domain) == os.environ.get("ROS_DOMAIN_ID")
            if not is_the_shells and _ports_are_free(domain) and self._bind(domain):
                return domain
        raise InputError(f"all {len(DOMAINS)} ROS domains that Musher uses are taken by other runs")

    def _bind(self, domain: int) -> bool:
        if sys.platform == "linux":
            try:
                self._socket.bind(_address(domain))
            except OSError:
                return False
            self._socket.listen()
        return True


def running() -> list[tuple[Listing, socket.socket]]:
    """This user's runs, each with an open line to it."""
    if sys.platform != "linux":
        return []
    found = []
    for domain in DOMAINS:
        line = socket.socket(socket.AF_UNIX)
        line.settimeout(5.0)
        try:
            line.connect(_address(domain))
            if _is_ours(line):
                found.append((Listing(**json.loads(line.recv(MAX_LINE))), line))
                continue
        except (OSError, ValueError):
            pass
        line.close()
    return found


def encode_line(message: object) -> bytes:
    """A message as it crosses the socket."""
    return json.dumps(message).encode() + b"\n"


def send(line: socket.socket, message: object) -> None:
    """Sends a message, unless the other end has gone."""
    with contextlib.suppress(OSError):
        line.sendall(encode_line(message))


def _address(domain: int) -> str:
    return f"\0musher-run-{domain}"


def _is_ours(line: socket.socket) -> bool:
    _, user, _ = struct.unpack("3i", line.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i")))
    return bool(user == os.getuid())


def _ports_are_free(domain: int) -> bool:
    """Whether no DDS participant on this machine is in the domain, Musher's or not."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.bind(("127.0.0.1", 7410 + 250 * domain))
        except OSError:
            return False
    return True
