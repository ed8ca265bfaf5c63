"""Finds out that a new node has lost the shared-memory port on which it listens.

Fast DDS gives a new node the first free port, which may be that of a process that has just crashed. For 20 s the
others go on sending to the dead one, and each time they create and remove the port's file. They can thereby remove the
new node's file. That node is discovered as usual, and can send, but hears only some of the others, for good.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

WATCHED_FOR = 30.0  # seconds; by then the others have given up on any process that died before this one began
PERIOD = 0.5  # longer than Fast DDS takes to renew a port that it has removed on purpose
_PORT_LOCK = re.compile(r"(/dev/shm/fast(?:rtps|dds)_port\d+)_el")  # held by the process that listens on the port


def listening_ports(process: int | str = "self") -> set[str]:
    """The files of the ports on which a process listens. With other middleware there are none."""
    ports = set()
    for descriptor in Path(f"/proc/{process}/fd").iterdir():
        with suppress(FileNotFoundError):  # it was closed meanwhile
            if lock := _PORT_LOCK.fullmatch(str(descriptor.readlink())):
                ports.add(lock[1])
    return ports


def lost_ports() -> set[str]:
    """Those of this process whose files have been removed."""
    mapped = Path("/proc/self/maps").read_bytes()
    return {port for port in listening_ports() if os.fsencode(f"{port} (deleted)") in mapped}


class PortWatch:
    """Looks for a lost port now and then, for as long as one can be lost."""

    def __init__(self, now: float) -> None:
        self._next_look = now
        self._last_look = now + WATCHED_FOR
        self._lost: set[str] = set()

    def is_port_lost(self, now: float) -> bool:
        """Whether the same port was lost at two looks in a row."""
        if now < self._next_look or (self._next_look > self._last_look and not self._lost):
            return False
        self._next_look = now + PERIOD
        earlier, self._lost = self._lost, lost_ports()
        return bool(earlier & self._lost)
