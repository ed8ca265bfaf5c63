"""A short-lived node for the command line. Every wait is bounded."""

import os
import time
from collections.abc import Callable
from types import TracebackType
from typing import Any, Self

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

DISCOVERY_TIMEOUT = 10.0


class Session:
    def __init__(self, domain: int | None, namespace: str) -> None:
        """With a domain, it is that of a simulation, which discovers on loopback only. Without, it is the shell's."""
        shell = dict(os.environ)
        if domain is not None:
            os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
            os.environ.pop("ROS_STATIC_PEERS", None)
        self._context = rclpy.Context()
        self._context.init(domain_id=domain, initialize_logging=False)
        self.node = Node(f"operator_{os.getpid()}", context=self._context, namespace=namespace, enable_rosout=False)
        os.environ.clear()  # a later session may be in the shell's own domain, and must reach as far as the shell does
        os.environ.update(shell)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def wait(self, condition: Callable[[], bool], otherwise: str, seconds: float = DISCOVERY_TIMEOUT) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                where = f"ROS domain {self._context.get_domain_id()}, under {self.node.get_namespace()}"
                raise ConnectionError(f"{otherwise} within {seconds:g} s, in {where}")
            self._executor.spin_once(timeout_sec=0.05)

    def spin_for(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._executor.spin_once(timeout_sec=left)

    def call(self, service: Any, name: str, request: Any) -> tuple[bool, str]:
        """One of the guard's services."""
        client = self.node.create_client(service, name)
        self.wait(client.service_is_ready, "no guard was found")
        self.wait((answer := client.call_async(request)).done, "the guard did not answer")
        return answer.result().success, answer.result().message
