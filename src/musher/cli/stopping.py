"""`musher stop`. Each function shows the robots that it has stopped, and returns what went wrong with the others."""

import os
from collections.abc import Callable
from contextlib import closing

from musher.base.files.documents import InputError
from musher.cli import finding_robots
from musher.sim.run_registry import running

Show = Callable[[str], None]
FIRST_SEARCH = 1.0  # seconds, in which discovery usually finds every guard


def stop_all(show: Show) -> list[str]:
    """Every run, and every guard in the shell's own domain."""
    runs = running()
    if not runs and not finding_robots.has_ros():
        raise InputError("no run is going, and reaching a robot needs ROS 2: use ./musher")
    at_once = [run for run in runs if run[0].sim == "embedded" or not finding_robots.has_ros()]
    failures = _stop_runs(at_once, show)
    if finding_robots.has_ros():
        failures += _stop_over_ros([run for run in runs if run not in at_once], show, expects_a_guard=not runs)
    return failures


def stop_run(run: finding_robots.Run | None, namespace: str, show: Show) -> list[str]:
    """All of its robots, unless one is named. With no run, the robot is in the shell's domain."""
    failures = []
    for target in run[0].robots if run and run[0].robots and not namespace else [namespace]:
        try:
            with closing(finding_robots.link_to(run, target)) as link:
                link.switch("stop")
            show(f"Stopped {target.strip('/') or 'the robot'}{f' of run {run[0].domain}' if run else ''}.")
        except (ConnectionError, InputError) as error:
            failures.append(str(error))
    return failures


def _stop_runs(runs: list[finding_robots.Run], show: Show) -> list[str]:
    return [failure for run in runs for failure in stop_run(run, "", show)]


def _stop_over_ros(runs: list[finding_robots.Run], show: Show, *, expects_a_guard: bool) -> list[str]:
    """A real robot does not wait for the simulations, nor do they wait for the whole search."""
    from musher.ros.domain_stop import DomainStop

    domain = _shell_domain()
    in_domain = [run for run in runs if str(run[0].domain) == domain]

    def name(namespace: str) -> None:
        show(f"Stopped {namespace.strip('/') or 'the robot'} in ROS domain {domain}.")

    with closing(DomainStop(name)) as guards:
        guards.search_for(FIRST_SEARCH)
        failures = _stop_runs([run for run in runs if run not in in_domain], show)
        guards.search_to_the_end(expects_a_guard=expects_a_guard)
    failures += [f"the guard under {namespace} did not answer" for namespace in guards.unanswered]
    if not guards.stopped and not guards.unanswered:
        failures += _stop_runs(in_domain, show)
        if expects_a_guard:
            failures.append(f"no run is going, and no guard was found in ROS domain {domain}")
    return failures


def _shell_domain() -> str:
    return os.environ.get("ROS_DOMAIN_ID") or "0"
