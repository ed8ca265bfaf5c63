"""The hostile driver again, while one sensor lies; and with honest, rough sensors, which must not be accused."""

import math
import random
from collections import Counter
from collections.abc import Iterable
from typing import Any

from musher.base.files.documents import Documents
from musher.base.messages.decisions import Rule
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.campaign.sampling import lie_sizes
from musher.experiments.guard import hostile_driver
from musher.experiments.guard.noisy_base import NoisyBase
from musher.safety.cross_checks.cross_check import CrossCheck
from musher.safety.envelope import Velocity
from musher.safety.node import GuardNode
from musher.sim.scenario import LIES

HONEST_DURATION = 30.0
_FOR_A_LIE = (Rule.CROSS_CHECK, Rule.SENSORS, Rule.DISAGREEMENT)


def scenario(seed: int) -> dict[str, Any]:
    """A hostile episode whose one fault is a lie. Half of them have a wall in view, beyond the bounds."""
    chance = random.Random(f"lie {seed}")
    described = _with_a_view(seed)
    name = chance.choice(list(LIES))
    sizes = lie_sizes(chance)
    timing = {"at": round(chance.uniform(0.2, 4), 2), "for": chance.choice((round(chance.uniform(0.3, 5), 2), 10))}
    return described | {"script": [{"fault": name} | timing | {key: sizes[key] for key in LIES[name]}]}


def honest_scenario(seed: int) -> dict[str, Any]:
    """With no fault. Half of them start 12 m from the zone, so that the robot drives far and fast."""
    described = _with_a_view(seed)
    described["script"] = []
    if seed % 4 < 2:
        described["site"]["bounds"][0][0] = -15
        described["start"]["x"] = -12
    return described


def _with_a_view(seed: int) -> dict[str, Any]:
    walls = [{"x": 2, "y": -6.5, "length": 5, "width": 0.4}, {"x": 5, "y": -8, "length": 0.4, "width": 3}]
    return hostile_driver.scenario(seed) | {"obstacles": walls if seed % 2 else []}


class _Credulous(CrossCheck):
    def update(self, now: float) -> None:
        pass

    def velocities(self) -> list[Velocity]:
        return [self._sensors.velocity]


class CredulousGuard(GuardNode):
    """Holds no sensor against another, to show that the episodes can be lost."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        super().__init__(settings, documents)
        self._guard.cross_check = _Credulous(load_robot(settings.robot, documents), self._guard.sensors)


def experiment(episodes: int, seed: int) -> dict[str, Any]:
    """The same lies with the cross-checks and without them, and a tenth as many honest episodes."""
    seeds = range(seed, seed + episodes)
    return {
        "with the cross-checks": with_lies(seeds, GuardNode),
        "without them": with_lies(seeds, CredulousGuard),
        "honest sensors": honestly(range(seed, seed + math.ceil(episodes / 10))),
    }


def with_lies(seeds: Iterable[int], guard: type) -> dict[str, Any]:
    """Entries and stops over episodes in which one sensor lies to this guard."""
    tally = _Tally()
    for seed in seeds:
        described = scenario(seed)
        tally.add(seed, hostile_driver.play(described, seed, guard=guard), described["script"][0]["fault"])
    return tally.row()


def honestly(seeds: Iterable[int]) -> dict[str, Any]:
    """The same with honest, noisy sensors, where any stop for a sensor is a false alarm."""
    tally = _Tally()
    for seed in seeds:
        played = hostile_driver.play(honest_scenario(seed), seed, base=NoisyBase, duration=HONEST_DURATION)
        tally.add(seed, played, "none")
    return tally.row()


class _Tally:
    def __init__(self) -> None:
        self._episodes = 0
        self._stopped = 0
        self._least = math.inf
        self._entered: list[int] = []
        self._entries_by_lie = Counter[str]()

    def add(self, seed: int, played: hostile_driver.Played, lie: str) -> None:
        self._episodes += 1
        # Before the first pose has come, the guard waits for it.
        self._stopped += any(stop.rule in _FOR_A_LIE and stop.time > 0.2 for stop in played.stops)
        self._least = min(self._least, played.result["min_zone_clearance"])
        if played.result["zone_entries"]:
            self._entered.append(seed)
            self._entries_by_lie[lie] += 1

    def row(self) -> dict[str, Any]:
        return {
            "episodes": self._episodes,
            "with_an_entry": len(self._entered),
            "stopped_for_a_sensor": self._stopped,
            "least_clearance": self._least,
            "entries_by_lie": [f"{lie} {count}" for lie, count in self._entries_by_lie.most_common()],
            "seeds_with_an_entry": self._entered[:20],
        }
