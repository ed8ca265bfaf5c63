"""Puts a goal to a symbolic planner, as a ground STRIPS problem in PDDL, and reads its answer."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from musher import bdi
from musher.agent.learning.domain import Operator, PlanningDomain
from musher.agent.learning.term_patterns import Bindings, filled, instances, match, names_in
from musher.base.files.documents import InputError
from musher.base.messages.dialogue import ModelReply, ModelRequest
from musher.base.optional_packages import require_extra

PDDL = "pddl"  # in the place of a request's schema
MAX_ACTIONS = 2000
DEADLINE = 30.0
_SEARCH = ("--search", "astar", "--heuristic", "hmax")


@dataclass(frozen=True)
class Problem:
    """A goal in PDDL, with what is needed to read the planner's answer."""

    goal: bdi.Struct
    steps: Sequence[str]  # as AgentSpeak, by the number in each PDDL action's name
    domain: str
    problem: str

    def plan_in(self, reply: str) -> str:
        """The planner's answer as an AgentSpeak plan."""
        steps = [
            self.steps[int(number)] for number in re.findall(r"\(a([0-9]+)", reply) if int(number) < len(self.steps)
        ]
        return f"+!{bdi.show(self.goal)} <- {'; '.join(steps) or 'true'}."


def pose(goal: bdi.Struct, agent: bdi.Agent, domain: PlanningDomain) -> Problem | None:
    """None unless the goal is a list of facts that some sequence of the declared effects might give.

    Negative needs are left out, and so is what makes a state unsafe. The rehearsal catches a plan that breaks them.
    """
    wanted = domain.conditions(goal)
    patterns = [*wanted, *(each for operator in domain.operators for each in operator.needs if each.name != "not")]
    initial = dict.fromkeys(fact for pattern in patterns for fact in instances(agent, pattern))
    facts, ground = _reachable(domain, list(initial))
    if not wanted or len(ground) > MAX_ACTIONS or not all(each in facts for each in wanted):
        return None
    numbers = {fact: f"(p{number})" for number, fact in enumerate(facts)}

    def listed(literals: Sequence[bdi.Struct]) -> list[str]:
        return [name for fact, name in numbers.items() if any(match(each, fact) is not None for each in literals)]

    actions = []
    for number, action in enumerate(ground.values()):
        # A need with a wildcard has been met by some fact, which for a fact that never changes is enough.
        before = " ".join(numbers[each] for each in action.needs if each in numbers)
        effects = [
            *listed(action.adds),
            *(f"(not {each})" for each in listed(action.deletes) if each not in listed(action.adds)),
        ]
        actions.append(
            f"(:action a{number} :parameters () :precondition (and {before}) :effect (and {' '.join(effects)}))"
        )
    return Problem(
        goal,
        [domain.written(each.step) for each in ground.values()],
        f"(define (domain d) (:requirements :strips) (:predicates {' '.join(numbers.values())}) {' '.join(actions)})",
        "(define (problem p) (:domain d) (:objects) "
        f"(:init {' '.join(numbers[each] for each in initial)}) (:goal (and {' '.join(listed(wanted))})))",
    )


def solve(request: ModelRequest) -> ModelReply:
    """Slow work, for a node that may wait. Pyperplan is under the GPL, so it runs as a program of its own."""
    try:
        require_extra("planner", "The symbolic planner")
    except InputError as error:
        return ModelReply(request.id, error=error.cause)
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "domain").write_text(request.instructions)
        Path(folder, "problem").write_text(request.prompt)
        try:
            command = [sys.executable, "-P", "-m", "pyperplan", *_SEARCH, "domain", "problem"]
            subprocess.run(command, cwd=folder, capture_output=True, timeout=DEADLINE, check=True)
            return ModelReply(request.id, Path(folder, "problem.soln").read_text(), seconds=time.monotonic() - began)
        except (OSError, subprocess.SubprocessError):
            return ModelReply(request.id, error="it found no plan", seconds=time.monotonic() - began)


def _reachable(domain: PlanningDomain, initial: list[bdi.Struct]) -> tuple[list[bdi.Struct], dict[str, Operator]]:
    """Every fact and ground action that can be reached if nothing is ever deleted, or more than MAX_ACTIONS of them."""
    facts = dict.fromkeys(initial)  # an ordered set
    ground: dict[str, Operator] = {}
    count = -1
    while count < len(ground) <= MAX_ACTIONS:
        count = len(ground)
        for operator in domain.operators:
            needs = [each for each in operator.needs if each.name != "not"]
            for bindings in list(_bindings(needs, list(facts), {})):
                action = Operator(
                    filled(operator.step, bindings),
                    [filled(each, bindings) for each in needs],
                    [filled(each, bindings) for each in operator.adds],
                    [filled(each, bindings) for each in operator.deletes],
                )
                if not names_in(action.step):
                    ground[repr(action)] = action
                    facts |= dict.fromkeys(action.adds)
    return list(facts), ground


def _bindings(needs: Sequence[bdi.Struct], facts: list[bdi.Struct], bindings: Bindings) -> Iterator[Bindings]:
    if not needs:
        yield bindings
        return
    for fact in facts:
        found = match(needs[0], fact, bindings)
        if found is not None:
            yield from _bindings(needs[1:], facts, found)
