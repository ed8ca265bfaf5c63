"""The belief base: facts and rules in order, indexed by whichever arguments queries turn out to give."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import TypeAlias

from musher.bdi.runtime.conditions import Alternative, QueryContext, compile_condition
from musher.bdi.runtime.term_compiler import Env, Scope, compile_head, compile_term
from musher.bdi.syntax.arithmetic import FUNCTIONS
from musher.bdi.syntax.provenance import from_model, is_source
from musher.bdi.syntax.terms import FROM_SELF, ListTerm, Struct, Term, Var, annotation_set, is_ground
from musher.bdi.syntax.unification import as_literal, detach, match_annots, resolve, undo, unify, unify_all


class Rule:
    """A compiled `head :- body`. The head is given apart, with its source."""

    def __init__(self, term: Struct, head: Struct, functions: Container[tuple[str, int]]) -> None:
        self.term = term
        body = term.args[1]
        args = list(head.args)
        for index, arg in enumerate(args):
            if isinstance(arg, Struct) and (arg.name, len(arg.args)) in FUNCTIONS:
                args[index] = Var()  # `double(X * 2) :- ...` can only be worked out after the body
                body = Struct("&", (body, Struct("=", (args[index], arg))))
        scope = Scope(functions)
        blank: Env = []
        self.match = compile_head(Struct(head.name, tuple(args)), scope, blank)
        self.annots = compile_term(head.annots or ListTerm(), scope)
        self.body = compile_condition(body, scope)
        blank.extend([None] * len(scope.slots))

    def with_annots(self, wanted: ListTerm, env: Env, mind: QueryContext) -> Iterator[Alternative]:
        """The body, once for each way in which the head has the wanted annotations."""
        annots = resolve(self.annots(env, mind))
        assert isinstance(annots, ListTerm)
        for _ in match_annots(wanted, annots.items, mind.trail):
            yield self.body, env


class Belief:
    """A fact with its annotations, or a rule under its head."""

    __slots__ = ("general", "literal", "rank", "rule", "time")

    def __init__(self, literal: Struct, rank: int, time: float, rule: Rule | None = None) -> None:
        self.literal = literal
        self.rank = rank  # the lowest is found first
        self.time = time  # when it was last asserted
        self.rule = rule
        self.general = rule is not None or not (literal.ground or is_ground(literal))


_Ordered: TypeAlias = OrderedDict[Belief, None]


def _index_key(term: Term) -> Hashable | None:
    """Equal for any two ground terms that unify. None for a term with a variable."""
    if isinstance(term, float | str):
        return term
    if isinstance(term, Struct):
        keys = (term.name, *map(_index_key, term.args))
    elif isinstance(term, ListTerm) and term.tail is None:
        keys = ("[]", *map(_index_key, term.items))
    else:
        return None
    return None if None in keys else keys


class Table:
    """The beliefs of one name and arity."""

    def __init__(self) -> None:
        self.by_args: dict[tuple[Term, ...], Belief] = {}
        self._facts: _Ordered = OrderedDict()
        self.general: list[Belief] = []  # rules and facts with variables, which no index can rule out
        self._indexes: dict[int, dict[Hashable, _Ordered]] = {}

    def insert(self, belief: Belief) -> None:
        """Store the belief, and keep each index up to date."""
        if belief.rule is None:
            self.by_args[belief.literal.args] = belief
        if belief.general:
            self.general.append(belief)
            return
        _place(belief, self._facts)
        if self._indexes:
            for position, index in self._indexes.items():
                _place(belief, index.setdefault(_index_key(belief.literal.args[position]), OrderedDict()))

    def delete(self, belief: Belief) -> None:
        """Remove the belief from the table and from each index."""
        if belief.rule is None:
            del self.by_args[belief.literal.args]
        if belief.general:
            self.general.remove(belief)
            return
        del self._facts[belief]
        for position, index in self._indexes.items():
            key = _index_key(belief.literal.args[position])
            del index[key][belief]
            if not index[key]:
                del index[key]

    def candidates(self, args: tuple[Term, ...] = ()) -> Sequence[Belief]:
        """A snapshot, in order, that holds every belief that could match the arguments."""
        fewest: _Ordered | tuple[()] = self._facts
        if len(fewest) > 4:
            for position, arg in enumerate(args):
                if len(fewest) <= 1:
                    break
                key = _index_key(arg)
                if key is not None:
                    bucket = self._index(position).get(key, ())
                    if len(bucket) < len(fewest):
                        fewest = bucket
        if self.general:
            return sorted([*fewest, *self.general], key=attrgetter("rank"))
        return [*fewest]

    def _index(self, position: int) -> dict[Hashable, _Ordered]:
        if position not in self._indexes:
            index = self._indexes[position] = {}
            for belief in self._facts:
                index.setdefault(_index_key(belief.literal.args[position]), OrderedDict())[belief] = None
        return self._indexes[position]


def _place(belief: Belief, beliefs: _Ordered) -> None:
    beliefs[belief] = None
    if belief.rank < 0:
        beliefs.move_to_end(belief, last=False)


class BeliefBase:
    """What the agent believes and, in tables of their own, what a model has claimed.

    Only a query that says `source(model)` reads the claims, so they cannot make any other condition true.
    """

    def __init__(self) -> None:
        self._trusted: dict[str, dict[int, Table]] = {}
        self._claimed: dict[str, dict[int, Table]] = {}
        self._count = 0
        self.evidence_only = False  # hides the claims even from a query that asks for them

    def __iter__(self) -> Iterator[Belief]:
        yield from self._all(self._trusted)
        yield from self._all(self._claimed)

    @staticmethod
    def _all(store: dict[str, dict[int, Table]]) -> list[Belief]:
        return [belief for tables in store.values() for table in tables.values() for belief in table.candidates()]

    def named(self, name: str) -> list[Belief]:
        """The facts and rules of this name, of any arity, a model's claims included."""
        tables = [*self._trusted.get(name, {}).values(), *self._claimed.get(name, {}).values()]
        return [belief for table in tables for belief in table.candidates()]

    def _table(self, literal: Struct) -> Table:
        annots = literal.annots
        store = self._trusted
        if annots is not None and annots is not FROM_SELF and from_model(literal):
            store = self._claimed
        try:
            return store[literal.name][len(literal.args)]
        except KeyError:
            return store.setdefault(literal.name, {}).setdefault(len(literal.args), Table())

    def get(self, literal: Struct) -> Belief | None:
        """The fact with exactly these arguments, whatever its annotations."""
        return self._table(literal).by_args.get(literal.args)

    def add(self, literal: Struct, time: float, last: bool = False, rule: Rule | None = None) -> Struct | None:
        """Add a literal that has a source. Return it with just the annotations that are new, or None if none is."""
        table = self._table(literal)
        belief = None if rule else table.by_args.get(literal.args)
        if belief is None:
            self._count += 1
            table.insert(Belief(literal, self._count if last else -self._count, time, rule))
            return literal
        belief.time = time
        added = [annot for annot in literal.annotations if annot not in belief.literal.annotations]
        if not added:
            return None
        belief.literal = belief.literal.annotated(*added)
        if from_model(literal):
            added += filter(is_source, literal.annotations)  # the event must not pass for a trusted one
        return Struct(literal.name, literal.args, annotation_set(added))

    def remove(self, belief: Belief, annots: Iterable[Term] | None = None) -> None:
        """Take annotations off a belief, by default all. It goes with its last source."""
        literal = belief.literal
        kept = []
        if annots is not None:
            kept = [annot for annot in literal.annotations if annot not in annots]
        if any(map(is_source, kept)):
            belief.literal = Struct(literal.name, literal.args, ListTerm(tuple(kept)))
        else:
            self._table(literal).delete(belief)

    def discard(self, literal: Struct) -> bool:
        """The quick way to remove a fact that is exactly this ground literal. False if there is none."""
        table = self._table(literal)
        belief = table.by_args.get(literal.args)
        if belief is None or belief.literal.annots is not literal.annots:
            return False
        table.delete(belief)
        return True

    def candidates(self, pattern: Term) -> Sequence[Belief]:
        """A snapshot, in order, that holds every belief that could match the pattern."""
        if self.evidence_only and from_model(pattern):
            return ()
        if isinstance(pattern, Struct):
            return self._table(pattern).candidates(pattern.args)
        return self._all(self._claimed if from_model(pattern) else self._trusted)

    def first_fact(self, goal: Struct, trail: list[Var]) -> bool | None:
        """Bind a goal without annotations to its first match. None if rules are involved, which need the solver."""
        table = self._table(goal)
        if table.general:
            return None
        mark = len(trail)
        for belief in table.candidates(goal.args):
            if unify_all(goal.args, belief.literal.args, trail):
                return True
            undo(trail, mark)
        return False

    def matching(self, pattern: Term, trail: list[Var]) -> Iterator[Belief]:
        """Each fact that unifies with the pattern, with the bindings in place."""
        mark = len(trail)
        for belief in self.candidates(pattern):
            if belief.rule is None:
                if unify(pattern, detach(belief.literal) if belief.general else belief.literal, trail):
                    yield belief
                undo(trail, mark)

    def search(self, goal: Term, mind: QueryContext) -> Iterator[Alternative]:
        """The solver's options for a literal: the facts that match, and the bodies of the rules whose heads do."""
        trail = mind.trail
        if not isinstance(goal, Struct):
            yield from (None for _ in self.matching(goal, trail))
            return
        mark = len(trail)
        for belief in self.candidates(goal):
            mind.inferences += 1
            if belief.rule is None:
                fact = as_literal(detach(belief.literal)) if belief.general else belief.literal
                if unify_all(goal.args, fact.args, trail):
                    if goal.annots is None:
                        yield None
                    else:
                        yield from match_annots(goal.annots, fact.annotations, trail)
            else:
                env = belief.rule.match(goal, mind)
                if env is not None and goal.annots is None:
                    yield belief.rule.body, env
                elif env is not None and goal.annots is not None:
                    yield from belief.rule.with_annots(goal.annots, env, mind)
            if len(trail) > mark:
                undo(trail, mark)
