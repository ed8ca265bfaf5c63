"""Plays one scenario in the embedded simulator, without a bag."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from musher.bags.analysis import Analysis
from musher.messages import topics
from musher.messages.topics import Topic
from musher.messages.trace import Decision
from musher.sim.embedded import EmbeddedRun
from musher.system.checking import check_scenario
from musher.system.component import NodeSpec
from musher.system.settings import Settings


@dataclass(frozen=True)
class Episode:
    result: dict[str, Any]
    decisions: list[Decision]

    @property
    def reached(self) -> bool:
        return all(command["outcome"] == "achieved" for command in self.result["commands"])

    def count(self, node: str, choice: str) -> int:
        return sum((each.node, each.choice) == (node, choice) for each in self.decisions)


def play(scenario: dict[str, Any], settings: Settings, stand_ins: Sequence[NodeSpec] = ()) -> Episode:
    analysis, decisions = Analysis(), []

    def keep(topic: Topic[Any], message: Any) -> None:
        if topic is topics.DECISIONS:
            decisions.append(message)

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "scenario.yaml")).write_text(yaml.safe_dump(scenario), "utf-8")
        settings = check_scenario(replace(settings, scenario=str(path), sim="embedded"))[0]
        run = EmbeddedRun(settings, [analysis.see, keep], record_steps=False, stand_ins=stand_ins)
    while not run.over:
        run.tick()
    return Episode(analysis.result(None), decisions)
