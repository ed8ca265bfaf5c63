"""What a program declares about itself, so that a model's plans can be asked for and checked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from musher import bdi
from musher.agent.learning.patterns import conjuncts, filled, key_of, match
from musher.bdi import ListTerm

CHOICES = {
    "by": ("plans", "thinking"),
    "prompt": ("syntax", "meanings", "examples"),
    "commitment": tuple(bdi.Commitment),
    "approval": ("true", "false"),
    "planner": ("true", "false"),
}


@dataclass(frozen=True)
class LearningOptions:
    on: bool = False
    by: str = "plans"
    model: str = ""
    temperature: float = 0.0
    prompt: str = "examples"
    rounds: int = 3
    commitment: str = "open_minded"
    approval: bool = False
    planner: bool = True

    def given(self, terms: Iterable[bdi.Term]) -> "LearningOptions":
        changes: dict[str, Any] = {}
        for term in terms:
            name, values = (term.name, term.values) if isinstance(term, bdi.Struct) else ("", ())
            match name, values:
                case "on" | "off", ():
                    changes["on"] = name == "on"
                case "model", (str(model),):
                    changes[name] = str(model)
                case "temperature", (float(temperature),) if 0 <= temperature <= 2:
                    changes[name] = temperature
                case "rounds", (float(rounds),) if 1 <= rounds <= 10:
                    changes[name] = int(rounds)
                case _, (value,) if (choice := str(value).lower()) in CHOICES.get(name, ()):
                    changes[name] = {"true": True, "false": False}.get(choice, choice)
                case _:
                    known = ", ".join(f"{key}({'|'.join(choices)})" for key, choices in CHOICES.items())
                    raise ValueError(
                        f"{bdi.show(term)} is no option; expected on, off, model(NAME), "
                        f"temperature(0 to 2), rounds(1 to 10), {known}"
                    )
        return replace(self, **changes)


@dataclass(frozen=True)
class Operator:
    step: bdi.Struct
    needs: Sequence[bdi.Struct]
    adds: Sequence[bdi.Struct]
    deletes: Sequence[bdi.Struct]


class PlanningDomain:
    def __init__(self, program: bdi.Program, actions: bdi.Actions, system: LearningOptions) -> None:
        """Raises ValueError for an option that it does not know."""
        self.program, self.actions = program, actions
        self.goals, self.permitted, self.beliefs = (
            dict(self._described(name)) for name in ("goal", "permitted", "belief")
        )
        self.plan_keys = {key_of(head) for plan in program.plans for head in _achieves(plan)}
        self.operators = [
            Operator(
                step,
                _literals(needs),
                [each for each in _literals(effects) if each.name != "not"],
                [_first(each) for each in _literals(effects) if each.name == "not"],
            )
            for step, needs, effects in self._declared("effect", 3)
            if isinstance(step, bdi.Struct) and self.is_permitted(step)
        ]
        self.reveals = [
            (step, fact)
            for step, fact in self._declared("reveals", 2)
            if isinstance(step, bdi.Struct) and isinstance(fact, bdi.Struct)
        ]
        self._options = system.given(each for (listed,) in self._declared("generation", 1) for each in _items(listed))
        self._by_goal = [
            (goal, self._options.given(_items(listed))) for goal, listed in self._declared("generation", 2)
        ]

    def options(self, goal: bdi.Struct) -> LearningOptions:
        """The narrowest setting wins: the goal's, the agent's, the system's. An undeclared goal is never learned."""
        if all(match(pattern, goal) is None for pattern in self.goals):
            return LearningOptions()
        return next((options for pattern, options in self._by_goal if match(pattern, goal) is not None), self._options)

    def is_permitted(self, step: bdi.Struct) -> bool:
        return any(match(pattern, step) is not None for pattern in self.permitted)

    def is_action(self, step: bdi.Struct) -> bool:
        return self.actions.get(step.name) is not None

    def conditions(self, goal: bdi.Struct) -> list[bdi.Struct]:
        """The body of the first `achieved` rule that fits the goal."""
        for head, body in self._declared(":-", 2):
            if (bindings := match(head, bdi.Struct("achieved", (goal,)))) is not None:
                return [filled(each, bindings) for each in conjuncts(body)]
        return []

    def _declared(self, name: str, arity: int) -> Iterator[tuple[bdi.Term, ...]]:
        return (belief.args for belief in self.program.beliefs if key_of(belief) == (name, arity))

    def _described(self, name: str) -> Iterator[tuple[bdi.Struct, str]]:
        return (
            (what, words)
            for what, words in self._declared(name, 2)
            if isinstance(what, bdi.Struct) and isinstance(words, str)
        )


def _achieves(plan: bdi.Struct) -> list[bdi.Struct]:
    trigger = plan.args[1]
    return (
        [each for each in trigger.args if isinstance(each, bdi.Struct)]
        if isinstance(trigger, bdi.Struct) and trigger.name == "+!_"
        else []
    )


def _items(term: bdi.Term) -> tuple[bdi.Term, ...]:
    return term.items if isinstance(term, ListTerm) else (term,)


def _literals(term: bdi.Term) -> list[bdi.Struct]:
    return [each for each in _items(term) if isinstance(each, bdi.Struct)]


def _first(negation: bdi.Struct) -> bdi.Struct:
    return _literals(negation.args[0])[0]
