"""Writes the files that a Gazebo run starts from. `musher run` and `ros2 launch` both start from these."""

import os
import posixpath
from dataclasses import asdict, dataclass
from pathlib import Path

import yaml

from musher.base.component import NodeSpec
from musher.base.files.documents import SHIPPED, Documents, InputError, on_disk
from musher.base.messages import codec, topics
from musher.base.messages.console_topics import OF_PARTNERS, WATCHED
from musher.base.optional_packages import require_navigator
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.graph import RESTARTED_NODES, recorded_topics
from musher.sim.gazebo.robot_model import Placed
from musher.sim.gazebo.world import write_world
from musher.sim.scenario import CheckedRobots
from musher.sim.simulation_nodes import simulation_nodes
from musher.site.site_file import load_site

GZ_TYPES = {
    "geometry_msgs/msg/Twist": "gz.msgs.Twist",
    "nav_msgs/msg/Odometry": "gz.msgs.Odometry",
    "sensor_msgs/msg/Image": "gz.msgs.Image",
    "sensor_msgs/msg/LaserScan": "gz.msgs.LaserScan",
    "std_msgs/msg/Bool": "gz.msgs.Boolean",
    "std_msgs/msg/Float64": "gz.msgs.Double",
}
_CLOUD = {"ros_type_name": "sensor_msgs/msg/PointCloud2", "gz_type_name": "gz.msgs.PointCloudPacked"}


@dataclass(frozen=True)
class Cast:
    """One robot's processes."""

    name: str  # its namespace; empty for a robot on its own
    out: Path
    parameters: Path
    nodes: list[NodeSpec]  # the recorder last


@dataclass(frozen=True)
class Stage:
    """The files and the processes of one run."""

    world: Path
    bridge_parameters: Path
    casts: list[Cast]
    gazebo_environment: dict[str, str]

    def gazebo_command(self, seed: int) -> list[str]:
        """It starts paused: the director lets time run once every node is ready."""
        return ["gz", "sim", "-s", "--headless-rendering", "-v", "2", "--seed", str(abs(seed) + 1), str(self.world)]


def stage(out: Path, crew: CheckedRobots, speed: float = 1.0) -> Stage:
    """Writes the world, the bridge's configuration and each robot's parameters under `out`."""
    for settings, _ in crew:
        require_navigator(settings.navigator)
    folder = out / "setup"
    folder.mkdir(parents=True, exist_ok=True)
    graphs = [_with_watchers(settings, simulation_nodes(settings, scenario)) for settings, scenario in crew]
    fleet_readers = [topic.name for nodes in graphs for node in nodes for topic in node.inputs if topic.shared]
    casts, entries, robots = [], [], []
    for (settings, scenario), (bridge, *nodes) in zip(crew, graphs, strict=True):
        if settings.name and any(step.fault == "link" for step in scenario.script):
            raise InputError("only the embedded simulator has the fault `link`; use --sim embedded", settings.scenario)
        readers = _readers([bridge, *nodes]) + fleet_readers
        if crew[0][0].console and not settings.console:  # the first robot's console shows this one too
            readers += [topic.name for topic in OF_PARTNERS if topic is not topics.STARTS]
        parameters = write_parameters(settings, readers=readers)
        casts.append(Cast(settings.name, Path(settings.out), parameters, nodes))
        entries += [entry for entry in _bridged(bridge, settings) if entry not in entries]
        robots.append(Placed(settings.name, scenario.start_pose, load_robot(settings.robot, Documents())))

    write_world(folder / "world.sdf", scenario, load_site(settings.site, Documents()), robots, speed)
    (folder / "bridge.yaml").write_text(yaml.safe_dump(entries, sort_keys=False), "utf-8")
    _write_ros_yaml(folder / "bridge_parameters.yaml", {"config_file": str(folder / "bridge.yaml")})
    searched = [str(on_disk(scenario.world).parent), os.environ.get("GZ_SIM_RESOURCE_PATH", "")]
    environment = {"GZ_SIM_RESOURCE_PATH": os.pathsep.join(filter(None, searched))}
    return Stage(folder / "world.sdf", folder / "bridge_parameters.yaml", casts, environment)


def write_parameters(settings: Settings, folder: Path | None = None, **more: object) -> Path:
    """Writes the settings as a ROS parameters file for every node."""
    path = Path(folder or settings.out, "setup", "parameters.yaml")
    path.parent.mkdir(parents=True, exist_ok=True)
    _write_ros_yaml(path, asdict(settings) | more)
    return path


def require_screen(asker: str) -> None:
    """Raises an InputError where no window could open."""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(f"{asker} needs a screen, but neither DISPLAY nor WAYLAND_DISPLAY is set")


def ros_gz_bridge() -> Path | None:
    """Upstream's bridge, which is preferred to ours wherever it is installed."""
    for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep):
        program = Path(prefix, "lib/ros_gz_bridge/parameter_bridge")
        if prefix and program.is_file():
            return program
    return None


def _write_ros_yaml(path: Path, parameters: dict[str, object]) -> None:
    """Quoted and on one line each, since rcl would read a path or a name such as `no` as something else."""
    shared = {"/**": {"ros__parameters": parameters}}
    path.write_text(yaml.dump(shared, Dumper=_QuotingDumper, allow_unicode=True, width=10**6), "utf-8")


def _with_watchers(settings: Settings, nodes: list[NodeSpec]) -> list[NodeSpec]:
    console = [NodeSpec("console", "", reads=WATCHED, replayed=False)] if settings.console else []
    return [*nodes, *console, NodeSpec("recorder", "", reads=recorded_topics(nodes), replayed=False)]


def _bridged(bridge: NodeSpec, settings: Settings) -> list[dict[str, str]]:
    """To each robot of a fleet, the others are traffic."""
    own: list[dict[str, str]] = yaml.safe_load(on_disk(f"{SHIPPED}bridge.yaml").read_text("utf-8"))
    listed = {entry["ros_topic_name"] for entry in own}
    prefix = f"/{settings.name}" if settings.name else ""
    for entry in own:
        if not entry["ros_topic_name"].startswith("/"):
            entry["gz_topic_name"] = prefix + entry["gz_topic_name"]
    gz_names: dict[object, str] = {topic: f"{prefix}/{topic.name}" for topic in (topics.CAMERA, topics.SHUTTER)}
    gz_names |= {topics.traffic_truth(name): f"/{name}/{topics.GROUND_TRUTH.name}" for name in settings.partners}
    entries = own + [
        {
            "ros_topic_name": topic.name,
            "gz_topic_name": gz_names.get(topic, f"/{topic.name}"),
            "ros_type_name": codec.type_name(topic.type),
            "gz_type_name": GZ_TYPES[codec.type_name(topic.type)],
            "direction": "GZ_TO_ROS" if topic in bridge.writes else "ROS_TO_GZ",
        }
        for topic in (*bridge.inputs, *bridge.writes)
        if topic.name not in listed
    ]
    lidars = load_robot(settings.robot, Documents()).lidars
    for entry in entries:
        for topic, lidar in zip(topics.RAW_SCANS, lidars, strict=False):
            if entry["ros_topic_name"] == topic.name:
                entry["gz_topic_name"] = f"{prefix}/{topic.name}"
                if lidar.cloud:
                    entry.update(_CLOUD, gz_topic_name=f"{prefix}/{topic.name}/points")
    return [entry | {"ros_topic_name": posixpath.join(prefix, entry["ros_topic_name"])} for entry in entries]


def _readers(nodes: list[NodeSpec]) -> list[str]:
    """One entry for each subscription. A node is ready when its publishers have found them all."""
    kills = [topics.KILLS.name for node in nodes if node.name in RESTARTED_NODES]
    recorded_twice = [topic.name for topic in topics.SPOKEN]
    inputs = [topic.name for node in nodes for topic in node.inputs if topic is not topics.STARTS and not topic.shared]
    return kills + recorded_twice + inputs


class _QuotingDumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')


_QuotingDumper.add_representer(str, _QuotingDumper.represent_str)
