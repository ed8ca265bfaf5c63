"""Plays one scenario in the embedded simulator, without a bag."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from musher.base.component import NodeSpec
from musher.base.messages import topics
from musher.base.messages.topics import Topic
from musher.base.messages.trace import Decision
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.recording.analysis.run_result import Analysis
from musher.sim.embedded.run import EmbeddedRun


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
