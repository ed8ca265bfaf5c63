"""Changes of belief, and the events they raise."""

from __future__ import annotations

from musher.bdi.runtime import events
from musher.bdi.runtime.beliefs import Belief, Rule
from musher.bdi.runtime.intentions import Intention
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.provenance import from_model, from_source, only_source, sources_of, with_source
from musher.bdi.syntax.terms import BRACES, FROM_SELF, RULE, SELF, ListTerm, Struct, Term, annotation_set
from musher.bdi.syntax.unification import as_literal, detach, detach_literal, resolve


def replace(mind: Mind, name: str, literals: list[Struct], source: Term) -> None:
    """Make these the only beliefs of this name from this source."""
    annots = only_source(source).items
    wanted = {literal.args for literal in literals}
    for belief in mind.beliefs.named(name):
        if belief.rule is None and belief.literal.args not in wanted and annots[0] in belief.literal.annotations:
            retract(mind, belief, annots)
    for literal in literals:
        add(mind, from_source(literal, source))


def add(mind: Mind, literal: Struct, within: Intention | None = None, last: bool = False) -> None:
    """Believe a literal that has a source. Its plan runs inside the given intention, or else in a new one."""
    if literal.name == BRACES:
        add_rule(mind, as_literal(detach_literal(literal).args[0]), literal.annotation("source") or SELF, last)
        return
    literal = detach_literal(literal)
    if mind.lifetimes or (literal.annots is not FROM_SELF and len(literal.annotations) > 1):
        literal = _renew_lifetime_and_confidence(mind, literal)
    if added := mind.beliefs.add(literal, mind.clock.now, last):
        events.belief_changed(mind, "+_", added, within)


def add_rule(mind: Mind, rule: Struct, source: Term, last: bool) -> None:
    """Compile `head :- body` into the belief base. This raises no event."""
    if rule.name != RULE:
        raise Failure(f"expected a belief or a rule, got {rule!r}", "wrong_arguments")
    head = as_literal(rule.args[0])
    head = with_source(head, SELF) if source == SELF else from_source(head, source)
    mind.beliefs.add(head, mind.clock.now, last, Rule(rule, head, mind.functions))
    mind.alert = True


def _renew_lifetime_and_confidence(mind: Mind, literal: Struct) -> Struct:
    """Start the lifetime that a literal carries. Asserting it again replaces its lifetime and its confidence."""
    literal = Struct(literal.name, literal.args, annotation_set(literal.annotations))
    claim = Struct(literal.name, literal.args, sources_of(literal))
    timer = mind.lifetimes.pop(claim, None)
    if timer is not None:
        timer.cancel()
    lifetime = literal.annotation("lifetime")
    if isinstance(lifetime, float):
        mind.lifetimes[claim] = mind.clock.after(lifetime, lambda: _expire(mind, claim, lifetime))
    if held := mind.beliefs.get(literal):
        renewed = {"lifetime": timer or lifetime, "confidence": literal.annotation("confidence")}
        stale = [
            annot
            for annot in held.literal.annotations
            if renewed.get(getattr(annot, "name", "")) is not None and annot not in literal.annotations
        ]
        if stale:
            mind.beliefs.remove(held, stale)
    return literal


def _expire(mind: Mind, claim: Struct, lifetime: float) -> None:
    del mind.lifetimes[claim]
    held = mind.beliefs.get(claim)
    if held is not None and any(source in held.literal.annotations for source in claim.annotations):
        retract(mind, held, (*claim.annotations, Struct("lifetime", (lifetime,))))


def remove(mind: Mind, pattern: Struct, within: Intention | None = None) -> None:
    """Take the pattern's annotations off the first belief that matches it, and keep the bindings."""
    if pattern.name == BRACES:
        _remove_rule(mind, pattern)
    elif mind.beliefs.discard(pattern):
        events.belief_changed(mind, "-_", pattern, within)
    elif belief := next(mind.beliefs.matching(pattern, mind.trail), None):
        annots = as_literal(resolve(pattern)).annotations
        mind.beliefs.remove(belief, annots)
        events.belief_changed(
            mind, "-_", Struct(belief.literal.name, belief.literal.args, annotation_set(annots)), within
        )


def _remove_rule(mind: Mind, pattern: Struct) -> None:
    rule = as_literal(pattern.args[0])
    if rule.name != RULE:
        return
    for belief in mind.beliefs.named(as_literal(rule.args[0]).name):
        same_trust = from_model(belief.literal) == from_model(pattern)
        if belief.rule and same_trust and mind.unify(pattern.bare(), detach(Struct(BRACES, (belief.rule.term,)))):
            retract(mind, belief)
            return


def retract(mind: Mind, belief: Belief, annots: tuple[Term, ...] | None = None) -> None:
    """Take annotations off a known belief, by default all, and raise the event in a new intention."""
    literal = belief.literal
    mind.beliefs.remove(belief, annots)
    if belief.rule is None:
        removed = literal.annots if annots is None else ListTerm(annots)
        events.belief_changed(mind, "-_", Struct(literal.name, literal.args, removed), None)
    mind.alert = True
