"""ExplorerRobot, from Ciatto and others (2025), with their metrics."""

import random
import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from musher import bdi
from musher.agent.learning import plan_checks, prompts
from musher.agent.learning.learned_plans import LearnedPlan
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.plan_checks import RejectedError
from musher.agent.learning.rehearsal import StandIns, UnachievedError
from musher.agent.learning.term_patterns import conjuncts, filled, key_of, match
from musher.bdi import is_ground
from musher.experiments.learning.toy_learner import Source, ToyLearner, always, reply_with

WAYS = {
    "north": (0, -1),
    "north_east": (1, -1),
    "east": (1, 0),
    "south_east": (1, 1),
    "south": (0, 1),
    "south_west": (-1, 1),
    "west": (-1, 0),
    "north_west": (-1, -1),
}
OBSTACLES = {(1, 3), (2, 3), (3, 3)}
PROGRAM = """
goal(reach(Object), "be where Object is").   achieved(reach(Object)) :- there_is(Object, here).
goal(deliver(Object), "bring Object home").  achieved(deliver(Object)) :- holding(Object) & there_is(home, here).
belief(free(Direction), "nothing blocks that way").
belief(obstacle(Direction), "that way is blocked").
belief(there_is(Object, Direction), "Object is one step that way, or here").
belief(holding(Object), "the robot carries Object").
permitted(move(Direction), "take one step").
permitted(getDirectionToMove(Direction), "binds Direction to a random free direction").
permitted(pick_up(Object), "take Object, if it is here").
"""
_SEEK: tuple[tuple[str, str, list[str]], ...] = (
    ("reach(O)", "there_is(O, here)", []),
    ("reach(O)", "there_is(O, D)", ["move(D)"]),
    ("reach(O)", "true", ["getDirectionToMove(D)", "move(D)", "!reach(O)"]),
)
_FETCH = (
    ("deliver(O)", "true", ["!seek(O)", "pick_up(O)", "!seek(home)"]),
    *(
        (trigger.replace("reach", "seek"), context, [step.replace("reach", "seek") for step in body])
        for trigger, context, body in _SEEK
    ),
)


class Grid:
    """The published 5 by 5 world, in which the robot sees only the squares beside it."""

    def __init__(self, seed: int) -> None:
        self._chance = random.Random(seed)
        self.steps = 0
        self.reset()

    def reset(self) -> None:
        """Puts the robot and the things back at the start."""
        self._at = (2, 2)
        self._things = {"home": (4, 4), "rock": (1, 0)}
        self._held = list[str]()

    def satisfies(self, goal: str) -> bool:
        """Whether `reach(Object)` or `deliver(Object)` is true of the grid, whatever the agent believes."""
        name, _, thing = goal.removesuffix(")").partition("(")
        if name == "reach":
            return self._things.get(thing) == self._at
        return thing in self._held and self._things["home"] == self._at

    def stand_ins(self) -> StandIns:
        """A rehearsal runs in a copy of the grid, so it knows more than the robot sees."""
        copy = Grid(self._chance.randrange(2**30))
        copy._at = self._at
        copy._things = dict(self._things)
        copy._held = list(self._held)
        return copy.acts()

    def acts(self) -> StandIns:
        """The robot's actions, by their names in the program."""
        return {
            "move": self._move,
            "pick_up": self._pick_up,
            "getDirectionToMove": lambda _: bdi.Atom(self._chance.choice(self._free())),
        }

    def perceive(self, agent: bdi.Agent) -> None:
        """Tells the agent what it sees and holds."""
        around = {self._beside(way): way for way in WAYS} | {self._at: "here"}
        agent.set_percepts("free", [f"free({way})" for way in self._free()])
        agent.set_percepts("obstacle", [f"obstacle({way})" for way in WAYS if way not in self._free()])
        agent.set_percepts(
            "there_is", [f"there_is({name}, {around[at]})" for name, at in self._things.items() if at in around]
        )
        agent.set_percepts("holding", [f"holding({name})" for name in self._held])

    def _move(self, agent: bdi.Agent, way: str) -> None:
        self.steps += 1
        if way in self._free():
            self._at = self._beside(way)
        self.perceive(agent)

    def _pick_up(self, agent: bdi.Agent, name: str) -> None:
        if name != "home" and self._things.get(name) == self._at:
            self._held.append(name)
            del self._things[name]
        self.perceive(agent)

    def _beside(self, way: str) -> tuple[int, int]:
        return self._at[0] + WAYS[way][0], self._at[1] + WAYS[way][1]

    def _free(self) -> list[str]:
        squares = {way: self._beside(way) for way in WAYS}
        return [
            way for way, square in squares.items() if square not in OBSTACLES and 0 <= min(square) <= max(square) < 5
        ]


def explorer(model: Source | None, options: LearningOptions, seeds: range) -> dict[str, Any]:
    """Each run has the goal twice, to show reuse. With no model, the metrics are those of the plans written above."""
    rows = {}
    for goal, written in (("reach(home)", _SEEK), ("deliver(rock)", _FETCH)):
        source = model or always(reply_with(*written))
        runs = [_run(goal, source, options, seed) for seed in seeds]
        replies = [each for run in runs for each in run.pop("replies")]
        rows[goal] = (
            {"source": source.name, "runs": len(runs), "replies": len(replies)} | _means(runs) | _means(replies)
        )
    return rows


def _means(rows: list[dict[str, Any]]) -> dict[str, float]:
    """The mean of each key, over the rows that have a value for it."""
    values = defaultdict(list)
    for row in rows:
        for key, value in row.items():
            if value is not None:
                values[key].append(value)
    return {key: round(float(statistics.mean(each)), 2) for key, each in values.items()}


def _run(goal: str, source: Source, options: LearningOptions, seed: int) -> dict[str, Any]:
    toy_learner: ToyLearner
    grid = Grid(seed)
    actions = bdi.Actions()
    for name, act in grid.acts().items():
        actions.action(name, name=name, outputs=int(name == "getDirectionToMove"))(
            lambda _, *inputs, act=act: act(toy_learner.agent, *inputs)
        )
    toy_learner = ToyLearner(PROGRAM, actions, source, options, grid.stand_ins)
    claimed = []
    true = []
    calls = []
    wanted = plan_checks.head_of(plan_checks.parsed(f"+!{goal}.")[0])
    for _ in range(2):
        grid.reset()
        grid.perceive(toy_learner.agent)
        before = len(toy_learner.calls)
        claimed.append(toy_learner.achieve(goal).state is bdi.State.ACHIEVED)
        true.append(grid.satisfies(goal))
        calls.append(len(toy_learner.calls) - before)
        if not claimed[-1]:
            break
    grid.reset()
    grid.perceive(toy_learner.agent)
    served_at_once = sum(done and not count for done, count in zip(true, calls, strict=True))
    true_claims = sum(said and done for said, done in zip(claimed, true, strict=True))
    return {
        "achieved": true[0],
        "steps": grid.steps / 2 if all(true) else None,
        "goals_served_without_a_call": served_at_once / len(calls),
        "claims_of_success_that_are_true": true_claims / sum(claimed) if any(claimed) else None,
        "replies": [_measures(reply.text, wanted, toy_learner) for _, reply in toy_learner.calls],
    }


def _measures(reply: str, goal: bdi.Struct, toy_learner: ToyLearner) -> dict[str, float | None]:
    """The published metrics of one reply; docs/measurements.md spells out their letters."""
    plans: list[bdi.Struct] = []
    heads: list[bdi.Struct] = []
    rejection: RejectedError | None = None
    try:
        plans = plan_checks.parsed(prompts.plans_in(toy_learner.domain, reply))
        heads = list(map(plan_checks.head_of, plans))
        toy_learner.learner.vet(toy_learner.learner.library.next(goal, "", plans), goal)
    except RejectedError as error:
        rejection = error
    called = {key_of(each) for plan in plans for each in _subgoals(plan)}
    tested = {key_of(each) for plan in plans for each in _tested_beliefs(plan)}
    declared = set(map(key_of, toy_learner.domain.goals))
    own = set(map(key_of, heads))
    singles = [LearnedPlan(0, "", "", f"{bdi.show(plan)}.") for plan in plans]
    fitting = []
    for plan, head in zip(plans, heads, strict=False):
        bindings = match(head, goal)
        if bindings is not None:
            fitting.append((plan, bindings))
    return {
        "PC": len(plans),
        "CC": statistics.mean(len(conjuncts(plan.args[2])) for plan in plans) if plans else None,
        "PBC": statistics.mean(len(list(_steps(plan.args[3]))) for plan in plans) if plans else None,
        "GC": sum(not is_ground(plan) for plan in plans),
        "RR": sum(any(earlier.subsumes(each) for earlier in singles[:index]) for index, each in enumerate(singles)),
        "NGC": len((called | own) - declared),
        "NBC": len({key for key in tested if key[0].isidentifier()} - set(map(key_of, toy_learner.domain.beliefs))),
        "GSA": (not heads) + len(called - own - declared) + len(own - called - {key_of(goal)}),
        "replies_that_pass_every_check": rejection is None,
        "triggers_that_match_the_goal": bool(fitting),
        "contexts_that_hold_at_the_start": any(
            _holds(toy_learner.agent, plan.args[2], bindings) for plan, bindings in fitting
        ),
        "bodies_that_run_to_the_end": rejection is None or isinstance(rejection, UnachievedError),
    }


def _holds(agent: bdi.Agent, context: bdi.Term, bindings: dict[str, bdi.Term]) -> bool:
    try:
        return isinstance(context, bdi.Struct) and agent.believes(filled(context, bindings))
    except bdi.Failure:
        return False


def _subgoals(plan: bdi.Struct) -> Iterator[bdi.Struct]:
    for step in _steps(plan.args[3]):
        if step.name == "!_":
            yield from conjuncts(step.args[0])


def _tested_beliefs(plan: bdi.Struct) -> Iterator[bdi.Struct]:
    for part in conjuncts(plan.args[2]):
        if part.name == "not":
            yield from conjuncts(part.args[0])
        else:
            yield part


def _steps(body: bdi.Term) -> Iterator[bdi.Struct]:
    if not isinstance(body, bdi.Struct) or body.name == "true":
        return
    if body.name == ";":
        for part in body.args:
            yield from _steps(part)
    else:
        yield body
