"""Finds out that a node has lost the shared-memory port on which it listens.

Fast DDS gives a new node the first free port, which may be that of a process that has just crashed. For 20 s the
others go on sending to the dead one, and each time they create and remove the port's file. They can thereby remove the
new node's file. The same can happen when Fast DDS renews the port of a node that was starved of CPU.
Such a node is discovered as usual, and can send, but hears only some of the others, for good.
"""

import math
import os
import re
from contextlib import suppress
from pathlib import Path

PERIOD = 0.5
PATIENCE = 3.0  # seconds, for Fast DDS to renew a port that it has removed on purpose
# The process that listens on a port holds this file, which the others may have removed along with the port's own.
_PORT_LOCK = re.compile(r"(/dev/shm/fast(?:rtps|dds)_port\d+)_el(?: \(deleted\))?")


def listening_ports(process: int | str = "self") -> set[str]:
    """The files of the ports on which a process listens. With other middleware there are none."""
    ports = set()
    for descriptor in Path(f"/proc/{process}/fd").iterdir():
        with suppress(FileNotFoundError):  # it was closed meanwhile
            if lock := _PORT_LOCK.fullmatch(str(descriptor.readlink())):
                ports.add(lock[1])
    return ports


def lost_among(ports: set[str]) -> set[str]:
    """Those of this process's ports that it no longer holds, or whose files have been removed."""
    held = listening_ports()
    mapped = Path("/proc/self/maps").read_bytes()
    return {port for port in ports if port not in held or os.fsencode(f"{port} (deleted)") in mapped}


class PortWatch:
    """Watches the ports of a node that has just been made."""

    def __init__(self) -> None:
        self.ports = listening_ports()
        self._next_look = -math.inf
        self._lost_since = math.inf
        self._inodes_when_whole: dict[str, int] | None = None

    def is_port_lost(self, now: float) -> bool:
        """Whether one has stayed lost. While the files are the same, this is cheap enough for the guard's loop."""
        if now < self._next_look:
            return False
        self._next_look = now + PERIOD
        inodes = self._inodes()
        if inodes != self._inodes_when_whole and lost_among(self.ports):
            self._lost_since = min(self._lost_since, now)
        else:
            self._lost_since, self._inodes_when_whole = math.inf, inodes
        return now - self._lost_since >= PATIENCE

    def _inodes(self) -> dict[str, int]:
        inodes = {}
        for port in self.ports:
            with suppress(FileNotFoundError):
                inodes[port] = Path(port).stat().st_ino
        return inodes
