"""A robot's state in a word, who or what holds it, and whether a person may walk up to it."""

from dataclasses import dataclass
from enum import StrEnum

from musher.base.messages import topics
from musher.base.messages.control import OPERATOR, GuardStatus, HaltKind, MotionKind
from musher.base.messages.dialogue import Mind
from musher.console.console_state import ConsoleState
from musher.explain.sentences import words

AT_REST = 0.02  # m/s, and rad/s


class Activity(StrEnum):
    """What the page calls a robot's state."""

    SILENT = "no data"
    CUT_OFF = "bag ends"
    UNLOCATED = "no pose"
    ESTOP = "e-stop"
    DISARMED = "disarmed"
    STOPPED = "stopped"
    PAUSED = "paused"
    DRIVING = "driving"
    WAITING = "waiting"
    IDLE = "idle"


class Approach(StrEnum):
    """What a person who walks up to the robot must expect."""

    SAFE = "At rest and held: safe to approach"
    MAY_START = "May start at any time"
    MOVING = "Moving: keep clear"
    UNKNOWN = "Unknown: keep clear"


@dataclass(frozen=True)
class Status:
    """One robot's card."""

    activity: Activity
    detail: str
    approach: Approach
    has_stop: bool = False  # its guard holds a stop, so a STOP has arrived
    can_resume: bool = False


def status_of(state: ConsoleState, time: float) -> Status:
    """It is safe only while something holds the robot that none but a person can lift."""
    if state.has_broken_off(time):
        return Status(Activity.CUT_OFF, "the recording was cut off here", Approach.UNKNOWN)
    guard = state.latest(topics.GUARD_STATUS, time) or GuardStatus()
    has_stop = any(halt.kind == HaltKind.STOP for halt in guard.halts)
    if state.is_silent(topics.PERCEPTS, time):
        if state.is_silent(topics.ODOM, time):
            return Status(Activity.SILENT, "nothing is heard from it", Approach.UNKNOWN, has_stop)
        return Status(Activity.UNLOCATED, "use Set pose", Approach.UNKNOWN, has_stop)
    percepts = state.latest(topics.PERCEPTS, time)
    is_moving = max(abs(percepts.linear), abs(percepts.angular)) > AT_REST
    mind = state.latest(topics.MIND, time) or Mind()
    activity, detail = _hold(guard) or _work(state, time, mind, is_moving=is_moving)
    approach = Approach.SAFE if _needs_a_person(guard) else Approach.MAY_START
    if is_moving:
        approach = Approach.MOVING
    elif guard.unguarded or state.has_fallen_silent("guard", time):
        approach = Approach.UNKNOWN
    return Status(activity, detail, approach, has_stop, can_resume=bool(guard.halts) or mind.mission_waits)


def _hold(guard: GuardStatus) -> tuple[Activity, str] | None:
    if guard.estop:
        return Activity.ESTOP, "the e-stop is pressed"
    if not guard.armed:
        return Activity.DISARMED, "`musher arm` lets it move"
    if halt := guard.gravest_halt:
        return Activity.STOPPED if halt.kind == HaltKind.STOP else Activity.PAUSED, words(halt.reason)
    if guard.paused:
        return Activity.PAUSED, guard.paused
    return None


def _work(state: ConsoleState, time: float, mind: Mind, *, is_moving: bool) -> tuple[Activity, str]:
    goal = next(iter(mind.intentions), "")
    motion = state.latest(topics.MOTION, time)
    if is_moving:
        return Activity.DRIVING, goal
    if goal or (motion and motion.kind != MotionKind.REST):
        return Activity.WAITING, goal
    return Activity.IDLE, "its mission waits for Resume" if mind.mission_waits else "waiting for a command"


def _needs_a_person(guard: GuardStatus) -> bool:
    """A program can lift the halt that it imposed itself."""
    by_operator = any(halt.kind != HaltKind.MISSION and halt.program == OPERATOR for halt in guard.halts)
    return guard.estop or not guard.armed or by_operator
