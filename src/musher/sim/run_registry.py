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
    domain: int
    sim: str
    out: str
    namespace: str = ""
    robots: Sequence[str] = ()  # where there are several, each in the namespace of its name


class Registration:
    def __init__(
        self, sim: str, out: str, namespace: str = "", robots: Sequence[str] = (), domain: int | None = None
    ) -> None:
        """A run in a domain that was asked for may share it, and so is not listed."""
        self._socket = socket.socket(socket.AF_UNIX)
        self._callers: dict[socket.socket, bytes] = {}  # with what each has sent of its next line
        if domain is None:
            shuffled = random.SystemRandom().sample(DOMAINS, len(DOMAINS))
            free = (each for each in shuffled if str(each) != os.environ.get("ROS_DOMAIN_ID") and _ports_are_free(each))
            if (domain := next(filter(self._bind, free), None)) is None:
                raise InputError(f"all {len(DOMAINS)} ROS domains that Musher uses are taken by other runs")
        self._socket.setblocking(False)
        self.listing = Listing(domain, sim, out, namespace, robots)

    def requests(self) -> Iterator[tuple[dict[str, Any], socket.socket]]:
        """Introduces the run to each new caller, and yields what callers have asked. It never waits."""
        with contextlib.suppress(OSError):
            while True:
                caller = self._socket.accept()[0]
                caller.setblocking(False)
                if _is_ours(caller):
                    send(caller, asdict(self.listing))
                    self._callers[caller] = b""
        for caller in list(self._callers):
            try:
                if not (data := caller.recv(MAX_LINE)) or len(self._callers[caller]) > MAX_LINE:
                    raise ValueError
                *lines, self._callers[caller] = (self._callers[caller] + data).split(b"\n")
                yield from ((json.loads(line), caller) for line in lines)
            except BlockingIOError:
                continue
            except (OSError, ValueError):
                del self._callers[caller]
                caller.close()

    def close(self) -> None:
        for each in (self._socket, *self._callers):
            each.close()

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
    found = []
    for domain in DOMAINS if sys.platform == "linux" else ():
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


def send(line: socket.socket, message: object) -> None:
    with contextlib.suppress(OSError):  # the caller has gone, which is its right
        line.sendall(json.dumps(message).encode() + b"\n")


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
