"""The slow check: it works back from the goal, and passes a proposed step or names the one that must come first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from musher import bdi
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.knowledge_graph import KnowledgeGraph
from musher.agent.learning.patterns import Bindings, filled, match
from musher.base.messages.decisions import Choice
from musher.bdi import is_ground

MAX_DEPTH, MAX_CHAINS = 6, 200


@dataclass(frozen=True)
class Ruling:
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
    def __init__(self, knowledge: KnowledgeGraph, domain: PlanningDomain) -> None:
        self._knowledge, self._domain = knowledge, domain
        self._taken: set[tuple[bdi.Struct, frozenset[object]]] = set()
        self._looked: set[bdi.Struct] = set()

    def rule(self, proposal: bdi.Struct | None, goal: bdi.Struct) -> Ruling:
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
            for index in (
                index for index, step in enumerate(chain.steps) if index and match(step, proposal) is not None
            ):
                need = bdi.show(chain.lacks[index - 1])
                return Ruling(
                    Choice.FIND_OUT if chain.finds_out else Choice.PREREQUISITE,
                    chain.steps[0],
                    f"it needs {need}, which is {'not known' if chain.finds_out else 'not so yet'}",
                )
        return Ruling(Choice.USELESS, chains[0].steps[0], "it does not serve the goal")

    def take(self, step: bdi.Struct) -> None:
        self._taken.add((step, self._state()))
        self._looked.add(step)

    def _state(self) -> frozenset[object]:
        return frozenset((each.subject, each.relation, each.object, each.holds) for each in self._knowledge.triples())

    def _towards(self, need: bdi.Struct, above: tuple[str, ...]) -> Iterator[_Chain]:
        """By a step that brings the need about, or if it is unknown and not false, by one that finds out."""
        if len(above) > MAX_DEPTH or bdi.show(need) in above:
            return
        above, domain = (*above, bdi.show(need)), self._domain
        for operator in domain.operators:
            for bindings in (match(effect, need, loosely=True) for effect in operator.adds):
                yield from () if bindings is None else self._start(operator.step, operator.needs, bindings, need, above)
        for step, revealed in domain.reveals:
            for operator in (each for each in domain.operators if each.step.name == step.name):
                if (given := match(revealed, need, loosely=True)) is None or (
                    bindings := match(operator.step, filled(step, given), loosely=True)
                ) is None:
                    continue
                for chain in self._start(operator.step, operator.needs, bindings, need, above):
                    seen = filled(revealed, match(step, chain.steps[-1]) or {})
                    looked_for = bdi.Struct(
                        need.name, tuple(a if is_ground(a) else b for a, b in zip(need.args, seen.args, strict=True))
                    )
                    if chain.steps[-1] not in self._looked and not (
                        is_ground(looked_for) and self._knowledge.is_false(looked_for)
                    ):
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
            yield from [_Chain((filled(step, bindings),), (serves,))] if is_ground(filled(step, bindings)) else []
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
