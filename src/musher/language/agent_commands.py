"""Commands that an agent's own program declares, by describing a plan: `@water[description("water Place")]`."""

import re

from musher.base.goal_text import goal
from musher.base.messages.trace import Entry
from musher.explain.question import Destination
from musher.language.entity_tagging import Tagged, tag
from musher.language.normalising import NUMBER, normalise
from musher.language.references import DialogueContext


def signature(offer: Entry) -> tuple[str, list[str]]:
    """The name and the variables of an offered goal, such as `water(Place)`."""
    name, _, arguments = offer.key.removesuffix(")").partition("(")
    return name, [each for each in arguments.split(",") if each]


def read_offer(tagged: Tagged, context: DialogueContext) -> str | None:
    """The goal of the first offer whose phrase the sentence fits.

    A variable takes a place's name, a number, metres or radians; `X, Y` takes any destination.
    """
    for offer in context.mind.offers:
        name, variables = signature(offer)
        pattern, fixed_places = _pattern_of(offer.value, variables, context)
        groups = re.findall(r"\?P<(\w+)>", pattern)
        if len(set(groups)) < len(groups):  # the phrase uses a variable twice
            continue
        match = re.fullmatch(pattern, _plain(tagged))
        if not match:
            continue
        values: dict[str, float | str] = {}
        for slots, word in match.groupdict().items():
            values.update(zip(slots, _values(word, slots, tagged), strict=True))
        if len(values) == len(variables) and all(place in tagged.destinations for place in fixed_places):
            return goal(name, *(values[slot] for slot in sorted(values)))
    return None


def _pattern_of(phrase: str, variables: list[str], context: DialogueContext) -> tuple[str, list[Destination]]:
    """A pattern over tagged words, and the places that the phrase itself names.

    Its groups are a, b, ... for the variables in their order, and ab for a pair that takes one destination.
    """
    for index, variable in enumerate(variables):  # as words that normalising leaves alone
        phrase = re.sub(rf"\b{re.escape(variable)}\b", f"slot{chr(ord('a') + index)}slot", phrase)
    phrase = re.sub(r"slot(\w)slot\W*,\W*slot(\w)slot", r"pair\1\2pair", phrase)
    described = tag(normalise(phrase), context)
    pattern = re.escape(_plain(described))
    pattern = re.sub(r"pair(\w\w)pair", r"(?P<\1>P[0-9]+)", pattern)
    pattern = re.sub(r"slot(\w)slot\\ (?:met(?:er|re)s|m|degrees)\b", r"(?P<\1>[LA][0-9]+)", pattern)
    pattern = re.sub(r"slot(\w)slot", lambda slot: f"(?P<{slot[1]}>[PLA][0-9]+|{NUMBER})", pattern)
    pattern = re.sub(r"(?<![?(\[])P[0-9]+", "(?:P[0-9]+)", pattern)
    return pattern, described.mentioned()


def _plain(tagged: Tagged) -> str:
    return " ".join(word for word in tagged.words.split() if word not in ("the", "a", "an", "some", ","))


def _values(word: str, slots: str, tagged: Tagged) -> list[float | str]:
    if word[0] == "P":
        destination = tagged.destinations[int(word[1:])]
        if len(slots) == 2:
            return [destination.point.x, destination.point.y]
        return [destination.name]
    if word[0] == "L":
        return [tagged.lengths[int(word[1:])]]
    if word[0] == "A":
        return [tagged.angles[int(word[1:])]]
    return [float(word)]
