"""Musher: the model proposes, the agent decides, the guard has the last word."""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from musher.client.public import *  # noqa: F403

_PUBLIC = (
    "Command",
    "Halt",
    "InvalidArgumentError",
    "Outcome",
    "Picture",
    "Progress",
    "Result",
    "Robot",
    "RobotConnectionError",
    "RobotError",
    "RobotTimeoutError",
    "SimulatedRobot",
    "State",
)


def __getattr__(name: str) -> Any:
    """Imports the Python client on first use, since every node imports this package and none needs the client."""
    if name not in _PUBLIC:
        raise AttributeError(f"module 'musher' has no attribute '{name}'")
    return getattr(importlib.import_module("musher.client.public"), name)


def __dir__() -> list[str]:
    return [*globals(), *_PUBLIC]
