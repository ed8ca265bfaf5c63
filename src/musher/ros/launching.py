"""The graph as a launch description."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    LogInfo,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from musher.bags.reader import BagReader
from musher.console.access import TOKEN_VARIABLE, prepare
from musher.messages.codec import PACKAGE
from musher.sim.output import make_output_folder, writing_to
from musher.sim.staging import ros_gz_bridge, stage, write_parameters
from musher.sim.world import read_world
from musher.system.checking import check_crew
from musher.system.deployment import check_deployment
from musher.system.graph import ARCHITECTURES, MORTAL, robot_nodes
from musher.system.settings import DESCRIPTIONS, Settings
from musher.world.documents import Documents

_BOOLEAN = ["true", "false", "True", "False"]


def simulation(*, scenario: str) -> LaunchDescription:
    declared = [
        DeclareLaunchArgument("scenario", default_value=scenario, description="A shipped scenario's name, or a file"),
        DeclareLaunchArgument(
            "architecture", default_value="", choices=["", *ARCHITECTURES], description="Overrides the scenario's"
        ),
        DeclareLaunchArgument("gui", default_value="false", choices=_BOOLEAN, description="Open Gazebo's window"),
        DeclareLaunchArgument(
            "stay", default_value="false", choices=_BOOLEAN, description="Keep running after the script"
        ),
        DeclareLaunchArgument("console", default_value="0", description=DESCRIPTIONS["console"]),
        DeclareLaunchArgument("seed", default_value="0", description="Seeds the noise and the agent"),
        DeclareLaunchArgument(
            "out", default_value="", description="The output folder; by default a new one under runs/"
        ),
        DeclareLaunchArgument(
            "model", default_value=os.environ.get("MUSHER_MODEL", ""), description="The language model's name"
        ),
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_simulation_actions)])


def robot(*, guard_alone: bool = False) -> LaunchDescription:
    declared = {
        "site": (None, "The site file"),
        "namespace": ("", "The base's namespace, such as a200_0001"),
        "robot": ("husky_a200", "A shipped robot profile's name, or a file"),
        "additions": ("", DESCRIPTIONS["additions"]),
        "heartbeat": ("0", DESCRIPTIONS["heartbeat"]),
        "record": ("false" if guard_alone else "true", "Record a bag"),
        "out": ("", "The output folder; by default a new one under runs/"),
    }
    if guard_alone:
        declared |= {
            "input": ("cmd_vel_in", DESCRIPTIONS["input"]),
            "input_type": ("Twist", DESCRIPTIONS["input_type"]),
        }
    else:
        declared |= {
            "agent": ("navigator", DESCRIPTIONS["agent"]),
            "gates": ("default", DESCRIPTIONS["gates"]),
            "plugins": ("", "Python files or modules that add actions and percepts, with commas between"),
            "console": ("", DESCRIPTIONS["console"]),
            "learning": ("", DESCRIPTIONS["learning"]),
            "fleet": ("", DESCRIPTIONS["fleet"]),
            "learned": ("", DESCRIPTIONS["learned"]),
            "architecture": ("", "touring, or interrap, which is the default in a fleet"),
            "model": (os.environ.get("MUSHER_MODEL", ""), DESCRIPTIONS["model"]),
        }
    arguments = [
        DeclareLaunchArgument(key, default_value=value, description=text) for key, (value, text) in declared.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_robot_actions)])


def replay() -> LaunchDescription:
    def actions(context: LaunchContext) -> list[Any]:
        given = context.launch_configurations
        bag = ParameterValue(str(BagReader(Path(given["bag"])).folder.absolute()), value_type=str)
        return [_node("player", "", {"bag": bag, "rate": float(given["rate"])})]

    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="A bag, or the output folder of a run"),
            DeclareLaunchArgument("rate", default_value="1", description="Times real time"),
            OpaqueFunction(function=actions),
        ]
    )


def _simulation_actions(context: LaunchContext) -> list[Any]:
    given = context.launch_configurations
    asked = Settings(
        scenario=Documents().locate(given["scenario"], "scenarios"),
        architecture=given["architecture"],
        sim="gazebo",
        seed=int(given["seed"]),
        stay=given["stay"].lower() == "true",
        model=given["model"],
        summarise=True,
    )
    (settings, scenario), *others = check_crew(asked)
    read_world(scenario.world)
    out = make_output_folder(Path(given["out"]) if given["out"] else None, settings.scenario)
    settings, announcement = _with_console(settings, given["console"])
    staged = stage(out, [(writing_to(out, each), own) for each, own in ((settings, scenario), *others)])
    # ROS keeps the user's domain. Gazebo does not, or two simulations would drive each other's robots.
    gazebo = {
        "GZ_PARTITION": f"musher_{os.getpid()}",
        "GZ_IP": os.environ.get("GZ_IP", "127.0.0.1"),
    } | staged.gazebo_environment
    actions: list[Any] = [*announcement, *(SetEnvironmentVariable(key, value) for key, value in gazebo.items())]
    actions.append(LogInfo(msg=f"Writing to {out}, with GZ_PARTITION={gazebo['GZ_PARTITION']}"))
    # Not ros_gz_sim's launch file, which starts Gazebo through a shell that keeps it from hearing a shutdown.
    command = staged.gazebo_command(settings.seed)
    actions.append(ExecuteProcess(cmd=command, name="gazebo", output="log", on_exit=Shutdown(reason="Gazebo ended")))
    if given["gui"].lower() == "true":
        actions.append(ExecuteProcess(cmd=["gz", "sim", "-g"], name="window", output="log"))
    package, bridge = ("ros_gz_bridge", "parameter_bridge") if ros_gz_bridge() else (PACKAGE, "bridge")
    actions.append(_node(bridge, "", staged.bridge_parameters, package=package))
    recording = {cast.name for cast in staged.casts}
    for cast in staged.casts:
        actions += [_node(node.name, cast.name, cast.parameters, recording=recording) for node in cast.nodes]
    return actions


def _robot_actions(context: LaunchContext) -> list[Any]:
    given = context.launch_configurations
    texts = {
        key: given[key]
        for key in (
            "site",
            "robot",
            "agent",
            "gates",
            "architecture",
            "additions",
            "model",
            "input",
            "input_type",
            "learning",
            "learned",
            "fleet",
        )
        if key in given
    }
    plugins = "\n".join(filter(None, map(str.strip, given.get("plugins", "").split(","))))
    settings = check_deployment(
        Settings(**texts, plugins=plugins, heartbeat=float(given["heartbeat"])), given["namespace"]
    )
    out = make_output_folder(Path(given["out"]) if given["out"] else None, settings.site)
    settings, announcement = _with_console(settings, given.get("console", ""))
    parameters = write_parameters(replace(settings, out=str(out)))
    names = [node.name for node in robot_nodes(settings)] + ["recorder"] * (given["record"].lower() == "true")
    names += ["console"] * (not settings.input)
    return [
        *announcement,
        LogInfo(
            msg=f"Writing to {out}. The guard starts disarmed: `musher arm --namespace '{given['namespace']}'` arms it."
        ),
        *(_node(name, given["namespace"], parameters) for name in names),
    ]


def _with_console(settings: Settings, given: str) -> tuple[Settings, list[Any]]:
    if given in ("", "off"):
        return settings, []
    address, url = prepare(given)
    token = SetEnvironmentVariable(TOKEN_VARIABLE, os.environ.get(TOKEN_VARIABLE, ""))
    return replace(settings, console=address), [token, LogInfo(msg=f"The console is at {url}")]


def _node(name: str, namespace: str, parameters: Any, package: str = PACKAGE, recording: set[str] | None = None) -> Any:
    """A node that dies is restarted. One that ends of its own accord, or refuses its input, ends the launch.

    `recording` holds the robots of a simulation whose recorders have yet to finish; only the last of those ends it.
    """

    def ended(event: Any, _: LaunchContext) -> Shutdown | None:
        if name == "recorder" and event.returncode == 0 and recording:
            recording.discard(namespace)
            return None if recording else Shutdown(reason="the run is over")
        return Shutdown(reason=f"{name} ended") if name not in MORTAL or event.returncode in (0, 2) else None

    return Node(
        package=package,
        executable=name,
        namespace=namespace or None,
        parameters=[parameters],
        output="screen",
        on_exit=ended,
        respawn=name in MORTAL,
        respawn_delay=0.2,
        sigterm_timeout="20" if name == "recorder" else "5",
    )
