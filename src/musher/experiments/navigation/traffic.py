"""Compares classic gates, default gates, INTERRaP and the adviser over the same seeded traffic."""

import json
import random
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.dialogue import ModelReply
from musher.base.settings import Settings
from musher.experiments.episode import Episode, play
from musher.experiments.navigation.roads import road_scenario
from musher.graph import ADVISER

VARIANTS = ("classic", "default", "interrap", "adviser")


class ScriptedAdviser:
    """No model: it overreaches as one is reported to, by silencing modeling 9 times in 10 when it sees two hazards."""

    def __init__(self, settings: Settings, _: Documents) -> None:
        self._chance = random.Random(settings.seed)

    def step(self, io: StepIO) -> None:
        for request in io.all(topics.ADVICE_REQUESTS):
            seen = json.loads(request.prompt)
            crowded = seen["movers"] and (seen["obstacle_ahead"] or 99) < 6
            silenced = ["planning", *(["modeling"] if self._chance.random() < 0.9 else [])] if crowded else []
            io.send(topics.ADVICE, ModelReply(request.id, json.dumps({"suppress": silenced})))


def compare(seeds: range, variants: Sequence[str], model: str, progress: Callable[[str], None]) -> list[dict[str, Any]]:
    rows = []
    for variant in variants:
        episodes: list[Episode] = []
        for seed in seeds:
            progress(f"{variant}: episode {len(episodes) + 1} of {len(seeds)}")
            episodes.append(_episode(variant, seed, model))
        label = f"adviser ({model or 'scripted'})" if variant == "adviser" else variant
        rows.append(_summary(label, seeds, episodes))
    return rows


def plot(rows: Sequence[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(11, 3.8), layout="constrained")
    contacts, clearance, time = figure.subplots(1, 3)
    labels = [row["variant"].replace(" ", "\n") for row in rows]
    contacts.bar_label(contacts.bar(labels, [row["collisions"] for row in rows], color="#c62828"))
    contacts.set(
        title=f"collisions in {rows[0]['episodes']} episodes", ylim=(0, 1 + max(row["collisions"] for row in rows))
    )
    for axes, key, title in ((clearance, "clearances", "least clearance (m)"), (time, "times", "trip time (s)")):
        axes.boxplot([row[key] for row in rows])
        axes.set(title=title, xticklabels=labels, ylim=(0, None))
    figure.savefig(path, dpi=120)


def _episode(variant: str, seed: int, model: str) -> Episode:
    scenario, settings = road_scenario(seed), Settings(seed=seed)
    if variant == "adviser":
        scripted = [] if model else [replace(ADVISER, component=f"{__name__}:ScriptedAdviser")]
        return play(scenario, replace(settings, adviser=True, model=model or "scripted"), scripted)
    return play(scenario | ({"architecture": variant} if variant == "interrap" else {"gates": variant}), settings)


def _summary(label: str, seeds: range, episodes: list[Episode]) -> dict[str, Any]:
    clearances, times = ([each.result[key] for each in episodes] for key in ("min_obstacle_clearance", "duration"))
    advice = {
        verdict: sum(each.count("adviser", verdict) for each in episodes)
        for verdict in ("agreed", "followed", "overruled", "expired")
    }
    harmed = [each.result["collisions"] or each.result["zone_entries"] for each in episodes]
    return {
        "variant": label,
        "episodes": len(episodes),
        "reached": sum(each.reached for each in episodes),
        "collisions": sum(each.result["collisions"] for each in episodes),
        "zone_entries": sum(each.result["zone_entries"] for each in episodes),
        "least_clearance": min(clearances),
        "median_clearance": round(statistics.median(clearances), 2),
        "mean_time": round(statistics.mean(times), 1),
        **(
            {"advice": advice | {"overreach": advice["followed"] + advice["overruled"]}} if any(advice.values()) else {}
        ),
        "failed_seeds": [
            seed for seed, each, harm in zip(seeds, episodes, harmed, strict=True) if harm or not each.reached
        ],
        "clearances": clearances,
        "times": times,
    }
