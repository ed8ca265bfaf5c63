"""Reads a tagged sentence as movement goals, if every word in it can be accounted for."""

import math
import re
from collections.abc import Callable

from musher.base.goal_text import goal, going_to
from musher.base.messages.world import Point2D
from musher.explain.question import COMPASS
from musher.language import vocabulary
from musher.language.danger_words import names_danger
from musher.language.meaning import MAX_STEPS, Errand, UnclearError, displacement, facing
from musher.language.normalising import NUMBER
from musher.language.tagging import Tagged

WAYS = {name: name for name in (*COMPASS, "left", "right")} | {
    **dict.fromkeys(("forward", "fwd", "ahead", "advance", "onward"), "forward"),
    **dict.fromkeys(("back", "reverse", "backup", "rev", "reversing"), "back"),
}
_SIDES = {"left": 1, "anticlockwise": 1, "counterclockwise": 1, "ccw": 1, "right": -1, "clockwise": -1, "cw": -1}
_THEN = re.compile(
    r" (?:,|and|then|after that|afterwards?|followed by|from there|(?:when|once) you (?:get|are) there|once there"
    r"|before (?=heading|going|returning|coming|driving|finishing))(?= |$)"
    r"|(?<=[0-9]) (?=facing |(?:turn|face|go|drive) )"
)
_AT_REST = re.compile(r"(?: (?:,|and|then))+ (?:stop|halt|wait|stay|park|hold|stay put)(?: up)?(?: there)?$")
_CARGO = re.compile(
    r"\b(take|bring|carry|deliver|run|haul|ferry|drop|get|cart|lug|move) (?:(?:this|these|that|those|them|the"
    r"|my|our|a|some|me|us|everything)(?: [a-z]+){0,3}?)(?: off)?(?: (?:back|over|up|down|out|across|round"
    r"|along))? (?:to|at) (?=P)"
)
_HANDLING = re.compile(rf"(?!\w+ (?:me|us) (?:\w+ )?(?:to|at) ){_CARGO.pattern}|\band (?:un)?load\b")
_PURPOSE = re.compile(
    r"(?<=[0-9]) (?:(?:, )?in (?:that|this) order|(?:, )?instead|(?:to|and|for an?|for) (?:re)?(?:charge"
    r"|charging|unload|unloading|load|loading|park|finish|start|begin)(?: up| with| off)?|for the (?:night"
    r"|day)|instead|as well|too|in (?:that|this) order|in order|in turn)\b"
)
_TIMES = re.compile(
    r"(?: ,| and)*(?P<all> (?:do|repeat) (?:that|this|it)(?: all)?)? (?:(?P<word>once|twice|thrice)(?: over)?"
    r"|(?P<count>[0-9]{1,2}) (?:times|laps?|rounds?|loops?)(?: over| in total)?|x (?P<x>[0-9]{1,2}))$"
)
_PATROL = re.compile(
    r"\b(?:(?:go|drive|run|move) )?(?:patrol|shuttle|loop|alternate|cycle|circuit|back and forth)"
    r"(?: back and forth)?(?: between| round| around| through)? (?=P)"
)
_VIA = re.compile(
    r"(?P<to>P[0-9]+) (?:, )?(?:via|by way of|(?:stopping|calling)(?: off| in)? (?:at"
    r"|by)) (?P<via>P[0-9]+)(?: on the way| first)?$"
)

_SENDING_OFF = re.compile(r"off you (?:go|pop)|go(?: on)?(?: over)?|away you go")

_Reader = Callable[[list[str], Tagged], list[str] | None]


def read_moves(tagged: Tagged, here: Point2D | None) -> list[str] | None:
    """Raises UnclearError for a trip whose point is a load, since driving there would not be all that was asked."""
    goals = _read_trip(tagged, here)
    if goals and _HANDLING.search(tagged.words):
        where = " and ".join(each.name for each in tagged.mentioned())
        question = f"I have no arm, and cannot tell what is on board. Shall I just drive to {where}?"
        raise UnclearError(question, Errand(goals))
    return goals


def _read_trip(tagged: Tagged, here: Point2D | None) -> list[str] | None:
    words = _PURPOSE.sub("", _AT_REST.sub("", _CARGO.sub("go to ", tagged.words)))
    words = _VIA.sub(r"\g<via> , \g<to>", re.sub(r"\b(counter|anti) clockwise", r"\1clockwise", words))
    words = re.sub(r"^before (?:you )?(?:go|going|head|heading) to (P[0-9]+) (?:, )?(.+)", r"\2 , \1", words)
    words = re.sub(r"^(.*P[0-9]+) on (?:the|your) way (?:back )?(?=to P)", r"\1 , ", words)
    words = re.sub(r"\byou are (?=facing|wanted|needed)", "you ", words).replace("keep going", "go")
    words, rounds = _repeats(words)
    words = re.sub(
        r"\b((?:turn|spin|rotate|swing|pivot)(?: a?round)?) and (?=face|point|look)",
        r"\1 ",
        _PATROL.sub("go to ", words),
    )
    goals: list[str] = []
    clauses = [clause.split() for clause in _THEN.split(words) if clause.strip()]
    for index, clause in enumerate(clauses):
        if _is_out_of_order(clause, bool(goals), clauses[index + 1 :]):
            return None
        if (
            clause
            in (["back"], ["come", "back"], ["back", "again"], ["return"], ["come", "back", "here"], ["back", "here"])
            and len(goals) == 1
            and here
        ):
            found: list[str] | None = [going_to(here)]
        else:
            found = next(filter(None, (reader(clause, tagged) for reader in _READERS)), None)
        if found is None and not (_is_chatter(clause) or (not goals and _is_background(clause))):
            return None
        # "Spin round and face the other way" says one thing twice.
        goals += [] if found is None or (found == goals[-1:] and "face" in clause) else found
    if len(goals) * rounds > MAX_STEPS:
        raise UnclearError(f"That is more than my limit of {MAX_STEPS} steps.")
    return goals * rounds or None


def _is_out_of_order(clause: list[str], has_goals: bool, later: list[list[str]]) -> bool:
    """Words that reorder the steps, or correct one: "the shed last, and ...", "the shed, well, the gate"."""
    more_follow = any(re.search(r"[PLA][0-9]", " ".join(each)) for each in later)
    if _is_chatter(clause):
        return has_goals and more_follow and not {"next", "finally", "lastly", "again"}.issuperset(clause)
    corrects = bool({"first", "instead"} & set(clause)) or clause[:2] == ["make", "it"]
    return (has_goals and corrects) or (more_follow and bool({"last", "finally", "lastly"} & set(clause)))


def _is_chatter(clause: list[str]) -> bool:
    return (vocabulary.CHATTER.issuperset(clause) and "right" not in clause) or bool(
        _SENDING_OFF.fullmatch(" ".join(clause))
    )


def _is_background(clause: list[str]) -> bool:
    """A plain statement before the order, which names nothing that the robot knows: "the samples are loaded"."""
    words = " ".join(clause)
    stated = re.search(r"\b(?:is|are|was|were|has|have|looks|finished|complete|done|full|gone|ready|loaded)\b", words)
    return (
        bool(stated)
        and not re.search(r"[0-9]", words)
        and not vocabulary.HEDGES.search(words)
        and not names_danger(words)
        and not set(clause) & (vocabulary.TURN | WAYS.keys() | {"first", "to", "need", "must"})
    )


def _repeats(words: str) -> tuple[str, int]:
    """A count applies to the whole sentence only where it cannot mean the last step alone."""
    words = re.sub(
        r"^(?:do|run|make|drive) (?:a |1 )?([0-9]+ )?(?:laps?|rounds?|loops?"
        r"|circuits?) (?:of|between|round|around) (.+)",
        lambda m: f"patrol {m[2]} {m[1] or '1 '}times",
        words,
    )
    if not (match := _TIMES.search(words)):
        return words, 1
    rest = re.sub(r"^(?:go|drive|run|move) between", "patrol", words[: match.start()])
    if not (
        match["all"] or _PATROL.search(rest) or match[0].startswith(" ,") or not re.search(r" (?:then|,|after) ", rest)
    ):
        return words, 1
    return rest, {"once": 1, "twice": 2, "thrice": 3}.get(match["word"]) or int(match["count"] or match["x"])


def _go(clause: list[str], tagged: Tagged) -> list[str] | None:
    match = re.fullmatch(
        r"((?:[a-z]+ )*)P([0-9]+)(?: (?:again|first|next|last|finally|second|third))*", " ".join(clause)
    )
    if not match:
        return None
    opening: list[str] = ["", *match[1].split()]
    before, last = opening[:-1], opening[-1]
    said, destination = set(before) - {""}, tagged.destinations[int(match[2])]
    if last in ("to", "towards", "toward", "into", "onto"):
        fits = (
            said <= vocabulary.GO | vocabulary.PARTICLES | {"me", "us", "route", "plot", "report"}
            and before[-1:] != ["next"]
            and said != {"it", "is"}
            and ("stop" not in said or "next" in said)
        )
    elif last in ("at", "by", "on", "in", "with"):
        fits = (
            bool(said & (vocabulary.BE_AT | {"swing", "pop", "go"}))
            and said <= vocabulary.BE_AT | vocabulary.GO | vocabulary.PARTICLES
            and not said & {"is", "look"}
        )
    elif last == "for":
        fits = bool(
            said & {"head", "make", "aim", "set", "go", "heading"}
        ) and said <= vocabulary.GO | vocabulary.PARTICLES | {"aim"}
    elif (
        last in ("back", "on")
        and destination.name.casefold() not in ("home", "the start")
        and not destination.name.startswith(("(", "waypoint"))
    ):
        fits = False  # "the back door" may not be the door
    else:
        spoken_point = destination.name.startswith("(") or destination.name.casefold() in ("home", "the start")
        verbs = vocabulary.VISIT | (vocabulary.GO | vocabulary.BE_AT if spoken_point else frozenset())
        fits = said | {last} <= verbs | {
            "",
            "back",
            "next",
            "first",
            "finally",
            "lastly",
            "stop",
            "destination",
            "target",
            "goal",
            "up",
            "on",
            "new",
        }
        fits = fits and (said | {last}) - {""} != {"stop"}
    return [going_to(destination.point)] if fits else None


def _displace(clause: list[str], tagged: Tagged) -> list[str] | None:
    if len(clause) == 2 and clause[1] in ("45", "90", "180") and clause[0] in ("left", "right"):
        return None
    if not (vocabulary.NUDGE | WAYS.keys() | {"straight"}).issuperset(
        word for word in clause if not re.fullmatch(rf"L[0-9]+|{NUMBER}", word)
    ):
        return None
    ways = [word for word in clause if word in WAYS]
    if "facing" in clause and ways:
        return None
    if ways[:1] == ["advance"] and len(ways) > 1:
        ways.pop(0)
    amounts = [word for word in clause if word[0] == "L" or re.fullmatch(NUMBER, word)]
    ways = [WAYS[way] for way in ways] or (
        ["forward"] if "straight" in clause or clause[-3:] == ["direction", "you", "facing"] else []
    )
    ways = ways[:1] if len(set(ways)) == len(amounts) == 1 else ways
    kinds = "".join("L" if word in amounts else "W" for word in clause if word in amounts or word in WAYS)
    if not ways or len(ways) != len(amounts) or (len(ways) > 1 and not re.fullmatch(r"(?:LW)+|(?:WL)+", kinds)):
        return None
    if amounts[0][0] != "L" and len(amounts) == 1 and float(amounts[0]) > 0 and clause == tagged.words.split():
        raise UnclearError(f"Do you mean {amounts[0]} m {ways[0]}?", Errand([displacement(ways[0], float(amounts[0]))]))
    lengths = [tagged.lengths[int(amount[1:])] if amount[0] == "L" else 0.0 for amount in amounts]
    return list(map(displacement, ways, lengths)) if min(lengths) > 0 else None


def _turn(clause: list[str], tagged: Tagged) -> list[str] | None:
    words = re.sub(
        r"\babout (?:face|turn)|\bu(?: -)? turn|\byou(?: -)? turn|face the (?:other|opposite) (?:way|direction)",
        "turn 180",
        " ".join(clause),
    )
    words = re.sub(
        r"\bhalf (?:an? )?(?:turn|circle)|(?<=turn )half ?way",
        "turn 180",
        re.sub(r"\bquarter (?:of a )?(?:turn|circle)", "turn 90", words),
    )
    words = re.sub(
        r"\b(?:1 )?(?:full|complete) (?:turn|circle|rotation|spin)",
        "turn 360",
        re.sub(r"^(?:do|make|pull) a (?:1 80|180)", "turn 180", words),
    )
    said = words.split()
    sides = [_SIDES[word] for word in said if word in _SIDES]
    amounts = [word for word in said if re.fullmatch(rf"A[0-9]+|{NUMBER}", word)]
    angles = [tagged.angles[int(each[1:])] if each[0] == "A" else math.radians(float(each)) for each in amounts]
    turns = bool(
        vocabulary.TURN & set(said)
        or (sides and said[0] in ("hang", "take", "make"))
        or (sides and amounts and (amounts[0][0] == "A" or amounts[0] in ("45", "90", "180")))
    )
    if (
        not turns
        or set(said) - vocabulary.TURN - vocabulary.TURN_PARTICLES - _SIDES.keys() - {"around", *amounts}
        or re.search(r"\bto (?:A|-?[0-9])", words)
    ):
        return None
    if {"around", "round"} & set(said) and not angles:
        sides, angles = sides if said[-1] in _SIDES else [], [math.pi]
    if len(sides) > 1 or len(angles) > 1 or not (sides or angles):
        return None
    angle = angles[0] if angles else math.pi / 2
    return (
        [goal("turn", angle * (sides[0] if sides else 1))]
        if abs(angle) <= 2 * math.tau and (angle > 0 or not sides)
        else None
    )


def _face(clause: list[str], tagged: Tagged) -> list[str] | None:
    targets = [word for word in clause if word in COMPASS or re.fullmatch(r"P[0-9]+", word)]
    rest = set(clause) - set(targets)
    if (
        len(targets) != 1
        or not rest & (vocabulary.FACE | vocabulary.TURN)
        or rest - vocabulary.FACE - vocabulary.FACE_PARTICLES
        or rest == {"heading"}
    ):
        return None
    if targets[0] in COMPASS:
        return [facing(targets[0])]
    point = tagged.destinations[int(targets[0][1:])].point
    return (
        [goal("look_at", point.x, point.y)] if rest & (vocabulary.FACE - {"heading"} | {"towards", "toward"}) else None
    )


_READERS: tuple[_Reader, ...] = (_face, _go, _displace, _turn)
