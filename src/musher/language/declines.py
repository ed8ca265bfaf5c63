"""Says why a sentence was not carried out, or asks for what it lacks."""

import re

from musher.base.goal_text import going_to
from musher.explain.answers import HELP
from musher.explain.question import DestinationKind
from musher.language import inabilities, question_phrases
from musher.language.entity_tagging import Tagged
from musher.language.meaning import BeyondMeError, Errand, UnclearError
from musher.language.missing_parts import question_about
from musher.language.references import DialogueContext
from musher.language.sight_phrases import OPENING
from musher.language.spoken_clauses import clauses_of
from musher.language.spoken_errands import as_said
from musher.language.spoken_forms import GOES, TURNS, in_plain_form
from musher.language.vocabulary import CHATTER, NAMES_A_TIME

NOT_UNDERSTOOD = f"I did not understand that. {HELP}"
NO_ANSWER = (
    "I cannot answer that. I can tell you where I am, what I am doing and why, what my lidar shows, "
    "and about my battery, places, rules and schedules."
)
NO_CONDITIONS = "That has a negation or a condition in it, so I will not move. Please say only what to do."
UNDECIDED = "I am not sure which of that you want. Please say only what to do, in order."
NO_COMMAND = "I took that as a remark, and not as a command."
_CONDITION = re.compile(r"\b(?:not|never|unless|if|when(?:ever)?|except|without|tomorrow|tonight)\b")
_REMARK = re.compile(r"(?:i|id|we|it|that|there|they|he|she|you|this|those|the|my|P[0-9]+)\b.*\b[a-z]+\b|[0-9]+\b")
_MOVING = re.compile(rf"(?:{GOES}|{TURNS}|enter|approach|exit|face|look|back|reverse|return)\b")


def cause_of(text: str, context: DialogueContext) -> UnclearError | None:
    """For a sentence that the grammar could not read. None if it cannot even say why."""
    tagged = as_said(text, context)
    words = tagged.words
    steps = [in_plain_form(each.words) for each in clauses_of(tagged) or ()]
    if not steps:
        return None
    is_marked = text.rstrip().endswith("?")
    if inability := inabilities.of_step(steps[0], has_camera=context.has_camera):
        return _with_an_offer(inability, tagged)
    if question_phrases.is_question(words, is_marked and not _MOVING.match(words)):
        inability = inabilities.mentioned_in(words, has_camera=context.has_camera)
        return UnclearError(inability.reason if inability else NO_ANSWER)
    if _MOVING.match(words) or re.match(r"do not|never", words):
        return _about_a_move(steps, tagged, has_camera=context.has_camera)
    if re.match(
        r"(?:i|we) (?:\w+ )?(?:saw|counted|found|think|thought|believe)\b|(?:there|this) (?:was|were|is|are)\b", words
    ):
        return UnclearError(NO_COMMAND)
    if len(steps) == 1 and (question := question_about(steps[0], tagged)):
        return question
    if inability := inabilities.mentioned_in(words, has_camera=context.has_camera):
        return BeyondMeError(inability.reason)
    if re.search(rf"\b(?:{GOES}|{TURNS})\b", words) and _CONDITION.search(words):
        return UnclearError(NO_CONDITIONS)
    if re.search(rf"\b(?:{OPENING}|room|hall(?:way)?|object|(?:on|to) (?:your|the) (?:left|right))\b", words):
        return UnclearError(inabilities.NO_LANDMARKS.reason)
    if re.search(rf"\b(?:{GOES}|{TURNS})\b", words):
        return None
    return UnclearError(NO_COMMAND) if _REMARK.match(words) or CHATTER.issuperset(words.split()) else None


def _about_a_move(steps: list[str], tagged: Tagged, *, has_camera: bool) -> UnclearError | None:
    if _CONDITION.search(tagged.words):
        return UnclearError(NO_CONDITIONS)
    question = question_about(steps[0], tagged)
    if re.search(r"\b(?:or|but|no)\b", tagged.words) and not question:
        return UnclearError(UNDECIDED)
    moves = [each for each in steps if inabilities.of_step(each, has_camera=has_camera) is not inabilities.NO_CAMERA]
    if question and len(steps) == 1:
        return question
    if question and len(moves) == 1:
        return UnclearError(f"{inabilities.NO_CAMERA.reason} {question}", question.offer, question.awaits)
    if question and question.awaits:
        rest = "".join(f" and then {tagged.spelt(each)}" for each in steps[1:])
        return UnclearError(f'For "{tagged.spelt(steps[0])}": {question}', awaits=question.awaits + rest)
    if re.search(
        r"\b(?:the|that|this|an?|it|them|there|P[0-9]+|into|through|to|towards?|a?round|past|approach)\b",
        " ".join(moves),
    ):
        return _with_an_offer(inabilities.NO_LANDMARKS, tagged)
    return None


def _with_an_offer(inability: inabilities.Inability, tagged: Tagged) -> UnclearError:
    """Driving to the one place that was named may be of use all the same."""
    error = UnclearError if inability is inabilities.NO_LANDMARKS else BeyondMeError
    places = [each for each in tagged.mentioned() if each.kind == DestinationKind.NAMED]
    if (
        len(places) != 1
        or not inability.ends_the_errand
        or _CONDITION.search(tagged.words)
        or NAMES_A_TIME.search(tagged.words)
    ):
        return error(inability.reason)
    offer = Errand([going_to(places[0].point)])
    return error(f"{inability.reason} Shall I just drive to {places[0].name}?", offer)
