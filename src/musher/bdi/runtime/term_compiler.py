"""Terms to small Python functions.

A clause's variables live in a list, its environment. `!count(N + 1)` becomes, in effect:

    def run(env, mind):
        return Struct(k0, (t0 + k1 if type(t0 := env[0]) is float else calculate(...),))

No text of the program enters the generated source. Names and values are passed in as the constants k0, k1, ...,
so nothing can be injected, and clauses of one shape share one code object.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from typing import Any, Protocol, TypeAlias

from musher.bdi.syntax import arithmetic, unification
from musher.bdi.syntax.terms import (
    BRACES,
    CONNECTIVES,
    RELATIONS,
    ListTerm,
    OpenLiteral,
    Struct,
    Term,
    Var,
    order,
    parts,
    variables,
)
from musher.bdi.syntax.unification import Trail


class Bindings(Protocol):
    """The agent, as far as matching and building terms needs it."""

    trail: Trail

    def unify(self, a: Term, b: Term) -> bool:
        """Unify, and leave no binding behind on failure."""

    def evaluate(self, name: str, args: tuple[Term, ...]) -> Term:
        """The value of a function that depends on the agent."""


Env: TypeAlias = list[Any]
Build: TypeAlias = Callable[[Env, Bindings], Any]
Match: TypeAlias = Callable[[Struct, Bindings], Env | None]

_INLINE = {
    "+": "{} + {}",
    "-": "{} - {}",
    "*": "{} * {}",
    "/": "divide({}, {})",
    "mod": "({0} % {1} if {0} >= 0 < {1} else remainder({0}, {1}))",
}


def _fresh(env: Env, slot: int, name: str) -> Var:
    env[slot] = var = Var(name)
    return var


_RUNTIME = {
    function.__name__: function
    for function in (
        *(Struct, ListTerm, order, _fresh, arithmetic.calculate, arithmetic.divide, arithmetic.remainder),
        *(unification.resolve, unification.unify, unification.make_list, unification.make_literal),
        unification.has_annots,
    )
}


class Scope:
    """The variables of one clause: the slot of each, and which slots are filled at this point of the clause."""

    def __init__(self, functions: Container[tuple[str, int]]) -> None:
        self.functions = functions  # those the program defines by rules
        self.slots: dict[Var, int] = {}
        self.filled: set[Var] = set()

    def slot(self, var: Var) -> int:
        """The variable's index in the environment, assigned on first use."""
        return self.slots.setdefault(var, len(self.slots))

    def needs_agent(self, term: Struct) -> bool:
        """Whether the term may be a function that only the running agent can evaluate, such as math.random."""
        signature = term.name, len(term.args)
        return "." in term.name[1:] or signature == (".count", 1) or signature in self.functions

    def is_new(self, term: Term) -> bool:
        """Whether the term is a variable that the clause has not met before this point."""
        return isinstance(term, Var) and term not in self.filled

    def instantiate(self, term: Term, env: Env) -> Term:
        """A part of the clause with the values its variables have now."""

        def value(var: Var) -> Term:
            slot = self.slots.get(var)
            if slot is None or slot >= len(env) or env[slot] is None:
                return var
            return unification.substitute(env[slot], lambda free: free)

        return unification.substitute(term, value)


class Emitter:
    """Writes one function."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.lines: list[str] = []
        self._constants: list[object] = []
        self._temporaries = 0

    def finish(self, result: str, parameters: str = "env, mind") -> Callable[..., Any]:
        """Compile the lines so far into a function that returns the expression `result`."""
        names = ", ".join(f"k{index}" for index in range(len(self._constants)))
        body = "".join(f"  {line}\n" for line in [*self.lines, f"return {result}"])
        return _factory(f"def make({names}):\n def run({parameters}):\n{body} return run")(*self._constants)

    def constant(self, value: object) -> str:
        """The name by which the generated code refers to this value."""
        self._constants.append(value)
        return f"k{len(self._constants) - 1}"

    def assign(self, var: Var, source: str) -> None:
        """Add a line that fills the variable's slot from an expression."""
        self.lines.append(f"env[{self.scope.slot(var)}] = {source}")
        self.scope.filled.add(var)

    def declare(self, terms: Iterable[Term]) -> None:
        """Create the terms' new variables now, because later code may or may not reach them."""
        for term in terms:
            self.lines.extend(self.term(var) for var in variables(term) if self.scope.is_new(var))

    def term(self, term: Term, evaluate: bool = True) -> str:
        """An expression that builds the term from the environment."""
        if isinstance(term, Var):
            return self._variable(term)
        if self._is_constant(term):
            return self.constant(unification.resolve(term))
        if isinstance(term, ListTerm):
            tail = "None" if term.tail is None else self.term(term.tail)
            constructor = "make_list" if evaluate else "ListTerm"
            return f"{constructor}({self.terms(term.items, evaluate)}, {tail})"
        if isinstance(term, OpenLiteral):
            annots, namespace = (self.term(part) if part else "None" for part in (term.annots, term.namespace))
            return f"make_literal({self.term(term.base)}, {annots}, {term.negated}, {namespace})"
        assert isinstance(term, Struct)
        signature = term.name, len(term.args)
        if evaluate and signature in arithmetic.FUNCTIONS:
            return self._calculation(term)
        if evaluate and not term.annots and self.scope.needs_agent(term):
            return f"mind.evaluate({self.constant(term.name)}, {self.terms(term.args, term.name != '.count')})"
        return self.literal(term, evaluate and not _is_code(term))

    def literal(self, term: Struct, evaluate: bool = True) -> str:
        """An expression that builds the structure itself, even if a function has its name."""
        head = f"{self.constant(term.name)}, {self.terms(term.args, evaluate)}"
        annots = self.term(term.annots, evaluate) if term.annots else "None"
        return f"Struct({head}, {annots}, {self.constant(term.span)})"

    def terms(self, terms: Iterable[Term], evaluate: bool = True) -> str:
        """An expression that builds a tuple of the terms."""
        return "(" + "".join(f"{self.term(term, evaluate)}, " for term in terms) + ")"

    def on_numbers(self, operands: Iterable[Term], fast: str, general: str) -> str:
        """An expression that is `fast` when both operands turn out to be numbers, and `general` otherwise."""
        names = []
        checks = []
        for operand in operands:
            if isinstance(operand, float):
                names.append(self.constant(operand))
            else:
                names.append(self._temporary())
                checks.append(f"type({names[-1]} := {self.term(operand)}) is ")
        # A chain of `is` evaluates its first two links before it can stop, so both names get their values.
        return f"({fast.format(*names)} if {''.join(checks)}float else {general.format(*names)})"

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def _variable(self, var: Var) -> str:
        slot = self.scope.slot(var)
        if var in self.scope.filled:
            return f"(t if type(t := env[{slot}]) is float else resolve(t))"
        self.scope.filled.add(var)
        return f"_fresh(env, {slot}, {self.constant(var.name)})"

    def _calculation(self, term: Struct) -> str:
        name = self.constant(term.name)
        if term.name in _INLINE and len(term.args) == 2:
            return self.on_numbers(term.args, _INLINE[term.name], f"calculate({name}, {{}}, {{}})")
        return f"calculate({name}, *{self.terms(term.args)})"

    def _is_constant(self, term: Term) -> bool:
        if getattr(term, "ground", False) and not isinstance(term, Struct):
            return True
        if isinstance(term, Struct):
            signature = term.name, len(term.args)
            if signature in arithmetic.FUNCTIONS or self.scope.needs_agent(term):
                return False
        return not isinstance(term, Var) and all(map(self._is_constant, parts(term)))


def _is_code(term: Struct) -> bool:
    """Whether the term is a formula or plan passed as a value, whose functions must wait until it runs."""
    return term.name == BRACES or term.name in RELATIONS or term.name in CONNECTIVES


@lru_cache(maxsize=4096)
def _factory(source: str) -> Callable[..., Callable[..., Any]]:
    namespace: dict[str, Any] = dict(_RUNTIME)
    exec(compile(source, "<agentspeak>", "exec"), namespace)
    return namespace["make"]  # type: ignore[no-any-return]


def compile_term(term: Term, scope: Scope) -> Build:
    """A function that builds the term from an environment, with its arithmetic done."""
    emitter = Emitter(scope)
    return emitter.finish(emitter.term(term))


def compile_arguments(terms: Iterable[Term], scope: Scope) -> Build:
    """A function that builds a tuple of the terms from an environment."""
    emitter = Emitter(scope)
    return emitter.finish(emitter.terms(terms))


def compile_declaration(terms: Iterable[Term], scope: Scope) -> Build:
    """A function that creates the terms' new variables in an environment."""
    emitter = Emitter(scope)
    emitter.declare(terms)
    return emitter.finish("True")


def compile_head(head: Term, scope: Scope, blank: Env) -> Match:
    """A function from a literal of the right name and arity to a new environment, or None if it does not match.

    `blank` is the empty environment, which the caller sizes once the whole clause is compiled.
    """
    emitter = Emitter(scope)
    emitter.lines.append(f"env = {emitter.constant(blank)}.copy()")

    def require(check: str) -> None:
        emitter.lines.append(f"if not {check}: return None")

    if not isinstance(head, Struct):
        require(f"unify({emitter.term(head)}, literal, mind.trail)")
        return emitter.finish("env", "literal, mind")
    for index, pattern in enumerate(head.args):
        argument = f"literal.args[{index}]"
        if isinstance(pattern, Var) and scope.is_new(pattern):
            emitter.assign(pattern, argument)
        else:
            require(f"((t0 := {emitter.term(pattern)}) == {argument} or unify(t0, {argument}, mind.trail))")
    if head.annots:
        require(f"has_annots({emitter.term(head.annots)}, literal.annotations, mind.trail)")
    return emitter.finish("env", "literal, mind")
