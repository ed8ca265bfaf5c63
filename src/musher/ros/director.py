"""Starts Gazebo's clock once every node is ready, and prints the conversation."""

import subprocess
import time
from collections.abc import Sequence
from dataclasses import replace

from rclpy.node import Node

from musher.base.component import Messages, NodeSpec
from musher.base.files.documents import Documents
from musher.base.messages import codec, topics
from musher.base.settings import Settings
from musher.base.topic_remapping import plain
from musher.ros import raw_topics
from musher.ros.component_host import Host
from musher.sim.scenario import load_scenario
from musher.sim.simulation_nodes import simulation_nodes
from musher.sim.transcript import line_for, opening

REPORT_PERIOD = 15.0
STALL_TIMEOUT = 120.0
UNPAUSE = (
    *("service", "--service", "/world/musher/control", "--timeout", "5000"),
    *("--reqtype", "gz.msgs.WorldControl", "--reptype", "gz.msgs.Boolean", "--req", "pause: false"),
)


class DirectorHost(Host):
    """Hosts the director, which plays a scenario's script."""

    def __init__(self, node: Node, spec: NodeSpec, settings: Settings, readers: Sequence[str]) -> None:
        self._running = self._opened = False
        self._heard_at = self._reported_at = time.monotonic()
        super().__init__(node, spec, settings, readers)
        self._awaited: set[str] = set()
        self._starts = {}
        for name in settings.fleet.split(","):
            own = replace(settings, name=name)
            scenario = load_scenario(settings.scenario, Documents(), name)
            prefix = f"/{name}/" if name else ""
            self._awaited |= {prefix + each.name for each in simulation_nodes(own, scenario) if each.component}
            port = replace(plain(topics.STARTS), name=prefix + topics.STARTS.name)
            self._starts[prefix] = raw_topics.subscription(node, topics.STARTS, port=port)
        self._lidars = {(prefix or "/") + topics.RAW_SCAN.name for prefix in self._starts}
        self._may_pause = settings.stay
        self._lidar_is_up = False

    def poll(self) -> None:
        """Unpauses Gazebo when all is ready, and from then on watches that its time runs."""
        super().poll()
        if self._running:
            if not self._may_pause and time.monotonic() - self._heard_at > STALL_TIMEOUT:
                raise SystemExit(f"Gazebo's time has stood still for {STALL_TIMEOUT:g} s")
            return
        for prefix, starts in self._starts.items():
            self._awaited -= {
                prefix + codec.decode(data, topics.STARTS.type).node for data in raw_topics.take_all(starts)
            }
        # The lidar's topic appears only when rendering is up, which is the slowest part of Gazebo's start.
        self._lidar_is_up = self._lidar_is_up or self._lidars <= set(_gz("topic", "--list").split())
        if self._lidar_is_up and not self._awaited:
            self._running = "data: true" in _gz(*UNPAUSE)
            self._heard_at = time.monotonic()
        elif time.monotonic() - self._reported_at > REPORT_PERIOD:
            self._reported_at = time.monotonic()
            awaited = ", ".join(sorted(self._awaited)) if self._lidar_is_up else "Gazebo"
            print(f"waiting for {awaited}", flush=True)

    def heard(self, inputs: Messages) -> None:
        """Prints the conversation."""
        if not self._opened and any(topic is topics.GROUND_TRUTH for topic, _ in inputs):
            self._opened = self._running = True
            if self.settings.fleet.partition(",")[0] == self.settings.name:
                print(opening(0.0), flush=True)
        for _, message in inputs:
            self._heard_at = time.monotonic()
            line = line_for(message, self.stepper.now, self.settings.name)
            if line:
                print(line, flush=True)


def _gz(*arguments: str) -> str:
    try:
        return subprocess.run(["gz", *arguments], capture_output=True, text=True, timeout=20, check=False).stdout
    except subprocess.TimeoutExpired:
        return ""
