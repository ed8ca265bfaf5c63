"""Experiments on commitment, each run on the real engine. Every result is plain JSON data."""

from musher.lab.agents.corridor import corridor, corridor_table
from musher.lab.agents.lessons import lessons, side_effects
from musher.lab.agents.nell import judging, little_nell, scripted_judge
from musher.lab.agents.tileworld import plot_reconsideration, reconsideration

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
