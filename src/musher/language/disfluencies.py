"""Takes the hesitation out of speech: fillers, broken-off words, repeats, and numbers as they are spoken."""

import re

from musher.language.normalising import NUMBER
from musher.language.references import DialogueContext
from musher.language.vocabulary import HEDGES, RESERVED

PAUSE = "uh"  # stands for every filler, as one may mark a correction
UNIT = r"(?:m|cm|mm|met(?:er|re)s?|centimet(?:er|re)s?|feet|foot|ft|inch(?:es)?|yards?|degrees?)"
_FILLER = re.compile(r"u+h+m*|u+m+|e+r+m*|e+h+|a+h+|h+m+|m{2,}h*m*|sh{2,}|([a-z])\1{2,}")
_LEAD_IN = re.compile(
    r"(?:(?:uh|and|so|or|but|now|then|ok|okay|m?kay|k|alright|all right|well|like|yeah|yes|no|actually"
    r"|correction(?: on my end)?|i said|i meant?|how about|what about|i guess|i think|maybe|oh|hey|may you)(?: ,)? )+"
)
_ASIDES = r"you know|if possible|i guess|i think|kind of|sort of|at this (?:time|point)"
_WHOLE_WORDS = RESERVED | {"in", "on", "a", "an", "i", "m", "s", "x", "y", "cm", "mm", "ft", "min", "deg", "or", "do"}


def mark_pauses(words: str, context: DialogueContext) -> str:
    """Writes each filler or broken-off word, as in "t tur turn", as PAUSE."""
    tokens = words.split()
    for index in reversed(range(len(tokens))):
        word = tokens[index]
        follows_a_number = index > 0 and re.fullmatch(NUMBER, tokens[index - 1]) is not None
        following = next((each for each in tokens[index + 1 :] if each != PAUSE), "")
        is_filler = _FILLER.fullmatch(word) and not (word == "mm" and follows_a_number)
        if (is_filler or _is_broken_off(word, following)) and not context.knows(word):
            tokens[index] = PAUSE
    return re.sub(r"(?:, )?\buh\b(?: uh\b| ,)*", PAUSE, " ".join(tokens))


def _is_broken_off(word: str, following: str) -> bool:
    if not word.isalpha() or word in _WHOLE_WORDS or HEDGES.fullmatch(word) or len(word) > 3:
        return False
    if len(word) == 2 and word[0] == word[1]:  # "ff"
        return True
    if re.fullmatch(NUMBER, following):  # "t three", whose second word is a digit by now
        return word in ("t", "f", "tw", "th", "fi", "fo", "si", "ni")
    return following != word and following.startswith(word)


def without_pauses(words: str) -> str:
    """For words in which a pause can mean nothing."""
    return " ".join(word for word in words.split() if word != PAUSE)


def fluent(words: str) -> str:
    """Takes words with their pauses marked, and leaves none."""
    words = re.sub(rf"\b(?:{_ASIDES})\b", PAUSE, words)
    lead_in = _LEAD_IN.match(words)
    if lead_in and not re.match(r"(?:.* )?(?:no|maybe) (?!,)", lead_in[0]):
        words = words[lead_in.end() :]
    words = re.sub(
        rf"(?<!\S){NUMBER} ({UNIT}) (?:, )?(?:no|sorry|make (?:that|it))(?: ,)? ({NUMBER})$", r"\2 \1", words
    )
    words = re.sub(
        r"(?<=\bforward )s | s(?= (?:north|south|east|west|left|right)\b)", "", words
    )  # else it may be south
    words = re.sub(r"\b(?:bout|abt)\b", "about", words)
    words = re.sub(r"(?<=[0-9] )(?:grees|degre)\b", "degrees", words)
    words = re.sub(rf"(?<!\S)({NUMBER}) (?:de|deg|uh) (?=\1 {UNIT}\b)", "", words)  # "ten deg ten feet"
    words = re.sub(rf"(?<!\S)({NUMBER}) (?=(?:turn|move|go|rotate) \1 {UNIT}\b)", "", words)  # "ninety turn ninety"
    words = re.sub(
        rf"(?<![0-9] )\b{NUMBER} (?:uh )?(?:no |sorry |i mean )+(?:make (?:that|it) )?(?={NUMBER} {UNIT}\b)", "", words
    )
    words = re.sub(r"\b([0-9]+) f(?:ee|oo)t (?:and )?([0-9]+) inch(?:es)?\b", _in_inches, words)
    words = re.sub(r"\b(a|another) ([1-3]) ([1-9]0)(?: turn)?(?: a?round)?\b(?! degree)", r"\1 \2\3 degrees", words)
    words = re.sub(rf"(?<![0-9] )\bpoint ([0-9]+) (?={UNIT}\b)", r"0.\1 ", words)
    words = re.sub(r"\b([2-9])0 uh ([1-9])\b", r"\1\2", words)  # "forty uh five"
    words = re.sub(r"(?<![0-9.] )\b([1-3]) (?:uh )?([1-9][0-9])(?= degrees?\b)", r"\1\2", words)  # "one eighty degrees"
    words = re.sub(
        r"\b(turn|rotate|spin|pivot|left|right) ([1-3]) ([1-9][0-9])\b(?! degree)", r"\1 \2\3 degrees", words
    )
    words = re.sub(r"(?<![0-9] )\bhundred(?: and)?(?: ([1-9][0-9]))? (?=degree)", lambda m: f"1{m[1] or '00'} ", words)
    words = re.sub(rf"(?<!\S){NUMBER} uh (?={NUMBER} {UNIT}\b)", "", words)  # "nine uh forty five degrees"
    words = re.sub(rf"(?<!\S)({NUMBER}) {UNIT} (?=\1 {UNIT}\b)", "", words)  # "one feet one foot"
    words = re.sub(rf"\b({UNIT}) uh (?=(?:left|right|forward|back) {NUMBER} (?!degree))", r"\1 go ", words)
    words = re.sub(rf"\b(?:a|1) ({UNIT}) and a half\b", r"1.5 \1", words)
    words = re.sub(rf"\b([0-9]+) ({UNIT}) and a half\b", r"\1.5 \2", words)
    words = re.sub(rf"(?<!\S)({NUMBER}) more ({UNIT})\b", r"another \1 \2", words)
    words = re.sub(rf"\banother ({UNIT})\b", r"another 1 \1", words)
    words = re.sub(
        r"\b(?:maybe|like|say|approx|almost|nearly)(?: uh)? (?=(?:about |around |another )?[0-9])", "", words
    )
    words = re.sub(rf"(?<!\S){NUMBER} ({UNIT}) uh (?={NUMBER} \1\b)", "", words)  # "five feet uh six feet"
    words = _in_the_usual_order(words)
    # "Move to move to the shed". Numbers are left, since "2 2" is a point.
    return re.sub(r"\b((?:to|the|[a-z]+ to(?: the)?|[a-z]+)) (?=\1\b)", "", without_pauses(words))


def _in_inches(length: re.Match[str]) -> str:
    return f"{12 * int(length[1]) + int(length[2])} inches"


def _in_the_usual_order(words: str) -> str:
    """Speech may put the side or the angle before its verb, or an "and" before the amount."""
    turn = r"(?:(?:move|go|turn|rotate|pivot|sorry|uh) )+"
    angle = rf"(?:(?:another|about|uh) )*{NUMBER} degrees?\b"
    side = r"(?:to )?(?:the |your )?(?:left|right)\b"
    words = re.sub(rf"^(to (?:the|your) (?:left|right)) {turn}({angle})(?! {side})", r"turn \1 \2", words)
    words = re.sub(rf"^({angle}) {turn}({side})(?! (?:by |{angle}))", r"turn \2 \1", words)
    words = re.sub(rf"\b(?:go|move|turn) back (to (?:the|your) (?:left|right) {angle})", r"turn \1", words)
    words = re.sub(rf"\b((?:turn|rotate|pivot) {side}) and (?={angle}(?! {side}))", r"\1 ", words)
    return re.sub(
        rf"\b((?:go|move|drive) (?:forward|back|north|south|east|west)) and (?=(?:about )?{NUMBER} {UNIT}$)",
        r"\1 ",
        words,
    )
