"""An operator's errand, and the actions by which a plan says how it ended."""

from dataclasses import dataclass, field
from enum import StrEnum

from musher import bdi
from musher.base.geometry import spoken
from musher.base.messages.dialogue import GoalRequest, Outcome
from musher.base.messages.world import Pose2D


class ErrorCode(StrEnum):
    """What a failure plan sees as `error(Id)`."""

    REFUSED = "refused"
    GAVE_UP = "gave_up"
    LET_GO = "let_go"


@dataclass(frozen=True)
class Verdict:
    """A plan's call of `report`, or of an action that fails the goal."""

    plan: bdi.PlanUse
    failure: bdi.Failure | None = None  # None for a report


@dataclass(eq=False)
class Errand:
    """A request that the agent has taken on."""

    request: GoalRequest
    goal: bdi.Goal
    drives: bool  # one that does not runs beside the others
    held: bool = False
    reply: str = "Done."  # for when it is achieved
    verdict: Verdict | None = None  # the latest
    pictured_from: list[Pose2D] = field(default_factory=list)  # where it took each picture

    @property
    def outcome(self) -> Outcome:
        """How its goal ended."""
        if self.goal.state is bdi.State.ACHIEVED:
            return Outcome.ACHIEVED
        if self.goal.state is bdi.State.DROPPED or self.goal.error == ErrorCode.LET_GO:
            return Outcome.CANCELLED
        if self.goal.error == ErrorCode.REFUSED:
            return Outcome.REFUSED
        return Outcome.FAILED

    @property
    def deciding_plan(self) -> bdi.PlanUse | None:
        """The plan whose verdict the goal ended on, if any."""
        if self.verdict is None:
            return None
        failure = self.verdict.failure
        if failure is None:
            stands = self.goal.state is bdi.State.ACHIEVED
        else:
            # A failure plan may have caught it. A goal holds the very message of the failure that did end it.
            stands = self.goal.error == failure.error and self.goal.message is failure.message
        return self.verdict.plan if stands else None


def add_errand_actions(actions: bdi.Actions, errands: list[Errand]) -> None:
    """Adds `refuse`, `give_up`, `let_go` and `report`. `errands` is the live list of those that are open."""

    def failure_of(call: bdi.Call, parts: tuple[object, ...], error: ErrorCode) -> bdi.Failure:
        failure = bdi.Failure(spelled_out(parts), error.value)
        for errand in errands:
            if errand.goal is call.goal:
                errand.verdict = Verdict(call.plan, failure)
        return failure

    @actions.action("Fail the goal as refused, for the reason that the arguments spell out.")
    def refuse(call: bdi.Call, *parts: object) -> None:
        raise failure_of(call, parts, ErrorCode.REFUSED)

    @actions.action("Fail the goal, for the reason that the arguments spell out.")
    def give_up(call: bdi.Call, *parts: object) -> None:
        raise failure_of(call, parts, ErrorCode.GAVE_UP)

    @actions.action("End the goal as cancelled, for the reason that the arguments spell out.")
    def let_go(call: bdi.Call, *parts: object) -> None:
        raise failure_of(call, parts, ErrorCode.LET_GO)

    @actions.action("Set what the operator is told when the goal is achieved.")
    def report(call: bdi.Call, *parts: object) -> None:
        for errand in errands:
            if errand.goal is call.goal:
                errand.reply = spelled_out(parts)
                errand.verdict = Verdict(call.plan)


def spelled_out(parts: tuple[object, ...]) -> str:
    """An action's arguments as one text, with points and numbers as a person would write them."""
    return "".join(_spelled(part) for part in parts)


def _spelled(part: object) -> str:
    match part:
        case [float(x), float(y)]:
            return spoken(x, y)
        case float():
            return f"{round(part, 2) + 0.0:g}"
    return str(part)
