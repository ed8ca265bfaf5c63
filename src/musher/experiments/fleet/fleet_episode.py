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
from musher.base.messages.decisions import Decision
from musher.base.messages.standard import Odometry, pose_of, velocity_of
from musher.base.messages.topics import Topic
from musher.base.messages.world import Site
from musher.base.settings import Settings
from musher.bringup.file_checks import check_robots
from musher.campaign.generation import named_in
from musher.experiments.episode import arrived
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.summary import fleet_result
from musher.sim.embedded.fleet import EmbeddedFleet

NEAR = 3.0  # between centres
STANDING = 0.1  # a speed below this
HELD_FOR = 1.5  # seconds


@dataclass
class FleetEpisode:
    """A conflict is a robot with a goal that stands for HELD_FOR, with another NEAR. So any agent is measured alike."""

    analyses: dict[str, Analysis] = field(default_factory=lambda: defaultdict(Analysis))
    decisions: dict[str, list[Decision]] = field(default_factory=lambda: defaultdict(list))
    conflicts: int = 0
    _standing_since: dict[str, float] = field(default_factory=dict)

    @property
    def result(self) -> dict[str, Any]:
        """The whole fleet's, as `musher run --json` prints it."""
        return fleet_result(self.analyses)

    @property
    def acts(self) -> Counter[str]:
        """How often the robots made each choice about each other."""
        return Counter(each.choice for own in self.decisions.values() for each in own if each.node == "fleet")

    @property
    def arrivals(self) -> int:
        """The `goto(X, Y)` commands that were achieved with the robot truly there."""
        count = 0
        for command in self.result["commands"]:
            targets = named_in(command["text"], Site())
            if targets and arrived(command, targets[0]):
                count += 1
        return count

    def see(self, name: str, topic: Topic[Any], message: Any) -> None:
        """Takes in one message of the robot of this name."""
        self.analyses[name].see(topic, message)
        if topic is topics.DECISIONS:
            self.decisions[name].append(message)
        elif topic is topics.GROUND_TRUTH:
            self._count_conflict(name, message)

    def _count_conflict(self, name: str, truth: Odometry) -> None:
        analysis = self.analyses[name]
        pose = pose_of(truth)
        others = (each.pose for other, each in self.analyses.items() if other != name)
        is_near = any(other and math.hypot(other.x - pose.x, other.y - pose.y) < NEAR for other in others)
        if not (is_near and analysis.is_busy and max(map(abs, velocity_of(truth))) < STANDING):
            self._standing_since.pop(name, None)
        elif analysis.time - self._standing_since.setdefault(name, analysis.time) >= HELD_FOR:
            self.conflicts += 1
            self._standing_since[name] = math.inf  # one wait counts once


def play(scenario: dict[str, Any], stand_ins: Sequence[NodeSpec] = ()) -> FleetEpisode:
    """Plays a scenario to its end. Each of `stand_ins` takes the place of that node in every robot."""
    episode = FleetEpisode()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(yaml.safe_dump(scenario), "utf-8")
        robots = [
            (each, [partial(episode.see, each.name)])
            for each, _ in check_robots(Settings(scenario=str(path), sim="embedded"))
        ]
        fleet = EmbeddedFleet(robots, record_steps=False, stand_ins=stand_ins)
        while not fleet.over:
            fleet.tick()
    return episode
