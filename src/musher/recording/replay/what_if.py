"""Replays a bag with another program, other gates or another site, up to the first act that would differ."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import shapely

from musher import bdi
from musher.agent.program import load_program
from musher.agent.term_messages import term_of
from musher.base.component import Messages, StepIO
from musher.base.files.documents import Documents, InputError
from musher.base.geometry import spoken
from musher.base.messages import topics
from musher.base.messages.control import Leg, Motion, MotionKind
from musher.base.messages.decisions import Choice, Decision, Rule
from musher.base.messages.effects import EffectRequest, TermPart
from musher.base.messages.topics import Topic
from musher.base.messages.world import Site
from musher.explain.sentences import evidence_lines, headline, lines_of, rule_words, words
from musher.navigation.gate.gates_file import load_gates
from musher.recording.analysis.verdict import NoVerdictError
from musher.recording.bag.reader import BagReader, settings_of
from musher.recording.replay.replay import Difference, Replay
from musher.recording.replay.tape import Life, Tape
from musher.site.site_file import load_site

CORNER_TOLERANCE = 0.1  # metres

NO_EVIDENCE = "From there on the robot would have been elsewhere, so what follows in the bag is no longer evidence."
MAX_WHY = 800  # characters
_SOURCE_ANNOTATION = re.compile(r"\[source\(.*?\)\]")  # of an AgentSpeak term
# Within one instant, a cause comes before its effects in this order.
_DECIDERS = ("language", "agent", "search", "planning", "modeling", "pbc", "gate", "bbc", "nav2", "guard")
_LOADERS: dict[str, Callable[[str, Documents], object]] = {
    "agent": load_program,
    "gates": load_gates,
    "site": load_site,
}


def what_if(path: Path, changes: dict[str, str], *, namespace: str | None = None) -> Replay:
    """`changes` gives a file for any of `agent`, `gates` and `site`."""
    tape = Tape(BagReader(path, namespace))
    site = load_site(changes["site"], Documents()) if "site" in changes else None
    outcome, first = Replay(gaps=tape.gaps, incomplete=tape.incomplete), None
    for name in (name for name in _DECIDERS if name in tape.nodes):
        reads_a_changed_file = changes.keys() & set(tape.nodes[name].parameters)
        hears_of_the_site = site and name != "gate"
        if not (reads_a_changed_file or hears_of_the_site):
            continue
        for life in tape.lives(name):
            difference = _first_difference(tape, life, changes, site, outcome, first.time if first else float("inf"))
            first = difference or first
    if not outcome.decisions and tape.gaps:
        raise NoVerdictError(["no node that would be changed can be replayed", *tape.gaps], path)
    if not outcome.decisions:
        raise InputError("the bag holds no node that this would change", str(path))
    outcome.differences, outcome.first_differences = int(first is not None), [first] if first else []
    return outcome


def _first_difference(
    tape: Tape, life: Life, changes: dict[str, str], site: Site | None, outcome: Replay, before: float
) -> Difference | None:
    settings = settings_of(life.start)[0]
    changed: Any = {key: name for key, name in changes.items() if key in life.spec.parameters}
    fresh = Documents()
    for key, file in changed.items():  # reads the new file, and all that it names
        _LOADERS[key](file, fresh)
    recorded = {entry.key: entry.value for entry in life.start.documents}
    documents = Documents(recorded | fresh.read_so_far)
    name, why = life.spec.name, ""
    original: Site | None = None

    def change_site(io: StepIO) -> None:
        nonlocal original
        for index, (topic, message) in enumerate(io.inputs):
            if site and topic in (topics.SITE, topics.ROUTE_REQUESTS):
                then = message if topic is topics.SITE else message.site
                original = original or then
                now = _with_additions(site, original, then)
                io.inputs[index] = topic, now if topic is topics.SITE else replace(message, site=now)

    for taped, io in tape.decide_again(life, replace(settings, **changed), documents, change_site):
        step = taped.record
        if step.time >= before:
            break
        outcome.decisions += 1
        outcome.nodes[name] = outcome.nodes.get(name, 0) + 1
        why = _reasons(io.outputs) or why
        kept = [taped.messages[ref] for ref in step.produced if ref in taped.messages]
        lacking = {ref.topic for ref in step.produced if ref not in taped.messages}
        then_acts = _acts((each.topic, each.decode()) for each in kept)
        now_acts = _acts(each for each in io.outputs if each[0].name not in lacking)
        if then_acts != now_acts:
            return Difference(
                name, step.number, step.time, "; ".join(then_acts) or "nothing", "; ".join(now_acts) or "nothing", why
            )
    return None


def _with_additions(site: Site, original: Site, current: Site) -> Site:
    """What was added during the run is added to the new site too."""
    zones = [each for each in current.zones if each not in original.zones]
    places = [each for each in current.places if each not in original.places]
    rules = [each for each in current.rules if each not in original.rules]
    site = replace(site, clock_offset=current.clock_offset, time_zone=current.time_zone)
    return replace(site, zones=[*site.zones, *zones], places=[*site.places, *places], rules=[*site.rules, *rules])


def _acts(outputs: Iterable[tuple[Topic[Any], Any]]) -> list[str]:
    """What a node did, without what any edit changes, such as the line that a plan stands on."""
    acts = []
    for topic, message in outputs:
        if topic is topics.MOTION and message.kind != MotionKind.REST:
            acts.append(_motion_words(message))
        elif topic is topics.GOAL_STATUS and message.outcome:
            acts.append(f"the goal is {message.outcome}")
        elif topic is topics.EFFECT_REQUESTS:
            acts.append(f"{'cancel' if message.cancel else 'perform'} {_called(message)}")
        elif topic is topics.GOAL_REQUESTS:
            acts.append(f"ask for {', '.join(message.goals)}")
        elif topic is topics.ADDITIONS:
            acts.append(f"add {', '.join(each.name for each in (*message.zones, *message.places))}")
        elif topic is topics.ROUTES:
            acts.append(f"a route by {_corners(message.legs)}" if message.legs else f"the route is {message.state}")
        elif topic in (topics.PROPOSALS, topics.COMMAND):
            acts.append(
                f"{message.layer} {message.action or 'idle'} at {message.linear + 0:.2f} "
                f"m/s, {message.angular + 0:.2f} rad/s".strip()
            )
        elif topic is topics.CMD_VEL and (message.twist.linear.x or message.twist.angular.z):
            acts.append(f"drive at {message.twist.linear.x:.2f} m/s, {message.twist.angular.z:.2f} rad/s")
        elif topic is topics.DECISIONS and message.choice == Choice.PRINT:
            acts.append(f'say "{message.reason}"')
    return acts


def _corners(legs: Sequence[Leg]) -> str:
    """A curve is many short legs, and a few points tell its shape."""
    starts = [(leg.start.x, leg.start.y) for leg in legs]
    if len(starts) > 2:
        starts = list(shapely.LineString(starts).simplify(CORNER_TOLERANCE).coords)
    return ", ".join(spoken(round(x, 1), round(y, 1)) for x, y in starts)


def _motion_words(motion: Motion) -> str:
    verb = "hold" if motion.hold else motion.kind
    if motion.kind == MotionKind.FACE:
        told = f"{verb} {motion.target.yaw:.2f} rad"
    else:
        told = f"{verb} to {spoken(motion.target.x, motion.target.y)}"
    if motion.pace:
        told += f" at {motion.pace:g} of top speed"
    return told


def _called(request: EffectRequest) -> str:
    """Without the names of its variables, which make no difference to the world."""
    parts = [replace(part, text="_") if part.kind == TermPart.VARIABLE else part for part in request.action]
    return bdi.show(term_of(parts))


def _reasons(outputs: Messages) -> str:
    """The last two decisions that have something to tell, and why a route is as it is."""
    decisions = [message for topic, message in outputs if topic is topics.DECISIONS]
    telling = [decision for decision in decisions if decision.rule != Rule.NONE or decision.reason]
    told = [_told(decision) for decision in telling[-2:]]
    told += [words(*message.reasons) for topic, message in outputs if topic is topics.ROUTES]
    return ". ".join(told)[:MAX_WHY]


def _told(decision: Decision) -> str:
    opening = rule_words(decision) if decision.choice == Choice.PLAN else headline(decision)
    parts = [opening, decision.reason, *evidence_lines(decision), *lines_of(decision.lost[:2])]
    return _SOURCE_ANNOTATION.sub("", "; ".join(part for part in parts if part))
