"""The scenario format: a site, what the robot is not told about it, and a script."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from musher.messages.simulation import Box
from musher.messages.world import Pose2D
from musher.system.graph import MORTAL
from musher.system.settings import Settings
from musher.world.documents import Documents, InputError, suggestion
from musher.world.schema import Format, Name, NotNegative, Number, Pair, Positive, Schema, located, validate
from musher.world.yaml_file import YamlFile

MAX_ITEMS = 2000
MAX_SEED = 99_999
FAULT_KEYS = {
    "scan_dropout": (),
    "scan_nan": (),
    "odom_dropout": (),
    "estop": (),
    "pose_jump": ("dx", "dy"),
    "kill": ("node",),
    "rogue": ("linear", "angular"),
}


class Start(Schema):
    x: Number = 0.0
    y: Number = 0.0
    yaw: Number = 0.0


class Battery(Schema):
    charge: Annotated[NotNegative, Field(le=100)] = 100.0
    range: Positive = 10_000.0
    recharge: Positive = 60.0


class Obstacle(Schema):
    x: Number
    y: Number
    length: Positive
    width: Positive
    yaw: Number = 0.0
    appears: NotNegative = Field(0.0, alias="from")
    until: Positive = math.inf

    @model_validator(mode="after")
    def _appears_first(self) -> Self:
        if self.until <= self.appears:
            raise located("until", f"until ({self.until:g}) must be later than from ({self.appears:g})")
        return self

    @property
    def box(self) -> Box:
        return Box(Pose2D(self.x, self.y, self.yaw), self.length, self.width, self.appears, self.until)


class Traffic(Schema):
    name: Name
    length: Positive
    width: Positive
    speed: Positive
    start: NotNegative = 0.0
    path: list[Pair]

    @field_validator("name")
    @classmethod
    def _fits_a_topic(cls, name: str) -> str:
        if not (name.isascii() and name.isidentifier()):
            raise ValueError(f"'{name}' becomes part of a topic, so use only a to z, digits and _, and no digit first")
        return name

    @field_validator("path")
    @classmethod
    def _goes_somewhere(cls, path: list[tuple[float, float]]) -> list[tuple[float, float]]:
        if len(set(path)) < 2:
            raise ValueError("needs at least two different points")
        return [path[0]] + [point for before, point in pairwise(path) if point != before]

    @property
    def parks_at(self) -> float:
        return self.start + sum(math.dist(*stretch) for stretch in pairwise(self.path)) / self.speed

    def at(self, time: float) -> tuple[Pose2D, float]:
        """The car's pose and speed."""
        left = max(time - self.start, 0.0) * self.speed
        for (x, y), (next_x, next_y) in pairwise(self.path):
            length, yaw = math.hypot(next_x - x, next_y - y), math.atan2(next_y - y, next_x - x)
            if left < length:
                return Pose2D(x + left * math.cos(yaw), y + left * math.sin(yaw), yaw), self.speed * (
                    time >= self.start
                )
            left -= length
        return Pose2D(next_x, next_y, yaw), 0.0


class ScriptStep(Schema):
    at: NotNegative | None = None
    say: str | None = None
    goal: str | None = None
    fault: str | None = None
    lasts: Positive | None = Field(None, alias="for")
    linear: Number | None = None
    angular: Number | None = None
    dx: Number | None = None
    dy: Number | None = None
    node: str | None = None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if [self.say, self.goal, self.fault].count(None) != 2:
            raise ValueError("a step has exactly one of say, goal and fault")
        if self.fault == "kill" and self.node not in MORTAL:
            raise located("node", f"kill needs a node; {suggestion(self.node or '', MORTAL)}")
        if self.fault is not None and self.fault not in FAULT_KEYS:
            raise located("fault", f"unknown fault '{self.fault}'; {suggestion(self.fault, FAULT_KEYS)}")
        allowed = {"at", "say", "goal", "fault", *(("lasts", *FAULT_KEYS[self.fault]) if self.fault else ())}
        for key in sorted(self.model_fields_set - allowed):
            key = "for" if key == "lasts" else key
            raise located(key, f"'{key}' has no meaning for {self.fault or 'a say or goal step'}")
        return self


class Scenario(Schema):
    format: Format = 1
    world: str = "yard"
    robot: str = "husky_a200"
    agent: str = "navigator"
    gates: str = "default"
    architecture: Literal["touring", "interrap"] = "touring"
    plugins: tuple[str, ...] = ()
    learning: str = ""
    things: dict[Name, Start] = {}  # noqa: RUF012 - pydantic copies defaults
    start: Start = Field(default_factory=Start)
    battery: Battery = Field(default_factory=Battery)
    site: object  # checked by the site's own loader
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=MAX_ITEMS)] = ()
    traffic: Annotated[tuple[Traffic, ...], Field(max_length=50)] = ()
    script: Annotated[tuple[ScriptStep, ...], Field(max_length=MAX_ITEMS)] = ()
    timeout: Positive = 300.0
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    robots: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _names_each_car_once(self) -> Self:
        names = [car.name for car in self.traffic]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise located("traffic", f"two cars are named '{repeated[0]}'")
        return self

    @property
    def start_pose(self) -> Pose2D:
        return Pose2D(self.start.x, self.start.y, math.remainder(self.start.yaw, math.tau))

    def settings(self, given: Settings) -> Settings:
        """Adds to the given settings those that the scenario decides."""
        architecture = given.architecture or self.architecture
        return replace(
            given,
            architecture=architecture,
            seed=given.seed or self.seed,
            learning=given.learning or {"true": "on", "false": "off"}.get(self.learning, self.learning),
            plugins="\n".join(self.plugins),
            site=given.scenario,
            robot=self.robot,
            agent=self.agent,
            gates=self.gates,
        )


def load_scenario(name: str, documents: Documents) -> Scenario:
    """Reads a scenario, with the files that it names resolved."""
    file = YamlFile(name, documents)
    scenario, resolved = validate(Scenario, file), {}
    for key, kind in (("world", "worlds"), ("robot", "robots"), ("agent", "agents"), ("gates", "gates")):
        try:
            resolved[key] = documents.locate(getattr(scenario, key), kind, beside=name)
        except InputError as error:
            file.fail((key,), f"{key}: {error.cause}")
    plugins = []
    for index, plugin in enumerate(scenario.plugins):
        try:
            plugins.append(documents.locate(plugin, "plugins", beside=name) if plugin.endswith(".py") else plugin)
        except InputError as error:
            file.fail(("plugins", index), f"plugins: {error.cause}")
    return scenario.model_copy(update=resolved | {"plugins": tuple(plugins)})
