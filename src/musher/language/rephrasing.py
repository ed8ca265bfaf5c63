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
    parts = {"Question": question, "Evidence": answer.evidence, "Answer": answer.text}
    return "\n".join(f"{label}: {json.dumps(part)[:MAX_EVIDENCE]}" for label, part in parts.items())


def checked(reply: str, answer: Answer) -> str | None:
    try:
        text = json.loads(reply)["answer"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if not isinstance(text, str) or not 0 < len(text) <= 2 * len(answer.text):
        return None
    said, template = normalise(text).split(), normalise(answer.text).split()
    known = {_stem(word) for word in (*template, *normalise(" ".join(answer.evidence)).split(), *_GLUE.split())}
    numbers = iter(word for word in template if re.fullmatch(NUMBER, word))
    in_order = all(word in numbers for word in said if re.fullmatch(NUMBER, word))
    # The template's first sentence is the answer itself, and the rest its grounds.
    core = {
        _stem(word) for word in normalise(re.split(r"(?<=\D)\. ", answer.text)[0]).split() if word not in _GLUE.split()
    }
    kept = core - {_stem(word) for word in ("refused", "goal", "area")} <= set(map(_stem, said))
    same_sense = bool(_NEGATIONS & set(said)) == bool(_NEGATIONS & set(template)) and said.count(
        "not"
    ) <= template.count("not") + ("refused" in template and "refused" not in said)
    return (
        text
        if in_order and kept and same_sense and all(_stem(word) in known or word == "not" for word in said)
        else None
    )


def _stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})(?:ing|ed|es|s|e)$", "", word)
