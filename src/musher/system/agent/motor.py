"""The agent's lasting actions. Each becomes a motion for the layers, and ends on their progress."""

from dataclasses import dataclass

from musher import bdi
from musher.messages.control import Motion, Progress
from musher.messages.world import Percepts, Pose2D
from musher.world.geometry import distance, wrap

MAX_COORDINATE = 1e5
HEADWAY, HEADWAY_TURN = 0.15, 0.3  # less than this, in metres or radians, is still waiting


@dataclass(frozen=True, eq=False)
class _Wish:
    call: bdi.Call
    kind: str
    target: Pose2D
    patience: float


class Motor:
    """One motion runs at a time. The operator's errand goes first, and a mission's motion resumes after it."""

    def __init__(self, actions: bdi.Actions) -> None:
        self.motion = Motion()
        self.progress: Progress | None = None
        self.hindrance = ""
        self._wishes: list[_Wish] = []
        self._active: _Wish | None = None
        self._anchor: Percepts | None = None

        @actions.action(
            "Drive to a point, in the manner any or straight, waiting at most Patience seconds.", lasting=True
        )
        def drive(call: bdi.Call, x: float, y: float, manner: str, patience: float) -> None:
            if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
                raise bdi.Failure(f"that is beyond the limit of {MAX_COORDINATE:g} m", "unreachable")
            self._wishes.append(
                _Wish(call, "straight" if manner == "straight" else "drive", Pose2D(x, y), float(patience))
            )

        @actions.action("Turn on the spot to a heading, waiting at most Patience seconds.", lasting=True)
        def turn_to(call: bdi.Call, yaw: float, patience: float) -> None:
            if not abs(yaw) <= MAX_COORDINATE:
                raise bdi.Failure(f"{yaw} is not a heading", "unreachable")
            self._wishes.append(_Wish(call, "face", Pose2D(yaw=wrap(yaw)), float(patience)))

    def follow(self, percepts: Percepts, progress: Progress | None, held_by: str) -> None:
        """Ends the running action if it has arrived, cannot arrive, or has waited too long."""
        if progress is not None and progress.motion_id == self.motion.id:
            self.progress = progress
        if (wish := self._active) is None:
            return
        state, reason = (
            (self.progress.state, self.progress.reason) if self.progress else ("", "the planning layer is silent")
        )
        anchor = self._anchor or percepts
        if (
            distance(anchor.pose, percepts.pose) > HEADWAY
            or abs(wrap(anchor.pose.yaw - percepts.pose.yaw)) > HEADWAY_TURN
        ):
            anchor = percepts
        self._anchor, waited = anchor, percepts.time - anchor.time
        self.hindrance = (percepts.fault or reason or held_by or "I am making no headway") if waited > 1.0 else ""
        if state == "arrived" and percepts.at_rest:
            wish.call.succeed()
        elif state == "unreachable":
            wish.call.fail(reason, "unreachable")
        elif waited >= wish.patience:
            wish.call.fail(f"I waited {wish.patience:g} s, but {self.hindrance}.", "held_up")

    def choose(self, now: float, errand: bdi.Goal | None, goal_id: str) -> Motion | None:
        """The motion to announce, if it has changed."""
        self._wishes = [wish for wish in self._wishes if wish.call.state is bdi.State.RUNNING]
        eligible = [wish for wish in self._wishes if errand is None or wish.call.goal is errand]
        if (wish := eligible[-1] if eligible else None) is self._active:
            return None
        self._active, self._anchor, self.progress, self.hindrance = wish, None, None, ""
        kind, target = (wish.kind, wish.target) if wish else ("rest", Pose2D())
        self.motion = Motion(now, self.motion.id + 1, kind, target, goal_id)
        return self.motion
