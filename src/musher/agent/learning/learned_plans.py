"""The learned plans, each with its origin and its record, and the readable .asl in which they are stored."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from musher import bdi
from musher.agent.learning.patterns import key_of, match
from musher.agent.learning.plan_checks import RejectedError, head_of, parsed

FORMAT = 1
MAX_LEARNED = 50
STATES = ("promoted", "probation", "waiting")  # in order of preference; the last awaits the operator's approval
_HEADER = "// Plans that Musher learned, in format {}. They are checked again whenever they are loaded or used.\n"
_RECORD = re.compile(
    r'^// plan ([0-9]{1,9}) for (.+): (\w+), ([0-9]{1,9}) achieved, ([0-9]{1,9}) failed, from (".*")[ \t]*$',
    re.MULTILINE,
)


@dataclass
class LearnedPlan:
    """The plans of one reply, which stand or fall together."""

    number: int
    goal: str  # that it was written for
    origin: str
    text: str
    state: str = "probation"
    achieved: int = 0
    failed: int = 0

    def __str__(self) -> str:
        return (
            f"plan {self.number} for {self.goal}: {self.state}, {self.achieved} "
            f"achieved, {self.failed} failed, from {json.dumps(self.origin)}"
        )

    @cached_property
    def plans(self) -> list[bdi.Struct]:
        return parsed(self.text)

    def program(self) -> bdi.Program:
        """Its goals are renamed `learned(Number, Goal)`, so it can answer no event but those that it is chosen for."""
        plans = self.plans
        own = {key_of(head_of(plan)) for plan in plans}

        def renamed(term: bdi.Term) -> bdi.Term:
            if not isinstance(term, bdi.Struct):
                return term
            if term.name in ("+!_", "!_") and isinstance(goal := term.args[0], bdi.Struct) and key_of(goal) in own:
                return bdi.Struct(term.name, (bdi.Struct("learned", (float(self.number), goal)),))
            return bdi.Struct(term.name, tuple(map(renamed, term.args)), term.annots)

        return bdi.parse("".join(f"{bdi.show(renamed(plan))}.\n" for plan in plans), self.file)

    @property
    def file(self) -> str:
        return f"learned plan {self.number}"

    def subsumes(self, other: "LearnedPlan") -> bool:
        """Whether each of the other's plans is one of these, or one of these made narrower."""

        def covers(general: bdi.Struct, special: bdi.Struct) -> bool:
            context = general.args[2] if bdi.show(general.args[2]) == "true" else special.args[2]
            return match(general, bdi.Struct(special.name, (*special.args[:2], context, special.args[3]))) is not None

        mine, theirs = self.plans, other.plans
        return len(mine) == len(theirs) and all(map(covers, mine, theirs))


class LearnedPlanLibrary:
    def __init__(self, text: str = "") -> None:
        """Raises ValueError, with a line, for text that is not a file of learned plans."""
        self.learned: dict[int, LearnedPlan] = {}
        self._count = 0
        records = list(_RECORD.finditer(text))
        stated = re.search(r"in format ([0-9]+)", text[: records[0].start()] if records else text)
        if text.strip() and (not stated or int(stated[1]) > FORMAT):
            raise ValueError(f"its first line does not say that it holds learned plans in format {FORMAT}")
        for record, after in zip(records, [*records[1:], None], strict=False):
            number, goal, state, achieved, failed, origin = record.groups()
            body = text[record.end() : after.start() if after else None].strip()
            state = state if state in STATES else "waiting"
            self.learned[int(number)] = LearnedPlan(
                int(number), goal, json.loads(origin), body, state, int(achieved), int(failed)
            )
            self._count = max(self._count, int(number))

    def __str__(self) -> str:
        return _HEADER.format(FORMAT) + "".join(f"\n// {each}\n{each.text}\n" for each in self.learned.values())

    def next(self, goal: bdi.Struct, origin: str, plans: list[bdi.Struct]) -> LearnedPlan:
        return LearnedPlan(self._count + 1, bdi.show(goal), origin, "\n".join(f"{bdi.show(plan)}." for plan in plans))

    def add(self, new: LearnedPlan) -> list[LearnedPlan]:
        """Returns those that had to go: what it subsumes, and the least proven once the library is full."""
        if known := next((each for each in self._readable() if each.subsumes(new)), None):
            raise RejectedError("duplicate", f"plan {known.number} already says that")
        gone = [each for each in self._readable() if new.subsumes(each)]
        rest = sorted((each for each in self.learned.values() if each not in gone), key=_rank)
        gone += rest[MAX_LEARNED - 1 :]
        self.learned = {number: each for number, each in self.learned.items() if each not in gone} | {new.number: new}
        self._count = new.number
        return gone

    def for_goal(self, goal: bdi.Struct) -> list[LearnedPlan]:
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
    return STATES.index(learned.state), learned.failed - learned.achieved, -learned.number
