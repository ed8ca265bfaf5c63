"""Fast and slow thinking: a model proposes one step at a time, and the reasoner has the last word on each."""

import json
import re
from collections import deque
from dataclasses import dataclass, field
from functools import partial

from musher import bdi
from musher.agent.learning import prompts
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.knowledge_graph import GUESSED, KnowledgeGraph, Triple, triples_in
from musher.agent.learning.learner import literal
from musher.agent.learning.patterns import filled, match
from musher.agent.learning.reasoner import Reasoner, Ruling
from musher.agent.learning.request_broker import RequestBroker
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.dialogue import ModelReply, ModelRequest
from musher.bdi import is_ground

MAX_STEPS = 40
_INSTRUCTIONS = """You steer an agent, one step at a time. Reply in JSON with the next step, and with any facts that \
the last observation states, each as [subject, relation, object]. The steps are:
"""
_WORDS = {"type": "array", "items": {"type": "string"}}
SCHEMA = json.dumps(
    {
        "type": "object",
        "properties": {"step": {"type": "string"}, "facts": {"type": "array", "items": _WORDS}},
        "required": ["step", "facts"],
        "additionalProperties": False,
    }
)


@dataclass
class Deliberation:
    """Of thought, for one goal of one intention."""

    goal: bdi.Struct
    reasoner: Reasoner
    recent: deque[str] = field(default_factory=lambda: deque(maxlen=4))
    steps: int = 0


class StepByStep:
    """config/learning/learning.asl calls its actions. Without a model, the reasoner chooses alone."""

    knowledge: KnowledgeGraph

    def __init__(self, domain: PlanningDomain, broker: RequestBroker) -> None:
        self._domain, self._broker = domain, broker
        self._deliberations: dict[tuple[bdi.Goal | int, bdi.Struct], Deliberation] = {}
        self._observation = ""

        @domain.actions.action(
            "Wait for the next step towards a goal: action(Step) or goal(Step).", lasting=True, outputs=1
        )
        def next_step(call: bdi.Call, goal: object) -> None:
            self._deliberations = {
                key: each for key, each in self._deliberations.items() if not getattr(key[0], "done", False)
            }
            deliberation = Deliberation(literal(goal), Reasoner(self.knowledge, domain))
            self._think(
                call, self._deliberations.setdefault((call.goal or call.intention, deliberation.goal), deliberation)
            )

        @domain.actions.action("Drop the claims that a step has made untrue.")
        def step_taken(call: bdi.Call, step: object) -> None:
            for operator in domain.operators:
                for each in operator.deletes if (bindings := match(operator.step, literal(step))) is not None else ():
                    self.knowledge.retract(filled(each, bindings or {}))

        @domain.actions.action("Take in an observation in prose. What it says becomes claims, which are never trusted.")
        def observe(call: bdi.Call, prose: str) -> None:
            self.observe(str(prose))

    def attach(self, agent: bdi.Agent) -> None:
        self.knowledge = KnowledgeGraph(agent, self._domain)

    def observe(self, prose: str) -> None:
        self._observation = prose[:1000]
        self.knowledge.absorb(triples_in(self._observation))

    def check(self, proposal: bdi.Struct | None, deliberation: Deliberation) -> Ruling:
        return deliberation.reasoner.rule(proposal, deliberation.goal)

    def _think(self, call: bdi.Call, deliberation: Deliberation) -> None:
        deliberation.steps += 1
        if deliberation.steps > MAX_STEPS:
            raise bdi.Failure(f"{MAX_STEPS} steps did not achieve {bdi.show(deliberation.goal)}", "gave_up")
        if not (options := self._domain.options(deliberation.goal)).model:
            return self._decide(call, deliberation, None)
        facts = [
            f"{each.subject} {'' if each.holds else 'not '}{each.relation} {each.object}"
            for each in self.knowledge.triples()
        ]
        told = {
            "Goal": bdi.show(deliberation.goal),
            "Known": "; ".join(facts[: prompts.MAX_LISTED]),
            "Last steps": ", ".join(deliberation.recent),
            "Observation": self._observation,
        }
        instructions, prompt = (
            _INSTRUCTIONS + "\n".join(prompts.steps_of(self._domain, True)),
            "\n".join(f"{key}: {value}" for key, value in told.items() if value),
        )
        return self._broker.ask(
            call,
            ModelRequest(0.0, "", instructions, prompt, SCHEMA, options.model, options.temperature),
            partial(self._decide, call, deliberation),
        )

    def _decide(self, call: bdi.Call, deliberation: Deliberation, reply: ModelReply | None) -> None:
        said, proposal = self._read(reply.text) if reply else ("", None)
        ruling = self.check(proposal, deliberation)
        if ruling.step is None:
            self._broker.record("thinking", ruling.kind, Rule.SLOW_CHECK, ruling.reason)
            return call.fail(ruling.reason, "gave_up")
        step = bdi.show(ruling.step)
        reason = (
            step
            if ruling.kind is Choice.PASSED or not reply
            else f"{step}, in the place of {said or 'no proposal'}: {ruling.reason}"
        )
        self._broker.record("thinking", ruling.kind if reply else Choice.REASONED, Rule.SLOW_CHECK, reason, said, step)
        deliberation.reasoner.take(ruling.step)
        deliberation.recent.append(step)
        return call.succeed(bdi.struct("action" if self._domain.is_action(ruling.step) else "goal", ruling.step))

    def _read(self, text: str) -> tuple[str, bdi.Struct | None]:
        """A fact counts only if the observation holds its words. A step's names are merged with the known ones."""
        try:
            reply = json.loads(text)
            said, words = str(reply["step"])[:200], set(re.findall(r"[a-z]+", self._observation.lower()))
            facts = [[str(part).lower() for part in each] for each in reply.get("facts", ())[:8] if len(each) == 3]
            grounded = [
                each
                for each in facts
                if words.issuperset(re.findall(r"[a-z]+", f"{each[0]} {each[2]}")) and not words & {"no", "not"}
            ]
            self.knowledge.absorb(
                Triple(subject, relation, object_, True, GUESSED) for subject, relation, object_ in grounded
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return "", None
        if not (named := re.fullmatch(r"\s*!?([a-z]\w*)\s*(?:\((.*)\))?[\s.]*", said)):
            return said, None
        step = bdi.Struct(
            named[1], tuple(self.knowledge.entity(each) for each in (named[2] or "").split(",") if each.strip())
        )
        return said, step if is_ground(step) else None
