"""An agent among the others of its fleet: their letters, who is there, and who has taken on which goal."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from musher import bdi
from musher.base.component import StepIO
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice, Decision, Rule
from musher.base.messages.reasons import because, quoted
from musher.base.messages.trace import MAX_EVIDENCE
from musher.base.settings import Settings
from musher.bdi import Envelope, Post
from musher.explain.sentences import worded
from musher.fleet.reliable_channel import MAX_LENGTH, ReliableChannel


@dataclass(frozen=True)
class _Claim:
    cost: float
    intention: int


class TaskAllocation:
    """Claims ride on every greeting, so one ends with its intention or its robot, and no letter need say so."""

    def __init__(self, actions: bdi.Actions, settings: Settings) -> None:
        self._name = settings.name
        self._channels = {partner: ReliableChannel(settings.name, partner) for partner in settings.partners}
        self._claims: dict[bdi.Term, _Claim] = {}  # by goal
        self._believed: object = None

        @actions.action("Tell the fleet that this intention has taken on a goal, at a cost. The lowest cost keeps it.")
        def claim(call: bdi.Call, goal: object, cost: float) -> None:
            self._claims[_bare(goal)] = _Claim(float(cost), call.intention)
            self._believe()

        @actions.action("Take that back. The end of the intention does so too.")
        def unclaim(call: bdi.Call, goal: object) -> None:
            self._claims.pop(_bare(goal), None)

    def attach(self, agent: bdi.Agent, consider_plans: Callable[[str, str], None]) -> None:
        """Joins the agent, once it exists. `consider_plans` vets the plans that another robot passes on."""
        self._agent, self._post, self._consider_plans = agent, Post(agent, list(self._channels)), consider_plans
        self._present: dict[str, str] = {}  # with their greetings

    def listen(self, io: StepIO) -> None:
        """Delivers letters to the agent, and tells it who is there and what they have claimed."""
        for letter in io.all(topics.LETTERS):
            channel = self._channels.get(letter.sender)
            if channel is None or letter.receiver != self._name or len(letter.content) > MAX_LENGTH:
                continue
            if envelope := channel.receive(letter, io.now):
                self._deliver(io, envelope)
        self._present = {name: each.greeting for name, each in self._channels.items() if each.is_present(io.now)}
        self._believe()

    def speak(self, io: StepIO) -> None:
        """Sends the agent's letters, and its claims."""
        if self._claims:
            alive = {intention.id for intention in self._agent.intentions()}
            self._claims = {goal: claim for goal, claim in self._claims.items() if claim.intention in alive}
        for envelope in self._post.collect(io.now):
            trouble = self._channels[envelope.party].send(envelope, io.now)
            _record(io, Choice.SENT, envelope, trouble)
        greeting = bdi.show(
            bdi.to_term([bdi.struct("claim", goal, claim.cost) for goal, claim in self._claims.items()])
        )
        for channel in self._channels.values():
            io.outputs += [(topics.LETTERS, letter) for letter in channel.due(greeting, io.now)]

    def _deliver(self, io: StepIO, envelope: Envelope) -> None:
        trouble = ""
        try:
            if envelope.force == "tellHow" and not self._post.is_awaited(envelope):
                self._consider_plans(_plans_in(bdi.parse_term(envelope.content)), envelope.party)
            else:
                self._post.deliver(envelope)
        except (bdi.AgentSpeakError, bdi.Failure) as error:
            trouble = str(getattr(error, "cause", error))
        _record(io, Choice.RECEIVED, envelope, trouble)

    def _believe(self) -> None:
        state = dict(self._present), dict(self._claims)
        if state == self._believed:
            return
        self._believed = state
        taken = [
            bdi.struct("taken_on", goal, bdi.Atom(partner))
            for partner, greeting in self._present.items()
            for goal, cost in _claims_in(greeting)
            if goal not in self._claims or (cost, partner) < (self._claims[goal].cost, self._name)
        ]
        self._agent.set_percepts("partner", [bdi.struct("partner", bdi.Atom(name)) for name in self._present])
        self._agent.set_percepts("taken_on", taken)


def _bare(goal: object) -> bdi.Term:
    term = bdi.to_term(goal)
    return term.bare() if isinstance(term, bdi.Struct) else term


def _claims_in(greeting: str) -> Iterator[tuple[bdi.Term, float]]:
    try:
        claims = getattr(bdi.parse_term(greeting), "items", ())
    except bdi.AgentSpeakError:
        return
    for claim in claims:
        match claim:
            case bdi.Struct(args=(goal, float(cost))):
                yield goal, cost


def _plans_in(content: bdi.Term) -> str:
    """As in Jason, they come as text or in braces, alone or in a list."""
    plans = getattr(content, "items", (content,))
    texts = (each if isinstance(each, str) else bdi.show(each).strip("{ }") for each in plans)
    return "\n".join(text.rstrip().removesuffix(".") + "." for text in texts)


def _record(io: StepIO, choice: Choice, envelope: Envelope, trouble: str) -> None:
    cause = Cause.LETTER_SENT if choice is Choice.SENT else Cause.LETTER_RECEIVED
    reasons = [because(cause, force=envelope.force, partner=envelope.party)]
    if trouble:
        choice = Choice.WARNING
        reasons = [because(Cause.LETTER_DROPPED), *reasons, quoted(trouble)]
    evidence = [quoted(envelope.content[:MAX_EVIDENCE])]
    io.send(topics.DECISIONS, worded(Decision(io.now, "fleet", choice, Rule.MESSAGING, reasons, evidence=evidence)))
