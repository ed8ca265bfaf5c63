"""`musher stop`. Each function shows the robots that it has stopped, and returns what went wrong with the others."""

import os
from collections.abc import Callable
from contextlib import closing

from musher.cli import talk
from musher.sim.registry import running
from musher.world.documents import InputError

Show = Callable[[str], None]


def stop_all(show: Show) -> list[str]:
    """Every run, and every guard in the shell's own domain. A real robot does not wait for a Gazebo run."""
    runs, failures = running(), list[str]()
    for run in runs:
        if run[0].sim == "embedded":
            failures += stop_run(run, "", show)
    guards = _stop_shell_domain(show) if talk.has_ros() else {}
    failures += [f"the guard under {where} did not answer" for where, answered in guards.items() if not answered]
    for run in runs:
        is_done = guards and str(run[0].domain) == _shell_domain()
        if run[0].sim != "embedded" and not is_done:
            failures += stop_run(run, "", show)
    if not runs and not talk.has_ros():
        raise InputError("no run is going, and reaching a robot needs ROS 2: use ./musher")
    if not runs and not guards:
        failures.append(f"no run is going, and no guard was found in ROS domain {_shell_domain()}")
    return failures


def stop_run(run: talk.Run | None, namespace: str, show: Show) -> list[str]:
    """All of its robots, unless one is named. With no run, the robot is in the shell's domain."""
    failures = []
    for target in run[0].robots if run and run[0].robots and not namespace else [namespace]:
        try:
            with closing(talk.link_to(run, target)) as link:
                link.switch("stop")
            show(f"Stopped {target.strip('/') or 'the robot'}{f' of run {run[0].domain}' if run else ''}.")
        except (ConnectionError, InputError) as error:
            failures.append(str(error))
    return failures


def _stop_shell_domain(show: Show) -> dict[str, bool]:
    from musher.ros.client import stop_every_guard

    guards = stop_every_guard()
    for where in (where for where, answered in guards.items() if answered):
        show(f"Stopped {where.strip('/') or 'the robot'} in ROS domain {_shell_domain()}.")
    return guards


def _shell_domain() -> str:
    return os.environ.get("ROS_DOMAIN_ID") or "0"
