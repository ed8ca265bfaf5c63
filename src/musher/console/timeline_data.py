"""The console's timeline and its live incidents, with times in seconds from the start."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from musher.console.console_state import ConsoleState, Exchange
from musher.recording.analysis.incidents import incidents_in, rank
from musher.recording.analysis.timeline import Span


def drawn_spans(state: ConsoleState, more: Sequence[Span] = ()) -> list[dict[str, Any]]:
    """One that is still open has no end."""
    return [vars(span) | _times(state, span.start, span.end) for span in (*_spans(state), *more)]


def live_incidents(states: Mapping[str, ConsoleState]) -> list[dict[str, Any]]:
    """Every robot's, the gravest first. A robot does not know of its own collisions, which only a bag can show."""
    found = []
    for name, state in states.items():
        with state.lock:
            found += [(each, name) for each in incidents_in(_spans(state), state.clock.began)]
    return [
        vars(each) | _times(states[name], each.start, each.end) | {"gravity": each.gravity.name.lower(), "robot": name}
        for each, name in sorted(found, key=lambda pair: rank(pair[0]))
    ]


def _spans(state: ConsoleState) -> list[Span]:
    return [*state.timeline.spans, *map(_command_span, state.exchanges.values())]


def _command_span(exchange: Exchange) -> Span:
    for reply in exchange.replies:
        if reply.outcome:
            return Span("command", exchange.said, exchange.time, reply.time, reply.outcome, reply.text)
    return Span("command", exchange.said, exchange.time, math.inf)


def _times(state: ConsoleState, start: float, end: float) -> dict[str, float | None]:
    began = state.clock.began
    return {"start": round(start - began, 2), "end": None if math.isinf(end) else round(end - began, 2)}
