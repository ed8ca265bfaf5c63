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
from musher.agent.learning.reasoner import Reasoner, Ruling
from musher.agent.learning.request_broker import RequestBroker
from musher.agent.learning.term_patterns import filled, literal, match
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
    """The thinking so far, for one goal of one intention."""

    goal: bdi.Struct
    reasoner: Reasoner
    recent: deque[str] = field(default_factory=lambda: deque(maxlen=4))
    steps: int = 0


class StepByStep:
    """config/learning/learning.asl calls its actions. Without a model, the reasoner chooses alone."""

    knowledge: KnowledgeGraph

    def __init__(self, domain: PlanningDomain, broker: RequestBroker) -> None:
        self._domain = domain
        self._broker = broker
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
                bindings = match(operator.step, literal(step))
                if bindings is None:
                    continue
                for each in operator.deletes:
                    self.knowledge.retract(filled(each, bindings))

        @domain.actions.action("Take in an observation in prose. What it says becomes claims, which are never trusted.")
        def observe(call: bdi.Call, prose: str) -> None:
            self.observe(str(prose))

    def attach(self, agent: bdi.Agent) -> None:
        """Takes the agent whose beliefs it reasons over."""
        self.knowledge = KnowledgeGraph(agent, self._domain)

    def observe(self, prose: str) -> None:
        """Takes in prose as claims, and keeps it for the model's next prompt."""
        self._observation = prose[:1000]
        self.knowledge.absorb(triples_in(self._observation))

    def check(self, proposal: bdi.Struct | None, deliberation: Deliberation) -> Ruling:
        """The slow check of one proposal."""
        return deliberation.reasoner.rule(proposal, deliberation.goal)

    def _think(self, call: bdi.Call, deliberation: Deliberation) -> None:
        deliberation.steps += 1
        if deliberation.steps > MAX_STEPS:
            raise bdi.Failure(f"{MAX_STEPS} steps did not achieve {bdi.show(deliberation.goal)}", "gave_up")
        options = self._domain.options(deliberation.goal)
        if not options.model:
            self._decide(call, deliberation, None)
            return
        facts = [_stated(triple) for triple in self.knowledge.triples()]
        told = {
            "Goal": bdi.show(deliberation.goal),
            "Known": "; ".join(facts[: prompts.MAX_LISTED]),
            "Last steps": ", ".join(deliberation.recent),
            "Observation": self._observation,
        }
        instructions = _INSTRUCTIONS + "\n".join(prompts.steps_of(self._domain, explained=True))
        prompt = "\n".join(f"{key}: {value}" for key, value in told.items() if value)
        request = ModelRequest(0.0, "", instructions, prompt, SCHEMA, options.model, options.temperature)
        self._broker.ask(call, request, partial(self._decide, call, deliberation))

    def _decide(self, call: bdi.Call, deliberation: Deliberation, reply: ModelReply | None) -> None:
        said = ""
        proposal = None
        if reply:
            said, proposal = self._read(reply.text)
        ruling = self.check(proposal, deliberation)
        if ruling.step is None:
            self._broker.record("thinking", ruling.kind, Rule.SLOW_CHECK, ruling.reason)
            call.fail(ruling.reason, "gave_up")
            return
        step = bdi.show(ruling.step)
        choice = ruling.kind
        reason = step
        if not reply:
            choice = Choice.REASONED
        elif choice is not Choice.PASSED:
            reason = f"{step}, in the place of {said or 'no proposal'}: {ruling.reason}"
        self._broker.record("thinking", choice, Rule.SLOW_CHECK, reason, said, step)
        deliberation.reasoner.take(ruling.step)
        deliberation.recent.append(step)
        kind = "action" if self._domain.is_action(ruling.step) else "goal"
        call.succeed(bdi.struct(kind, ruling.step))

    def _read(self, text: str) -> tuple[str, bdi.Struct | None]:
        """A fact counts only if the observation holds its words. A step's names are merged with the known ones."""
        try:
            reply = json.loads(text)
            said = str(reply["step"])[:200]
            words = set(re.findall(r"[a-z]+", self._observation.lower()))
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
        named = re.fullmatch(r"\s*!?([a-z]\w*)\s*(?:\((.*)\))?[\s.]*", said)
        if not named:
            return said, None
        step = bdi.Struct(
            named[1], tuple(self.knowledge.entity(each) for each in (named[2] or "").split(",") if each.strip())
        )
        if not is_ground(step):
            return said, None
        return said, step


def _stated(triple: Triple) -> str:
    relation = triple.relation if triple.holds else f"not {triple.relation}"
    return f"{triple.subject} {relation} {triple.object}"
