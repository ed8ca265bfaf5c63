"""The slow check: it works back from the goal, and passes a proposed step or names the one that must come first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from musher import bdi
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.knowledge_graph import KnowledgeGraph
from musher.agent.learning.term_patterns import Bindings, filled, match
from musher.base.messages.decisions import Choice
from musher.bdi import is_ground

MAX_DEPTH = 6
MAX_CHAINS = 200


@dataclass(frozen=True)
class Ruling:
    """The step to take, which is None if there is none, and why it is not the one proposed."""

    kind: Choice  # one of the slow check's
    step: bdi.Struct | None
    reason: str = ""


@dataclass(frozen=True)
class _Chain:
    """A step that can be taken now, and those that wait for it, up to the goal."""

    steps: tuple[bdi.Struct, ...]
    lacks: tuple[bdi.Struct, ...]  # what each is for
    finds_out: bool = False


class Reasoner:
    """Chains backward over the declared effects, and remembers the steps taken so as not to loop."""

    def __init__(self, knowledge: KnowledgeGraph, domain: PlanningDomain) -> None:
        self._knowledge = knowledge
        self._domain = domain
        self._taken: set[tuple[bdi.Struct, frozenset[object]]] = set()
        self._looked: set[bdi.Struct] = set()

    def rule(self, proposal: bdi.Struct | None, goal: bdi.Struct) -> Ruling:
        """Judges a proposed step. With no proposal, it chooses one."""
        state = self._state()
        unmet = [each for each in self._domain.conditions(goal) if not self._knowledge.facts(each)]
        every = list(islice((chain for need in unmet for chain in self._towards(need, ())), MAX_CHAINS))
        chains = [chain for chain in every if (chain.steps[0], state) not in self._taken]
        if not chains:
            return Ruling(Choice.STUCK, None, "I know no step that serves the goal, and have nowhere left to look")
        if any(chain.steps[0] == proposal for chain in chains):
            return Ruling(Choice.PASSED, proposal)
        if proposal is None or all(match(each.step, proposal) is None for each in self._domain.operators):
            return Ruling(Choice.NO_RULE, chains[0].steps[0], "no rule covers it, so it is refused")
        if (proposal, state) in self._taken:
            return Ruling(Choice.LOOP, chains[0].steps[0], "it has been tried here before, and changed nothing")
        for chain in chains:
            for index, step in enumerate(chain.steps[1:]):
                if match(step, proposal) is None:
                    continue
                need = bdi.show(chain.lacks[index])
                if chain.finds_out:
                    return Ruling(Choice.FIND_OUT, chain.steps[0], f"it needs {need}, which is not known")
                return Ruling(Choice.PREREQUISITE, chain.steps[0], f"it needs {need}, which is not so yet")
        return Ruling(Choice.USELESS, chains[0].steps[0], "it does not serve the goal")

    def take(self, step: bdi.Struct) -> None:
        """Notes that a step is being taken in the present state."""
        self._taken.add((step, self._state()))
        self._looked.add(step)

    def _state(self) -> frozenset[object]:
        return frozenset((each.subject, each.relation, each.object, each.holds) for each in self._knowledge.triples())

    def _towards(self, need: bdi.Struct, above: tuple[str, ...]) -> Iterator[_Chain]:
        """By a step that brings the need about, or if it is unknown and not false, by one that finds out."""
        if len(above) > MAX_DEPTH or bdi.show(need) in above:
            return
        above = (*above, bdi.show(need))
        for operator in self._domain.operators:
            for effect in operator.adds:
                bindings = match(effect, need, loosely=True)
                if bindings is not None:
                    yield from self._start(operator.step, operator.needs, bindings, need, above)
        for step, revealed in self._domain.reveals:
            yield from self._finding_out(step, revealed, need, above)

    def _finding_out(
        self, step: bdi.Struct, revealed: bdi.Struct, need: bdi.Struct, above: tuple[str, ...]
    ) -> Iterator[_Chain]:
        """The chains that end in `step`, if what it reveals could settle the need."""
        given = match(revealed, need, loosely=True)
        if given is None:
            return
        for operator in self._domain.operators:
            bindings = match(operator.step, filled(step, given), loosely=True)
            if bindings is None:
                continue
            for chain in self._start(operator.step, operator.needs, bindings, need, above):
                seen = filled(revealed, match(step, chain.steps[-1]) or {})
                arguments = [a if is_ground(a) else b for a, b in zip(need.args, seen.args, strict=True)]
                looked_for = bdi.Struct(need.name, tuple(arguments))
                is_ruled_out = is_ground(looked_for) and self._knowledge.is_false(looked_for)
                if chain.steps[-1] not in self._looked and not is_ruled_out:
                    yield _Chain(chain.steps, chain.lacks, finds_out=True)

    def _start(
        self,
        step: bdi.Struct,
        needs: Sequence[bdi.Struct],
        bindings: Bindings,
        serves: bdi.Struct,
        above: tuple[str, ...],
    ) -> Iterator[_Chain]:
        if not needs:
            ready = filled(step, bindings)
            if is_ground(ready):
                yield _Chain((ready,), (serves,))
            return
        need = filled(needs[0], bindings)
        if need.name == "not":
            denied = need.args[0]
            if isinstance(denied, bdi.Struct) and not self._knowledge.facts(denied):
                yield from self._start(step, needs[1:], bindings, serves, above)
        elif facts := self._knowledge.facts(need):
            for fact in facts:
                yield from self._start(step, needs[1:], match(need, fact, bindings) or bindings, serves, above)
        else:
            for chain in self._towards(need, above):
                yield _Chain((*chain.steps, filled(step, bindings)), (*chain.lacks, serves), chain.finds_out)
