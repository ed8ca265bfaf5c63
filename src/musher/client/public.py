"""What `from musher import ...` gives."""

from musher.base.messages.dialogue import Outcome
from musher.client.command import Command
from musher.client.errors import InvalidArgumentError, RobotConnectionError, RobotError, RobotTimeoutError
from musher.client.results import Halt, Picture, Progress, Result, State
from musher.client.robot import Robot, SimulatedRobot

__all__ = [
    "Command",
    "Halt",
    "InvalidArgumentError",
    "Outcome",
    "Picture",
    "Progress",
    "Result",
    "Robot",
    "RobotConnectionError",
    "RobotError",
    "RobotTimeoutError",
    "SimulatedRobot",
    "State",
]
