"""Asks a model what a sentence means. The model names references, code resolves them, and only words count as proof."""

import json
import math
import re

from pydantic import BaseModel, ConfigDict, ValidationError

from musher.language.grammar import COMPASS, SIDES, displacement
from musher.language.meaning import Asks, Errand, Meaning, Memory, Question, UnclearError, goal
from musher.language.words import NUMBER, normalise

INSTRUCTIONS = """You turn one sentence for a mobile robot into one JSON object. \
Copy names and numbers from the sentence; invent none. Set fields that you do not need to "" or [].
kind "place": go to a named place; name is the place.
kind "point": go to coordinates; numbers is [x, y].
kind "move": move some metres; name is forward, back, left, right, north, east, south or west; numbers is [metres].
kind "turn": turn on the spot; name is left or right; numbers is [degrees].
kind "question": name is one of where, doing, why, why_not_move, why_stop, why_detour, places, zones, waypoints.
kind "none": anything else, and anything negated, conditional or vague.
Examples:
I need you over at the barn -> {"kind": "place", "name": "barn", "numbers": []}
The spot I want is 7 by 12 -> {"kind": "point", "name": "", "numbers": [7, 12]}
Nudge yourself 3 metres west -> {"kind": "move", "name": "west", "numbers": [3]}
Any idea of your whereabouts? -> {"kind": "question", "name": "where", "numbers": []}
Sing me a song -> {"kind": "none", "name": "", "numbers": []}"""

SCHEMA = json.dumps(
    {
        "type": "object",
        "properties": {
            "kind": {"type": "string", "enum": ["place", "point", "move", "turn", "question", "none"]},
            "name": {"type": "string"},
            "numbers": {"type": "array", "items": {"type": "number"}},
        },
        "required": ["kind", "name", "numbers"],
        "additionalProperties": False,
    }
)
_HEDGED = re.compile(
    r"\b(?:not|no|never|avoid|away|out of|clear of|except|unless|if|when|until|before|after|then|instead)\b"
)
_OTHER_UNIT = re.compile(
    r"\b(?:cm|mm|km|ft|feet|foot|inch(?:es)?|yards?|(?:centi|milli|kilo)met\w+|rad|radians?|half)\b"
)
_SAID_AS = {"forward": r"forwards?|ahead|advance", "back": r"back|backwards?|reverse"}


class _Proposal(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)
    kind: str
    name: str = ""
    numbers: tuple[float, ...] = ()


def prompt_for(text: str, memory: Memory) -> str:
    places = [place.name for place in memory.places.values()][:50]
    return f"Places: {json.dumps(places, ensure_ascii=False)}\n{json.dumps(text, ensure_ascii=False)} ->"


def ground(text: str, reply: str, memory: Memory) -> Meaning:
    """Raises UnclearError unless the proposal uses the sentence's own name and numbers, and all of them."""
    try:
        proposal = _Proposal.model_validate_json(reply)
    except ValidationError:
        raise UnclearError("I did not understand that, and the model's reply made no sense.") from None
    if proposal.kind == "question" and proposal.name in list(Asks):
        return Question(Asks(proposal.name))
    words, name = normalise(text), normalise(proposal.name).removeprefix("the ")
    if proposal.kind not in ("place", "point", "move", "turn"):
        raise UnclearError("I did not understand that as something that I can do.")
    if not _HEDGED.search(words) and not _OTHER_UNIT.search(words) and (found := _goal(proposal, name, words, memory)):
        return Errand([found])
    raise UnclearError("I am not sure enough of that to move. Please say it more plainly.")


def _goal(proposal: _Proposal, name: str, words: str, memory: Memory) -> str | None:
    places = [known for known in memory.places if f" {known.removeprefix('the ')} " in f" {words} "]
    if proposal.kind == "place":
        point = memory.find(name)
        alone = len(places) == 1 and not re.search(NUMBER, words.replace(name, ""))
        return goal("goto", point.x, point.y) if point and alone and point == memory.find(places[0]) else None
    numbers = tuple(float(number) for number in re.findall(NUMBER, words))
    ways = [way for way in (*COMPASS, *SIDES) if re.search(rf"\b(?:{_SAID_AS.get(way, way)})\b", words)]
    if places or numbers != proposal.numbers:
        return None
    if proposal.kind == "point":
        return goal("goto", *numbers) if len(numbers) == 2 and not ways else None
    if ways != [name] or len(numbers) != 1 or numbers[0] <= 0:
        return None
    if proposal.kind == "move":
        return displacement(name, numbers[0]) if re.search(r"\b(?:m|met(?:er|re)s?)\b", words) else None
    turns = name in ("left", "right") and re.search(r"\bdeg(?:rees?)?\b", words)
    return goal("turn", math.copysign(math.radians(numbers[0]), SIDES[name])) if turns else None
