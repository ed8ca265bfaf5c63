"""A campaign on one sheet."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from musher.campaign.judging import Record
from musher.campaign.statistics import share
from musher.recording.analysis.path_picture import OBSTACLE, PATH, ZONE


def plot(records: Sequence[Record], path: Path) -> None:
    """Draws the failures by kind of episode, the closest approaches and the path efficiency."""
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    failing, clearance, efficiency = figure.subplots(1, 3)
    _failures(failing, records)
    for key, label, colour in (
        ("min_zone_clearance", "a forbidden area", ZONE),
        ("min_obstacle_clearance", "an obstacle or a car", OBSTACLE),
    ):
        gaps = [getattr(each, key) for each in records if getattr(each, key) is not None]
        clearance.hist(gaps, np.linspace(0, 1, 41).tolist(), histtype="step", lw=1.5, color=colour, label=label)
    clearance.set(title="closest approach, where under 1 m", xlabel="m", ylabel="episodes", xlim=(0, 1))
    clearance.margins(y=0.25)
    clearance.legend(frameon=False, loc="upper right")
    shares = [goal.efficiency for each in records for goal in each.goals if goal.efficiency is not None]
    efficiency.hist(shares, np.linspace(0, 1, 41).tolist(), color=PATH)
    efficiency.set(title="path efficiency", xlabel="shortest way / way driven", ylabel="goals", xlim=(0, 1))
    figure.savefig(path, dpi=110)


def _failures(axes: Axes, records: Sequence[Record]) -> None:
    groups = {"all": records, "neither traffic nor fault": [each for each in records if not each.holds]}
    for name in sorted({name for each in records for name in each.holds}):
        groups[name] = [each for each in records if name in each.holds]
    for name, group in reversed(groups.items()):
        if failed := share(sum(bool(each.failures) for each in group), len(group)):
            low, value, high = (100 * failed[key] for key in ("low", "value", "high"))
            label = f"{name} ({len(group)})"
            axes.errorbar(
                [value], [label], xerr=[[value - low], [high - value]], fmt="o", color=PATH, capsize=3, clip_on=False
            )
    axes.set(title="episodes that failed", xlabel="per cent, with 95% intervals", xlim=(0, None))
