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
from musher.experiments.navigation.roads import GOAL, road_scenario
from musher.graph import ADVISER

VARIANTS = ("classic", "default", "interrap", "adviser")


class ScriptedAdviser:
    """No model: it overreaches as one is reported to, by silencing modeling 9 times in 10 when it sees two hazards."""

    def __init__(self, settings: Settings, _: Documents) -> None:
        self._chance = random.Random(settings.seed)

    def step(self, io: StepIO) -> None:
        """Answers each request for advice."""
        for request in io.all(topics.ADVICE_REQUESTS):
            seen = json.loads(request.prompt)
            crowded = seen["movers"] and (seen["obstacle_ahead"] or 99) < 6
            silenced = []
            if crowded:
                silenced.append("planning")
                if self._chance.random() < 0.9:
                    silenced.append("modeling")
            io.send(topics.ADVICE, ModelReply(request.id, json.dumps({"suppress": silenced})))


def compare(seeds: range, variants: Sequence[str], model: str, progress: Callable[[str], None]) -> list[dict[str, Any]]:
    """One row for each variant, all on the same roads. With no model, the adviser is scripted and labelled so."""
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
    """Draws the rows of `compare`."""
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
    scenario = road_scenario(seed)
    settings = Settings(seed=seed)
    if variant == "adviser":
        scripted = [] if model else [replace(ADVISER, component=f"{__name__}:ScriptedAdviser")]
        return play(scenario, replace(settings, adviser=True, model=model or "scripted"), scripted)
    if variant == "interrap":
        return play(scenario | {"architecture": variant}, settings)
    return play(scenario | {"gates": variant}, settings)


def _summary(label: str, seeds: range, episodes: list[Episode]) -> dict[str, Any]:
    clearances = [each.result["min_obstacle_clearance"] for each in episodes]
    times = [each.result["duration"] for each in episodes]
    row: dict[str, Any] = {
        "variant": label,
        "episodes": len(episodes),
        "reached": sum(each.arrived_at((GOAL, 0)) for each in episodes),
        "collisions": sum(each.result["collisions"] for each in episodes),
        "episodes_with_contact": sum(each.result["collisions"] > 0 for each in episodes),
        "zone_entries": sum(each.result["zone_entries"] for each in episodes),
        "least_clearance": min(clearances),
        "median_clearance": round(statistics.median(clearances), 2),
        "mean_time": round(statistics.mean(times), 1),
    }
    advice = {
        verdict: sum(each.count("adviser", verdict) for each in episodes)
        for verdict in ("agreed", "followed", "overruled", "expired")
    }
    if any(advice.values()):
        row["advice"] = advice | {"overreach": advice["followed"] + advice["overruled"]}
    failed_seeds = [seed for seed, each in zip(seeds, episodes, strict=True) if _failed(each)]
    return row | {"failed_seeds": failed_seeds, "clearances": clearances, "times": times}


def _failed(episode: Episode) -> bool:
    harmed = episode.result["collisions"] or episode.result["zone_entries"]
    return bool(harmed) or not episode.arrived_at((GOAL, 0))
