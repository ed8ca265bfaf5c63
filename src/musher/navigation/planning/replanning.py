"""Deciding when to think: weighs the time left on the present route against what a search has been costing."""

from collections import deque
from dataclasses import dataclass

from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import Reasons, because
from musher.base.robot_profile import RobotProfile

FIRST_GUESS = 0.2


@dataclass(frozen=True)
class Pace:
    """How the robot drives while it waits for a route."""

    speed: float
    committed: float  # metres that it will have gone when the route is expected; the search starts there
    choice: Choice = Choice.ACT  # or SLOW_TO_PLAN
    reasons: Reasons = ()


class Thinking:
    """`weigh` is the default. `stop` always halts to think, and `hurry` never slows for it: the two fixed rules."""

    def __init__(self, robot: RobotProfile, policy: str) -> None:
        self._robot, self._policy = robot, policy
        self._costs = deque([FIRST_GUESS], maxlen=4)

    def record(self, seconds: float) -> None:
        """Notes how long a search took."""
        self._costs.append(seconds)

    def pace(self, speed: float, room: float) -> Pace:
        """`room` is how far the route so far stays clear and straight."""
        robot, cost = self._robot, max(self._costs)
        spare = max(room - robot.stopping_distance(speed, 0.2), 0.0) / speed
        weighed = [because(Cause.TIME_WEIGHED, spare=spare, cost=cost)]
        if self._policy == "hurry":
            return Pace(robot.max_linear, 0.0, Choice.ACT, [because(Cause.NEVER_SLOWS_TO_PLAN)])
        if self._policy == "stop":
            return Pace(
                0.0, robot.stopping_distance(speed, 0.2), Choice.SLOW_TO_PLAN, [because(Cause.ALWAYS_STOPS_TO_PLAN)]
            )
        if spare >= cost:
            return Pace(speed, speed * cost, Choice.ACT, weighed)
        slower = min(speed, robot.speed_to_stop_within(room - robot.stopping_distance(speed, 0.2) / 2, cost))
        slowing = min((speed - slower) / robot.linear_acceleration, cost)
        return Pace(slower, slower * cost + (speed - slower) * slowing / 2, Choice.SLOW_TO_PLAN, weighed)
