"""Messages that carry an intention from the agent to the guard."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from musher.messages.world import Floats32, Obstacles, Percepts, Pose2D, Site, no_floats

JUST_AFTER = 0.001  # added to a stop's time, so that it also covers a goal that was given in the same slice
HEARTBEAT_PERIOD = 0.2
STOPPED = "The robot stays stopped until its next goal."


@dataclass(frozen=True)
class Motion:
    time: float = 0.0
    id: int = 0
    kind: str = "rest"
    target: Pose2D = field(default_factory=Pose2D)
    goal_id: str = ""
    hold: bool = False
    pace: float = 0.0


@dataclass(frozen=True)
class Progress:
    time: float
    motion_id: int
    state: str
    remaining: float = 0.0
    reason: str = ""


@dataclass(frozen=True)
class Leg:
    start: Pose2D
    length: float
    turn: float


@dataclass(frozen=True, eq=False)
class RouteRequest:
    time: float
    id: int
    motion: Motion
    start: Pose2D
    lead: float
    site: Site
    obstacles: Obstacles
    trail: Floats32 = field(default_factory=no_floats)


@dataclass(frozen=True)
class Route:
    request_id: int
    state: str
    reason: str = ""
    legs: Sequence[Leg] = ()
    hopeful: bool = False


@dataclass(frozen=True, eq=False)
class View:
    censored: bool
    percepts: Percepts
    situation: str
    gap: float
    lane: Floats32


@dataclass(frozen=True, eq=False)
class Proposal:
    time: float
    layer: str
    action: str = ""
    linear: float = 0.0
    angular: float = 0.0
    reason: str = ""
    lane: Floats32 = field(default_factory=no_floats)


@dataclass(frozen=True)
class Stop:
    time: float
    source: str


@dataclass(frozen=True)
class Switch:
    time: float
    id: str
    to: str
    source: str


@dataclass(frozen=True)
class GuardStatus:
    time: float = 0.0
    armed: bool = True
    estop: bool = False
    paused: str = ""
    inside: str = ""
    trouble: str = ""


@dataclass(frozen=True, eq=False)
class Act:
    time: float
    sender: str
    receiver: str
    says: str
    subject: str
    reason: str = ""
    steps: Sequence[str] = ()
    behaviours: Sequence[Proposal] = ()
    requests: Sequence[RouteRequest] = ()
    routes: Sequence[Route] = ()
