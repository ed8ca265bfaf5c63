"""Lets a model put an answer better, and throws its words away if they say anything that the evidence does not."""

import json
import re

from musher.explain.answers import Answer
from musher.language.normalising import NUMBER, normalise

MAX_EVIDENCE = 1500
INSTRUCTIONS = """You are a robot. Say the answer again in one or two plain sentences, for the person who asked. \
Keep its names and numbers, use its words, and add nothing. Reply in JSON: {"answer": "..."}"""
SCHEMA = json.dumps(
    {
        "type": "object",
        "properties": {"answer": {"type": "string"}},
        "required": ["answer"],
        "additionalProperties": False,
    }
)
# These carry no fact, so the model may add them.
_GLUE = """i me my you your it its that this there the a an am is are was were be been have has had do did
because since as so and which to of in inside at on for by with lies go going went move asked sorry
now currently why what told"""
_NEGATIONS = frozenset({"no", "not", "never", "nothing", "refused", "outside"})


def prompt_for(question: str, answer: Answer) -> str:
    """What the model is shown: the question, the evidence and the true answer."""
    parts = {"Question": question, "Evidence": answer.evidence, "Answer": answer.text}
    return "\n".join(f"{label}: {json.dumps(part)[:MAX_EVIDENCE]}" for label, part in parts.items())


def checked(reply: str, answer: Answer) -> str | None:
    """The model's wording, or None unless it says what the answer does and no more."""
    try:
        text = json.loads(reply)["answer"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if not isinstance(text, str) or not 0 < len(text) <= 2 * len(answer.text):
        return None
    said = normalise(text).split()
    template = normalise(answer.text).split()
    is_faithful = (
        _adds_nothing(said, answer)
        and _keeps_the_core(said, answer)
        and _keeps_numbers_in_order(said, template)
        and _keeps_the_sense(said, template)
    )
    return text if is_faithful else None


def _adds_nothing(said: list[str], answer: Answer) -> bool:
    allowed = [*normalise(answer.text).split(), *normalise(" ".join(answer.evidence)).split(), *_GLUE.split()]
    stems = {_stem(word) for word in allowed}
    return all(_stem(word) in stems or word == "not" for word in said)


def _keeps_the_core(said: list[str], answer: Answer) -> bool:
    """The template's first sentence is the answer itself, and the rest its grounds."""
    first = re.split(r"(?<=\D)\. ", answer.text)[0]
    core = {_stem(word) for word in normalise(first).split() if word not in _GLUE.split()}
    optional = {_stem(word) for word in ("refused", "goal", "area")}
    return core - optional <= {_stem(word) for word in said}


def _keeps_numbers_in_order(said: list[str], template: list[str]) -> bool:
    remaining = iter(word for word in template if re.fullmatch(NUMBER, word))  # each `in` uses it up to the match
    return all(word in remaining for word in said if re.fullmatch(NUMBER, word))


def _keeps_the_sense(said: list[str], template: list[str]) -> bool:
    if _NEGATIONS.isdisjoint(said) != _NEGATIONS.isdisjoint(template):
        return False
    allowed = template.count("not")
    if "refused" in template and "refused" not in said:  # "I did not go" may stand for it
        allowed += 1
    return said.count("not") <= allowed


def _stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})(?:ing|ed|es|s|e)$", "", word)
