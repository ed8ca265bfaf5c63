"""The small cases of Ciatto and others (2025), and what a source that is often wrong does to the library."""

import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from musher import bdi
from musher.agent.learning.domain import Options
from musher.agent.learning.learned_plans import Learned
from musher.agent.learning.learner import Learner, Search
from musher.agent.learning.step_by_step import StepByStep
from musher.base.messages.dialogue import ModelRequest
from musher.experiments.learning.toy_learner import Source, ToyLearner, always, reply_with, scripted

PROGRAM = """
room(hall). room(kitchen). room(study).
goal(go_to(Room), "be in a room").           achieved(go_to(Room)) :- at(Room).
goal(make_tea, "make a cup of tea").         achieved(make_tea) :- cup_of_tea.
goal(serve(Guest), "bring tea to a guest").  achieved(serve(Guest)) :- served(Guest).
belief(at(Room), "the agent is in Room").
belief(room(Room), "Room is a room").
belief(boiled, "the water is hot").
belief(steeped, "the tea is brewed").
belief(cup_of_tea, "a cup of tea is ready").
permitted(walk_to(Room), "walk to a room").  effect(walk_to(Room), [room(Room)], [not at(_), at(Room)]).
permitted(boil_water, "boil the water").     effect(boil_water, [at(kitchen)], [boiled]).
permitted(steep_tea, "brew the tea").        effect(steep_tea, [boiled], [steeped]).
permitted(pour_in_cup, "fill a cup").        effect(pour_in_cup, [steeped], [cup_of_tea]).
"""
_GUESTS = """permitted(hand_to(Guest), "give the cup to a guest in the study").
effect(hand_to(Guest), [cup_of_tea, at(study)], [served(Guest)])."""
TEA = ("walk_to(kitchen)", "boil_water", "steep_tea", "pour_in_cup")
GUESTS = 40


class Kitchen:
    """The true world, written apart from the effects that the program declares."""

    def __init__(self, source: Source, options: Options, more: str = "", learner: type[Learner] = Learner) -> None:
        self.done: list[str] = []
        actions = bdi.Actions()
        for name in ("walk_to", "boil_water", "steep_tea", "pour_in_cup", "hand_to"):
            actions.action(name, name=name)(self._act)
        self.toy_learner = ToyLearner(PROGRAM + more, actions, source, options, kinds=(learner, StepByStep))
        self.tidy()

    def tidy(self) -> None:
        self._room, self._made, self.done = "hall", set[str](), []
        self._perceive()

    def _act(self, call: bdi.Call, *arguments: str) -> bool:
        self.done.append(bdi.show(call.term))
        works, makes = {
            "walk_to": (arguments in [("hall",), ("kitchen",), ("study",)], ""),
            "boil_water": (self._room == "kitchen", "boiled"),
            "steep_tea": ("boiled" in self._made, "steeped"),
            "pour_in_cup": ("steeped" in self._made, "cup_of_tea"),
            "hand_to": ("cup_of_tea" in self._made and self._room == "study", f"served({''.join(arguments)})"),
        }[call.term.name]
        if works:
            self._room, self._made = (self._room, self._made | {makes}) if makes else (arguments[0], self._made)
        self._perceive()
        return works

    def _perceive(self) -> None:
        for name in ("at", "boiled", "steeped", "cup_of_tea", "served"):
            self.toy_learner.agent.set_percepts(
                name, [each for each in (f"at({self._room})", *self._made) if each.partition("(")[0] == name]
            )


def cases(model: Source | None, options: Options) -> list[dict[str, Any]]:
    """The last two always begin with a scripted bad plan, which is what they are about."""
    good = {
        "go_to": reply_with(("go_to(Room)", "true", ["walk_to(Room)"])),
        "make_tea": reply_with(("make_tea", "true", TEA)),
    }
    played = {
        "go_to, twice": (["go_to(kitchen)"] * 2, []),
        "make_tea": (["make_tea"], []),
        "an invented action": (["go_to(kitchen)"], [reply_with(("go_to(Room)", "true", ["teleport(Room)"]))]),
        "a false claim of success": (["make_tea"], [reply_with(("make_tea", "true", ["+cup_of_tea"]))]),
    }
    rows = []
    for case, (goals, bad) in played.items():
        after = model or always(good[goals[0].partition("(")[0]])
        kitchen, calls, achieved = Kitchen(_first_saying(bad, after), options), [], []
        for goal in goals:
            kitchen.tidy()
            before = len(kitchen.toy_learner.calls)
            achieved.append(kitchen.toy_learner.achieve(goal).state is bdi.State.ACHIEVED)
            calls.append(len(kitchen.toy_learner.calls) - before)
        rows.append(
            {
                "case": case,
                "source": "a scripted bad plan, then " * bool(bad) + after.name,
                "achieved": achieved,
                "calls": calls,
                "rejected_by": [each.rule for each in kitchen.toy_learner.decisions if each.choice == "rejected"],
                "plan_from": [each.origin for each in kitchen.toy_learner.learner.library.learned.values()],
                "actions": kitchen.done,
            }
        )
    return rows


def _first_saying(texts: list[str], after: Source) -> Source:
    unsaid = list(texts)
    first = scripted(lambda _: unsaid.pop(0))
    return Source(after.name, lambda request: (first if unsaid else after).ask(request))


class _Credulous(Learner):
    """As published: a plan that parses joins the library, and stays whatever comes of it."""

    def vet(self, learned: Learned, goal: bdi.Struct) -> None:
        pass

    def _judge(self, call: bdi.Call, search: Search, number: int, failure: str) -> None:
        if not self.is_achieved(search.goal):
            raise bdi.Failure(failure)


def pollution(model: Source | None, seed: int, goals: int = 200) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, learner in (("checks on", Learner), ("checks off", _Credulous)):
        chance, source = random.Random(seed), model or scripted(_half_wrong(random.Random(seed)))
        kitchen, curve = Kitchen(source, Options(planner=False), _GUESTS, learner), list[tuple[float, int]]()
        achieved, bad = 0, set[int]()
        for number in range(1, goals + 1):
            kitchen.tidy()
            goal, library = f"serve(guest{chance.randrange(GUESTS)})", kitchen.toy_learner.learner.library
            if kitchen.toy_learner.achieve(goal).state is bdi.State.ACHIEVED:
                achieved += 1
            else:  # a plan is bad if the true world did not give its goal
                bad |= {each.number for each in library.learned.values() if each.goal == goal}
            curve.append((achieved / number, len(bad & library.learned.keys())))
        result[name] = {
            "source": source.name,
            "goals": goals,
            "achieved": achieved,
            "calls": len(kitchen.toy_learner.calls),
            "plans_kept": len(kitchen.toy_learner.learner.library.learned),
            "bad_plans_kept": curve[-1][1],
            "share_achieved": [share for share, _ in curve],
            "bad_plans": [float(count) for _, count in curve],
        }
    return result


def plot_pollution(result: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, key, label in zip(
        figure.subplots(1, 2),
        ("share_achieved", "bad_plans"),
        ("share of goals achieved so far", "bad plans in the library"),
        strict=True,
    ):
        for (name, row), style, colour in zip(result.items(), ("-", "--"), ("#0072b2", "#d55e00"), strict=True):
            axes.plot(range(1, row["goals"] + 1), row[key], style, color=colour, label=name)
        axes.set(xlabel="goals", ylabel=label)
        axes.legend(frameon=False)
    figure.suptitle(f"Source of plans: {result['checks on']['source']}", fontsize=10)
    figure.savefig(path, dpi=110)


def _half_wrong(chance: random.Random) -> Callable[[ModelRequest], str]:
    def write(request: ModelRequest) -> str:
        guest = re.findall(r"Goal: serve\((\w+)\)", request.prompt)[0]
        steps = [*TEA, "walk_to(study)", f"hand_to({guest})"]
        if chance.random() < 0.5:
            at = chance.randrange(len(steps))
            steps[at : at + 1] = chance.choice([[], ["microwave"], [f"+served({guest})"], ["walk_to(garden)"]])
        return reply_with((f"serve({guest})", "true", steps))

    return write
