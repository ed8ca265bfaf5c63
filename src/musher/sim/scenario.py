"""The scenario format: a site, what the robot is not told about it, and a script."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from musher.base.files.documents import Documents, InputError, suggestion
from musher.base.files.schema import Format, Name, NotNegative, Number, Positive, Schema, located, validate
from musher.base.files.yaml_file import YamlFile
from musher.base.messages.simulation import Box
from musher.base.messages.world import Pose2D
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings, is_plugin_file
from musher.graph import RESTARTED_NODES
from musher.sim.realism.schema import Sensors, SensorsOrPreset
from musher.sim.traffic import Traffic
from musher.site.calendar import moment_of, time_zone_named
from musher.site.keepout import Keepout
from musher.site.site_file import SAFETY_KEYS, load_site

MAX_ITEMS = 2000
MAX_SEED = 99_999
DEFAULT_CLOCK = "2027-01-04T12:00:00+00:00"  # a Monday, and the same in every run
_RESERVED = ("self", "percept", "model", "site", "operator", "fleet", "sim", "logs", "setup")
# Faults in which a sensor goes on under fresh stamps, each with the keys that it takes.
LIES = {
    "pose_frozen": (),
    "position_frozen": (),
    "pose_late": ("delay",),
    "pose_scaled": ("scale",),
    "pose_no_quaternion": (),
    "odom_frozen": (),
    "odom_scaled": ("scale",),
    "odom_no_quaternion": (),
    "twist_zero": (),
    "twist_scaled": ("scale",),
    "twist_wrong_frame": (),
    "scan_zeros": (),
    "scan_frozen": (),
}
FAULT_KEYS = {
    "scan_dropout": (),
    "scan_nan": (),
    "odom_dropout": (),
    "estop": (),
    "pose_jump": ("dx", "dy"),
    "kill": ("node",),
    "rogue": ("linear", "angular"),
    "link": ("loss",),
    "no_fix": (),
    "no_charge": (),
    **LIES,
}
POSE_FAULTS = [name for name in FAULT_KEYS if name.startswith(("pose_", "position_"))]
MAX_ROBOTS, MAX_CARS = 32, 500


class Start(Schema):
    """A pose on the site."""

    x: Number = 0.0
    y: Number = 0.0
    yaw: Number = 0.0


class Battery(Schema):
    """The simulated battery."""

    charge: Annotated[NotNegative, Field(le=100)] = 100.0
    range: Positive = 10_000.0
    recharge: Positive = 60.0
    standby: Positive = math.inf  # the seconds that a full charge lasts at rest


class Receiver(Schema):
    """The simulated GNSS receiver."""

    accuracy: Positive = 0.02  # a standard deviation, which it states truly
    rate: Annotated[Positive, Field(ge=1, le=20)] = 5.0


class Obstacle(Schema):
    """A box that the robot knows of only by its lidar."""

    x: Number
    y: Number
    length: Positive
    width: Positive
    yaw: Number = 0.0
    height: Positive = math.inf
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


def robot_name(name: str) -> str:
    """Raises a ValueError for a name that cannot be a robot's."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or name in _RESERVED:
        rule = (
            f"start with a small letter, go on with a to z, digits and single _, and be none of {', '.join(_RESERVED)}"
        )
        raise ValueError(f"'{name[:40]}' becomes a namespace and an agent's name, so it must {rule}")
    return name


class ScriptStep(Schema):
    """Words, a goal or a fault."""

    at: NotNegative | None = None
    say: str | None = None
    goal: str | None = None
    order: Literal["first", "after"] | None = None
    fault: str | None = None
    lasts: Positive | None = Field(None, alias="for")
    linear: Number | None = None
    angular: Number | None = None
    dx: Number | None = None
    dy: Number | None = None
    node: str | None = None
    loss: Annotated[NotNegative, Field(le=1)] | None = None
    scale: Annotated[Number, Field(ge=-10, le=10)] = 0.5
    delay: Annotated[Positive, Field(le=10)] = 1.0

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if [self.say, self.goal, self.fault].count(None) != 2:
            raise ValueError("a step has exactly one of say, goal and fault")
        if self.fault == "kill" and self.node not in RESTARTED_NODES:
            raise located("node", f"kill needs a node; {suggestion(self.node or '', RESTARTED_NODES)}")
        if self.fault is not None and self.fault not in FAULT_KEYS:
            raise located("fault", f"unknown fault '{self.fault}'; {suggestion(self.fault, FAULT_KEYS)}")
        allowed = {"at", "say", "goal", "fault", *(("lasts", *FAULT_KEYS[self.fault]) if self.fault else ())}
        if self.order and self.goal is None:
            raise located("order", 'order is for a goal; in words, say "after that, ..." or "... first"')
        for key in sorted(self.model_fields_set - allowed - {"order"}):
            key = "for" if key == "lasts" else key
            raise located(key, f"'{key}' has no meaning for {self.fault or 'a say or goal step'}")
        return self

    @property
    def size(self) -> float:
        """A lie's scale or delay, if it has one."""
        keys = LIES.get(self.fault or "")
        return float(getattr(self, keys[0])) if keys else 0.0


Script = Annotated[tuple[ScriptStep, ...], Field(max_length=MAX_ITEMS)]


class Member(Schema):
    """One of several robots. What it leaves out, the scenario gives."""

    name: Annotated[Name, AfterValidator(robot_name)]
    start: Start
    script: Script = ()
    robot: str = ""
    agent: str = ""


class Scenario(Schema):
    """A scenario file. Read one with `load_scenario`."""

    format: Format = 1
    world: str = "yard"
    robot: str = "husky_a200"
    agent: str = "navigator"
    gates: str = "default"
    navigator: Literal["layers", "nav2"] = "layers"
    architecture: Literal["touring", "interrap"] = "touring"
    plugins: tuple[str, ...] = ()
    learning: str = ""
    things: dict[Name, Start] = {}  # noqa: RUF012 - pydantic copies defaults
    start: Start = Field(default_factory=Start)
    battery: Battery = Field(default_factory=Battery)
    sensors: SensorsOrPreset = Field(default_factory=Sensors)
    localiser: Literal["given", "scan_matcher", "gnss", "outside"] = "given"
    gnss: Receiver = Field(default_factory=Receiver)
    site: object  # checked by the site's own loader
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=MAX_ITEMS)] = ()
    traffic: Annotated[tuple[Traffic, ...], Field(max_length=MAX_CARS)] = ()
    script: Script = ()
    clock: str = DEFAULT_CLOCK
    time_zone: str = ""
    timeout: Positive = 300.0
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    robots: Annotated[tuple[Member, ...], Field(max_length=MAX_ROBOTS)] = ()

    @field_validator("clock", "time_zone")
    @classmethod
    def _can_be_read(cls, text: str, info: ValidationInfo) -> str:
        {"clock": moment_of, "time_zone": time_zone_named}[str(info.field_name)](text)
        return text

    @model_validator(mode="after")
    def _names_each_car_once(self) -> Self:
        cars, robots = [car.name for car in self.traffic], [each.name for each in self.robots]
        if repeated := [name for name, count in Counter(cars).items() if count > 1]:
            raise located("traffic", f"two cars are named '{repeated[0]}'")
        if repeated := [name for name in robots if [*cars, *robots].count(name) > 1]:
            raise located("robots", f"two robots or cars are named '{repeated[0]}'")
        return self

    @model_validator(mode="after")
    def _is_of_one_robot_or_several(self) -> Self:
        for key in ("script", "start"):
            if self.robots and key in self.model_fields_set:
                raise located(key, f"with `robots`, each robot has its own {key}")
        if any(step.fault == "link" for step in self.script):
            raise located("script", "the fault `link` is of the radio between `robots`, and this scenario lists none")
        return self

    @model_validator(mode="after")
    def _can_play_its_faults(self) -> Self:
        steps = [*self.script, *(step for member in self.robots for step in member.script)]
        for step in steps:
            if step.fault in POSE_FAULTS and self.localiser != "given":
                raise located("localiser", f"the fault `{step.fault}` is of a pose that is given, not of a localiser's")
            if step.fault == "no_fix" and self.localiser != "gnss":
                raise located("script", "the fault `no_fix` needs `localiser: gnss`")
        return self

    @model_validator(mode="after")
    def _arranges_only_its_own_layers(self) -> Self:
        if self.navigator == "nav2" and "architecture" in self.model_fields_set:
            raise located("architecture", "an architecture arranges Musher's own layers, and the navigator is nav2")
        return self

    def seen_by(self, name: str) -> Self:
        """With the start, the script, the profile and the agent of one of its robots."""
        own = next(each for each in self.robots if each.name == name)
        return self.model_copy(update={key: getattr(own, key) for key in ("start", "script", "robot", "agent")})

    @property
    def start_pose(self) -> Pose2D:
        return Pose2D(self.start.x, self.start.y, math.remainder(self.start.yaw, math.tau))

    def settings(self, given: Settings) -> Settings:
        """Adds to the given settings those that the scenario decides."""
        cooperates = self.robots and "architecture" not in self.model_fields_set
        architecture = given.architecture or ("interrap" if cooperates else self.architecture)
        return replace(
            given,
            navigator=self.navigator,
            architecture=architecture,
            fleet=",".join(each.name for each in self.robots),
            seed=given.seed or self.seed,
            learning=given.learning or {"true": "on", "false": "off"}.get(self.learning, self.learning),
            plugins="\n".join(self.plugins),
            site=given.scenario,
            robot=self.robot,
            agent=self.agent,
            gates=self.gates,
            clock=self.clock,
            time_zone=self.time_zone,
            camera=given.camera or "camera" in load_robot(self.robot, Documents()).topics,
            gnss=self.localiser == "gnss",
            match_scans=self.localiser in ("scan_matcher", "outside"),
            outside_localiser=self.localiser == "outside",
        )


CheckedRobots = list[tuple[Settings, Scenario]]


def _is_a_site(file: YamlFile) -> bool:
    keys = set(file.data) if isinstance(file.data, dict) else set()
    return bool(keys & {"places", *SAFETY_KEYS}) and not keys & (set(Scenario.model_fields) - {"format"})


def _on_its_own(site: str, documents: Documents) -> Scenario:
    """A site file as a scenario with no script. The robot starts at the place `start`, or `dock`, or else at (0, 0)."""
    loaded = load_site(site, documents)
    places = {place.name.casefold(): place for place in loaded.places}
    place = places.get("start") or places.get("dock")
    keepout = Keepout(loaded)
    if not place and any(keepout.covering(x, y) for x in (-0.2, 0, 0.2) for y in (-0.2, 0, 0.2)):
        raise InputError("a robot cannot start at (0, 0) here; add a place called start, as with `musher edit`", site)
    start = {"x": place.x, "y": place.y, "yaw": place.yaw} if place else {}
    return Scenario.model_validate({"site": site, "start": start})


def load_scenario(name: str, documents: Documents, robot: str = "") -> Scenario:
    """Reads a scenario, with the files that it names resolved. Given one of its `robots`, it is that one's."""
    scenario = documents.kept((load_scenario, name), partial(_resolved_scenario, name))
    return scenario.seen_by(robot) if robot else scenario


def _resolved_scenario(name: str, documents: Documents) -> Scenario:
    file = YamlFile(name, documents)
    scenario = _on_its_own(name, documents) if _is_a_site(file) else validate(Scenario, file)
    resolved = {}
    for key, kind in (("world", "worlds"), ("robot", "robots"), ("agent", "agents"), ("gates", "gates")):
        try:
            resolved[key] = documents.locate(getattr(scenario, key), kind, beside=name)
        except InputError as error:
            file.fail((key,), f"{key}: {error.cause}")
    plugins = []
    for index, plugin in enumerate(scenario.plugins):
        try:
            plugins.append(documents.locate(plugin, "plugins", beside=name) if is_plugin_file(plugin) else plugin)
        except InputError as error:
            file.fail(("plugins", index), f"plugins: {error.cause}")
    members = []
    for index, member in enumerate(scenario.robots):
        own = {key: resolved[key] for key in ("robot", "agent")}
        for key in (key for key in own if getattr(member, key)):
            try:
                own[key] = documents.locate(getattr(member, key), f"{key}s", beside=name)
            except InputError as error:
                file.fail(("robots", index, key), f"{key}: {error.cause}")
        members.append(member.model_copy(update=own))
    return scenario.model_copy(update=resolved | {"plugins": tuple(plugins), "robots": tuple(members)})
