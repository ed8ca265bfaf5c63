"""The timing programs. Each prints START, then END and a checksum. All of them also run on Jason."""

from typing import NamedTuple

GOALS = 50_000


class Benchmark(NamedTuple):
    text: str
    checksum: int


def _program(checksum: int, work: str, plans: str, beliefs: str = "") -> Benchmark:
    main = f'+!main <- .print("START"); {work}; ?done(R); .print("END", " ", R); .stopMAS.'
    return Benchmark(f"{beliefs}!main.\n{main}\n{plans}", checksum)


def queries(facts: int = 10_000, lookups: int = 10_000) -> Benchmark:
    return _program(
        sum(i * 7919 % facts % 7 for i in range(lookups)),
        "!look(0, 0)",
        f"+!look(I, S) : I < {lookups} & K = (I * 7919) mod {facts} & fact(K, V) <- !look(I + 1, S + V).\n"
        "+!look(I, S) <- +done(S).\n",
        beliefs="".join(f"fact({i}, {i % 7}).\n" for i in range(facts)),
    )


def _many_names() -> str:
    batches = "".join(f"+!batch{b} <- " + "; ".join(f"!g{b * 25 + j}" for j in range(25)) + ".\n" for b in range(40))
    one_round = "; ".join(f"!batch{b}" for b in range(40))
    leaves = "".join(f"+!g{i} <- true.\n" for i in range(1000))
    return f"+!round(N) : N < 50 <- {one_round}; !round(N + 1).\n+!round(N) <- +done(N).\n{batches}{leaves}"


PROGRAMS = {
    "recursion": _program(100_000, "!count(0)", "+!count(N) : N < 100000 <- !count(N + 1).\n+!count(N) <- +done(N).\n"),
    "queries": queries(),
    "plans_by_name": _program(50, "!round(0)", _many_names()),
    "plans_by_argument": _program(
        GOALS,
        "!fire(0)",
        f"+!fire(N) : N < {GOALS} <- K = (N * 7919) mod 1000; !ev(K); !fire(N + 1).\n+!fire(N) <- +done(N).\n"
        + "".join(f"+!ev({i}) <- true.\n" for i in range(1000)),
    ),
    "churn": _program(
        GOALS,
        "+done(0); !churn(0)",
        f"+!churn(N) : N < {GOALS} <- +b(N); -b(N); !churn(N + 1).\n+!churn(N) <- true.\n"
        "+b(N) : done(C) <- -done(C); +done(C + 1).\n",
    ),
}
