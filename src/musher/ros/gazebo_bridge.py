"""Carries the topics of a ros_gz_bridge configuration through Gazebo's Python bindings, where ros_gz is absent."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gz
import numpy as np
import yaml
from rclpy.executors import Executor
from rclpy.node import Node

from musher.base.files.documents import InputError
from musher.base.messages import codec, standard
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D
from musher.ros import raw_topics

CLOCK_RATE = 20  # Gazebo's own rate would cost a tenth of a core, and none of our nodes listens


def _bindings(stem: str, module: str = "") -> Any:
    """The bindings carry their library's major version in their name."""
    name = max(each.name for each in pkgutil.iter_modules(gz.__path__) if each.name.rstrip("0123456789") == stem)
    return importlib.import_module(f"gz.{name}{module}")


def _header(message: Any) -> tuple[standard.Header, dict[str, str]]:
    names = {entry.key: entry.value[0] for entry in message.header.data if entry.value}
    stamp = standard.Time(message.header.stamp.sec, message.header.stamp.nsec)
    return standard.Header(stamp, names.get("frame_id", "")), names


def _scan(scan: Any) -> standard.LaserScan:
    ranges = np.array(scan.ranges, np.float32)
    none = np.empty(0, np.float32)
    angles = scan.angle_min, scan.angle_max, scan.angle_step
    return standard.LaserScan(_header(scan)[0], *angles, 0.0, 0.0, scan.range_min, scan.range_max, ranges, none)


def _cloud(cloud: Any) -> standard.PointCloud2:
    # Gazebo numbers the same types from 0, and ROS from 1.
    fields = [standard.PointField(each.name, each.offset, each.datatype + 1, each.count) for each in cloud.field]
    layout = cloud.is_bigendian, cloud.point_step, cloud.row_step
    data = np.frombuffer(cloud.data, np.uint8)
    return standard.PointCloud2(_header(cloud)[0], cloud.height, cloud.width, fields, *layout, data, cloud.is_dense)


def _image(image: Any) -> standard.Image:
    data = np.frombuffer(image.data, np.uint8)
    return standard.Image(_header(image)[0], image.height, image.width, "rgb8", 0, image.step, data)


def _odometry(source: Any) -> standard.Odometry:
    odometry = standard.odometry(0.0, "", Pose2D(), 0.0, 0.0)
    odometry.header, names = _header(source)
    odometry.child_frame_id = names.get("child_frame_id", "")
    _copy(source.pose.position, odometry.pose.pose.position, "xyz")
    _copy(source.pose.orientation, odometry.pose.pose.orientation, "xyzw")
    _copy_twist(source.twist, odometry.twist.twist)
    return odometry


def _copy_twist(source: Any, target: Any) -> None:
    _copy(source.linear, target.linear, "xyz")
    _copy(source.angular, target.angular, "xyz")


def _copy(source: Any, target: Any, fields: str | tuple[str]) -> None:
    for field in fields:
        setattr(target, field, getattr(source, field))


def _clock(clock: Any) -> standard.Clock:
    return standard.Clock(standard.Time(clock.sim.sec, clock.sim.nsec))


@dataclass(frozen=True)
class _Conversion:
    ros_type: type
    gz_module: str  # that holds Gazebo's type
    convert: Callable[..., Any]


# By the name of the ROS type.
_TO_ROS = {
    "rosgraph_msgs/msg/Clock": _Conversion(standard.Clock, "clock", _clock),
    "sensor_msgs/msg/LaserScan": _Conversion(standard.LaserScan, "laserscan", _scan),
    "sensor_msgs/msg/PointCloud2": _Conversion(standard.PointCloud2, "pointcloud_packed", _cloud),
    "sensor_msgs/msg/Image": _Conversion(standard.Image, "image", _image),
    "nav_msgs/msg/Odometry": _Conversion(standard.Odometry, "odometry", _odometry),
}
_TO_GAZEBO = {
    "geometry_msgs/msg/Twist": _Conversion(standard.Twist, "twist", _copy_twist),
    "std_msgs/msg/Bool": _Conversion(standard.Bool, "boolean", partial(_copy, fields=("data",))),
    "std_msgs/msg/Float64": _Conversion(standard.Float64, "double", partial(_copy, fields=("data",))),
}
_BY_DIRECTION = {"GZ_TO_ROS": _TO_ROS, "ROS_TO_GZ": _TO_GAZEBO}


class Bridge:
    """Knows only the types that Musher's own configuration uses."""

    def __init__(self, node: Node, config_file: str) -> None:
        self._node = node
        self._transport = _bindings("transport")
        self._gazebo = self._transport.Node()
        self.finished = False
        for entry in yaml.safe_load(Path(config_file).read_text("utf-8")):
            direction = entry.get("direction")
            conversion = _BY_DIRECTION.get(direction, {}).get(entry["ros_type_name"])
            if conversion is None:
                raise InputError(f"{entry['ros_type_name']} in direction {direction} needs ros_gz_bridge", config_file)
            gz_module = _bindings("msgs", f".{conversion.gz_module}_pb2")
            gz_type = getattr(gz_module, entry["gz_type_name"].rpartition(".")[2])
            gz_name = entry.get("gz_topic_name") or entry["topic_name"]
            topic: Topic[Any] = Topic(entry.get("ros_topic_name") or entry["topic_name"], conversion.ros_type)
            if direction == "GZ_TO_ROS":
                self._to_ros(topic, gz_name, gz_type, conversion.convert)
            else:
                self._to_gazebo(topic, gz_name, gz_type, conversion.convert)

    def spin(self, executor: Executor) -> None:
        """Carries what goes to Gazebo. What comes from it is carried on Gazebo's own threads."""
        executor.spin_once(timeout_sec=0.1)

    def poll(self) -> None:
        """Its callbacks do all the work."""

    def close(self) -> None:
        """Ends Gazebo's callbacks before their publishers go."""
        for name in self._gazebo.subscribed_topics():
            self._gazebo.unsubscribe(name)

    def _to_ros(self, topic: Topic[Any], name: str, gz_type: Any, convert: Callable[[Any], Any]) -> None:
        publisher = raw_topics.publisher(self._node, topic)
        options = self._transport.SubscribeOptions()
        if topic.type is standard.Clock:
            options.msgs_per_sec = CLOCK_RATE
        self._gazebo.subscribe(
            gz_type, name, lambda message: publisher.publish(codec.encode(convert(message))), options
        )

    def _to_gazebo(self, topic: Topic[Any], name: str, gz_type: Any, convert: Callable[[Any, Any], None]) -> None:
        publisher = self._gazebo.advertise(name, gz_type)

        def forward(data: bytes) -> None:
            message = gz_type()
            convert(codec.decode(data, topic.type), message)
            publisher.publish(message)

        raw_topics.subscription(self._node, topic, forward)
