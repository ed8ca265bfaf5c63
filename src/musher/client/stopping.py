"""Stops many robots. Each function shows those that it has stopped, and returns what went wrong with the rest."""

import os
from collections.abc import Callable
from contextlib import closing

from musher.base.component import class_named
from musher.base.files.documents import InputError
from musher.client.discovery import Run, connect, find_runs, has_ros

Show = Callable[[str], None]
FIRST_SEARCH = 1.0  # seconds, in which discovery usually finds every guard
_DOMAIN_STOP = "musher.ros.stop_all_guards:DomainStop"  # by name, so that no embedded run waits for ROS to be imported


def stop_all(show: Show) -> list[str]:
    """Every run, and every guard in the shell's own domain."""
    runs = find_runs()
    if not has_ros():
        if not runs:
            raise InputError("no run is going, and reaching a robot needs ROS 2: use ./musher")
        return _stop_runs(runs, show)
    failures = _stop_runs([run for run in runs if run.is_embedded], show)
    ros_runs = [run for run in runs if not run.is_embedded]
    return failures + _stop_over_ros(ros_runs, show, expects_a_guard=not runs)


def stop_run(run: Run | None, namespace: str, show: Show) -> list[str]:
    """All of its robots, unless one is named. With no run, the robot is in the shell's domain."""
    targets = [namespace]
    if run and run.listing.robots and not namespace:
        targets = list(run.listing.robots)
    of_run = f" of run {run.number}" if run else ""
    failures = []
    for target in targets:
        try:
            with connect(run, target) as robot:
                robot.stop()
            show(f"Stopped {_robot_name(target)}{of_run}.")
        except (ConnectionError, InputError) as error:
            failures.append(str(error))
    return failures


def _stop_runs(runs: list[Run], show: Show) -> list[str]:
    failures = []
    for run in runs:
        failures += stop_run(run, "", show)
    return failures


def _stop_over_ros(runs: list[Run], show: Show, *, expects_a_guard: bool) -> list[str]:
    """A real robot does not wait for the simulations, nor do they wait for the whole search."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    in_domain = [run for run in runs if str(run.number) == domain]

    def on_stopped(namespace: str) -> None:
        show(f"Stopped {_robot_name(namespace)} in ROS domain {domain}.")

    with closing(class_named(_DOMAIN_STOP)(on_stopped)) as guards:
        guards.search_for(FIRST_SEARCH)
        failures = _stop_runs([run for run in runs if run not in in_domain], show)
        guards.search_to_the_end(expects_a_guard=expects_a_guard)
    failures += [f"the guard under {namespace} did not answer" for namespace in guards.unanswered]
    if not guards.stopped and not guards.unanswered:
        failures += _stop_runs(in_domain, show)
        if expects_a_guard:
            failures.append(f"no run is going, and no guard was found in ROS domain {domain}")
    return failures


def _robot_name(namespace: str) -> str:
    return namespace.strip("/") or "the robot"
