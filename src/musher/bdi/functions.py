"""The functions whose value depends on the agent: its beliefs, its time, its randomness or its host."""

from __future__ import annotations

from typing import TYPE_CHECKING

from musher.bdi.errors import Failure
from musher.bdi.terms import Struct, Term, Var
from musher.bdi.unification import detach, undo

if TYPE_CHECKING:
    from musher.bdi.mind import Mind

FUNCTIONS = frozenset({(".count", 1), ("math.random", 0), ("math.random", 1), ("system.time", 0)})


def evaluate(mind: Mind, name: str, args: tuple[Term, ...]) -> Term:
    """A function's value. A name that turns out to be no function makes an ordinary structure."""
    match name, args:
        case ".count", [formula]:
            return float(sum(1 for _ in mind.solutions(formula)))
        case "math.random", []:
            return mind.random.random()
        case "math.random", [float(limit)]:
            return mind.random.random() * limit
        case "system.time", []:
            return mind.clock.now * 1000
    rule = mind.functions.get((name, len(args)))
    if rule is None and not mind.actions.is_function(name, len(args)):
        return Struct(name, args)
    result, mark = Var(), len(mind.trail)
    for _ in mind.solutions(Struct(rule or name, (*args, result))):
        value = detach(result)
        undo(mind.trail, mark)
        return value
    raise Failure(f"{Struct(name, args)!r} has no value", "arithmetic_error")
