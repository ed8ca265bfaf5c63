"""Terms as text, in Jason's notation. What is printed parses back to the same term."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from functools import lru_cache

from musher.bdi.syntax.terms import (
    BRACES,
    FROM_SELF,
    PLAN,
    PREFIXED,
    RELATIONS,
    RULE,
    SEQUENCE,
    TRUE,
    Collection,
    ListTerm,
    OpenLiteral,
    Struct,
    Term,
    Var,
)

_PLAIN_NAME = re.compile(r"(?!(?:not|div|mod|if|elif|else|for|while)$)(\w+::)?~?\.?[a-z]\w*(\.\w+)*", re.ASCII)
_LONG = 2.0**63  # from here on, Jason writes a whole number with an exponent
_ESCAPES = {ord("\\"): "\\\\", ord("\n"): "\\n", ord("\r"): "\\r"}
_INFIX = {name: f" {name} " for name in (*RELATIONS, "&", "|", "div", "mod")} | {
    name: name for name in ("+", "-", "*", "/", "**")
}


def show(term: Term) -> str:
    """A term as it is written in a program."""
    if isinstance(term, float):
        if term.is_integer() and -_LONG < term < _LONG:
            return str(int(term))
        return _fraction(term)
    if isinstance(term, str):
        return _quoted(term, '"')
    if isinstance(term, Struct):
        return _struct(term)
    if term is FROM_SELF:
        return "[source(self)]"  # on nearly every event in a trace
    if isinstance(term, ListTerm):
        tail = "" if term.tail is None else f"|{show(term.tail)}"
        return f"[{','.join(map(show, term.items))}{tail}]"
    if isinstance(term, Var):
        return term.name if term.value is None else show(term.value)
    if isinstance(term, OpenLiteral):
        return _open_literal(term)
    return _collection(term)


def show_bare(literal: Struct) -> str:
    """A literal without its annotations."""
    name = literal.name
    if not _is_plain(name):
        return _struct(literal.bare())
    if literal.args:
        return f"{name}({','.join(map(show, literal.args))})"
    return name


def text_of(term: Term) -> str:
    """A term as `.print` gives it: a string loses its quotes."""
    return term if isinstance(term, str) else show(term)


def show_condition(term: Term, inside: str = "|") -> str:
    """A formula with no more parentheses than a person would write."""
    if isinstance(term, Struct) and len(term.args) == 2:
        if term.name in RELATIONS:
            return f"{show(term.args[0])} {term.name} {show(term.args[1])}"
        if term.name in ("&", "|"):
            text = f" {term.name} ".join(show_condition(side, term.name) for side in term.args)
            return text if inside in ("|", term.name) else f"({text})"
    if isinstance(term, Struct) and term.name == "not" and len(term.args) == 1:
        return f"not {show_condition(term.args[0], 'not')}"
    return show(term)


def _fraction(value: float) -> str:
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if 1e-3 <= abs(value) < 1e7:
        return repr(value)
    mantissa, exponent = f"{Decimal(repr(value)).normalize():E}".split("E")
    if "." not in mantissa:
        mantissa += ".0"
    return f"{mantissa}E{int(exponent)}"


def _quoted(text: str, quote: str) -> str:
    return quote + text.translate(_ESCAPES).replace(quote, "\\" + quote) + quote


@lru_cache(maxsize=4096)
def _is_plain(name: str) -> bool:
    return _PLAIN_NAME.fullmatch(name) is not None


def _open_literal(term: OpenLiteral) -> str:
    text = show(term.base)
    if term.negated:
        text = f"~{text}"
    if term.namespace is not None:
        text = f"{show(term.namespace)}::{text}"
    if term.annots:
        text += show(term.annots)
    return text


def _struct(term: Struct) -> str:
    name = term.name
    if name in PREFIXED and len(term.args) == 1 and not term.annots:
        return name[:-1] + show(term.args[0])
    if not _is_plain(name):
        if term.args and not term.annots:
            written = _operator(name, term.args)
            if written:
                return written
        name = _quoted(name, "'")
    text = name
    if term.args:
        text += f"({','.join(map(show, term.args))})"
    if term.annots:
        text += show(term.annots)
    return text


def _operator(name: str, args: tuple[Term, ...]) -> str | None:
    match [show(arg) for arg in args]:
        case [left, right] if name in _INFIX:
            return f"({left}{_INFIX[name]}{right})"
        case [operand] if name == "not":
            return f"not ({operand})"
        case [operand] if name == "-":
            return f"(-{operand})"
        case [inner] if name == BRACES:
            return f"{{ {inner} }}"
        case [head, body] if name == RULE:
            return f"{head} :- {body}"
        case [label, trigger, context, body] if name == PLAN:
            label = "" if args[0] == TRUE else f"@{label} "
            context = "" if args[2] == TRUE else f" : {context}"
            return f"{label}{trigger}{context} <- {body}"
        case [condition, then, otherwise] if name == "if":
            text = f"if ({condition}) {{ {then} }}"
            if args[2] != TRUE:
                text += f" else {{ {otherwise} }}"
            return text
        case [condition, body] if name in ("for", "while"):
            return f"{name} ({condition}) {{ {body} }}"
        case statements if name == SEQUENCE:
            return "; ".join(statements)
        case branches if name in ("|&|", "|||"):
            return f" {name} ".join(f"({branch})" for branch in branches)
    return None


def _collection(collection: Collection) -> str:
    if collection.kind == "map":
        return "{" + ",".join(f"{show(key)}->{show(collection.entries[key])}" for key in collection.contents()) + "}"
    members = ",".join(map(show, collection.contents()))
    return f"{{{members}}}" if collection.kind == "set" else f"[{members}]"
