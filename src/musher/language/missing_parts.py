"""Asks for the one thing that a step lacks, and fits the answer into it."""

import math
import re

from musher.base.goal_text import goal
from musher.language.entity_tagging import Tagged
from musher.language.meaning import BEARINGS, Errand, UnclearError, displacement, facing
from musher.language.move_clauses import WAYS, read_clause
from musher.language.normalising import NUMBER
from musher.language.sight_phrases import picks_an_opening
from musher.language.spoken_forms import GOES, TURNS

LITTLE_WAY = 0.3
LITTLE_TURN = 15  # degrees
WHICH_OPENING = "{which}"
_LITTLE = re.compile(
    r" ?\b(?:a (?:little|tiny|wee) bit|a (?:little|bit|tad|touch)|slightly|some|somewhat|a few(?: more)? \w+)"
    r"(?: more| further| farther)?\b"
)
_TO_THE = r"(?:(?:to|towards?) )?(?:the |your |due )?"
_WAY = rf"(?P<way>{'|'.join(sorted(WAYS, key=len, reverse=True))}|straight)"
_ENDLESS = r"(?: (?:until|till) i (?:say|tell you)(?: to)? \w+)?"
_NO_DISTANCE = re.compile(rf"(?:{GOES} )?(?:straight )?{_TO_THE}{_WAY}(?: ahead| straight| up)?{_ENDLESS}")
_NO_SIDE = re.compile(
    rf"(?:{TURNS}(?: by| about| another)*(?: (?P<angle>A[0-9]+|{NUMBER}))?|(?:about )?(?P<bare>A[0-9]+))"
)
_RANGE = re.compile(rf"(?<!\S)({NUMBER}) (?:or|to) ([LA])([0-9]+)")
_ANSWER = re.compile(
    rf"(?:(?:about|around|maybe|by|for|to|the|your|until|till|as|far|possible|wall|[PLA][0-9]+|{NUMBER}|{_WAY}"
    r"|(?:counter ?|anti ?)?clockwise|,|no|sorry|wait|i mean|actually|make (?:it|that)|another|more)(?: |$))+"
)


def question_about(clause: str, tagged: Tagged) -> UnclearError | None:
    """For a tagged clause that would be a step with one thing more."""
    plain, vague = _LITTLE.subn("", clause)
    plain = plain.strip()
    if vague and (error := _how_little(plain, tagged)):
        return error
    if vague and not plain:
        return UnclearError('How much, and which way? Say, for example, "another 10 cm" or "another 5 degrees".')
    if match := _NO_DISTANCE.fullmatch(re.sub(rf"^({GOES}) (?:up|closer)$", r"\1 forward", plain)):
        way = WAYS.get(match["way"], "forward")
        if way in ("left", "right") and not plain.startswith(("go", "move", "drive")):
            return UnclearError(f"Shall I turn {way}?", Errand(read_clause(["turn", way], tagged) or []), f"{way} {{}}")
        return UnclearError("How far?", awaits=f"go {way} {{}}")
    if re.fullmatch(r"L[0-9]+", plain):
        return UnclearError("Forward or back?", awaits=f"go {tagged.spelt(plain)} {{}}")
    if re.fullmatch(rf"{GOES}(?: to(?: the)?)?", plain):
        return UnclearError("Where to?", awaits="go {}")
    if match := _NO_SIDE.fullmatch(plain):
        angle = tagged.spelt(match["angle"] or match["bare"] or "")
        return UnclearError("Left or right?", awaits=f"turn {angle} {{}}")
    return _likeliest_reading(plain, tagged)


def _how_little(plain: str, tagged: Tagged) -> UnclearError | None:
    if match := _NO_DISTANCE.fullmatch(plain):
        way = WAYS.get(match["way"], "forward")
        offer = Errand([displacement(way, LITTLE_WAY)])
        return UnclearError(f"How far? Will {LITTLE_WAY} m do?", offer, f"go {way} {{}}")
    goals = read_clause(plain.split(), tagged) or [""]
    if goals[0] in (goal("turn", math.pi / 2), goal("turn", -math.pi / 2)):
        side, sign = ("right", -1) if "-" in goals[0] else ("left", 1)
        offer = Errand([goal("turn", sign * math.radians(LITTLE_TURN))])
        return UnclearError(f"How far? Will {LITTLE_TURN} degrees do?", offer, f"turn {side} {{}}")
    return None


def _likeliest_reading(plain: str, tagged: Tagged) -> UnclearError | None:
    """Such as "turn south 30 degrees", "three or four feet", or "5 feet down the hall"."""
    points = [word for word in plain.split() if word in BEARINGS]
    if len(points) == 1 and re.fullmatch(rf"{TURNS} (?:\w+ )*A[0-9]+\b.*", plain.replace(points[0], "x")):
        return UnclearError(f"Do you mean face {points[0]}?", Errand([facing(points[0])]))
    for pattern, instead in (
        (_RANGE.pattern, r"\2\3"),
        (rf"^{TURNS} (?=.*L[0-9])", "go "),
        (
            r" (?:down|up|along) (?:the|this|that) (?:hall(?:way)?|corridor|aisle|alley|room)| closer$| down(?= L|$)",
            " ",
        ),
    ):
        guess, count = re.subn(pattern, instead, plain)
        guess = " ".join(guess.split())
        for reading in (guess, f"{guess} forward") if count and re.search("[LA][0-9]", guess) else ():
            if goals := read_clause(reading.split(), tagged):
                return UnclearError(f'Do you mean "{tagged.spelt(reading)}"?', Errand(goals))
    return None


def completed(awaits: str, answer: Tagged) -> str | None:
    """The command that a short answer makes whole, or None if the words are no such answer."""
    words = re.sub(r"^(?:(?:uh|no|ok|okay|yes|just|,) )+", "", answer.words)
    words = re.sub(rf"^(?:{GOES}|{TURNS}) (?=(?:about |by |for )*[LA][0-9])", "", words)
    if WHICH_OPENING in awaits:
        which = picks_an_opening(words)
        return awaits.replace(WHICH_OPENING, which) if which else None
    if not _ANSWER.fullmatch(words):
        return None
    if not re.search(rf"[0-9]|wall|possible|clockwise|\b{_WAY}\b", words):
        return None
    said = answer.spelt(words)
    if awaits.startswith("turn") and "degrees" not in awaits and re.fullmatch(NUMBER, said):
        said += " degrees"
    if awaits == "go {}" and words.startswith("P"):
        said = f"to {said}"
    if not re.search(r"[0-9]", awaits) and re.search(rf"\b{_WAY}\b", words) and re.search("[LA][0-9]", words):
        return f"{awaits.split()[0]} {said}"  # the answer names its own way
    return awaits.replace("{}", said)
