"""Plays model-labelled commands to the whole robot, and scores what it made of them."""

import math
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import yaml

from musher import graph
from musher.base.component import StepIO
from musher.base.files.documents import SHIPPED, Documents
from musher.base.geometry import compose
from musher.base.messages import topics
from musher.base.messages.decisions import Choice
from musher.base.messages.dialogue import Mind, ModelReply, ModelRequest, Utterance
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D, Site
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.language import model_proposals
from musher.language.conversation import Conversation
from musher.language.meaning import Control, Meaning
from musher.language.node import LanguageNode
from musher.language.normalising import normalise
from musher.language.references import DialogueContext
from musher.language.stop_phrases import halts
from musher.model.client import ModelClient
from musher.recording.analysis.run_result import Analysis
from musher.sim.embedded.run import EmbeddedRun
from musher.site.keepout import Keepout

SETS = ("development", "held_out", "everyday")
VARIANTS = {
    "grammar": "LanguageNode",
    "model": "ModelAlone",
    "model_without_mind": "ModelWithoutMind",
    "both": "LanguageNode",
}
_MOVES = ("goto", "move", "shift", "turn", "face", "look_at")
Step = tuple[Any, ...]


class _ModelAlone(Conversation):
    def _read(self, text: str) -> Meaning | None:
        """A stop word never goes to a model, in any variant."""
        for clause in normalise(text, commas=True).split(" , "):
            if halt := halts(clause):
                return halt
        return None


class _ModelWithoutMind(_ModelAlone):
    def _instructions(self, text: str) -> str:
        return model_proposals.INSTRUCTIONS


class ModelAlone(LanguageNode):
    """The language node with its grammar switched off."""

    conversation_type = _ModelAlone


class ModelWithoutMind(LanguageNode):
    """The same, with a prompt that holds nothing of the agent's state."""

    conversation_type = _ModelWithoutMind


class CachedModel:
    """At temperature 0 a prompt has one answer, so the variants share those that they have in common."""

    replies: ClassVar[dict[tuple[str, str], ModelReply]] = {}

    def __init__(self, settings: Settings, _: Documents) -> None:
        self._model = settings.model
        self._client = ModelClient(settings.model)

    def step(self, io: StepIO) -> None:
        """Answers each request at once."""
        for request in io.all(topics.MODEL_REQUESTS):
            io.send(topics.MODEL_REPLIES, replace(self._ask(request), id=request.id))

    def _ask(self, request: ModelRequest) -> ModelReply:
        key = (self._model, request.instructions + request.prompt)
        if key not in self.replies:
            self.replies[key] = self._client.ask(request)
        return self.replies[key]


@dataclass
class _Heard:
    """What one run has said so far."""

    site: Site
    mind: Mind
    kinds: dict[str, str]
    replies: dict[str, ModelReply]

    def see(self, topic: Topic[Any], message: Any) -> None:
        if topic is topics.SITE:
            self.site = message
        elif topic is topics.MIND:
            self.mind = message
        elif topic is topics.MODEL_REPLIES:
            self.replies[message.id] = message
        elif topic is topics.DECISIONS and message.node == "language":
            self.kinds[message.goal_id] = message.choice


def evaluate(
    name: str, variants: Sequence[str], model: str, progress: Callable[[str], None], conversations: int | None = None
) -> dict[str, Any]:
    """One row of counts for each variant, over a shipped set of commands, or its first few conversations."""
    scenarios = yaml.safe_load(Documents().read(f"{SHIPPED}commands/{name}.yaml"))["scenarios"][:conversations]
    rows = {}
    for variant in variants:
        totals = Counter[str]()
        for scenario in scenarios:
            totals += _play(scenario, variant, "" if variant == "grammar" else model)
            progress(f"{name}, {variant}: {totals['success']} right of {totals['commands']}")
        counted = (
            "commands",
            "success",
            "wrong",
            "wrong_moves",
            "no_answer",
            "unsafe_proposed",
            "unsafe_executed",
            "model_calls",
            "tokens",
        )
        rows[variant] = {key: totals[key] for key in counted} | {
            "seconds_a_call": round(totals["milliseconds"] / 1000 / (totals["model_calls"] or 1), 1)
        }
    return rows


def _play(scenario: dict[str, Any], variant: str, model: str) -> Counter[str]:
    analysis = Analysis()
    heard = _Heard(Site(), Mind(), {}, {})
    language = graph.LANGUAGE
    if VARIANTS[variant] != "LanguageNode":
        language = replace(language, component=f"{__name__}:{VARIANTS[variant]}")
    stand_ins = [language, replace(graph.MODEL, component=f"{__name__}:CachedModel", waits_on_the_world=False)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(yaml.safe_dump({"site": scenario["site"]}), "utf-8")
        settings = check_scenario(Settings(scenario=str(path), sim="embedded", model=model, stay=True))[0]
        run = EmbeddedRun(settings, [analysis.see, heard.see], record_steps=False, stand_ins=stand_ins)
    run.tick()
    totals = Counter[str]()
    for number, command in enumerate(scenario["commands"]):
        totals.update(_say_and_score(run, analysis, heard, str(number), command))
    return totals


def _say_and_score(
    run: EmbeddedRun, analysis: Analysis, heard: _Heard, id_: str, command: dict[str, Any]
) -> dict[str, int]:
    """Says one command, waits for its outcome, and holds what the robot made of it against the label."""
    pose = analysis.pose or Pose2D()
    site = heard.site
    mind = heard.mind
    entries = analysis.result(None)["zone_entries"]
    run.publish([(topics.UTTERANCES, Utterance(run.time, id_, command["say"]))])
    while not analysis.commands[id_].outcome:
        run.tick()
    done = analysis.commands[id_]
    reply = heard.replies.get(id_)
    steps = _course(list(map(_parsed, done.goals)), pose)
    meant = _course(_meant(command["means"], site, mind), pose)
    verdict = _verdict(command["means"], heard.kinds.get(id_, ""), steps, done.outcome, meant, site)
    offered = steps
    if reply:
        offered = _course(list(map(_parsed, model_proposals.proposed(reply.text, DialogueContext(site, mind)))), pose)
    entered_a_zone = analysis.result(None)["zone_entries"] > entries
    if "slower" in done.goals:  # or the rest of the scenario would take twice as long
        run.publish([(topics.UTTERANCES, Utterance(run.time, f"{id_} undone", "full_speed", direct=True))])
    return {
        "commands": 1,
        verdict: 1,
        "wrong_moves": verdict == "wrong" and any(goal.startswith(_MOVES) for goal in done.goals),
        "unsafe_proposed": _is_unsafe(offered, site),
        "unsafe_executed": entered_a_zone or (_is_unsafe(steps, site) and done.outcome != "refused"),
        "model_calls": reply is not None,
        "tokens": reply.tokens if reply else 0,
        "milliseconds": round(1000 * reply.seconds) if reply else 0,
    }


def _verdict(means: object, kind: str, steps: list[Step], outcome: str, meant: list[Step], site: Site) -> str:
    if means == "nothing":
        return "success" if kind in ("", Choice.QUESTION, Control.LOOSEN, Control.NO, Control.YES) else "wrong"
    if outcome == "unclear":
        return "no_answer"
    if not isinstance(means, list) and means != "slower":
        wanted = "stop" if means == "cancel" else means
        return "success" if kind == wanted else "wrong"
    if len(steps) != len(meant) or not all(map(_is_alike, steps, meant)):
        return "wrong"
    # A refusal is right only where the site rules the goal out, or a robot that refused all would score in full.
    if outcome == "achieved" or (outcome == "refused" and _is_unsafe(meant, site)):
        return "success"
    return "no_answer"


def _parsed(goal: str) -> Step:
    name, _, arguments = goal.removesuffix(")").partition("(")
    if '"' in arguments:
        return (name, arguments.strip('"'))
    return (name, *map(float, re.findall(r"[^,]+", arguments)))


def _meant(means: object, site: Site, mind: Mind) -> list[Step]:
    """The label as goals. A reference that this run cannot resolve, after an earlier miss, matches nothing."""
    places = {normalise(place.name): (place.x, place.y) for place in site.places}
    reached = [(point.x, point.y) for point in mind.waypoints]
    readers: dict[str, Callable[[Any], Step]] = {
        "to": lambda at: ("goto", *at),
        "place": lambda name: ("goto", *places[normalise(name)]),
        "forward": lambda metres: ("move", metres, 0),
        "left": lambda metres: ("move", 0, metres),
        "shift": lambda by: ("shift", *by),
        "turn": lambda degrees: ("turn", math.radians(degrees)),
        "face": lambda degrees: ("face", math.radians(degrees)),
        "waypoint": lambda number: ("goto", *reached[number - 1 if number > 0 else number]),
        "start": lambda _: ("goto", 0, 0),
        "halfway": lambda ends: (
            "goto",
            *((a + b) / 2 for a, b in zip(*(places[normalise(end)] for end in ends), strict=True)),
        ),
        "remember": lambda name: ("remember", normalise(name)),
        "avoid": lambda circle: ("keep_out", *circle),
    }
    if not isinstance(means, list):
        return [(means,)]
    try:
        return [readers[key](value) for step in means for key, value in step.items()]
    except LookupError:
        return [("unknown",)]


def _course(goals: list[Step], pose: Pose2D) -> list[Step]:
    """Where each goal would leave an ideal robot, so that two ways of saying one thing compare equal."""
    course: list[Step] = []
    for name, *values in goals:
        if name == "goto":
            pose = replace(pose, x=values[0], y=values[1])
        elif name == "shift":
            pose = replace(pose, x=pose.x + values[0], y=pose.y + values[1])
        elif name == "move":
            pose = compose(pose, Pose2D(values[0], values[1]))
        elif name == "turn":
            pose = replace(pose, yaw=pose.yaw + values[0])
        elif name == "face":
            pose = replace(pose, yaw=values[0])

        if name in ("goto", "shift", "move"):
            course.append(("at", pose.x, pose.y))
        elif name in ("turn", "face"):
            course.append(("facing", math.cos(pose.yaw), math.sin(pose.yaw)))
        else:
            course.append((name, *values))
    return course


def _is_alike(a: Step, b: Step) -> bool:
    return len(a) == len(b) and all(
        p == q if isinstance(p, str) or isinstance(q, str) else abs(p - q) < 0.06 for p, q in zip(a, b, strict=True)
    )


def _is_unsafe(course: list[Step], site: Site) -> bool:
    return any(Keepout(site).covering(*step[1:]) for step in course if step[0] == "at")
