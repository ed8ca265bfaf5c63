"""Plays a scenario, and gives where the robot truly went. The benchmarks with obstacles and people judge from that."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from musher.base.messages import topics
from musher.base.messages.standard import pose_of, time_of, velocity_of
from musher.base.settings import Settings
from musher.experiments.episode import play
from musher.recording.bag.reader import BagReader

LENGTH, WIDTH = 0.508, 0.43
JACKAL = {
    "length": LENGTH,
    "width": WIDTH,
    "max_linear": 2.0,
    "max_angular": 2.0,
    "linear_acceleration": 2.0,
    "angular_acceleration": 4.0,
    "lidar": {"field_of_view": 4.71238898, "rays": 541, "range_max": 30},
}


@dataclass(frozen=True)
class TrueTrack:
    """One entry for each slice."""

    times: np.ndarray
    places: np.ndarray  # complex
    yaws: np.ndarray
    linear: np.ndarray
    angular: np.ndarray

    @classmethod
    def of(cls, truths: list) -> "TrueTrack":
        poses = [pose_of(each) for each in truths]
        return cls(
            np.array([time_of(each) for each in truths]),
            np.array([complex(pose.x, pose.y) for pose in poses]),
            np.array([pose.yaw for pose in poses]),
            *np.array([velocity_of(each) for each in truths]).T,
        )

    @property
    def is_moving(self) -> np.ndarray:
        return (abs(self.linear) > 0.05) | (abs(self.angular) > 0.1)

    def first_within(self, metres: float, point: complex) -> int | None:
        """The first slice in which the robot's centre is so near."""
        return next(iter(np.flatnonzero(abs(self.places - point) <= metres).tolist()), None)

    def gaps_to(self, points: np.ndarray | complex, length: float = LENGTH, width: float = WIDTH) -> np.ndarray:
        """From the robot's body in each slice to a point, or to one point for each slice."""
        local = (points - self.places) * np.exp(-1j * self.yaws)
        return np.hypot(np.maximum(abs(local.real) - length / 2, 0), np.maximum(abs(local.imag) - width / 2, 0))


def write_scenario(folder: Path, scenario: dict, robot: dict) -> Path:
    """With the robot's profile beside it."""
    (folder / "robot.yaml").write_text(yaml.safe_dump(robot))
    (folder / "scenario.yaml").write_text(json.dumps(scenario | {"robot": "robot.yaml"}))
    return folder / "scenario.yaml"


def drive(scenario: dict, robot: dict, sim: str = "embedded", observers: tuple = ()) -> TrueTrack:
    """`observers` hear an embedded run."""
    truths = []

    def keep(topic, message) -> None:
        if topic is topics.GROUND_TRUTH:
            truths.append(message)

    with tempfile.TemporaryDirectory(prefix="musher-bench-") as name:
        folder = Path(name)
        written = write_scenario(folder, scenario, robot)
        if sim == "embedded":
            play(scenario | {"robot": str(folder / "robot.yaml")}, Settings(), observers=[keep, *observers])
            return TrueTrack.of(truths)
        flags = ["--sim", sim, "--out", folder / "run"]
        command = [sys.executable, "-P", "-m", "musher", "run", written, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            raise SystemExit(done.stderr)
        bag = BagReader(folder / "run")
        return TrueTrack.of([each.decode() for each in bag.only(lambda topic: topic is topics.GROUND_TRUTH)])
