"""The agent's beliefs seen as a graph of triples. It stores nothing: what prose says goes in as a model's claims."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from musher import bdi
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.term_patterns import instances, key_of, match

LIFETIME = 600.0
PLAIN = 0.8  # the confidence in prose that a pattern read
GUESSED = 0.6  # and in prose that a model read
BELIEVED = 0.5  # the least that counts
_WHAT = r"(?:(?:a|an|the) )?(?P<what>[a-z]+(?: [a-z]+)?)"
_WHERE = r"(?:(?:a|an|the) )?(?P<where>[a-z]+(?: [a-z]+)?)"
_SENTENCES = (
    re.compile(rf"there is (?P<no>no )?{_WHAT} (?:in|on|at|by|near) {_WHERE}"),
    re.compile(rf"(?:in|on|at|by) {_WHERE} (?:is|lies|you see) (?P<no>no )?{_WHAT}"),
    re.compile(rf"{_WHAT} (?:is|lies) (?P<no>not )?(?:in|on|at|by|near) {_WHERE}"),
    re.compile(rf"{_WHAT} is (?P<no>not )?(?P<state>[a-z]+)"),
)


@dataclass(frozen=True)
class Triple:
    """An edge of the graph, such as (key, in, drawer) or (door, is, locked)."""

    subject: str
    relation: str
    object: str
    holds: bool = True
    confidence: float = 1.0


def triples_in(prose: str) -> Iterator[Triple]:
    """What the plainest sentences of an observation state."""
    for sentence in re.split(r"[.!;]", prose.lower()):
        for pattern in _SENTENCES:
            found = pattern.fullmatch(sentence.strip())
            if not found:
                continue
            if "where" in pattern.groupindex:
                yield Triple(found["what"], "in", found["where"], not found["no"], PLAIN)
            else:
                yield Triple(found["what"], "is", found["state"], not found["no"], PLAIN)
            break


class KnowledgeGraph:
    """Reads and writes the agent's declared beliefs, trusted and claimed, as triples."""

    def __init__(self, agent: bdi.Agent, domain: PlanningDomain) -> None:
        self._agent = agent
        self._domain = domain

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
        """Every declared belief of one or two arguments that is known to hold, or known not to."""
        found: list[Triple] = []
        for declared in self._domain.beliefs:
            if 0 < len(declared.args) < 3:
                found += self._triples_of(declared)
                found += self._triples_of(_opposite(declared))
        return found

    def _triples_of(self, pattern: bdi.Struct) -> Iterator[Triple]:
        claims = {each.bare(): _confidence(each) for each in self._claims(pattern.name)}
        for fact in self.facts(pattern):
            names = [bdi.text_of(each) for each in fact.args]
            name = fact.name.lstrip("~")
            holds = fact.name == name
            confidence = 1.0 if self._agent.believes(fact) else claims[fact]
            if len(names) == 2:
                yield Triple(names[0], name, names[1], holds, confidence)
            else:
                yield Triple(names[0], "is", name, holds, confidence)

    def absorb(self, triples: Iterable[Triple]) -> None:
        """A repeated claim grows surer, a newer one replaces its opposite, and each is forgotten in time."""
        for triple in triples:
            if triple.relation == "is":
                fact = bdi.Struct(triple.object, (self.entity(triple.subject),))
            else:
                fact = bdi.Struct(triple.relation, (self.entity(triple.subject), self.entity(triple.object)))
            if key_of(fact) not in map(key_of, self._domain.beliefs):
                continue
            if not triple.holds:
                fact = _opposite(fact)
            before = next((_confidence(each) for each in self._claims(fact.name) if each.bare() == fact), 0.0)
            confidence = 1 - (1 - before) * (1 - triple.confidence)
            self.retract(_opposite(fact))
            self._agent.believe(fact, source="model", lifetime=LIFETIME, confidence=confidence)

    def retract(self, pattern: bdi.Struct) -> None:
        """Forgets the claims that fit, and nothing that is trusted."""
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
        alike = [each for each, name in named.items() if name == slug]
        if not alike:
            alike = [each for each, name in named.items() if name.endswith(f"_{slug}") or slug.endswith(f"_{name}")]
        if len(alike) == 1:
            return alike[0]
        return bdi.Struct(slug or "nothing")

    def _claims(self, name: str) -> list[bdi.Struct]:
        return [each for each in self._agent.beliefs(name) if each.annotation("source") == bdi.Struct("model")]


def _opposite(fact: bdi.Struct) -> bdi.Struct:
    if fact.name.startswith("~"):
        return bdi.Struct(fact.name[1:], fact.args)
    return bdi.Struct(f"~{fact.name}", fact.args)


def _confidence(claim: bdi.Struct) -> float:
    confidence = claim.annotation("confidence")
    return confidence if isinstance(confidence, float) else GUESSED
