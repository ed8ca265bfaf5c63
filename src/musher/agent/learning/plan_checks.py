"""The static checks on plans that nobody trusts. What is not expressly allowed here is refused."""

import re
from collections.abc import Sequence

from musher import bdi
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.term_patterns import key_of, match, names_in
from musher.bdi import ListTerm, Var

MAX_TEXT = 4000
MAX_PLANS = 8
_COMPARISONS = ("<", "<=", ">", ">=", "==", "\\==")
_ARITHMETIC = ("+", "-", "*", "/", "**", "div", "mod", "math.abs", "math.min", "math.max", "math.sqrt")
_PLAIN = re.compile(r"[a-z]\w*")


class RejectedError(Exception):
    """`check` names the check that failed, and the text goes back to the model."""

    def __init__(self, check: str, why: str) -> None:
        super().__init__(why)
        self.check = check


def parsed(text: str) -> list[bdi.Struct]:
    """Without their labels, which could make a plan atomic or claim a source."""
    if len(text) > MAX_TEXT:
        raise RejectedError("size", f"the plans are longer than {MAX_TEXT} characters")
    try:
        program = bdi.parse(text, "proposed")
    except bdi.AgentSpeakError as error:
        raise RejectedError("syntax", f"it does not parse: {error.cause}") from None
    if program.beliefs or program.goals or program.functions:
        raise RejectedError("memory", "it may hold only plans, and no belief, rule or initial goal")
    if not 0 < len(program.plans) <= MAX_PLANS:
        raise RejectedError("size", f"it must hold 1 to {MAX_PLANS} plans")
    return [bdi.Struct(plan.name, (bdi.Struct("true"), *plan.args[1:])) for plan in program.plans]


def head_of(plan: bdi.Struct) -> bdi.Struct:
    """The goal that a plan is for. Raises RejectedError for any other kind of trigger."""
    trigger = plan.args[1]
    assert isinstance(trigger, bdi.Struct)
    if trigger.name == "+!_":
        head = trigger.args[0]
        if isinstance(head, bdi.Struct) and _PLAIN.fullmatch(head.name) and not head.annots:
            return head
    raise RejectedError("trigger", f"the trigger {bdi.show(trigger)} is not of the form +!goal")


def check(plans: Sequence[bdi.Struct], goal: bdi.Struct, domain: PlanningDomain) -> None:
    """Raises RejectedError unless the plans are for the goal, and use only what the domain permits."""
    own = {key_of(head_of(plan)) for plan in plans}
    taken = domain.plan_keys | set(map(key_of, (*domain.goals, *domain.permitted)))
    for name, arity in sorted(own - {key_of(goal)}):
        if (name, arity) in taken or domain.actions.get(name):
            raise RejectedError("shadow", f"{name} is the program's own, and no plan for it may be added")
    if all(match(head_of(plan), goal, loosely=True) is None for plan in plans):
        raise RejectedError("trigger", f"no trigger matches +!{bdi.show(goal)}")
    for plan in plans:
        checker = _Checker(domain, own)
        bound = names_in(head_of(plan))
        checker.data(head_of(plan).args, bound)
        checker.body(plan.args[3], checker.condition(plan.args[2], bound))


class _Checker:
    """Each method takes the variables that are bound before a part, and gives those that are bound after it."""

    def __init__(self, domain: PlanningDomain, own: set[tuple[str, int]]) -> None:
        self._domain = domain
        self._own = own

    def condition(self, term: bdi.Term, bound: set[str]) -> set[str]:
        formula = _structure(term)
        match formula.name, formula.args:
            case "true", ():
                return bound
            case "&", (left, right):
                return self.condition(right, self.condition(left, bound))
            case "|", (left, right):
                return self.condition(left, bound) & self.condition(right, bound)
            case "not", (inner,):
                self.condition(inner, bound)
                return bound
            case "=", (Var() as variable, value):
                return self.data([value], bound) | names_in(variable)
            case name, arguments if name in _COMPARISONS:
                return self.data(arguments, bound)
        self._known(formula, "belief", set(map(key_of, self._domain.beliefs)))
        return self.data(formula.args, bound | names_in(formula))

    def body(self, term: bdi.Term, bound: set[str]) -> set[str]:
        step = _structure(term)
        match step.name, step.args:
            case ";", steps:
                for each in steps:
                    bound = self.body(each, bound)
                return bound
            case "if", (test, then, *otherwise):
                after_then = self.body(then, self.condition(test, bound))
                if otherwise:
                    return after_then & self.body(otherwise[0], bound)
                return after_then & bound
            case "?_", (test,):
                return self.condition(test, bound)
            case name, _ if name in ("true", "=", *_COMPARISONS):
                return self.condition(step, bound)
            case "+_" | "-_" | "-+_", _:
                raise RejectedError("memory", f"{bdi.show(step)} writes a belief; only actions change the world")
            case "!_", (wanted,):
                subgoal = _structure(wanted)
                if key_of(subgoal) not in self._own:
                    self._permitted(subgoal, as_action=False)
                return self.data(subgoal.args, bound)
        if not _PLAIN.fullmatch(step.name) or step.name in ("while", "for"):
            raise RejectedError("permission", f"{bdi.show(step)[:80]} is not permitted")
        self._permitted(step, as_action=True)
        action = self._domain.actions.get(step.name)
        inputs = len(step.args)
        if action:
            inputs -= action.outputs
        self.data(step.args[:inputs], bound)
        return self.data(step.args, bound | names_in(step))

    def data(self, terms: Sequence[bdi.Term], bound: set[str]) -> set[str]:
        for term in terms:
            if isinstance(term, Var) and term.name not in (*bound, "_"):
                raise RejectedError("variables", f"the variable {term.name} has no value where it is used")
            if isinstance(term, ListTerm):
                self.data(term.items, bound)
                if term.tail:
                    self.data([term.tail], bound)
            elif not isinstance(term, Var | float | str):
                inner = _structure(term)
                if not (_PLAIN.fullmatch(inner.name) or inner.name in _ARITHMETIC):
                    raise RejectedError("permission", f"{bdi.show(inner)[:80]} is not permitted as an argument")
                self.data(inner.args, bound)
        return bound

    def _permitted(self, step: bdi.Struct, *, as_action: bool) -> None:
        domain = self._domain
        if as_action and (
            key_of(step) in self._own or (key_of(step) in domain.plan_keys and not domain.is_action(step))
        ):
            raise RejectedError("existence", f"{step.name} is a goal, so write !{bdi.show(step)}")
        if not as_action and domain.is_action(step):
            raise RejectedError("existence", f"{step.name} is an action, so write it without the !")
        exists = domain.is_action(step) or key_of(step) in domain.plan_keys
        if exists and step.name not in (each.name for each in domain.permitted):
            raise RejectedError("permission", f"{step.name} is not permitted")
        self._known(step, "action" if as_action else "goal", set(map(key_of, domain.permitted)))
        if not domain.is_permitted(step):
            raise RejectedError("permission", f"{bdi.show(step)} is not permitted with those arguments")

    def _known(self, literal: bdi.Struct, kind: str, known: set[tuple[str, int]]) -> None:
        if key_of(literal) in known:
            return
        arities = [arity for name, arity in known if name == literal.name]
        if arities:
            raise RejectedError("existence", f"{literal.name} takes {arities[0]} arguments, not {len(literal.args)}")
        raise RejectedError("existence", f"there is no {kind} {literal.name}")


def _structure(term: bdi.Term) -> bdi.Struct:
    if not isinstance(term, bdi.Struct) or term.annots:
        raise RejectedError("permission", f"{bdi.show(term)[:80]} is not permitted here")
    return term
