"""The settings of a physical robot, checked before any process starts."""

import os
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from musher.base.base_topics import TOPIC_NAME
from musher.base.files.documents import Documents, InputError
from musher.base.files.storage import additions_beside
from musher.base.optional_packages import require_navigator
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings, is_plugin_file
from musher.base.topic_remapping import Ports
from musher.bringup.file_checks import check_model, refuse_unknown_actions, with_author_if_needed
from musher.graph import ARCHITECTURES
from musher.navigation.gate.gates_file import load_gates
from musher.safety.node import GuardNode
from musher.sim.scenario import robot_name
from musher.site.calendar import local_time_zone
from musher.site.site_file import load_site


def check_deployment(settings: Settings, namespace: str) -> Settings:
    """Reads all that the settings name, and returns them with names and paths resolved against the working folder."""
    if not settings.site:
        raise InputError("a robot needs a site: give the path of a site file")
    if namespace.strip("/") and not TOPIC_NAME.fullmatch(namespace):
        raise InputError(f"'{namespace[:60]}' is no ROS namespace, such as a200_0001")
    if settings.input and not TOPIC_NAME.fullmatch(settings.input):
        raise InputError(f"the input '{settings.input[:60]}' is no ROS topic name, such as cmd_vel_in")
    _check_navigator(settings)
    settings = _with_its_fleet(settings, namespace.strip("/"))
    settings = _with_full_paths(settings, namespace)
    settings = _with_its_time(settings)
    if not settings.architecture:
        settings = replace(settings, architecture="interrap" if settings.fleet else "touring")
    if not os.access(Path(settings.additions).parent, os.W_OK):
        raise InputError("added zones could not be stored here; name another file with `additions`", settings.additions)
    GuardNode(settings, Documents())
    robot = load_robot(settings.robot, Documents())
    Ports(robot, settings)
    site = load_site(settings.site, Documents())
    if robot.gnss and not site.origin:
        raise InputError("the robot's profile names topics.fix, so the site needs an origin: {lat, lon}", settings.site)
    if settings.time_zone.startswith(("+", "-")) and any(zone.hours or zone.days for zone in site.zones):
        cause = "the site has hours, and this computer's time zone has no name; set TZ to one, such as Europe/Berlin"
        raise InputError(cause, settings.site)
    is_matched = bool(site.walls) and not (robot.odometry_only or robot.gnss)
    settings = replace(settings, match_scans=is_matched, gnss=bool(robot.gnss), camera="camera" in robot.topics)
    if settings.input:  # the guard runs alone
        return settings
    check_model(settings)
    load_gates(settings.gates, Documents())
    refuse_unknown_actions(settings)
    return with_author_if_needed(settings)


def _with_its_time(settings: Settings) -> Settings:
    """Another simulator's stamps count from zero, so that is taken to be now."""
    clock = datetime.now().astimezone().isoformat(timespec="seconds") if settings.sim_time else ""
    return replace(settings, utc_offset=time.localtime().tm_gmtoff, time_zone=local_time_zone(), clock=clock)


def _check_navigator(settings: Settings) -> None:
    if settings.navigator not in ("layers", "nav2"):
        raise InputError(f"the navigator is layers or nav2, not '{settings.navigator}'")
    if settings.architecture not in ("", *ARCHITECTURES):
        raise InputError(f"the architecture is {' or '.join(ARCHITECTURES)}, not '{settings.architecture}'")
    if settings.navigator == "nav2" and settings.architecture:
        raise InputError("the navigator is nav2, so an architecture would have no effect")
    require_navigator(settings.navigator)


def _with_full_paths(settings: Settings, namespace: str) -> Settings:
    locate = Documents().locate
    site = locate(settings.site, "sites")
    robot = locate(settings.robot, "robots")
    agent = locate(settings.agent, "agents")
    gates = locate(settings.gates, "gates")
    plugins = []
    for plugin in settings.plugins.splitlines():
        if is_plugin_file(plugin):
            plugin = locate(plugin, "plugins")
        plugins.append(plugin)
    learned = settings.learned or additions_beside(site, namespace, "learned.asl")
    additions = settings.additions or additions_beside(site, namespace)
    schedules = additions_beside(site, namespace, "schedules.yaml")
    if settings.additions:  # then the site's own folder may be read-only
        schedules = additions_beside(additions, "", "schedules.yaml")
    return replace(
        settings,
        site=site,
        robot=robot,
        agent=agent,
        gates=gates,
        plugins="\n".join(plugins),
        learned=str(Path(learned).absolute()),
        additions=str(Path(additions).absolute()),
        schedules=str(Path(schedules).absolute()),
    )


def _with_its_fleet(settings: Settings, namespace: str) -> Settings:
    """A robot's name is its namespace."""
    names = [name.strip().strip("/") for name in settings.fleet.split(",") if name.strip()]
    if not names:
        return replace(settings, fleet="")
    try:
        fleet = ",".join(dict.fromkeys(map(robot_name, names)))
    except ValueError as error:
        raise InputError(f"fleet: {error}") from None
    if namespace not in names:
        raise InputError(f"the fleet must list this robot's own namespace, '{namespace}', beside the others'")
    return replace(settings, name=namespace, fleet=fleet)
