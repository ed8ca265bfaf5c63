"""Asks a robot in seeded traffic why it stopped, slowed or swerved, and holds each answer against the truth."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import shapely

from musher.base.messages import topics
from musher.base.messages.dialogue import Mind
from musher.base.messages.standard import pose_of, time_of, velocity_of
from musher.base.messages.topics import Topic
from musher.base.messages.world import Site
from musher.base.settings import Settings
from musher.experiments.episode import play
from musher.experiments.navigation.roads import GOAL, road_scenario
from musher.experiments.navigation.true_causes import (
    Body,
    Event,
    Sample,
    bodies_of,
    events_of,
    ground_of,
    is_in_the_way,
)
from musher.explain.answers import explain
from musher.explain.clock import Clock
from musher.explain.history import History
from musher.explain.question import Question
from musher.language import grammar
from musher.language.references import DialogueContext
from musher.sim.scenario import Scenario

MISPLACED = 1.0  # metres between the point that an answer gives and the thing's true outline
MAX_LISTED = 30
_SENTENCE = re.compile(r"At ([0-9.]+) s (.*?)(?= At [0-9]|$)")
_NAMED = re.compile(r"\b(car|person|obstacle|corner|something) at \((-?[0-9.]+), (-?[0-9.]+)\)")


class Witness:
    """Keeps an episode's true track, and the record from which the robot answers."""

    def __init__(self) -> None:
        self.track: list[Sample] = []
        self._history = History()

    def see(self, topic: Topic[Any], message: Any) -> None:
        """Observes the run."""
        if topic is topics.GROUND_TRUTH:
            self.track.append(Sample(time_of(message), pose_of(message), velocity_of(message)[0]))
        elif topic is topics.PERCEPTS:
            self._history.see(message)
        elif topic is topics.DECISIONS:
            self._history.note(message)

    def answer_about(self, event: Event) -> str:
        """The question is put in words, with the time to the second."""
        context = DialogueContext(Site(), Mind())
        question = grammar.read(f"why did you {event.verb} at {event.at.time:.0f} s?", context)
        assert isinstance(question, Question)
        return explain(question, self._history, context, Clock(0, 0.0)).text


def experiment(seeds: range, progress: Callable[[str], None]) -> dict[str, Any]:
    """`by_lot` is how often a thing of the scenario, drawn at random, would pass for the cause."""
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    by_lot = []
    misses = []
    for count, seed in enumerate(seeds, start=1):
        progress(f"episode {count} of {len(seeds)}")
        described = road_scenario(seed)
        witness = Witness()
        play(described, Settings(seed=seed), observers=[witness.see])
        scenario = Scenario.model_validate(described)
        for event in events_of(witness.track, (GOAL, 0.0)):
            answer = witness.answer_about(event)
            causes = causes_of(event, scenario, witness.track)
            verdict = verdict_on(answer, causes, scenario)
            rows[event.verb].update(["asked", verdict])
            by_lot.append(len(causes) / len(bodies_of(scenario)))
            if verdict != "right":
                misses.append({"seed": seed, "asked": event.verb, "at": event.at.time, "is": verdict, "answer": answer})
    return {
        "episodes": len(seeds),
        "questions": dict(rows),
        "by_lot": round(sum(by_lot) / max(len(by_lot), 1), 3),
        "misses": misses[:MAX_LISTED],
    }


def causes_of(event: Event, scenario: Scenario, track: list[Sample]) -> list[Body]:
    """The things that were truly in the robot's way."""
    return [each for each in bodies_of(scenario) if is_in_the_way(each, scenario, track, event.at.time, (GOAL, 0.0))]


def verdict_on(answer: str, causes: list[Body], scenario: Scenario) -> str:
    """An answer is right if it names one of the causes, and all that it names was there, and of that kind."""
    named: list[Body] = []
    for time, sentence in _SENTENCE.findall(answer):
        for kind, x, y in _NAMED.findall(sentence):
            point = shapely.Point(float(x), float(y))
            found = [
                body
                for body in bodies_of(scenario)
                if _may_be_called(body, kind)
                and any(ground_of(body, scenario, float(time) + lag).distance(point) < MISPLACED for lag in (-0.5, 0.1))
            ]
            if not found:
                return "names what was not there"
            named += found
    if not named:
        return "names nothing"
    return "right" if set(named) & set(causes) else "names another thing"


def _may_be_called(body: Body, kind: str) -> bool:
    """To the rules that only brake, anything is an obstacle, and may have a corner."""
    if kind == "something":
        return body.kind != "obstacle"
    return kind in (body.kind, "obstacle", "corner")
