"""Giving an agent a program, or one more plan."""

from __future__ import annotations

from musher.bdi.runtime import belief_revision
from musher.bdi.runtime.intentions import ACHIEVE
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.plan_bodies import compile_body
from musher.bdi.runtime.term_compiler import Scope, compile_term
from musher.bdi.syntax.errors import AgentSpeakError, Failure
from musher.bdi.syntax.program import Program
from musher.bdi.syntax.provenance import from_source, with_source
from musher.bdi.syntax.source_text import NOWHERE
from musher.bdi.syntax.terms import RULE, SELF, ListTerm, Struct, Term
from musher.bdi.syntax.unification import as_literal, detach


def load_program(mind: Mind, program: Program, source: Term, first: bool) -> None:
    """Take in a program. Its beliefs keep their order and raise their events, and then its goals are posted."""
    mind.functions.update(program.functions)
    sourced = with_source if source is SELF else from_source
    clause = Struct("true")
    try:
        for clause in reversed(program.plans) if first else program.plans:
            compile_plan(mind, clause, source, first)
        for clause in program.beliefs:
            if clause.name == RULE:
                belief_revision.add_rule(mind, clause, source, last=True)
            else:
                belief_revision.add(mind, sourced(_evaluated(mind, clause), source), last=True)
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


def compile_plan(mind: Mind, term: Struct, source: Term, first: bool = False) -> None:
    """Compile a plan into the agent's library. With `first`, it is tried before the others."""
    mind.plans.add(term, source, compile_body, first)
    mind.reports_choices |= mind.plans.watches_goals
