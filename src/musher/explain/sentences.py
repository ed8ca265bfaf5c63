"""The one place where decisions and their reasons become words."""

import re
from dataclasses import replace

from musher.base.geometry import spoken
from musher.base.messages.causes import Cause
from musher.base.messages.control import GuardStatus
from musher.base.messages.decisions import BEGINNINGS, Choice, Decision, Rule
from musher.base.messages.reasons import Ground, GroundKind, Reason, Reasons, quoted
from musher.explain import cause_templates

WORTH_SAYING = 0.3  # metres of doubt about the pose; less is within what "I am at" promises
STOPPED = "The robot stays stopped until you resume, or give it a goal that it accepts."
MISSION_WAITS = 'My mission waits until you say "carry on", or run `musher resume`.'

_TYPE_TESTS = re.compile(r"(?:\.(?:number|string|atom|list)\([^()]*\)(?: & )?)+")  # which are no beliefs
# The choices that hold the robot back, and what it then did.
HALTS: dict[str, str] = {
    Choice.EMERGENCY_BRAKE: "braked",
    Choice.SLOW_DOWN: "slowed down",
    Choice.SLOW: "slowed down",
    Choice.WAIT: "waited",
    Choice.YIELD: "gave way",
    Choice.GIVE_WAY: "gave way",
    Choice.MAKE_WAY: "moved aside",
    Choice.EVADE: "got out of the way",
    Choice.STOP: "stopped",
}
_ENDINGS: dict[str, str] = {
    Choice.REFUSED: "I refused the goal",
    Choice.FAILED: "I gave up the goal",
    Choice.CANCELLED: "I dropped what I was doing",
    Choice.ACHIEVED: "I finished my errand",
}
_ANSWERS = {Choice.GRANTED: "{}.", Choice.UNSTORED: "{}.", Choice.DENIED: "I cannot: {}."}
# Any other rule is one of the guard's.
_RULES = {
    Rule.NONE: "",
    Rule.REQUEST: "the guard",
    Rule.LAYER: "the {layer} layer's {choice} rule",
    Rule.RIGHT_OF_WAY: "the CC's joint plan with another robot",
    Rule.FORWARD_SIMULATION: "the forward simulation",
    Rule.ROUTE_SEARCH: "the route search",
    Rule.NAV2: "Nav2",
    Rule.THINKING: "the thinking rule",
    Rule.PREDICTION_CHECK: "the prediction check",
    Rule.SPEECH_ACT: "{sender} to {receiver}",
    Rule.COOPERATION: "the CC",
    Rule.MESSAGING: "the post",
    Rule.COMMITMENT: "its commitment",
    Rule.GRAMMAR: "the grammar",
    Rule.MODEL: "the model",
    Rule.DIRECT: "the direct",
    Rule.STATIC_CHECKS: "the static checks",
    Rule.EVERY_CHECK: "every check",
    Rule.CHECK: "the {check} check",
    Rule.PERSISTENCE: "its {commitment} commitment",
    Rule.TRUSTED_BELIEFS: "the trusted beliefs",
    Rule.TRACK_RECORD: "its record",
    Rule.SLOW_CHECK: "the slow check",
}
_INTERRAP_LAYERS = {
    "BBC": "the BBC's {choice} behaviour",
    "PBC": "the PBC's {choice} plan",
    "CC": "the {choice} step of the CC's joint plan",
}


def worded(decision: Decision) -> Decision:
    """The decision with its sentence filled in, ready to send."""
    if decision.choice == Choice.MISSION_WAITS:
        sentence = MISSION_WAITS
    elif decision.choice in BEGINNINGS:
        sentence = ", then ".join(decision.goals)
        if decision.name("program"):
            sentence += f", for {decision.name('program')}"
    elif decision.rule == Rule.REQUEST:
        sentence = _ANSWERS[Choice(decision.choice)].format(words(*decision.reasons))
    else:
        sentence = words(*decision.reasons)
    return replace(decision, reason=sentence)


def warning(time: float, node: str, text: str, goal_id: str = "") -> Decision:
    """The record of something that went wrong outside Musher's own decisions, such as in a plugin or on the disk."""
    return worded(Decision(time, node, Choice.WARNING, reasons=[quoted(text)], goal_id=goal_id))


def words(*reasons: Reason | None) -> str:
    """Reasons as one sentence, with no capital and no full stop. For None it is empty."""
    given = [reason for reason in reasons if reason]
    sentence = ""
    for index, reason in enumerate(given):
        cause = Cause(reason.cause)
        if index:
            sentence += cause_templates.LINKS.get(cause, " and ")
        if "{rest}" in cause_templates.CAUSES[cause]:
            return sentence + _clause(reason, rest=words(*given[index + 1 :]))
        sentence += _clause(reason)
    return sentence


def ground_words(*ground: Ground | None) -> str:
    """Such as "the forbidden area pit and a wall on the map". For None it is empty."""
    return " and ".join(_ground_words(each) for each in ground if each)


def _ground_words(ground: Ground) -> str:
    if ground.near:
        return cause_templates.UNNAMED_GROUND[GroundKind(ground.kind)].format(near=ground.near)
    text = cause_templates.GROUND[GroundKind(ground.kind)].format(name=ground.name)
    if ground.clock_is_wrong:
        return f"{text} (closed, as my clock is plainly wrong)"
    if ground.closes and ground.opens:
        return f"{text} (closed from {ground.closes} until {ground.opens})"
    if ground.opens:
        return f"{text} (closed until {ground.opens})"
    return text


def rule_words(decision: Decision) -> str:
    """What decided it, such as "the guard's keepout rule". It is empty where no rule did."""
    if decision.rule == Rule.PLAN:
        return plan_words(decision.name("label"), decision.name("file"), decision.name("line"))
    template = _RULES.get(Rule(decision.rule), f"the guard's {decision.rule} rule")
    if decision.rule == Rule.LAYER:
        template = _INTERRAP_LAYERS.get(decision.name("layer"), template)
    if decision.name("subject"):
        template += ": {subject}"
    names = {entry.key: entry.value for entry in decision.names}
    return template.format(choice=decision.choice, **names)


def plan_words(label: str, file: str, line: str) -> str:
    """An AgentSpeak plan, by its place in its program."""
    if label:
        return f"the plan @{label} at {file}:{line}"
    return f"the plan at {file}:{line}"


def halt_sentence(decision: Decision) -> str:
    """For a choice among HALTS: what the robot did, why, and by which rule."""
    return f"I {HALTS[decision.choice]} because {decision.reason} ({rule_words(decision)})."


def ending_sentence(decision: Decision) -> str:
    """How a goal ended, with the plan and the belief that decided it."""
    sentence = f"{_ENDINGS[decision.choice]}: {decision.reason}"
    if rule := rule_words(decision):
        sentence += f" That was decided by {rule}."
    if evidence := [line for line in evidence_lines(decision) if not _TYPE_TESTS.fullmatch(line)]:
        sentence += f" The belief behind it: {'; '.join(evidence)}."
    if decision.name("program"):
        sentence += f" It was asked for by {decision.name('program')}."
    return sentence


def headline(decision: Decision) -> str:
    """The choice and its rule, such as "stop by the guard's keepout rule"."""
    if rule := rule_words(decision):
        return f"{decision.choice} by {rule}"
    return decision.choice


def evidence_lines(decision: Decision) -> list[str]:
    """A line for each thing that the decision rested on."""
    lines = lines_of(decision.evidence)
    if decision.asked_because:
        lines.insert(0, f"asked because {words(*decision.asked_because)}")
    if decision.choice not in BEGINNINGS:  # whose sentence is its goals
        lines += decision.goals
    return lines


def lines_of(reasons: Reasons) -> list[str]:
    """A line for each of several reasons that stand by themselves, such as the options that lost."""
    return [words(reason) for reason in reasons]


def caveat(status: GuardStatus) -> str:
    """What must be said with any claim of where the robot is; or an empty string."""
    if status.distrusted:
        return f"But {status.trouble}."
    if status.doubt >= WORTH_SAYING:
        return f"But my other sensors put me {status.doubt:g} m from there."
    return ""


def expired(age: float) -> str:
    """The reply to a command that was too long on its way."""
    return f"That took {age:.0f} s to reach me, so it has expired. Give it again if you still want it."


def _clause(reason: Reason, rest: str = "") -> str:
    values: dict[str, object] = {entry.key: entry.value for entry in reason.names}
    values |= {figure.key: figure.value for figure in reason.figures}
    values |= {
        "rest": rest,
        "ground": ground_words(*reason.ground),
        "mover": cause_templates.MOVERS.get(reason.name("size")),
    }
    values["nav2_error"] = cause_templates.NAV2_ERRORS.get(reason.name("name"), "failed")
    if "x" in values:
        values["at"] = spoken(reason.figure("x"), reason.figure("y"))
    return cause_templates.CAUSES[Cause(reason.cause)].format_map(values)
