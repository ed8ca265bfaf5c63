"""Messages between the robots of a fleet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from musher.base.messages.world import Floats32, Point2D, Pose2D, no_floats


class Doing(StrEnum):
    """The state that a beacon gives."""

    DRIVING = "driving"
    MAKING_WAY = "making_way"
    IDLE = "idle"
    FIXED = "fixed"


@dataclass(frozen=True, eq=False)
class Beacon:
    """What a robot keeps telling the others: where it is, and the way that it means to go."""

    time: float
    name: str
    pose: Pose2D
    linear: float
    angular: float
    length: float
    width: float
    state: str
    way: Floats32 = field(default_factory=no_floats)
    conflicts: Sequence[str] = ()
    after: Sequence[str] = ()


@dataclass(frozen=True)
class Accord:
    """A speech act about which of two robots goes first."""

    time: float
    sender: str
    receiver: str
    says: str
    first: str
    second: str
    price: float = 0.0

    @property
    def pair(self) -> frozenset[str]:
        """The two robots, whichever goes first."""
        return frozenset((self.first, self.second))


@dataclass(frozen=True)
class Role:
    """What this robot has agreed with the others, for its own navigation."""

    time: float = 0.0
    conflicts: Sequence[str] = ()
    after: Sequence[str] = ()
    unsettled: Sequence[str] = ()
    refuge: Sequence[Point2D] = ()


@dataclass(frozen=True)
class Letter:
    """A message from one robot's agent to another's."""

    time: float
    sender: str
    receiver: str
    force: str
    content: str
    id: str = ""
    in_reply_to: str = ""
    life: float = 0.0
    number: int = 0
    oldest: int = 0
