"""The graph as a launch description."""

import os
from collections.abc import Sequence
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
    TimerAction,
)
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from musher.base.installed_libraries import require_libraries

require_libraries()  # `ros2` runs under the system's Python, whose libraries may be too old for the imports below

from musher.base.files.documents import Documents
from musher.base.messages.codec import PACKAGE
from musher.base.settings import DESCRIPTIONS, Settings
from musher.bringup.deployment import check_deployment
from musher.bringup.file_checks import check_robots
from musher.console.access import TOKEN_VARIABLE, prepare
from musher.graph import ARCHITECTURES, RESTARTED_NODES, robot_nodes
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.summary import leave_reports
from musher.recording.bag.reader import BagReader
from musher.sim.gazebo.startup_files import Cast, require_screen, ros_gz_bridge, stage, write_parameters
from musher.sim.gazebo.world import read_world
from musher.sim.output_folder import make_output_folder, writing_to

RESTART_DELAY = 0.2
_ON_PURPOSE = (0, 2)  # the exit statuses of a node that has finished, or has refused its input
_TEXT_SETTINGS = (
    "site",
    "robot",
    "agent",
    "gates",
    "navigator",
    "architecture",
    "additions",
    "model",
    "input",
    "input_type",
    "learning",
    "learned",
    "fleet",
)
_BOOLEAN = ["true", "false", "True", "False"]


def simulation(*, scenario: str) -> LaunchDescription:
    """A scenario in Gazebo. `scenario` is the default of the argument of that name."""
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


def robot(*, guard_alone: bool = False, navigator: str = "layers") -> LaunchDescription:
    """A physical robot's nodes, or only its guard. `navigator` is the default of the argument of that name."""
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
            "input_type": ("", DESCRIPTIONS["input_type"]),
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
            "navigator": (navigator, DESCRIPTIONS["navigator"]),
            "architecture": ("", "touring, or interrap, which is the default in a fleet"),
            "model": (os.environ.get("MUSHER_MODEL", ""), DESCRIPTIONS["model"]),
        }
    arguments = [
        DeclareLaunchArgument(key, default_value=value, description=text) for key, (value, text) in declared.items()
    ]
    arguments.append(
        DeclareLaunchArgument(
            "use_sim_time", default_value="false", choices=_BOOLEAN, description=DESCRIPTIONS["sim_time"]
        )
    )
    return LaunchDescription([*arguments, OpaqueFunction(function=_robot_actions)])


def replay() -> LaunchDescription:
    """Plays a bag under /replay."""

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
        camera=True,
        seed=int(given["seed"]),
        stay=_is_true(given["stay"]),
        model=given["model"],
        summarise=True,
    )
    (settings, scenario), *others = check_robots(asked)
    read_world(scenario.world)
    gui = _is_true(given["gui"])
    if gui:
        require_screen("gui:=true")
    out = _output_folder(given["out"], settings.scenario)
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
    if gui:
        actions.append(ExecuteProcess(cmd=["gz", "sim", "-g"], name="window", output="log"))
    if ros_gz_bridge():
        actions.append(_node("parameter_bridge", "", staged.bridge_parameters, package="ros_gz_bridge"))
    else:
        actions.append(_node("bridge", "", staged.bridge_parameters))
    for cast in staged.casts:
        actions += [_node(node.name, cast.name, cast.parameters) for node in cast.nodes[:-1]]
    if settings.name:
        return [*actions, *_fleet_recorders(staged.casts, out)]
    return [*actions, _node("recorder", "", staged.casts[0].parameters)]


def _robot_actions(context: LaunchContext) -> list[Any]:
    given = context.launch_configurations
    texts = {key: given[key] for key in _TEXT_SETTINGS if key in given}
    named = [each.strip() for each in given.get("plugins", "").split(",")]
    plugins = "\n".join(each for each in named if each)
    asked = Settings(
        **texts, plugins=plugins, heartbeat=float(given["heartbeat"]), sim_time=_is_true(given["use_sim_time"])
    )
    settings = check_deployment(asked, given["namespace"])
    out = _output_folder(given["out"], settings.site)
    settings, announcement = _with_console(settings, given.get("console", ""))
    names = [node.name for node in robot_nodes(settings)]
    awaited_bag = ""
    if _is_true(given["record"]):
        names.append("recorder")
        awaited_bag = str(out / "bag")
    parameters = write_parameters(replace(settings, out=str(out)), awaited_bag=awaited_bag)
    if not settings.input:
        names.append("console")
    return [
        *announcement,
        LogInfo(
            msg=f"Writing to {out}. The guard starts disarmed: `musher arm --namespace '{given['namespace']}'` arms it."
        ),
        *(_node(name, given["namespace"], parameters) for name in names),
    ]


def _is_true(argument: str) -> bool:
    return argument.lower() == "true"


def _output_folder(argument: str, named_after: str) -> Path:
    return make_output_folder(Path(argument) if argument else None, named_after)


def _with_console(settings: Settings, given: str) -> tuple[Settings, list[Any]]:
    if given in ("", "off"):
        return settings, []
    address, url = prepare(given)
    token = SetEnvironmentVariable(TOKEN_VARIABLE, os.environ.get(TOKEN_VARIABLE, ""))
    return replace(settings, console=address), [token, LogInfo(msg=f"The console is at {url}")]


def _node(name: str, namespace: str, parameters: Any, package: str = PACKAGE) -> Any:
    """A node that dies is restarted. One that ends of its own accord, or refuses its input, ends the launch."""

    def ended(event: Any, _: LaunchContext) -> Shutdown | None:
        if name in RESTARTED_NODES and event.returncode not in _ON_PURPOSE:
            return None
        return Shutdown(reason=f"{name} ended")

    return _process(name, namespace, parameters, package, on_exit=ended, respawn=name in RESTARTED_NODES)


def _fleet_recorders(casts: Sequence[Cast], out: Path) -> list[Any]:
    """The last to finish ends the launch. `respawn` would also restart those that had finished before it."""
    unfinished = {cast.name for cast in casts}

    def recorder(cast: Cast) -> Any:
        def ended(event: Any, context: LaunchContext) -> Any:
            if event.returncode not in _ON_PURPOSE:
                if context.is_shutdown:
                    return None
                return TimerAction(period=RESTART_DELAY, actions=[recorder(cast)])
            if event.returncode:
                return Shutdown(reason="recorder ended")
            unfinished.discard(cast.name)
            if unfinished:
                return None
            leave_reports({each.name: Analysis.of_bag(each.out / "bag") for each in casts}, out, bag=True)
            return [LogInfo(msg=f"The result of all the robots is in {out}"), Shutdown(reason="the run is over")]

        return _process("recorder", cast.name, cast.parameters, PACKAGE, on_exit=ended)

    return [recorder(cast) for cast in casts]


def _process(name: str, namespace: str, parameters: Any, package: str, **options: Any) -> Any:
    return Node(
        package=package,
        executable=name,
        namespace=namespace or None,
        parameters=[parameters],
        output="screen",
        respawn_delay=RESTART_DELAY,
        sigterm_timeout="20" if name == "recorder" else "5",
        **options,
    )
