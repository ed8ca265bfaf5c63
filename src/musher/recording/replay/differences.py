"""Finds the fields in which two messages differ, and puts them into words."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from itertools import islice
from typing import Any

import numpy as np

from musher import bdi
from musher.agent.term_messages import terms_of
from musher.base.messages.effects import TermPart
from musher.base.messages.reasons import Reason
from musher.explain.sentences import lines_of

ROUNDING = 1e-6  # another Python or processor may differ in a number's last bits, and a 32-bit float has few
MAX_FIELDS, MAX_WIDTH = 4, 160
_SEQUENCES = (list, tuple, np.ndarray)
Sent = tuple[str, Any]  # a topic's name and a message, which is None if the bag lacks it


@dataclass(frozen=True)
class FieldDifference:
    """One field, by a path such as `twist.linear.x`, with both its values in words."""

    path: str
    recorded: str
    replayed: str


def differing_fields(recorded: Any, replayed: Any, path: str = "") -> Iterator[FieldDifference]:
    """Numbers that agree to within ROUNDING are the same."""
    if is_dataclass(recorded):
        for name in (each.name for each in fields(recorded)):
            yield from differing_fields(getattr(recorded, name), getattr(replayed, name), f"{path}.{name}".lstrip("."))
    elif isinstance(recorded, _SEQUENCES):
        inside = (
            difference
            for index, pair in enumerate(zip(recorded, replayed, strict=False))
            for difference in differing_fields(*pair, f"{path}[{index}]")
        )
        if len(recorded) == len(replayed) and not _is_term(recorded):
            yield from inside
        elif len(recorded) != len(replayed) or any(inside):
            yield FieldDifference(path, _in_words(recorded), _in_words(replayed))
    elif not _same(recorded, replayed):
        yield FieldDifference(path, _in_words(recorded), _in_words(replayed))


def agree(recorded: Sent | None, replayed: Sent | None) -> bool:
    """Whether the same message was sent then and now, but for the last bits of its numbers."""
    if recorded is None or replayed is None or recorded[0] != replayed[0] or recorded[1] is None:
        return False
    return recorded[1] is replayed[1] or not any(differing_fields(recorded[1], replayed[1]))


def contrast(recorded: Sent | None, replayed: Sent | None) -> tuple[str, str]:
    """What was sent then and what is sent now: only the fields that differ, if they are of one topic."""
    if not (recorded and replayed and recorded[0] == replayed[0] and recorded[1] is not None):
        return _gist(recorded), _gist(replayed)
    found = list(islice(differing_fields(recorded[1], replayed[1]), MAX_FIELDS))
    then = ", ".join(f"{each.path} was {each.recorded}" for each in found)
    now = ", ".join(f"{each.path} is {each.replayed}" for each in found)
    return f"on {recorded[0]}, {then}", f"on {replayed[0]}, {now}"


def _same(recorded: Any, replayed: Any) -> bool:
    if isinstance(recorded, float | np.floating):
        return bool(recorded == replayed or np.isclose(recorded, replayed, ROUNDING, ROUNDING, equal_nan=True))
    return bool(recorded == replayed)


def _gist(sent: Sent | None) -> str:
    if sent is None:
        return "nothing"
    topic, message = sent
    if message is None:
        return f"a message on {topic}, which the bag lacks"
    values = {each.name: getattr(message, each.name) for each in fields(message) if not each.name.startswith("_")}
    telling = [
        f"{name} {_in_words(value)}"
        for name, value in values.items()
        if (isinstance(value, str) and value) or _is_term(value)
    ]
    return f"a message on {topic}, with {', '.join(telling[:MAX_FIELDS])}" if telling else f"a message on {topic}"


def _is_term(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) > 0 and isinstance(value[0], TermPart)


def _in_words(value: Any) -> str:
    if _is_term(value):
        words = ", ".join(map(bdi.show, terms_of(value)))
    elif isinstance(value, _SEQUENCES) and len(value) and isinstance(value[0], Reason):
        words = f"[{'; '.join(lines_of(list(value)))}]"
    elif isinstance(value, _SEQUENCES) and len(value) and isinstance(value[0], str):
        words = f"[{', '.join(value)}]"
    elif isinstance(value, _SEQUENCES):
        words = f"a list of {len(value)}"
    elif isinstance(value, float | np.floating):
        words = f"{value:.12g}"
    else:
        words = f'"{value}"' if isinstance(value, str) else str(value)
    return words if len(words) <= MAX_WIDTH else textwrap.wrap(words, MAX_WIDTH)[0] + "..."
