"""Deciding when to think, against the fixed rules, as a search gets slower."""

import itertools
import random
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from musher.base.files.documents import SHIPPED, Documents
from musher.base.messages.decisions import Choice
from musher.base.settings import Settings
from musher.experiments.episode import Episode, play
from musher.graph import SEARCH

GOAL = (30.0, 0.0)
COSTS = (0.1, 1.0, 3.0)
POLICIES = ("weigh", "stop", "hurry")
WARNINGS = {"early": (7.0, 9.0), "late": (2.2, 3.0)}  # metres ahead, at the least, at which a crate appears


def compare(seeds: range, progress: Callable[[str], None]) -> list[dict[str, Any]]:
    """One row for each warning, search time and policy, all on the same roads."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for warning, cost, policy in itertools.product(WARNINGS, COSTS, POLICIES):
            progress(f"{warning} warning, a search of {cost:g} s, {policy}")
            gates = {"gates": str(write_gates(Path(folder), policy))}
            search = [replace(SEARCH, modelled_duration=cost)]
            episodes = [play(_road(seed, warning) | gates, Settings(seed=seed), search) for seed in seeds]
            rows.append({"warning": warning, "search_seconds": cost, "thinking": policy} | _summary(episodes))
    return rows


def write_gates(folder: Path, policy: str) -> Path:
    """Writes the default gates, with this policy for thinking."""
    gates = yaml.safe_load(Documents().read(f"{SHIPPED}gates/default.yaml"))
    path = folder / f"{policy}.yaml"
    path.write_text(yaml.safe_dump(gates | {"thinking": policy}, sort_keys=False), "utf-8")
    return path


def _summary(episodes: list[Episode]) -> dict[str, Any]:
    return {
        "reached": sum(each.arrived_at(GOAL) for each in episodes),
        "collisions": sum(each.result["collisions"] for each in episodes),
        "mean_time": round(statistics.mean(each.result["duration"] for each in episodes), 1),
        "searches": sum(each.count("planning", Choice.ROUTE) for each in episodes),
        "emergency_brakes": sum(each.count("gate", Choice.EMERGENCY_BRAKE) for each in episodes),
    }


def _road(seed: int, warning: str) -> dict[str, Any]:
    chance = random.Random(seed)
    crates = [
        {
            "x": x,
            "y": chance.uniform(-0.4, 0.4),
            "length": 0.8,
            "width": 0.8,
            "from": x - chance.uniform(*WARNINGS[warning]),
        }
        for x in (11, 21)
    ]
    return {"site": {"bounds": [[-2, -5], [34, 5]]}, "obstacles": crates, "script": [{"goal": f"goto{GOAL}"}]}
