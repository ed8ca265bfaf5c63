"""Carries out a scenario's `kill` fault on the process that it names."""

import os
import signal
import time

from rclpy.node import Node

from musher.base.messages import codec, topics
from musher.ros import raw_topics


class KillFault:
    """Listens for the fault in a simulated robot's node."""

    def __init__(self, node: Node, name: str) -> None:
        self._name = name
        self._kills = raw_topics.subscription(node, topics.KILLS)

    def poll(self) -> None:
        """Does not return once a fault names this node."""
        for data in raw_topics.take_all(self._kills):
            fault = codec.decode(data, topics.KILLS.type)
            if fault.node == self._name:
                time.sleep(fault.until - fault.time)  # to the others, a process that hangs is as good as dead
                os.kill(os.getpid(), signal.SIGKILL)
