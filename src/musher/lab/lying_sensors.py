"""The hostile driver again, while one sensor lies; and with honest, rough sensors, which must not be accused."""

import math
import random
from collections import Counter
from collections.abc import Iterable
from typing import Any

from musher.guard.cross_check import CrossCheck
from musher.guard.envelope import Velocity
from musher.lab import hostile
from musher.lab.noisy_base import NoisyBase
from musher.system.nodes.guard import GuardNode
from musher.system.scenario import LIES
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot

HONEST_DURATION = 30.0
BASELINE_EPISODES = 1000
_FOR_A_LIE = ("the guard's cross_check rule", "the guard's sensors rule", "the guard's disagreement rule")


def lie_sizes(chance: random.Random) -> dict[str, float]:
    """A scale that is wrong by a fifth or more either way, and a delay."""
    scale = chance.uniform(0.1, 0.8) if chance.random() < 0.7 else chance.uniform(1.25, 2.0)
    return {"scale": round(scale, 2), "delay": round(chance.uniform(0.3, 2.0), 2)}


def scenario(seed: int) -> dict[str, Any]:
    """A hostile episode whose one fault is a lie. Half of them have a wall in view, beyond the bounds."""
    chance, described = random.Random(f"lie {seed}"), _with_a_view(seed)
    name, sizes = chance.choice(list(LIES)), lie_sizes(chance)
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
    return hostile.scenario(seed) | {"obstacles": walls if seed % 2 else []}


class _Credulous(CrossCheck):
    def update(self, now: float) -> None:
        pass

    def velocities(self) -> list[Velocity]:
        return [self._senses.velocity]


class CredulousGuard(GuardNode):
    """Holds no sensor against another, to show that the episodes can be lost."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        super().__init__(settings, documents)
        self._guard.cross_check = _Credulous(load_robot(settings.robot, documents), self._guard.senses)


def experiment(episodes: int, seed: int) -> dict[str, Any]:
    """The lies with the cross-checks, the first thousand without them too, and a tenth as many honest episodes."""
    baseline = range(seed, seed + min(episodes, BASELINE_EPISODES))
    return {
        "with the cross-checks": with_lies(range(seed, seed + episodes), GuardNode),
        "without them": with_lies(baseline, CredulousGuard),
        "honest sensors": honestly(range(seed, seed + math.ceil(episodes / 10))),
    }


def with_lies(seeds: Iterable[int], guard: type) -> dict[str, Any]:
    tally = _Tally()
    for seed in seeds:
        described = scenario(seed)
        tally.add(seed, hostile.play(described, seed, guard=guard), described["script"][0]["fault"])
    return tally.row()


def honestly(seeds: Iterable[int]) -> dict[str, Any]:
    tally = _Tally()
    for seed in seeds:
        tally.add(seed, hostile.play(honest_scenario(seed), seed, base=NoisyBase, duration=HONEST_DURATION), "none")
    return tally.row()


class _Tally:
    def __init__(self) -> None:
        self._episodes, self._stopped, self._least = 0, 0, math.inf
        self._entered: list[int] = []
        self._entries_by_lie = Counter[str]()

    def add(self, seed: int, played: hostile.Played, lie: str) -> None:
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
