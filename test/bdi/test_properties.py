from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from musher.bdi import Agent, AgentSpeakError, Atom, Limits, Struct, check, parse, parse_term, show, to_python, to_term
from musher.bdi.runtime.builtin_registry import BUILTINS
from musher.bdi.syntax.lexer import tokenize
from musher.bdi.syntax.source_text import Source
from musher.bdi.syntax.terms import ListTerm, Var, annotation_set, order, variables
from musher.bdi.syntax.unification import detach, resolve, undo, unify

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)

VARIABLES = [Var(name) for name in "XYZ"]
PROGRAMS = [path.read_text() for path in sorted((Path(__file__).parent / "conformance").glob("*.asl"))]
TIGHT = Limits(cycles_per_step=200, rule_depth=50, inferences=2000, busy_steps=500, intentions=50)


def terms(leaves, names, annotated=False):
    def compound(inner):
        some = st.lists(inner, max_size=3).map(tuple)
        annots = some.map(annotation_set) if annotated else st.none()
        return st.builds(Struct, names, some, annots) | st.builds(ListTerm, some)

    return st.recursive(leaves, compound, max_leaves=8)


small_leaves = st.sampled_from([1.0, 2.0, "a", Struct("a"), *VARIABLES])
open_lists = st.builds(ListTerm, st.tuples(small_leaves), st.sampled_from(VARIABLES))
small = terms(small_leaves | open_lists, st.sampled_from("fg"))
any_name = st.sampled_from(["p", "~p", "n::p", "Café", "a b", "it's"])
ground = terms(st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=6), any_name, annotated=True)


def unifier(a, b):
    """Both terms after unification, or None."""
    trail = []
    try:
        return (detach(ListTerm((a, b))).items) if unify(a, b, trail) else None
    finally:
        undo(trail, 0)


@seeded
@given(small, small)
def test_unification_makes_terms_equal_in_either_order(a, b):
    forward, backward = unifier(a, b), unifier(b, a)
    assert (forward is None) == (backward is None)
    assert forward is None or forward[0] == forward[1]
    assert all(var.value is None for var in VARIABLES)


@seeded
@given(small, st.lists(small, min_size=3, max_size=3))
def test_a_term_unifies_with_any_instance_of_itself(term, values):
    for var, value in zip(VARIABLES, [detach(ListTerm((value,))) for value in values], strict=True):
        var.value = value
    instance = resolve(term)
    for var in VARIABLES:
        var.value = None
    assert not set(variables(instance)) & set(VARIABLES)
    assert unifier(term, instance) is not None


@seeded
@given(ground)
def test_what_is_printed_parses_back(term):
    assert parse_term(show(term)) == term


@seeded
@given(ground, ground)
def test_the_order_of_terms_agrees_with_equality(a, b):
    assert (order(a) == order(b)) == (a == b)


@seeded
@given(st.recursive(st.booleans() | st.floats(allow_nan=False) | st.text() | st.just(Atom("dock")), st.lists))
def test_python_values_come_back_as_they_went_in(value):
    assert repr(to_python(to_term(value))) == repr(value)


def test_plans_print_and_parse_back():
    for plan in (plan for text in PROGRAMS for plan in parse(text).plans):
        assert [show(again) for again in parse(f"{show(plan)} .").plans] == [show(plan)]


def survives(text):
    """Whether the program is refused with a located error, or runs with no error inside the engine."""
    try:
        program = parse(text)
        check(program)
        agent = Agent(program, limits=TIGHT)
    except AgentSpeakError as error:
        return 1 <= error.line <= text.count("\n") + text.count("\r") + 1
    return not any("internal_error" in repr(record) for tick in range(4) for record in agent.step(tick))


@settings(seeded, max_examples=400)
@given(st.sampled_from(PROGRAMS), st.randoms(use_true_random=False))
def test_a_mangled_program_is_refused_or_runs(text, chance):
    tokens = [text[token.start : token.end] for token in tokenize(Source(text, ""))]
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(tokens))
        tokens[at : at + chance.randint(0, 2)] = chance.choice(
            [[], [chance.choice(tokens)], [chance.choice('"\\/{é\0')]]
        )
    assert survives(" ".join(tokens))


ODD_ARGUMENTS = [
    "X",
    "_",
    "0",
    "-1",
    "1e400",
    "0/0",
    "a",
    '"s"',
    '""',
    "[]",
    "[1,a|T]",
    "p(X)[a]",
    "{+!m}",
    "{a;b}",
    "X>1",
]


@settings(seeded, max_examples=600)
@given(st.sampled_from(sorted(set(BUILTINS) - {"=.."})), st.data())
def test_the_library_takes_any_arguments(name, data):
    arity = BUILTINS[name].arity
    sizes = {"min_size": arity.fewest, "max_size": arity.fewest + 2 if arity.most is None else arity.most}
    args = data.draw(st.lists(st.sampled_from(ODD_ARGUMENTS), **sizes))
    assert survives(f"p(1). !m. +!m <- {name}({','.join(args)}).".replace("()", ""))
