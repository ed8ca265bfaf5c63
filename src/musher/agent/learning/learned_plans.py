"""The learned plans, each with its origin and its record, and the readable .asl in which they are stored."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from musher import bdi
from musher.agent.learning.plan_checks import RejectedError, head_of, parsed
from musher.agent.learning.term_patterns import key_of, match

FORMAT = 1
MAX_LEARNED = 50
_HEADER = "// Plans that Musher learned, in format {}. They are checked again whenever they are loaded or used.\n"
_RECORD = re.compile(
    r'^// plan ([0-9]{1,9}) for (.+): (\w+), ([0-9]{1,9}) achieved, ([0-9]{1,9}) failed, from (".*")[ \t]*$',
    re.MULTILINE,
)


class PlanState(StrEnum):
    """How far a learned plan is trusted, in order of preference."""

    PROMOTED = "promoted"  # it achieved its goal when it last ran
    PROBATION = "probation"  # it has passed the checks
    WAITING = "waiting"  # for the operator's approval


@dataclass
class LearnedPlan:
    """The plans of one reply, which stand or fall together."""

    number: int
    goal: str  # that it was written for
    origin: str
    text: str
    state: str = PlanState.PROBATION
    achieved: int = 0
    failed: int = 0

    def __str__(self) -> str:
        return (
            f"plan {self.number} for {self.goal}: {self.state}, {self.achieved} "
            f"achieved, {self.failed} failed, from {json.dumps(self.origin)}"
        )

    @cached_property
    def plans(self) -> list[bdi.Struct]:
        """Its text, parsed. Raises RejectedError if that has been spoilt."""
        return parsed(self.text)

    def program(self) -> bdi.Program:
        """Its goals are renamed `learned(Number, Goal)`, so it can answer no event but those that it is chosen for."""
        plans = self.plans
        own = {key_of(head_of(plan)) for plan in plans}

        def renamed(term: bdi.Term) -> bdi.Term:
            if not isinstance(term, bdi.Struct):
                return term
            if term.name in ("+!_", "!_"):
                goal = term.args[0]
                if isinstance(goal, bdi.Struct) and key_of(goal) in own:
                    return bdi.Struct(term.name, (bdi.Struct("learned", (float(self.number), goal)),))
            return bdi.Struct(term.name, tuple(map(renamed, term.args)), term.annots)

        return bdi.parse("".join(f"{bdi.show(renamed(plan))}.\n" for plan in plans), self.file)

    @property
    def file(self) -> str:
        """What the engine takes for the name of its file."""
        return f"learned plan {self.number}"

    def subsumes(self, other: "LearnedPlan") -> bool:
        """Whether each of the other's plans is one of these, or one of these made narrower."""

        def covers(general: bdi.Struct, special: bdi.Struct) -> bool:
            label, trigger, context, body = special.args
            if bdi.show(general.args[2]) == "true":  # which covers every context
                context = general.args[2]
            return match(general, bdi.Struct(special.name, (label, trigger, context, body))) is not None

        return len(self.plans) == len(other.plans) and all(map(covers, self.plans, other.plans))


class LearnedPlanLibrary:
    """The learned plans by their numbers. `str` gives the text of their file."""

    def __init__(self, text: str = "") -> None:
        """Raises ValueError, with a line, for text that is not a file of learned plans."""
        self.learned: dict[int, LearnedPlan] = {}
        self._count = 0
        records = list(_RECORD.finditer(text))
        starts = [*(record.start() for record in records), len(text)]
        stated = re.search(r"in format ([0-9]+)", text[: starts[0]])
        if text.strip() and (not stated or int(stated[1]) > FORMAT):
            raise ValueError(f"its first line does not say that it holds learned plans in format {FORMAT}")
        for record, end in zip(records, starts[1:], strict=True):
            number, goal, state, achieved, failed, origin = record.groups()
            body = text[record.end() : end].strip()
            if state not in list(PlanState):
                state = PlanState.WAITING
            self.learned[int(number)] = LearnedPlan(
                int(number), goal, json.loads(origin), body, state, int(achieved), int(failed)
            )
            self._count = max(self._count, int(number))

    def __str__(self) -> str:
        return _HEADER.format(FORMAT) + "".join(f"\n// {each}\n{each.text}\n" for each in self.learned.values())

    def next(self, goal: bdi.Struct, origin: str, plans: list[bdi.Struct]) -> LearnedPlan:
        """A candidate with the next number. It is not kept until it is added."""
        return LearnedPlan(self._count + 1, bdi.show(goal), origin, "\n".join(f"{bdi.show(plan)}." for plan in plans))

    def add(self, new: LearnedPlan) -> list[LearnedPlan]:
        """Returns those that had to go: what it subsumes, and the least proven once the library is full."""
        for known in self._readable():
            if known.subsumes(new):
                raise RejectedError("duplicate", f"plan {known.number} already says that")
        gone = [each for each in self._readable() if new.subsumes(each)]
        rest = sorted((each for each in self.learned.values() if each not in gone), key=_rank)
        gone += rest[MAX_LEARNED - 1 :]
        self.learned = {number: each for number, each in self.learned.items() if each not in gone} | {new.number: new}
        self._count = new.number
        return gone

    def for_goal(self, goal: bdi.Struct) -> list[LearnedPlan]:
        """The plans whose trigger fits a goal, best first."""
        return sorted(
            (each for each in self._readable() if any(match(head_of(plan), goal) is not None for plan in each.plans)),
            key=_rank,
        )

    def _readable(self) -> Iterator[LearnedPlan]:
        """A plan that was spoilt by hand stays in the file, and is never used."""
        for each in self.learned.values():
            try:
                list(map(head_of, each.plans))
            except RejectedError:
                continue
            yield each


def _rank(learned: LearnedPlan) -> tuple[int, int, int]:
    return list(PlanState).index(PlanState(learned.state)), learned.failed - learned.achieved, -learned.number
