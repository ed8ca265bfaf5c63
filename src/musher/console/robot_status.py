"""A robot's state in a word, who or what holds it, and whether a person may walk up to it."""

import math
from dataclasses import dataclass
from enum import StrEnum

from musher.base.messages import topics
from musher.base.messages.control import OPERATOR, GuardStatus, HaltKind, MotionKind
from musher.base.messages.decisions import ENDINGS, Choice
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
    approach = Approach.SAFE if _needs_a_person(state, time, guard) else Approach.MAY_START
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
        return Activity.WAITING, ": ".join(filter(None, (goal, _hindrance(state, time))))
    return Activity.IDLE, "its mission waits for Resume" if mind.mission_waits else "waiting for a command"


def _hindrance(state: ConsoleState, time: float) -> str:
    """Why the layer that drives, or the guard, does as it does."""
    for span in reversed(state.timeline.spans):
        if span.kind in ("layer", "guard") and span.start <= time < span.end:
            return span.why
    return ""


def _needs_a_person(state: ConsoleState, time: float, guard: GuardStatus) -> bool:
    """A program can lift the halt that it imposed itself, and a command that came after a halt may be about to."""
    halts = [halt.time for halt in guard.halts if halt.kind != HaltKind.MISSION and halt.program == OPERATOR]
    return guard.estop or not guard.armed or (bool(halts) and not _has_open_command(state, max(halts), time))


def _has_open_command(state: ConsoleState, since: float, time: float) -> bool:
    """Words that are still being read, or a goal that has not ended, such as "wait a minute and then go"."""
    until = math.inf if state.live else time
    said = [each for each in state.exchanges.values() if since < each.time <= until]
    if any(not any(reply.outcome and reply.time <= until for reply in each.replies) for each in said):
        return True
    errands = [each for each in state.history.errands if since < each.time <= until]
    given = {each.goal_id for each in errands if each.choice in (Choice.ACCEPTED, Choice.QUEUED)}
    return bool(given - {each.goal_id for each in errands if each.choice in ENDINGS})
