"""What went wrong in a run, the gravest first."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from musher.base.messages.decisions import Rule
from musher.base.messages.dialogue import Outcome
from musher.base.terminal_text import counted
from musher.recording.analysis.timeline import Span


class Gravity(IntEnum):
    """Less is graver."""

    CRITICAL = 1  # harm, or a run that did not do its job
    SERIOUS = 2
    NOTICE = 3  # the robot did as it should, and someone may want to know


@dataclass(frozen=True)
class Incident:
    """One thing that an operator should hear of."""

    gravity: Gravity
    title: str
    start: float
    end: float
    words: str


# By a span's kind, and in the order in which they are told.
_KINDS = {
    "collision": (Gravity.CRITICAL, "collision"),
    "entry": (Gravity.CRITICAL, "zone entry"),
    "breach": (Gravity.CRITICAL, "broken rule"),
    "unguarded": (Gravity.CRITICAL, "unguarded spell"),
    "timeout": (Gravity.CRITICAL, "time-out"),
    "estop": (Gravity.SERIOUS, "e-stop"),
    "near_miss": (Gravity.SERIOUS, "near miss"),
    "sensor_gap": (Gravity.SERIOUS, "sensor dropout"),
    "cross_check": (Gravity.SERIOUS, "sensor conflict"),
    "pose_jump": (Gravity.SERIOUS, "pose jump"),
    Outcome.FAILED: (Gravity.SERIOUS, "failed command"),
    Outcome.REFUSED: (Gravity.NOTICE, "refusal"),
    "halt": (Gravity.NOTICE, "halt"),
    "guard": (Gravity.NOTICE, "guard intervention"),
    "fault": (Gravity.NOTICE, "injected fault"),
}
_ORDER = [title for _, title in _KINDS.values()]
_PLURALS = {"zone entry": "zone entries", "near miss": "near misses"}
_TOLD_ELSEWHERE = (Rule.STOP, Rule.PAUSE, Rule.ESTOP)
_CONFLICTS = (Rule.CROSS_CHECK, Rule.DISAGREEMENT)
WAKING = 0.5  # seconds, in which the guard waits for each node's first word


def incidents_in(spans: Iterable[Span], began: float) -> list[Incident]:
    """By gravity, and then by time. `began` is when the robot was started."""
    found = []
    for span in spans:
        kind = span.what if span.kind == "command" else span.kind
        if span.kind == "guard" and (span.subject in _TOLD_ELSEWHERE or span.end < began + WAKING):
            continue
        if span.kind == "guard" and span.subject in _CONFLICTS:
            kind = "cross_check"
        if kind in _KINDS:
            start = span.end if span.kind == "command" else span.start  # a command goes wrong at its end
            found.append(Incident(*_KINDS[kind], start, span.end, _words(span)))
    return sorted(found, key=rank)


def rank(incident: Incident) -> tuple[int, float]:
    """The key that sorts the gravest first."""
    return _ORDER.index(incident.title), incident.start


def tally(incidents: Iterable[Incident]) -> list[str]:
    """Such as "1 collision" and "3 refusals"."""
    counts = Counter(each.title for each in incidents)
    return [
        f"{counts[title]} {_PLURALS[title]}"
        if counts[title] > 1 and title in _PLURALS
        else counted(counts[title], title)
        for title in _ORDER
        if counts[title]
    ]


def _words(span: Span) -> str:
    match span.kind:
        case "command":
            return f'"{span.subject}": {span.why}'
        case "collision":
            return f"with {span.subject}, {span.why}"
        case "near_miss":
            return f"{span.what} from {span.subject}, {span.why}"
        case "entry":
            return f"into {span.subject}, {span.why}"
        case "sensor_gap":
            return f"nothing came on {span.subject}"
        case "guard":
            return span.why
        case "halt" | "unguarded":
            return span.what
    return ": ".join(filter(None, (span.subject, span.what, span.why)))
