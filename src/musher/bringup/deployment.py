"""The settings of a physical robot, checked before any process starts."""

import os
import time
from dataclasses import replace
from pathlib import Path

from musher.base.files.documents import Documents, InputError
from musher.base.files.storage import additions_beside
from musher.base.robot_profile_file import TOPIC_NAME, load_robot
from musher.base.settings import Settings
from musher.base.topic_remapping import Ports
from musher.bringup.file_checks import check_model, check_program, with_author_if_needed
from musher.graph import NAVIGATORS
from musher.navigation.gate.gates_file import load_gates
from musher.safety.node import GuardNode
from musher.sim.scenario import robot_name


def check_deployment(settings: Settings, namespace: str) -> Settings:
    """Resolves names and paths against the working folder."""
    if not settings.site:
        raise InputError("a robot needs a site: give the path of a site file")
    if namespace.strip("/") and not TOPIC_NAME.fullmatch(namespace):
        raise InputError(f"'{namespace[:60]}' is no ROS namespace, such as a200_0001")
    if settings.architecture not in ("", *NAVIGATORS):
        raise InputError(f"the architecture is {' or '.join(NAVIGATORS)}, not '{settings.architecture}'")
    settings = _with_its_fleet(settings, namespace.strip("/"))
    locate, plugins = Documents().locate, settings.plugins.splitlines()
    site = locate(settings.site, "sites")
    settings = replace(
        settings,
        site=site,
        robot=locate(settings.robot, "robots"),
        agent=locate(settings.agent, "agents"),
        gates=locate(settings.gates, "gates"),
        plugins="\n".join(locate(each, "plugins") if each.endswith(".py") else each for each in plugins),
        utc_offset=time.localtime().tm_gmtoff,
        learned=str(Path(settings.learned).absolute())
        if settings.learned
        else additions_beside(site, namespace, "learned.asl"),
        architecture=settings.architecture or ("interrap" if settings.fleet else "touring"),
        additions=str(Path(settings.additions).absolute()) if settings.additions else additions_beside(site, namespace),
    )
    if not os.access(Path(settings.additions).parent, os.W_OK):
        raise InputError("added zones could not be stored here; name another file with `additions`", settings.additions)
    GuardNode(settings, Documents())
    Ports(load_robot(settings.robot, Documents()), settings)
    if not settings.input:
        check_model(settings)
        load_gates(settings.gates, Documents())
        for finding in (each for each in check_program(settings) if each.kind == "unknown_action"):
            raise InputError(finding.message, finding.file, finding.line, finding.column)
    return settings if settings.input else with_author_if_needed(settings)


def _with_its_fleet(settings: Settings, namespace: str) -> Settings:
    """A robot's name is its namespace."""
    if not (names := [name.strip().strip("/") for name in settings.fleet.split(",") if name.strip()]):
        return replace(settings, fleet="")
    try:
        fleet = ",".join(dict.fromkeys(map(robot_name, names)))
    except ValueError as error:
        raise InputError(f"fleet: {error}") from None
    if namespace not in names:
        raise InputError(f"the fleet must list this robot's own namespace, '{namespace}', beside the others'")
    return replace(settings, name=namespace, fleet=fleet)
