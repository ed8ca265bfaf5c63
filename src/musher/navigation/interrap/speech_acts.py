"""The speech acts between the components."""

from enum import StrEnum


class Says(StrEnum):
    """The kinds of speech act."""

    ACCEPT = "accept"
    COMMAND = "command"
    DEMAND = "demand"
    INFORM = "inform"
    MODIFY = "modify"
    PROPOSE = "propose"
    REJECT = "reject"


class Subject(StrEnum):
    """What an act is about, if not a behaviour to start."""

    ROUTE = "route"
    TRAFFIC = "traffic"
    SEVERAL_THREATS = "several threats"
    JOINT_PLAN = "joint plan"
    STEP_DONE = "step done"
    # The steps of a joint plan
    BRAKE_AND_YIELD = "brake and yield"
    EVADE = "evade"
    CARRY_ON = "carry on"
    GO_ROUND = "go round"
