"""Sentences that add to the site: restrictions, names and surveys."""

import re

from musher.base.goal_text import goal
from musher.base.messages.dialogue import QueueOrder
from musher.explain.question import Destination
from musher.language.entity_tagging import Tagged
from musher.language.meaning import Errand, UnclearError
from musher.language.normalising import NUMBER
from musher.language.references import DialogueContext
from musher.language.time_phrases import split_how_long

_KEEP_OUT = re.compile(
    r"\b(?:(?:stay|keep|steer|stand)(?: \w+){0,3}? (?:out|away|clear|off|back|distance)|(?:stay|keep)"
    r"(?: at least)? L[0-9]+ from|avoid|no go|off limits|out of bounds|forbid\w*"
    r"|exclu(?:de|sion)|keep ?out|restrict\w*|ban|block(?: off)?|(?:fence|cordon|rope|close|seal|wall) off"
    r"|^(?:close|shut)(?= the| P| every| within)"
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
_OF_A_WHOLE_AREA = re.compile(
    r"(?:(?:stay|keep) (?:out of|off|clear of)|(?:do not|never) (?:enter|go (?:in|into))"
    r"|close(?: off)?|shut|avoid)(?: (?:the )?(?:aisle|zone|area))? P[0-9]+(?: aisle| zone| area)?"
)
_SPEED = re.compile(rf"(?<!\S)({NUMBER}) (?:m|met(?:er|re)s?) (?:/|per) (?:s|sec|second)\b")
_SLOW = re.compile(
    r"\b(?:slow\w*|limit|max\w*|at most|keep (?:to|under|below)"
    r"|(?:no|not|never)\b.* (?:faster|more) than)\b"
)
USUAL_RADIUS = 2.0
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


def read_restriction(tagged: Tagged, context: DialogueContext) -> Errand | None:
    """Such a sentence can only tighten, so it may hold words that are not accounted for."""
    words = tagged.words
    lasting: list[float | str] = []
    if timed := split_how_long(words):
        lasting, words = [timed[0]], timed[1]
    places = tagged.mentioned()
    lengths = [tagged.lengths[int(index)] for index in re.findall(r"L([0-9]+)", words)]
    lengths += [float(bare) for bare in re.findall(rf"\b(?:radius|r)(?: of)? ({NUMBER})(?!\S)", words)]
    if len(places) != 1 or _NO_RESTRICTION.search(words):
        return None
    at = places[0].point
    speed = _SPEED.search(words)
    if speed:
        if len(lengths) > 1 or lasting or not _SLOW.search(words):
            return None
        if not lengths:
            in_it = Errand([goal("slow_in", places[0].name, float(speed[1]))], QueueOrder.ASIDE)
            return in_it if re.search(r"\bin(?:side)? P", words) else None
        return Errand([goal("slow_within", at.x, at.y, lengths[0], float(speed[1]))], QueueOrder.ASIDE)
    if not lengths and _OF_A_WHOLE_AREA.fullmatch(words):
        return _closing(places[0], lasting, context)
    if len(lengths) != 1 or lengths[0] <= 0 or not _KEEP_OUT.search(words):
        return None
    radius = lengths[0]
    if re.search(r"\b(?:diameter|across|wide(?! berth))\b", words):
        radius /= 2
    return Errand([goal("keep_out", at.x, at.y, radius, *lasting)], QueueOrder.ASIDE)


def _closing(what: Destination, lasting: list[float | str], context: DialogueContext) -> Errand | None:
    """An area closes as it is. A place has no size, so the robot asks."""
    if context.is_zone(what.name):
        closing = goal("keep_out_of", what.name, *lasting)
        return Errand([closing if lasting else f"{closing[:-1]},always)"], QueueOrder.ASIDE)
    circle = Errand([goal("keep_out", what.point.x, what.point.y, USUAL_RADIUS, *lasting)], QueueOrder.ASIDE)
    question = f"{what.name} is a point, and no area. Shall I keep {USUAL_RADIUS:g} m from it?"
    awaits = "" if lasting else f"stay {{}} away from {what.point.x:g}, {what.point.y:g}"
    raise UnclearError(question, circle, awaits)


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
