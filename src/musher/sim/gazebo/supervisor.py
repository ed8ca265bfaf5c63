"""Runs Gazebo and the nodes as processes, shows the conversation, and stops them all whatever happens."""

import os
import re
import signal
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from musher.base.child_processes import Child, start_node, stop_recorder_last
from musher.graph import RESTARTED_NODES
from musher.sim.gazebo.startup_files import Stage, ros_gz_bridge
from musher.sim.transcript import is_line

START_TIMEOUT = 180.0
# Gazebo keeps running after these, with a world that does not work.
_FATAL = re.compile(r"Failed to load system plugin|Unable to create the rendering window|Failed to load render engine")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class RunError(Exception):
    """A process died or never started. The text names it."""


def isolated(domain: int) -> dict[str, str]:
    """An environment whose ROS and Gazebo discovery reach this run alone."""
    reaching_out = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_LOCALHOST_ONLY", "GZ_RELAY", "CYCLONEDDS_URI")
    profiles = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
    return {key: value for key, value in os.environ.items() if key not in (*reaching_out, *profiles)} | {
        "ROS_DOMAIN_ID": str(domain),
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": f"musher_{domain}",
    }


def keep_running(children: Sequence[Child], show: Callable[[str], None], keep_going: Callable[[], bool]) -> None:
    """Shows what the nodes print, and restarts those that die."""
    try:
        while keep_going():
            for child in children:
                for line in child.new_lines():
                    show(f"{child.name}: {line}")
                if child.process.poll() is not None:
                    _revive(child, show)
            time.sleep(0.05)
    finally:
        stop_recorder_last(children)


def _revive(child: Child, show: Callable[[str], None]) -> None:
    fate, report = child.fate, child.death_report()  # before a restart replaces the process
    if child.name not in RESTARTED_NODES or not child.restart():
        raise RunError(report)
    show(f"{fate}, and is restarted")


class Supervisor:
    """Starts the processes of one run, and restarts the nodes that die."""

    def __init__(self, stage: Stage, out: Path, domain: int, seed: int) -> None:
        self._stage, self._seed, self._logs = stage, seed, out / "logs"
        self._logs.mkdir(exist_ok=True)
        self._environment = isolated(domain) | {"ROS_LOG_DIR": str(self._logs / "ros")}
        self._children: list[Child] = []

    def run(self, *, gui: bool, show: Callable[[str], None], keep_going: Callable[[], bool]) -> None:
        """Returns when the recorder has finished, or `keep_going` says no."""
        try:
            self._start(gui)
            self._watch(show, keep_going)
        finally:
            stop_recorder_last(self._children)

    def _start(self, gui: bool) -> None:
        # Gazebo keeps logs and caches under HOME, and a simulation stores nothing outside its own folder.
        gazebo = self._environment | self._stage.gazebo_environment
        self._spawn("gazebo", self._stage.gazebo_command(self._seed), gazebo | {"HOME": str(self._logs)})
        if gui:
            self._spawn("window", ["gz", "sim", "-g"], gazebo)
        for cast in self._stage.casts:
            logs = cast.out / "logs"
            logs.mkdir(exist_ok=True)
            for node in reversed(cast.nodes):
                self._children.append(start_node(node.name, cast.parameters, self._environment, logs, cast.name))
        if upstream := ros_gz_bridge():
            command = [str(upstream), "--ros-args", "--params-file", str(self._stage.bridge_parameters)]
            self._spawn("bridge", command, self._environment)
        else:
            self._children.append(start_node("bridge", self._stage.bridge_parameters, self._environment, self._logs))

    def _spawn(self, name: str, command: list[str], environment: dict[str, str]) -> None:
        try:
            self._children.append(Child(name, command, environment, self._logs, signal.SIGKILL))
        except OSError as error:
            raise RunError(f"{name} could not be started: {error}") from None

    def _named(self, name: str) -> list[Child]:
        return [child for child in self._children if child.name == name]

    def _lines_of(self, name: str) -> list[str]:
        return [line for child in self._named(name) for line in child.new_lines()]

    def _watch(self, show: Callable[[str], None], keep_going: Callable[[], bool]) -> None:
        deadline: float | None = time.monotonic() + START_TIMEOUT
        waiting = "the director has said nothing"
        while keep_going():
            finished = all(recorder.process.poll() == 0 for recorder in self._named("recorder"))
            for line in self._lines_of("director"):
                if is_line(line):
                    deadline = None
                    show(line)
                waiting = line
            if finished:
                return
            for child in self._children:
                status = child.process.poll()
                if status is not None and child.name != "window" and (child.name, status) != ("recorder", 0):
                    if deadline is not None:
                        raise RunError(child.death_report())
                    _revive(child, show)
            for line in self._lines_of("gazebo"):
                if _FATAL.search(line):
                    raise RunError(f"gazebo is broken: {_COLOUR.sub('', line)}")
            if deadline is not None and time.monotonic() > deadline:
                raise RunError(
                    f"the run did not start within {START_TIMEOUT:g} s: {waiting}; the logs are in {self._logs}"
                )
            time.sleep(0.05)
