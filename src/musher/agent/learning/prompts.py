"""What a model is told when it is asked for plans, at three levels, and how its reply becomes AgentSpeak."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from musher import bdi
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.options import PromptLevel
from musher.agent.learning.plan_checks import RejectedError
from musher.agent.learning.term_patterns import instances

MAX_LISTED = 40
_SYNTAX = """You write AgentSpeak plans for an agent, as JSON. A plan has a trigger, a context and a body.
The trigger is the goal. The context is "true", or beliefs joined by " & ". The body is a list of steps.
A step is an action, or "!" and a goal. Variables begin with a capital letter. Use only the steps and beliefs given."""
_MEANINGS = """
The agent runs the first plan whose trigger matches and whose context holds, one step after another.
A step works only if what it needs is true. The goal counts as achieved only if the steps really bring it about."""
_EXAMPLES = """
Example, for the goal post(letter) with the steps seal(Thing), !walk(Place) and drop(Thing):
{"plans":[{"trigger":"post(Thing)","context":"true","body":["seal(Thing)","!walk(postbox)","drop(Thing)"]}]}"""
_TEXT = {"type": "string"}
_PLAN = {
    "type": "object",
    "properties": {"trigger": _TEXT, "context": _TEXT, "body": {"type": "array", "items": _TEXT}},
    "required": ["trigger", "context", "body"],
    "additionalProperties": False,
}
SCHEMA = json.dumps(
    {
        "type": "object",
        "properties": {"plans": {"type": "array", "items": _PLAN}},
        "required": ["plans"],
        "additionalProperties": False,
    }
)


@dataclass(frozen=True)
class RefusedPlan:
    """An earlier try, which the model is shown."""

    text: str
    why: str


def instructions(domain: PlanningDomain, level: str) -> str:
    """The same for every goal of a program, so that a server can keep it in its cache."""
    explained = level != PromptLevel.SYNTAX
    opening = _SYNTAX
    if explained:
        opening += _MEANINGS
    if level == PromptLevel.EXAMPLES:
        opening += _EXAMPLES
    lines = [opening, "Steps:", *steps_of(domain, explained), "Beliefs:"]
    for belief, words in list(domain.beliefs.items())[:MAX_LISTED]:
        line = bdi.show(belief)
        if explained:
            line += f": {words}"
        lines.append(line)
    return "\n".join(lines)


def steps_of(domain: PlanningDomain, explained: bool) -> list[str]:
    """A line for each permitted step; if `explained`, with what it does and needs."""
    lines = []
    for step, words in list(domain.permitted.items())[:MAX_LISTED]:
        needs = [bdi.show(need) for each in domain.operators if each.step.name == step.name for need in each.needs]
        line = domain.written(step)
        if explained:
            line += f": {words}"
            if needs:
                line += f"; needs {', '.join(needs)}"
        lines.append(line)
    return lines


def prompt(
    goal: bdi.Struct, agent: bdi.Agent, domain: PlanningDomain, known: Sequence[str], faults: Sequence[RefusedPlan]
) -> str:
    """What is true now, the goal, and the plans that will not do."""
    facts = [bdi.show(fact) for pattern in domain.beliefs for fact in instances(agent, pattern)][:MAX_LISTED]
    lines = [
        f"True now: {', '.join(facts) or 'nothing'}",
        *(f"A plan that it has, which does not do: {each[:300]}" for each in known[:3]),
    ]
    lines.append(f"Goal: {bdi.show(goal)}, achieved when {' & '.join(map(bdi.show, domain.conditions(goal)))}")
    lines += [f"This was refused: {each.text[:400]}\nBecause {each.why[:300]}" for each in faults[-2:]]
    return "\n".join(lines)


def plans_in(domain: PlanningDomain, reply: str) -> str:
    """The AgentSpeak that a model's JSON stands for. It has yet to be checked."""
    try:
        return "\n".join(_plan_text(each, domain) for each in json.loads(reply)["plans"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise RejectedError("syntax", "the reply is not JSON with a list of plans") from None


def _plan_text(plan: dict[str, Any], domain: PlanningDomain) -> str:
    trigger = plan["trigger"].strip().removeprefix("+").removeprefix("!")
    context = plan["context"].strip() or "true"
    body = "; ".join(_as_meant(step.strip().rstrip(".;"), domain) for step in plan["body"]) or "true"
    return f"+!{trigger} : {context} <- {body}."


def _as_meant(step: str, domain: PlanningDomain) -> str:
    """Small models put "!" where they like. The domain says what each name is, so that slip costs no round."""
    bare = step.removeprefix("!")
    name = bare.partition("(")[0].strip()
    for permitted in domain.permitted:
        if permitted.name == name:
            return bare if domain.is_action(permitted) else f"!{bare}"
    if name in (belief.name for belief in domain.beliefs):
        return f"?{bare}"
    return step
