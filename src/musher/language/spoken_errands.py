"""Reads a command as people speak it, and does the part of it that the robot can."""

import re
from dataclasses import replace

from musher.base.messages.dialogue import QueueOrder
from musher.language import inabilities, stop_phrases
from musher.language.control_phrases import split_slowing
from musher.language.danger_words import names_danger
from musher.language.disfluencies import UNIT, fluent, mark_pauses
from musher.language.entity_tagging import Tagged, tag
from musher.language.meaning import BEARINGS, MAX_STEPS, Errand, UnclearError
from musher.language.missing_parts import WHICH_OPENING, question_about
from musher.language.move_phrases import HANDLING, read_moves
from musher.language.normalising import normalise
from musher.language.picture_phrases import TAKE_PICTURE, read_pictures
from musher.language.references import DialogueContext
from musher.language.sight_phrases import without_you_can
from musher.language.spoken_clauses import Clause, clauses_of
from musher.language.spoken_forms import GOES, TURNS, in_plain_form, with_its_direction
from musher.language.vocabulary import CHATTER, NAMES_A_TIME, POLITENESS

_RELATIVE = ("move(", "shift(", "turn(", TAKE_PICTURE, "picture_sweep(")
_AGAIN = re.compile(
    r"(?:(?:do|repeat)(?: that| it| the same(?: thing)?| the last (?:1|command|move|step))? ?|(?:the )?same )?"
    r"(?:again|once more|1 more time)|repeat(?: that| it| the last (?:1|command|move|step))?"
)
_AFTER_A_STEP = rf"(?P<step>\b(?:{UNIT}|left|right|around|forward|back|{'|'.join(BEARINGS)}))"
_STOPPING = r" (?:stop|halt)(?: there)?(?= ,| and | then | (?:send|take|turn|move|go|face|rotate|pivot)\b|$)"
# In a step that is left undone, these may still bear on the steps before it.
_QUALIFIES = re.compile(
    r"\b(?:not|no|never|unless|when(?:ever)?|once|while|before|after|first|instead|but|or|without|avoid\w*|only|later"
    r"|tomorrow|tonight|slow\w*|if|whether|on (?:the|your) way|as you go|with you|along)\b"
)
_ORDERS_THE_STEPS = re.compile(
    r"\b(?:instead|twice|thrice|times)\b|\bfirst(?: ,| and| then|$)|\b(?:last(?= ,| and| then)|^finally|^lastly)\b"
)
_FINDING_OUT = re.compile(r"\b(check|see|tell me|know|find out|look) (?:if|whether)\b")


def as_said(text: str, context: DialogueContext) -> Tagged:
    """Any text, tagged, with no politeness or hesitation."""
    words = " ".join(POLITENESS.sub("", without_you_can(normalise(text, commas=True))).split()).strip(" ,")
    return tag(fluent(mark_pauses(words, context)), context)


def with_stops_as_steps(words: str, *, may_be_bare: bool) -> str:
    """Drops each "stop" that only marks the end of a step. With no "and" before it, it may be meant for now."""
    words = re.sub(rf"(?:(?: ,)? (?:and|then))+{_STOPPING}", " ,", words)
    if may_be_bare:
        words = re.sub(rf"{_AFTER_A_STEP}(?: ,)?{_STOPPING}", r"\g<step> ,", words)
    return words.removesuffix(" ,")


def read_spoken(words: str, context: DialogueContext) -> Errand | None:
    """Takes words with their pauses marked. Raises UnclearError for steps that may be one step said twice."""
    words = fluent(words)
    if _AGAIN.fullmatch(words):
        moves = [each for each in context.just_asked if each != "slowly"]
        is_repeatable = moves and all(each.startswith(_RELATIVE) for each in moves)
        return Errand(context.just_asked) if is_repeatable else None
    pace, words = split_slowing(words) or ("", words)
    tagged = tag(words, context)
    clauses = clauses_of(tagged)
    if not clauses or stop_phrases.mentions_halt(" , ".join(each.words for each in clauses)):
        return None
    if len(clauses) > 1 and _ORDERS_THE_STEPS.search(tagged.words):
        return None
    errand = _read_steps(clauses, tagged, context)
    return replace(errand, goals=[pace, *errand.goals]) if errand and pace else errand


def _read_steps(clauses: list[Clause], tagged: Tagged, context: DialogueContext) -> Errand | None:
    goals: list[str] = []
    undone: list[str] = []
    awaits = ""
    for index, clause in enumerate(clauses):
        last = next((each for each in reversed([*context.last_goals, *goals]) if each != TAKE_PICTURE), "")
        may_lack_a_verb = "then" in clause.joined_by or (len(clauses) == 1 and not context.is_at_work)
        words = with_its_direction(in_plain_form(clause.words), last, may_lack_a_verb=may_lack_a_verb)
        if goals and not clause.joined_by and re.fullmatch(r"(?:to )?P[0-9]+", words):
            return None
        if context.has_camera:
            in_sentence = goals[-1] if goals else ""
            shots = read_pictures(clause.words, tagged, in_sentence, goes_with_last="then" not in clause.joined_by)
            if shots:
                goals = [*(goals[:-1] if shots.replaces_last else goals), *shots.goals]
                undone += filter(None, [shots.undone])
                continue
        found = None if HANDLING.search(words) else _goals_of(words, tagged, context, is_alone=len(clauses) == 1)
        if found:
            if goals and not clause.joined_by and not undone and _is_alike(goals[-1], found[0]):
                if len(clauses) > 2:
                    return None
                question = f'Do you mean only "{tagged.spelt(words)}"? For both, say "and then".'
                raise UnclearError(question, Errand(found))
            goals += found
            awaits = awaited_after(found[-1])
        elif not (CHATTER.issuperset(words.split()) and not goals):
            rest = clauses[index:]
            inability = inabilities.of_step(words, has_camera=context.has_camera)
            if inability and not inability.ends_the_errand:
                rest = [clause]
            lack = _left_undone(rest, words, goals, tagged, context)
            if lack is None:
                return None
            undone.append(str(lack))
            awaits = lack.awaits or awaits
            if not inability or inability.ends_the_errand:
                break
    if len(goals) > MAX_STEPS:
        raise UnclearError(f"That is more than my limit of {MAX_STEPS} steps.")
    return Errand(goals, QueueOrder.REPLACE, " ".join(dict.fromkeys(undone)), awaits) if goals else None


def awaited_after(last_goal: str) -> str:
    """The command that the answer completes, should the agent ask which opening is meant, or how far to go."""
    if last_goal == "drive_up_to(anything)":
        return "go forward {}"
    match = re.fullmatch(r"(pass|approach)_opening\((\w+),any\)", last_goal)
    if not match:
        return ""
    side = {"any": "", "behind": "behind you"}.get(match[2], match[2])
    return f"go {'through' if match[1] == 'pass' else 'to'} the door {WHICH_OPENING} {side}"


def _goals_of(words: str, tagged: Tagged, context: DialogueContext, *, is_alone: bool) -> list[str] | None:
    try:
        return read_moves(replace(tagged, words=words), context.here)
    except UnclearError:
        if is_alone:
            raise
        return None  # its "yes" would confirm this one step alone


def _is_alike(first: str, second: str) -> bool:
    """Two turns, two trips, or two moves along one line, with no "and" between them."""
    patterns = (r"turn\(.*", r"face\(.*", r"move\(.*,0\)", r"move\(0,.*", r"goto\(.*")
    return any(re.fullmatch(each, first) and re.fullmatch(each, second) for each in patterns)


def _left_undone(
    rest: list[Clause], first: str, goals: list[str], tagged: Tagged, context: DialogueContext
) -> UnclearError | None:
    """What to say of steps that cannot be done. None if the steps before them may not make sense alone."""
    words = " ".join(f"{each.joined_by} {each.words}".strip() for each in rest).removeprefix(rest[0].joined_by).strip()
    is_qualified = _QUALIFIES.search(_FINDING_OUT.sub("", words)) or NAMES_A_TIME.search(words)
    # In "turn left take a picture 3 degrees", the angle may be the turn's.
    has_a_stray_angle = re.search(r"(?<!every )(?<!each )\bA[0-9]", first) and inabilities.of_step(first)
    if is_qualified or has_a_stray_angle or (context.is_at_work and names_danger(words)):
        return None
    left = f'Not done: "{tagged.spelt(words)}".'
    if inability := inabilities.of_step(first, has_camera=context.has_camera):
        return UnclearError(f"{left} {inability.reason}")
    # "Go to the shed and go round the crate" says how to get there. After a turn, or a "then", it is a step of its own.
    follows_a_turn = bool(goals) and goals[-1].startswith(("turn(", "face("))
    is_a_move = re.match(rf"(?:{GOES}|enter|approach|exit|follow)\b", first)
    if not ((is_a_move and follows_a_turn) or ("then" in rest[0].joined_by and (is_a_move or re.match(TURNS, first)))):
        return None
    question = question_about(first, tagged)
    if question and question.awaits and not question.offer and len(rest) == 1:
        return UnclearError(f"{left} {question}", awaits=question.awaits)
    if unknown := re.fullmatch(rf"{GOES} to (?:the )?([a-z]+(?: [a-z]+)?)", first):
        return UnclearError(f'{left} I know no place called "{unknown[1]}".')
    return UnclearError(f"{left} {inabilities.NO_LANDMARKS.reason}")
