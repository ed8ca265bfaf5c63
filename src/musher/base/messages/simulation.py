"""Messages that exist only in a simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

from musher.base.messages.world import Point2D, Pose2D


@dataclass(frozen=True)
class Box:
    """An obstacle, with the times at which it comes and goes."""

    pose: Pose2D
    length: float
    width: float
    appears: float
    vanishes: float

    def present(self, time: float) -> bool:
        """Whether it stands there at that time."""
        return self.appears <= time < self.vanishes


@dataclass(frozen=True)
class Car:
    """The name and size of one piece of traffic, with the times at which it comes and goes."""

    name: str
    length: float
    width: float
    appears: float = 0.0
    vanishes: float = 0.0  # never

    def present(self, time: float) -> bool:
        """Whether it is in the world at that time."""
        return not self.vanishes or self.appears <= time < self.vanishes


@dataclass(frozen=True)
class Scene:
    """The truth about a simulated world, for judging the run."""

    sim: str
    robot_length: float
    robot_width: float
    obstacles: Sequence[Box]
    traffic: Sequence[Car]
    script: Sequence[str]
    robot_outline: Sequence[Point2D] = ()  # for a footprint that is no centred rectangle
    top_speed: float = 0.0  # of which a speed mask gives shares


@dataclass(frozen=True)
class Fault:
    """An injected fault, from `time` to `until`."""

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
    """Says that the scenario is over."""

    time: float
    timed_out: bool
