"""The values that the Python client returns."""

from dataclasses import dataclass, field

from musher.base.messages.dialogue import Outcome
from musher.base.messages.world import Pose2D


@dataclass(frozen=True)
class Picture:
    """What the robot's camera showed."""

    time: float  # on the robot's clock
    pose: Pose2D
    jpeg: bytes = field(repr=False)


@dataclass(frozen=True)
class Result:
    """How a command ended."""

    outcome: Outcome  # a string: achieved, partial, refused, failed, cancelled, answered or unclear
    reason: str  # the robot's reply, for people to read
    pose: Pose2D  # where the robot was then
    goals: tuple[str, ...] = ()  # what the command was taken to mean
    evidence: tuple[str, ...] = ()  # the lines of the record that the reply rests on
    pictures: tuple[Picture, ...] = ()  # that the command took

    @property
    def ok(self) -> bool:
        """Whether it was achieved or answered."""
        return self.outcome in (Outcome.ACHIEVED, Outcome.ANSWERED)

    def __bool__(self) -> bool:
        """So that `assert robot.go_to("shed")` fails for a refusal."""
        return self.ok


@dataclass(frozen=True)
class Progress:
    """How a command is going."""

    remaining: float = 0.0  # metres along the route to the next stop; 0 until there is a route
    held_by: str = ""  # why the robot waits, if it does
    awaits_approval: bool = False


@dataclass(frozen=True)
class Halt:
    """A stop or a pause that is in force."""

    kind: str  # stop or pause
    by: str  # "operator", "musher" for a halt that any goal lifts, or a program's name
    reason: str


@dataclass(frozen=True)
class State:
    """The robot at one moment."""

    time: float  # on the robot's clock
    pose: Pose2D
    linear: float  # m/s
    angular: float  # rad/s
    at_rest: bool
    armed: bool
    estop: bool
    halts: tuple[Halt, ...]
    fault: str  # why the sensors cannot be trusted, or empty
    battery: int | None  # per cent
    intentions: tuple[str, ...]  # the goals that the agent is working on
    mission_waits: bool  # its own mission waits for `resume`
