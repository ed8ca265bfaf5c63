"""The agent's beliefs seen as a graph of triples. It stores nothing: what prose says goes in as a model's claims."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from musher import bdi
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.patterns import instances, key_of, match

LIFETIME = 600.0
PLAIN, GUESSED, BELIEVED = 0.8, 0.6, 0.5  # the confidence in prose read by pattern; by a model; the least that counts
_NAME = r"(?:(?:a|an|the) )?([a-z]+(?: [a-z]+)?)"
_SENTENCES = (
    (
        re.compile(rf"there is (no )?{_NAME} (?:in|on|at|by|near) {_NAME}"),
        lambda no, what, where: (what, "in", where, not no),
    ),
    (
        re.compile(rf"(?:in|on|at|by) {_NAME} (?:is|lies|you see) (no )?{_NAME}"),
        lambda where, no, what: (what, "in", where, not no),
    ),
    (
        re.compile(rf"{_NAME} (?:is|lies) (not )?(?:in|on|at|by|near) {_NAME}"),
        lambda what, no, where: (what, "in", where, not no),
    ),
    (re.compile(rf"{_NAME} is (not )?([a-z]+)"), lambda what, no, state: (what, "is", state, not no)),
)


@dataclass(frozen=True)
class Triple:
    subject: str
    relation: str
    object: str
    holds: bool = True
    confidence: float = 1.0


def triples_in(prose: str) -> Iterator[Triple]:
    for sentence in re.split(r"[.!;]", prose.lower()):
        found = next(
            ((build, matched) for pattern, build in _SENTENCES if (matched := pattern.fullmatch(sentence.strip()))),
            None,
        )
        if found:
            yield Triple(*found[0](*found[1].groups()), PLAIN)


class KnowledgeGraph:
    def __init__(self, agent: bdi.Agent, domain: PlanningDomain) -> None:
        self._agent, self._domain = agent, domain

    def facts(self, pattern: bdi.Struct) -> list[bdi.Struct]:
        """Trusted ones first, then claims that nothing trusted denies."""
        trusted = list(instances(self._agent, pattern))
        claims = [
            each.bare()
            for each in self._claims(pattern.name)
            if match(pattern, each.bare()) is not None and _confidence(each) >= BELIEVED
        ]
        return trusted + [each for each in claims if each not in trusted and not self._agent.believes(_opposite(each))]

    def is_false(self, fact: bdi.Struct) -> bool:
        """Known not to hold, which is more than not being known to."""
        return bool(self.facts(_opposite(fact)))

    def triples(self) -> list[Triple]:
        found = []
        for pattern in (
            each
            for declared in self._domain.beliefs
            if 0 < len(declared.args) < 3
            for each in (declared, _opposite(declared))
        ):
            claims = {each.bare(): _confidence(each) for each in self._claims(pattern.name)}
            for fact in self.facts(pattern):
                names, name = [bdi.text_of(each) for each in fact.args], fact.name.lstrip("~")
                subject, relation, object_ = (names[0], name, names[1]) if len(names) == 2 else (names[0], "is", name)
                found.append(
                    Triple(
                        subject,
                        relation,
                        object_,
                        fact.name == name,
                        1.0 if self._agent.believes(fact) else claims[fact],
                    )
                )
        return found

    def absorb(self, triples: Iterable[Triple]) -> None:
        """A repeated claim grows surer, a newer one replaces its opposite, and each is forgotten in time."""
        for triple in triples:
            name, names = (
                (triple.object, [triple.subject])
                if triple.relation == "is"
                else (triple.relation, [triple.subject, triple.object])
            )
            fact = bdi.Struct(name, tuple(map(self.entity, names)))
            if key_of(fact) in map(key_of, self._domain.beliefs):
                fact = fact if triple.holds else _opposite(fact)
                before = next((_confidence(each) for each in self._claims(fact.name) if each.bare() == fact), 0.0)
                self.retract(_opposite(fact))
                self._agent.believe(
                    fact, source="model", lifetime=LIFETIME, confidence=1 - (1 - before) * (1 - triple.confidence)
                )

    def retract(self, pattern: bdi.Struct) -> None:
        self._agent.forget(pattern, source="model")

    def entity(self, words: str) -> bdi.Term:
        """ "The Brass Key" and "key" are both brass_key, if that is the only key."""
        slug = "_".join(word for word in re.findall(r"[a-z0-9]+", words.lower()) if word not in ("a", "an", "the"))
        known = {
            each
            for pattern in self._domain.beliefs
            for fact in self.facts(pattern)
            for each in fact.args
            if not isinstance(each, float)
        }
        named = {each: re.sub(r"\W+", "_", bdi.text_of(each).lower()) for each in known}
        alike = [each for each, name in named.items() if name == slug] or [
            each for each, name in named.items() if name.endswith(f"_{slug}") or slug.endswith(f"_{name}")
        ]
        return alike[0] if len(alike) == 1 else bdi.Struct(slug or "nothing")

    def _claims(self, name: str) -> list[bdi.Struct]:
        return [each for each in self._agent.beliefs(name) if each.annotation("source") == bdi.Struct("model")]


def _opposite(fact: bdi.Struct) -> bdi.Struct:
    return bdi.Struct(fact.name[1:] if fact.name.startswith("~") else f"~{fact.name}", fact.args)


def _confidence(claim: bdi.Struct) -> float:
    return confidence if isinstance(confidence := claim.annotation("confidence"), float) else GUESSED
