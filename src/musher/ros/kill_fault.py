"""Carries out a scenario's `kill` fault on the process that it names."""

import os
import signal
import time

from rclpy.node import Node

from musher.base.messages import codec, topics
from musher.ros import raw_topics


class KillFault:
    def __init__(self, node: Node, name: str) -> None:
        self._name, self._kills = name, raw_topics.subscription(node, topics.KILLS)

    def poll(self) -> None:
        for fault in (codec.decode(data, topics.KILLS.type) for data in raw_topics.take_all(self._kills)):
            if fault.node == self._name:
                time.sleep(fault.until - fault.time)  # to the others, a process that hangs is as good as dead
                os.kill(os.getpid(), signal.SIGKILL)
