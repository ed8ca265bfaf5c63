"""Text to tokens."""

from __future__ import annotations

import re
from typing import NamedTuple

from musher.bdi.syntax.errors import AgentSpeakError
from musher.bdi.syntax.size_limits import MAX_PROGRAM_CHARACTERS
from musher.bdi.syntax.source_text import Source, Span

_TOKEN = re.compile(
    r"""
      (?P<blank>    \s+ | //[^\n]* | /\*.*?\*/ )
    | (?P<number>   (?: \d*\.\d+ | \d+ ) (?: [eE][+-]?\d+ )? )
    | (?P<atom>     (?: [a-z] | \.[a-zA-Z_] ) \w* (?: \.\w+ )* )
    | (?P<variable> [A-Z_]\w* )
    | (?P<string>   "(?: [^"\\\n] | \\[^\n] )*+" )
    | (?P<quoted>   '(?: [^'\\\n] | \\[^\n] )*+' )
    | (?P<symbol>   \|&\| | \|\|\| | =\.\. | \\== | <- | <: | :- | :: | <= | >= | == | \*\* | !! | /(?!\*)
                    | [-+*<>=&|~!?^@:;,.(){}\[\]] )
    | (?P<stray>    . )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_KEYWORDS = frozenset({"not", "div", "mod", "if", "elif", "else", "for", "while"})
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\\": "\\", '"': '"', "'": "'"}
_UNCLOSED = {'"': "this string is not closed", "'": "this quoted atom is not closed", "/": "this comment is not closed"}


class Token(NamedTuple):
    """One word or symbol, with its offsets in the source."""

    kind: str  # a symbol or keyword is its own kind
    text: str
    start: int
    end: int


def tokenize(source: Source) -> list[Token]:
    """All tokens, then one of kind `end`."""
    if len(source.text) > MAX_PROGRAM_CHARACTERS:
        raise AgentSpeakError(f"longer than the limit of {MAX_PROGRAM_CHARACTERS:,} characters", Span(source, 0, 0))
    tokens = []
    for match in _TOKEN.finditer(source.text):
        kind = match.lastgroup or ""
        text = match[0]
        if kind == "blank":
            continue
        if kind == "stray":
            raise AgentSpeakError(_UNCLOSED.get(text, f"unexpected character {text!r}"), Span(source, *match.span()))
        if kind == "symbol" or text in _KEYWORDS:
            kind = text
        elif kind in ("string", "quoted"):
            text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), text[1:-1])
        tokens.append(Token(kind, text, *match.span()))
    end = tokens[-1].end if tokens else 0
    return [*tokens, Token("end", "", end, end)]
