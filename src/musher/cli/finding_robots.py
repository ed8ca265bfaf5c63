"""Finds the running robot, and reaches it through ROS or the run's own socket."""

import importlib.util
import socket
import sys
from typing import NoReturn, Protocol

import typer

from musher.base.files.documents import InputError
from musher.base.messages.dialogue import GoalStatus, Reply
from musher.base.messages.world import Zone
from musher.language.normalising import normalise
from musher.language.stop_phrases import halts
from musher.sim import run_registry
from musher.sim.embedded.control_socket import SocketLink

Run = tuple[run_registry.Listing, socket.socket]


class Link(Protocol):
    """The guard's answers are whether it agreed, and its words."""

    def send(self, text: str, *, halts: bool = False, direct: bool = False) -> str: ...
    def news(self, seconds: float) -> list[Reply | GoalStatus]: ...
    def switch(self, to: str) -> tuple[bool, str]: ...
    def add_zone(self, zone: Zone) -> tuple[bool, str]: ...
    def remove_zone(self, name: str) -> tuple[bool, str]: ...
    def beat(self) -> NoReturn: ...
    def close(self) -> None: ...


def is_plain_stop(text: str) -> bool:
    """Such words go to the guard at once, so they work even if the language node does not."""
    return any(map(halts, normalise(text[:100], commas=True).split(" , ")[:1]))


def say(link: Link, text: str, *, direct: bool = False) -> Reply:
    id_ = link.send(text, halts=is_plain_stop(text), direct=direct)
    while True:
        for each in link.news(0.05):
            if isinstance(each, Reply) and each.id == id_ and each.outcome:
                return each


def chosen(number: int | None, namespace: str) -> Run | None:
    """None stands for the shell's own ROS domain."""
    runs = {each[0].domain: each for each in ([] if namespace and number is None else run_registry.running())}
    if number is None and len(runs) > 1:
        listed = "\n".join(f"  {each.domain}: {each.sim}, writing to {each.out}" for each, _ in runs.values())
        if not sys.stdin.isatty():
            raise InputError(f"several runs are going; choose one with --run:\n{listed}")
        number = typer.prompt(f"Several runs are going:\n{listed}\nWhich one", type=int, err=True)
    if number is not None and number not in runs:
        raise InputError(f"there is no run {number}")
    return runs[number] if number else next(iter(runs.values()), None)


def has_ros() -> bool:
    return bool(importlib.util.find_spec("rclpy") and importlib.util.find_spec("musher_ros"))


def link_to(run: Run | None, namespace: str) -> Link:
    robot = namespace.strip("/") if run and run[0].robots else ""
    if run and run[0].robots and robot not in run[0].robots:
        cure = f"--run {run[0].domain} --namespace {run[0].robots[0]}"
        raise InputError(f"this run has the robots {', '.join(run[0].robots)}; choose one, as in {cure}")
    if run and run[0].sim == "embedded":
        return SocketLink(run[1], robot)
    if not has_ros():
        none_going = "no run is going: start one with `musher run SCENARIO --stay`"
        raise InputError("reaching that robot needs ROS 2: use ./musher" if run or namespace else none_going)
    from musher.ros.client import RosLink

    return RosLink(run[0].domain, robot or run[0].namespace) if run else RosLink(None, namespace)
