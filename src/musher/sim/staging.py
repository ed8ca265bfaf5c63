"""Writes the files that a Gazebo run starts from. `musher run` and `ros2 launch` both start from these."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

import yaml

from musher.messages import codec, topics
from musher.sim.graph import simulation_nodes
from musher.sim.world import write_world
from musher.system.component import NodeSpec
from musher.system.graph import MORTAL, recorded_topics
from musher.system.scenario import Scenario
from musher.system.settings import Settings
from musher.system.watching import WATCHED
from musher.world.documents import SHIPPED, Documents, on_disk
from musher.world.robot_file import load_robot
from musher.world.site_file import load_site

GZ_TYPES = {
    "geometry_msgs/msg/Twist": "gz.msgs.Twist",
    "nav_msgs/msg/Odometry": "gz.msgs.Odometry",
    "sensor_msgs/msg/LaserScan": "gz.msgs.LaserScan",
    "std_msgs/msg/Float64": "gz.msgs.Double",
}


@dataclass(frozen=True)
class Stage:
    world: Path
    bridge: Path
    parameters: Path
    nodes: list[NodeSpec]  # the bridge first, the recorder last
    gazebo_environment: dict[str, str]

    def gazebo_command(self, seed: int) -> list[str]:
        """It starts paused: the director lets time run once every node is ready."""
        return ["gz", "sim", "-s", "--headless-rendering", "-v", "2", "--seed", str(abs(seed) + 1), str(self.world)]


def stage(settings: Settings, scenario: Scenario, speed: float = 1.0) -> Stage:
    folder = Path(settings.out) / "setup"
    folder.mkdir(parents=True, exist_ok=True)
    nodes = simulation_nodes(settings, scenario)
    recorder = NodeSpec("recorder", "", reads=recorded_topics(nodes), replayed=False)
    nodes += [*[NodeSpec("console", "", reads=WATCHED, replayed=False)] * bool(settings.console), recorder]
    searched = [str(on_disk(scenario.world).parent), os.environ.get("GZ_SIM_RESOURCE_PATH", "")]
    environment = {"GZ_SIM_RESOURCE_PATH": os.pathsep.join(filter(None, searched))}
    made = Stage(folder / "world.sdf", folder / "bridge.yaml", folder / "parameters.yaml", nodes, environment)

    site, robot = load_site(settings.site, Documents()), load_robot(settings.robot, Documents())
    write_world(made.world, scenario, site, robot, speed)
    made.bridge.write_text(yaml.safe_dump(_bridged(nodes[0]), sort_keys=False), "utf-8")
    write_parameters(settings, readers=_readers(nodes), config_file=str(made.bridge))
    return made


def write_parameters(settings: Settings, **more: object) -> Path:
    (path := Path(settings.out, "setup", "parameters.yaml")).parent.mkdir(parents=True, exist_ok=True)
    # Quoted and on one line each, since rcl would read a path or a name such as `no` as something else.
    shared = {"/**": {"ros__parameters": asdict(settings) | more}}
    path.write_text(yaml.dump(shared, Dumper=_QuotingDumper, allow_unicode=True, width=10**6), "utf-8")
    return path


def ros_gz_bridge() -> Path | None:
    """Upstream's bridge, which is preferred to ours wherever it is installed."""
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return next(filter(Path.is_file, (Path(prefix, "lib/ros_gz_bridge/parameter_bridge") for prefix in prefixes)), None)


def _bridged(bridge: NodeSpec) -> list[dict[str, str]]:
    entries: list[dict[str, str]] = yaml.safe_load(on_disk(f"{SHIPPED}bridge.yaml").read_text("utf-8"))
    listed = {entry["ros_topic_name"] for entry in entries}
    return entries + [
        {
            "ros_topic_name": topic.name,
            "gz_topic_name": f"/{topic.name}",
            "ros_type_name": codec.type_name(topic.type),
            "gz_type_name": GZ_TYPES[codec.type_name(topic.type)],
            "direction": "GZ_TO_ROS" if topic in bridge.writes else "ROS_TO_GZ",
        }
        for topic in (*bridge.inputs, *bridge.writes)
        if topic.name not in listed
    ]


def _readers(nodes: list[NodeSpec]) -> list[str]:
    """One entry for each subscription. A node is ready when its publishers have found them all."""
    kills = [topics.KILLS.name for node in nodes if node.name in MORTAL]
    return kills + [topic.name for node in nodes for topic in node.inputs if topic is not topics.STARTS]


class _QuotingDumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')


_QuotingDumper.add_representer(str, _QuotingDumper.represent_str)
