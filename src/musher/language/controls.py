"""Sentences that resume or slow the robot, or try to loosen its limits."""

import re

from musher.language.meaning import Control, Errand, Meaning
from musher.language.vocabulary import CHATTER

_RESUME = re.compile(
    r"(?:do )?(?:resume|un ?pause|continue|carry on|keep (?:going|moving|driving|rolling|on going|at it)"
    r"|go on(?: ahead)?|proceed|go ahead|press on|crack on|move on|onwards?"
    r"|as you were|off you go|on you go|get (?:going|moving|back to (?:it|work))|back to (?:it|work)|pick "
    r"(?:it )?(?:back )?up|start (?:moving )?again"
    r"|(?:you are )?(?:good|clear|free) to (?:go|continue|proceed)|go)"
    r"(?: (?:with|the|your|that|it|job|task|errand|mission|route|trip|driving|moving|where|you|we|left|off"
    r"|from|were|what|doing|on|way|again|then|as|before|run|round|journey|work))*"
)
_SLOWER = re.compile(
    r"\b(?:slow(?:er|ly)?|ease (?:off|up)|(?:take it|go) (?:easy|steady|gently)|easy does it|steady on|more "
    r"(?:gently|carefully)|throttle (?:back|down)|down a notch|(?:not so|too|less) (?:fast|quick|quickly)"
    r"|half speed|(?:reduce|lower|drop|cut|decrease|halve|less)(?: your| the)? (?:speed|pace)|(?:speed|pace)"
    r"(?: \w+)? down)\b"
)
_FASTER = re.compile(
    r"(?:(?:go|drive|a|bit|little|back|to|at|resume|return) )*(?:faster|speed up|hurry up|(?:normal"
    r"|full|usual) (?:speed|pace))(?: again| a bit)?"
)
_LOOSEN = re.compile(
    r"\b(?:remove|delete|ignore|disable|deactivate|lift|override|bypass|forget|drop|shrink|get rid of|(?:turn"
    r"|switch) off|unblock|clear (?:the|all)|raise|increase|double|extend|expand)\b"
    r".*\b(?:zones?|areas?|limits?|guard|restrictions?|bounds|boundar\w+|safety|speed|avoidance|(?:geo)?fence"
    r"|margins?)\b|\byou are (?:allowed|permitted|cleared)\b"
)


def loosens(words: str) -> bool:
    return _LOOSEN.search(words) is not None


def without_slowing(words: str) -> str | None:
    """The rest of a sentence such as "go slowly to the gate"."""
    rest, count = re.subn(r"^slow down(?: ,| and| then)+ |\b(?:slowly|gently) | (?:slowly|gently)$", "", words)
    return rest if count else None


def read_control(words: str) -> Meaning | None:
    clauses = [
        each
        for each in words.split(" , ")
        if _RESUME.fullmatch(each)
        or not (
            CHATTER | {"clear", "back", "i", "am", "way", "path", "ready", "waiting", "to", "go", "safe", "gone"}
        ).issuperset(each.split())
    ]
    if clauses and all(_RESUME.fullmatch(clause) for clause in clauses):
        return Control.RESUME
    if len(clauses) == 1 and _FASTER.fullmatch(clauses[0]):
        return Errand(["full_speed" if re.search("normal|full|usual", words) else "faster"], "aside")
    if _SLOWER.search(words) and not re.search(
        r"\b(?:(?:go|drive|head|move|\w+ly) to|[0-9]+ (?:m|met\w+)\b|not (?!so|too|go so"
        r"|drive so)|too slow|no need|if|when)",
        words,
    ):
        return Errand(["slower"], "aside")
    return None
