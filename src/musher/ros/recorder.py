"""Records every topic of a simulation, and ends when the director says that the run is over."""

import importlib.util
import time
from pathlib import Path
from typing import Any

from rclpy.node import Node

from musher.bags.recording import Recording
from musher.messages import codec, topics
from musher.messages.standard import time_of
from musher.messages.topics import Topic
from musher.ros import wire
from musher.sim.graph import recorded_topics, simulation_nodes
from musher.system.scenario import load_scenario
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot

PERIOD = 0.05
LINGER = 0.3


class Recorder:
    """It polls, so that it costs the control path no wake-ups."""

    def __init__(self, node: Node, settings: Settings) -> None:
        recorded = recorded_topics(simulation_nodes(settings, load_scenario(settings.scenario, Documents())))
        self._settings, self._bag = settings, Path(settings.out) / "bag"
        self._recording = Recording(self._bag, recorded, load_robot(settings.robot, Documents()).lidar)
        self._sources = {topic: wire.recording_subscription(node, topic) for topic in recorded}
        self._frames = None
        self.finished = False
        if importlib.util.find_spec("tf2_msgs"):
            self._frames, self._mounting = wire.publisher(node, topics.TF), wire.publisher(node, topics.TF_STATIC)
            self._mounting.publish(codec.encode(self._recording.mounting))

    def patience(self) -> float:
        return PERIOD

    def poll(self) -> None:
        taken: list[tuple[Topic[Any], Any, bytes]] = []
        for topic, source in self._sources.items():
            for data in wire.take_all(source):
                try:
                    taken.append((topic, codec.decode(data, topic.type), data))
                except (ValueError, AssertionError):
                    continue  # no node could read it either
        for topic, message, data in sorted(taken, key=lambda each: time_of(each[1])):
            self.finished |= topic is topics.RUN_END
            for _, frames in self._recording.add(topic, message, data):
                if self._frames:
                    self._frames.publish(codec.encode(frames))

    def close(self) -> None:
        # Steps are cut off first, so that every message that a recorded step consumed is in the bag too.
        self.poll()
        del self._sources[topics.STEPS]
        time.sleep(LINGER)
        self.poll()
        self._recording.close()
        if self._settings.summarise:
            from musher.bags.analysis import Analysis
            from musher.bags.report import leave_report, summary

            result = leave_report(Analysis.of_bag(self._bag), self._bag.parent, self._bag)
            print(f"{summary(result)}\nThe bag, the picture and the summary are in {self._bag.parent}", flush=True)
