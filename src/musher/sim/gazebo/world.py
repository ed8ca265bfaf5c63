"""Builds the Gazebo world for a scenario: its base world, with the robot, the site and the scenery added."""

import math
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from itertools import pairwise, starmap
from pathlib import Path

import numpy as np
from shapely.geometry.polygon import orient

from musher.base.files.documents import SHIPPED, Documents, InputError
from musher.base.geometry import distance
from musher.base.messages import topics
from musher.base.messages.world import Pose2D, Site
from musher.sim.gazebo.robot_model import Placed, robot_model
from musher.sim.gazebo.scenery import BURIED
from musher.sim.gazebo.sdf import BROWN, GREEN, RED, UNSEEN, add, add_plugin, add_visual, place, put, shipped_model
from musher.sim.ray_casting import sides_of
from musher.sim.scenario import Obstacle, Scenario
from musher.sim.simulation_nodes import car_topic, lift_topic, timed_obstacles
from musher.sim.traffic import Traffic
from musher.site.keepout import area_of

LEAST_HEIGHT = 1.0  # of walls, and of obstacles that give none; they always reach above the lidars
_SYSTEMS = {
    "Physics": "physics",
    "UserCommands": "user-commands",
    "SceneBroadcaster": "scene-broadcaster",
    "Sensors": "sensors",
}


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
            add_plugin(world, system, library, **({"render_engine": "ogre2"} if system == "Sensors" else {}))
    if world.find("physics") is None:
        add(world, "physics", name="default", type="dart")
    put(world, "physics/real_time_factor", speed)
    for ground in world.findall("model[@name='ground']") if scenario.world.startswith(SHIPPED) else ():
        put(ground, "link/collision/pose", robots[0].start.x, robots[0].start.y, 0, 0, 0, 0)

    world.extend([*starmap(robot_model, enumerate(robots)), _markings(site), *map(_car, scenario.traffic)])
    tall = max(LEAST_HEIGHT, *(lidar.height + 0.3 for placed in robots for lidar in placed.robot.lidars))
    if site.walls and scenario.world.startswith(SHIPPED):  # a world of the user's own has its own walls
        world.append(_walls(site, tall, path.with_name("walls.obj")))
    timed = set(timed_obstacles(scenario))
    world.extend(_obstacle(index, each, tall, index in timed) for index, each in enumerate(scenario.obstacles))
    ET.indent(root)
    ET.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _markings(site: Site) -> ET.Element:
    """Paint on the ground, which the lidar does not see and the wheels do not feel."""
    model = ET.Element("model", name="musher_site")
    put(model, "static", "true")
    link = add(model, "link", name="paint")

    def paint(colour: str, at: Pose2D) -> ET.Element:
        visual = add_visual(link, f"mark_{len(link)}", colour)
        place(visual, at, 0.005)
        put(visual, "visibility_flags", UNSEEN)
        return add(visual, "geometry")

    discs = [(GREEN, each.x, each.y, 0.15) for each in site.places]
    discs += [(RED, zone.points[0].x, zone.points[0].y, zone.radius) for zone in site.zones if zone.radius]
    for colour, x, y, radius in discs:
        geometry = paint(colour, Pose2D(x, y))
        put(geometry, "cylinder/radius", radius)
        put(geometry, "cylinder/length", 0.01)
    for zone in (zone for zone in site.zones if not zone.radius):
        outline = add(paint(RED, Pose2D()), "polyline")
        put(outline, "height", 0.005)
        for corner in zone.points:
            add(outline, "point").text = f"{corner.x} {corner.y}"
    for start, end in pairwise([*site.outline, *site.outline[:1]]):
        side = Pose2D((start.x + end.x) / 2, (start.y + end.y) / 2, math.atan2(end.y - start.y, end.x - start.x))
        put(paint(RED, side), "box/size", distance(start, end) + 0.08, 0.08, 0.01)
    return model


def _walls(site: Site, height: float, mesh: Path) -> ET.Element:
    """One mesh of upright faces, since a real map has hundreds of walls, and the lidar pays for each visual."""
    sides = sides_of(np.array(orient(area_of(wall)).exterior.coords[:-1]) for wall in site.walls)
    lines = []
    for number, ((x, y), (u, v)) in enumerate(sides.tolist(), start=1):
        lines += [f"v {x} {y} 0", f"v {u} {v} 0", f"v {u} {v} {height}", f"v {x} {y} {height}"]
        length = math.hypot(u - x, v - y)
        lines.append(f"vn {(v - y) / length} {(x - u) / length} 0")
        lines.append("f " + " ".join(f"{4 * number - back}//{number}" for back in (3, 2, 1, 0)))
    mesh.write_text("\n".join(lines) + "\n", "utf-8")
    model = ET.Element("model", name="musher_walls")
    put(model, "static", "true")
    link = add(model, "link", name="walls")
    for part in (add_visual(link, "walls", BROWN), add(link, "collision", name="walls")):
        put(part, "geometry/mesh/uri", mesh.name)
    return model


def _obstacle(index: int, obstacle: Obstacle, tall: float, timed: bool) -> ET.Element:
    box = obstacle.box
    height = min(obstacle.height, tall)
    model = ET.Element("model", name=f"musher_obstacle_{index}")
    place(model, box.pose, height / 2 + (0.0 if box.present(0.0) else BURIED))
    link = add(model, "link", name="box")
    # A solid box would jam in the ground, so a timed one is only seen. Contact is scored by geometry.
    for part in (add_visual(link, "box", BROWN), *([] if timed else [add(link, "collision", name="box")])):
        put(part, "geometry/box/size", box.length, box.width, height)
    put(model, "static", "false" if timed else "true")
    if timed:
        put(link, "gravity", "false")
        lift = add(model, "joint", name="lift", type="prismatic")
        for key, value in (("parent", "world"), ("child", "box"), ("axis/xyz", "0 0 1")):
            put(lift, key, value)
        settings = {
            "joint_name": "lift",
            "topic": f"/{lift_topic(index).name}",
            "use_velocity_commands": "true",
            "cmd_max": "100",
        }
        add_plugin(model, "JointPositionController", "joint-position-controller", **settings)
    return model


def _car(car: Traffic) -> ET.Element:
    model = shipped_model("car")
    model.set("name", f"musher_car_{car.name}")
    place(model, car.at(-math.inf)[0], 0.0 if car.car.present(0.0) else BURIED)
    put(model, "link/visual/geometry/box/size", car.length, car.width, 1)
    drive, truth = model.findall("plugin")
    put(drive, "topic", f"/{car_topic(car.name).name}")
    put(truth, "odom_topic", f"/{topics.traffic_truth(car.name).name}")
    return model
