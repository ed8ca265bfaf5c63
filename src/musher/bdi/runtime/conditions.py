"""Contexts, rule bodies and tests: compiled to a chain of nodes, and solved by backtracking."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, Protocol, TypeAlias, TypeGuard

from musher.bdi.runtime.builtin_registry import BUILTINS
from musher.bdi.runtime.limits import Limits
from musher.bdi.runtime.term_compiler import Bindings, Emitter, Env, Scope, compile_declaration, compile_term
from musher.bdi.syntax.errors import Failure, LimitExceeded
from musher.bdi.syntax.terms import FALSE, RELATIONS, TRUE, ListTerm, Struct, Term, Var, is_formula, order, variables
from musher.bdi.syntax.unification import Trail, detach, resolve, undo

Alternative: TypeAlias = "tuple[Node | None, Env] | None"
"""One way for a search to go on: None when it is solved, or a further condition to prove, such as a rule's body."""


class Facts(Protocol):
    """The belief base, as the solver reads it."""

    def first_fact(self, goal: Struct, trail: Trail) -> bool | None:
        """Bind the goal to its first match. None if that needs the solver."""

    def search(self, goal: Term, mind: QueryContext) -> Iterator[Alternative]:
        """Each fact or rule that matches the goal."""


class QueryContext(Bindings, Protocol):
    """The agent, as far as solving a condition needs it."""

    limits: Limits
    functions: dict[tuple[str, int], str]
    inferences: int

    @property
    def beliefs(self) -> Facts:
        """Where literals are looked up."""

    def count_inference(self) -> None:
        """Raises `LimitExceeded` once the query has taken too many."""


Test: TypeAlias = Callable[[Env, QueryContext], bool]

_EXHAUSTED: Any = object()
_AGGREGATES = {(".findall", 3), (".setof", 3), (".count", 2)}


class Node:
    """One conjunct. `run` gives a truth value or, if it `searches`, an iterator of options.

    Such an iterator undoes its own bindings before it makes the next.
    """

    __slots__ = ("next", "run", "searches")

    def __init__(self, run: Callable[[Env, QueryContext], Any], searches: bool = False) -> None:
        self.run = run
        self.searches = searches
        self.next: Node | None = None


def solve(node: Node | None, env: Env, mind: QueryContext) -> Iterator[None]:
    """Yield once per solution, with its bindings in place. The stacks are explicit, so rules can recurse deeply."""
    trail = mind.trail
    limits = mind.limits
    start = len(trail)
    # Plain tuples, for speed: the alternatives, the trail's mark, and the node, env, caller and depth to go on with.
    choices: list[tuple[Iterator[Alternative], int, Node | None, Env, Any, int]] = []
    caller: Any = None
    depth = 0
    while True:
        if node is None:
            if caller is not None:
                node, env, caller, depth = caller
                continue
            yield
        elif node.searches:
            choices.append((node.run(env, mind), len(trail), node.next, env, caller, depth))
        elif node.run(env, mind):
            node = node.next
            continue

        option = _EXHAUSTED
        while option is _EXHAUSTED:
            if not choices:
                undo(trail, start)
                return
            options, mark, node, env, caller, depth = choices.pop()
            if len(trail) > mark:
                undo(trail, mark)
            option = next(options, _EXHAUSTED)
        choices.append((options, len(trail), node, env, caller, depth))
        mind.count_inference()
        if option is not None:
            caller = node, env, caller, depth
            node, env = option
            depth += 1
            if depth > limits.rule_depth:
                raise LimitExceeded(f"rules are nested more than {limits.rule_depth:,} deep", "rule_limit")


class Query:
    """A formula built at run time, compiled once. Solving it binds the formula's own variables."""

    def __init__(self, formula: Term, mind: QueryContext) -> None:
        self.formula = formula
        scope = Scope(mind.functions)
        self.variables = list(dict.fromkeys(variables(formula)))
        for var in self.variables:
            scope.slot(var)
        scope.filled.update(self.variables)
        self.node = compile_condition(formula, scope)

    def solutions(self, mind: QueryContext) -> Iterator[None]:
        """Yield once per solution, with the formula's variables bound."""
        return solve(self.node, list(self.variables), mind)

    def holds(self, mind: QueryContext) -> bool:
        """Whether there is a solution. No binding is kept."""
        mark = len(mind.trail)
        try:
            return any(True for _ in self.solutions(mind))
        finally:
            undo(mind.trail, mark)


def compile_test(formula: Term, scope: Scope) -> Test:
    """A function that keeps the first solution's bindings, or makes none and returns False."""
    if _is_lookup(formula):
        return _compile_lookup(formula, scope)
    node = compile_condition(formula, scope)
    if node is not None and node.next is None and not node.searches and _is_comparison(formula):
        return node.run

    def test(env: Env, mind: QueryContext) -> bool:
        for _ in solve(node, env, mind):
            return True
        return False

    return test


def _is_lookup(formula: Term) -> TypeGuard[Struct]:
    return isinstance(formula, Struct) and not (is_formula(formula) or formula.annots or formula in (TRUE, FALSE))


def _compile_lookup(literal: Struct, scope: Scope) -> Test:
    """One literal, the commonest context of all, seldom needs the solver."""
    emitter = Emitter(scope)
    build = emitter.finish(emitter.literal(literal))

    def look_up(env: Env, mind: QueryContext) -> bool:
        goal = build(env, mind)
        found = mind.beliefs.first_fact(goal, mind.trail)
        if found is None:
            return any(True for _ in solutions(goal, mind))
        return found

    return look_up


def _is_comparison(formula: Term) -> bool:
    return isinstance(formula, Struct) and formula.name in RELATIONS and formula.name not in ("=", "=..")


def compile_condition(formula: Term, scope: Scope) -> Node | None:
    """The first node of the chain that `solve` follows. None for a formula that is just `true`."""
    nodes = [node for conjunct in _operands(formula, "&") for node in _conjunct(conjunct, scope)]
    for node, following in pairwise(nodes):
        node.next = following
    return nodes[0] if nodes else None


def _operands(formula: Term, connective: str) -> Iterator[Term]:
    while isinstance(formula, Struct) and formula.name == connective and len(formula.args) == 2:
        yield from _operands(formula.args[0], connective)
        formula = formula.args[1]
    yield formula


def _conjunct(formula: Term, scope: Scope) -> list[Node]:
    if formula == TRUE:
        return []
    if formula == FALSE:
        return [Node(lambda env, mind: False)]
    if not isinstance(formula, Struct):
        build = compile_term(formula, scope)
        return [Node(lambda env, mind: _prove(build(env, mind), mind), searches=True)]
    signature = formula.name, len(formula.args)
    if signature == ("|", 2):
        declare = compile_declaration([formula], scope)
        branches = [compile_condition(branch, scope) for branch in _operands(formula, "|")]
        return [Node(declare), Node(lambda env, mind: ((branch, env) for branch in branches), searches=True)]
    if signature == ("not", 1):
        return [_negation(formula.args[0], scope)]
    if signature in _AGGREGATES:
        return [_aggregate(formula, scope)]
    if formula.name in RELATIONS and len(formula.args) == 2:
        return [Node(compile_relation(formula, scope))]
    return [_call(formula, scope)]


def _call(formula: Struct, scope: Scope) -> Node:
    emitter = Emitter(scope)
    if "." not in formula.name:
        return Node(emitter.finish(f"mind.beliefs.search({emitter.literal(formula)}, mind)"), searches=True)
    builtin = BUILTINS.get(formula.name)
    arguments = emitter.terms(formula.args, evaluate=builtin is None or not builtin.takes_formula)
    if builtin is None:
        call = f"mind.actions.search({emitter.constant(formula.name)}, {arguments}, mind)"
        return Node(emitter.finish(call), searches=True)
    function = emitter.constant(builtin.for_condition(len(formula.args)))
    return Node(emitter.finish(f"{function}(mind, *{arguments})"), builtin.searches)


def compile_relation(relation: Struct, scope: Scope) -> Test:
    """A function that tests a comparison, or makes a unification."""
    emitter = Emitter(scope)
    left, right = relation.args
    operator = relation.name
    if operator == "=" and isinstance(left, Var) and scope.is_new(left) and left not in variables(right):
        emitter.assign(left, emitter.term(right))
        return emitter.finish("True")
    if operator == "=":
        return emitter.finish(f"mind.unify(*{emitter.terms(relation.args)})")
    if operator == "=..":
        return emitter.finish(f"{emitter.constant(BUILTINS['=..'].function)}(mind, *{emitter.terms(relation.args)})")
    if operator in ("==", "\\=="):
        python_operator = "==" if operator == "==" else "!="
        return emitter.finish(f"{emitter.term(left)} {python_operator} {emitter.term(right)}")
    comparison = emitter.on_numbers(relation.args, f"{{}} {operator} {{}}", f"order({{}}) {operator} order({{}})")
    return emitter.finish(comparison)


def _negation(formula: Term, scope: Scope) -> Node:
    filled = set(scope.filled)
    node = compile_condition(formula, scope)
    scope.filled = filled

    def fails(env: Env, mind: QueryContext) -> bool:
        mark = len(mind.trail)
        for _ in solve(node, env, mind):
            undo(mind.trail, mark)
            return False
        return True

    return Node(fails)


def _aggregate(call: Struct, scope: Scope) -> Node:
    """`.findall`, `.setof` and `.count`, whose query is compiled with the clause around it."""
    *template, formula, result = call.args
    filled = set(scope.filled)
    node = compile_condition(formula, scope)
    build_item = compile_term(template[0] if template else TRUE, scope)
    scope.filled = filled
    build_result = compile_term(result, scope)

    def aggregate(env: Env, mind: QueryContext) -> bool:
        found = [detach(build_item(env, mind)) for _ in solve(node, env, mind)]
        if call.name == ".setof":
            found = sorted(dict.fromkeys(found), key=order)
        value = resolve(ListTerm(tuple(found))) if template else float(len(found))
        return mind.unify(build_result(env, mind), value)

    return Node(aggregate)


def _prove(formula: Term, mind: QueryContext) -> Iterator[Alternative]:
    """The options of a formula that was a variable when its clause was compiled."""
    if isinstance(formula, Struct) and (is_formula(formula) or formula in (TRUE, FALSE)):
        query = Query(formula, mind)
        return iter([(query.node, list(query.variables))])
    if isinstance(formula, float | str | ListTerm):
        raise Failure(f"expected a condition, got {formula!r}", "wrong_arguments")
    return mind.beliefs.search(formula, mind)


def solutions(formula: Term, mind: QueryContext) -> Iterator[None]:
    """Solve a formula built at run time. A plain literal needs no compiling."""
    return solve(_DYNAMIC, [formula], mind)


_DYNAMIC = Node(lambda env, mind: _prove(env[0], mind), searches=True)
