"""Messages that exist only in a simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

from musher.base.messages.world import Pose2D


@dataclass(frozen=True)
class Box:
    pose: Pose2D
    length: float
    width: float
    appears: float
    vanishes: float

    def present(self, time: float) -> bool:
        return self.appears <= time < self.vanishes


@dataclass(frozen=True)
class Car:
    name: str
    length: float
    width: float


@dataclass(frozen=True)
class Scene:
    sim: str
    robot_length: float
    robot_width: float
    obstacles: Sequence[Box]
    traffic: Sequence[Car]
    script: Sequence[str]


@dataclass(frozen=True)
class Fault:
    time: float
    name: str
    until: float
    linear: float = 0.0
    angular: float = 0.0
    dx: float = 0.0
    dy: float = 0.0
    node: str = ""
    size: float = 0.0


@dataclass(frozen=True)
class RunEnd:
    time: float
    timed_out: bool
