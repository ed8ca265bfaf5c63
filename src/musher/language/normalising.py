"""Brings a sentence to one plain spelling: lower case, no accents or punctuation, and numbers in digits."""

import re
import unicodedata
from functools import lru_cache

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
    (r"\b(do|did|does|is|are|was|were|would|could|have|has|should|must|need)n'?t\b", r"\1 not"),
    (r"\b(what|where|that|it|there|how|here)'s\b", r"\1 is"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"\bi'?m\b", "i am"),
    (r"\b(what|where|that|there)s\b", r"\1 is"),
    (r"\b(?:u|ya)\b", "you"),
    (r"\bur\b", "your"),
    (r"\b([a-z])\1{2,}(?=[aeiou][a-z]{2})", r"\1"),  # a stammer: "ffforty"
    (r"\btorwards?\b", "towards"),
    (r"\bwhy'd\b", "why did"),
    (r"(?<=[0-9])['\u2032](?= ?[0-9])", " "),  # minutes of arc
    (r"'", ""),
    (r"(?<![\w.])(-?)\.(?=[0-9])", r"\g<1>0."),
    (r"(?<=[^\W\d_]{2})-(?=\w)|(?<=[0-9])-(?=[^\W\d])|_", " "),
    (r"(?<![0-9])\+(?=[0-9])", ""),
    (r"(?<=[0-9]):(?=[0-9]{2})", " : "),
    (r"\.(?![0-9])|[,;!?\u2026\u2014]| -+ (?![0-9])|->", " , "),
    (r"(?<! ):|[=()\[\]\"\u201c\u201d]", " "),
    (r"&", " and "),
)
_TOKEN = re.compile(r"(?<![0-9.])-?[0-9]+(?:\.[0-9]+)?(?:st|nd|rd|th)\b|(?<![0-9.])-?[0-9]+(?:\.[0-9]+)?|[^\W\d]+|\S")


@lru_cache(maxsize=8192)
def normalise(text: str, *, commas: bool = False) -> str:
    """With `commas`, each run of the marks that end a clause is kept as one comma."""
    text = unicodedata.normalize("NFKD", text.replace("½", " and a half ").casefold())
    text = "".join(character for character in text if not unicodedata.combining(character))
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"(?: ?,)+", " ,", " ".join(_TOKEN.findall(text))).strip(" ,")
    return _digits(text if commas else text.replace(" ,", ""))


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
