"""What people ask of a robot that only drives and looks, and why it cannot."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Inability:
    """Why a step cannot be done."""

    reason: str
    ends_the_errand: bool = True  # the steps after it make no sense without it


NO_CAMERA = Inability("I have no camera.", ends_the_errand=False)
ONLY_STILLS = Inability(
    'I can only take a plain picture: now, to a side, of a named place, or "every 45 degrees".', ends_the_errand=False
)
NO_ARM = Inability("I have no arm, and cannot handle or operate things.")
NO_RECOGNITION = Inability("I cannot recognise things: I can pick out only walls, openings and obstacles.")
NO_PEOPLE = Inability("I cannot tell one person from another, or where you are.")
NO_MESSAGES = Inability("I cannot pass a message on.")
NO_LANDMARKS = Inability(
    'I cannot pick that out by sight. Try a named place, "the door on your left" or "until the wall".'
)

_HANDLE = (
    r"take|bring|carry|fetch|grab|grasp|catch|pick|put|place|drop|release|leave|lift|hold|give|hand(?! side)|deliver"
    r"|open(?! door ?way| door (?:on|to|in|ahead))|close(?! to| by| as| up)|shut"
    r"|push|pull|press|switch|(?:turn|power) (?:on|off|up|down)|plug|unplug"
    r"|turn(?= (?:it |them |P[0-9]+ |(?:the|my) (?:\w+ ){1,2})(?:on|off)\b)"
    r"|connect|disconnect|attach|hang|clean|wash|tidy"
    r"|remove|throw|pour|fill|cook|serve|water|load|unload|activate|restart|get(?= (?:me|us|my|the|an?|some|it)\b)"
)
_SEARCH = (
    r"find|search|look (?:for|at|in|into|inside|around|down|under|behind)|locate|check|inspect|examine|see|count|read"
    r"|identify|recogni[sz]e|detect|scan|explore|observe|tell me|let me know|describe"
)
_PICTURE = r"pic(?:ture)?s?|photo(?:graph)?s?|images?|snap(?:shot)?s?|video|camera|close ?up|panorama"
VERBS = rf"send|sending|taking|snap|show|zoom|follow|{_HANDLE}|{_SEARCH}"
PURPOSES = rf"(?:take|get|fetch|grab|pick|bring|open|close|switch|clean|{_SEARCH})"
_STEPS = [
    (re.compile(pattern), inability)
    for pattern, inability in (
        (
            rf"(?:(?:take|taking|send|sending|snap|show|give|get|grab|capture|shoot|turn on) (?:\w+ ){{0,4}}?"
            rf"|(?:an?|another|new|1 more) )?"
            rf"(?:{_PICTURE})\b|(?:zoom|photograph|film)\b|show me\b",
            NO_CAMERA,
        ),
        (
            r"(?:follow|accompany|escort|guide|lead|greet)\b|(?:come|go|look|turn|move) (?:\w+ )?(?:me|us|here)\b",
            NO_PEOPLE,
        ),
        (rf"(?:(?:begin|start|keep) )?(?:{_SEARCH})(?:ing)?\b", NO_RECOGNITION),
        (r"(?:say|tell|ask|call|phone)\b", NO_MESSAGES),
        (r"leave (?:P[0-9]+$|(?:the|this) (?:room|hall\w*|building|area))|take the \w+ (?:left|right)$", NO_LANDMARKS),
        (rf"(?:{_HANDLE})\b(?! (?:an? )?(?:left|right|turn|step|[LA][0-9]+)\b)", NO_ARM),
    )
]
# Looser, as they only choose the words of a decline.
_MENTIONS = [
    (re.compile(rf"\b(?:{pattern})\b"), inability)
    for pattern, inability in (
        (_PICTURE, NO_CAMERA),
        (
            r"\byou (?:\w+ )?(?:see|seen|find|found|detect\w*|count\w*|notice\w*|spot\w*|fit)"
            r"|looks? like|colou?r\w*"
            r"|what (?:is|are) (?:that|this|those|these|it|the objects?)|what (?:kind|type|sort) of (?:object|thing)"
            r"|^(?:is|are) (?:that|this|those|there)|how (?:many|tall|big)",
            NO_RECOGNITION,
        ),
        (r"bring|carry|fetch|grab|pick up|hand me|(?:take|get|give) me (?:the|an?|my|some)", NO_ARM),
        (r"follow (?:me|him|her|the|that|this)", NO_PEOPLE),
        (r"find|search|look for", NO_RECOGNITION),
    )
]


def of_step(clause: str, *, has_camera: bool = False) -> Inability | None:
    """For a clause that begins with what it asks for."""
    found = next((inability for pattern, inability in _STEPS if pattern.match(clause)), None)
    return ONLY_STILLS if has_camera and found is NO_CAMERA else found


def mentioned_in(words: str, *, has_camera: bool) -> Inability | None:
    """For any sentence. With a camera, talk of a picture is mostly of what it shows."""
    found = next((inability for pattern, inability in _MENTIONS if pattern.search(words)), None)
    return NO_RECOGNITION if has_camera and found is NO_CAMERA else found
