"""Splits tagged speech into its steps, and takes out what the speaker took back."""

import re
from dataclasses import dataclass, replace

from musher.language import inabilities
from musher.language.entity_tagging import Tagged
from musher.language.move_clauses import TURN_SIDES, WAYS
from musher.language.move_phrases import THEN
from musher.language.spoken_forms import GOES, TURNS
from musher.language.vocabulary import FACE, GO, NUDGE, TURN

_VERB = rf"(?:{GOES}|{TURNS}|face|look|back up|backup|reverse|enter|approach|return|{inabilities.VERBS})"
# A verb begins a new step, unless it belongs to the words before it.
_NEW_STEP = re.compile(
    rf"(?<!\bto)(?<!\byou)(?<!\bthe)(?<!\ba)(?<!\bnot)(?<!\bcan)(?<!\babout)(?<!\byour)(?<!\bthat)(?<!\bthis)"
    rf"(?<!\bquarter)(?<!\bhalf)(?<!\bfull)(?<!\bmy)(?<!\band) (?={_VERB}\b)(?!turn(?: to the \w+)?$)"
    r"|(?<=[0-9]) (?=pic(?:ture)?$|photo$)"
    rf"| to (?={inabilities.PURPOSES}\b)"
)
_TAKING_BACK = re.compile(
    r"(?: ,)* (?:(?:no wait|wait no|no no|sorry|oops|i meant?|correction|actually|or rather|nope"
    r"|(?:scratch|make) that|make it|no(?= ,| [PLA][0-9]| left| right))(?: ,)* )+"
)
_SLOTS = (r"P[0-9]+", r"L[0-9]+", r"A[0-9]+", rf"(?:{'|'.join({**WAYS, **TURN_SIDES})})")
_IDLE = frozenset(("to", "the", "your", "a", "by", "about"))


@dataclass(frozen=True)
class Clause:
    """One step's words. `joined_by` is what stood before it, such as "and then"; nothing, in hurried speech."""

    words: str
    joined_by: str = ""


def clauses_of(tagged: Tagged) -> list[Clause] | None:
    """None if it is not plain what a correction takes back."""
    first, *corrections = _TAKING_BACK.split(tagged.words)
    clauses = _split(first)
    for correction in corrections:
        instead, *rest = _split(re.sub(rf"^to the (?={_VERB}\b)", "", correction)) or [Clause("")]
        mended = _mended(clauses, instead.words)
        if mended is None:
            return None
        clauses = [*clauses[:-1], replace(clauses[-1], words=mended), *rest]
    followed = zip(clauses, [*clauses[1:], None], strict=False)
    kept: list[Clause] = []
    joined_by = ""
    for clause, following in followed:
        joined_by = joined_by or clause.joined_by
        if not (following and not following.joined_by and _is_a_false_start(clause.words, following.words, tagged)):
            kept.append(Clause(clause.words, joined_by))
            joined_by = ""
    return kept


def _split(words: str) -> list[Clause]:
    words = re.sub(rf"\b({TURNS}(?: a?round)?) and (?=face|look)", r"\1 to ", words)
    clauses = []
    joined_by = ""
    for index, part in enumerate(re.split(f"({THEN.pattern})", f" {words}")):
        if index % 2:
            joined_by += part
        elif part.strip():
            first, *others = _NEW_STEP.split(part.strip())
            clauses += [Clause(first, joined_by.strip()), *map(Clause, others)]
            joined_by = ""
    return clauses


def _mended(clauses: list[Clause], instead: str) -> str | None:
    """The last clause as the correction leaves it: with another place, amount or side, or replaced by a whole step."""
    if not clauses or not instead:
        return None
    last = clauses[-1].words
    said = [word for word in instead.split() if word not in _IDLE]
    slots = [next((slot for slot in _SLOTS if re.fullmatch(slot, word)), "") for word in said]
    if not all(slots):
        is_alike = _is_a_turn(last) == _is_a_turn(instead)
        return instead if re.match(rf"{_VERB}\b", instead) and (len(clauses) == 1 or is_alike) else None
    for word, slot in zip(said, slots, strict=True):
        last, count = re.subn(rf"\b{slot}\b", word, last)
        if count != 1:
            return None
    return last


def _is_a_turn(words: str) -> bool:
    return not (TURN | FACE - {"heading"}).isdisjoint(words.split())


def _is_a_false_start(words: str, following: str, tagged: Tagged) -> bool:
    """Whether the next clause says all of it again, and more: "turn left turn 45 degrees left"."""
    if words in ("go", "come") and inabilities.of_step(following):  # "go get a book"
        return True
    broken_off = re.fullmatch(r"([a-z ]+ )(?:[0-9]+ )?[a-z]{1,2}", words)  # "face w face west"
    if broken_off and following.startswith(broken_off[1]):
        return True
    if not (GO | NUDGE | TURN | FACE | _IDLE).issuperset(
        re.sub("|".join(rf"\b{each}\b" for each in _SLOTS), "", words).split()
    ):
        return False
    said, then_said = (
        {tagged.spelt(word) for word in each.split() if any(re.fullmatch(slot, word) for slot in _SLOTS)}
        for each in (words, following)
    )
    if not said:
        return "around" not in words and "round" not in words and bool(then_said)
    angles = re.findall(r"A[0-9]+", words)
    if angles and len(angles) == len(re.findall("|".join(rf"\b{each}\b" for each in _SLOTS), words)):
        said = {tagged.spelt(angles[-1])}  # of several angles with no side, the last is meant
    return said < then_said and _is_a_turn(words) == _is_a_turn(following)
