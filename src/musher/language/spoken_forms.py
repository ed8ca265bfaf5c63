"""Rewrites the many ways of saying one step into the few that `move_clauses` reads. All takes tagged words."""

import re

from musher.language.meaning import BEARINGS

_POINT = rf"(?:{'|'.join(sorted(BEARINGS, key=len, reverse=True))})"
_SIDE = r"(?:left|right)"
_TO_THE = r"(?:(?:to|towards?|on) )?(?:the |your )?"
GOES = (
    r"(?:go|move|drive|proceed|travel|continue|walk|roll|head|advance|creep|come|get|run|navigate|carry on"
    r"|keep (?:going|moving|driving|walking)|start (?:going|moving|driving))"
)
TURNS = r"(?:turn|rotate|pivot|spin|swivel)"
_ROUGHLY = r"(?:(?:for|by|about|around|roughly|approximately|another|a further|an extra|an additional|just) )*"
_NEAR = r"near(?: to)?|(?:up )?close to|closer to|next to|beside|in front of|inside(?: of)?|over by|up to|in to"
_REWRITINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"^(?:keep|continue) (?:going|moving|driving|walking)\b|^carry on\b", "continue"),
        (r"^start (?:going|moving|driving|walking)\b", "go"),
        (r"^(?:wanna |want to )?turned\b|^wanna turn", "turn"),
        (r"^(?:keep|start|continue) (?:turning|rotating)\b", "turn"),
        (r"\b(?:a |an )?(?:additional|extra) (?=[LA][0-9])", "another "),
        (r"\b(?:ahead|in front) of you$", "ahead"),
        (r"\bturn directly (?=a?round)", "turn "),
        (r"\bturn(?:ed)? back (?=around|round)", "turn "),
        (r"\b(?:at|with|by) an angle of\b", "by"),
        (r"\b(?:at |by )?(?:an? )?(A[0-9]+) angle\b", r"\1"),
        (r"^(?:do|make) an? (A[0-9]+)", r"turn \1"),
        (rf"^(?:{GOES}|look|face)\b(?=[^LP]*A[0-9][^LP]*$)", "turn"),
        (rf"^(?:{TURNS} (?:and |to )?)?(?:look|face) {_TO_THE}({_SIDE})$", r"turn \1"),
        (r"^(?:look|face) (?:behind(?: you)?|back)$", "turn around"),
        (rf"^({TURNS}\b.*) on (?=(?:the|your) {_SIDE}$)", r"\1 to "),
        (
            rf"^{TURNS} {_TO_THE}{_SIDE} (?:due|to face|facing|until you (?:face|are facing)) (?:due )?({_POINT})$",
            r"face \1",
        ),
        (r"^(?:straighten|adjust|change|orient|position)(?: (?:your|the))?(?: \w+)? to (?=face\b)", ""),
        (rf"^({GOES} )?(?:forward )?(L[0-9]+) (?:going|heading|facing) ({_POINT})$", r"go \2 \3"),
        (  # the way and the distance say it all, and the doorway only says why
            rf"^({GOES} (?:forward {_ROUGHLY}L[0-9]+|{_ROUGHLY}L[0-9]+ forward))"
            r" (?:through|towards?) the door(?:way)?$",
            r"\1",
        ),
        (r"^(?:enter|go in|get in)(?: to| into| in)? (?=P[0-9]+$)", "go to "),
        (rf"^{GOES}(?: (?:forward|up|over|back|and stand|and stay))? (?:{_NEAR}) (?=P[0-9]+$)", "go to "),
        (rf"^{GOES} as (?:close|near) to (P[0-9]+) as possible$", r"go to \1"),
        (rf"^{GOES} as (?:close|near) as possible to (?=P[0-9]+$)", "go to "),
        (rf"^{GOES}(?: (?:forward|straight|ahead))* (?:until|till) you (?:reach|get to|are at) (?=P[0-9]+$)", "go to "),
        (r"^(?:approach|reach|go) (?:to |towards? )?(?=P[0-9]+$)", "go to "),
        (rf"^({GOES}) (as far as possible) ({_TO_THE}(?:{_SIDE}|{_POINT})|forward|ahead)$", r"\1 \3 \2"),
    )
]
_BARE_DISTANCE = re.compile(
    rf"(?:(?P<verb>{GOES})(?: on| up| along| further| farther)? )?"
    rf"{_ROUGHLY}(?P<length>L[0-9]+)(?: more| further| farther| again)?"
)
_BARE_ANGLE = re.compile(rf"(?:{TURNS} )?{_ROUGHLY}(?P<angle>A[0-9]+)(?: more| further| farther| again)?")
_SAME_WAY = re.compile(r"\b(?:another|more|further|farther|again|continue)\b")


def in_plain_form(clause: str) -> str:
    """A clause that no pattern fits is unchanged."""
    for pattern, plain in _REWRITINGS:
        clause = pattern.sub(plain, clause)
    return clause


def with_its_direction(clause: str, last_goal: str, *, may_lack_a_verb: bool) -> str:
    """A bare distance is forward, and "another" goes on as the last step went. Otherwise the clause is unchanged."""
    goes_on = _SAME_WAY.search(clause) is not None
    if distance := _BARE_DISTANCE.fullmatch(clause):
        was_reversing = last_goal.startswith("move(-")
        if goes_on:
            return f"{'back' if was_reversing else 'forward'} {distance['length']}"
        if distance["verb"] or (may_lack_a_verb and not was_reversing):
            return f"forward {distance['length']}"
    angle = _BARE_ANGLE.fullmatch(clause)
    if angle and goes_on and last_goal.startswith("turn("):
        return f"turn {'right' if last_goal.startswith('turn(-') else 'left'} {angle['angle']}"
    return clause
