import pytest

from musher.bdi import Actions, Agent, AgentSpeakError, check, parse, parse_term, show


def test_an_error_has_a_place_a_line_and_a_caret():
    with pytest.raises(AgentSpeakError) as raised:
        parse("\ufeffok.\r\n+!g <-\tgo(1 2).\r\n", "a.asl")
    error = raised.value
    assert str(error) == "a.asl:2:13: expected ',' or ')', found '2'\n+!g <-\tgo(1 2).\n      \t     ^"
    assert (error.file, error.line, error.column, error.source_line) == ("a.asl", 2, 13, "+!g <-\tgo(1 2).")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("+!g <- a", "expected ';' or '.', found the end of the text"),
        ('p("a).', "this string is not closed"),
        ("p. /* q.", "this comment is not closed"),
        ("café.", "unexpected character 'é'"),
        ("X.", "expected a belief, a goal or a plan, found 'X'"),
        ("+!g <- 3.", "expected a statement, found a value"),
        ("{ frobnicate }", "unknown directive frobnicate"),
        ("{ begin namespace(a) } p.", "expected { end }, found the end of the text"),
        ('{ include("b.asl") }', 'cannot include "b.asl": this program may not include files'),
        ("p(" + "[" * 10_000, "nested deeper than the limit of 60"),
        ("+!g <- " + "(" * 10_000 + "a;", "nested deeper than the limit of 60"),
        ("p(" + "1+" * 10_000 + "1).", "nested deeper than the limit of 60"),
        (" " * 4_000_001, "longer than the limit of 4,000,000 characters"),
        ("p(a + 1).", "expected numbers in (a+1)"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_program_is_explained(text, cause):
    with pytest.raises(AgentSpeakError) as raised:
        Agent(text)
    assert raised.value.cause == cause
    assert len(str(raised.value)) < 400


def test_a_clause_just_inside_the_nesting_limit_runs(output):
    assert output(f"!g(1). +!g(X) <- .print({'X+' * 55}X, {'f(' * 55}X{')' * 55}).")[0].startswith("56f(f(")


def test_a_file_is_included_once_and_keeps_its_own_lines():
    files = {"a": '{ include("b") } { include("b") } { include("a") }', "b": "\n+!g."}
    program = parse(files["a"], "a", include=lambda name, _: (files[name], name))
    assert [(plan.span.file, plan.span.line) for plan in program.plans] == [("b", 2)]
    with pytest.raises(AgentSpeakError, match='main:1:3: cannot include "c"'):
        parse('{ include("c") }', "main", include=lambda name, _: (files[name], name))


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("[6.0, 0.25, 1e-5, 12345678.5, 1e20]", "[6,0.25,1.0E-5,1.23456785E7,1.0E20]"),
        ("~p('a b', [1|T])[z, a]", "~p('a b',[1|T])[a,z]"),
        ("a & not b | X - 1 - 2 > 2 ** 3 ** 2", "((a & not (b)) | (((X-1)-2) > (2**(3**2))))"),
        ("{@l +!g : c <- !h; -+b(1); ?d}", "{ @l +!g : c <- !h; -+b(1); ?d }"),
    ],
)
def test_terms_print_as_in_jason(text, printed):
    assert show(parse_term(text)) == printed


def test_the_check_finds_each_kind_of_mistake():
    actions = Actions()
    actions.action("Drive.", name="drive")(lambda call, x, y=0: None)
    text = """!patrl.
+!patrol : geo.near(X) & .wait(X) <- drive(1, 2, 3); !patrol(1);
    if (math.sqroot(2) > Limit) { driv(_Unused); .length([]) }; .pursue(rest).
+!teach <- .add_plan({ +!learned <- true }); !learned; drive(1).
"""
    assert [(each.kind, each.line, each.column, each.message) for each in check(parse(text), actions)] == [
        ("no_plan", 1, 2, "there is no plan for !patrl/0; did you mean patrol?"),
        ("unknown_action", 2, 12, "there is no action named geo.near"),
        ("unknown_action", 2, 26, ".wait is an action, which a condition may not run"),
        ("wrong_arity", 2, 38, "drive takes 1 to 2 arguments, not 3"),
        ("wrong_arity", 2, 55, "the plans for !patrol take 0 arguments, not 1"),
        ("unknown_action", 3, 9, "there is no function math.sqroot/1; did you mean math.sqrt?"),
        ("singleton", 3, 26, "Limit is used only once; write _Limit if that is meant"),
        ("unknown_action", 3, 35, "there is no action named driv; did you mean drive?"),
        ("wrong_arity", 3, 50, ".length takes 2 arguments, not 1"),
        ("no_plan", 3, 73, "there is no plan for !rest/0"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "+!g <- !g(1 + math.cube(2)). +!g(_).",
        "+!g <- .print([math.cube(2)]).",
        "+!g <- +size(math.cube(2)).",
        "+!g : size(math.cube(2)).",
        "+!g <- for (.range(_, 1, math.cube(2))) { ?size(1) }.",
        "big :- size(math.cube(2)).",
        "size(math.cube(2)).",
        "!g(math.cube(2)). +!g(_).",
    ],
)
def test_the_check_finds_an_unknown_function_wherever_it_stands(text):
    assert [each.message.split(";")[0] for each in check(parse(text))] == ["there is no function math.cube/1"]


def test_the_check_knows_the_hosts_own_functions():
    actions = Actions()
    actions.predicate("Cube it.", name="math.cube", outputs=1)(lambda x: x**3)
    assert check(parse("+!g : math.cube(2, X) <- .print(X, math.cube(2), math.signum(-2), math.pi)."), actions) == []
