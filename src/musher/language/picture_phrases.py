"""Reads a tagged clause that asks for pictures, for a robot that has a camera."""

import math
import re
from dataclasses import dataclass

from musher.base.goal_text import goal, going_to
from musher.language.entity_tagging import Tagged
from musher.language.meaning import BEARINGS, MAX_STEPS, SIDES, UnclearError, facing
from musher.language.move_clauses import read_clause
from musher.language.spoken_forms import GOES, TURNS, in_plain_form

TAKE_PICTURE = "take_picture"
PANORAMA_STEP = math.pi / 4
_PICTURE = r"(?:pic(?:ture)?s?|photo(?:graph)?s?|images?|snap(?:shot)?s?)"
_POINT = rf"(?:{'|'.join(sorted(BEARINGS, key=len, reverse=True))})"
_TAKE = r"(?:take|taking|send|sending|sent|snap|show|give|get|grab|capture|shoot|do)(?: me| us)?"
_ASKS = re.compile(
    rf"(?:{_TAKE} )?(?:(?:an?|another|1|more|some|new|good|clear|quick|better|current|updated) )*"
    rf"(?:(?P<point>{_POINT}) )?{_PICTURE}(?: {_PICTURE})?(?P<rest>(?: .+)?)"
)
_IDLE = re.compile(
    r"(?: (?:to me|back|again|there|here|from (?:there|here)|(?:when|once) (?:you are )?(?:done|finished)"
    r"|so (?:that )?i (?:can|could) see))+$"
)
_AHEAD = re.compile(
    r"(?:of )?(?:it|that|this|(?:what(?:ever)? )?you (?:can )?see|(?:what|the \w+ that) you are (?:facing|looking at)"
    r"|(?:what is )?(?:straight |directly )?(?:ahead|in front)(?: of you)?|(?:your|the) (?:current )?view)"
)
_SIDE = re.compile(
    r"(?:of (?P<thing>.*?) ?)?(?:directly )?(?:(?:(?:to|on|towards?|facing|looking) )?(?:the |your )?"
    rf"(?P<side>left|right|{_POINT})(?: side)?|(?P<behind>behind)(?: you)?)"
)
_EVERY = re.compile(
    r"(?:(?:at|after) )?(?:every|each) (?P<step>[AL][0-9]+)(?: (?:while|as you|as|whilst) (?P<during>.+))?"
)
_ALL_ROUND = re.compile(
    r"(?:of )?(?:all a?round(?: you)?|(?:in )?(?:all|every|each)(?: 4)? directions?|your surroundings)"
)
_A_THING = re.compile(r"of (?:the|that|this|those|these|an?) [a-z ]+")
_NOT_NOW = re.compile(r"\b(?:not|no|if|unless|when\w*|any ?time|every|each|after|before|once|while|until|later)\b")
_SENDING_IT = re.compile(r"(?:send|show) (?:it|that|them)(?: back)?(?: to (?:me|us))?|(?:send|show) me")


@dataclass(frozen=True)
class Shots:
    """The goals of a clause that asks for pictures."""

    goals: list[str]
    undone: str = ""
    replaces_last: bool = False  # they are taken during the step before, which is among them


def in_plain_words(words: str) -> str:
    """Rewrites normalised words that ask for a picture in a roundabout way."""
    words = re.sub(rf"^(?:can|could|may) (?:i|we) (?:see|get|have) (?=(?:an?|another) {_PICTURE}\b)", "take ", words)
    words = re.sub(
        r"\bshow me (?=what you (?:can )?see|what is (?:ahead|in front|behind))", "take a picture of ", words
    )
    words = re.sub(r"\bphotograph (?=the |that |this |it\b)", "take a picture of ", words)
    words = re.sub(r"\b(?:take |send (?:me )?)?a panoram(?:a|ic \w+)\b", "take pictures all around", words)
    stops = r"(?:stop|stopping|pause|pausing) ((?:at )?every \S+ \w+)"
    words = re.sub(rf"{stops} (?:to|and) ({_TAKE} (?:an? )?{_PICTURE})", r"\2 \1", words)
    return re.sub(rf"\b(every \S+ degrees)(?: ,)? ({_TAKE} (?:an? )?{_PICTURE})", r"\2 \1", words)


def read_pictures(words: str, tagged: Tagged, last: str, *, goes_with_last: bool) -> Shots | None:
    """`last` is the sentence's goal before this clause. `goes_with_last` says that no "then" stands between them."""
    if last == TAKE_PICTURE and _SENDING_IT.fullmatch(words):
        return Shots([])
    asked = _ASKS.fullmatch(words)
    if not asked:
        return None
    rest = _IDLE.sub("", asked["rest"]).strip()
    if asked["point"]:
        return None if rest else Shots([facing(asked["point"]), TAKE_PICTURE])
    if every := _EVERY.fullmatch(rest):
        return _at_intervals(every["step"], every["during"], last if goes_with_last else "", tagged)
    if _ALL_ROUND.fullmatch(rest):
        return Shots([goal("picture_sweep", math.tau, PANORAMA_STEP)])
    shots = None if _NOT_NOW.search(rest) else _aimed(rest, tagged)
    if shots and shots.goals[0].startswith("turn(") and last.startswith("turn("):
        return None  # the side may be the one that it has just turned to
    return shots


def _aimed(rest: str, tagged: Tagged) -> Shots | None:
    if not rest or _AHEAD.fullmatch(rest):
        return Shots([TAKE_PICTURE])
    if place := re.fullmatch(r"(of|at|from|in) P([0-9]+)", rest):
        point = tagged.destinations[int(place[2])].point
        first = goal("look_at", point.x, point.y) if place[1] == "of" else going_to(point)
        return Shots([first, TAKE_PICTURE])
    side = _SIDE.fullmatch(rest)
    if side and not re.search(r"[PLA][0-9]|\b(?:left|right)\b", side["thing"] or ""):
        way = side["side"] or "back"
        return Shots([facing(way) if way in BEARINGS else goal("turn", SIDES[way]), TAKE_PICTURE])
    if _A_THING.fullmatch(rest):
        if re.search(r"\b(?:ahead|in front)(?: of you)?$", rest):
            return Shots([TAKE_PICTURE])
        thing = rest.removeprefix("of ")
        return Shots([TAKE_PICTURE], f'I cannot pick out "{thing}", so the picture shows what is ahead of me.')
    return None


def _at_intervals(step: str, during: str | None, last: str, tagged: Tagged) -> Shots | None:
    motion = last
    if during:
        during = re.sub(r"^(?:turn|rotat|spinn|pivot)ing\b", "turn", during)
        during = re.sub(r"^(?:go|mov|driv)ing\b", "go", during)
        goals = read_clause(in_plain_form(during).split(), tagged) if re.match(f"{GOES}|{TURNS}", during) else None
        if not goals or len(goals) > 1:
            return None
        motion = goals[0]
    turn = re.fullmatch(r"turn\((.*)\)", motion)
    drive = re.fullmatch(r"move\(([0-9.]+),0\)", motion)
    if step.startswith("A") and (turn or not during):
        sweep = goal("picture_sweep", float(turn[1]) if turn else math.tau, tagged.angles[int(step[1:])])
        return Shots([sweep], replaces_last=bool(turn) and not during)
    if step.startswith("L") and drive:
        return Shots(_along(float(drive[1]), tagged.lengths[int(step[1:])]), replaces_last=not during)
    return None


def _along(metres: float, step: float) -> list[str]:
    if not step * MAX_STEPS > metres:
        raise UnclearError(f"That is more than my limit of {MAX_STEPS} steps.")
    count = math.floor(metres / step + 0.01)
    goals = [TAKE_PICTURE, *[goal("move", step, 0), TAKE_PICTURE] * count]
    left_over = metres - count * step
    if left_over > 0.05:
        goals.append(goal("move", left_over, 0))
    return goals
