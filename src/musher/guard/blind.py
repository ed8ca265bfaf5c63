"""How much further the robot may drive where its lidar cannot see."""

from musher.world.robot import Robot

MAX_CREDIT = 2.2  # times the profile's `max_blind`
ON_THE_SPOT = 0.05
METRES_PER_RADIAN = 1.5  # so a quarter turn, which shows the lidar what is behind, earns most of the credit


class BlindCredit:
    """Blind driving spends it. Driving the other way, or turning on the spot, shows that ground and earns it back."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._metres = robot.max_blind
        self._time: float | None = None

    def account(self, now: float, velocity: tuple[float, float], seen: bool) -> None:
        elapsed, self._time = min(max(now - (self._time or now), 0.0), 1.0), now
        linear, angular = abs(velocity[0]), abs(velocity[1])
        if linear < ON_THE_SPOT < angular:
            self._metres += angular * METRES_PER_RADIAN * elapsed
        self._metres += (linear if seen else -linear) * elapsed
        self._metres = min(max(self._metres, 0.0), MAX_CREDIT * self._robot.max_blind)

    @property
    def top_speed(self) -> float:
        robot = self._robot
        speed = min(robot.max_reverse, robot.speed_to_stop_within(self._metres, robot.latency + robot.command_timeout))
        return speed if speed > ON_THE_SPOT / 2 else 0.0
