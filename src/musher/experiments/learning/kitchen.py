"""The small cases of Ciatto and others (2025), and what a source that is often wrong does to the library."""

import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from musher import bdi
from musher.agent.learning.learned_plans import LearnedPlan
from musher.agent.learning.learner import Learner, PlanSearch
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.step_by_step import StepByStep
from musher.base.messages.decisions import Choice
from musher.base.messages.dialogue import ModelRequest
from musher.experiments.learning.toy_learner import Source, ToyLearner, always, reply_with, scripted
from musher.explain.sentences import rule_words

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

    def __init__(
        self, source: Source, options: LearningOptions, more: str = "", learner: type[Learner] = Learner
    ) -> None:
        self.done: list[str] = []
        self.failed_actions = 0
        actions = bdi.Actions()
        for name in ("walk_to", "boil_water", "steep_tea", "pour_in_cup", "hand_to"):
            actions.action(name, name=name)(self._act)
        self.toy_learner = ToyLearner(PROGRAM + more, actions, source, options, kinds=(learner, StepByStep))
        self.tidy()

    def tidy(self) -> None:
        """Puts the world back as it began. What the agent has learned stays."""
        self._room = "hall"
        self._made = set[str]()
        self.done = []
        self._perceive()

    def achieves(self, goal: str) -> bool:
        """Gives the agent a goal in a tidy world. The true world says whether it was achieved, and not the agent."""
        self.tidy()
        self.toy_learner.achieve(goal)
        name, _, argument = goal.removesuffix(")").partition("(")
        wanted = {"go_to": f"at({argument})", "make_tea": "cup_of_tea", "serve": f"served({argument})"}[name]
        return wanted in self._truths()

    def _truths(self) -> list[str]:
        return [f"at({self._room})", *self._made]

    def _act(self, call: bdi.Call, *arguments: str) -> bool:
        self.done.append(bdi.show(call.term))
        works, makes = {
            "walk_to": (arguments in [("hall",), ("kitchen",), ("study",)], ""),
            "boil_water": (self._room == "kitchen", "boiled"),
            "steep_tea": ("boiled" in self._made, "steeped"),
            "pour_in_cup": ("steeped" in self._made, "cup_of_tea"),
            "hand_to": ("cup_of_tea" in self._made and self._room == "study", f"served({''.join(arguments)})"),
        }[call.term.name]
        if not works:
            self.failed_actions += 1
        elif call.term.name == "walk_to":
            self._room = arguments[0]
        else:
            self._made.add(makes)
        self._perceive()
        return works

    def _perceive(self) -> None:
        for name in ("at", "boiled", "steeped", "cup_of_tea", "served"):
            self.toy_learner.agent.set_percepts(
                name, [each for each in self._truths() if each.partition("(")[0] == name]
            )


def cases(model: Source | None, options: LearningOptions) -> list[dict[str, Any]]:
    """The four published cases. The last two always begin with a scripted bad plan, which is what they are about."""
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
        kitchen = Kitchen(_first_saying(bad, after), options)
        calls = []
        achieved = []
        for goal in goals:
            before = len(kitchen.toy_learner.calls)
            achieved.append(kitchen.achieves(goal))
            calls.append(len(kitchen.toy_learner.calls) - before)
        rows.append(
            {
                "case": case,
                "source": f"a scripted bad plan, then {after.name}" if bad else after.name,
                "achieved": achieved,
                "calls": calls,
                "rejected_by": [
                    rule_words(each) for each in kitchen.toy_learner.decisions if each.choice == Choice.REJECTED
                ],
                "plan_from": [each.origin for each in kitchen.toy_learner.learner.library.learned.values()],
                "actions": kitchen.done,
            }
        )
    return rows


def _first_saying(texts: list[str], after: Source) -> Source:
    unsaid = list(texts)
    first = scripted(lambda _: unsaid.pop(0))
    return Source(after.name, lambda request: (first if unsaid else after).ask(request))


class _Unchecked(Learner):
    """Runs any plan that parses, but drops one that fails and asks again, as often as the product may."""

    def vet(self, learned: LearnedPlan, goal: bdi.Struct) -> None:
        pass


class _AsPublished(_Unchecked):
    """A plan that parses joins the library, and stays whatever comes of it. So each goal gets one proposal."""

    def _judge(self, call: bdi.Call, search: PlanSearch, number: int, failure: str) -> None:
        if not self.is_achieved(search.goal):
            raise bdi.Failure(failure)


LEARNERS = {"checks on": Learner, "checks off": _Unchecked, "as published": _AsPublished}


def pollution(model: Source | None, seed: int, goals: int = 200) -> dict[str, Any]:
    """Each learner serves the same guests, with plans from a source that is wrong half the time."""
    return {name: _serve_guests(learner, model, seed, goals) for name, learner in LEARNERS.items()}


def _serve_guests(learner: type[Learner], model: Source | None, seed: int, goals: int) -> dict[str, Any]:
    chance = random.Random(seed)
    source = model or scripted(_half_wrong(random.Random(seed)))
    kitchen = Kitchen(source, LearningOptions(planner=False), _GUESTS, learner)
    library = kitchen.toy_learner.learner.library
    achieved = 0
    bad = set[int]()
    share_achieved = []
    bad_plans = []
    for number in range(1, goals + 1):
        goal = f"serve(guest{chance.randrange(GUESTS)})"
        if kitchen.achieves(goal):
            achieved += 1
        else:  # a plan is bad if the true world did not give its goal
            bad |= {each.number for each in library.learned.values() if each.goal == goal}
        share_achieved.append(achieved / number)
        bad_plans.append(float(len(bad & library.learned.keys())))
    return {
        "source": source.name,
        "goals": goals,
        "achieved": achieved,
        "calls": len(kitchen.toy_learner.calls),
        "failed_actions": kitchen.failed_actions,
        "plans_kept": len(library.learned),
        "bad_plans_kept": int(bad_plans[-1]),
        "share_achieved": share_achieved,
        "bad_plans": bad_plans,
    }


def plot_pollution(result: dict[str, Any], path: Path) -> None:
    """Draws a result of `pollution`, goal by goal."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    labels = {"share_achieved": "share of goals achieved so far", "bad_plans": "bad plans in the library"}
    for axes, (key, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
        for (name, row), style in zip(result.items(), ("-", "--", ":"), strict=True):
            axes.plot(range(1, row["goals"] + 1), row[key], style, label=name)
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
