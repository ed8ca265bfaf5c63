import pytest

from musher.bdi import Agent, AgentSpeakError, parse, parse_term, show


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
