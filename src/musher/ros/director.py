"""Starts Gazebo's clock once every node is ready, and prints the conversation."""

import subprocess
import time
from collections.abc import Sequence

from rclpy.node import Node

from musher.messages import codec, topics
from musher.ros import wire
from musher.ros.host import Host
from musher.sim.graph import simulation_nodes
from musher.sim.transcript import line_for, opening
from musher.system.component import Mail, NodeSpec
from musher.system.scenario import load_scenario
from musher.system.settings import Settings
from musher.world.documents import Documents

REPORT_PERIOD = 15.0
STALL_TIMEOUT = 120.0
_UNPAUSE = (
    *("service", "--service", "/world/musher/control", "--timeout", "5000"),
    *("--reqtype", "gz.msgs.WorldControl", "--reptype", "gz.msgs.Boolean", "--req", "pause: false"),
)


class DirectorHost(Host):
    def __init__(self, node: Node, spec: NodeSpec, settings: Settings, readers: Sequence[str]) -> None:
        self._running = self._opened = False
        self._heard_at = self._reported_at = time.monotonic()
        super().__init__(node, spec, settings, readers)
        nodes = simulation_nodes(settings, load_scenario(settings.scenario, Documents(), settings.name))
        self._awaited = {each.name for each in nodes if each.component}
        self._starts = wire.subscription(node, topics.STARTS)
        self._may_pause = settings.stay
        self._lidar_is_up = False

    def poll(self) -> None:
        super().poll()
        if self._running:
            if not self._may_pause and time.monotonic() - self._heard_at > STALL_TIMEOUT:
                raise SystemExit(f"Gazebo's time has stood still for {STALL_TIMEOUT:g} s")
            return
        self._awaited -= {codec.decode(data, topics.STARTS.type).node for data in wire.take_all(self._starts)}
        # The lidar's topic appears only when rendering is up, which is the slowest part of Gazebo's start.
        self._lidar_is_up = self._lidar_is_up or f"/{topics.RAW_SCAN.name}" in _gz("topic", "--list").split()
        if self._lidar_is_up and not self._awaited:
            self._running, self._heard_at = "data: true" in _gz(*_UNPAUSE), time.monotonic()
        elif time.monotonic() - self._reported_at > REPORT_PERIOD:
            self._reported_at = time.monotonic()
            print(f"waiting for {', '.join(sorted(self._awaited)) if self._lidar_is_up else 'Gazebo'}", flush=True)

    def heard(self, inputs: Mail) -> None:
        if not self._opened and any(topic is topics.GROUND_TRUTH for topic, _ in inputs):
            self._opened = self._running = True
            print(opening(0.0), flush=True)
        for _, message in inputs:
            self._heard_at = time.monotonic()
            if line := line_for(message, self.stepper.now):
                print(line, flush=True)


def _gz(*arguments: str) -> str:
    try:
        return subprocess.run(["gz", *arguments], capture_output=True, text=True, timeout=20, check=False).stdout
    except subprocess.TimeoutExpired:
        return ""
