"""The `topics` of a robot's profile: where its base, its main lidar and its localiser are found."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from musher.base.files.schema import Schema, located
from musher.base.robot_profile import Connection

TOPIC_NAME = re.compile(r"/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*")
TYPES = {
    "cmd_vel": ("TwistStamped", "Twist"),
    "scan": ("LaserScan", "PointCloud2"),
    "odom": ("Odometry",),
    "pose": ("PoseWithCovarianceStamped", "Odometry", "TFMessage"),
    "fix": ("NavSatFix",),
    "heading": ("Imu",),
    "camera": ("Image", "CompressedImage"),
    "estop": ("Bool",),
    "battery": ("BatteryState",),
    "joystick": ("TwistStamped", "Twist"),
    "radio_control": ("TwistStamped", "Twist"),
    "marker_control": ("TwistStamped", "Twist"),
    "safety_stop": ("Bool",),
    "joystick_stop": ("Bool",),
}
# The inputs and the locks of Clearpath's twist_mux that rank above cmd_vel.
CLEARPATH_JOYSTICK = "joy_teleop/cmd_vel"
BESIDE_CLEARPATH_JOYSTICK = {
    "radio_control": "rc_teleop/cmd_vel",
    "marker_control": "twist_marker_server/cmd_vel",
    "safety_stop": "platform/safety_stop",
    "joystick_stop": "joy_teleop/bt_quality_stop",
}


class _Topic(Schema):
    name: str
    type: str = ""
    qos: Literal["reliable", "best_effort"] | None = None

    @field_validator("name")
    @classmethod
    def _is_a_topic(cls, name: str) -> str:
        if not TOPIC_NAME.fullmatch(name):
            raise ValueError(f"'{name[:60]}' is no ROS topic name, such as sensors/lidar2d_0/scan")
        return name


NamedTopic = Annotated[_Topic, BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)]


class TopicsSchema(Schema):
    """Each of the topics that Musher shares with a robot."""

    cmd_vel: NamedTopic = Field(default_factory=lambda: _Topic(name="cmd_vel"))
    scan: NamedTopic = Field(default_factory=lambda: _Topic(name="scan"))
    odom: NamedTopic = Field(default_factory=lambda: _Topic(name="odom"))
    pose: NamedTopic = Field(default_factory=lambda: _Topic(name="pose"))
    fix: NamedTopic | None = None
    heading: NamedTopic | None = None
    camera: NamedTopic | None = None
    estop: NamedTopic | None = None
    battery: NamedTopic | None = None
    joystick: NamedTopic | None = None
    radio_control: NamedTopic | None = None
    marker_control: NamedTopic | None = None
    safety_stop: NamedTopic | None = None
    joystick_stop: NamedTopic | None = None

    @model_validator(mode="after")
    def _has_known_types(self) -> Self:
        if bool(self.fix) != bool(self.heading):
            given = "fix" if self.fix else "heading"
            raise located(given, "a GNSS fix has no heading, so give both topics.fix and topics.heading")
        for key, connection in self.connections().items():
            if connection.type not in TYPES[key]:
                raise located(key, f"{key} cannot be a {connection.type[:60]}; expected {' or '.join(TYPES[key])}")
        return self

    def connections(self) -> dict[str, Connection]:
        """By our own name for the topic."""
        found: dict[str, Connection] = {}
        for key, given in self:
            topic = given or self._implied(key)
            if not topic:
                continue
            if key != "cmd_vel" and "Twist" in TYPES[key]:  # a multiplexer's inputs are all of one type
                usual = found["cmd_vel"].type
            else:
                usual = TYPES[key][0]
            if topic.qos:
                reliable = topic.qos == "reliable"
            else:
                reliable = key == "cmd_vel"
            found[key] = Connection(topic.name, topic.type.rpartition("/")[2] or usual, reliable)
        return found

    def _implied(self, key: str) -> _Topic | None:
        """A profile that names Clearpath's joystick is of a base that has the rest of their multiplexer too."""
        if key not in BESIDE_CLEARPATH_JOYSTICK or not self.joystick:
            return None
        if not self.joystick.name.endswith(CLEARPATH_JOYSTICK):
            return None
        return _Topic(name=self.joystick.name.removesuffix(CLEARPATH_JOYSTICK) + BESIDE_CLEARPATH_JOYSTICK[key])
