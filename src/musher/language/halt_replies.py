"""What the robot says to a stop or a pause. It claims no more than it did: it can halt only itself."""

import re
from collections.abc import Iterable, Sequence

from musher.base.goal_text import goal
from musher.base.messages.control import GuardStatus, HaltKind
from musher.base.messages.dialogue import Mind, Outcome
from musher.base.messages.programs import is_client, is_mcp_client
from musher.base.messages.world import Place
from musher.explain.sentences import words
from musher.language import stop_phrases
from musher.language.meaning import Halt

NOTHING_ELSE = "I can halt nothing but myself."


def reply_to_stop(text: str, halt: Halt, partners: Sequence[str]) -> tuple[str, Outcome]:
    """The reply to the words `text`, and its outcome."""
    shortfall = _shortfall("I have stopped", text, partners)
    if shortfall:
        return shortfall
    if halt.more:
        return "I have stopped. I took that as a stop, and did nothing else.", Outcome.UNCLEAR
    return "I have stopped.", Outcome.ACHIEVED


def reply_to_pause(text: str, partners: Sequence[str]) -> tuple[str, Outcome]:
    """The reply to the words `text`, and its outcome."""
    shortfall = _shortfall("I have paused", text, partners)
    if shortfall:
        return shortfall
    return 'I have paused. Say "carry on", or give me another goal.', Outcome.ACHIEVED


def reply_to_idle_resume(mind: Mind, places: Iterable[Place]) -> str:
    """For a robot with no errand. It names whatever may set it off all the same."""
    beliefs = "\n".join(mind.beliefs)
    level, low = (re.search(rf"^{name}\(([0-9]+)", beliefs, re.MULTILINE) for name in ("battery", "low_battery"))
    has_dock = any(goal("dock", place.name) in beliefs for place in places)
    if re.search(r"^must_leave\(", beliefs, re.MULTILINE):
        return "I am no longer held, and will now leave the area that its hours close."
    if has_dock and level and low and int(level[1]) < int(low[1]):
        return "I am no longer held, and will now go and charge."
    if mind.schedules:
        return "I am no longer held. My schedules run again, and one that is due starts now."
    return "I am no longer held, and have nothing to do."


def refusal_to_resume(program: str, guard: GuardStatus) -> str:
    """Why this sender's "carry on" does not count, or an empty string. A client may pass on anyone's words."""
    if is_mcp_client(program):
        return "An MCP client cannot resume. A new goal lifts its own halt, and only the operator lifts any other."
    others = [halt for halt in guard.halts if halt.program != program]
    if not is_client(program) or not others:
        return ""
    rule = "A program's words lift only a halt of its own"
    for halt in others:
        if halt.kind != HaltKind.MISSION:
            return f"{rule}, and `resume` lifts this one: {words(halt.reason)}."
    return f"{rule}, and these would also lift the hold on any mission. Call `resume`, or give a new goal."


def _shortfall(done: str, text: str, partners: Sequence[str]) -> tuple[str, Outcome] | None:
    """The reply if the words also meant another robot, or something that is no robot."""
    others = " or ".join(stop_phrases.robots_meant(text, partners))
    if others:
        advice = "`musher stop`, or the console's STOP, stops every robot."
        return f"{done}, but I cannot stop {others}. {advice}", Outcome.FAILED
    if stop_phrases.is_of_something_else(text):
        return f"{done}. {NOTHING_ELSE}", Outcome.UNCLEAR
    return None
