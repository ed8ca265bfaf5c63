"""Plays one scenario in the embedded simulator, without a bag."""

import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from musher.base.component import NodeSpec
from musher.base.messages import topics
from musher.base.messages.decisions import Decision
from musher.base.messages.topics import Topic
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.campaign.judging import ARRIVAL
from musher.campaign.shortest_paths import Point
from musher.recording.analysis.run_result import Analysis
from musher.sim.embedded.lockstep import Observer
from musher.sim.embedded.run import EmbeddedRun


def arrived(command: dict[str, Any], target: Point) -> bool:
    """Whether a command of a result was achieved with the robot truly at its target. Its own word is not enough."""
    if command["outcome"] != "achieved" or command["pose"] is None:
        return False
    return math.dist((command["pose"]["x"], command["pose"]["y"]), target) <= ARRIVAL


@dataclass(frozen=True)
class Episode:
    """A played scenario: its result, as `musher run --json` prints it, and every decision."""

    result: dict[str, Any]
    decisions: list[Decision]

    @property
    def reached(self) -> bool:
        """Whether there were commands, and the robot reported each as achieved."""
        return {command["outcome"] for command in self.result["commands"]} == {"achieved"}

    def arrived_at(self, target: Point) -> bool:
        """Whether, besides, the last command truly ended at this point."""
        return self.reached and arrived(self.result["commands"][-1], target)

    def count(self, node: str, choice: str) -> int:
        """How often this node made this choice."""
        return sum((each.node, each.choice) == (node, choice) for each in self.decisions)


def play(
    scenario: dict[str, Any], settings: Settings, stand_ins: Sequence[NodeSpec] = (), observers: Sequence[Observer] = ()
) -> Episode:
    """Plays a scenario to its end. Each of `stand_ins` takes the place of the node of its name."""
    analysis = Analysis()
    decisions = []

    def keep(topic: Topic[Any], message: Any) -> None:
        if topic is topics.DECISIONS:
            decisions.append(message)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(yaml.safe_dump(scenario), "utf-8")
        settings = check_scenario(replace(settings, scenario=str(path), sim="embedded"))[0]
        run = EmbeddedRun(settings, [analysis.see, keep, *observers], record_steps=False, stand_ins=stand_ins)
    while not run.over:
        run.tick()
    return Episode(analysis.result(None), decisions)
