"""Plays a scenario of several robots in the embedded simulator, and measures them by the ground truth."""

import math
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from musher.base.component import NodeSpec
from musher.base.messages import topics
from musher.base.messages.standard import pose_of, velocity_of
from musher.base.messages.topics import Topic
from musher.base.messages.trace import Decision
from musher.base.settings import Settings
from musher.bringup.file_checks import check_robots
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.summary import fleet_result
from musher.sim.embedded.fleet import EmbeddedFleet

NEAR = 3.0  # between centres
STANDING, HELD_FOR = 0.1, 1.5


@dataclass
class FleetEpisode:
    """A conflict is a robot with a goal that stands for HELD_FOR, with another NEAR. So any agent is measured alike."""

    analyses: dict[str, Analysis] = field(default_factory=lambda: defaultdict(Analysis))
    decisions: dict[str, list[Decision]] = field(default_factory=lambda: defaultdict(list))
    conflicts: int = 0
    _standing_since: dict[str, float] = field(default_factory=dict)

    @property
    def result(self) -> dict[str, Any]:
        return fleet_result(self.analyses)

    @property
    def acts(self) -> Counter[str]:
        return Counter(each.choice for own in self.decisions.values() for each in own if each.node == "fleet")

    def see(self, name: str, topic: Topic[Any], message: Any) -> None:
        (analysis := self.analyses[name]).see(topic, message)
        if topic is topics.DECISIONS:
            self.decisions[name].append(message)
        elif topic is topics.GROUND_TRUTH:
            pose, others = pose_of(message), (each.pose for other, each in self.analyses.items() if other != name)
            is_near = any(other and math.hypot(other.x - pose.x, other.y - pose.y) < NEAR for other in others)
            if not (is_near and analysis.is_busy and max(map(abs, velocity_of(message))) < STANDING):
                self._standing_since.pop(name, None)
            elif analysis.time - self._standing_since.setdefault(name, analysis.time) >= HELD_FOR:
                self.conflicts, self._standing_since[name] = self.conflicts + 1, math.inf


def play(scenario: dict[str, Any], stand_ins: Sequence[NodeSpec] = ()) -> FleetEpisode:
    outing = FleetEpisode()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "scenario.yaml")).write_text(yaml.safe_dump(scenario), "utf-8")
        crew = [
            (each, [partial(outing.see, each.name)])
            for each, _ in check_robots(Settings(scenario=str(path), sim="embedded"))
        ]
        fleet = EmbeddedFleet(crew, record_steps=False, stand_ins=stand_ins)
        while not fleet.over:
            fleet.tick()
    return outing
