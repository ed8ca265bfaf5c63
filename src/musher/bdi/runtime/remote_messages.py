"""An agent's messages as text, for a host that carries them to the agents of other processes."""

from collections.abc import Sequence
from dataclasses import dataclass

from musher.bdi.runtime.agent import Agent
from musher.bdi.runtime.messaging import Message
from musher.bdi.syntax.parser import parse_term
from musher.bdi.syntax.printing import show
from musher.bdi.syntax.terms import Struct, Term


@dataclass(frozen=True)
class Envelope:
    party: str  # the receiver of one that goes, and the sender of one that comes
    force: str
    content: str
    id: str
    in_reply_to: str = ""


class Post:
    def __init__(self, agent: Agent, names: Sequence[str]) -> None:
        self._mailbox = agent._mind.mailbox
        self._mailbox.remote_agents = names
        self._life = ""

    def collect(self, now: float) -> list[Envelope]:
        """An id says which life of the agent made it, or an old answer would fit a new question."""
        going, self._mailbox.outbox, self._life = self._mailbox.outbox, [], self._life or f"{now:.2f}"
        return [
            Envelope(
                to,
                each.force,
                show(each.content),
                self._dated(each.id),
                show(each.in_reply_to) if each.in_reply_to else "",
            )
            for to, each in going
        ]

    def is_awaited(self, envelope: Envelope) -> bool:
        return envelope.in_reply_to in map(self._dated, self._mailbox.askers)

    def deliver(self, envelope: Envelope) -> None:
        """Raises AgentSpeakError if it does not parse, and Failure if the agent has too much unread."""
        content, id_ = parse_term(envelope.content), parse_term(envelope.id)
        answered = next((each for each in self._mailbox.askers if self._dated(each) == envelope.in_reply_to), None)
        self._mailbox.deliver(Message(envelope.party, envelope.force, content, id_, answered))

    def _dated(self, id_: Term) -> str:
        return show(Struct("mid", (self._life, id_)))
