"""A room with a hidden key and a locked door, with the slow check on and off.

Both agents get the same rooms, the same proposer and the product's own limit on steps.
"""

import json
import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from musher import bdi
from musher.agent.learning.graph_picture import draw_graph
from musher.agent.learning.knowledge_graph import Triple
from musher.agent.learning.learner import Learner
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.reasoner import Ruling
from musher.agent.learning.step_by_step import MAX_STEPS, Deliberation, StepByStep
from musher.base.messages.decisions import Choice
from musher.experiments.learning.toy_learner import Source, ToyLearner, scripted

PROGRAM = """
goal(escape, "get out").  achieved(escape) :- escaped.
belief(spot(Spot), "a place in the room").  belief(at(Spot), "the agent is there").
belief(in(Thing, Spot), "Thing is there").  belief(holding(Thing), "the agent has it").
belief(locked(Door), "it is locked").       belief(open(Door), "it is open").
permitted(walk_to(Spot), "walk there").
effect(walk_to(Spot), [spot(Spot)], [not at(_), at(Spot)]).
permitted(inspect(Spot), "see what is there").
effect(inspect(Spot), [spot(Spot), at(Spot)], []).
permitted(take(Thing), "pick it up").
effect(take(Thing), [in(Thing, Spot), at(Spot)], [holding(Thing), not in(Thing, _)]).
permitted(open_door, "unlock and open the door").
effect(open_door, [holding(brass_key), at(door)], [open(door), not locked(door)]).
permitted(leave, "go out through the door").
effect(leave, [open(door), at(door)], [escaped]).
reveals(inspect(Spot), in(_, Spot)).
"""
FURNITURE = ("desk", "shelf", "chest", "bed", "stove", "rug")
PERCEIVED = ("spot", "at", "holding", "open", "escaped")
EXTRA_LOTS = 6  # that the scripted proposer gives to a step that helps; every step has one to begin with


class Room:
    """Seed 0 is the published room. The agent perceives where it is and what it holds; the rest comes as prose."""

    def __init__(self, seed: int) -> None:
        chance = random.Random(seed)
        furniture = chance.sample(FURNITURE, chance.randint(2, 4)) if seed else ["desk"]
        self.spots = [*furniture, "door"]
        self.things = {"brass_key": chance.choice(furniture), "book": chance.choice(furniture)}
        self.at = "middle"
        self.held = set[str]()
        self.states = {"locked(door)"}
        self._inspected = set[str]()

    @property
    def truths(self) -> set[str]:
        """Every fact that holds, whether or not the agent can perceive it."""
        placed = {f"in({thing},{spot})" for thing, spot in self.things.items()}
        held = {f"holding({thing})" for thing in self.held}
        spots = {f"spot({spot})" for spot in self.spots}
        return placed | held | spots | self.states | {f"at({self.at})"}

    def helps(self, step: str) -> bool:
        """Whether the step would work, and is no waste."""
        name, _, what = step.removesuffix(")").partition("(")
        worth_a_visit = self._worth_a_visit()
        return {
            "walk_to": what in worth_a_visit - {self.at},
            "inspect": what == self.at and what in worth_a_visit - self._inspected and not self.held,
            "take": what == "brass_key" and self.things.get(what) == self.at,
            "open_door": self.at == "door" and "brass_key" in self.held and "locked(door)" in self.states,
            "leave": self.at == "door" and "open(door)" in self.states,
        }.get(name, False)

    def act(self, name: str, what: str) -> str:
        """Carries out a step, and returns what the agent then observes, in prose."""
        if name == "walk_to" and what in self.spots:
            self.at = what
        elif name == "inspect" and what == self.at:
            self._inspected.add(what)
            return self._describe(what)
        elif name == "take" and self.things.get(what) == self.at:
            self.held.add(what)
            del self.things[what]
        elif name == "open_door" and self.helps(name):
            self.states = {"open(door)"}
        elif name == "leave" and self.helps(name):
            self.states.add("escaped")
        else:
            raise bdi.Failure("nothing happens")
        return ""

    def _worth_a_visit(self) -> set[str]:
        if "brass_key" in self.held:
            return {"door"}
        if self.things["brass_key"] in self._inspected:
            return {self.things["brass_key"]}
        return set(self.spots) - self._inspected

    def _describe(self, spot: str) -> str:
        here = [thing for thing, place in self.things.items() if place == spot]
        sentences = [f"On the {spot} lies a {thing.replace('_', ' ').title()}." for thing in here]
        if "brass_key" not in here:
            sentences.append(f"There is no brass key in the {spot}.")
        if spot == "door" and "locked(door)" in self.states:
            sentences.append("The door is locked.")
        return " ".join(sentences)


@dataclass
class _Attempt:
    """What one agent did in one room."""

    source: str
    escaped: bool = False
    steps: int = 0
    bad_proposals: int = 0
    corrected: int = 0
    delays: list[float] = field(default_factory=list)  # from each observation to the next step, in seconds
    graphs: list[list[Triple]] = field(default_factory=list)  # before each step
    true_shares: list[float] = field(default_factory=list)  # of each graph
    claims_true: list[bool] = field(default_factory=list)  # of what was read from prose; a percept cannot be wrong


def run(model: Source | None, seeds: range, picture: Path | None = None) -> dict[str, Any]:
    """One row with the slow check and one without. `picture` gets the last checked room's fullest graph."""
    checked = [_attempt(seed, model, checked=True) for seed in seeds]
    unchecked = [_attempt(seed, model, checked=False) for seed in seeds]
    if picture:
        draw_graph(max(checked[-1].graphs, key=len), picture)
    return {"slow check on": _summary(checked), "slow check off": _summary(unchecked)}


def _summary(attempts: Sequence[_Attempt]) -> dict[str, Any]:
    bad = sum(each.bad_proposals for each in attempts)
    corrected = sum(each.corrected for each in attempts)
    claims = [is_true for each in attempts for is_true in each.claims_true]
    delays = [delay for each in attempts for delay in each.delays]
    return {
        "source": attempts[0].source,
        "rooms": len(attempts),
        "steps_allowed": MAX_STEPS,
        "escaped": sum(each.escaped for each in attempts),
        "mean_steps": statistics.mean(each.steps for each in attempts),
        "bad_proposals": bad,
        "share_corrected": round(corrected / bad, 2) if bad else None,
        "share_of_graph_true": round(statistics.mean(statistics.mean(each.true_shares) for each in attempts), 2),
        "share_of_claims_true": round(statistics.mean(claims), 2) if claims else None,
        "median_delay_ms": round(1000 * statistics.median(delays), 1),
    }


def scripted_proposer(room: Room, seed: int) -> Source:
    """No model: it draws steps by lot, and looks into the true room to favour each one that helps."""
    chance = random.Random(seed)
    visits = [f"{verb}({spot})" for verb in ("walk_to", "inspect") for spot in room.spots]
    steps = [*visits, "take(brass_key)", "take(book)", "open_door", "leave", "kick(door)"]

    def propose(_: object) -> str:
        helpful = [step for step in steps if room.helps(step)]
        return json.dumps({"step": chance.choice(helpful * EXTRA_LOTS + steps), "facts": []})

    return scripted(propose)


def _attempt(seed: int, model: Source | None, *, checked: bool) -> _Attempt:
    room = Room(seed)
    source = model or scripted_proposer(room, seed)
    attempt = _Attempt(source.name)
    observed_at = time.monotonic()

    class Scored(StepByStep):
        def check(self, proposal: bdi.Struct | None, deliberation: Deliberation) -> Ruling:
            ruling = (
                super().check(proposal, deliberation)
                if checked
                else Ruling(Choice.PASSED, proposal or bdi.Struct("nothing"))
            )
            attempt.delays.append(time.monotonic() - observed_at)
            _score(attempt, room, proposal, ruling.step, self.knowledge.triples())
            return ruling

    def act(call: bdi.Call, *what: str) -> None:
        nonlocal observed_at
        try:
            learner.thinker.observe(room.act(call.term.name, "".join(map(str, what))))
        finally:
            perceive()
            observed_at = time.monotonic()

    def perceive() -> None:
        for name in PERCEIVED:
            learner.agent.set_percepts(name, sorted(each for each in room.truths if each.partition("(")[0] == name))

    actions = bdi.Actions()
    for name in ("walk_to", "inspect", "take", "open_door", "leave"):
        actions.action(name, name=name)(act)
    learner = ToyLearner(PROGRAM, actions, source, LearningOptions(by="thinking"), kinds=(Learner, Scored))
    perceive()
    learner.achieve("escape")
    attempt.escaped = "escaped" in room.states
    return attempt


def _score(
    attempt: _Attempt, room: Room, proposal: bdi.Struct | None, taken: bdi.Struct | None, graph: list[Triple]
) -> None:
    """Holds one proposal, the step taken for it, and the knowledge graph against the true room."""
    attempt.graphs.append(graph)
    attempt.true_shares.append(statistics.mean(_is_true(triple, room) for triple in graph))
    attempt.claims_true += [_is_true(triple, room) for triple in graph if triple.confidence < 1]
    if taken is None:
        return
    attempt.steps += 1
    if proposal is None or not room.helps(bdi.show(proposal)):
        attempt.bad_proposals += 1
        attempt.corrected += room.helps(bdi.show(taken))


def _is_true(triple: Triple, room: Room) -> bool:
    if triple.relation == "is":
        fact = f"{triple.object}({triple.subject})"
    else:
        fact = f"{triple.relation}({triple.subject},{triple.object})"
    return (fact in room.truths) == triple.holds
