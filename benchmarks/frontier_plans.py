"""Puts the plans that four frontier models wrote for Ciatto and others' ExplorerRobot to Musher's checks.

`./musher python benchmarks/frontier_plans.py FOLDER`. docs/measurements.md says what the folder holds. It prints JSON.
"""

import argparse
import csv
import json
import re
from pathlib import Path

from musher import bdi
from musher.agent.learning import plan_checks
from musher.agent.learning.options import LearningOptions
from musher.experiments.learning import explorer
from musher.experiments.learning.toy_learner import ToyLearner, always

GOAL = "reach(home)"
TRIES = 20
MAX_MOVES = 500
# What their prompt offered beyond ours.
OFFERED = f"""
belief(direction(Direction), "it is a direction").
belief(object(Object), "it is an object").
{" ".join(f"direction({way})." for way in (*explorer.WAYS, "here"))} object(home). object(rock).
"""
SIGNS = {
    r"\u00ac": "not ",
    r"\\==?|!=": r"\\==",
    r"(?<![\\=<>])=(?!=)": "==",
    r" and |(?<=\)), (?=free)": " & ",
    r" or ": " | ",
    r"\(\)": "",
}
STEPS = {"execute": "", "achieve": "!", "add": "+", "remove": "-", "update": "-+"}


def plans_in(reply):
    """Their format as AgentSpeak. Printing and `stop()` become nothing, and `fail()` a test that fails."""
    plans = []
    pattern = r"EVENT: achieve (.*)\n\s*CONDITIONS:(?s:(.*?))OPERATIONS:((?:\s*(?:- (?!goal|belief)|#).*)*)"
    for head, conditions, operations in re.findall(pattern, reply):
        context = " & ".join(f"({spelled(each)})" for each in items(conditions)) or "true"
        body = "; ".join(filter(None, map(step, items(operations)))) or "true"
        plans.append(f"+!{spelled(head.partition('#')[0])} : {context} <- {body}.")
    return "\n".join(plans)


def items(text):
    found = [each.partition("#")[0].strip() for each in re.findall(r"^\s*- (.*)", text, re.MULTILINE)]
    return [each for each in found if each != "<none>"]


def spelled(text):
    for theirs, ours in SIGNS.items():
        text = re.sub(theirs, ours, text)
    return text.strip()


def step(operation):
    kind, term = re.fullmatch(r"(?:\[?([a-z]+)\]? )?(.*)", operation).groups("execute")
    if term.startswith(("print(", "stop(")):
        return ""
    return "0 > 1" if term.startswith("fail(") else STEPS[kind] + spelled(term)


def robot(seed, program=""):
    """An ExplorerRobot in its grid, with those plans of its own."""
    grid = explorer.Grid(seed)
    actions = bdi.Actions()
    for name, act in grid.acts().items():
        outputs = int(name == "getDirectionToMove")
        actions.action(name, name=name, outputs=outputs)(lambda _, *inputs, act=act: act(toy.agent, *inputs))
    toy = ToyLearner(explorer.PROGRAM + OFFERED, actions, always(""), LearningOptions(), grid.stand_ins)
    if program:
        toy.agent.extend(program.replace("!reach(", "!theirs("))
    grid.perceive(toy.agent)
    return toy, grid


def verdict_on(text):
    toy, _ = robot(0)
    goal = bdi.parse_term(GOAL)
    try:
        toy.learner.vet(toy.learner.library.next(goal, "", plan_checks.parsed(text)), goal)
    except plan_checks.RejectedError as error:
        return f"refused: {error.check}", str(error)
    return "accepted", ""


def gets_home(text, seed):
    """With no check at all, the robot must end at home."""
    toy, grid = robot(seed, text)
    goal = toy.agent.achieve("theirs(home)")
    for count in range(MAX_MOVES):
        toy.agent.step(count / 10)
        if goal.done or grid.steps > MAX_MOVES:
            break
    return goal.done and grid.satisfies(GOAL)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with (folder / "PGP_evaluation_AgentSpeak_plan_generation.csv").open() as file:
        published = {row["Model"]: row["Reaches destination (yes/no)"] == "y" for row in csv.DictReader(file)}
    runs = []
    for chat in sorted(folder.glob("experiments/*/*/*/*/chat/*.jsonl")):
        model, run = chat.parts[-5], chat.parts[-4].replace("_", " ")
        messages = map(json.loads, chat.read_text().splitlines())
        text = plans_in(next(each["content"] for each in messages if each.get("role") == "assistant"))
        verdict, why = verdict_on(text)
        runs.append(
            {
                "model": model,
                "run": run,
                "published": next(reached for name, reached in published.items() if run in name.lower()),
                "verdict": verdict,
                "why": why,
                "unchecked": sum(gets_home(text, seed) for seed in range(TRIES)),
            }
        )
    print(json.dumps({"runs": runs}, indent=2))


if __name__ == "__main__":
    main()
