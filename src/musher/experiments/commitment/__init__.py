"""Experiments on commitment, each run on the real engine. Every result is plain JSON data."""

from musher.experiments.commitment.corridor import corridor, corridor_table
from musher.experiments.commitment.little_nell import judging, little_nell, scripted_judge
from musher.experiments.commitment.persistent_goals import lessons, side_effects
from musher.experiments.commitment.tileworld import plot_reconsideration, reconsideration

__all__ = [
    "corridor",
    "corridor_table",
    "judging",
    "lessons",
    "little_nell",
    "plot_reconsideration",
    "reconsideration",
    "scripted_judge",
    "side_effects",
]
