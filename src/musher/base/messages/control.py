"""Messages that carry an intention from the agent to the guard."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, Reasons, because
from musher.base.messages.trace import Entry
from musher.base.messages.world import Floats32, Obstacles, Percepts, Pose2D, Site, no_floats

JUST_AFTER = 0.001  # added to a stop's time, so that it also covers a goal that was given in the same slice
HEARTBEAT_PERIOD = 0.2
COMMAND_LIFETIME = 3.0  # seconds; a command that has been longer on its way is no longer what its sender wants

# Who sent a request: a program gives its name.
OPERATOR = ""
SCRIPT = "the script"
UNNAMED = "someone unnamed"
ANYONE = "*"  # for a halt of Musher's own, which any program's goal may lift


class MotionKind(StrEnum):
    """What the agent asks the navigation layers to do."""

    REST = "rest"
    DRIVE = "drive"  # to the target, by any route
    STRAIGHT = "straight"  # the same, but backing up rather than turning round
    FACE = "face"  # turn on the spot to the target's heading


@dataclass(frozen=True)
class Motion:
    """What the agent wants navigation to do now."""

    time: float = 0.0
    id: int = 0
    kind: str = MotionKind.REST
    target: Pose2D = field(default_factory=Pose2D)
    goal_id: str = ""
    hold: bool = False
    pace: float = 0.0
    evades: bool = False


class ProgressState(StrEnum):
    """The constants of Progress.msg."""

    PLANNING = "planning"
    MOVING = "moving"
    ARRIVED = "arrived"
    BLOCKED = "blocked"  # by what the lidar sees
    UNREACHABLE = "unreachable"  # by the site
    FAILED = "failed"  # the navigator itself cannot go on


@dataclass(frozen=True)
class Progress:
    """How that motion is going."""

    time: float
    motion_id: int
    state: str
    remaining: float = 0.0
    reasons: Reasons = ()
    recoveries: int = 0


@dataclass(frozen=True)
class Leg:
    """One straight or arc of a route."""

    start: Pose2D
    length: float
    turn: float


@dataclass(frozen=True, eq=False)
class RouteRequest:
    """All that a route search needs."""

    time: float
    id: int
    motion: Motion
    start: Pose2D
    lead: float
    site: Site
    obstacles: Obstacles
    trail: Floats32 = field(default_factory=no_floats)
    pose_error: float = 0.0  # as in Percepts
    yaw_error: float = 0.0
    blind_sectors: Floats32 = field(default_factory=no_floats)


class RouteState(StrEnum):
    """The constants of Route.msg."""

    FOUND = "found"
    BLOCKED = "blocked"  # by what the lidar sees
    UNREACHABLE = "unreachable"  # by the site


@dataclass(frozen=True)
class Route:
    """The answer to a `RouteRequest`."""

    request_id: int
    state: str
    reasons: Reasons = ()
    legs: Sequence[Leg] = ()
    hopeful: bool = False


@dataclass(frozen=True, eq=False)
class View:
    """The percepts as one layer is allowed to see them."""

    censored: bool
    percepts: Percepts
    situation: str
    gap: float
    lane: Floats32


@dataclass(frozen=True, eq=False)
class Proposal:
    """A velocity that a layer asks for. The one that wins is the guard's command."""

    time: float
    layer: str
    action: str = ""
    linear: float = 0.0
    angular: float = 0.0
    reasons: Reasons = ()
    lane: Floats32 = field(default_factory=no_floats)


class HaltKind(StrEnum):
    """A stop and a pause hold the wheels. A mission halt holds only the agent's mission."""

    STOP = "stop"
    PAUSE = "pause"
    MISSION = "mission"


@dataclass(frozen=True)
class Halt:
    """One reason to stand still, with when it came and which program imposed it."""

    time: float
    kind: str
    program: str
    reason: Reason

    @property
    def key(self) -> tuple[str, str]:
        """A later halt with the same key takes this one's place."""
        return str(self.kind), self.program

    def yields_to(self, program: str) -> bool:
        """Whether any goal of this sender can lift it."""
        return self.kind != HaltKind.MISSION and (program in (OPERATOR, self.program) or self.program == ANYONE)

    def yields_to_goal(self, time: float, program: str) -> bool:
        """Whether an accepted movement goal lifts it, which `program` gave at `time`."""
        return self.yields_to(program) and time > self.time


@dataclass(frozen=True)
class Halts:
    """The agent's copy of the halts in force."""

    halts: Sequence[Halt] = ()


@dataclass(frozen=True)
class Stop:
    """Asks the robot to stop at once."""

    time: float
    source: str
    program: str = OPERATOR

    def halts(self, now: float) -> tuple[Halt, Halt]:
        """It holds the wheels until a goal lifts it, and the mission until `resume`."""
        time = _believable(self.time, now)
        reason = because(Cause.TOLD_TO_STOP, source=self.source or UNNAMED)
        return Halt(time, HaltKind.STOP, self.program, reason), Halt(time, HaltKind.MISSION, self.program, reason)


@dataclass(frozen=True)
class Switch:
    """Asks the guard to arm, disarm, pause or resume, or tells it of an accepted goal."""

    GOAL: ClassVar[str] = "goal"

    time: float
    id: str
    to: str
    source: str
    program: str = OPERATOR

    @property
    def is_pause(self) -> bool:
        """On `holds`, so is any word that the guard does not know."""
        return self.to not in ("resume", self.GOAL)

    def pause(self, now: float) -> Halt:
        """The halt that it amounts to, if it is a pause."""
        reason = because(Cause.TOLD_TO_PAUSE, source=self.source or UNNAMED)
        return Halt(_believable(self.time, now), HaltKind.PAUSE, self.program, reason)


@dataclass(frozen=True)
class GuardStatus:
    """What holds the robot, and what is wrong with its sensors."""

    time: float = 0.0
    armed: bool = True
    estop: bool = False
    paused: str = ""
    inside: str = ""
    trouble: str = ""
    distrusted: bool = False
    halts: Sequence[Halt] = ()
    halted_at: float = 0.0
    locked: str = ""
    doubt: float = 0.0
    unguarded: str = ""

    @property
    def gravest_halt(self) -> Halt | None:
        """Of those that hold the wheels, the latest stop, or else the latest pause."""
        holding = [halt for halt in self.halts if halt.kind != HaltKind.MISSION]
        return max(holding, key=lambda halt: (halt.kind == HaltKind.STOP, halt.time), default=None)

    @property
    def is_halted(self) -> bool:
        """Whether a stop or a pause holds the wheels."""
        return any(halt.kind != HaltKind.MISSION for halt in self.halts)


def asked_by(program: str) -> list[Entry]:
    """The name that a decision gets when its request was neither the operator's nor the scenario's own."""
    return [Entry("program", program)] if program not in (OPERATOR, SCRIPT) else []


def has_expired(time: float, now: float) -> bool:
    """For a command's time, which is 0 if its sender did not know it."""
    return time > 0 and now - time > COMMAND_LIFETIME


def _believable(time: float, now: float) -> float:
    """A halt counts from now if its time is missing, no number, or far ahead."""
    if 0 < time <= now + 1:
        return time
    return now + JUST_AFTER


@dataclass(frozen=True, eq=False)
class Act:
    """A speech act between two of INTERRaP's components."""

    time: float
    sender: str
    receiver: str
    says: str
    subject: str
    reasons: Reasons = ()
    steps: Sequence[str] = ()
    behaviours: Sequence[Proposal] = ()
    requests: Sequence[RouteRequest] = ()
    routes: Sequence[Route] = ()
