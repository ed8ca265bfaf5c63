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

from musher.messages.codec import PACKAGE
from musher.sim.output import make_output_folder
from musher.sim.staging import ros_gz_bridge, stage
from musher.sim.world import read_world
from musher.system.checking import check_scenario
from musher.system.graph import ARCHITECTURES
from musher.system.settings import Settings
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
        DeclareLaunchArgument("seed", default_value="0", description="Seeds the noise and the agent"),
        DeclareLaunchArgument(
            "out", default_value="", description="The output folder; by default a new one under runs/"
        ),
        DeclareLaunchArgument(
            "model", default_value=os.environ.get("MUSHER_MODEL", ""), description="The language model's name"
        ),
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_simulation_actions)])


def _simulation_actions(context: LaunchContext) -> list[Any]:
    given = context.launch_configurations
    settings, scenario = check_scenario(
        Settings(scenario=Documents().locate(given["scenario"], "scenarios"), architecture=given["architecture"])
    )
    read_world(scenario.world)
    out = make_output_folder(Path(given["out"]) if given["out"] else None, settings.scenario)
    settings = replace(
        settings,
        sim="gazebo",
        seed=int(given["seed"]),
        stay=given["stay"].lower() == "true",
        model=given["model"],
        out=str(out),
        summarise=True,
    )
    staged = stage(settings, scenario)
    # ROS keeps the user's domain. Gazebo does not, or two simulations would drive each other's robots.
    gazebo = {
        "GZ_PARTITION": f"musher_{os.getpid()}",
        "GZ_IP": os.environ.get("GZ_IP", "127.0.0.1"),
    } | staged.gazebo_environment
    actions: list[Any] = [SetEnvironmentVariable(key, value) for key, value in gazebo.items()]
    actions.append(LogInfo(msg=f"Writing to {out}, with GZ_PARTITION={gazebo['GZ_PARTITION']}"))
    # Not ros_gz_sim's launch file, which starts Gazebo through a shell that keeps it from hearing a shutdown.
    command = staged.gazebo_command(settings.seed)
    actions.append(ExecuteProcess(cmd=command, name="gazebo", output="log", on_exit=Shutdown(reason="Gazebo ended")))
    if given["gui"].lower() == "true":
        actions.append(ExecuteProcess(cmd=["gz", "sim", "-g"], name="window", output="log"))
    for node in staged.nodes:
        upstream = node.name == "bridge" and ros_gz_bridge()
        actions.append(
            Node(
                package="ros_gz_bridge" if upstream else PACKAGE,
                executable="parameter_bridge" if upstream else node.name,
                parameters=[staged.parameters],
                output="screen",
                on_exit=Shutdown(reason=f"{node.name} ended"),
                sigterm_timeout="20" if node.name == "recorder" else "5",
            )
        )
    return actions
