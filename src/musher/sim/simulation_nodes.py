"""The nodes that a simulation adds to the robot's."""

import math
from dataclasses import replace
from functools import cache
from typing import Any

from musher.base.component import NodeSpec
from musher.base.files.documents import Documents
from musher.base.messages import topics as t
from musher.base.messages.standard import Float64, Twist
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.graph import robot_nodes
from musher.sim.faults.rogue import open_to_faults
from musher.sim.scenario import Scenario

DIRECTOR = NodeSpec(
    "director",
    "musher.sim.director:Director",
    parameters=("scenario", "architecture", "sim", "stay"),
    triggers=(t.GROUND_TRUTH,),
    reads=(t.UTTERANCES, t.REPLIES, t.FAULTS, t.DECISIONS, t.MIND, t.GOAL_STATUS, t.STARTS, t.GUARD_STATUS),
    writes=(t.UTTERANCES, t.REPLIES, t.FAULTS, t.KILLS, t.SCENE, t.RUN_END),
    clock=(t.GROUND_TRUTH,),
    replayed=False,
)
# What the base sends for each kind of localiser.
_TOLD_FOR: dict[str, list[t.Topic[Any]]] = {
    "given": [t.POSE],
    "scan_matcher": [t.INITIAL_POSE],
    "gnss": [t.FIX, t.HEADING],
    "outside": [],
}
SILENT_DIRECTOR = replace(DIRECTOR, component="musher.sim.director:SilentDirector")


@cache
def lift_topic(obstacle: int) -> t.Topic[Float64]:
    """On which a timed obstacle is raised and lowered."""
    return t.Topic(f"sim/obstacle_{obstacle}/lift", Float64)


@cache
def car_topic(name: str) -> t.Topic[Twist]:
    """On which a car is steered."""
    return t.Topic(f"sim/traffic/{name}/velocity", Twist)


def timed_obstacles(scenario: Scenario) -> list[int]:
    """The indices of those that appear or vanish."""
    return [index for index, each in enumerate(scenario.obstacles) if each.appears or math.isfinite(each.until)]


def simulation_nodes(settings: Settings, scenario: Scenario) -> list[NodeSpec]:
    """Every node that holds logic, with the simulator itself first, as `bridge`."""
    cars = [t.traffic_truth(car.name) for car in scenario.traffic]
    scenery: list[t.Topic[Any]] = []
    others = [t.traffic_truth(name) for name in settings.partners]
    if settings.sim == "gazebo" and settings.name == settings.fleet.partition(",")[0]:  # one stagehand serves all
        scenery = [*map(lift_topic, timed_obstacles(scenario)), *(car_topic(car.name) for car in scenario.traffic)]
    lidars = len(load_robot(scenario.robot, Documents()).lidars)
    told = _TOLD_FOR[scenario.localiser]
    base = NodeSpec(
        "base",
        "musher.sim.simulated_base:Base",
        parameters=("scenario", "seed"),
        triggers=(t.RAW_SCAN, t.CMD_VEL),
        reads=(*t.RAW_SCANS[1:lidars], t.RAW_ODOM, t.GROUND_TRUTH, t.FAULTS),
        writes=(t.ODOM, *told, *t.SCANS[:lidars], t.BATTERY, t.ESTOP, t.SIGHTINGS, t.WHEELS),
        clock=(t.RAW_SCAN, t.GROUND_TRUTH),
        replayed=False,
    )
    bridge = NodeSpec(
        "bridge",
        "",
        triggers=(t.WHEELS, *scenery),
        writes=(t.RAW_ODOM, t.GROUND_TRUTH, *cars, *others, *t.RAW_SCANS[:lidars]),
    )
    if settings.camera:
        bridge = replace(bridge, triggers=(*bridge.triggers, t.SHUTTER), writes=(*bridge.writes, t.CAMERA))
    stagehand = NodeSpec(
        "stagehand",
        "musher.sim.gazebo.scenery:Scenery",
        parameters=("scenario",),
        triggers=(t.GROUND_TRUTH,),
        reads=cars,
        writes=scenery,
        clock=(t.GROUND_TRUTH,),
        replayed=False,
    )
    shared = [t.READINESS] if settings.name else []
    director = replace(DIRECTOR, reads=(*DIRECTOR.reads, *shared), writes=(*DIRECTOR.writes, *shared))
    nodes = [bridge, base]
    if scenery:
        nodes.append(stagehand)
    nodes += [open_to_faults(node) for node in robot_nodes(settings)]
    return [*nodes, director]
