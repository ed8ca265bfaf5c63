"""The switches that hold the robot still wherever it is: arming, the e-stop, a stop and a pause."""

import math

JOYSTICK_RELEASE = 0.5
HEARTBEAT_TIMEOUT = 2.0
ESTOP = "the e-stop"


class Interlocks:
    """Stops, goals, pauses and resumptions travel apart, so their times decide and not the order of arrival."""

    def __init__(self, *, armed: bool, heartbeat: float = 0.0) -> None:
        """With `heartbeat`, in seconds, one is required. Without, it counts only once it has been heard."""
        self.armed = armed
        self.estop: bool | None = None
        self._heartbeat = heartbeat
        self._stopped_at = self._released_at = self._paused_at = self._resumed_at = -math.inf
        self._stopped_by = self._paused_because = ""
        self._joystick_at = -math.inf
        self._beat_at = -math.inf if heartbeat else math.inf

    @property
    def paused(self) -> str:
        return self._paused_because if self._resumed_at <= self._paused_at else ""

    @property
    def estop_outstanding(self) -> float | None:
        """When the e-stop was last pressed, if no goal has been given since."""
        return self._stopped_at if self._stopped_by == ESTOP and self._released_at <= self._stopped_at else None

    def stop(self, time: float, source: str) -> None:
        self._stopped_at, self._stopped_by = max(time, self._stopped_at), source or "someone unnamed"

    def release(self, time: float) -> None:
        """Lifts a stop for a goal that was given after it."""
        if time > self._released_at:  # never true of NaN, which no later stop would outdate
            self._released_at = time

    def pause(self, time: float, because: str) -> None:
        self._paused_at, self._paused_because = max(time, self._paused_at), because

    def resume(self, time: float) -> str:
        """Lifts a pause and a stop, or says why not."""
        if self.estop:
            return "the e-stop is pressed"
        if time - self._joystick_at < JOYSTICK_RELEASE:
            return "the joystick is in use"
        if self._heartbeat and self._is_unattended(time):
            return "the operator's heartbeat is not arriving"
        if self._is_unattended(time):
            self._beat_at = math.inf
        self._resumed_at = max(time, self._resumed_at)
        self.release(time)
        return ""

    def hear_estop(self, now: float, pressed: bool) -> None:
        self.estop = pressed
        if pressed:
            self.stop(now, ESTOP)

    def hear_joystick(self, now: float) -> None:
        self._joystick_at = now
        self.pause(now, "the joystick took over")

    def hear_heartbeat(self, now: float) -> None:
        self._beat_at = now

    def watch_heartbeat(self, now: float) -> None:
        if self.armed and self._is_unattended(now):
            self.pause(now, "the operator's heartbeat was lost")

    def holding(self) -> tuple[str, str] | None:
        """The rule that forbids all motion now, with its reason."""
        if self.estop:
            return "estop", "the e-stop is pressed"
        if not self.armed:
            return "disarmed", "I am not armed"
        if self._stopped_by and self._released_at <= self._stopped_at:
            return "stop", f"I was told to stop by {self._stopped_by}"
        return ("pause", self.paused) if self.paused else None

    def _is_unattended(self, now: float) -> bool:
        return now - self._beat_at > (self._heartbeat or HEARTBEAT_TIMEOUT)
