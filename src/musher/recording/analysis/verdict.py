"""What a run or a bag comes to, and the exit status that says so."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from musher.base.files.documents import InputError
from musher.base.terminal_text import printable


class Verdict(StrEnum):
    """Its value is the word that `--json` gives."""

    PASSED = "passed"
    FAILED = "failed"  # harm, a time-out or a difference was found
    NONE = "none"  # none was found, but the evidence is incomplete

    @property
    def exit_status(self) -> int:
        """Of the command that came to this verdict."""
        return {Verdict.PASSED: 0, Verdict.FAILED: 1, Verdict.NONE: 3}[self]


class NoVerdictError(InputError):
    """So much of a recording is missing that nothing at all can be judged."""

    def __init__(self, shortfalls: Sequence[str], bag: Path) -> None:
        super().__init__("; ".join(shortfalls), str(bag))
        self.shortfalls = list(shortfalls)


def verdict_on(*, failed: bool, shortfalls: Sequence[str]) -> Verdict:
    """What was found stands, whatever is missing."""
    if failed:
        return Verdict.FAILED
    return Verdict.NONE if shortfalls else Verdict.PASSED


def verdict_keys(verdict: Verdict, shortfalls: Sequence[str]) -> dict[str, Any]:
    """The keys that every JSON result has."""
    return {"verdict": str(verdict), "missing_evidence": list(shortfalls)}


def verdict_lines(result: dict[str, Any]) -> list[str]:
    """The words for those keys; none if the evidence is whole."""
    if not result.get("missing_evidence"):
        return []
    opening = "No verdict, as the evidence is incomplete:"
    if result["verdict"] != Verdict.NONE:
        opening = "There may be more, as the evidence is incomplete:"
    return [opening, *(f"  {printable(each)}" for each in result["missing_evidence"])]
