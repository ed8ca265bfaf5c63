"""The speech acts between the components."""

from enum import StrEnum


class Says(StrEnum):
    ACCEPT = "accept"
    COMMAND = "command"
    DEMAND = "demand"
    INFORM = "inform"
    MODIFY = "modify"
    PROPOSE = "propose"
    REJECT = "reject"
