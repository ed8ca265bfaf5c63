"""Words that stop, cancel or pause."""

import re
from collections.abc import Callable, Sequence

from musher.language.meaning import Control, Halt, Meaning
from musher.language.words import normalise

_STOP = r"stop+|halt|freeze|whoa+|woah|e ?stop|brakes?|emergency|enough|no no|(?:watch|look) out|stand still"
_CANCEL = (
    r"cancel|abort|abandon|belay|never ?mind|(?:scrap|scratch|forget|drop|ditch|kill|skip)(?: about)? (?:that|it"
    r"|this|the (?:\w+ )?(?:job|task|goal|errand|mission|command|order|trip|plan))|call (?:it|that) off"
    r"|disregard (?:that|my last)"
)
_PAUSE = (
    r"pause|suspend|hold (?:on|it|still|position|up|there|here|tight|fire|your horses|for|a)|hang (?:on|tight"
    r"|fire)|stand ?by|take (?:a (?:quick |short )?break|5|a breather)|sit tight|bear with me|on hold|(?:give me"
    r"|gimme) a (?:sec|second|minute|moment|mo|tick)"
)
_WAIT = re.compile(
    r"(?:wait|hold|1|a)(?: (?:up|there|here|right|for|a|1|sec|second|minute|moment|mo|tick|bit|while|where you are))*"
)
_STAY = re.compile(
    r"stay(?: right)?(?: there| here| put| still| where you are)?|do not move(?: an inch)?"
    r"|go no further|that is far enough|do not (?:go|move|drive)(?: there| anywhere| any (?:further|farther|more))?"
    r"|(?:quit|cease)(?: moving| driving| it| that)?|(?:kill|cut) (?:the |your )?(?:motors?"
    r"|power|engine)|shut (?:it )?(?:down|off)"
    r"|danger|careful|wait(?: wait)+"
)
_NOT_MEANT = re.compile(r"\b(?:not|never|without|no need to) (?:stop|pause|cancel|abort|halt)")


def halts(clause: str) -> Meaning | None:
    """For a clause that is nothing but a stop, a cancellation or a pause."""
    if re.fullmatch(
        rf"(?:(?:{_STOP})(?: |$))+(?:it|that|there|right there|moving|everything)?", clause
    ) or _STAY.fullmatch(clause):
        return Halt()
    return None


def mentions_halt(words: str) -> Meaning | None:
    """A stop word anywhere stops the robot, since a needless stop costs little."""
    words = _NOT_MEANT.sub("", words)
    has_stop_word = re.search(rf"\b(?:{_STOP})\b", words) is not None
    if not has_stop_word and any(map(halts, words.split(" , "))):
        return Halt()
    more = re.search(r"\b(?:go|drive|head|move|turn|return|come|reverse|forward|at|by) ", words) is not None
    if has_stop_word:
        return Halt(more)
    if re.search(rf"\b(?:{_CANCEL})\b", words):
        return Halt(more, only_this=not re.search(r"\b(?:all|everything)\b", words))
    waits = any(_WAIT.fullmatch(clause) and clause not in ("1", "a") for clause in words.split(" , "))
    return Control.PAUSE if waits or re.search(rf"\b(?:{_PAUSE})\b", words) else None


def robots_meant(text: str, partners: Sequence[str]) -> list[str]:
    """The other robots that a stop names, one by one or all together."""
    words = f" {normalise(text)} "
    if re.search(r" (?:all|both|every(?:one|body)|other|others|robots|huskies|fleet|them|him|her) ", words):
        return list(partners)
    return [name for name in partners if f" {normalise(name)} " in words]


def halt_beside(words: str, is_question: Callable[[str], bool]) -> Meaning | None:
    """A question may hold a stop word and mean none. A clause beside it, or a word tacked onto it, does mean it."""
    for clause in words.split(" , "):
        tacked_on = re.search(rf"\b(?:doing|going|happening|on) (?:{_STOP})$", clause)
        if halt := mentions_halt(clause) if tacked_on or not is_question(clause) else None:
            return halt
    return None
