"""Puts a question to a bag, through the explainer that the live robot uses."""

import math
import re
from dataclasses import replace

from musher.base.files.documents import InputError
from musher.base.messages import topics
from musher.base.messages.dialogue import MAX_UTTERANCE, Mind
from musher.base.messages.world import Site
from musher.explain.answers import NEARBY, Answer, explain
from musher.explain.clock import DAY, Clock
from musher.explain.history import POSE_PERIOD, History
from musher.explain.question import Moment, MomentKind, Question
from musher.language import grammar
from musher.language.meaning import UnclearError
from musher.language.references import DialogueContext
from musher.recording.bag.reader import BagReader

_READ = (topics.DECISIONS, topics.PERCEPTS, topics.SITE, topics.MIND, topics.GUARD_STATUS)


def addressed(text: str, names: list[str]) -> tuple[list[str], str]:
    """The robots that a question is for, and the question as each would be asked it. With no name, it is for all."""
    for name in filter(None, names):
        called = rf"\b{re.escape(name)}\b"
        if re.search(called, text, re.IGNORECASE):
            rewritings = {
                rf"{called}\s*[,:]|,\s*{called}(?=\W*$)": "",
                f"was {called}": "were you",
                f"is {called}": "are you",
            }
            for theirs, yours in (rewritings | {called: "you"}).items():
                text = re.sub(theirs, yours, text, flags=re.IGNORECASE)
            return [name], text
    return names, text


def ask(bag: BagReader, clock: Clock, text: str) -> Answer:
    """A question that names no time is about the bag's end."""
    if not (bag.has(topics.DECISIONS) and bag.has(topics.PERCEPTS)):
        raise InputError("it holds no trace of Musher's to answer from; try `musher analyze`", str(bag.folder))
    history, memory = recall(bag, math.inf)
    try:
        question = grammar.read(text, memory) if len(text) <= MAX_UTTERANCE else None
    except UnclearError as error:
        raise InputError(str(error)) from None
    if not isinstance(question, Question):
        raise InputError(
            'that is no question that I know. Try "why did you stop at 14:32?" or "where were you at 20 s?"'
        )
    if question.when and history.percepts:
        start, end = clock.find(question.when, history.percepts.time, memory.site)
        # Only so much is remembered, so the bag is read again up to then.
        if clock.began - DAY < start < history.percepts.time:
            history, memory = recall(bag, end + 2 * NEARBY)
            question = replace(question, when=Moment(MomentKind.AT, start - clock.began, end - start))
    return explain(question, history, memory, clock)


def recall(bag: BagReader, until: float) -> tuple[History, DialogueContext]:
    """What the robot knew at a time, read from its bag."""
    history, site, mind, seen_at, last = History(), Site(), Mind(), -math.inf, None
    for recorded in bag.only(_READ.__contains__):
        if recorded.topic is topics.PERCEPTS:
            last, time = recorded, recorded.stamp()
            if time > until:
                break
            if abs(time - seen_at) >= POSE_PERIOD:
                seen_at = time
                history.see(recorded.decode())
        elif recorded.topic is topics.DECISIONS:
            history.note(recorded.decode())
        elif recorded.topic is topics.SITE:
            site = recorded.decode()
        elif recorded.topic is topics.GUARD_STATUS:
            history.note_guard(recorded.decode())
        else:
            mind = recorded.decode()
            history.note_mind(mind)
    if last:
        history.see(last.decode())
    return history, DialogueContext(site, mind)
