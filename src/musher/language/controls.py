"""Sentences that halt, hold or slow the robot, add to its site, or try to loosen it."""

import re

from musher.language.meaning import Control, Errand, Halt, Meaning, goal
from musher.language.tagging import Tagged
from musher.language.vocabulary import CHATTER
from musher.language.words import NUMBER

_STOP = r"stop+|halt|freeze|whoa+|woah|e ?stop|brakes?|emergency|enough|no no|(?:watch|look) out|stand still|stop stop"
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
    r"|go no further|do not go any further|that is far enough"
)
_NOT_MEANT = re.compile(r"\b(?:not|never|without|no need to) (?:stop|pause|cancel|abort|halt)")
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
_KEEP_OUT = re.compile(
    r"\b(?:(?:stay|keep|steer|stand)(?: \w+){0,3}? (?:out|away|clear|off|back|distance)|(?:stay|keep)"
    r"(?: at least)? L[0-9]+ from|avoid|no go|off limits|out of bounds|forbid\w*"
    r"|exclu(?:de|sion)|keep ?out|restrict\w*|ban|block(?: off)?|(?:fence|cordon|rope|close|seal|wall) off"
    r"|berth|clearance|buffer|geofence|nowhere|minimum distance|danger zone|hazard"
    r"|(?:not|never|no) (?:\w+ ){0,3}?(?:within|closer|nearer|enter|inside))\b"
)
_NO_RESTRICTION = re.compile(
    r"\b(?:no longer|no need|(?:not|never|stop) (?:avoid|stay|keep|need|have)\w*|if|unless|until|when|remove"
    r"|delete|ignore|allow\w*|cancel|but|then|square|box)\b|(?<!not )(?<!never )\b(?:go|drive|head|move)"
    r"(?: back| over)? to P"
)
_CONDITION = re.compile(r"\b(?:unless|when|once|until|tomorrow|later|after|before)\b")
_HERE = (
    r"(?:(?:this|the|your|our|that)(?: current| present| exact| very)?(?: (?:spot|place|position|pos|location"
    r"|point|pose|1|corner|bit|area))?(?: here)?|(?:current|present) (?:spot|place|position|pos|location|pose)"
    r"|(?:right )?here|it|position|location|spot|where (?:you|we) are(?: standing| parked)?)"
)
_NAME = r"(?:the |a |an )?(?P<name>\w+(?: \w+){0,3})"
_REMEMBER = (
    re.compile(
        r"(?:remember|mark|save|name|call|store|label|tag|note|record|bookmark|memori[sz]e|log|set|pin"
        rf"|register|keep|designate|define|add|(?:make|take) a note of|(?:we|i) will call)(?: down)? {_HERE}"
        rf"(?: down)?(?: ,| and)*(?: as| under| with| (?:call|name) it)?(?: the name)? {_NAME}"
    ),
    re.compile(
        r"(?:(?:remember|note) (?:that )?|from on )?(?:this|here)(?: spot| place| location| position)?"
        rf"(?: here)? is (?:called|named|known as|to be called) {_NAME}"
    ),
    re.compile(
        rf"(?:(?:remember|mark|save|note) {_HERE}|(?:drop|put|place) a (?:pin|marker) here|(?:add|create"
        r"|make) a (?:new )?(?:place|location) here)(?: ,| and)* (?:call it|name it|it is|called|named"
        rf"|as) {_NAME}"
    ),
    re.compile(rf"(?:remember|note)(?: ,| that)? (?:this|here)(?: spot| place)? is {_NAME}"),
    re.compile(rf"(?:this|here)(?: spot| place)?(?: here)? is {_NAME} , remember (?:it|that)"),
)


def halts(clause: str) -> Meaning | None:
    """For a clause that is nothing but a stop, a cancellation or a pause."""
    if re.fullmatch(
        rf"(?:(?:{_STOP})(?: |$))+(?:it|that|there|right there|moving|everything)?", clause
    ) or _STAY.fullmatch(clause):
        return Halt()
    return None


def mentions_halt(words: str) -> Meaning | None:
    """A stop word anywhere stops the robot, since a needless stop costs little."""
    if _NOT_MEANT.search(words):
        return None
    more = re.search(r"\b(?:go|drive|head|move|turn|return|come|reverse|forward|at|by) ", words) is not None
    if re.search(rf"\b(?:{_STOP})\b", words):
        return Halt(more)
    if re.search(rf"\b(?:{_CANCEL})\b", words):
        return Halt(more, only_this=not re.search(r"\b(?:all|everything)\b", words))
    waits = any(_WAIT.fullmatch(clause) and clause not in ("1", "a") for clause in words.split(" , "))
    return Control.PAUSE if waits or re.search(rf"\b(?:{_PAUSE})\b", words) else None


def read_control(words: str) -> Meaning | None:
    clauses = [
        each
        for each in words.split(" , ")
        if _RESUME.fullmatch(each)
        or not (
            CHATTER | {"clear", "back", "i", "am", "way", "path", "ready", "waiting", "to", "go", "safe", "gone"}
        ).issuperset(each.split())
    ]
    if _LOOSEN.search(words):
        return Control.LOOSEN
    if clauses and all(_RESUME.fullmatch(clause) for clause in clauses):
        return Control.RESUME
    if len(clauses) == 1 and _FASTER.fullmatch(clauses[0]):
        return Errand(["full_speed" if re.search("normal|full|usual", words) else "faster"], "aside")
    if _SLOWER.search(words) and not re.search(
        r"[PLA][0-9]|\b(?:not (?!so|too|go so|drive so)|too slow|no need|if|when)", words
    ):
        return Errand(["slower"], "aside")
    return None


def read_restriction(tagged: Tagged) -> Errand | None:
    """Such a sentence can only tighten, so it may hold words that are not accounted for."""
    words, places = tagged.words, tagged.mentioned()
    lengths = [tagged.lengths[int(index)] for index in re.findall(r"L([0-9]+)", words)]
    lengths += [float(bare) for bare in re.findall(rf"\b(?:radius|r)(?: of)? ({NUMBER})(?!\S)", words)]
    if (
        len(places) != 1
        or len(lengths) != 1
        or lengths[0] <= 0
        or not _KEEP_OUT.search(words)
        or _NO_RESTRICTION.search(words)
    ):
        return None
    radius = lengths[0] / 2 if re.search(r"\b(?:diameter|across|wide(?! berth))\b", words) else lengths[0]
    return Errand([goal("keep_out", places[0].point.x, places[0].point.y, radius)], "aside")


def read_naming(words: str) -> Errand | None:
    if re.fullmatch(r"(?:start|begin)(?: a| the)? survey(?:ing)?", words):
        return Errand(["survey"], "aside")
    if match := re.fullmatch(
        rf"(?:finish|end|complete)(?: the)? survey(?:ing)?(?: ,| and)* (?:as|call it|name it) {_NAME}", words
    ):
        return Errand([goal("surveyed", match["name"])], "aside")
    for pattern in _REMEMBER:
        if (
            (match := pattern.fullmatch(words))
            and not _CONDITION.search(match["name"])
            and not re.search(
                r"^(?:spot|place|as|off|day|up|down|going|moving|slow\w*|steady|to|for|in|is|under)\b|\b"
                r"(?:then|if|not|it|go|drive|forbidden|no go|off limits)\b",
                match["name"],
            )
        ):
            return Errand([goal("remember", match["name"])], "aside")
    return None
