"""A short-lived node for the command line and the Python client. Every wait is bounded."""

import itertools
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Self

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from musher.ros.lost_ports import listening_ports, lost_among

DISCOVERY_TIMEOUT = 10.0
_REACHING_OUT = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "CYCLONEDDS_URI",
)
_NUMBERS = itertools.count(1)
_SETTING_VARIABLES = threading.Lock()


class ShortLivedNode:
    """A node in a context of its own, which spins only while it is told to wait."""

    def __init__(self, domain: int | None, namespace: str, role: str = "operator") -> None:
        """With a domain, it is that of a simulation, which discovers on loopback only. Without, it is the shell's."""
        variables: dict[str, str | None]
        if domain is None:  # a discovery server shows the whole graph only to a super client
            variables = {"ROS_SUPER_CLIENT": "TRUE"}
        else:
            variables = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", **dict.fromkeys(_REACHING_OUT)}
        with _environment(variables):
            self.node = _node_that_hears(domain, namespace, role)
        self._context = self.node.context
        self.where = f"ROS domain {self._context.get_domain_id()}, under {self.node.get_namespace()}"
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_open(self) -> bool:
        """Whether its context is still up."""
        return bool(self._context.ok())

    def close(self) -> None:
        """Leaves the ROS graph."""
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def wait(self, condition: Callable[[], bool], otherwise: str, seconds: float = DISCOVERY_TIMEOUT) -> None:
        """Spins until `condition` holds. If it never does, raises ConnectionError with `otherwise` as the cause."""
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise ConnectionError(f"{otherwise} within {seconds:g} s, in {self.where}")
            self._executor.spin_once(timeout_sec=0.05)

    def spin_for(self, seconds: float) -> None:
        """Runs callbacks for that long."""
        deadline = time.monotonic() + seconds
        left = seconds
        while left > 0:
            self._executor.spin_once(timeout_sec=left)
            left = deadline - time.monotonic()


def _node_that_hears(domain: int | None, namespace: str, role: str) -> Node:
    """A node that has lost its port is kept until the next has been made, which is then given another port."""
    lost_before = lost_among(listening_ports())
    context = rclpy.Context()
    # With no arguments: a program's --ros-args are meant for its own node.
    context.init(args=[], domain_id=domain, initialize_logging=False)
    node = Node(f"{role}_{os.getpid()}_{next(_NUMBERS)}", context=context, namespace=namespace, enable_rosout=False)
    if lost_among(listening_ports()) <= lost_before:
        return node
    try:
        return _node_that_hears(domain, namespace, role)
    finally:
        node.destroy_node()
        context.shutdown()


@contextmanager
def _environment(variables: Mapping[str, str | None]) -> Iterator[None]:
    """A later node may be in the shell's own domain, and must reach as far as the shell does."""
    with _SETTING_VARIABLES:
        before = {name: os.environ.get(name) for name in variables}
        _set(variables)
        try:
            yield
        finally:
            _set(before)


def _set(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
