"""The robot profile format."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from musher.world.documents import Documents
from musher.world.robot import Lidar, Robot
from musher.world.schema import Format, NotNegative, Number, Positive, Schema, located, validate
from musher.world.yaml_file import YamlFile

MAX_STOPPING_TIME = 30.0


class _Lidar(Schema):
    x: Number = 0.0
    y: Number = 0.0
    yaw: Number = 0.0
    height: Positive = 0.45
    field_of_view: Annotated[Positive, Field(le=6.2832)] = 4.7124
    rays: Annotated[int, Field(ge=16, le=4096)] = 541
    range_min: Positive = 0.06
    range_max: Positive = 30.0


class _Robot(Schema):
    format: Format = 1
    length: Positive
    width: Positive
    max_linear: Positive
    max_angular: Positive
    max_reverse: Positive = 0.25
    linear_acceleration: Positive
    angular_acceleration: Positive
    command_timeout: Positive = 0.5
    latency: NotNegative = 0.1
    pose_error: NotNegative = 0.05
    lidar: _Lidar = Field(default_factory=_Lidar)

    @model_validator(mode="after")
    def _can_stop(self) -> Self:
        braking = max(self.max_linear / self.linear_acceleration, self.max_angular / self.angular_acceleration)
        if (time := self.latency + self.command_timeout + braking) > MAX_STOPPING_TIME:
            raise located("linear_acceleration", f"takes {time:g} s to stop; the limit is {MAX_STOPPING_TIME:g} s")
        return self


def load_robot(name: str, documents: Documents) -> Robot:
    profile = validate(_Robot, YamlFile(name, documents))
    return Robot(**profile.model_dump(exclude={"format", "lidar"}), lidar=Lidar(**profile.lidar.model_dump()))
