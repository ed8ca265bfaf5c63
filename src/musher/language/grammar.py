"""Reads everyday sentences without a model. A move needs every word accounted for; a stop or a question does not."""

import re
from dataclasses import replace
from functools import partial

from musher.base.goal_text import going_to
from musher.explain.question import Asks, Question
from musher.language import control_phrases, question_phrases, site_phrases, stop_phrases
from musher.language.agent_commands import read_offer
from musher.language.meaning import Control, Errand, Meaning, UnclearError, UnknownPlaceError
from musher.language.move_phrases import read_moves
from musher.language.normalising import normalise
from musher.language.references import DialogueContext
from musher.language.tagging import Tagged, tag
from musher.language.vocabulary import GO, HEDGES, OPENERS, POLITENESS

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
_THERE = re.compile(rf"(?:(?:{'|'.join(sorted(GO))}|back|it) )+there(?: again| anyway| then)?|do (?:it|that)(?: then)?")


def read(text: str, context: DialogueContext) -> Meaning | None:
    """None for a sentence outside the grammar. Raises UnclearError for one that needs a word back."""
    whole = normalise(text, commas=True)
    plain = _tidy(POLITENESS.sub("", whole))
    if re.fullmatch(r"[0-9]+ [0-9]+", plain):  # "ten four"
        return None
    if _YES.fullmatch(plain) or _NO.fullmatch(plain):
        return Control.YES if _YES.fullmatch(plain) else Control.NO
    if halt := next(filter(None, map(stop_phrases.halts, re.split(r" , (?!then |and )", plain))), None):
        return stop_phrases.mentions_halt(plain) or halt
    opened = plain[opening.end() :] if (opening := OPENERS.match(plain)) else plain
    marked = text.rstrip().endswith("?") and not _REQUEST.search(whole)
    is_asked = partial(question_phrases.is_question, marked=False)
    if any(map(is_asked, plain.split(" , "))) and (halt := stop_phrases.halt_beside(plain, is_asked)):
        return halt
    if question_phrases.is_what_if(whole):
        return _what_if(whole, context) or stop_phrases.mentions_halt(plain)
    asked = question_phrases.is_question(opened, marked)
    if asked and (question := _question(opened, context)):
        return question
    if control_phrases.loosens(opened):
        return stop_phrases.mentions_halt(plain) if re.search(r"\bstop\b", plain) else Control.LOOSEN
    if not asked and (meaning := _order(opened, whole, context)):
        return meaning
    if meaning := stop_phrases.mentions_halt(plain) or control_phrases.read_control(opened):
        if marked and meaning is Control.RESUME:  # a question lifts no halt
            raise UnclearError("Shall I carry on?", meaning)
        return meaning
    _ask_back(opened, context)
    return None


def _tidy(words: str) -> str:
    return re.sub(r"(?: ?,)+", " ,", " ".join(words.split())).strip(" ,")


def _order(words: str, whole: str, context: DialogueContext) -> Meaning | None:
    if naming := site_phrases.read_naming(words):
        return naming
    order = ""
    if after := _AFTER.match(words):
        order, words = "after", words[after.end() :]
    elif (first := _FIRST.fullmatch(words)) and not re.search(r"\b(?:then|and)\b", words):
        order, words = "first", first[1] or first[2]
    words = re.sub(r"^(?:away|off) you (?=go to)", "", words)
    # A name may hold a word such as "now" or "robot", so names are found before politeness is dropped.
    for tagged in (tag(words, context), _untouched(whole, context)):
        if offered := read_offer(tagged, context):
            return Errand([offered], order)
        if goals := read_moves(tagged, context.here):
            return Errand(goals, order)
        if restriction := site_phrases.read_restriction(tagged):
            return restriction
    # A circle that was added in words is named after them, and they must read the same when they are said again.
    if restriction := site_phrases.read_restriction(
        tag(words, DialogueContext(replace(context.site, zones=()), context.mind))
    ):
        return restriction
    if (slowing := control_phrases.split_slowing(words)) and (
        goals := read_moves(tag(slowing[1], context), context.here)
    ):
        return Errand([slowing[0], *goals], order)
    *steps, last = re.split(r"(?: ,| and| then)+ ", words)
    if (
        steps
        and (naming := site_phrases.read_naming(last))
        and (goals := read_moves(tag(words[: -len(last)].strip(), context), context.here))
    ):
        return Errand([*goals, *naming.goals], order)
    return None


def _untouched(whole: str, context: DialogueContext) -> Tagged:
    tagged = tag(whole, context)
    return replace(tagged, words=_tidy(POLITENESS.sub("", tagged.words)))


def _question(words: str, context: DialogueContext) -> Question | None:
    words, when = question_phrases.take_moment(words) if not re.search(r"at \S+ , \S+$", words) else (words, None)
    tagged = tag(words, context)
    asks = question_phrases.kind_of(tagged.words)
    unknown = re.search(r"\b(?:(?:go|drive|get|far is it) to|far (?:away )?is) the ([a-z]+(?: [a-z]+)?)$", tagged.words)
    if unknown and not re.search(r"\b(?:goal|destination|end|target|left|right|side|nearest|closest)\b", unknown[1]):
        raise UnclearError(f'I know no place called "{unknown[1]}".')
    about, other, *_ = *tagged.mentioned(), None, None
    return Question(asks, about, when, other=other) if asks else None


def _what_if(words: str, context: DialogueContext) -> Question | None:
    tagged = tag(words, context)
    order = re.sub(r"^.*?\b(?:(?:asked|told|ask|tell) you to|said|you)\b ?|(?: ,)? what would .*", "", tagged.words)
    order = re.sub(r"^(?:went|drove|moved)\b", "go", order).replace("turned", "turn").replace("reversed", "reverse")
    places = tagged.mentioned()
    goals = read_moves(replace(tagged, words=order), context.here) or [going_to(each.point) for each in places]
    return Question(Asks.WHAT_IF, places[-1] if places else None, goals=goals) if goals else None


def _ask_back(words: str, context: DialogueContext) -> None:
    if _THERE.fullmatch(words) and context.topic:
        raise UnclearError(f"Do you mean {context.topic.name}?", Errand([going_to(context.topic.point)]))
    if not (match := _HEADED_FOR.fullmatch(words)) or HEDGES.search(words):
        return
    unknown = f'I know no place called "{match["name"]}".'
    if close := context.nearest_name(match["name"]):
        raise UnknownPlaceError(f"{unknown} Did you mean {close.name}?", Errand([going_to(close.point)]))
    names = ", ".join(place.name for place in list(context.places.values())[:10])
    raise UnknownPlaceError(f"{unknown} I know {names}." if names else f"{unknown} This site has no named places.")
