"""Reads everyday commands without a model. A pattern must match the whole clause, so no word goes unaccounted for."""

import math
import re
from collections.abc import Callable

from musher.language.meaning import Asks, Errand, Halt, Meaning, Memory, Question, UnknownPlaceError, goal
from musher.language.words import NUMBER, normalise
from musher.messages.world import Point2D

MAX_STEPS = 20
_AND = "; "
COMPASS = {
    name: index * math.pi / 4
    for index, name in enumerate(["east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast"])
}
SIDES = {"forward": 0.0, "left": math.pi / 2, "back": math.pi, "right": -math.pi / 2}
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_METRES = {
    "m": 1.0,
    "met": 1.0,
    "cm": 0.01,
    "cen": 0.01,
    "mm": 0.001,
    "mil": 0.001,
    "ft": 0.3048,
    "fee": 0.3048,
    "foo": 0.3048,
}

_POLITE_START = re.compile(
    r"(?:(?:actually|wait|please|pls|kindly"
    r"|ok|okay|alright|hey|hi|hello|now|so|and|next|first|finally|just|robot|husky|musher|lets"
    r"|go ahead and|(?:can|could|would|will) you|i(?: want| need| would like|d like) you to) )+"
)
_POLITE_END = re.compile(
    r"(?: (?:please|pls|thanks|thank you|right now|right away|now|for me|again|robot|husky|musher))+$"
)
_VERB = r"(?:go|drive|head|move|turn|rotate|face|return|come|back up|reverse|forward|remember)"
_THEN = re.compile(rf" (?:and then|then|and after that|after that|and finally|and(?= {_VERB} | {NUMBER} c?m)) ")
_BEFORE_VERB = re.compile(rf"(?<!go)(?<!drive)(?<!move)(?<!m) (?={_VERB} )|(?<=m) (?=(?:turn|face|go|drive) )")
_AND_STOP = re.compile(r" (?:and then|and|then) (?:stop|halt|wait|stay|park)(?: there)?$")
_STOP_WORD = re.compile(
    r"\b(?:stop|halt|freeze|abort|cancel|whoa|estop|brake|pause|enough|no no|(?:watch|look) out"
    r"|hold (?:on|it|still|position)|stand still)\b"
)
_STAY = re.compile(r"wait(?: there| here)?|stay(?: there| here| put| where you are)?|do not move|never ?mind")
_NO_STOP = re.compile(r"^(?:why|what|when|where|how|did|have|has|are|is)\b|\b(?:not|never|without) stop")

_GO = (
    r"(?:go|drive|head|move|navigate|travel|proceed|get|come|return|roll|run"
    r"|make your way|take (?:it|this|me|us|yourself))"
)
_MOVE = r"(?:(?:go|drive|head|move|travel|roll|come|step|scoot|creep) )?"
_LENGTH = (
    rf"(?:(?:by|for|about|exactly) )?(?P<amount>{NUMBER}|half an?|an? half|an?) "
    r"(?P<unit>m|cm|mm|ft|feet|foot|(?:centi|milli)?met(?:er|re)s?)"
)
_COMPASS = r"(?:north|south)(?: ?(?:east|west))?|east|west"
_WAY = (
    rf"(?:(?:to|towards?) )?(?:the |your |due )?(?P<way>(?:{_COMPASS})(?:wards?)?|left|right"
    r"|(?:straight )?(?:forwards?|ahead|on)|straight|back(?: up)?|backwards?|(?:in )?reverse|advance)"
)
_ANGLE = rf"(?:by )?(?P<amount>{NUMBER})(?: (?P<unit>deg|degrees?|rad|radians?))?"
_SIDE = r"(?:to )?(?:the |your )?(?P<side>left|right|(?:counter|anti)? ?clockwise)"
_TURN = r"(?:turn|rotate|spin|pivot)"
_WAYPOINT = r"(?:way ?point|destination)"

_QUESTIONS = {
    Asks.WHERE: r"where are (?:you|we)(?: at)?|(?:what is|report|tell me) your (?:current )?(?:position|location|pose)"
    r"|(?:tell me )?where you are|what are your coordinates",
    Asks.DOING: r"what are you (?:doing|up to)|where are (?:you|we) (?:going|heading|headed)"
    r"|(?:what is your |report )?(?:current )?(?:status|goal)",
    Asks.WHY_STOP_ON_THE_WAY: r"why did you (?:stop|brake|wait|halt|pause) (?:(?:on|along) (?:the|your) way"
    r"(?: there| here)?|en route|earlier)",
    Asks.WHY_STOP: r"why (?:did|have|are) you (?:just )?(?:stop|stopped|stopping|brake|braking|halt|halted"
    r"|wait|waiting"
    r"|stuck|standing still|not moving)(?: here| there)?|why are not you moving"
    r"|what (?:stopped you|is stopping you|are you waiting for)",
    Asks.WHY_NOT_MOVE: r"(?:why|how come) (?:(?:did|do|will|would|can|could|have) not you"
    r"|(?:(?:did|do|will|would|can|could|have) )?you"
    r"(?: did| do| will| would| can| could| have)? not)"
    r" (?:move|moved|go|drive|do (?:it|that)|obey)(?: there)?"
    r"|why did you (?:refuse|fail|give up)(?: to (?:move|go)(?: there)?| that| it)?"
    r"|why was (?:that|it) refused|why not",
    Asks.WHY_DETOUR: r"why (?:not|did not you|did you not|do not you) (?:just )?(?:go|drive)"
    r" (?:straight|directly)(?: there)?"
    r"|why (?:did|are) you (?:go|going|drive|driving|take|taking) (?:a?round(?: .+)?"
    r"|(?:that|this) (?:way|route|path)|a detour)",
    Asks.WHY: r"why|why is that|why did you do that|what happened|what went wrong|explain(?: that| yourself| why)?",
    Asks.PLACES: r"(?:what|which) places do you know|list (?:the |your )?places|where can you go",
    Asks.ZONES: r"(?:what|which|where) are the forbidden (?:areas|zones)|(?:what|which) (?:areas|zones) are forbidden",
    Asks.WAYPOINTS: r"where have you been|(?:list|what are) (?:the |your )?way ?points",
}


def read(text: str, memory: Memory) -> Meaning | None:
    """None for a sentence outside the grammar. Raises UnclearError for one that names something unknown."""
    whole = normalise(text)
    start = _POLITE_START.match(whole)
    opened = whole[start.end() :] if start else whole
    plain = _POLITE_END.sub("", opened)
    if asks := next((asks for asks, pattern in _QUESTIONS.items() if re.fullmatch(pattern, plain)), None):
        return Question(asks)
    unknown = None
    # A place's name may hold a word such as "then" or "stop", so the sentence is first tried whole.
    steps = _THEN.split(_AND_STOP.sub("", plain))  # every errand ends at rest anyway
    for clauses in ([whole], [opened], [plain], steps, [each for step in steps for each in _BEFORE_VERB.split(step)]):
        try:
            if goals := _errand(clauses, memory):
                return Errand(goals)
        except UnknownPlaceError as error:
            unknown = error
    if (_STOP_WORD.search(plain) and not _NO_STOP.search(plain)) or _STAY.fullmatch(plain):
        return Halt(more=re.search(rf"\b(?:{_VERB}|at) ", plain) is not None)
    if unknown:
        raise unknown
    return None


def displacement(way: str, metres: float) -> str:
    if way in COMPASS:
        return goal("shift", metres * math.cos(COMPASS[way]), metres * math.sin(COMPASS[way]))
    return goal("move", metres * math.cos(SIDES[way]), metres * math.sin(SIDES[way]))


def _errand(clauses: list[str], memory: Memory) -> list[str] | None:
    goals: list[str] = []
    for clause in clauses if len(clauses) <= MAX_STEPS else ():
        found = _clause(clause, memory)
        if found is None and goals:  # "go to the shed, then the dock"
            found = _clause(f"go to {clause.removeprefix('back ').removeprefix('to ')}", memory)
        if found is None:
            return None
        goals += found.split(_AND)
    return goals


def _clause(clause: str, memory: Memory) -> str | None:
    for pattern, build in _CLAUSES:
        if (match := re.fullmatch(pattern, clause)) and (found := build(match, memory)):
            return found
    return None


def _go(match: re.Match[str], memory: Memory) -> str:
    point = _destination(match["where"], memory)
    return goal("goto", point.x, point.y)


def _via(match: re.Match[str], memory: Memory) -> str:
    points = [_destination(match[key], memory) for key in ("first", "second")]
    rounds = {"twice": 2, "once": 1, "": 1}.get(times := match.groupdict().get("times") or "") or int(times.split()[0])
    return _AND.join([goal("goto", point.x, point.y) for point in points] * rounds)


def _look(match: re.Match[str], memory: Memory) -> str:
    point = _destination(match["where"], memory)
    return goal("look_at", point.x, point.y)


def _go_home(match: re.Match[str], memory: Memory) -> str | None:
    point = memory.find(match["where"])
    return goal("goto", point.x, point.y) if point else None


def _destination(words: str, memory: Memory) -> Point2D:
    if place := memory.find(words) or memory.inside_zone(words):
        return place
    label = r"(?:the )?(?:(?:point|position|coordinates?|location|spot) (?:at )?)?"
    x, y = (rf"(?P<{axis}>{NUMBER})(?: m| met(?:er|re)s?)?" for axis in "xy")
    for pattern in (
        rf"{label}(?:x (?:equals |is )?)?{x} (?:and )?(?:y (?:equals |is )?)?{y}",
        rf"{label}y {y} (?:and )?x {x}",
    ):
        if match := re.fullmatch(pattern, words):
            return Point2D(float(match["x"]), float(match["y"]))
    if re.fullmatch(r"(?:the )?origin", words):
        return Point2D(0.0, 0.0)
    if re.fullmatch(
        r"where you (?:started|began)(?: from)?|(?:the |your )?(?:beginning|start(?:ing)?(?: point| position)?)", words
    ):
        return memory.start
    if (number := _waypoint_number(words)) is not None:
        return memory.waypoint(number)
    if match := re.fullmatch(
        r"(?:the )?(?:point )?(?:half ?way|midway|midpoint|middle) (?:between|of) (.+) and (.+)", words
    ):
        a, b = _destination(match[1], memory), _destination(match[2], memory)
        return Point2D((a.x + b.x) / 2, (a.y + b.y) / 2)
    raise memory.unknown(words)


def _waypoint_number(words: str) -> int | None:
    if match := re.fullmatch(rf"(?:the )?{_WAYPOINT} (?:number |no |# )?([0-9]{{1,6}})", words):
        return int(match[1])
    if not (match := re.fullmatch(rf"(?:the |your )?(.+) {_WAYPOINT}", words)):
        return None
    if digits := re.fullmatch(r"([0-9]{1,6})(?:st|nd|rd|th)", match[1]):
        return int(digits[1])
    ranks = {word: index + 1 for index, word in enumerate(_ORDINALS)}
    return (
        ranks | {"last": -1, "latest": -1, "most recent": -1, "previous": -2, "second to last": -2, "second last": -2}
    ).get(match[1])


def _displace(match: re.Match[str], _: Memory) -> str | None:
    amount, way = match["amount"], re.sub(r" |wards?$", "", match["way"])
    metres = (0.5 if "half" in amount else 1.0 if amount.isalpha() else float(amount)) * _METRES[match["unit"][:3]]
    if way not in COMPASS and way not in SIDES:
        way = "back" if "back" in way or "reverse" in way else "forward"
    return displacement(way, metres) if metres > 0 else None


def _turn(match: re.Match[str], _: Memory) -> str | None:
    found = match.groupdict()
    angle = float(found.get("amount") or 90)
    angle = angle if (found.get("unit") or "").startswith("rad") else math.radians(angle)
    sign = -1 if (found.get("side") or "").strip() in ("right", "clockwise") else 1
    return goal("turn", sign * angle) if abs(angle) <= 2 * math.tau and (angle > 0 or "side" not in found) else None


_CLAUSES: tuple[tuple[str, Callable[[re.Match[str], Memory], str | None]], ...] = (
    (rf"{_MOVE}{_WAY} {_LENGTH}", _displace),
    (rf"{_MOVE}{_LENGTH} {_WAY}", _displace),
    (rf"{_TURN} {_SIDE}(?: {_ANGLE})?", _turn),
    (rf"{_TURN} {_ANGLE} {_SIDE}", _turn),
    (rf"{_TURN} {_ANGLE}", _turn),
    (rf"(?:make|take|do) a (?:quarter )?turn {_SIDE}", _turn),
    (rf"{_TURN} a?round|about face|(?:do|make) a u (?:- )?turn|face the other way", lambda *_: goal("turn", math.pi)),
    (
        rf"(?:(?:{_TURN} (?:to|and) )?(?:face|point|look)|{_TURN})(?: to| towards?)?(?: the| due)? (?P<way>{_COMPASS})",
        lambda match, _: goal("face", math.remainder(COMPASS[match["way"].replace(" ", "")], math.tau)),
    ),
    (
        r"(?:remember|mark|save|name|call) (?:this (?:spot|place|position|location)|here|this)(?: as)?"
        r" (?:the )?(?P<name>\w+(?: \w+){0,3})",
        lambda match, _: f'remember("{match["name"]}")' if match["name"] not in ("spot", "place", "as") else None,
    ),
    (r"(?:face|look at|point at|turn (?:to face|towards?)) (?P<where>.+)", _look),
    (rf"{_GO} to (?P<second>.+) (?:via|by way of) (?P<first>.+)", _via),
    (r"patrol (?:between )?(?P<first>.+) and (?P<second>.+?)(?: (?P<times>once|twice|[1-9] times))?", _via),
    (r"(?:park at|park by|get yourself to) (?P<where>.+)", _go),
    (rf"(?:{_GO}(?: back| over| on| straight| up| down| out)? to|goto|back to|visit) (?P<where>.+)", _go),
    (rf"{_GO}(?: back)? (?P<where>(?:half ?way|midway) between .+|where you .+)", _go),
    (rf"(?:{_GO}(?: back)?(?: for)?|to) (?P<where>.+)", _go_home),
)
