"""The corridor: what each commitment strategy costs when a door shuts or an order is cancelled."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from musher.bdi import Agent, Call, Commitment, State, struct

TICKS = 20
DOOR = 5  # the square that the door guards
END = 8

COURIER = f"""
!start.
+!start <- .adopt(delivered, [impossible(not door_open & at(X) & X < {DOOR}), motive(ordered)]).

+!delivered : door_open & at(X)
    <- for (.range(_, X + 1, {END})) {{ !try(advance) }};
       !try(put_down).

// A step that fails is used up all the same.
+!try(Action) <- Action.
-!try(_).
"""


def _row(delivered_at: int | None, failed: int = 0, waits: int = 0, after_cancel: int = 0) -> dict[str, int | None]:
    return {"delivered_at": delivered_at, "failed": failed, "waits": waits, "after_cancel": after_cancel}


PUBLISHED = {  # blind, single-minded, open-minded
    (): (_row(9), _row(9), _row(9)),
    ("4:close", "8:open"): (_row(13, failed=4), _row(13, waits=4), _row(13, waits=4)),
    ("4:close",): (_row(None, failed=5, waits=11), _row(None, waits=16), _row(None, waits=16)),
    ("4:cancel",): (_row(9, after_cancel=5), _row(9, after_cancel=5), _row(None)),
}


def corridor(events: Sequence[str] = ()) -> dict[str, dict[str, int | None]]:
    """The outcome under each strategy, for events such as `4:close`, `8:open` and `4:cancel`."""
    schedule = [_read_event(event) for event in events]
    return {strategy.value: _run(strategy, schedule) for strategy in Commitment}


def corridor_table() -> list[dict[str, Any]]:
    """The four published cases, each as measured and as published."""
    return [
        {
            "events": list(events),
            "measured": corridor(events),
            "published": {strategy.value: dict(row) for strategy, row in zip(Commitment, rows, strict=True)},
        }
        for events, rows in PUBLISHED.items()
    ]


def _read_event(text: str) -> tuple[int, str]:
    event = re.fullmatch(r"([0-9]{1,9}):(close|open|cancel)", text.strip())
    if event is None or not 1 <= int(event[1]) <= TICKS:
        raise ValueError(f"expected TICK:close, TICK:open or TICK:cancel with a tick from 1 to {TICKS}, got {text!r}")
    return int(event[1]), event[2]


def _run(strategy: Commitment, schedule: list[tuple[int, str]]) -> dict[str, int | None]:
    agent = Agent(COURIER, commitment=strategy, trace=False)
    started: list[Call] = []
    for name in ("advance", "put_down"):
        agent.action("Takes one tick.", name=name, lasting=True)(lambda call: started.append(call))
    square = 0
    door_open = True
    ordered = True
    delivered_at = None
    failed = waits = after_cancel = 0

    def perceive() -> None:
        agent.set_percepts("at", [struct("at", square)])
        for fact, holds in (("door_open", door_open), ("ordered", ordered), ("delivered", delivered_at is not None)):
            agent.set_percepts(fact, [fact] if holds else [])

    perceive()
    for tick in range(1, TICKS + 1):
        events = [kind for when, kind in schedule if when == tick]
        for kind in events:
            if kind != "cancel":
                door_open = kind == "open"
        agent.step(tick)
        if started:
            call = started.pop()
            if call.term.name == "advance" and (door_open or square + 1 != DOOR):
                square += 1
                call.succeed()
            elif call.term.name == "put_down" and square == END:
                delivered_at = tick
                call.succeed()
            else:
                failed += 1
                call.fail("its precondition is false")
            if call.state is State.ACHIEVED and not ordered:
                after_cancel += 1
        elif ordered and delivered_at is None:
            waits += 1
        ordered = ordered and "cancel" not in events
        perceive()
    return _row(delivered_at, failed, waits, after_cancel)
