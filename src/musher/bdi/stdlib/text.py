"""Strings and output."""

from __future__ import annotations

import re
from collections.abc import Iterator

from musher.bdi.runtime.builtin_registry import as_number, once_if, search, test, wrong
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.trace import Printed
from musher.bdi.syntax.errors import AgentSpeakError, Failure
from musher.bdi.syntax.parser import parse_term
from musher.bdi.syntax.printing import show, text_of
from musher.bdi.syntax.terms import Term, Var
from musher.bdi.syntax.unification import resolve


def say(mind: Mind, text: str) -> bool:
    """Record a line of output. Returns True, as the printing actions do."""
    mind.record(Printed, mind.current, text)
    return True


@test(".print", ".println")
def print_line(mind: Mind, *terms: Term) -> bool:
    """Print the terms on one line."""
    return say(mind, "".join(map(text_of, terms)))


@test(".printf")
def printf(mind: Mind, template: Term, *terms: Term) -> bool:
    """Print with a format such as `"%5.2f m"`."""
    values = tuple(term if isinstance(term, float) else text_of(term) for term in terms)
    try:
        return say(mind, (text_of(template).replace("%n", "\n") % values).removesuffix("\n"))
    except (TypeError, ValueError, OverflowError) as error:
        raise Failure(f"cannot format {show(template)}: {error}", "wrong_arguments") from None


@test(".puts")
def puts(mind: Mind, *terms: Term) -> bool:
    """Print each term on its own line, with `#{X}` replaced by the value of X."""
    frame = mind.current.top if mind.current else None
    values = {}
    if frame is not None and frame.plan is not None:
        values = {var.name: frame.env[slot] for var, slot in frame.plan.scope.slots.items() if slot < len(frame.env)}

    def fill(match: re.Match[str]) -> str:
        value = values.get(match[1])
        return match[0] if value is None else text_of(resolve(value))

    return say(mind, "\n".join(re.sub(r"#\{([A-Z]\w*)\}", fill, text_of(term)) for term in terms))


@test(".log")
def log(mind: Mind, level: Term, *terms: Term) -> bool:
    """Print at a level. `severe`, `warning` and `info` are shown; the finer levels are not."""
    return text_of(level) not in ("severe", "warning", "info") or print_line(mind, *terms)


@test(".upper_case")
def upper_case(mind: Mind, text: Term, result: Term) -> bool:
    """The text in capitals."""
    return mind.unify(result, text_of(text).upper())


@test(".lower_case")
def lower_case(mind: Mind, text: Term, result: Term) -> bool:
    """The text in small letters."""
    return mind.unify(result, text_of(text).lower())


@test(".replace")
def replace(mind: Mind, text: Term, pattern: Term, replacement: Term, result: Term) -> bool:
    """The text with each match of a regular expression replaced."""
    template = re.sub(r"\$(\d)", r"\\g<\1>", text_of(replacement).replace("\\", "\\\\"))
    try:
        return mind.unify(result, re.sub(text_of(pattern), template, text_of(text)))
    except re.error as error:
        raise Failure(f"bad regular expression {show(pattern)}: {error}", "wrong_arguments") from None


@search(".substring")
def substring(
    mind: Mind, part: Term, whole: Term, start: Term | None = None, stop: Term | None = None
) -> Iterator[None]:
    """Part occurs in Whole, at Start. With Part free, it is cut out from Start up to Stop."""
    text = text_of(whole)
    if isinstance(start, float) and isinstance(part, Var):
        first = int(as_number(start))
        last = None if stop is None else int(as_number(stop))
        return mind.each(part, [text[first:last]])
    if start is None:
        return once_if(text_of(part) in text)
    found = re.finditer(f"(?={re.escape(text_of(part))})", text)
    return mind.each(start, (float(match.start()) for match in found))


@test(".term2string")
def term_to_string(mind: Mind, term: Term, text: Term) -> bool:
    """A term as text or, with the term free, the text parsed."""
    if not isinstance(text, str):
        return mind.unify(text, text_of(term))
    if term == text:
        return True
    try:
        return mind.unify(term, resolve(parse_term(text)))
    except AgentSpeakError:
        raise wrong("the text of a term", text) from None
