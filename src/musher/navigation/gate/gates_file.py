"""The gates format: priorities, censor rules and suppressor rules."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BeforeValidator

from musher.base.files.documents import Documents, suggestion
from musher.base.files.schema import Format, Name, Number, Schema, validate
from musher.base.files.yaml_file import KeyPath, YamlFile
from musher.navigation.gate.rules import ACTIONS, GateRule, Gates
from musher.navigation.gate.verification import prove
from musher.navigation.situations import Situation

OneOrMore = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class _Rule(Schema):
    name: Name
    when: OneOrMore
    layers: OneOrMore


class _Gates(Schema):
    format: Format = 1
    thinking: Literal["weigh", "stop", "hurry"] = "weigh"
    priorities: dict[str, Number]
    censors: tuple[_Rule, ...] = ()
    suppressors: tuple[_Rule, ...] = ()


def load_gates(name: str, documents: Documents) -> Gates:
    """Gates that fail their proof do not start."""
    file = YamlFile(name, documents)
    gates = read_gates(file)
    if faults := prove(gates).counter_examples:
        file.fail((faults[0].key,), f"these gates are unsafe: {faults[0]}")
    return gates


def read_gates(file: YamlFile) -> Gates:
    """The gates as written, without their proof."""
    gates = validate(_Gates, file)
    actions = [action for layer in ACTIONS.values() for action in layer]

    def require(kind: str, word: str, known: Iterable[str], path: KeyPath) -> str:
        if word not in list(known):
            file.fail(path, f"unknown {kind} '{word}'; {suggestion(word, known)}")
        return word

    def rules(key: str, written: Iterable[_Rule]) -> list[GateRule]:
        return [
            GateRule(
                rule.name,
                frozenset(require("situation", word, Situation, (key, index, "when")) for word in rule.when),
                frozenset(require("layer", word, ACTIONS, (key, index, "layers")) for word in rule.layers),
            )
            for index, rule in enumerate(written)
        ]

    for action in gates.priorities:
        require("action", action, actions, ("priorities", action))
    if missing := [action for action in actions if action not in gates.priorities]:
        file.fail(("priorities",), f"priorities: no priority for {', '.join(missing)}")
    return Gates(
        gates.priorities, rules("censors", gates.censors), rules("suppressors", gates.suppressors), gates.thinking
    )
