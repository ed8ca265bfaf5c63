"""What a transport must offer, so that a `OperatorClient` can command through it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from musher.base.messages.dialogue import GoalStatus, Reply, Utterance
from musher.base.messages.pictures import Picture
from musher.base.messages.world import Pose2D, Zone

POSE_SENT = "The pose has been sent on initialpose."
Update = Reply | GoalStatus | Picture  # a reply with an outcome ends its command; the others tell of progress


class GuardSwitch(StrEnum):
    """The guard's services that take no argument, but for `stop`."""

    ARM = "arm"
    DISARM = "disarm"
    PAUSE = "pause"
    RESUME = "resume"


@dataclass(frozen=True)
class AddZone:
    """Asks the guard to forbid an area."""

    zone: Zone


@dataclass(frozen=True)
class RemoveZone:
    """Asks the guard to forget a zone that was added."""

    name: str


GuardRequest = GuardSwitch | AddZone | RemoveZone


@dataclass(frozen=True)
class PoseGuess:
    """Where the operator says that the robot is."""

    pose: Pose2D
    within: float  # metres


@dataclass(frozen=True)
class GuardAnswer:
    """Whether the guard did as it was asked, and what it said."""

    granted: bool
    text: str


class Link(Protocol):
    """A connection to one robot, as its operator. A robot that cannot be reached raises ConnectionError."""

    def send(self, utterance: Utterance, *, stop_first: bool) -> None:
        """Sends words, or a goal's term, stamped with the robot's time so that it expires if it is held up.

        With `stop_first`, the guard is sent a stop before anything is waited for.
        """

    def stop(self) -> GuardAnswer:
        """Halts the robot at its guard, whatever the other nodes are doing."""

    def ask_guard(self, request: GuardRequest) -> GuardAnswer:
        """Waits for the guard's answer."""

    def locate(self, guess: PoseGuess) -> GuardAnswer:
        """Gives every localiser its first pose, and waits a moment for what Musher's own makes of it."""

    def updates(self, seconds: float) -> list[Update]:
        """The replies, progress and pictures that have come since the last call. It waits for at most `seconds`."""

    def heartbeat(self, seconds: float) -> None:
        """Sends one heartbeat, and then waits for `seconds`."""

    def close(self) -> None:
        """Ends the connection. The robot carries on with what it was told."""
