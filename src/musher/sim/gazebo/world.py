"""Builds the Gazebo world for a scenario: its base world, with the robot, the site and the scenery added."""

import math
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from pathlib import Path

from musher.base.files.documents import SHIPPED, Documents, InputError, on_disk
from musher.base.messages import topics
from musher.base.messages.simulation import Box
from musher.base.messages.world import Pose2D, Site
from musher.base.robot_profile import RobotProfile
from musher.sim.gazebo.scenery import BURIED
from musher.sim.scenario import Scenario, Traffic
from musher.sim.simulation_nodes import car_topic, lift_topic, timed_obstacles

OBSTACLE_HEIGHT = 1.0
UNSEEN = 2  # the visibility flag that no lidar sees
RED, GREEN, BROWN = "0.8 0.1 0.1 1", "0.1 0.7 0.3 1", "0.5 0.35 0.2 1"
_SYSTEMS = {
    "Physics": "physics",
    "UserCommands": "user-commands",
    "SceneBroadcaster": "scene-broadcaster",
    "Sensors": "sensors",
}


@dataclass(frozen=True)
class Placed:
    """A robot, and where it starts."""

    name: str  # empty for a robot on its own
    start: Pose2D
    robot: RobotProfile


def read_world(name: str) -> tuple[ET.Element, ET.Element]:
    """An SDF file's root, and its world."""
    try:
        root = ET.fromstring(Documents().read(name))
    except ET.ParseError as error:
        raise InputError(
            f"this is not well-formed SDF: {str(error).partition(': line')[0]}", name, error.position[0]
        ) from None
    world = root.find("world")
    if world is None:
        raise InputError("this SDF file holds no <world>", name, 1)
    return root, world


def write_world(path: Path, scenario: Scenario, site: Site, robots: Sequence[Placed], speed: float) -> None:
    """The world is always named `musher`. `speed` caps simulated seconds per real one."""
    root, world = read_world(scenario.world)
    world.set("name", "musher")
    loaded = {plugin.get("name") for plugin in world.findall("plugin")}
    for system, library in _SYSTEMS.items():
        if f"gz::sim::systems::{system}" not in loaded:
            _plugin(world, system, library, **({"render_engine": "ogre2"} if system == "Sensors" else {}))
    if world.find("physics") is None:
        _add(world, "physics", name="default", type="dart")
    _set(world, "physics/real_time_factor", speed)
    for ground in world.findall("model[@name='ground']") if scenario.world.startswith(SHIPPED) else ():
        _set(ground, "link/collision/pose", robots[0].start.x, robots[0].start.y, 0, 0, 0, 0)

    world.extend([*starmap(_robot, enumerate(robots)), _markings(site), *map(_car, scenario.traffic)])
    if site.walls and scenario.world.startswith(SHIPPED):  # a world of the user's own has its own walls
        world.append(_walls(site))
    timed = set(timed_obstacles(scenario))
    world.extend(_obstacle(index, each.box, index in timed) for index, each in enumerate(scenario.obstacles))
    ET.indent(root)
    ET.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _robot(number: int, placed: Placed) -> ET.Element:
    model, robot, lidar = _shipped_model("husky_a200"), placed.robot, placed.robot.lidar
    _place(model, placed.start)
    _set(model, "link/collision/geometry/box/size", robot.length, robot.width, 0.26)
    _set(model, "link/sensor/pose", lidar.x, lidar.y, lidar.height, 0, 0, lidar.yaw)
    for key, value in {
        "scan/horizontal/samples": lidar.rays,
        "scan/horizontal/min_angle": -lidar.field_of_view / 2,
        "scan/horizontal/max_angle": lidar.field_of_view / 2,
        "range/min": lidar.range_min,
        "range/max": lidar.range_max,
    }.items():
        _set(model, f"link/sensor/lidar/{key}", value)
    for limit, value in {
        "linear_velocity": robot.max_linear,
        "angular_velocity": robot.max_angular,
        "linear_acceleration": robot.linear_acceleration,
        "angular_acceleration": robot.angular_acceleration,
    }.items():
        _set(model, f"plugin/max_{limit}", value)
        _set(model, f"plugin/min_{limit}", -value)
    for visual in model.iter("visual"):
        _set(visual, "visibility_flags", UNSEEN)
    if placed.name:
        _join_fleet(model, placed, own_flag=UNSEEN << (number + 1))
    return model


def _join_fleet(model: ET.Element, placed: Placed, own_flag: int) -> None:
    """A Husky is lower than another's lidar, so each carries a load that every lidar sees but its own."""
    model.set("name", f"musher_robot_{placed.name}")
    for topic in (*model.iter("topic"), *model.iter("odom_topic")):
        topic.text = f"/{placed.name}{topic.text}"
    load = _visual(model.findall("link")[0], "load", BROWN)
    _place(load, Pose2D(), 0.55)
    _set(load, "geometry/box/size", placed.robot.length, placed.robot.width, 0.7)
    _set(load, "visibility_flags", own_flag)
    _set(model, "link/sensor/lidar/visibility_mask", 0xFFFFFFFF ^ UNSEEN ^ own_flag)


def _markings(site: Site) -> ET.Element:
    """Paint on the ground, which the lidar does not see and the wheels do not feel."""
    model = ET.Element("model", name="musher_site")
    _set(model, "static", "true")
    link = _add(model, "link", name="paint")

    def paint(colour: str, at: Pose2D) -> ET.Element:
        visual = _visual(link, f"mark_{len(link)}", colour)
        _place(visual, at, 0.005)
        _set(visual, "visibility_flags", UNSEEN)
        return _add(visual, "geometry")

    discs = [(GREEN, place.x, place.y, 0.15) for place in site.places]
    discs += [(RED, zone.points[0].x, zone.points[0].y, zone.radius) for zone in site.zones if zone.radius]
    for colour, x, y, radius in discs:
        geometry = paint(colour, Pose2D(x, y))
        _set(geometry, "cylinder/radius", radius)
        _set(geometry, "cylinder/length", 0.01)
    for zone in (zone for zone in site.zones if not zone.radius):
        outline = _add(paint(RED, Pose2D()), "polyline")
        _set(outline, "height", 0.005)
        for corner in zone.points:
            _add(outline, "point").text = f"{corner.x} {corner.y}"
    if site.bounds:
        low, high = site.bounds
        for (x, y), (u, v) in pairwise(
            [(low.x, low.y), (high.x, low.y), (high.x, high.y), (low.x, high.y), (low.x, low.y)]
        ):
            _set(paint(RED, Pose2D((x + u) / 2, (y + v) / 2)), "box/size", abs(u - x) + 0.08, abs(v - y) + 0.08, 0.01)
    return model


def _walls(site: Site) -> ET.Element:
    """Seen by the lidar. Contact is scored by geometry."""
    model = ET.Element("model", name="musher_walls")
    _set(model, "static", "true")
    link = _add(model, "link", name="walls")
    for index, wall in enumerate(site.walls):
        outline = _add(_add(_visual(link, f"wall_{index}", BROWN), "geometry"), "polyline")
        _set(outline, "height", OBSTACLE_HEIGHT)
        for corner in (*wall.points, wall.points[0]):
            _add(outline, "point").text = f"{corner.x} {corner.y}"
    return model


def _obstacle(index: int, box: Box, timed: bool) -> ET.Element:
    model = ET.Element("model", name=f"musher_obstacle_{index}")
    _place(model, box.pose, OBSTACLE_HEIGHT / 2 + (0.0 if box.present(0.0) else BURIED))
    link = _add(model, "link", name="box")
    # A solid box would jam in the ground, so a timed one is only seen. Contact is scored by geometry.
    for part in (_visual(link, "box", BROWN), *([] if timed else [_add(link, "collision", name="box")])):
        _set(part, "geometry/box/size", box.length, box.width, OBSTACLE_HEIGHT)
    _set(model, "static", "false" if timed else "true")
    if timed:
        _set(link, "gravity", "false")
        lift = _add(model, "joint", name="lift", type="prismatic")
        for key, value in (("parent", "world"), ("child", "box"), ("axis/xyz", "0 0 1")):
            _set(lift, key, value)
        settings = {
            "joint_name": "lift",
            "topic": f"/{lift_topic(index).name}",
            "use_velocity_commands": "true",
            "cmd_max": "100",
        }
        _plugin(model, "JointPositionController", "joint-position-controller", **settings)
    return model


def _car(car: Traffic) -> ET.Element:
    model = _shipped_model("car")
    model.set("name", f"musher_car_{car.name}")
    _place(model, car.at(-math.inf)[0])
    _set(model, "link/visual/geometry/box/size", car.length, car.width, 1)
    drive, truth = model.findall("plugin")
    _set(drive, "topic", f"/{car_topic(car.name).name}")
    _set(truth, "odom_topic", f"/{topics.traffic_truth(car.name).name}")
    return model


def _shipped_model(name: str) -> ET.Element:
    return ET.parse(on_disk(f"{SHIPPED}worlds/models/{name}/model.sdf")).getroot()[0]


def _plugin(parent: ET.Element, system: str, library: str, **settings: str) -> None:
    plugin = _add(parent, "plugin", filename=f"gz-sim-{library}-system", name=f"gz::sim::systems::{system}")
    for key, value in settings.items():
        _set(plugin, key, value)


def _visual(link: ET.Element, name: str, colour: str) -> ET.Element:
    visual = _add(link, "visual", name=name)
    _set(visual, "material/ambient", colour)
    _set(visual, "material/diffuse", colour)
    return visual


def _place(element: ET.Element, pose: Pose2D, height: float = 0.0) -> None:
    _set(element, "pose", pose.x, pose.y, height, 0, 0, pose.yaw)


def _add(parent: ET.Element, tag: str, **attributes: str) -> ET.Element:
    return ET.SubElement(parent, tag, attributes)


def _set(element: ET.Element, path: str, *values: object) -> None:
    """Sets the text at a path of first children, making those that are missing."""
    for tag in path.split("/"):
        child = element.find(tag)
        element = _add(element, tag) if child is None else child
    element.text = " ".join(map(str, values))
