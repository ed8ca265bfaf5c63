"""Beliefs, rules and plans, from inside a program."""

from __future__ import annotations

from collections.abc import Iterator

from musher.bdi.runtime import belief_revision
from musher.bdi.runtime.builtin_registry import effect, search, test, wrong
from musher.bdi.runtime.intentions import Plan
from musher.bdi.runtime.loading import compile_plan
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.stdlib.lists import list_of
from musher.bdi.stdlib.text import say
from musher.bdi.syntax.errors import AgentSpeakError, Failure
from musher.bdi.syntax.printing import show, text_of
from musher.bdi.syntax.program import parse
from musher.bdi.syntax.provenance import with_source
from musher.bdi.syntax.terms import (
    BRACES,
    PLAN,
    SELF,
    TRIGGERS,
    TRUE,
    ListTerm,
    OpenLiteral,
    Struct,
    Term,
    Var,
    order,
    split_name,
)
from musher.bdi.syntax.unification import as_literal, detach


def one_or_many(term: Term) -> tuple[Term, ...]:
    """The items of a list, or else the term alone."""
    return term.items if isinstance(term, ListTerm) else (term,)


def as_trigger(term: Term) -> Struct:
    """The event in `{+!goal}`, or in the older form `"+!goal"`."""
    if isinstance(term, str):
        return as_literal(_plans_in(f"{term}.")[0].args[1])
    inner = term.args[0] if isinstance(term, Struct) and term.name == BRACES else term
    if not isinstance(inner, Struct) or inner.name not in TRIGGERS:
        raise wrong("an event such as {+!goal}", term)
    return inner


def _plans_in(term: Term) -> list[Struct]:
    if isinstance(term, str):
        try:
            plans = parse(term if term.rstrip().endswith(".") else f"{term}.", "<string>").plans
        except AgentSpeakError as error:
            raise Failure(f"cannot read the plan: {error.cause}", "wrong_arguments") from None
        if plans:
            return plans
    if isinstance(term, Struct) and term.name == BRACES:
        inner = detach(term.args[0])
        if isinstance(inner, Struct) and inner.name == PLAN:
            return [inner]
        if isinstance(inner, Struct) and inner.name in TRIGGERS:
            return [Struct(PLAN, (TRUE, inner, TRUE, TRUE), None, inner.span)]
    raise wrong("a plan", term)


@test(".findall", takes_formula=True)
def findall(mind: Mind, template: Term, formula: Term, result: Term) -> bool:
    """The template for each solution of the formula, in order."""
    return mind.unify(result, list_of([detach(template) for _ in mind.solutions(formula)]))


@test(".setof", takes_formula=True)
def setof(mind: Mind, template: Term, formula: Term, result: Term) -> bool:
    """Like `.findall`, but sorted and without repeats."""
    found = dict.fromkeys(detach(template) for _ in mind.solutions(formula))
    return mind.unify(result, list_of(sorted(found, key=order)))


@test(".count", takes_formula=True)
def count(mind: Mind, formula: Term, result: Term) -> bool:
    """The number of solutions."""
    return mind.unify(result, mind.evaluate(".count", (formula,)))


@search(".belief")
def belief(mind: Mind, pattern: Term) -> Iterator[None]:
    """The pattern matches a fact. Rules are not used."""
    return (None for _ in mind.beliefs.matching(pattern, mind.trail))


@search(".age")
def age(mind: Mind, pattern: Term, seconds: Term) -> Iterator[None]:
    """The seconds since a matching fact was last asserted."""
    for held in mind.beliefs.matching(pattern, mind.trail):
        yield from mind.each(seconds, [mind.clock.now - held.time])


@effect(".abolish")
def abolish(mind: Mind, pattern: Term) -> None:
    """Remove every belief and rule that matches, whatever its source."""
    if not isinstance(pattern, Struct | OpenLiteral | Var):
        raise wrong("a literal", pattern)
    for held in mind.beliefs.candidates(pattern):
        if mind.could_unify(pattern, detach(held.literal)):
            belief_revision.retract(mind, held)


@effect(".asserta")
def asserta(mind: Mind, literal: Term) -> None:
    """Add a belief or rule before the others."""
    belief_revision.add(mind, with_source(as_literal(literal), SELF))


@effect(".assertz")
def assertz(mind: Mind, literal: Term) -> None:
    """Add a belief or rule after the others."""
    belief_revision.add(mind, with_source(as_literal(literal), SELF), last=True)


@test(".relevant_rules")
def relevant_rules(mind: Mind, head: Term, result: Term) -> bool:
    """The rules whose heads match."""
    held = [each for each in mind.beliefs.candidates(head) if mind.could_unify(head, detach(each.literal))]
    return mind.unify(result, list_of(detach(Struct(BRACES, (each.rule.term,))) for each in held if each.rule))


@test(".list_rules")
def list_rules(mind: Mind) -> bool:
    """Print the rules."""
    return all(say(mind, f"{show(each.rule.term)}.") for each in mind.beliefs if each.rule)


@effect(".add_plan")
def add_plan(mind: Mind, plans: Term, source: Term = SELF, position: Term | None = None) -> None:
    """Add a plan or a list of plans, at the end or, with `begin`, before the others. A label's old plan goes."""
    for each in one_or_many(plans):
        for plan in _plans_in(each):
            _add_one_plan(mind, plan, source, first=position == Struct("begin"))


def _add_one_plan(mind: Mind, plan: Struct, source: Term, first: bool) -> None:
    label = plan.args[0]
    if isinstance(label, Struct) and label != TRUE:
        for known in mind.plans.plans():
            if known.name and known.label.bare() == label.bare():
                mind.plans.remove(known)
    trigger = plan.args[1]
    if not isinstance(trigger, Struct) or trigger.name not in TRIGGERS:
        raise wrong("a plan with a trigger", plan)
    compile_plan(mind, plan, source, first)


@effect(".remove_plan")
def remove_plan(mind: Mind, labels: Term, source: Term = SELF) -> None:
    """Remove the plans with these labels that came from this source."""
    for label in one_or_many(labels):
        for plan in mind.plans.plans():
            if isinstance(label, Struct) and label.name == BRACES:
                pattern = Struct(PLAN, (Var(), *_plans_in(label)[0].args[1:]))
                matches = mind.could_unify(pattern, detach(Struct(BRACES, (plan.term,))).args[0])  # type: ignore[union-attr]
            else:
                matches = plan.label.bare() == as_literal(label).bare()
            if matches and Struct("source", (source,)) in plan.label.annotations:
                mind.plans.remove(plan)


def relevant(mind: Mind, trigger: Term) -> list[Plan]:
    """The plans whose triggers match an event, whatever their contexts."""
    event = as_trigger(trigger)
    return [plan for plan in mind.plans.plans() if _reacts_to(mind, plan, event)]


def _reacts_to(mind: Mind, plan: Plan, event: Struct) -> bool:
    head = as_literal(detach(Struct(BRACES, (plan.head,)))).args[0]
    if plan.trigger.name != event.name:
        return False
    return mind.could_unify(head.bare() if isinstance(head, Struct) else head, event.args[0])


@test(".relevant_plans")
def relevant_plans(mind: Mind, trigger: Term, plans: Term, labels: Term | None = None) -> bool:
    """The plans for an event, and their labels."""
    found = relevant(mind, trigger)
    results = list_of(detach(plan.as_term()) for plan in found), list_of(plan.label for plan in found)
    return mind.unify(ListTerm((plans, Var() if labels is None else labels)), ListTerm(results))


@search(".relevant_plan")
def relevant_plan(mind: Mind, trigger: Term, plan: Term) -> Iterator[None]:
    """Each plan for an event."""
    return mind.each(plan, (detach(each.as_term()) for each in relevant(mind, trigger)))


@search(".plan_label")
def plan_label(mind: Mind, plan: Term, label: Term) -> Iterator[None]:
    """A plan and its label."""
    pairs = (ListTerm((each.label, detach(each.as_term()))) for each in mind.plans.plans())
    return mind.each(ListTerm((label, plan)), pairs)


@test(".list_plans")
def list_plans(mind: Mind, trigger: Term | None = None) -> bool:
    """Print the plans, or those for one event."""
    plans = mind.plans.plans() if trigger is None else relevant(mind, trigger)
    return all(say(mind, f"{show(plan.term)}.") for plan in plans)


@search(".namespace")
def namespace(mind: Mind, name: Term) -> Iterator[None]:
    """A namespace that holds a belief."""
    names = dict.fromkeys(split_name(each.literal.name)[0] for each in mind.beliefs)
    return mind.each(name, map(Struct, names))


@effect(".namespace_set_prop")
def namespace_set_prop(mind: Mind, name: Term, key: Term, value: Term) -> None:
    """Set a property of a namespace."""
    mind.namespaces.setdefault(text_of(name), {})[key] = detach(value)


@search(".namespace_get_prop")
def namespace_get_prop(
    mind: Mind, name: Term, key: Term, value: Term | None = None, default: Term | None = None
) -> Iterator[None]:
    """A property of a namespace, or the default if it has none with this key."""
    properties = mind.namespaces.get(text_of(name), {})
    if default is not None:
        properties = {key: properties.get(key, default)}
    return mind.each(ListTerm((key, Var() if value is None else value)), map(ListTerm, properties.items()))
