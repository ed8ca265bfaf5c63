"""Stops every guard in the shell's ROS domain, each as soon as it is found."""

import time
from collections.abc import Callable

from rclpy.client import Client
from rclpy.task import Future
from std_srvs.srv import Trigger

from musher.ros.short_lived_node import DISCOVERY_TIMEOUT, ShortLivedNode

QUIET = 4.0  # seconds with no new node. A DDS participant that was missed announces itself again after 3
MAX_SEARCH = 30.0  # in a domain where nodes keep coming


class DomainStop:
    """Watches discovery, and calls the stop service of each guard that appears."""

    def __init__(self, on_stopped: Callable[[str], None]) -> None:
        """`on_stopped` gets the namespace of each guard that answers."""
        self._ros = ShortLivedNode(None, "")
        self._on_stopped = on_stopped
        self._nodes: set[tuple[str, str]] = set()
        self._clients: dict[str, Client] = {}
        self._answers: dict[str, Future] = {}
        self._began = self._last_node_at = time.monotonic()
        self.stopped: set[str] = set()

    def close(self) -> None:
        """Leaves the ROS graph."""
        self._ros.close()

    @property
    def unanswered(self) -> list[str]:
        """The namespaces of the guards that were found, and have not confirmed the stop."""
        return sorted(self._clients.keys() - self.stopped)

    def search_for(self, seconds: float) -> None:
        """Stops the guards that are found in that time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self._look()

    def search_to_the_end(self, *, expects_a_guard: bool) -> None:
        """Until no new node has come for a while. A guard that is expected or silent gets longer."""
        while True:
            self._look()
            is_waiting = self.unanswered or (expects_a_guard and not self.stopped)
            now = time.monotonic()
            patience = DISCOVERY_TIMEOUT if is_waiting else QUIET
            if now - self._last_node_at > patience or now - self._began > MAX_SEARCH:
                return

    def _look(self) -> None:
        node = self._ros.node
        for name, where in set(node.get_node_names_and_namespaces()) - self._nodes:
            self._nodes.add((name, where))
            self._last_node_at = time.monotonic()
            if name == "guard":
                self._clients[where] = node.create_client(Trigger, f"{where.rstrip('/')}/stop")
        for where in self.unanswered:
            if where not in self._answers:
                if self._clients[where].service_is_ready():
                    self._answers[where] = self._clients[where].call_async(Trigger.Request())
            elif self._answers[where].done():
                self.stopped.add(where)
                self._on_stopped(where)
        self._ros.spin_for(0.02)
