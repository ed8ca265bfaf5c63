"""How a goal that has no plan is tackled: the terms of `--learning` and of a program's `generation` beliefs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from musher import bdi


class Method(StrEnum):
    """The values of `by(...)`."""

    PLANS = "plans"  # whole plans are asked for, checked and kept
    THINKING = "thinking"  # one step at a time


class PromptLevel(StrEnum):
    """The values of `prompt(...)`. Each tells the model all that the one before does, and more."""

    SYNTAX = "syntax"
    MEANINGS = "meanings"
    EXAMPLES = "examples"


CHOICES = {
    "by": tuple(Method),
    "prompt": tuple(PromptLevel),
    "commitment": tuple(bdi.Commitment),
    "approval": ("true", "false"),
    "planner": ("true", "false"),
}


@dataclass(frozen=True)
class LearningOptions:
    """The options for one goal, one agent or the whole system."""

    on: bool = False
    by: str = Method.PLANS
    model: str = ""
    temperature: float = 0.0
    prompt: str = PromptLevel.EXAMPLES
    rounds: int = 3
    commitment: str = bdi.Commitment.OPEN_MINDED
    approval: bool = False
    planner: bool = True

    def given(self, terms: Iterable[bdi.Term]) -> "LearningOptions":
        """These options, changed by terms such as `rounds(2)`. Raises ValueError for one that is no option."""
        changes: dict[str, Any] = {}
        for term in terms:
            if not isinstance(term, bdi.Struct):
                raise _no_option(term)
            name = term.name
            match name, term.values:
                case "on" | "off", ():
                    changes["on"] = name == "on"
                case "model", (str(model),):
                    changes[name] = str(model)
                case "temperature", (float(temperature),) if 0 <= temperature <= 2:
                    changes[name] = temperature
                case "rounds", (float(rounds),) if 1 <= rounds <= 10:
                    changes[name] = int(rounds)
                case _, (value,) if str(value).lower() in CHOICES.get(name, ()):
                    choice = str(value).lower()
                    changes[name] = {"true": True, "false": False}.get(choice, choice)
                case _:
                    raise _no_option(term)
        return replace(self, **changes)


def _no_option(term: bdi.Term) -> ValueError:
    known = ", ".join(f"{key}({'|'.join(choices)})" for key, choices in CHOICES.items())
    return ValueError(
        f"{bdi.show(term)} is no option; expected on, off, model(NAME), temperature(0 to 2), rounds(1 to 10), {known}"
    )
