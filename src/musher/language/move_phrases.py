"""Reads a tagged sentence as movement goals, if every word in it can be accounted for."""

import re

from musher.base.goal_text import going_to
from musher.base.messages.world import Point2D
from musher.language import vocabulary
from musher.language.danger_words import names_danger
from musher.language.entity_tagging import Tagged
from musher.language.meaning import MAX_STEPS, Errand, UnclearError
from musher.language.move_clauses import WAYS, read_clause

THEN = re.compile(
    r" (?:,|and|then|after that|afterwards?|followed by|from there|(?:when|once) you (?:get|are) there|once there"
    r"|before (?=heading|going|returning|coming|driving|finishing))(?= |$)"
    r"|(?<=[0-9]) (?=facing )"
)
_AT_REST = re.compile(
    r"(?: (?:,|and|then))+ (?:stop|halt|wait|stay|park|hold|stay put)(?: up)?(?: there)?(?: for me)?$"
)
_CARGO = re.compile(
    r"\b(take|bring|carry|deliver|run|haul|ferry|drop|get|cart|lug|move) (?:(?:this|these|that|those|them|the"
    r"|my|our|a|some|me|us|everything)(?! pic| photo)(?: [a-z]+){0,3}?)(?: off)?"
    r"(?: (?:back|over|up|down|out|across|round|along))? (?:to|at) (?=P)"
)
HANDLING = re.compile(
    rf"(?!\w+ (?:me|us) (?:\w+ )?(?:to|at) ){_CARGO.pattern}|\band (?:un)?load\b"
    r"|\b(?:take|bring|carry|deliver) it\b"
)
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

_COME_BACK = ("back", "come back", "back again", "return", "come back here", "back here")


def read_moves(tagged: Tagged, here: Point2D | None) -> list[str] | None:
    """Raises UnclearError for a trip whose point is a load, since driving there would not be all that was asked."""
    goals = _read_trip(tagged, here)
    if goals and HANDLING.search(tagged.words):
        where = " and ".join(each.name for each in tagged.mentioned())
        question = f"I have no arm, and cannot tell what is on board. Shall I just drive to {where}?"
        raise UnclearError(question, Errand(goals))
    return goals


def _read_trip(tagged: Tagged, here: Point2D | None) -> list[str] | None:
    words, rounds = _repeats(_in_driving_order(tagged.words))
    words = _PATROL.sub("go to ", words)
    words = re.sub(r"\b((?:turn|spin|rotate|swing|pivot)(?: a?round)?) and (?=face|point|look)", r"\1 ", words)
    goals: list[str] = []
    clauses = [clause.split() for clause in THEN.split(words) if clause.strip()]
    for index, clause in enumerate(clauses):
        if _is_out_of_order(clause, bool(goals), clauses[index + 1 :]):
            return None
        moves = [each for each in goals if not each.startswith("wait_")]
        if here and len(moves) == 1 and " ".join(clause) in _COME_BACK:
            goals.append(going_to(here))
            continue
        found = read_clause(clause, tagged)
        if found is None:
            if _is_chatter(clause) or (not goals and _is_background(clause)):
                continue
            return None
        is_said_twice = found == goals[-1:] and "face" in clause  # "spin round and face the other way"
        if not is_said_twice:
            goals += found
    if len(goals) * rounds > MAX_STEPS:
        raise UnclearError(f"That is more than my limit of {MAX_STEPS} steps.")
    return goals * rounds or None


def _in_driving_order(words: str) -> str:
    """Drops what a trip is for, and rewrites "A via B" and its like as "B , A"."""
    words = _CARGO.sub("go to ", words)
    words = re.sub(r"\b(hours?|minutes?) and (?=[0-9]+ (?:min|sec)|a half)", r"\1 ", words)
    words = re.sub(r"\bgo and (?=(?:re ?)?charge)", "go ", words)
    words = _AT_REST.sub("", words)
    words = _PURPOSE.sub("", words)
    words = re.sub(r"\b(counter|anti) clockwise", r"\1clockwise", words)
    words = _VIA.sub(r"\g<via> , \g<to>", words)
    words = re.sub(r"^before (?:you )?(?:go|going|head|heading) to (P[0-9]+) (?:, )?(.+)", r"\2 , \1", words)
    words = re.sub(r"^(.*P[0-9]+) on (?:the|your) way (?:back )?(?=to P)", r"\1 , ", words)
    words = re.sub(r"\byou are (?=facing|wanted|needed)", "you ", words)
    return words.replace("keep going", "go")


def _is_out_of_order(clause: list[str], has_goals: bool, later: list[list[str]]) -> bool:
    """Words that reorder the steps, or correct one: "the shed last, and ...", "the shed, well, the gate"."""
    more_follow = any(re.search(r"[PLA][0-9]", " ".join(each)) for each in later)
    if _is_chatter(clause):
        return has_goals and more_follow and not {"next", "finally", "lastly", "again"}.issuperset(clause)
    corrects = bool({"first", "instead"} & set(clause)) or clause[:2] == ["make", "it"]
    return (has_goals and corrects) or (more_follow and bool({"last", "finally", "lastly"} & set(clause)))


def _is_chatter(clause: list[str]) -> bool:
    if _SENDING_OFF.fullmatch(" ".join(clause)):
        return True
    return vocabulary.CHATTER.issuperset(clause) and "right" not in clause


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
    match = _TIMES.search(words)
    if not match:
        return words, 1
    rest = re.sub(r"^(?:go|drive|run|move) between", "patrol", words[: match.start()])
    is_of_all = match["all"] or _PATROL.search(rest) or match[0].startswith(" ,")
    has_several_steps = re.search(r" (?:then|,|after|and (?:turn|rotate|face|move|go (?!back)\w+)) ", rest)
    if has_several_steps and not is_of_all:
        return words, 1
    if match["word"]:
        return rest, {"once": 1, "twice": 2, "thrice": 3}[match["word"]]
    return rest, int(match["count"] or match["x"])
