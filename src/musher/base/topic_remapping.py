"""How our topics meet the world outside: under which name, as which type, and how reliably."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from musher.base.files.documents import InputError
from musher.base.messages import codec, standard, topics
from musher.base.messages.topics import Topic
from musher.base.point_cloud import flatten
from musher.base.robot_profile import Connection, RobotProfile
from musher.base.sensor_profile import Lidar
from musher.base.settings import Settings
from musher.base.transform_tree import TransformTree

_NEVER_SIMULATED = (topics.RADIO_CONTROL, topics.MARKER_CONTROL, topics.SAFETY_STOP, topics.JOYSTICK_STOP)
_GNSS = (topics.FIX, topics.HEADING)
_OF_THE_BASE = (
    topics.CMD_VEL,
    topics.ODOM,
    *_GNSS,
    topics.CAMERA,
    topics.ESTOP,
    topics.BATTERY,
    topics.JOYSTICK,
    *_NEVER_SIMULATED,
)


@dataclass(frozen=True)
class Port:
    """A topic as it appears in ROS, with the conversions between its type there and ours."""

    name: str
    type: type
    reliable: bool
    inward: Callable[[Any], Any] | None = None  # it may give None, for a message that holds nothing of use
    outward: Callable[[Any], Any] | None = None
    may_be_latched: bool = False  # its publisher may keep its last message for a subscriber that comes later
    either_twist: bool = False  # its publisher decides whether it is a Twist or a TwistStamped


@dataclass(frozen=True)
class Endpoint:
    """Another node's publisher or subscription."""

    node: str
    type: str
    reliable: bool
    latched: bool = False


def command_mismatch(listeners: Sequence[Endpoint], port: Port) -> tuple[str, str] | None:
    """Why a base that listens for commands would not hear the guard's, and the cure."""
    ours = codec.type_name(port.type)
    for listener in listeners:
        if listener.type != ours:
            wanted = listener.type.rpartition("/")[2]
            sent = ours.rpartition("/")[2]
            return (
                f"wrong type: {listener.node} wants {wanted}, and the guard would send {sent}",
                f"set topics.cmd_vel's type to {wanted} in the profile",
            )
        if listener.reliable and not port.reliable:
            return (
                "mismatched QoS: the base wants reliable delivery",
                "set topics.cmd_vel's qos to reliable in the profile",
            )
    return None


def unheard_commands(publishers: Sequence[Endpoint], port: Port) -> str:
    """Why some of another stack's commands do not reach the guard, if some do not."""
    heard = {codec.type_name(each.type) for each in typed_variants(port)}
    types = {each.type for each in publishers}
    if types <= heard and len(types) <= 1:
        return ""
    sent = " and ".join(sorted({f"{each.node} sends {each.type.rpartition('/')[2]}" for each in publishers}))
    if len(types) > 1:
        return f"on {port.name}, {sent}, and only one type can be heard"
    return f"on {port.name}, {sent}, which I do not listen for"


def plain(topic: Topic[Any]) -> Port:
    """The port of a topic that no profile renames."""
    if topic.shared:
        name = f"/{topic.name}"
    else:
        name = topic.name
    return Port(name, topic.type, not topic.sensor)


def velocity_input(name: str, type_name: str = "") -> Port:
    """The port of another stack's velocity commands. With no type named, it takes either."""
    if type_name not in ("", "Twist", "TwistStamped"):
        raise InputError(f"input_type is Twist or TwistStamped, not '{type_name}'")
    return replace(_port(topics.CMD_VEL_IN, Connection(name, type_name, False)), either_twist=not type_name)


def typed_variants(port: Port) -> list[Port]:
    """A port for each type that may come on this one."""
    if port.either_twist:
        return [velocity_input(port.name, each) for each in ("TwistStamped", "Twist")]
    return [port]


class Ports:
    """The port of each topic. A simulation keeps the plain names, and takes only `cmd_vel`'s type from the profile."""

    def __init__(self, robot: RobotProfile | None, settings: Settings) -> None:
        self._ports: dict[Topic[Any], Port | None] = {topics.ODOM_ORIGIN: None, topics.CMD_VEL_IN: None}
        if settings.input:
            self._ports[topics.CMD_VEL_IN] = velocity_input(settings.input, settings.input_type)
        if robot and settings.sim:
            self._connect_simulator(robot, settings)
        elif robot:
            self._connect_base(robot, settings)

    def __getitem__(self, topic: Topic[Any]) -> Port | None:
        """None for a topic that this robot does not have."""
        if topic in self._ports:
            return self._ports[topic]
        return plain(topic)

    def of(self, wanted: Iterable[Topic[Any]]) -> dict[Topic[Any], Port]:
        """The ports of those of the topics that this robot has."""
        ports = {topic: self[topic] for topic in wanted}
        return {topic: port for topic, port in ports.items() if port}

    def _connect_simulator(self, robot: RobotProfile, settings: Settings) -> None:
        wheels = replace(robot.topics["cmd_vel"], name="cmd_vel", reliable=True)
        self._ports[topics.CMD_VEL] = _port(topics.CMD_VEL, wheels)
        absent = len(robot.lidars)
        self._ports |= dict.fromkeys((*topics.SCANS[absent:], *topics.RAW_SCANS[absent:], *_NEVER_SIMULATED))
        for topic, lidar in zip(topics.RAW_SCANS, robot.lidars, strict=False):
            if lidar.cloud:  # Gazebo's depth camera has x ahead, unlike a real one
                level = replace(lidar, cloud=replace(lidar.cloud, optical=False))
                self._ports[topic] = _flattened(plain(topic), level)
        if not settings.gnss:
            self._ports |= dict.fromkeys(_GNSS)
        if settings.outside_localiser:
            self._connect_localiser(robot)

    def _connect_base(self, robot: RobotProfile, settings: Settings) -> None:
        if settings.input == robot.topics["cmd_vel"].name:
            raise InputError(f"the guard's input and its output are both '{settings.input}'")
        for topic in _OF_THE_BASE:
            if topic.name in robot.topics:
                self._ports[topic] = _port(topic, robot.topics[topic.name])
            else:
                self._ports[topic] = None
        self._ports |= dict.fromkeys((*topics.SCANS, topics.SHUTTER))
        for scan, lidar in zip(topics.SCANS, robot.lidars, strict=False):
            self._ports[scan] = _flattened(_port(scan, robot.topics[scan.name]), lidar)
        self._connect_localiser(robot)

    def _connect_localiser(self, robot: RobotProfile) -> None:
        pose = robot.topics["pose"]
        if robot.odometry_only or robot.gnss:
            self._ports[topics.POSE] = None
        elif pose.type == "TFMessage":
            origin = Port(pose.name, standard.TFMessage, pose.reliable, partial(_odom_origin, robot))
            self._ports |= {topics.POSE: None, topics.ODOM_ORIGIN: origin}
        else:
            self._ports[topics.POSE] = replace(_port(topics.POSE, pose), may_be_latched=pose.type != "Odometry")


def _flattened(port: Port, lidar: Lidar) -> Port:
    """Every node, and the bag, gets a cloud as a scan."""
    if lidar.cloud is None:
        return port
    return replace(port, type=standard.PointCloud2, inward=partial(flatten, lidar))


def _port(topic: Topic[Any], connection: Connection) -> Port:
    port = Port(connection.name, topic.type, connection.reliable)
    if connection.type == "Twist":
        return replace(port, type=standard.Twist, inward=_undated, outward=lambda stamped: stamped.twist)
    if connection.type == "CompressedImage":
        return replace(port, type=standard.CompressedImage)
    if connection.type == "Odometry" and topic is topics.POSE:
        return replace(port, type=standard.Odometry, inward=lambda odom: standard.PoseEstimate(odom.header, odom.pose))
    return port


def _undated(twist: standard.Twist) -> standard.TwistStamped:
    return standard.TwistStamped(standard.header(0.0, "base_link"), twist)


def _odom_origin(robot: RobotProfile, message: standard.TFMessage) -> standard.PoseEstimate | None:
    link = TransformTree(message.transforms, one_robot=True).to_parent(robot.odom_frame)
    if link is None:
        return None
    return replace(standard.pose_estimate(0.0, standard.shift_of(link), 0.0, 0.0), header=link.header)
