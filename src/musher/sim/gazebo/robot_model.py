"""A robot's model in Gazebo: a skid-steered base of its profile's size, with its limits and its sensors."""

import copy
import math
import xml.etree.ElementTree as ET
from dataclasses import dataclass

import shapely

from musher.base.messages import topics
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.base.sensor_profile import LIDAR_FRAMES, Lidar
from musher.sim import camera
from musher.sim.gazebo.sdf import BROWN, UNSEEN, add, add_visual, place, put, shipped_model

HUSKY_LENGTH, HUSKY_WIDTH = 0.99, 0.67  # of the shipped model
BODY_HEIGHT = 0.26
# Radians. A ray at exactly 45 degrees meets a seam of Gazebo's cube map, and gets the range of its mirror image.
OFF_THE_SEAM = 3e-4
CLOUD_RATE = 10


@dataclass(frozen=True)
class Placed:
    """A robot, and where it starts."""

    name: str  # empty for a robot on its own
    start: Pose2D
    robot: RobotProfile


def robot_model(number: int, placed: Placed) -> ET.Element:
    """`number` is its place among the world's robots."""
    model = shipped_model("husky_a200")
    robot = placed.robot
    place(model, placed.start)
    _fit_body(model, robot)
    body = model.findall("link")[0]
    template = body.findall("sensor")[0]
    body.remove(template)
    for index, lidar in enumerate(robot.lidars):
        body.append(_sensor(copy.deepcopy(template), index, lidar))
    body.append(_camera(robot))
    for limit, value in {
        "linear_velocity": robot.max_linear,
        "angular_velocity": robot.max_angular,
        "linear_acceleration": robot.linear_acceleration,
        "angular_acceleration": robot.angular_acceleration,
    }.items():
        put(model, f"plugin/max_{limit}", value)
        put(model, f"plugin/min_{limit}", -value)
    for visual in model.iter("visual"):
        put(visual, "visibility_flags", UNSEEN)
    if placed.name:
        _join_fleet(model, placed, own_flag=UNSEEN << (number + 1))
    return model


def _fit_body(model: ET.Element, robot: RobotProfile) -> None:
    """Nothing solid may stick out of the footprint, or it would jam in a door that the robot fits through."""
    outline = shapely.Polygon(robot.footprint.corners(Pose2D()))
    left, bottom, right, top = outline.bounds
    scale = min(min(-left, right) / (HUSKY_LENGTH / 2), min(-bottom, top) / (HUSKY_WIDTH / 2))
    if outline.equals(outline.envelope):
        put(model, "link/collision/pose", (left + right) / 2, (bottom + top) / 2, BODY_HEIGHT, 0, 0, 0)
        put(model, "link/collision/geometry/box/size", right - left, top - bottom, BODY_HEIGHT)
    else:
        radius = outline.exterior.distance(shapely.Point(0, 0))
        scale = min(scale, 2 * radius / math.hypot(HUSKY_LENGTH, HUSKY_WIDTH))
        model.findall("link/collision/geometry")[0].clear()
        put(model, "link/collision/geometry/cylinder/radius", radius)
        put(model, "link/collision/geometry/cylinder/length", BODY_HEIGHT)
    if scale < 0.999:
        _shrink(model, scale)


def _shrink(model: ET.Element, scale: float) -> None:
    """The wheels and the looks, but not the solid body."""
    body, *wheels = model.findall("link")
    lengths = [*model.iter("wheel_separation"), *model.iter("wheel_radius"), *body.findall("inertial/pose")]
    for part in (*body.findall("visual"), *wheels):
        lengths += [each for each in part.iter() if each.tag in ("pose", "size", "radius", "length")]
    for each in lengths:
        values = [float(value) for value in (each.text or "").split()]
        each.text = " ".join(map(str, [value * scale for value in values[:3]] + values[3:]))


def _sensor(sensor: ET.Element, index: int, lidar: Lidar) -> ET.Element:
    sensor.set("name", LIDAR_FRAMES[index])
    put(sensor, "gz_frame_id", LIDAR_FRAMES[index])
    put(sensor, "topic", f"/{topics.RAW_SCANS[index].name}")
    put(sensor, "pose", lidar.x, lidar.y, lidar.height, 0, 0, lidar.yaw)
    for key, value in {
        "scan/horizontal/samples": lidar.rays,
        "scan/horizontal/min_angle": -lidar.field_of_view / 2 + OFF_THE_SEAM,
        "scan/horizontal/max_angle": lidar.field_of_view / 2 - OFF_THE_SEAM,
        "range/min": lidar.range_min,
        "range/max": lidar.range_max,
    }.items():
        put(sensor, f"lidar/{key}", value)
    cloud = lidar.cloud
    if cloud is None:
        return sensor
    put(sensor, "pose", lidar.x, lidar.y, lidar.height, math.pi if lidar.upside_down else 0, cloud.pitch, lidar.yaw)
    if index:  # the main lidar's scans are what steps the simulated base
        put(sensor, "update_rate", CLOUD_RATE)
    put(sensor, "lidar/scan/vertical/samples", cloud.rings)
    put(sensor, "lidar/scan/vertical/min_angle", -cloud.vertical_field_of_view / 2)
    put(sensor, "lidar/scan/vertical/max_angle", cloud.vertical_field_of_view / 2)
    if cloud.optical and lidar.field_of_view < math.pi:
        _make_depth_camera(sensor, lidar)
    return sensor


def _make_depth_camera(sensor: ET.Element, lidar: Lidar) -> None:
    assert lidar.cloud is not None
    sensor.set("type", "depth_camera")
    rays = sensor.findall("lidar")[0]
    sensor.remove(rays)
    camera = add(sensor, "camera")
    aspect = math.tan(lidar.cloud.vertical_field_of_view / 2) / math.tan(lidar.field_of_view / 2)
    put(camera, "horizontal_fov", lidar.field_of_view)
    put(camera, "image/width", lidar.rays)
    put(camera, "image/height", max(round(lidar.rays * aspect), 2))
    put(camera, "image/format", "R_FLOAT32")
    put(camera, "clip/near", lidar.range_min)
    put(camera, "clip/far", lidar.range_max)
    camera.extend(rays.findall("visibility_mask"))


def _camera(robot: RobotProfile) -> ET.Element:
    """It looks ahead from the front, and is drawn only when triggered."""
    sensor = ET.Element("sensor", name="camera", type="camera")
    front = float(robot.footprint.outline[:, 0].max())
    put(sensor, "pose", front, 0, camera.HEIGHT, 0, 0, 0)
    put(sensor, "topic", f"/{topics.CAMERA.name}")
    put(sensor, "camera/triggered", "true")
    put(sensor, "camera/trigger_topic", f"/{topics.SHUTTER.name}")
    put(sensor, "camera/horizontal_fov", camera.FIELD_OF_VIEW)
    put(sensor, "camera/image/width", camera.COLUMNS)
    put(sensor, "camera/image/height", camera.ROWS)
    put(sensor, "camera/clip/near", 0.05)
    put(sensor, "camera/clip/far", 200)
    return sensor


def _join_fleet(model: ET.Element, placed: Placed, own_flag: int) -> None:
    """A Husky is lower than another's lidar, so each carries a load that every lidar sees but its own."""
    model.set("name", f"musher_robot_{placed.name}")
    for topic in (*model.iter("topic"), *model.iter("odom_topic"), *model.iter("trigger_topic")):
        topic.text = f"/{placed.name}{topic.text}"
    load = add_visual(model.findall("link")[0], "load", BROWN)
    left, bottom, right, top = shapely.Polygon(placed.robot.footprint.corners(Pose2D())).bounds
    place(load, Pose2D((left + right) / 2, (bottom + top) / 2), 0.5)
    put(load, "geometry/box/size", right - left, top - bottom, 0.8)
    put(load, "visibility_flags", own_flag)
    for mask in model.iter("visibility_mask"):
        mask.text = str(0xFFFFFFFF ^ UNSEEN ^ own_flag)
