"""The robot profile format."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from musher.base.files.documents import Documents, raise_all
from musher.base.files.schema import Format, Name, NotNegative, Number, Positive, Schema, located, take_blanks, validate
from musher.base.files.yaml_file import KeyPath, YamlFile
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import Connection, Lidar, RobotProfile

MAX_STOPPING_TIME = 30.0
TOPIC_NAME = re.compile(r"/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*")
TYPES = {
    "cmd_vel": ("TwistStamped", "Twist"),
    "scan": ("LaserScan",),
    "odom": ("Odometry",),
    "pose": ("PoseWithCovarianceStamped", "Odometry", "TFMessage"),
    "estop": ("Bool",),
    "battery": ("BatteryState",),
    "joystick": ("TwistStamped", "Twist"),
}


class _Lidar(Schema):
    x: Number = 0.0
    y: Number = 0.0
    yaw: Number = 0.0
    height: Positive = 0.45
    field_of_view: Annotated[Positive, Field(le=6.2832)] = 4.7124
    rays: Annotated[int, Field(ge=16, le=4096)] = 541
    range_min: Positive = 0.06
    range_max: Positive = 30.0
    timeout: Annotated[Positive, Field(le=0.5)] = 0.18


class _Origin(Schema):
    x: Number = 0.0
    y: Number = 0.0
    yaw: Number = 0.0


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


_Named = Annotated[_Topic, BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)]


class _Topics(Schema):
    cmd_vel: _Named = Field(default_factory=lambda: _Topic(name="cmd_vel"))
    scan: _Named = Field(default_factory=lambda: _Topic(name="scan"))
    odom: _Named = Field(default_factory=lambda: _Topic(name="odom"))
    pose: _Named = Field(default_factory=lambda: _Topic(name="pose"))
    estop: _Named | None = None
    battery: _Named | None = None
    joystick: _Named | None = None

    @model_validator(mode="after")
    def _has_known_types(self) -> Self:
        for key, connection in self.connections().items():
            if connection.type not in TYPES[key]:
                raise located(key, f"{key} cannot be a {connection.type[:60]}; expected {' or '.join(TYPES[key])}")
        return self

    def connections(self) -> dict[str, Connection]:
        found: dict[str, Connection] = {}
        for key, topic in self:
            if not topic:
                continue
            if key == "joystick":
                usual = found["cmd_vel"].type
            else:
                usual = TYPES[key][0]
            if topic.qos:
                reliable = topic.qos == "reliable"
            else:
                reliable = key == "cmd_vel"
            found[key] = Connection(topic.name, topic.type.rpartition("/")[2] or usual, reliable)
        return found


def _origin(given: object) -> object:
    if isinstance(given, str):
        return {"true": {}, "false": None}.get(given.lower(), given)
    return given


class _Robot(Schema):
    format: Format = 1
    length: Positive
    width: Positive
    max_linear: Positive
    max_angular: Positive
    max_reverse: Positive = 0.25
    corner_speed: Positive | None = None
    linear_acceleration: Positive
    angular_acceleration: Positive
    lateral_acceleration: Positive = 1.0
    command_timeout: Positive = 0.5
    latency: NotNegative = 0.1
    pose_error: NotNegative = 0.05
    lidar: _Lidar = Field(default_factory=_Lidar)
    max_blind: NotNegative = 0.0
    odometry_drift: Annotated[NotNegative, Field(le=1)] = 0.05
    max_unlocalised: NotNegative = 0.6
    map_frame: Name = "map"
    odom_frame: Name = "odom"
    odometry_only: Annotated[_Origin | None, BeforeValidator(_origin)] = None
    topics: _Topics = Field(default_factory=_Topics)

    @model_validator(mode="after")
    def _can_stop(self) -> Self:
        braking = max(self.max_linear / self.linear_acceleration, self.max_angular / self.angular_acceleration)
        time = self.latency + self.command_timeout + braking
        if time > MAX_STOPPING_TIME:
            raise located("linear_acceleration", f"takes {time:g} s to stop; the limit is {MAX_STOPPING_TIME:g} s")
        return self


def _bears_on_safety(path: KeyPath) -> bool:
    """A key of a profile, other than the few whose default weakens nothing."""
    is_known = path[0] in _Robot.model_fields and str(path[-1]).isidentifier()
    is_harmless = path in (("format",), ("odometry_only",)) or "battery" in path or path[-1] == "qos"
    return is_known and not is_harmless


def load_robot(name: str, documents: Documents) -> RobotProfile:
    """Reads and checks a robot's profile."""
    file = YamlFile(name, documents)
    if documents.are_recorded:
        blanks = []
    else:
        blanks = take_blanks(file, (), _bears_on_safety)
    profile = validate(_Robot, file, earlier=blanks)
    raise_all(blanks)
    origin = profile.odometry_only
    return RobotProfile(
        **profile.model_dump(exclude={"format", "lidar", "odometry_only", "topics"}),
        lidar=Lidar(**profile.lidar.model_dump()),
        odometry_only=Pose2D(origin.x, origin.y, origin.yaw) if origin else None,
        topics=profile.topics.connections(),
    )
