"""The executable behind every node: `python -m musher.ros.node NAME --ros-args ...`."""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NoReturn, Protocol, cast

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from musher.base.component import NodeSpec, class_named
from musher.base.files.documents import Documents, InputError
from musher.base.messages import topics
from musher.base.settings import DESCRIPTIONS, Settings
from musher.graph import RESTARTED_NODES, ROBOT_NODES, in_a_fleet
from musher.ros.lost_ports import PortWatch, lost_among

# Each class is given by name, so that a process imports only what its own node needs.
_PLAIN_HOST = "musher.ros.component_host:Host"
_HOSTS = {
    "agent": "musher.ros.action:AgentHost",
    "language": "musher.ros.action:LanguageHost",
    "guard": "musher.ros.guard:GuardHost",
    "camera": "musher.ros.camera_host:CameraHost",
    "nav2": "musher.ros.nav2_host:Nav2Host",
    "director": "musher.ros.director:DirectorHost",
}
_WITHOUT_A_COMPONENT = {
    "recorder": "musher.ros.recorder:Recorder",
    "bench": "musher.ros.stand_in_base:StandInBase",
    "console": "musher.ros.console_node:ConsoleNode",
}
RECORDER_TIMEOUT = 15.0
_DEAF = "has lost its shared-memory port and would not hear the other nodes"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_FILES = {"site": "sites", "robot": "robots", "agent": "agents", "gates": "gates", "scenario": "scenarios"}


class HostedNode(Protocol):
    """What the main loop runs."""

    finished: bool  # the process then ends

    def spin(self, executor: Executor) -> None:
        """Runs one callback, or waits until `poll` is due."""

    def poll(self) -> None:
        """Does the work that no callback starts. It is called after every spin."""

    def close(self) -> None:
        """Called once, before the process ends."""


def main(name: str) -> int:
    """Runs the node of that name until it finishes or is signalled. Returns the exit status."""
    stopping: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _: stopping.append(number))
    if name == "guard":  # a discovery server tells only a super client of the other publishers on cmd_vel
        os.environ["ROS_SUPER_CLIENT"] = "TRUE"
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node(name)
    port_watch = PortWatch()
    if lost_among(port_watch.ports) and not stopping:
        _start_again(name)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    if name not in _WITHOUT_A_COMPONENT:
        _await_recorder(node, stopping)
    try:
        hosted = _build(name, node)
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
            if port_watch.is_port_lost(time.monotonic()) and not stopping:
                if name not in RESTARTED_NODES:  # a simulation's own nodes would forget the run so far
                    raise SystemExit(f"{name} {_DEAF}")
                _start_again(name)
    finally:
        for number in _STOP_SIGNALS:  # Python drops its handlers as it exits, and launch may signal a second time
            signal.signal(number, signal.SIG_IGN)
        hosted.close()
        node.destroy_node()
        rclpy.shutdown()
    return 0


def _start_again(name: str) -> NoReturn:
    """Replaces this process. The new one inherits the lock on the lost port, and so is given another port."""
    print(f"{name} {_DEAF}, so it starts again", flush=True)
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def _await_recorder(node: Node, stopping: list[int]) -> None:
    """A base keeps nothing for a late subscriber, and replay needs every scan. The bag is begun after subscribing."""
    bag = _declare(node, "awaited_bag", "", "The node listens once the recorder has begun this bag; empty for at once")
    deadline = time.monotonic() + RECORDER_TIMEOUT
    while bag and not Path(bag).exists() and not stopping and time.monotonic() < deadline:
        time.sleep(0.05)


def _build(name: str, node: Node) -> HostedNode:
    if name == "bridge":
        from musher.ros.gazebo_bridge import Bridge

        return Bridge(node, _declare(node, "config_file", "", "A ros_gz_bridge configuration"))
    if name == "player":
        from musher.recording.bag.reader import BagReader
        from musher.ros.player import Player

        bag = BagReader(Path(_declare(node, "bag", "", "The bag to play")))
        return Player(node, bag, _declare(node, "rate", 1.0, "Times real time"))
    if name in _WITHOUT_A_COMPONENT:
        settings = _settings(node, list(DESCRIPTIONS))
        return _class_of(name)(node, settings)
    robot_nodes = {spec.name: spec for spec in ROBOT_NODES}
    if name in robot_nodes:
        spec, settings = _configure_robot_node(node, robot_nodes[name])
    else:
        settings = _settings(node, list(DESCRIPTIONS))
        spec = _simulation_node(name, settings)
    readers = _declare(node, "readers", [""], "A topic's name for each subscription to find before reporting ready")
    return _class_of(name)(node, spec, settings, readers)


def _class_of(name: str) -> Callable[..., HostedNode]:
    reference = (_HOSTS | _WITHOUT_A_COMPONENT).get(name, _PLAIN_HOST)
    return cast(Callable[..., HostedNode], class_named(reference))


def _configure_robot_node(node: Node, spec: NodeSpec) -> tuple[NodeSpec, Settings]:
    """Declares only the parameters that this node uses. In a fleet, or a simulation, its spec has more to it."""
    fleet_spec = in_a_fleet(spec)
    if fleet_spec is not spec and _declare(node, "name", "", DESCRIPTIONS["name"]):
        spec = fleet_spec
    if topics.SCAN in spec.clock:
        spec = replace(spec, parameters=(*spec.parameters, "sim_time"))
    settings = _settings(node, list(dict.fromkeys((*spec.parameters, "sim"))))
    if node.get_parameter("use_sim_time").value:
        settings = replace(settings, sim_time=True)
    if settings.sim:
        from musher.sim.faults.rogue import open_to_faults

        spec = open_to_faults(spec)
    return spec, settings


def _simulation_node(name: str, settings: Settings) -> NodeSpec:
    from musher.sim.scenario import load_scenario
    from musher.sim.simulation_nodes import simulation_nodes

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
    if not node.has_parameter(name):
        node.declare_parameter(name, default, descriptor)
    value = node.get_parameter(name).value
    return float(value) if isinstance(default, float) else value


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
