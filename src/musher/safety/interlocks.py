"""The switches that hold the robot still wherever it is: arming, the e-stop, the joystick and the heartbeat."""

import math

from musher.base.messages.control import ANYONE, OPERATOR, Halt, HaltKind, Stop
from musher.safety.halts import ClockRead, GoalAccepted, Halts, Imposed, Resumed

JOYSTICK_RELEASE = 0.5
HEARTBEAT_TIMEOUT = 2.0
ESTOP = "the e-stop"
_PRESSED = "the e-stop is pressed"


class Interlocks:
    """A switch imposes its halt when it trips, and again when it lets go. In between, nothing lifts a halt."""

    def __init__(self, *, armed: bool, heartbeat: float = 0.0, estop_by: str = OPERATOR) -> None:
        """With `heartbeat`, in seconds, one is required. Without, it counts only once it has been heard."""
        self.halts = Halts()
        self.armed = armed
        self.estop: bool | None = None
        self._heartbeat, self._estop_by = heartbeat, estop_by
        self._joystick_at: float | None = None  # while it is in use
        self._beat_at = -math.inf if heartbeat else math.inf
        self._unattended = False

    @property
    def paused(self) -> str:
        pause = self.halts.of_kind(HaltKind.PAUSE)
        return pause.reason if pause else ""

    @property
    def locked(self) -> str:
        """Why nothing can lift a halt just now, or an empty string."""
        if self.estop:
            return _PRESSED
        if self._joystick_at is not None:
            return "the joystick is in use"
        return "the operator's heartbeat is not arriving" if self._unattended else ""

    def holding(self) -> tuple[str, str] | None:
        """The rule that forbids all motion now, with its reason."""
        if self.estop:
            return "estop", _PRESSED
        if not self.armed:
            return "disarmed", "I am not armed"
        halt = self.halts.of_kind(HaltKind.STOP) or self.halts.of_kind(HaltKind.PAUSE)
        return (str(halt.kind), halt.reason) if halt else None

    def impose(self, *halts: Halt) -> None:
        for halt in halts:
            self.halts.on(Imposed(halt))

    def accept_goal(self, time: float, program: str) -> None:
        if not self.locked:
            self.halts.on(GoalAccepted(time, program))

    def resume(self, time: float) -> str:
        """Lifts every halt that came before `time`. Returns why the robot still cannot move, if it cannot."""
        if self.locked:
            return self.locked
        self.halts.on(Resumed(time))
        hold = self.holding()
        return hold[1] if hold else ""

    def arm(self, now: float) -> str:
        """Lifts no halt. Returns why it cannot arm, if it cannot."""
        if not self.armed and not self._heartbeat:  # the way to go on without a heartbeat that was only volunteered
            self._beat_at, self._unattended = math.inf, False
        if self.locked:
            return self.locked
        if self._is_overdue(now):
            return "the operator's heartbeat is not arriving"
        if not self.armed:
            self.impose(Halt(now, HaltKind.MISSION, ANYONE, "I have only just been armed"))
        self.armed = True
        return ""

    def hear_estop(self, now: float, pressed: bool) -> Stop | None:
        """Returns the stop that a press amounts to."""
        was_pressed, self.estop = bool(self.estop), pressed
        if pressed == was_pressed:
            return None
        stop = Stop(now, ESTOP, self._estop_by)
        self.impose(*stop.halts(now))
        return stop if pressed else None

    def hear_joystick(self, now: float) -> None:
        if self._joystick_at is None:
            self._pause_for_joystick(now)
        self._joystick_at = now

    def hear_heartbeat(self, now: float) -> None:
        self._beat_at = now

    def watch(self, now: float) -> None:
        """Notices what has fallen silent."""
        if now > 0:  # until then, the time is not known
            self.halts.on(ClockRead(now))
        if self._joystick_at is not None and now - self._joystick_at >= JOYSTICK_RELEASE:
            self._pause_for_joystick(self._joystick_at)
            self._joystick_at = None
        unattended = self.armed and self._is_overdue(now)
        if unattended != self._unattended:
            self._unattended = unattended
            self.impose(Halt(now, HaltKind.PAUSE, OPERATOR, "the operator's heartbeat was lost"))

    def _pause_for_joystick(self, time: float) -> None:
        self.impose(Halt(time, HaltKind.PAUSE, OPERATOR, "the joystick took over"))

    def _is_overdue(self, now: float) -> bool:
        return now - self._beat_at > (self._heartbeat or HEARTBEAT_TIMEOUT)
