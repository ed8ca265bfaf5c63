import pytest

from musher.bdi import Actions, check, parse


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
