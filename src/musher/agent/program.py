"""Loads an agent's program through the documents, so that a bag holds it and all that it includes."""

import re

from musher import bdi
from musher.base.files.documents import Documents, InputError
from musher.base.messages.trace import Entry

_OFFERED = re.compile(r"[a-z]\w*(?:\([A-Z]\w*(?:,[A-Z]\w*)*\))?")


def load_program(name: str, documents: Documents) -> bdi.Program:
    """Parses an .asl file and its includes. Raises InputError, with the place, for a fault in any."""

    def include(reference: str, including: str) -> tuple[str, str]:
        try:
            path = documents.locate(reference, "agents", beside=including)
        except InputError as error:
            raise LookupError(error.cause) from None
        return documents.read(path), path

    try:
        return bdi.parse(documents.read(name), name, include=include)
    except bdi.AgentSpeakError as error:
        raise InputError(error.cause, error.file, error.line, error.column, error.source_line) from None


def read_goal(text: str) -> bdi.Struct:
    """A goal as a script or an action client gives it, with or without its `!`."""
    try:
        term = bdi.parse_term(text.strip().removeprefix("!").removesuffix("."))
    except bdi.AgentSpeakError as error:
        raise InputError(f"'{text[:80]}' is not a goal: {error.cause}") from None
    if not isinstance(term, bdi.Struct) or not term.name[:1].isalpha():
        raise InputError(f"'{text[:80]}' is not a goal such as goto(3, 4)")
    try:
        bdi.require_finite(term)
    except bdi.Failure as error:
        raise InputError(f"the goal '{text[:80]}' cannot be worked out: {error.message[:200]}") from None
    return term


def cite(plan: bdi.PlanUse) -> dict[str, str]:
    """Where a plan stands. Without the folder, so that a record reads the same on every machine."""
    return {"label": plan.label, "file": plan.file.rpartition("/")[2], "line": str(plan.line)}


def offers_of(program: bdi.Program) -> list[Entry]:
    """The goals whose plans have a `description` or `say` in their label, with each such phrase; and declared goals."""
    offers = []
    for label, trigger, *_ in (plan.args for plan in program.plans):
        phrases = [
            each.values[0]
            for each in getattr(label, "annotations", ())
            if getattr(each, "name", "") in ("description", "say") and each.args
        ]
        head = _OFFERED.fullmatch(bdi.show(trigger).removeprefix("+!"))
        if head:
            offers += [Entry(head[0], phrase) for phrase in phrases if isinstance(phrase, str)]
    for belief in program.beliefs:
        if belief.name != "goal" or len(belief.args) != 2:
            continue
        goal, phrase = belief.args
        if isinstance(phrase, str) and _OFFERED.fullmatch(bdi.show(goal)):
            offers.append(Entry(bdi.show(goal), phrase))
    return offers
