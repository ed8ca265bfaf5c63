"""The cooperation component: searches for one joint plan that answers several threats, and sees it through."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag, auto

from musher.base.messages.causes import Cause
from musher.base.messages.control import Act
from musher.base.messages.reasons import because
from musher.navigation.interrap.speech_acts import Says, Subject


class Trouble(Flag):
    """What keeps the robot from driving its route. A joint plan ends when none is left."""

    NONE = 0
    MOVER = auto()  # driving on would meet a mover
    OBSTACLE = auto()  # something stands in the lane
    CANNOT_WAIT = auto()  # standing still would be hit
    INTERRUPTED = auto()  # the robot is not following a route


@dataclass(frozen=True)
class Step:
    """A local plan that the PBC can carry out: the troubles that it ends, and those that rule it out."""

    name: str
    ends: Trouble
    ruled_out_by: Trouble = Trouble.NONE


# Of two plans of one length, the one with the earlier steps wins, so the gentler step comes first.
STEPS = (
    Step(Subject.BRAKE_AND_YIELD, ends=Trouble.MOVER, ruled_out_by=Trouble.CANNOT_WAIT),
    Step(Subject.EVADE, ends=Trouble.MOVER | Trouble.CANNOT_WAIT),
    Step(Subject.CARRY_ON, ends=Trouble.INTERRUPTED, ruled_out_by=Trouble.MOVER | Trouble.OBSTACLE),
    Step(Subject.GO_ROUND, ends=Trouble.OBSTACLE | Trouble.INTERRUPTED, ruled_out_by=Trouble.MOVER),
)


def find_plan(troubles: Trouble, steps: Sequence[Step] = STEPS) -> list[str]:
    """The shortest sequence of steps that ends every trouble, by breadth-first search. Empty if there is none."""
    frontier: deque[tuple[Trouble, list[str]]] = deque([(troubles, [])])
    seen = {troubles}
    while frontier:
        left, plan = frontier.popleft()
        if not left:
            return plan
        for step in steps:
            after = left & ~step.ends
            if not left & step.ruled_out_by and after not in seen:
                seen.add(after)
                frontier.append((after, [*plan, step.name]))
    return []


class CooperationComponent:
    """Proposes a joint plan to the PBC, searches again if the PBC rejects it, and then commands it step by step."""

    def __init__(self, steps: Sequence[Step] = STEPS) -> None:
        self._steps = steps
        self._troubles = Trouble.NONE
        self._plan: list[str] = []

    def hear(self, act: Act) -> Act | None:
        """The answer to one act of the PBC's, if it needs one."""
        match act.says:
            case Says.DEMAND:
                self._troubles = Trouble.INTERRUPTED
                for threat in act.reasons:
                    is_obstacle = threat.cause == Cause.OBSTACLE_AMONG_MOVERS
                    self._troubles |= Trouble.OBSTACLE if is_obstacle else Trouble.MOVER
                return self._offer_plan(act, Says.PROPOSE)
            case Says.REJECT if self._plan:
                self._troubles |= Trouble.CANNOT_WAIT  # the PBC rejects a plan for no other reason
                return self._offer_plan(act, Says.MODIFY)
            case Says.ACCEPT if self._plan:
                return self._reply(act, Says.COMMAND, self._plan[0])
            case Says.INFORM if len(self._plan) > 1:
                self._plan.pop(0)
                return self._reply(act, Says.COMMAND, self._plan[0])
        return None

    def _offer_plan(self, act: Act, says: Says) -> Act | None:
        self._plan = find_plan(self._troubles, self._steps)
        if not self._plan:
            return None  # the PBC goes on with its local plan
        return self._reply(act, says, Subject.JOINT_PLAN)

    def _reply(self, act: Act, says: Says, subject: str) -> Act:
        reasons = [because(Cause.PLAN_STEP, step=step) for step in self._plan]
        return Act(act.time, "cc", "pbc", says, subject, reasons, list(self._plan))
