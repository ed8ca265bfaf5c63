"""The standard actions, beyond what the conformance programs cover."""

import re
from pathlib import Path

import pytest

from musher.bdi.runtime.builtin_registry import BUILTINS

QUERIES = {
    ".nth(I, [a, b, a], a)": "I=0; I=2",
    ".range(X, 5, 1, -2)": "X=5; X=3; X=1",
    ".sublist(X, [a, b])": "X=[a,b]; X=[a]; X=[b]; X=[]",
    '.prefix(X, [a]) | .suffix(X, "ab")': 'X=[a]; X=[]; X="ab"; X="b"; X=""',
    '.delete(1, [a, b, c], X) | .delete("a", "banana", X) | .delete(p(_), [p(1), q], X)': 'X=[a,c]; X="bnn"; X=[q]',
    ".union([b, a], [c], X) | .intersection([b, a], [a], X) | .difference([b, a], [a], X)": "X=[a,b,c]; X=[a]; X=[b]",
    ".sort([b(1), a(1, 2), c, ~a, [3], [1, 2]], X)": "X=[[1,2],[3],a(1,2),~a,b(1),c]",
    '.substring("a", "abca", X) | .substring(X, "abc", 1, 2)': 'X=0; X=3; X="b"',
    '.replace("a.b", "([.])", "<$1>", X)': 'X="a<.>b"',
    '.term2string(X, "p(1+1)") | .term2string(p("s"), X)': r'X=p(2); X="p(\"s\")"',
    ".type(a, X)": "X=atom; X=literal; X=structure; X=ground",
    ".eval(X, 1 > 2) | .add_annot([a], n, X)": "X=false; X=[a[n]]",
    "p[b, a] = X[H|T]": "X=p; H=a; T=[b]",
    "n::p(1) =.. X | N::p = n::p & X = N": "X=[n,p,[1],[]]; N=N; X=n; N=n",
    "X = f(X)": "",
    "Y = X + 1 & X = 2": "Y=3; X=2",
    'X = [1 / 0, math.median([1, 3]), math.round(-2.5), 7.5 div 2, .length("ab")]': "X=[Infinity,2,-2,3,2]",
    ".set.add_all(_S, [b, a, b]) & .set.remove(_S, c) & .member(X, _S)": "X=a; X=b",
    ".queue.create(_Q, priority) & .queue.add_all(_Q, [3, 1, 2]) & .queue.remove(_Q, 1) & .queue.head(_Q, X)": "X=2",
    ".map.create(_M) & .map.put(_M, a, 1) & (.map.get(_M, a, X) | .map.get(_M, b, X, 0))": "X=1; X=0",
    ".date(Y, M, D) & .time(H, 0, 0)": "Y=1970; M=1; D=1; H=0",
}


@pytest.mark.parametrize(("query", "answers"), QUERIES.items())
def test_solutions(query, answers, output):
    names = dict.fromkeys(re.findall(r"\b[A-Z]\b", query))
    prints = "; ".join(f'.concat([{name}], [], L{name}); .print("{name}=", L{name})' for name in names)
    lines = output(f"!m. +!m <- for ({query}) {{ {prints} }}.")
    assert "; ".join(f"{line[:2]}{line[3:-1]}" for line in lines) == answers


def test_every_standard_action_is_documented():
    page = (Path(__file__).parents[3] / "docs/reference/agentspeak.md").read_text()
    assert [name for name in BUILTINS if f"`{name}`" not in page] == []
