"""Commands that an agent's own program declares, by describing a plan: `@water[description("water Place")]`."""

import re

from musher.base.goal_text import goal
from musher.base.messages.trace import Entry
from musher.language.normalising import NUMBER, normalise
from musher.language.references import DialogueContext
from musher.language.tagging import Tagged, tag


def signature(offer: Entry) -> tuple[str, list[str]]:
    name, _, arguments = offer.key.removesuffix(")").partition("(")
    return name, [each for each in arguments.split(",") if each]


def read_offer(tagged: Tagged, context: DialogueContext) -> str | None:
    """A variable takes a place's name, a number, metres or radians; `X, Y` takes any destination."""
    for offer in context.mind.offers:
        name, variables = signature(offer)
        phrase = offer.value
        for index, variable in enumerate(variables):
            phrase = re.sub(rf"\b{re.escape(variable)}\b", f"slot{chr(97 + index)}slot", phrase)
        phrase = re.sub(r"slot(\w)slot\W*,\W*slot(\w)slot", r"pair\1\2pair", phrase)
        described = tag(normalise(phrase), context)
        pattern = re.escape(_plain(described))
        pattern = re.sub(r"pair(\w\w)pair", r"(?P<\1>P[0-9]+)", pattern)
        pattern = re.sub(r"slot(\w)slot\\ (?:met(?:er|re)s|m|degrees)\b", r"(?P<\1>[LA][0-9]+)", pattern)
        pattern = re.sub(r"slot(\w)slot", lambda slot: f"(?P<{slot[1]}>[PLA][0-9]+|{NUMBER})", pattern)
        fixed = re.findall(r"P([0-9]+)", described.words)
        if len(set(slots := re.findall(r"\?P<(\w+)>", pattern))) == len(slots) and (
            match := re.fullmatch(re.sub(r"(?<![?(\[])P[0-9]+", "(?:P[0-9]+)", pattern), _plain(tagged))
        ):
            values = {
                slot: value
                for slots, word in match.groupdict().items()
                for slot, value in zip(slots, _values(word, slots, tagged), strict=True)
            }
            if len(values) == len(variables) and all(
                described.destinations[int(each)] in tagged.destinations for each in fixed
            ):
                return goal(name, *(values[slot] for slot in sorted(values)))
    return None


def _plain(tagged: Tagged) -> str:
    return " ".join(word for word in tagged.words.split() if word not in ("the", "a", "an", "some", ","))


def _values(word: str, slots: str, tagged: Tagged) -> list[float | str]:
    if word[0] == "P":
        destination = tagged.destinations[int(word[1:])]
        return [destination.point.x, destination.point.y] if len(slots) == 2 else [destination.name]
    return [{"L": tagged.lengths, "A": tagged.angles}[word[0]][int(word[1:])] if word[0] in "LA" else float(word)]
