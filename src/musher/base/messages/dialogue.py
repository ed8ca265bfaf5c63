"""Messages between the operator, the language node, the model and the agent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from musher.base.messages.control import OPERATOR
from musher.base.messages.trace import Entry
from musher.base.messages.world import Place, Point2D

MAX_UTTERANCE = 1000  # characters
ABOUT_PLANS = ("list_plans", "rule_on_plan")  # aside, even for an agent that learns nothing and so lacks them
RECHARGE, LEAVE = "recharge", "leave_closing_area"  # the goals that navigator.asl keeps up by itself
RULE_ON_CLIENT = "rule_on_client"  # a goal that every agent takes from the operator, with a ClientRuling


class Outcome(StrEnum):
    """How a request ended."""

    ACHIEVED = "achieved"
    PARTIAL = "partial"  # the motion was done, and another part of the sentence was not
    REFUSED = "refused"
    FAILED = "failed"
    CANCELLED = "cancelled"
    ANSWERED = "answered"
    UNCLEAR = "unclear"


class QueueOrder(StrEnum):
    """Where a request goes among the errands that are open."""

    REPLACE = ""  # it replaces them all
    FIRST = "first"  # it runs now, and they wait
    AFTER = "after"  # it waits for them
    ASIDE = "aside"  # it does not drive, so it runs beside them


class ClientRuling(StrEnum):
    """What the operator may decide about an MCP client."""

    APPROVE = "approve"
    DENY = "deny"


class ReadBy(StrEnum):
    """What turned an utterance into its meaning."""

    GRAMMAR = "grammar"
    MODEL = "model"
    DIRECT = "direct"  # nothing, as it was already a goal


@dataclass(frozen=True)
class Utterance:
    """What someone said to the robot, or with `direct` a goal given as a term."""

    time: float
    id: str
    text: str
    direct: bool = False
    program: str = OPERATOR
    doubtful: bool = False
    order: str = QueueOrder.REPLACE


@dataclass(frozen=True)
class Reply:
    """The robot's answer to the utterance with the same id."""

    time: float
    id: str
    text: str
    outcome: str
    by: str
    goals: Sequence[str] = ()
    evidence: Sequence[str] = ()
    pictures: int = 0


@dataclass(frozen=True)
class GoalRequest:
    """Gives the agent goals, or cancels them."""

    time: float
    id: str
    goals: Sequence[str] = ()
    cancel: bool = False
    order: str = QueueOrder.REPLACE
    program: str = OPERATOR


@dataclass(frozen=True)
class GoalStatus:
    """How such a request is going. It has an outcome once it has ended."""

    time: float
    id: str
    outcome: str = ""
    reason: str = ""
    remaining: float = 0.0
    evidence: Sequence[str] = ()
    unapproved: str = ""
    pictures: int = 0


@dataclass(frozen=True)
class StackFrame:
    """One plan on an intention's stack."""

    intention: int
    event: str
    file: str
    line: int


@dataclass(frozen=True)
class Schedule:
    """A goal that the agent takes on when its time comes."""

    name: str
    goal: str
    due: float  # Unix time
    period: float = 0.0  # seconds between runs
    daily_at: str = ""  # or the time of day
    is_stored: bool = False


@dataclass(frozen=True)
class Mind:
    """The agent's beliefs, desires and intentions, for those who answer questions and draw them."""

    time: float = 0.0
    beliefs: Sequence[str] = ()
    intentions: Sequence[str] = ()
    start: Point2D = field(default_factory=Point2D)
    waypoints: Sequence[Point2D] = ()
    places: Sequence[Place] = ()
    ended: bool = False
    offers: Sequence[Entry] = ()
    desires: Sequence[str] = ()
    stacks: Sequence[StackFrame] = ()
    mission_waits: bool = False
    unapproved: Sequence[str] = ()
    schedules: Sequence[Schedule] = ()


@dataclass(frozen=True)
class ModelRequest:
    """A prompt for the language model, with the schema that its reply must fit."""

    time: float
    id: str
    instructions: str
    prompt: str
    schema: str
    model: str = ""
    temperature: float = 0.0


@dataclass(frozen=True)
class ModelReply:
    """The model's answer to the request with the same id, or why there is none."""

    id: str
    text: str = ""
    error: str = ""
    seconds: float = 0.0
    tokens: int = 0
    prompt_tokens: int = 0
