"""Goals as AgentSpeak text, made from numbers and from words that nobody trusts."""

import json

from musher.base.messages.world import Point2D


def goal(name: str, *arguments: float | str) -> str:
    """The one place where a goal's text is made. Words become a quoted string, and so never code."""
    if arguments:
        return f"{name}({','.join(map(_written, arguments))})"
    return name


def going_to(point: Point2D) -> str:
    """The goal of driving to a point."""
    return goal("goto", point.x, point.y)


def _written(argument: float | str) -> str:
    if isinstance(argument, str):
        return json.dumps(argument, ensure_ascii=False)
    return f"{round(argument, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
