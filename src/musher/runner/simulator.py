"""What playing a scenario asks of a simulator."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from musher.base.child_processes import Interruption
from musher.recording.analysis.run_result import Analysis
from musher.sim.run_registry import Registration
from musher.sim.scenario import CheckedRobots

Show = Callable[[str], None]


@dataclass(frozen=True)
class RunContext:
    """What a run has, whichever simulator plays it."""

    out: Path
    registration: Registration
    interruption: Interruption
    show: Show  # gets the conversation
    speed: float | None  # the most simulated seconds for each real one


@dataclass(frozen=True)
class Played:
    """Each robot's analysis, and why the run broke off, if it did."""

    analyses: list[Analysis]
    trouble: str = ""


class Simulator(Protocol):
    """Gazebo, or the embedded one."""

    name: str  # as `--sim` gives it

    def describe(self, run_number: int) -> str:
        """Where the run is, to end the sentence "Running it in ..."."""

    def caveat(self, world: str) -> str:
        """What it leaves out of that world, if anything."""

    def play(self, robots: CheckedRobots, context: RunContext) -> Played:
        """Returns when the scenario is over, or the run is interrupted."""
