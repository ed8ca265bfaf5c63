"""Changes of belief, and the events they raise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from musher.bdi.beliefs import Belief, Rule
from musher.bdi.compiler import Scope, compile_term
from musher.bdi.errors import NOWHERE, AgentSpeakError, Failure
from musher.bdi.intentions import ACHIEVE, Intention
from musher.bdi.program import Program
from musher.bdi.sources import from_model, from_source, only_source, sources_of, with_source
from musher.bdi.terms import BRACES, FROM_SELF, RULE, SELF, ListTerm, Struct, Term, annotation_set
from musher.bdi.unification import as_literal, detach, detach_literal, resolve

if TYPE_CHECKING:
    from musher.bdi.mind import Mind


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
        literal = _take_measures(mind, literal)
    if added := mind.beliefs.add(literal, mind.clock.now, last):
        mind.belief_changed("+_", added, within)


def add_rule(mind: Mind, rule: Struct, source: Term, last: bool) -> None:
    if rule.name != RULE:
        raise Failure(f"expected a belief or a rule, got {rule!r}", "wrong_arguments")
    head = as_literal(rule.args[0])
    head = with_source(head, SELF) if source == SELF else from_source(head, source)
    mind.beliefs.add(head, mind.clock.now, last, Rule(rule, head, mind.functions))
    mind.alert = True


def _take_measures(mind: Mind, literal: Struct) -> Struct:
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
        mind.belief_changed("-_", pattern, within)
    elif belief := next(mind.beliefs.matching(pattern, mind.trail), None):
        annots = as_literal(resolve(pattern)).annotations
        mind.beliefs.remove(belief, annots)
        mind.belief_changed("-_", Struct(belief.literal.name, belief.literal.args, annotation_set(annots)), within)


def _remove_rule(mind: Mind, pattern: Struct) -> None:
    rule = as_literal(pattern.args[0])
    for belief in mind.beliefs.named(as_literal(rule.args[0]).name) if rule.name == RULE else ():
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
        mind.belief_changed("-_", Struct(literal.name, literal.args, removed), None)
    mind.alert = True
