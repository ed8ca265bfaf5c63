"""The executable behind every node: `python -m musher.ros.node NAME --ros-args ...`."""

import gc
import importlib
import signal
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Protocol

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from musher.base.component import NodeSpec
from musher.base.files.documents import Documents, InputError
from musher.base.settings import DESCRIPTIONS, Settings
from musher.graph import RESTARTED_NODES, ROBOT_NODES, in_a_fleet

_HOSTS = {
    "agent": "action:AgentHost",
    "language": "action:LanguageHost",
    "guard": "guard:GuardHost",
    "director": "director:DirectorHost",
}
_WITHOUT_A_COMPONENT = {
    "recorder": "recorder:Recorder",
    "bench": "stand_in_base:StandInBase",
    "console": "console_node:ConsoleNode",
}
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_FILES = {"site": "sites", "robot": "robots", "agent": "agents", "gates": "gates", "scenario": "scenarios"}


class Hosted(Protocol):
    finished: bool

    def spin(self, executor: Executor) -> None: ...
    def poll(self) -> None: ...
    def close(self) -> None: ...


def main(name: str) -> int:
    stopping: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _: stopping.append(number))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node, executor = Node(name), SingleThreadedExecutor()
    executor.add_node(node)
    try:
        hosted = _host(name, node)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    kill_fault = None
    if name in RESTARTED_NODES and node.get_parameter("sim").value:
        from musher.ros.kill_fault import KillFault

        kill_fault = KillFault(node, name)
    gc.freeze()  # a full collection over all that was imported would stall a step for tens of milliseconds
    try:
        while not stopping and not hosted.finished:
            hosted.spin(executor)
            hosted.poll()
            if kill_fault:
                kill_fault.poll()
    finally:
        for number in _STOP_SIGNALS:  # Python drops its handlers as it exits, and launch may signal a second time
            signal.signal(number, signal.SIG_IGN)
        hosted.close()
        node.destroy_node()
        rclpy.shutdown()
    return 0


def _host(name: str, node: Node) -> Hosted:
    """Imports only what this node needs."""
    if name == "bridge":
        return _load("gazebo_bridge:Bridge")(node, _declare(node, "config_file", "", "A ros_gz_bridge configuration"))  # type: ignore[no-any-return]
    if name == "player":
        from musher.recording.bag.reader import BagReader

        bag = BagReader(Path(_declare(node, "bag", "", "The bag to play")))
        return _load("player:Player")(node, bag, _declare(node, "rate", 1.0, "Times real time"))  # type: ignore[no-any-return]
    spec = next((each for each in ROBOT_NODES if each.name == name), None)
    if spec and in_a_fleet(spec) is not spec and _declare(node, "name", "", DESCRIPTIONS["name"]):
        spec = in_a_fleet(spec)
    settings = _settings(node, list(dict.fromkeys((*spec.parameters, "sim")) if spec else DESCRIPTIONS))
    if spec and settings.sim:
        from musher.sim.faults.rogue import open_to_faults

        spec = open_to_faults(spec)
    if name in _WITHOUT_A_COMPONENT:
        return _load(_WITHOUT_A_COMPONENT[name])(node, settings)  # type: ignore[no-any-return]
    readers = _declare(node, "readers", [""], "A topic's name for each subscription to find before reporting ready")
    return _load(_HOSTS.get(name, "host:Host"))(node, spec or _simulation_node(name, settings), settings, readers)  # type: ignore[no-any-return]


def _simulation_node(name: str, settings: Settings) -> NodeSpec:
    from musher.sim.graph import simulation_nodes
    from musher.sim.scenario import load_scenario

    nodes = simulation_nodes(settings, load_scenario(settings.scenario, Documents(), settings.name))
    return next(each for each in nodes if each.name == name)


def _settings(node: Node, names: list[str]) -> Settings:
    defaults = asdict(Settings())
    values = {name: _declare(node, name, defaults[name], DESCRIPTIONS[name]) for name in names}
    located: Any = {key: Documents().locate(values[key], kind) for key, kind in _FILES.items() if values.get(key)}
    return replace(Settings(**values), **located)


def _declare(node: Node, name: str, default: Any, description: str) -> Any:
    # Dynamic, so that a number may be written without its point.
    descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=isinstance(default, float))
    known = node.has_parameter(name)
    value = (node.get_parameter(name) if known else node.declare_parameter(name, default, descriptor)).value
    return float(value) if isinstance(default, float) else value


def _load(reference: str) -> Any:
    module, _, name = reference.partition(":")
    return getattr(importlib.import_module(f"musher.ros.{module}"), name)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
