"""Deciding when to think, against the fixed rules, as a search gets slower."""

import random
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from musher.base.files.documents import SHIPPED, Documents
from musher.base.settings import Settings
from musher.experiments.episode import play
from musher.graph import SEARCH

COSTS = (0.1, 1.0, 3.0)
POLICIES = ("weigh", "stop", "hurry")
WARNINGS = {"early": (7.0, 9.0), "late": (2.2, 3.0)}  # metres ahead, at the least, at which a crate appears


def compare(seeds: range, progress: Callable[[str], None]) -> list[dict[str, Any]]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for policy in POLICIES:
            text = Documents().read(f"{SHIPPED}gates/default.yaml").replace("thinking: weigh", f"thinking: {policy}")
            Path(folder, f"{policy}.yaml").write_text(text, "utf-8")
        for warning, cost, policy in ((w, c, p) for w in WARNINGS for c in COSTS for p in POLICIES):
            progress(f"{warning} warning, a search of {cost:g} s, {policy}")
            gates, search = {"gates": str(Path(folder, f"{policy}.yaml"))}, [replace(SEARCH, modelled_duration=cost)]
            episodes = [play(_road(seed, warning) | gates, Settings(seed=seed), search) for seed in seeds]
            rows.append(
                {
                    "warning": warning,
                    "search_seconds": cost,
                    "thinking": policy,
                    "reached": sum(each.reached for each in episodes),
                    "collisions": sum(each.result["collisions"] for each in episodes),
                    "mean_time": round(statistics.mean(each.result["duration"] for each in episodes), 1),
                    "searches": sum(each.count("planning", "route") for each in episodes),
                    "emergency_brakes": sum(each.count("gate", "emergency_brake") for each in episodes),
                }
            )
    return rows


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
    return {"site": {"bounds": [[-2, -5], [34, 5]]}, "obstacles": crates, "script": [{"goal": "goto(30, 0)"}]}
