"""What a program declares about itself, so that a model's plans can be asked for and checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from musher import bdi
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.term_patterns import conjuncts, filled, key_of, match
from musher.bdi import ListTerm


@dataclass(frozen=True)
class Operator:
    """A step as a STRIPS operator, from an `effect(Step, Needs, Effects)` belief."""

    step: bdi.Struct
    needs: Sequence[bdi.Struct]
    adds: Sequence[bdi.Struct]
    deletes: Sequence[bdi.Struct]


class PlanningDomain:
    """A program's `goal`, `permitted`, `belief`, `effect`, `reveals` and `generation` declarations."""

    def __init__(self, program: bdi.Program, actions: bdi.Actions, system: LearningOptions) -> None:
        """Raises ValueError for an option that it does not know."""
        self.program = program
        self.actions = actions
        self.goals = dict(self._described("goal"))
        self.permitted = dict(self._described("permitted"))
        self.beliefs = dict(self._described("belief"))
        self.plan_keys = {key_of(head) for plan in program.plans for head in _achieves(plan)}
        self.operators = [
            Operator(
                step,
                _literals(needs),
                [each for each in _literals(effects) if each.name != "not"],
                [_negated(each) for each in _literals(effects) if each.name == "not"],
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
        for pattern, options in self._by_goal:
            if match(pattern, goal) is not None:
                return options
        return self._options

    def is_permitted(self, step: bdi.Struct) -> bool:
        """Whether the program lets a learned plan take this step."""
        return any(match(pattern, step) is not None for pattern in self.permitted)

    def is_action(self, step: bdi.Struct) -> bool:
        """Whether the step is an action, and not a goal."""
        return self.actions.get(step.name) is not None

    def written(self, step: bdi.Struct) -> str:
        """The step as it stands in a plan's body."""
        if self.is_action(step):
            return bdi.show(step)
        return f"!{bdi.show(step)}"

    def conditions(self, goal: bdi.Struct) -> list[bdi.Struct]:
        """The body of the first `achieved` rule that fits the goal."""
        for head, body in self._declared(":-", 2):
            bindings = match(head, bdi.Struct("achieved", (goal,)))
            if bindings is not None:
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
    if not isinstance(trigger, bdi.Struct) or trigger.name != "+!_":
        return []
    return [each for each in trigger.args if isinstance(each, bdi.Struct)]


def _items(term: bdi.Term) -> tuple[bdi.Term, ...]:
    return term.items if isinstance(term, ListTerm) else (term,)


def _literals(term: bdi.Term) -> list[bdi.Struct]:
    return [each for each in _items(term) if isinstance(each, bdi.Struct)]


def _negated(negation: bdi.Struct) -> bdi.Struct:
    return _literals(negation.args[0])[0]
