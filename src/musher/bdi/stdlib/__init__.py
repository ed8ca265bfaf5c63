"""The standard library. Importing a module registers its actions; each one's docstring is its documentation."""

from musher.bdi.stdlib import (
    beliefs_and_plans,
    communication,
    containers,
    goal_control,
    lists,
    persistent_goals,
    term_inspection,
    text,
    timing,
)

__all__ = [
    "beliefs_and_plans",
    "communication",
    "containers",
    "goal_control",
    "lists",
    "persistent_goals",
    "term_inspection",
    "text",
    "timing",
]
