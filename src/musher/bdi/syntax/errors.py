"""The two things that go wrong: a bad program and a failed step."""

from __future__ import annotations

from musher.bdi.syntax.source_text import Span
from musher.bdi.syntax.terms import Term


class AgentSpeakError(ValueError):
    """A program or term that cannot be read."""

    def __init__(self, cause: str, span: Span) -> None:
        super().__init__(cause, span)
        self.cause = cause
        self.file = span.file
        self.line = span.line
        self.column = span.column
        self.source_line = span.source_line
        self._span = span

    def __str__(self) -> str:
        return self._span.point_at(self.cause)


class Failure(Exception):
    """Fails the running step. A failure plan sees it as `[error(Id), error_msg(Message)]`."""

    def __init__(self, message: str, error: str = "action_failed", annots: tuple[Term, ...] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.error = error
        self.annots = annots

    @staticmethod
    def of(error: Exception) -> Failure:
        """Whatever goes wrong under one intention must fail that intention, and not the agent."""
        if isinstance(error, Failure):
            return error
        if isinstance(error, RecursionError | SyntaxError):  # the latter from Python's compiler
            return Failure("a term or a query is nested too deeply", "depth_limit")
        return Failure(f"{type(error).__name__}: {error}", "internal_error")


class LimitExceeded(Failure):
    """A query ran away. Unlike other errors in a context, this does not pass the choice to the next plan."""
