"""The language, beyond what the conformance programs cover."""

import pytest

from musher.bdi import Agent, Selectors

PROGRAMS = {
    "a failure undoes its goal's bindings": (
        "+!m <- !g(X); .print(X). +!g(1) <- .fail. -!g(Y) <- Y = 2.",
        ["2"],
    ),
    "a failure climbs past a failure plan that does not apply": (
        "+!m <- !g. +!g <- .fail(error(jam), arm(2)). -!g[error(other)]. -!m[error(E), arm(N)] <- .print(E, N).",
        ["jam2"],
    ),
    "a failure names its statement": (
        "+!m <- X = 1;\n X > 2. -!m[code(C), code_line(L)] <- .print(C, L).",
        ["(1 > 2)2"],
    ),
    "a broken context passes to the next plan": ("+!m : a + 1 > 0 <- .print(no). +!m <- .print(yes).", ["yes"]),
    "a loop's bindings are local": (
        "+!m <- P = p(X); for (.member(X, [1, 2])) { .print(P) }; X = 3; .print(P).",
        ["p(1)", "p(2)", "p(3)"],
    ),
    "a new intention gets its own variables": ("+!m <- !!g(X); .wait(1); X = 2; .print(X). +!g(1).", ["2"]),
    "intentions take turns": (
        "+!m <- !!w(a); !!w(b); .print(m1); .print(m2). +!w(X) <- .print(X, 1); !v(X). +!v(X) <- .print(X, 2).",
        ["a1", "m1", "b1", "m2", "a2", "b2"],
    ),
    "a failed branch ends its fork": (
        "+!m <- (.wait(9); .print(late)) |&| .fail. -!m <- .print(failed).",
        ["failed"],
    ),
    "branches share variables": ("+!m <- X = 1 |&| (.wait(1); Y = X + 1); .print(Y).", ["2"]),
    "nothing runs while an atomic plan waits": (
        "@[atomic] +!m <- !!g; .wait(10); .print(first). +!g <- .print(second).",
        ["first", "second"],
    ),
    "goal meta-events": (
        "+!m <- !g. +!g. ^!g[state(S)] <- .print(S).",
        ["pending", "executing", "achieved", "finished"],
    ),
    "a hard deadline": (
        "+!m <- !g[hard_deadline(25)]; .print(on). +!g <- .wait(10); !g. -!g[error(E)] <- .print(E, system.time).",
        ["deadline_reached25", "on"],
    ),
    "a timed event": ('+!m <- .at("now +2 s", {+!g}). +!g <- .print(system.time).', ["2000"]),
    "a body is a term": (
        "+!m <- !run({.print(1); .print(2)}). +!run({}) <- .print(end). +!run({H; T}) <- H; !run(T).",
        ["1", "2", "end"],
    ),
    "rules come and go": (
        "+!m <- +{p(X) :- X = 1}; ?p(Y); .print(Y); -{p(_) :- _}; .print(.count(p(_))).",
        ["1", "0"],
    ),
    "plans come and go": (
        "@old +!g <- .print(old). +!g <- .print(next). +!m <- !g; .remove_plan(old); !g.",
        ["old", "next"],
    ),
    "a rule as a function": (
        '{ register_function("my.twice", 1, "twice") } twice(X, Y) :- Y = X * 2. +!m <- .print(my.twice(4) + 1).',
        ["9"],
    ),
    "namespaces": (
        "p(0). { begin namespace(n) } p(1). +!g : p(X) & default::p(Y) <- .print(X, Y). { end } +!m <- !n::g.",
        ["10"],
    ),
    "a declarative goal tries each plan once": (
        "{ begin ebdg(g) } +!g <- .print(one). +!g <- .print(two); +g. { end } +!m <- !g; .print(done).",
        ["one", "two", "done"],
    ),
    "formatted output": ('+!m <- X = 3; .puts("x is #{X}"); .printf("%4.1f%n", X).', ["x is 3", " 3.0"]),
    "a queue of suspended intentions": (
        """+!m <- !!g(1); !!g(2); !!g(3). +!next <- .resume(g(_)).
        +!g(N) : not .intend(g(_)) <- .wait(5); .print(N); !!next. +!g(N) <- .suspend; !!g(N).""",
        ["1", "2", "3"],
    ),
}


@pytest.mark.parametrize("trace", [False, True], ids=["untraced", "traced"])
@pytest.mark.parametrize(("program", "expected"), PROGRAMS.values(), ids=PROGRAMS)
def test_program(program, expected, trace, output):
    assert output("!m. " + program, trace=trace) == expected


def test_the_choice_of_plan_can_be_replaced(output):
    cheapest = Selectors(option=lambda options: min(options, key=lambda option: option.label.annotation("cost")))
    program = "!g(X). @a[cost(5)] +!g(car) <- .print(car). @b[cost(1)] +!g(Y) : Y = bike <- .print(Y)."
    assert output(program, selectors=cheapest, trace=False) == ["bike"]


@pytest.mark.parametrize("which", ["event", "intention"])
def test_the_choice_of_event_and_of_intention_can_be_replaced(which, output):
    last = Selectors(**{which: lambda views: max(views, key=lambda view: view.literal.args)})
    program = "!g(1). !g(2). +!g(N) <- true = true; X = N; .print(X)."
    assert (output(program), output(program, selectors=last)) == (["1", "2"], ["2", "1"])


def test_dropping_all_cancels_timed_events(output):
    agent = Agent('!m. +!m <- .at("now +1 s", {+!g}). +!g <- .print(late).')
    agent.step(0)
    agent.drop_all()
    assert (agent.next_timer, output(agent)) == (None, [])
