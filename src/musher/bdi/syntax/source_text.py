"""A program's text, and places in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

_EXCERPT_WIDTH = 120


class Source:
    """The text of one file, without a byte-order mark and with Unix line ends."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.file = file

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset at which each line begins."""
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


class Span(NamedTuple):
    """A stretch of a source. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def file(self) -> str:
        return self.source.file

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def source_line(self) -> str:
        """The whole line on which the span starts."""
        return self.source.text[self.start - self.column + 1 :].partition("\n")[0]

    def point_at(self, cause: str) -> str:
        """Format `file:line:col: cause`, the source line and a caret."""
        skipped = max(0, self.column - _EXCERPT_WIDTH + 20)
        excerpt = self.source_line[skipped : skipped + _EXCERPT_WIDTH]
        indent = re.sub(r"[^\t]", " ", excerpt[: self.column - 1 - skipped])
        return f"{self.file}:{self.line}:{self.column}: {cause}\n{excerpt}\n{indent}^"


NOWHERE = Span(Source("", "<runtime>"), 0, 0)
