"""The tools' structured results. A model reads these, so numbers are rounded and each field is described."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field

from musher.base.messages import world
from musher.client.results import Result, State


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false")
    return value


NUMERIC = BeforeValidator(_no_truth_value)  # pydantic alone takes true for 1
Metres = Annotated[float, Field(allow_inf_nan=False), NUMERIC]


class Point(BaseModel, extra="forbid"):
    """Metres in the map: x is east, and y is north."""

    x: Metres
    y: Metres

    @classmethod
    def of(cls, point: world.Point2D | world.Place) -> Self:
        return cls(x=_rounded(point.x), y=_rounded(point.y))


class Pose(BaseModel):
    """Where the robot is."""

    x: float
    y: float
    yaw: float = Field(description="Radians, counter-clockwise from east")

    @classmethod
    def of(cls, pose: world.Pose2D) -> Self:
        return cls(x=_rounded(pose.x), y=_rounded(pose.y), yaw=_rounded(pose.yaw))


class Ending(BaseModel):
    """How a command ended."""

    outcome: Literal["achieved", "partial", "refused", "failed", "cancelled", "answered", "unclear"]
    reason: str
    pose: Pose
    nearest_allowed: Point | None = Field(None, description="If the site rules a goal out, the nearest point to it")
    pictures: list[Pose] = Field([], description="Where each of the result's images was taken")

    @classmethod
    def of(cls, result: Result, nearest: Point | None = None) -> Self:
        return cls(
            outcome=result.outcome.value,
            reason=result.reason,
            pose=Pose.of(result.pose),
            nearest_allowed=nearest,
            pictures=[Pose.of(picture.pose) for picture in result.pictures],
        )


class Rehearsal(BaseModel):
    """What the site says of a goal."""

    allowed: bool
    reason: str
    nearest_allowed: Point | None = None


class Explanation(BaseModel):
    """The robot's own account, from its record."""

    answer: str
    evidence: list[str]


class Halt(BaseModel):
    """A stop or a pause that is in force."""

    kind: str
    by: str
    reason: str


class Status(BaseModel):
    """The robot now."""

    pose: Pose
    speed: float = Field(description="m/s")
    at_rest: bool
    armed: bool
    estop: bool
    halts: list[Halt] = Field(description="Your next goal lifts only those by you or by musher")
    fault: str = Field(description="Why the sensors cannot be trusted, or empty")
    battery: int | None = Field(description="Per cent")
    working_on: list[str]
    you: str = Field(description="Your name in the robot's record")

    @classmethod
    def of(cls, state: State, you: str) -> Self:
        return cls(
            pose=Pose.of(state.pose),
            speed=_rounded(state.linear),
            at_rest=state.at_rest,
            armed=state.armed,
            estop=state.estop,
            halts=[Halt(kind=halt.kind, by=halt.by, reason=halt.reason) for halt in state.halts],
            fault=state.fault,
            battery=state.battery,
            working_on=list(state.intentions),
            you=you,
        )


class Circle(BaseModel, extra="forbid"):
    """A centre and a radius, in metres."""

    x: Metres
    y: Metres
    radius: Annotated[float, Field(gt=0, allow_inf_nan=False), NUMERIC]


class Zone(BaseModel):
    """A forbidden area."""

    name: str
    circle: Circle | None = None
    polygon: list[Point] | None = None

    @classmethod
    def of(cls, zone: world.Zone) -> Self:
        if zone.radius:
            return cls(name=zone.name, circle=Circle(x=zone.points[0].x, y=zone.points[0].y, radius=zone.radius))
        return cls(name=zone.name, polygon=[Point.of(corner) for corner in zone.points])


class Ground(BaseModel):
    """The site."""

    places: dict[str, Point]
    zones: list[Zone] = Field(description="The forbidden areas. Of very many, those nearest to the robot")
    zones_left_out: int
    rules: str = Field(description="All the site's rules in words, with closing hours, slow zones and one-way aisles")
    bounds: list[Point] = Field(description="The robot stays within these corners. Empty if there are none")


def _rounded(value: float) -> float:
    return round(value, 2) + 0.0
