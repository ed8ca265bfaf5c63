"""Tells what a question asks. An answer moves nothing, so the order of the words does not matter."""

import re

from musher.explain.question import REASONS_ASKED, Asks, Moment, MomentKind
from musher.language.normalising import NUMBER
from musher.language.vocabulary import OF_STATE

_OPENS = re.compile(
    r"(?:^|, )(?:why|what|where|which|when d(?:id|oes)|when is|how(?! about)|who|are|is|was|were|did|do you|does"
    r"|have you(?! at| back)|has|am i|any|anything (?!within|inside)|can i"
    r"|tell me|show me|give me your|explain|list|report(?! to| back to)|remind me|describe|(?:current )?"
    r"(?:status|position|location|heading|battery)\b(?! P| yourself| is)"
    r"|sitrep|help$|whereabouts|state (?:the|your)|say your|confirm you|eta|distance|got|would "
    r"(?:it(?! be too much)|that|going|P)|suppose|supposing|hypothetically|if i)\b(?! about P)"
)
_WHAT_IF = re.compile(
    r"\b(?:what (?:would|will) (?:happen|you do|you say)|what (?:happens )?if|if i (?:sent|send|asked|told"
    r"|said|were)|be able to|can you (?:reach|make it)|suppose|supposing|hypothetically"
    r"|(?:ok|okay|safe|possible|allowed) "
    r"(?:for you )?to(?! (?:your|the) (?:left|right))|reachable|get to P[0-9]+ from here"
    r"|would you (?:refuse|accept|make it))\b"
)
_HALTED = (
    r"stop\w*|brak\w+|halt\w*|wait\w*|stuck|standing|paus\w+|sitting|slow\w*|hold\w*|held|block\w*"
    r"|delay\w*|not moving|not you moving"
)
# The first pattern that is found in the tagged words wins.
_KINDS = (
    (Asks.TIME, r"^what (?:time|day|date) is it|^what is the (?:time|date)$"),
    (Asks.CHARGING, r"\b(?:are|why)\b.*\b(?:re)?charging\b|\bwhy\b.*\b(?:re)?charge$"),
    (Asks.SCHEDULES, r"\b(?:schedul\w+|timetable|miss(?:ed)? (?:the|a|your|any)\w*|next (?:patrol|round))\b"),
    (
        Asks.ZONES,
        r"^(?!why).*\b(?:slow (?:zones?|areas?)|speed limits?|which way does|is P[0-9]+ (?:open|closed)|1 way|rules"
        r"|opening hours|when does .* (?:open|close))\b",
    ),
    (
        Asks.WHY_SWERVE,
        r"\b(?:why|how come|what made|reason)\b.*\b(?:swerv\w+|veer\w*|dodg\w+|(?:pull|mov)\w* (?:over|aside))\b",
    ),
    (Asks.WHY_LEAVE, r"\bwhy (?:did you leave|have you left|are you leaving)(?! the (?:route|path|line))\b"),
    (Asks.WHY_SLOW, r"\b(?:why did|how come|what made)\b.*\b(?:slow(?:ed)?|braked?)\b"),
    (
        Asks.WHY_STOP_ON_THE_WAY,
        rf"(?=.*\b(?:{_HALTED}|trouble|problems?)\b).*\b(?:(?:on|along) (?:the|your) way"
        r"|en route|earlier|back there|last trip)\b",
    ),
    (
        Asks.WHY_DETOUR,
        r"\b(?:why|how come|what made|reason)\b.*\b(?:straight|direct\w*|a?round|detour|route|path"
        r"|(?:that|this|long) way|curve\w*)\b|\bdetour\b",
    ),
    (
        Asks.WHY_STOP,
        r"\b(?:why|how come|what|are you|is (?:something|anything)|reason|anything|^you)\b.*\b"
        rf"(?:{_HALTED}|in (?:the|your) (?:way|path))\b",
    ),
    (
        Asks.WHY_NOT_MOVE,
        r"\b(?:why|how come)\b.*\bnot\b|\b(?:refus\w+|reject\w*|fail\w*|give up|gave up"
        r"|turn\w* (?:that |it )?down|wrong with)\b",
    ),
    (Asks.WHY, r"\b(?:why|how come|happened|wrong|problem|matter|issue|reason|explain(?: that| yourself)?$)\b"),
    (Asks.BATTERY, r"\b(?:battery|charge|charged|juice|power)\b"),
    (Asks.SPEED, r"\b(?:how fast|speed|velocity)\b"),
    (
        Asks.ZONES,
        r"\b(?:forbidden|off limits|no go|zones?|keep ?outs?|restrict\w+|not allowed|avoid\w*|bounds"
        r"|boundar\w+|limits|not (?:you )?go|stay\w* out|keep\w* out)\b",
    ),
    (Asks.WAYPOINTS, r"\b(?:way ?points|been|visited|stops|so far)\b"),
    (Asks.DISTANCE, r"\bP[0-9]+\b"),
    (Asks.PLACES, r"\b(?:places|locations|spots|destinations|names|where can|nearest|closest)\b"),
    (
        Asks.DOING,
        r"\b(?:doing|up to|status|sitrep|goal|task|job|errand|plan\w*|intend\w*|intentions?|going|headed"
        r"|are you heading|off to|working|next|busy|moving|done|finished|yet|eta|much (?:further|farther"
        r"|longer)|how far(?! can)|how long|progress|happening|destination|last command|last thing|arrived"
        r"|(?<!your )(?<!the )left"
        r"|remaining|all right|ok)\b",
    ),
    (
        Asks.WHERE,
        r"\b(?:where (?:\w+ )?(?:are|you|were|am|is it|have)|position|location|coordinates|coords|pose|facing"
        r"|heading|pointing|direction|orientation|whereabouts|which way|your 20|x and y)\b",
    ),
    (Asks.BELIEFS, r"\b(?:believe|beliefs?|do you know$)"),
    (Asks.HELP, r"\bhelp\b|\bwhat (?:can|commands)\b"),
)
_OF_DISTANCE = re.compile(
    r"\b(?:where|far|distance|close|near|how (?:long|many|much)|which|are you|coord\w+|eta|locat)"
)
_MOMENTS = re.compile(
    rf"\b(?:(?:at|around|about) (?P<hour>[0-9]{{1,2}}) : (?P<minute>[0-5][0-9])"
    r"(?: : (?P<second>[0-5][0-9]))?(?: (?P<half>am|pm))?"
    rf"|(?P<amount>{NUMBER}|an?) (?P<unit>s|secs?|seconds?|mins?|minutes?"
    r"|hours?) (?P<sense>ago|in(?:to the (?:bag|run))?)"
    rf"|(?:at|around|after) (?:t |time |second )?(?P<at>{NUMBER})(?: (?P<at_unit>s|secs?|seconds?|mins?"
    r"|minutes?)(?: in(?:to the (?:bag|run))?)?|$(?<!, )))\b"
)


def is_question(words: str, marked: bool) -> bool:
    """`marked` is whether it ended in a question mark without being a polite request."""
    return marked or _OPENS.search(words) is not None


def is_what_if(words: str) -> bool:
    """Whether the words ask about a goal without giving it."""
    return _WHAT_IF.search(words) is not None and not words.startswith("why")


def kind_of(tagged_words: str) -> Asks | None:
    """What a question asks, by its key words. One about the robot's state may hold no word that is about else."""
    asks = next((asks for asks, pattern in _KINDS if re.search(pattern, tagged_words)), None)
    if asks is None or asks in REASONS_ASKED or asks in (Asks.ZONES, Asks.SCHEDULES):
        return asks
    rest = re.sub(r"\b[PLA][0-9]+\b", "", tagged_words)
    others = [word for word in re.findall("[a-z]+", rest) if word not in OF_STATE and not _is_a_key_word(word)]
    if others or (asks is Asks.DISTANCE and not _OF_DISTANCE.search(tagged_words)):
        return None
    return asks


def _is_a_key_word(word: str) -> bool:
    return any(re.search(pattern, word) for _, pattern in _KINDS)


def take_moment(words: str) -> tuple[str, Moment | None]:
    """The words without the earlier moment that they name, and that moment."""
    match = _MOMENTS.search(words)
    if not match:
        return words, None
    rest = " ".join(f"{words[: match.start()]} {words[match.end() :]}".split())
    if match["hour"]:
        return rest, _time_of_day(match)
    amount = match["amount"] or match["at"]
    count = 1.0 if amount.isalpha() else float(amount)  # "a minute ago"
    unit = match["unit"] or match["at_unit"] or "s"
    seconds = count * {"s": 1, "m": 60, "h": 3600}[unit[0]]
    if match["sense"] == "ago":
        return rest, Moment(MomentKind.AGO, seconds)
    return rest, Moment(MomentKind.AT, seconds)


def _time_of_day(match: re.Match[str]) -> Moment:
    hour = int(match["hour"])
    if match["half"]:
        hour %= 12
    if match["half"] == "pm":
        hour += 12
    seconds = 3600 * hour + 60 * int(match["minute"])
    if match["second"]:
        return Moment(MomentKind.CLOCK, seconds + int(match["second"]), span=1.0)
    return Moment(MomentKind.CLOCK, seconds, span=60.0)
