"""The operators and the functions that depend on their arguments alone. All follow IEEE 754, as on the JVM."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import Collection, ListTerm, Struct, Term, is_ground


def divide(a: float, b: float) -> float:
    """`a / b`. Dividing by zero gives an infinity or NaN."""
    if b == 0:
        return a * math.copysign(math.inf, b)
    return a / b


def quotient(a: float, b: float) -> float:
    """`a div b`: both operands and the result are cut towards zero."""
    return float(math.trunc(math.trunc(a) / math.trunc(b)))


def remainder(a: float, b: float) -> float:
    """`a mod b`, with the sign of `a`."""
    if b and math.isfinite(a):
        return math.fmod(a, b)
    return math.nan


def _sign(x: float) -> float:
    if x > 0:
        return 1.0
    if x < 0:
        return -1.0
    return x if math.isnan(x) else 0.0


def _log(x: float) -> float:
    if x == 0:
        return -math.inf
    return math.log(x)


def _median(values: list[float]) -> float:
    values = sorted(values)
    return (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _deviation(values: list[float]) -> float:
    mean = _mean(values)
    return math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1))


def size(term: Term) -> float:
    """The length of a list, string or collection."""
    if isinstance(term, Collection):
        return float(len(term.members) + len(term.entries))
    if isinstance(term, ListTerm):
        return float(len(term.items))
    if isinstance(term, str):
        return float(len(term))
    raise Failure(f"expected a list or a string, got {term!r}", "wrong_arguments")


_OF_NUMBERS: dict[tuple[str, int], Callable[..., float]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): divide,
    ("div", 2): quotient,
    ("mod", 2): remainder,
    ("**", 2): math.pow,
    ("-", 1): operator.neg,
    ("math.pi", 0): lambda: math.pi,
    ("math.e", 0): lambda: math.e,
    ("math.abs", 1): abs,
    ("math.signum", 1): _sign,
    ("math.round", 1): lambda x: math.floor(x + 0.5),
    ("math.log", 1): _log,
    ("math.min", 2): min,
    ("math.max", 2): max,
    ("math.atan2", 2): math.atan2,
    ("math.hypot", 2): math.hypot,
    **{
        (f"math.{function.__name__}", 1): function
        for function in (math.sqrt, math.floor, math.ceil, math.exp, math.sin, math.cos, math.tan)
    },
    **{(f"math.{function.__name__}", 1): function for function in (math.asin, math.acos, math.atan)},
}

_OF_A_LIST: dict[tuple[str, int], Callable[[list[float]], float]] = {
    ("math.sum", 1): sum,
    ("math.min", 1): min,
    ("math.max", 1): max,
    ("math.mean", 1): _mean,
    ("math.average", 1): _mean,
    ("math.median", 1): _median,
    ("math.std_dev", 1): _deviation,
}

FUNCTIONS = frozenset({*_OF_NUMBERS, *_OF_A_LIST, (".length", 1)})


def calculate(name: str, *args: Term) -> Term:
    """Apply a function. With a free variable among the arguments, the expression stays as it is for later."""
    key = name, len(args)
    try:
        if key in _OF_NUMBERS and all(isinstance(arg, float) for arg in args):
            return float(_OF_NUMBERS[key](*args))
        if key in _OF_A_LIST and isinstance(args[0], ListTerm) and args[0].tail is None:
            numbers = [item for item in args[0].items if isinstance(item, float)]
            if len(numbers) == len(args[0].items):
                return float(_OF_A_LIST[key](numbers))
    except (ArithmeticError, ValueError, IndexError):
        raise Failure(f"{Struct(name, args)!r} has no value", "arithmetic_error") from None
    if name == ".length" and (is_ground(args[0]) or (isinstance(args[0], ListTerm) and args[0].tail is None)):
        return size(args[0])
    if all(map(is_ground, args)):
        raise Failure(f"expected numbers in {Struct(name, args)!r}", "arithmetic_error")
    return Struct(name, args)
