"""Runs a scenario in the embedded simulator, and keeps what was said."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import yaml

from musher.base.files.documents import Documents
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.recording.analysis.run_result import Analysis
from musher.sim.embedded.run import EmbeddedRun


@dataclass
class Played:
    analysis: Analysis = field(default_factory=Analysis)
    messages: dict = field(default_factory=lambda: defaultdict(list))

    @property
    def result(self):
        return self.analysis.result(None)

    @property
    def commands(self):
        return self.result["commands"]

    @property
    def outcomes(self):
        return [command["outcome"] for command in self.commands]

    @property
    def harm(self):
        return self.result["zone_entries"], self.result["collisions"]

    def decisions(self, node, choice=None):
        return [
            each for each in self.messages["trace/decisions"] if each.node == node and choice in (None, each.choice)
        ]


def write(folder, scenario):
    path = folder / "scenario.yaml"
    path.write_text(scenario if isinstance(scenario, str) else yaml.safe_dump(scenario), "utf-8")
    return path


def reversing_blind(folder):
    """The path of a Husky's profile that may drive 1.5 m onto ground that it has not seen."""
    profile = Documents().read("musher:/robots/husky_a200.yaml").replace("max_blind: 0 ", "max_blind: 1.5")
    (path := folder / "reversing_blind.yaml").write_text(profile, "utf-8")
    return str(path)


def play(folder, scenario, mail=None, observer=lambda *_: None, **settings):
    """`mail` maps a time to a topic and a message to publish then."""
    played = Played()
    checked, _ = check_scenario(Settings(scenario=str(write(folder, scenario)), **settings))
    observers = [observer, played.analysis.see, lambda topic, message: played.messages[topic.name].append(message)]
    run = EmbeddedRun(replace(checked, sim="embedded"), observers, record_steps=False)
    while not run.over:
        run.publish([each for time, each in (mail or {}).items() if time == run.time])
        run.tick()
    return played


def husky_with(folder, **keys):
    """The path of a Husky's profile with these keys. Those under `lidar` are added to its own, and None removes one."""
    profile = yaml.safe_load(Documents().read("musher:/robots/husky_a200.yaml"))
    profile |= keys | {"lidar": profile["lidar"] | keys.get("lidar", {})}
    path = folder / "robot.yaml"
    path.write_text(yaml.safe_dump({key: value for key, value in profile.items() if value is not None}), "utf-8")
    return str(path)


def husky_with_a_camera(folder):
    topics = yaml.safe_load(Documents().read("musher:/robots/husky_a200.yaml"))["topics"]
    return husky_with(folder, topics=topics | {"camera": "sensors/camera_0/color/image"})
