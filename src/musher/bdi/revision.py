"""Changes of belief, and the events they raise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from musher.bdi.beliefs import MODEL, Belief, Rule, from_model, is_source
from musher.bdi.compiler import Scope, compile_term
from musher.bdi.errors import NOWHERE, AgentSpeakError, Failure
from musher.bdi.intentions import ACHIEVE, Intention
from musher.bdi.program import Program
from musher.bdi.terms import BRACES, FROM_SELF, RULE, SELF, ListTerm, Struct, Term, annotation_set
from musher.bdi.unification import as_literal, detach, resolve

if TYPE_CHECKING:
    from musher.bdi.mind import Mind


def with_source(literal: Struct, source: Term) -> Struct:
    """The literal, given this source unless it names its own."""
    if literal.annots is None and source is SELF:
        return Struct(literal.name, literal.args, FROM_SELF, literal.span)
    return literal if any(map(is_source, literal.annotations)) else literal.annotated(Struct("source", (source,)))


def from_source(literal: Struct, source: Term) -> Struct:
    """The literal with this source and no other, whatever it names."""
    others = (annot for annot in literal.annotations if not is_source(annot))
    return Struct(literal.name, literal.args, annotation_set((*others, Struct("source", (source,)))))


def as_claim(literal: Struct) -> Struct:
    return from_source(literal, Struct(MODEL))


def sources(literal: Struct) -> ListTerm:
    return ListTerm(tuple(filter(is_source, literal.annotations)))


def load(mind: Mind, program: Program, source: Term, first: bool) -> None:
    """Take in a program. Its beliefs keep their order and raise their events, and then its goals are posted."""
    mind.functions.update(program.functions)
    sourced = with_source if source is SELF else from_source
    clause = Struct("true")
    try:
        for clause in reversed(program.plans) if first else program.plans:
            mind.add_plan(clause, source, first)
        for clause in program.beliefs:
            if clause.name == RULE:
                add_rule(mind, clause, source, last=True)
            else:
                add(mind, sourced(_evaluated(mind, clause), source), last=True)
        for clause in program.goals:
            mind.post(ACHIEVE, sourced(_evaluated(mind, clause), source))
    except Failure as failure:
        raise AgentSpeakError(failure.message, clause.span or NOWHERE) from None
    except (RecursionError, SyntaxError, MemoryError):  # Python's own compiler gives up with any of these
        raise AgentSpeakError("this clause is nested too deeply", clause.span or NOWHERE) from None


def _evaluated(mind: Mind, literal: Struct) -> Struct:
    if not any(isinstance(arg, Struct | ListTerm) for arg in literal.args):
        return as_literal(detach(literal))
    scope = Scope(mind.functions)
    return as_literal(detach(compile_term(literal, scope)([None] * len(scope.slots), mind)))


def replace(mind: Mind, name: str, literals: list[Struct], source: Term) -> None:
    """Make these the only beliefs of this name from this source."""
    annot = Struct("source", (source,))
    wanted = {literal.args for literal in literals}
    for belief in mind.beliefs.named(name):
        if belief.rule is None and belief.literal.args not in wanted and annot in belief.literal.annotations:
            retract(mind, belief, (annot,))
    for literal in literals:
        add(mind, from_source(literal, source))


def add(mind: Mind, literal: Struct, within: Intention | None = None, last: bool = False) -> None:
    """Believe a literal that has a source. Its plan runs inside the given intention, or else in a new one."""
    if literal.name == BRACES:
        add_rule(mind, as_literal(detach(literal.args[0])), literal.annotation("source") or SELF, last)
        return
    literal = as_literal(detach(literal))
    if literal.annots is not FROM_SELF:
        literal = _take_measures(mind, literal)
    if added := mind.beliefs.add(literal, mind.clock.now, last):
        mind.belief_changed("+_", added, within)


def add_rule(mind: Mind, rule: Struct, source: Term, last: bool) -> None:
    if rule.name != RULE:
        raise Failure(f"expected a belief or a rule, got {rule!r}", "wrong_arguments")
    head = as_literal(rule.args[0])
    head = with_source(head, SELF) if source == SELF else from_source(head, source)
    mind.beliefs.add(head, mind.clock.now, last, Rule(Struct(RULE, (head, rule.args[1])), mind.functions))
    mind.alert = True


def _take_measures(mind: Mind, literal: Struct) -> Struct:
    """Start the lifetime the literal carries, and let its lifetime and confidence replace earlier ones."""
    literal = Struct(literal.name, literal.args, annotation_set(literal.annotations))
    lifetime = literal.annotation("lifetime")
    held = mind.beliefs.get(literal)
    if held is not None:
        stale = [
            Struct(name, (old,))
            for name in ("lifetime", "confidence")
            if (old := held.literal.annotation(name)) is not None and literal.annotation(name) not in (None, old)
        ]
        if stale:
            mind.beliefs.remove(held, stale)
    claim = Struct(literal.name, literal.args, sources(literal))
    if mind.lifetimes and (timer := mind.lifetimes.pop(claim, None)):
        timer.cancel()
    if isinstance(lifetime, float):
        mind.lifetimes[claim] = mind.clock.after(lifetime, lambda: _expire(mind, claim, lifetime))
    return literal


def _expire(mind: Mind, claim: Struct, lifetime: float) -> None:
    del mind.lifetimes[claim]
    held = mind.beliefs.get(claim)
    if held is not None and held.literal.annotation("lifetime") is not None:
        retract(mind, held, (*claim.annotations, Struct("lifetime", (lifetime,))))


def remove(mind: Mind, pattern: Struct, within: Intention | None = None) -> bool:
    """Take the pattern's annotations off the first belief that matches it, and keep the bindings."""
    if pattern.name == BRACES:
        return _remove_rule(mind, pattern)
    for belief in mind.beliefs.matching(pattern, mind.trail):
        annots = FROM_SELF if pattern.annots is FROM_SELF else resolve(pattern.annots or FROM_SELF)
        assert isinstance(annots, ListTerm)
        mind.beliefs.remove(belief, annots.items)
        mind.belief_changed("-_", Struct(belief.literal.name, belief.literal.args, annots), within)
        return True
    return False


def _remove_rule(mind: Mind, pattern: Struct) -> bool:
    rule = as_literal(pattern.args[0])
    for belief in mind.beliefs.named(as_literal(rule.args[0]).name) if rule.name == RULE else ():
        if (
            belief.rule
            and from_model(belief.literal) == from_model(pattern)
            and mind.unify(rule, detach(belief.rule.term))
        ):
            retract(mind, belief)
            return True
    return False


def retract(mind: Mind, belief: Belief, annots: tuple[Term, ...] | None = None) -> None:
    """Take annotations off a known belief, by default all, and raise the event in a new intention."""
    literal = belief.literal
    mind.beliefs.remove(belief, annots)
    if belief.rule is None:
        removed = literal.annots if annots is None else annotation_set(annots)
        mind.belief_changed("-_", Struct(literal.name, literal.args, removed), None)
    mind.alert = True
