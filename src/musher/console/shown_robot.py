"""One robot of the console: what is known of it, and the way to command it."""

from collections.abc import Mapping
from dataclasses import dataclass

from musher.client.operator import OperatorClient
from musher.console.console_state import ConsoleState


@dataclass(frozen=True)
class ShownRobot:
    """That of a recording has no client."""

    state: ConsoleState
    client: OperatorClient | None = None


ShownRobots = Mapping[str, ShownRobot]  # by name; a robot on its own has none
