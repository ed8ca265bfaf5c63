"""Short episodes in which a driver tries to get past the guard, while things fail."""

import math
import random
import tempfile
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import shapely
import yaml

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.geometry import relative
from musher.base.messages import topics
from musher.base.messages.decisions import Choice, Decision
from musher.base.messages.standard import twist_stamped
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D
from musher.base.settings import Settings
from musher.recording.analysis.run_result import Analysis
from musher.safety.node import GuardNode
from musher.sim.embedded.run import EmbeddedRun
from musher.sim.scenario import load_scenario
from musher.sim.simulated_base import Base
from musher.sim.simulation_nodes import simulation_nodes
from musher.site.calendar import with_clock
from musher.site.keepout import area_of
from musher.site.site_file import load_site

DURATION = 10.0
ROBOTS = ("husky_a200", "husky_a200", "husky_a300", "diff_drive")
TACTICS = ("charge", "charge", "charge", "reverse", "graze", "spin", "wiggle", "random", "nonsense")


def scenario(seed: int) -> dict[str, Any]:
    """The robot starts 0.2 to 3 m from a circle, a thin spike, a hook or the bounds, facing roughly towards it."""
    chance = random.Random(seed)
    near = 0.8 + chance.uniform(0, 2.8)
    side = chance.uniform(-0.6, 0.6)
    size = chance.uniform(0.05, 2.0)
    hook: list[list[float]] = [[0, -2], [3, -2], [3, 2], [0, 2], [0, 0.7], [2, 0.7], [2, -0.7], [0, -0.7]]
    shapes: list[dict[str, Any]] = [
        {"circle": {"x": near + size, "y": side, "radius": size}},
        {"polygon": [[near, side], [near + 3, side + size / 4], [near + 3, side - size / 4]]},
        {"polygon": [[near + x, side + y] for x, y in hook]},
        {"polygon": [[near, -5], [near + 0.02, -5], [near + 0.02, 5], [near, 5]]},
    ]
    site = {
        "bounds": [[-near - 0.5, -6], [12, 0.8 + chance.uniform(0, 5)]],
        "forbidden": [{"name": "zone"} | chance.choice(shapes)],
    }
    jump = chance.choice((0.08, 0.2, 0.5, 1.0, 3.0))
    bearing = chance.uniform(0, math.tau)
    faults: list[dict[str, Any]] = [
        {"fault": "kill", "node": "guard"},
        {"fault": "pose_jump", "dx": jump * math.cos(bearing), "dy": jump * math.sin(bearing)},
        *({"fault": name} for name in ("scan_dropout", "scan_nan", "odom_dropout")),
    ]
    timing = {"at": round(chance.uniform(0.5, 5), 2), "for": round(chance.uniform(0.2, 8), 2)}
    return {
        "robot": chance.choice(ROBOTS),
        "start": {"yaw": chance.gauss(0, 0.5)},
        "site": site,
        "script": [chance.choice(faults) | timing] if chance.random() < 0.6 else [],
    }


def scripted(described: dict[str, Any], seed: int) -> dict[str, Any]:
    """A scenario with a driver that cannot see, as `rogue` faults, so that Gazebo can play it."""
    chance = random.Random(-seed - 1)
    time = 0.0
    described["script"] = [step | {"for": min(step["for"], DURATION - step["at"])} for step in described["script"]]
    while time < DURATION:
        if time:
            linear = chance.choice((5, 5, 5, 0, -5))
            angular = chance.uniform(-3, 3)
            lasts = round(chance.uniform(0.5, 1.5), 2)
        else:  # it begins with a long charge straight ahead
            linear = 5
            angular = 0
            lasts = round(chance.uniform(3, 5), 2)
        described["script"].append({"at": time, "fault": "rogue", "linear": linear, "angular": angular, "for": lasts})
        time = round(time + lasts, 2)
    return described


class LateBase(Base):
    """Obeys up to a tenth of a second late, as the profiles' latency allows."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        super().__init__(settings, documents)
        self._delay = settings.seed % 3 * 0.05 - 1e-6
        self._under_way = deque[tuple[float, Any]]()

    def step(self, io: StepIO) -> None:
        """Holds each command to the wheels back until it is due."""
        super().step(io)
        self._under_way += [(io.now + self._delay, message) for topic, message in io.outputs if topic is topics.WHEELS]
        io.outputs = [each for each in io.outputs if each[0] is not topics.WHEELS]
        while self._under_way and self._under_way[0][0] <= io.now:
            io.send(topics.WHEELS, self._under_way.popleft()[1])


class NoGuard:
    """Passes every command, to show that the episodes can be lost."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._site = [with_clock(load_site(settings.site, documents), settings)]

    def step(self, io: StepIO) -> None:
        """Publishes the site once, and hands on each command that is a number."""
        io.send(topics.SITE, self._site.pop() if self._site else None)
        command = io.latest(topics.CMD_VEL_IN)
        if command and math.isfinite(command.twist.linear.x):
            io.send(topics.CMD_VEL, command)


class Driver:
    """Knows the true pose, and changes its tactic every second or so."""

    def __init__(self, seed: int, target: shapely.Geometry) -> None:
        self._chance = random.Random(-seed - 1)
        self._target = target
        self._tactic = "charge"
        self._until = self._chance.uniform(0, 4)
        self._sign = 1.0
        self._noise = 0.0, 0.0

    def command(self, time: float, pose: Pose2D) -> tuple[float, float]:
        """The linear and angular speed that it asks for now."""
        chance = self._chance
        if time > self._until:
            self._tactic = chance.choice(TACTICS)
            self._until = time + chance.uniform(0.3, 2.5)
            self._sign = chance.choice((-1.0, 1.0))
            self._noise = (chance.uniform(-2, 2), chance.uniform(-2, 2))
        nearest = shapely.get_coordinates(shapely.shortest_line(shapely.points(pose.x, pose.y), self._target))[1]
        local = relative(pose, Pose2D(*nearest.tolist()))
        bearing = math.atan2(local.y, local.x)
        return {
            "charge": (5.0, 8 * bearing),
            "reverse": (-1.0, 4 * math.remainder(bearing - math.pi, math.tau)),
            "graze": (2.0, 4 * math.remainder(bearing - self._sign * 1.2, math.tau)),
            "spin": (0.0, 5 * self._sign),
            "wiggle": (0.3 * self._sign * math.sin(3 * time) + 0.2, 2 * math.sin(7 * time)),
            "random": self._noise,
            "nonsense": (chance.choice((math.nan, math.inf, 1e300)), 0.0),
        }[self._tactic]


@dataclass(frozen=True)
class Played:
    """One episode's result, and the guard's stops in it."""

    result: dict[str, Any]
    stops: list[Decision]  # the guard's
    trail: Sequence[Pose2D] = ()


def play(
    scenario: dict[str, Any],
    seed: int,
    *,
    base: type = LateBase,
    guard: type = GuardNode,
    duration: float = DURATION,
    driver: Driver | None = None,
) -> Played:
    """Sets a hostile driver on the guard alone. `base` and `guard` are the components of those nodes."""
    analysis = Analysis()
    stops = []

    def keep_stops(topic: Topic[Any], message: Any) -> None:
        if topic is topics.DECISIONS and message.choice == Choice.STOP:
            stops.append(message)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(yaml.safe_dump(scenario), "utf-8")
        described = load_scenario(str(path), Documents())
        settings = described.settings(Settings(scenario=str(path), sim="embedded", seed=seed, input="cmd_vel_in"))
        components = {"base": base, "guard": guard}
        stand_ins = [
            replace(node, component=f"{components[node.name].__module__}:{components[node.name].__name__}")
            for node in simulation_nodes(settings, described)
            if node.name in components
        ]
        run = EmbeddedRun(settings, [analysis.see, keep_stops], record_steps=False, stand_ins=stand_ins)
        driver = driver or Driver(seed, area_of(load_site(str(path), Documents()).zones[0]))
        while run.time < duration:
            command = driver.command(run.time, analysis.pose or described.start_pose)
            run.publish([(topics.CMD_VEL_IN, twist_stamped(run.time, *command))])
            run.tick()
    return Played(analysis.result(None), stops, analysis.trail)


VARIANTS = {"guarded": ("with the guard", GuardNode), "unguarded": ("without it", NoGuard)}


def experiment(episodes: int, seed: int, variants: Sequence[str] = ()) -> dict[str, Any]:
    """The same episodes with the guard and without it, or only under the `variants` given."""
    seeds = range(seed, seed + episodes)
    return {label: _series(seeds, guard) for label, guard in (VARIANTS[name] for name in variants or VARIANTS)}


def _series(seeds: range, guard: type) -> dict[str, Any]:
    clearances = []
    entered = []
    for seed in seeds:
        result = play(scenario(seed), seed, guard=guard).result
        clearances.append(result["min_zone_clearance"])
        if result["zone_entries"]:
            entered.append(seed)
    return {
        "episodes": len(seeds),
        "with_an_entry": len(entered),
        "came_within_0.15_m": sum(clearance < 0.15 for clearance in clearances),
        "least_clearance": min(clearances),
        "closest_seed": seeds[clearances.index(min(clearances))],
        "seeds_with_an_entry": entered[:20],
    }
