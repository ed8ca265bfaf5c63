"""Brings a sentence to one plain spelling: lower case, no accents or punctuation, and numbers in digits."""

import re
import unicodedata

NUMBER = r"-?(?:0|[1-9][0-9]{0,8})(?:\.[0-9]+)?"

_SMALL = (  # noqa: SIM905 - reads better as a sentence
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = {
    word: 20 + 10 * i
    for i, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"])
}
_SPELLINGS = (
    (r"[\u2018\u2019`]", "'"),
    (r"[\u2212\u2013]", "-"),
    (r"°", " degrees "),
    (r"\bcan't\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|did|does|is|are|were|would|could|have|should)n'?t\b", r"\1 not"),
    (r"\b(what|where|that|it)'s\b", r"\1 is"),
    (r"'re\b", " are"),
    (r"\bwhy'd\b", "why did"),
    (r"'", ""),
    (r"(?<![\w.])(-?)\.(?=[0-9])", r"\g<1>0."),
    (r"(?<=[^\W\d_]{2})-(?=\w)|(?<=[0-9])-(?=[^\W\d])|_", " "),
    (r"(?<![0-9])\+(?=[0-9])", ""),
    (r"\.(?![0-9])|[,;:!?=()\[\]\"\u201c\u201d\u2026]", " "),
)
_TOKEN = re.compile(r"(?<![0-9.])-?[0-9]+(?:\.[0-9]+)?(?:st|nd|rd|th)\b|(?<![0-9.])-?[0-9]+(?:\.[0-9]+)?|[^\W\d]+|\S")


def normalise(text: str) -> str:
    text = unicodedata.normalize("NFKD", text.replace("½", " and a half ").casefold())
    text = "".join(character for character in text if not unicodedata.combining(character))
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return _digits(" ".join(_TOKEN.findall(text)))


def _digits(text: str) -> str:
    ones = "|".join(_SMALL[1:10])
    below_100 = rf"(?:{'|'.join(_TENS)})(?: (?:{ones}))?|{'|'.join(_SMALL)}"
    text = re.sub(rf"\b(?:(?:{ones}|a) hundred(?: (?:and )?(?:{below_100}))?|{below_100})\b", _value, text)
    text = re.sub(r"(?<![.\d])([0-9]+) point ([0-9]+)\b", r"\1.\2", text)
    text = re.sub(r"\b(?:a|1) (met(?:er|re)) and a half\b", r"1.5 \1s", text)
    text = re.sub(r"(?<![.\d])([0-9]+) and a half\b", r"\1.5", text)
    return re.sub(r"\b(?:minus|negative) (?=[0-9])", "-", text)


def _value(match: re.Match[str]) -> str:
    total = 0
    for word in match[0].split():
        if word == "hundred":
            total = max(total, 1) * 100
        elif word not in ("a", "and"):
            total += _TENS.get(word) or _SMALL.index(word)
    return str(total)
