"""Asks a model what a sentence means. The model names references, code does the arithmetic, and words are the proof."""

import json
import math
import re
from dataclasses import dataclass, replace

from pydantic import BaseModel, ConfigDict, ValidationError

from musher.base.geometry import spoken
from musher.base.goal_text import goal, going_to
from musher.base.messages.dialogue import QueueOrder
from musher.base.messages.world import Point2D
from musher.explain.question import COMPASS, Asks, Destination, Question
from musher.language import question_phrases
from musher.language.agent_commands import signature
from musher.language.disfluencies import mark_pauses, without_pauses
from musher.language.entity_tagging import Tagged, tag
from musher.language.meaning import SIDES, Control, Errand, Halt, Meaning, UnclearError, displacement, facing
from musher.language.move_clauses import WAYS
from musher.language.move_phrases import THEN
from musher.language.normalising import NUMBER, normalise
from musher.language.references import DialogueContext
from musher.language.spoken_forms import GOES, TURNS
from musher.language.vocabulary import CHATTER, FACE, GO, HEDGES, NUDGE, PARTICLES, POLITENESS, TURN

MAX_STEPS = 8
MAX_LISTED = 30
MAX_STRANGE_WORDS = 2
REST_UNREAD = "I did not understand the end of that."
# Constant, so that a server can keep it in its cache between calls.
INSTRUCTIONS = """You turn what an operator says to a mobile robot into JSON steps. \
Copy names and numbers from the sentence. Never invent or calculate.
go: to a place, coordinates, a waypoint or the start. move: a distance and a direction. turn: an angle and a side.
face: a compass direction. remember: names the present spot. avoid: keeps a distance from somewhere.
task: one of the listed tasks. pause, resume, slower, stop: control.
ask: a question about the robot: where, doing, why, places, zones, waypoints or battery.
none: anything else, and anything negated, conditional, vague or merely stated.
"I need you over by the barn" {"steps":[{"do":"go","what":"barn"}]}
"The spot I want is 7, -12" {"steps":[{"do":"go","what":"7, -12"}]}
"The barn is locked" {"steps":[{"do":"none","what":""}]}
"Shimmy 30 cm westward and look north" {"steps":[{"do":"move","what":"30 cm west"},{"do":"face","what":"north"}]}
"Give it 45 degrees of left" {"steps":[{"do":"turn","what":"45 degrees left"}]}
"Another look at the second waypoint" {"steps":[{"do":"go","what":"second waypoint"}]}
"to your uh right tur about ten degrees okay go straight two feet" \
{"steps":[{"do":"turn","what":"10 degrees right"},{"do":"move","what":"2 feet forward"}]}
"Enjoy the view of the barn" {"steps":[{"do":"none","what":""}]}
"Sing me a song" {"steps":[{"do":"none","what":""}]}
"This patch shall be known as the nest" {"steps":[{"do":"remember","what":"nest"}]}
"Mud at 4, 5, give it 2 m" {"steps":[{"do":"avoid","what":"2 m from 4, 5"}]}
"Any idea of your whereabouts?" {"steps":[{"do":"ask","what":"where"}]}
"Take a moment" {"steps":[{"do":"pause","what":""}]}
"Don't bother with the mill" {"steps":[{"do":"none","what":""}]}"""
_KINDS = ["none", "go", "move", "turn", "face", "remember", "avoid", "task", "ask", "pause", "resume", "slower", "stop"]
_STEP = {
    "type": "object",
    "properties": {"do": {"type": "string", "enum": _KINDS}, "what": {"type": "string"}},
    "required": ["do", "what"],
    "additionalProperties": False,
}
SCHEMA = json.dumps(
    {
        "type": "object",
        "properties": {"steps": {"type": "array", "items": _STEP}},
        "required": ["steps"],
        "additionalProperties": False,
    }
)
_TURNING = {"left": "left", "anticlockwise": "left", "counterclockwise": "left", "right": "right", "clockwise": "right"}
_MOVING_VERBS = (GO | TURN | FACE) - {"take", "bring", "carry", "send", "make", "find", "work", "set", "push", "off"}
_OF_MOVING = {*GO, *NUDGE, *TURN, *FACE, *PARTICLES, *CHATTER, *WAYS, *_TURNING, "i", "need", "want", "by", "at"}
_ANAPHOR = re.compile(r"\b(?:there|that (?:place|spot|1)|same (?:place|spot))\b")
_STATEMENT = re.compile(
    r"P[0-9]+ (?:s |is|are|was|were|has|have|had|looks?|seems?|will|needs?|gets?)\b|\b(?:i|he|she|they"
    r"|someone|somebody) (?:am|is|are|was|were|will|went|have|has|left)\b"
)

_SENDS = re.compile(
    rf"\b(?:{GOES}|{TURNS}|{'|'.join(sorted(_MOVING_VERBS))}|(?:need|want|like) you|yourself)\b|[LA][0-9]"
    r"|\b(?:to|towards?|into) P[0-9]"
)
_NOT_TO_IT = re.compile(
    r"\b(?:a?round|through|along|across|between|under|opposite|via|of|off|in|on|near|behind|beside"
    r"|(?:listen|talk|speak|shout|sing|wave|throw|tune|plug|welcome|thanks|close|next|similar)"
    r"(?: \w+)? (?:in)?to) P[0-9]"
    r"|\b(?:follow|(?:take|bring|carry)(?! yourself))\b"  # the trip alone is not what was asked
)
_GOES_A_WAY = re.compile(rf"\b(?:{GOES}) (?:to |towards? |the )*(?:{'|'.join(COMPASS)})\b")

Thing = Point2D | float | str


class _Step(BaseModel):
    model_config = ConfigDict(defer_build=True)
    do: str
    what: str = ""


class _Proposal(BaseModel):
    model_config = ConfigDict(defer_build=True)
    steps: tuple[_Step, ...]


@dataclass(frozen=True)
class _Reading:
    goal: str
    told: str
    things: list[Thing]  # what the sentence must hold for it


def instructions_for(text: str, context: DialogueContext) -> str:
    """What changes least comes first. Of many places, those that share a word with the sentence are listed."""
    words = set(normalise(text).split())
    names = list(context.places)
    if len(names) > MAX_LISTED:
        names.sort(key=lambda name: words.isdisjoint(name.split()))
    state = {
        "Places": [context.places[name].name for name in names[:MAX_LISTED]],
        "Tasks": [f"{offer.key}: {offer.value[:100]}" for offer in context.mind.offers[:MAX_LISTED]],
        "Waypoints reached": len(context.mind.waypoints),
        "Last spoken of": context.topic.name if context.topic else "",
    }
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in state.items() if value]
    if not lines:
        return INSTRUCTIONS
    return "\n".join([INSTRUCTIONS, "For reference only:", *lines])


def proposed(reply: str, context: DialogueContext) -> list[str]:
    """The goals that the reply asks for, before any check."""
    try:
        readings = [_read(step, context) for step in _steps(reply)]
    except UnclearError:
        return []
    return [reading.goal for reading in readings if reading]


def ground(text: str, reply: str, context: DialogueContext) -> Meaning:
    """Raises UnclearError unless the steps use the sentence's own places, numbers and directions: all, and in order."""
    steps = _steps(reply)
    words = " ".join(POLITENESS.sub("", normalise(text, commas=True)).split())
    said = tag(without_pauses(mark_pauses(words, context)), context)
    is_marked = text.rstrip().endswith("?") and words == normalise(text, commas=True)  # and no polite request
    is_order = not question_phrases.is_question(words, is_marked)
    if len(steps) == 1:
        meaning = _without_motion(steps[0], said, context, is_asked=not is_order)
        if meaning:
            return meaning
    found: list[_Reading] = []
    for step in steps:
        reading = _read(step, context)
        if reading is None:
            break
        found.append(reading)
    if not found:
        raise UnclearError("I did not understand that as something that I can do.")
    errand = Errand([each.goal for each in found], undone=REST_UNREAD if len(found) < len(steps) else "")
    if all(step.do in ("remember", "avoid") for step in steps):
        errand = replace(errand, order=QueueOrder.ASIDE)
    if (hedge := HEDGES.search(said.words)) and steps[0].do != "avoid":
        raise UnclearError(f'I am not sure how "{hedge[0]}" is meant, so I will not move. Please say it more plainly.')
    held = _things(said)
    if not held and context.topic and _ANAPHOR.search(words):
        held = [context.topic.point]
    # A zone lasts, a name replaces another, and a task may do anything, so those are always confirmed.
    plain = (
        is_order
        and not errand.undone
        and _only_orders_moves(said.words)
        and all(step.do in ("go", "move", "turn", "face") for step in steps)
        and not (any(step.do == "face" for step in steps) and _GOES_A_WAY.search(said.words))
    )
    if plain and _same_things([each.things for each in found], held):
        return errand
    amounts = {thing for each in found for thing in each.things if isinstance(thing, float) or " rad" in str(thing)}
    if not amounts <= set(held):
        raise UnclearError("I did not understand that, and the model's reading has a number that you did not say.")
    question = f"Do you want me to {', then '.join(each.told for each in found)}?"
    raise UnclearError(f"{errand.undone} {question}".strip(), errand)


def _only_orders_moves(words: str) -> bool:
    """A model will make a trip of "watch the tv", and drop a step that it cannot place. So the words must show it."""
    clauses = [each.split() for each in THEN.split(words) if not CHATTER.issuperset(each.split())]
    strange = [word for word in words.split() if word.isalpha() and word.islower() and word not in _OF_MOVING]
    return (
        not _STATEMENT.search(words)
        and _SENDS.search(words) is not None
        and len(strange) <= MAX_STRANGE_WORDS
        and not _NOT_TO_IT.search(words)
        and all(any(_is_a_thing(word) for word in clause) for clause in clauses)
    )


def _is_a_thing(word: str) -> bool:
    return word in WAYS or word in _TURNING or word == "there" or re.fullmatch(r"[PLA][0-9]+", word) is not None


def _steps(reply: str) -> tuple[_Step, ...]:
    try:
        steps = _Proposal.model_validate_json(reply).steps
    except ValidationError:
        raise UnclearError("I did not understand that, and the model's reply made no sense.") from None
    if len(steps) > MAX_STEPS:
        raise UnclearError(f"The model made more than {MAX_STEPS} steps of that. Please say it in parts.")
    return steps


def _without_motion(step: _Step, said: Tagged, context: DialogueContext, *, is_asked: bool) -> Meaning | None:
    if step.do == "ask" and is_asked:
        asks = Asks(step.what) if step.what in list(Asks) else question_phrases.kind_of(normalise(step.what))
        if asks is None or asks in (Asks.WHAT_IF, Asks.DISTANCE, Asks.SEES):
            return None
        return Question(asks)
    if step.do == "resume":
        raise UnclearError("Do you want me to carry on?", Control.RESUME)
    if _things(said):
        return None
    if step.do == "slower":
        raise UnclearError("Do you want me to drive more slowly?", Errand(["slower"], QueueOrder.ASIDE))
    halts: dict[str, Meaning] = {"stop": Halt(), "pause": Control.PAUSE}
    return halts.get(step.do) if context.is_at_work else None


def _read(step: _Step, context: DialogueContext) -> _Reading | None:
    named = tag(normalise(step.what[:200], commas=True), context)
    places = named.mentioned()
    lengths = [each for each in named.lengths if each > 0]
    ways = _ways(named)
    place: Destination | None = places[0] if len(places) == 1 else None
    way = ways[0] if len(ways) == 1 else ""
    match step.do:
        case "go" | "move" if place and not (lengths or ways):
            return _Reading(going_to(place.point), f"go to {place.name}", [place.point])
        case "go" | "move" if len(lengths) == 1 and (way in COMPASS or way in SIDES) and not places:
            return _Reading(displacement(way, lengths[0]), f"move {lengths[0]:.4g} m {way}", [lengths[0], way])
        case "turn" if way in ("left", "right") and len(named.angles) == 1 and 0 < named.angles[0] <= 2 * math.tau:
            angle = named.angles[0]
            return _Reading(
                goal("turn", math.copysign(angle, SIDES[way])),
                f"turn {math.degrees(angle):.4g} degrees {way}",
                [_angle_thing(angle), way],
            )
        case "face" if way in COMPASS:
            return _Reading(facing(way), f"face {way}", [way])
        case "remember":
            name = normalise(step.what).removeprefix("the ")
            if re.fullmatch(r"\w+(?: \w+){0,3}", name):
                return _Reading(goal("remember", name), f"remember this spot as {name}", [name])
        case "avoid" if place and len(lengths) == 1:
            at = place.point
            return _Reading(
                goal("keep_out", at.x, at.y, lengths[0]), f"stay {lengths[0]:.4g} m from {spoken(at.x, at.y)}", []
            )
        case "task":
            return _task(step.what, named, context)
    return None


def _task(what: str, named: Tagged, context: DialogueContext) -> _Reading | None:
    values: list[float | str] = [each.name for each in named.mentioned()]
    values += [*named.lengths, *map(float, re.findall(rf"(?<!\S){NUMBER}(?!\S)", named.words))]
    for name, variables in map(signature, context.mind.offers):
        if normalise(what).startswith(normalise(name)) and len(values) == len(variables):
            return _Reading(goal(name, *values), f"do {goal(name, *values)}", [])
    return None


def _ways(tagged: Tagged) -> list[str]:
    return [thing for thing in _things(tagged) if isinstance(thing, str) and thing.isalpha()]


def _things(tagged: Tagged) -> list[Thing]:
    """All that matters in it, in order. "Back to" and "right over" name no direction."""
    things: list[Thing] = []
    words = re.sub(r"\b(?:back|right|ahead)(?= (?:to|over|at|by|up to|down to|P[0-9]+)\b)", "", tagged.words)
    for word in words.split():
        if re.fullmatch(r"P[0-9]+", word):
            things.append(tagged.destinations[int(word[1:])].point)
        elif re.fullmatch(r"L[0-9]+", word):
            things.append(tagged.lengths[int(word[1:])])
        elif re.fullmatch(r"A[0-9]+", word):
            things.append(_angle_thing(tagged.angles[int(word[1:])]))
        elif word in WAYS or word in _TURNING or word in ("twice", "thrice") or re.fullmatch(NUMBER, word):
            things.append(WAYS.get(word) or _TURNING.get(word) or word)
    return things


def _angle_thing(radians: float) -> Thing:
    """As text, so that it never equals a length."""
    return f"{radians:.6f} rad"


def _same_things(steps: list[list[Thing]], held: list[Thing]) -> bool:
    """Steps keep the sentence's order. Within one, "west 2 m" is "2 m west"."""
    for things in steps:
        if set(things) != set(held[: len(things)]):
            return False
        held = held[len(things) :]
    return not held
