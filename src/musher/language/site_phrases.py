"""Sentences that add to the site: restrictions, names and surveys."""

import re

from musher.base.goal_text import goal
from musher.base.messages.dialogue import QueueOrder
from musher.language.entity_tagging import Tagged
from musher.language.meaning import Errand
from musher.language.normalising import NUMBER

_KEEP_OUT = re.compile(
    r"\b(?:(?:stay|keep|steer|stand)(?: \w+){0,3}? (?:out|away|clear|off|back|distance)|(?:stay|keep)"
    r"(?: at least)? L[0-9]+ from|avoid|no go|off limits|out of bounds|forbid\w*"
    r"|exclu(?:de|sion)|keep ?out|restrict\w*|ban|block(?: off)?|(?:fence|cordon|rope|close|seal|wall) off"
    r"|berth|clearance|buffer|geofence|nowhere|minimum distance|danger zone"
    r"|(?:not|never|no) (?:(?:go|drive|come|get|move|pass|ventur|stray)\w* (?:\w+ ){0,2}?"
    r"(?:within|closer|nearer|inside)|enter|closer))\b"
)
_NO_RESTRICTION = re.compile(
    r"\b(?:no longer|no need|(?:not|never) (?:ever )?(?:avoid|stay|keep|need|have|leave|forbid|block)\w*"
    r"|(?:stay|keep|remain) (?:with)?in\b|there is no|is not|stop|if|unless|until|when|remove"
    r"|delete|ignore|allow\w*|cancel|but|then|square|box)\b|(?<!not )(?<!never )\b(?:go|drive|head|move)"
    r"(?: back| over)? to P"
)
_CONDITION = re.compile(r"\b(?:unless|when|once|until|tomorrow|later|after|before)\b")
_IDIOM = re.compile(
    r"(?!call|name|label|we|i )\w+ (?:it|this|that) (?!as |is |spot|place|position|pos |location|point|1 "
    r"|down|current|here)[\w ]+|.* (?:night|quits|danger\w*|unsafe|done)"
)
_HERE = (
    r"(?:(?:this|the|your|our|that)(?: current| present| exact| very)?(?: (?:spot|place|position|pos|location"
    r"|point|pose|1|corner|bit|area))?(?: here)?|(?:current|present) (?:spot|place|position|pos|location|pose)"
    r"|(?:right )?here|it|position|location|spot|where (?:you|we) are(?: standing| parked)?)"
)
_NAME = r"(?:the |a |an )?(?P<name>\w+(?: \w+){0,3})"
_NO_NAME = re.compile(
    r"^(?:spot|place|as|off|day|up|down|going|moving|slow\w*|steady|to|for|in|is|under)\b|\b"
    r"(?:then|if|not|it|go|drive|forbidden|no go|off limits)\b"
)
_REMEMBER = (
    re.compile(
        r"(?:remember|mark|save|name|call|store|label|tag|note|record|bookmark|memori[sz]e|log|set|pin"
        rf"|register|designate|define|add|(?:make|take) a note of|(?:we|i) will call)(?: down)? {_HERE}"
        rf"(?: down)?(?: ,| and)*(?: as| under| with| (?:call|name) it)?(?: the name)? {_NAME}"
    ),
    re.compile(
        r"(?:(?:remember|note) (?:that )?|from on )?(?:this|here)(?: spot| place| location| position)?"
        rf"(?: here)? is (?:called|named|known as|to be called) {_NAME}"
    ),
    re.compile(
        rf"(?:(?:remember|mark|save|note) {_HERE}|(?:drop|put|place) a (?:pin|marker) here|(?:add|create"
        r"|make) a (?:new )?(?:place|location) here)(?: ,| and)* (?:call it|name it|it is|called|named"
        rf"|as) {_NAME}"
    ),
    re.compile(rf"(?:remember|note)(?: ,| that)? (?:this|here)(?: spot| place)? is {_NAME}"),
    re.compile(rf"(?:this|here)(?: spot| place)?(?: here)? is {_NAME} , remember (?:it|that)"),
)


def read_restriction(tagged: Tagged) -> Errand | None:
    """Such a sentence can only tighten, so it may hold words that are not accounted for."""
    words = tagged.words
    places = tagged.mentioned()
    lengths = [tagged.lengths[int(index)] for index in re.findall(r"L([0-9]+)", words)]
    lengths += [float(bare) for bare in re.findall(rf"\b(?:radius|r)(?: of)? ({NUMBER})(?!\S)", words)]
    if (
        len(places) != 1
        or len(lengths) != 1
        or lengths[0] <= 0
        or not _KEEP_OUT.search(words)
        or _NO_RESTRICTION.search(words)
    ):
        return None
    radius = lengths[0]
    if re.search(r"\b(?:diameter|across|wide(?! berth))\b", words):
        radius /= 2
    return Errand([goal("keep_out", places[0].point.x, places[0].point.y, radius)], QueueOrder.ASIDE)


def read_naming(words: str) -> Errand | None:
    """Reads the start or the end of a survey, or a name for the present spot."""
    if re.fullmatch(r"(?:start|begin)(?: a| the)? survey(?:ing)?", words):
        return Errand(["survey"], QueueOrder.ASIDE)
    match = re.fullmatch(
        rf"(?:finish|end|complete)(?: the)? survey(?:ing)?(?: ,| and)* (?:as|call it|name it) {_NAME}", words
    )
    if match:
        return Errand([goal("surveyed", match["name"])], QueueOrder.ASIDE)
    for pattern in _REMEMBER:
        match = pattern.fullmatch(words)
        if not match or _IDIOM.fullmatch(words):
            continue
        if not _CONDITION.search(match["name"]) and not _NO_NAME.search(match["name"]):
            return Errand([goal("remember", match["name"])], QueueOrder.ASIDE)
    return None
