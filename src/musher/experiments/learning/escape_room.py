"""A room with a hidden key and a locked door, with the slow check on and off."""

import json
import random
import statistics
import time
from pathlib import Path
from typing import Any

from musher import bdi
from musher.agent.learning.domain import Options
from musher.agent.learning.graph_picture import draw_graph
from musher.agent.learning.knowledge_graph import Triple
from musher.agent.learning.learner import Learner
from musher.agent.learning.reasoner import Ruling
from musher.agent.learning.step_by_step import StepByStep, Train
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
PATIENCE = 15  # steps, for the agent without the check


class Room:
    """Seed 0 is the published room. The agent perceives where it is and what it holds; the rest comes as prose."""

    def __init__(self, seed: int) -> None:
        chance = random.Random(seed)
        furniture = chance.sample(FURNITURE, chance.randint(2, 4)) if seed else ["desk"]
        self.spots, self.at, self.held, self.states = [*furniture, "door"], "middle", set[str](), {"locked(door)"}
        self.things = {"brass_key": chance.choice(furniture), "book": chance.choice(furniture)}
        self._inspected = set[str]()

    @property
    def truths(self) -> set[str]:
        placed = {f"in({thing},{spot})" for thing, spot in self.things.items()}
        return (
            placed
            | self.states
            | {f"at({self.at})", *(f"holding({each})" for each in self.held), *(f"spot({each})" for each in self.spots)}
        )

    def helps(self, step: str) -> bool:
        """Whether the step would work, and is no waste."""
        name, _, what = step.removesuffix(")").partition("(")
        key_is_seen = self.things.get("brass_key") in self._inspected
        worth_a_visit = (
            {"door"}
            if "brass_key" in self.held
            else {self.things["brass_key"]}
            if key_is_seen
            else set(self.spots) - self._inspected
        )
        return {
            "walk_to": what in worth_a_visit - {self.at},
            "inspect": what == self.at and what in worth_a_visit - self._inspected and not self.held,
            "take": what == "brass_key" and self.things.get(what) == self.at,
            "open_door": self.at == "door" and "brass_key" in self.held and "locked(door)" in self.states,
            "leave": self.at == "door" and "open(door)" in self.states,
        }.get(name, False)

    def act(self, name: str, what: str) -> str:
        if name == "walk_to" and what in self.spots:
            self.at = what
        elif name == "inspect" and what == self.at:
            self._inspected.add(what)
            found = [
                f"On the {what} lies a {thing.replace('_', ' ').title()}."
                for thing, spot in self.things.items()
                if spot == what
            ]
            lacking = [f"There is no brass key in the {what}."] * (self.things.get("brass_key") != what)
            return " ".join(
                found + lacking + ["The door is locked."] * (what == "door" and "locked(door)" in self.states)
            )
        elif name == "take" and self.things.get(what) == self.at:
            self.held.add(what)
            del self.things[what]
        elif name in ("open_door", "leave") and self.helps(name):
            self.states = {"open(door)", *["escaped"] * (name == "leave")}
        else:
            raise bdi.Failure("nothing happens")
        return ""


def run(model: Source | None, seeds: range, picture: Path | None = None) -> dict[str, Any]:
    rows = {}
    for name, checked in (("slow check on", True), ("slow check off", False)):
        episodes = [
            _episode(seed, model, checked, picture if checked and seed == seeds[-1] else None) for seed in seeds
        ]
        bad, corrected = (sum(each[key] for each in episodes) for key in ("bad", "corrected"))
        rows[name] = {
            "source": episodes[0]["source"],
            "rooms": len(episodes),
            "escaped": sum(each["escaped"] for each in episodes),
            "mean_steps": statistics.mean(each["steps"] for each in episodes),
            "bad_proposals": bad,
            "share_corrected": round(corrected / bad, 2) if bad else None,
            "share_of_graph_true": round(statistics.mean(each["true"] for each in episodes), 2),
            "median_delay_ms": round(
                1000 * statistics.median(delay for each in episodes for delay in each["delays"]), 1
            ),
        }
    return rows


def _episode(seed: int, model: Source | None, checked: bool, picture: Path | None) -> dict[str, Any]:
    room, actions, chance = Room(seed), bdi.Actions(), random.Random(seed)
    guesses = [
        *(f"{verb}({spot})" for verb in ("walk_to", "inspect") for spot in room.spots),
        "take(the key)",
        "take(book)",
        "open_door",
        "leave",
        "kick(door)",
    ]
    source = model or scripted(
        lambda _: json.dumps(
            {"step": chance.choice([each for each in guesses if room.helps(each)] * 6 + guesses), "facts": []}
        )
    )
    found: dict[str, Any] = {"source": source.name, "bad": 0, "corrected": 0, "delays": []}
    observed_at, graphs = time.monotonic(), list[list[Triple]]()

    class Judged(StepByStep):
        def check(self, proposal: bdi.Struct | None, train: Train) -> Ruling:
            blind = (
                Ruling("passed", proposal or bdi.Struct("nothing"))
                if train.steps <= PATIENCE
                else Ruling("stuck", None, "out of steps")
            )
            ruling = super().check(proposal, train) if checked else blind
            if ruling.step and not room.helps(bdi.show(proposal) if proposal else ""):
                found["bad"] += 1
                found["corrected"] += room.helps(bdi.show(ruling.step))
            found["delays"].append(time.monotonic() - observed_at)
            graphs.append(triples := self.knowledge.triples())
            truths.append(statistics.mean(_is_true(each, room) for each in triples))
            return ruling

    def act(call: bdi.Call, *what: str) -> None:
        nonlocal observed_at
        try:
            toy_learner.thinker.observe(room.act(call.term.name, "".join(map(str, what))))
        finally:
            perceive()
            observed_at = time.monotonic()

    def perceive() -> None:
        for name in ("spot", "at", "holding", "open", "escaped"):
            toy_learner.agent.set_percepts(name, sorted(each for each in room.truths if each.partition("(")[0] == name))

    for name in ("walk_to", "inspect", "take", "open_door", "leave"):
        actions.action(name, name=name)(act)
    truths: list[float] = []
    toy_learner = ToyLearner(PROGRAM, actions, source, Options(by="thinking"), kinds=(Learner, Judged))
    perceive()
    toy_learner.achieve("escape")
    if picture:
        draw_graph(max(graphs, key=len), picture)
    return found | {
        "escaped": "escaped" in room.states,
        "steps": sum(each.choice != "stuck" for each in toy_learner.decisions),
        "true": statistics.mean(truths),
    }


def _is_true(triple: Triple, room: Room) -> bool:
    fact = (
        f"{triple.object}({triple.subject})"
        if triple.relation == "is"
        else f"{triple.relation}({triple.subject},{triple.object})"
    )
    return (fact in room.truths) == triple.holds
