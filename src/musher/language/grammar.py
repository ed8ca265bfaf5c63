"""Reads everyday sentences without a model. A move needs every word accounted for; a stop or a question does not."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from musher.base.goal_text import going_to
from musher.base.messages.dialogue import QueueOrder
from musher.explain.question import Asks, DestinationKind, Question
from musher.language import (
    control_phrases,
    picture_phrases,
    question_phrases,
    schedule_phrases,
    site_phrases,
    stop_phrases,
)
from musher.language.agent_commands import read_offer
from musher.language.disfluencies import mark_pauses, without_pauses
from musher.language.entity_tagging import Tagged, tag
from musher.language.meaning import Control, Errand, Meaning, UnclearError, UnknownPlaceError, rules_on_a_client
from musher.language.move_phrases import THEN, read_moves
from musher.language.normalising import normalise
from musher.language.references import DialogueContext
from musher.language.sight_phrases import read_sight_question, without_you_can
from musher.language.spoken_errands import as_said, awaited_after, read_spoken, with_stops_as_steps
from musher.language.time_phrases import HOW_LONG_TO_WAIT, split_when, without_when_open
from musher.language.vocabulary import GO, HEDGES, NAMES_A_TIME, OPENERS, POLITENESS

_YES = re.compile(
    r"(?:(?:yes|yeah|yep|yup|y|(?:ok|okay)(?= , | yes| do it)|sure|correct|confirm|confirmed|affirmative|do it"
    r"|that is (?:right|it)|i do)(?: ,)?(?: |$))+"
)
_NO = re.compile(r"no|nope|nah|n|negative|wrong|not that")
_REQUEST = re.compile(r"\b(?:can|could|would|will|mind|shall|please)\b")
_AFTER = re.compile(
    r"(?:after (?:that|this)|afterwards?|(?:when|once|after) (?:you are|that is|you have|you) (?:done"
    r"|finished|there|get there|finish))(?: ,)? "
)
_FIRST = re.compile(
    r"(?:but first|before (?:you do )?(?:that|anything else)|prioriti[sz]e)(?: ,)? (.+)"
    r"|((?:[^,]|(?<=[0-9] ),(?= -?[0-9]))+) first"
)
_HEADED_FOR = re.compile(
    rf"(?:(?:{'|'.join(sorted(GO))}|back|over|up|down|on|it|your|way) )+to (?:the )?(?P<name>[^,]+)"
)
# A name with these in it is a description, or a direction.
_DESCRIBES = re.compile(
    r"\b(?:you|your|me|it|that|this|left|right|front|uh+|um+|(?:north|south)\w*|east|west|move|go|take)\b|^the$"
)
_THERE = re.compile(rf"(?:(?:{'|'.join(sorted(GO))}|back|it) )+there(?: again| anyway| then)?|do (?:it|that)(?: then)?")


def read(text: str, context: DialogueContext) -> Meaning | None:
    """None for a sentence outside the grammar. Raises UnclearError for one that needs a word back."""
    whole = normalise(text, commas=True)
    if context.has_camera and (plainer := picture_phrases.in_plain_words(whole)) != whole:
        whole = text = plainer
    spoken = mark_pauses(_tidy(POLITENESS.sub("", without_you_can(whole))), context)
    plain = _tidy(POLITENESS.sub("", whole))
    if re.fullmatch(r"[0-9]+ [0-9]+", plain):  # "ten four"
        return None
    if _YES.fullmatch(plain):
        return Control.YES
    if _NO.fullmatch(plain):
        return Control.NO
    if sequence := _sequence_with_stops(spoken, text, context):
        return sequence
    if halt := _outright_halt(plain) or _outright_halt(without_pauses(spoken)):
        return halt
    if question_phrases.is_what_if(whole):
        return _what_if(whole, context) or stop_phrases.mentions_halt(plain)
    opened = _without_opener(plain)
    if sight := read_sight_question(_without_opener(without_pauses(spoken))):
        return sight
    if re.search(r"\bwait $", plain.removesuffix(opened)) and re.match(HOW_LONG_TO_WAIT, opened):
        opened = f"wait {opened}"  # there it is the verb
    marked = text.rstrip().endswith("?") and not _REQUEST.search(whole)
    asked = question_phrases.is_question(opened, marked)
    if asked:
        question = _question(without_pauses(mark_pauses(opened, context)), context)
        if question:
            return question
    if not asked and (cancelling := schedule_phrases.read_cancelling(opened, context)):
        return cancelling
    if control_phrases.loosens(opened):
        if re.search(r"\bstop\b", plain):
            return stop_phrases.mentions_halt(plain)
        return Control.LOOSEN
    if not asked:
        errand = _errand(opened, whole, context) or _for_later(opened, context) or _as_spoken(spoken, context)
        if errand:
            return _if_plainly_meant(errand, opened, text, context)
    meaning = stop_phrases.mentions_halt(plain) or control_phrases.read_control(opened)
    if marked and meaning is Control.RESUME:  # a question lifts no halt
        raise UnclearError("Shall I carry on?", meaning)
    if marked and rules_on_a_client(meaning):
        raise UnclearError("Shall I take that as your word on the client?", meaning)
    if meaning:
        return meaning
    _ask_back(opened, context)
    return None


def _sequence_with_stops(words: str, text: str, context: DialogueContext) -> Errand | None:
    """Such as "forward 3 feet, stop, turn left". One that is shouted, or said to a moving robot, is meant for now."""
    steps = with_stops_as_steps(words, may_be_bare=not (context.is_at_work or "!" in text or text.isupper()))
    if steps == words or question_phrases.is_question(steps, marked=False) or question_phrases.is_what_if(steps):
        return None
    with suppress(UnclearError):
        return _as_spoken(_tidy(steps), context)
    return None


def _if_plainly_meant(errand: Errand, words: str, text: str, context: DialogueContext) -> Meaning:
    """Raises UnclearError for an errand whose words may well mean something else."""
    tagged = as_said(words, context)
    if tagged.words == "P0" and tagged.destinations[0].kind == DestinationKind.NAMED:  # "the sofa!" may be a warning
        if context.is_at_work:
            return Control.PAUSE
        if "!" in text:
            raise UnclearError(f"Shall I go to {tagged.destinations[0].name}?", errand)
    if re.search(r"\bturn (?:back )?a?round (?:, |and |then )*(?:go|come|head|drive) back L", tagged.words):
        raise UnclearError('Once I have turned, "back" could be either way. Please say "forward" or "reverse".')
    return errand


def _as_spoken(words: str, context: DialogueContext) -> Errand | None:
    order, words = _split_order(words)
    errand = read_spoken(words, context)
    return replace(errand, order=order) if errand else None


def _tidy(words: str) -> str:
    return re.sub(r"(?: ?,)+", " ,", " ".join(words.split())).strip(" ,")


def _outright_halt(words: str) -> Meaning | None:
    """A clause that is only a stop, or a stop beside a question. Nothing else in the sentence then counts."""
    for clause in re.split(r" , (?!then |and )", words):
        if halt := stop_phrases.halts(clause):
            return stop_phrases.mentions_halt(words) or halt
    is_asked = partial(question_phrases.is_question, marked=False)
    if any(is_asked(clause) for clause in words.split(" , ")):
        return stop_phrases.halt_beside(words, is_asked)
    return None


def _without_opener(words: str) -> str:
    opener = OPENERS.match(words)
    return words[opener.end() :] if opener else words


def _split_order(words: str) -> tuple[QueueOrder, str]:
    """Where the errand goes in the queue, and the words without those that say so."""
    if after := _AFTER.match(words):
        return QueueOrder.AFTER, words[after.end() :]
    first = _FIRST.fullmatch(words)
    if first and not re.search(r"\b(?:then|and)\b", words):
        return QueueOrder.FIRST, first[1] or first[2]
    return QueueOrder.REPLACE, words


def _errand(words: str, whole: str, context: DialogueContext) -> Errand | None:
    naming = site_phrases.read_naming(words)
    if naming:
        return naming
    order, words = _split_order(words)
    words = re.sub(r"^(?:away|off) you (?=go to)", "", words)
    # A name may hold a word such as "now" or "robot", so names are found before politeness is dropped.
    for tagged in (tag(words, context), _untouched(whole, context)):
        offered = read_offer(tagged, context)
        if offered:
            return Errand([offered], order)
        goals = read_moves(tagged, context.here)
        if goals and order == QueueOrder.REPLACE and all(each.startswith("wait_") for each in goals):
            return Errand(goals, QueueOrder.FIRST)  # the errand under way goes on afterwards
        if goals:
            return Errand(goals, order, awaits=awaited_after(goals[-1]))
        restriction = _circle_said_again(words, context) or site_phrases.read_restriction(tagged, context)
        if restriction:
            return restriction
    goals = _slow_moves(words, context) or _moves_then_naming(words, context)
    return Errand(goals, order) if goals else None


def _circle_said_again(words: str, context: DialogueContext) -> Errand | None:
    """A circle that was added in words is named after them, and they must read the same when they are said again."""
    if "within" not in words.split():
        return None
    without_zones = DialogueContext(replace(context.site, zones=(), rules=()), context.mind)
    return site_phrases.read_restriction(tag(words, without_zones), without_zones)


def _for_later(words: str, context: DialogueContext) -> Errand | None:
    """An errand that waits for an area to open, or for its time."""
    rest = without_when_open(words)
    if rest:
        goals = _work_in(rest, context)
        return Errand([f"when_open([{','.join(goals)}])"]) if goals else None
    when, rest = split_when(words) or ("", "")
    if words.startswith(rest) and " then " in rest and not when.startswith(("every", "daily")):
        return None  # the time may be of the last step alone
    goals = _work_in(rest, context) if rest else []
    if goals:
        return schedule_phrases.scheduled(words, when, goals)
    if schedule_phrases.PATROL.fullmatch(words):
        return Errand(["patrol_round"])
    return None


def _work_in(words: str, context: DialogueContext) -> list[str]:
    try:
        errand = _errand(words, words, context) or _with_pictures(words, context)
    except UnclearError as error:
        if error.offer:  # "yes" would carry it out at once
            return []
        raise
    if errand and errand.order == QueueOrder.REPLACE:
        return list(errand.goals)
    return ["patrol_round"] if schedule_phrases.PATROL.fullmatch(words) else []


def _with_pictures(words: str, context: DialogueContext) -> Errand | None:
    """An errand for later must be whole, since no reply will say what was left undone."""
    errand = read_spoken(words, context) if context.has_camera else None
    has_pictures = errand and any("picture" in each for each in errand.goals)
    return errand if errand and has_pictures and not errand.undone else None


def _slow_moves(words: str, context: DialogueContext) -> list[str] | None:
    """Such as "go slowly to the shed"."""
    slowing = control_phrases.split_slowing(words)
    if slowing is None:
        return None
    pace, rest = slowing
    moves = read_moves(tag(rest, context), context.here)
    return [pace, *moves] if moves else None


def _moves_then_naming(words: str, context: DialogueContext) -> list[str] | None:
    """Such as "go to 3, 4 and remember it as the gate"."""
    *steps, last = re.split(r"(?: ,| and| then)+ ", words)
    naming = site_phrases.read_naming(last)
    if not steps or not naming:
        return None
    moves = read_moves(tag(words[: -len(last)].strip(), context), context.here)
    return [*moves, *naming.goals] if moves else None


def _untouched(whole: str, context: DialogueContext) -> Tagged:
    tagged = tag(whole, context)
    return replace(tagged, words=_tidy(POLITENESS.sub("", tagged.words)))


def _question(words: str, context: DialogueContext) -> Question | None:
    when = None
    if not re.search(r"at \S+ , \S+$", words):  # "at 3, 4" is a point, and no time
        words, when = question_phrases.take_moment(words)
    tagged = tag(words, context)
    asks = question_phrases.kind_of(tagged.words)
    unknown = re.search(r"\b(?:(?:go|drive|get|far is it) to|far (?:away )?is) the ([a-z]+(?: [a-z]+)?)$", tagged.words)
    if unknown and not re.search(r"\b(?:goal|destination|end|target|left|right|side|nearest|closest)\b", unknown[1]):
        raise UnclearError(f'I know no place called "{unknown[1]}".')
    if asks is None:
        return None
    places = iter(tagged.mentioned())
    about = next(places, None)
    return Question(asks, about, when, other=next(places, None))


def _what_if(words: str, context: DialogueContext) -> Question | None:
    later, words = split_when(words) or ("", words)
    tagged = tag(words, context)
    order = re.sub(r"^.*?\b(?:(?:asked|told|ask|tell) you to|said|you)\b ?|(?: ,)? what would .*", "", tagged.words)
    order = re.sub(r"^(?:went|drove|moved)\b", "go", order).replace("turned", "turn").replace("reversed", "reverse")
    places = tagged.mentioned()
    goals = read_moves(replace(tagged, words=order), context.here) or [going_to(each.point) for each in places]
    if not goals:
        return None
    return Question(Asks.WHAT_IF, places[-1] if places else None, goals=goals, later=later)


def _ask_back(words: str, context: DialogueContext) -> None:
    """Raises UnclearError if the words send the robot somewhere that it cannot identify."""
    if _THERE.fullmatch(words) and context.topic:
        raise UnclearError(f"Do you mean {context.topic.name}?", Errand([going_to(context.topic.point)]))
    steps = [each.strip() for each in THEN.split(words)]
    for step in steps if not HEDGES.search(words) else ():
        is_a_further_place = step != steps[0] and step.startswith("the ") and _HEADED_FOR.fullmatch(steps[0])
        match = _HEADED_FOR.fullmatch(f"go to {step}" if is_a_further_place else step)
        if match and not _DESCRIBES.search(match["name"]) and not read_moves(tag(step, context), context.here):
            _name_unknown_place(match["name"], context, may_offer=len(steps) == 1)


def _name_unknown_place(name: str, context: DialogueContext, *, may_offer: bool) -> None:
    unknown = f'I know no place called "{name}".'
    named = [each for each in tag(name, context).mentioned() if each.kind == DestinationKind.NAMED]
    if close := context.nearest_name(name) or next(iter(named), None):
        offer = Errand([going_to(close.point)]) if may_offer and not NAMES_A_TIME.search(name) else None
        raise UnknownPlaceError(f"{unknown} Did you mean {close.name}?", offer)
    names = ", ".join(place.name for place in list(context.places.values())[:10])
    if names:
        raise UnknownPlaceError(f"{unknown} I know {names}.")
    raise UnknownPlaceError(f"{unknown} This site has no named places.")
