"""The agent's lasting actions. Each becomes a motion for the layers, whose progress comes back as percepts."""

from dataclasses import dataclass, replace

from musher import bdi
from musher.base.geometry import Headway, wrap
from musher.base.messages.control import Motion, Progress, ProgressState
from musher.base.messages.world import Percepts, Pose2D
from musher.explain.sentences import words

MAX_COORDINATE = 1e5


@dataclass(frozen=True, eq=False)
class _Wish:
    call: bdi.Call
    kind: str
    pose: Pose2D
    target: bdi.Struct  # as the percepts name it


class MotionActions:
    """One motion runs at a time. The operator's errand goes first, and a mission's motion resumes after it."""

    def __init__(self, actions: bdi.Actions) -> None:
        self.motion = Motion()
        self.progress: Progress | None = None
        self.hindrance = ""
        self._wishes: list[_Wish] = []
        self._wish: _Wish | None = None  # behind the motion; it may have been dropped, while its desire waits
        self._headway = Headway()
        self._reported: tuple[object, ...] = ()
        self._pace = 0.0
        self._eased: tuple[bdi.Goal, float] | None = None  # an errand, and its share of the pace

        @actions.action("Keep to this share of the present pace, until the errand that asks for it ends.")
        def ease_pace(call: bdi.Call, share: float) -> None:
            if call.goal is None:
                raise bdi.Failure("only an errand has a pace of its own; a mission calls set_pace")
            self._eased = call.goal, min(max(float(share), 0.1), 1.0)

        @actions.action("Keep to this share of the top speed, from 0.1 to 1.")
        def set_pace(call: bdi.Call, share: float) -> None:
            self._pace = max(float(share), 0.1) if share < 1 else 0.0

        @actions.action(
            "Drive to a point. The manner is any, or straight to back up rather than turn round.", lasting=True
        )
        def drive(call: bdi.Call, x: float, y: float, manner: str) -> None:
            kind = "straight" if manner == "straight" else "drive"
            self._wishes.append(_Wish(call, kind, Pose2D(float(x), float(y)), bdi.struct("point", x, y)))

        @actions.action("Turn on the spot to a heading.", lasting=True)
        def turn_to(call: bdi.Call, yaw: float) -> None:
            self._wishes.append(_Wish(call, "face", Pose2D(yaw=wrap(yaw)), bdi.struct("heading", yaw)))

    def follow(self, agent: bdi.Agent, percepts: Percepts, progress: Progress | None, held_by: str) -> None:
        if progress is not None and progress.motion_id == self.motion.id:
            self.progress = progress
        if (wish := self._wish) is None:
            self._report(agent, None, "", "", 0)
            return
        state, reason = "", "the planning layer is silent"
        if self.progress:
            state, reason = self.progress.state, words(*self.progress.reasons)
        if not _in_range(wish.pose):
            state, reason = ProgressState.UNREACHABLE, f"that is beyond the limit of {MAX_COORDINATE:g} m"
        waited = int(self._headway.stood_for(percepts.pose, percepts.time))
        self.hindrance = (percepts.fault or reason or held_by or "I am making no headway") if waited else ""
        # The robot first draws up to what blocks it.
        self._report(
            agent, wish.target, "" if state == ProgressState.BLOCKED and not percepts.at_rest else state, reason, waited
        )
        if state == ProgressState.ARRIVED and percepts.at_rest and not percepts.fault:
            wish.call.succeed()
        elif state == ProgressState.UNREACHABLE:
            wish.call.fail(reason, "unreachable")

    def choose(self, agent: bdi.Agent, now: float, errand: bdi.Goal | None, goal_id: str) -> None:
        self._wishes = [wish for wish in self._wishes if wish.call.state is bdi.State.RUNNING]
        if self._wishes == ([self._wish] if self._wish else []) and (errand is None or self._serves(errand)):
            return
        statuses = {desire.status for desire in agent.desires()}
        eligible = [
            wish for wish in self._wishes if errand is None or "outranked" in statuses or wish.call.goal is errand
        ]
        before, wish, earlier = self.motion, eligible[-1] if eligible else None, self._wish
        if (
            wish is None
            and earlier
            and "waiting" in statuses
            and earlier.call.state is not bdi.State.RUNNING
            and self.motion.goal_id == goal_id
        ):
            # The layers keep watching the way, so that the agent learns when it clears.
            self.motion = replace(before, hold=True)
        elif (
            wish
            and earlier
            and before.hold
            and wish.target == earlier.target
            and earlier.call.state is bdi.State.DROPPED
        ):
            self._wish, self.motion = wish, replace(before, hold=False)
        elif wish is not earlier:
            retry = wish and earlier and wish.target == earlier.target and before.goal_id == goal_id
            self._wish, self._headway, self.progress = wish, self._headway if retry else Headway(), None
            kind, pose = (wish.kind, wish.pose) if wish and _in_range(wish.pose) else ("rest", Pose2D())
            self.motion = Motion(now, before.id + 1, kind, pose, goal_id)

    def announced(self, *, held: bool, evades: bool) -> Motion:
        """With `held`, the layers find the way and do not take it."""
        pace = self._pace
        if self._eased and not self._eased[0].done:
            pace = (pace or 1.0) * self._eased[1]
        return replace(self.motion, hold=self.motion.hold or held, pace=pace, evades=evades)

    def has_route_for(self, goal_id: str) -> bool:
        """Then the site allows that goal, though an obstacle may be in the way."""
        state = self.progress.state if self.progress else ""
        return (
            self._wish is not None
            and self.motion.goal_id == goal_id
            and state in (ProgressState.MOVING, ProgressState.BLOCKED, ProgressState.ARRIVED)
        )

    def wait_afresh(self) -> None:
        """Time spent paused is not time without headway."""
        self._headway = Headway()

    def _serves(self, errand: bdi.Goal) -> bool:
        return self._wish is None or self._wish.call.goal is errand

    def _report(self, agent: bdi.Agent, target: bdi.Struct | None, state: str, reason: str, waited: int) -> None:
        if (report := (target, state, reason, waited, self.hindrance)) != self._reported:
            self._reported = report
            agent.set_percepts("blocked", [bdi.struct("blocked", target)] * (state == ProgressState.BLOCKED))
            agent.set_percepts(
                "unreachable", [bdi.struct("unreachable", target, reason)] * (state == ProgressState.UNREACHABLE)
            )
            agent.set_percepts("waiting", [bdi.struct("waiting", target, waited, self.hindrance)] * (waited > 0))


def _in_range(pose: Pose2D) -> bool:
    return all(abs(value) <= MAX_COORDINATE for value in (pose.x, pose.y, pose.yaw))
