"""An agent's messages as text, for a host that carries them to the agents of other processes."""

from collections.abc import Sequence
from dataclasses import dataclass

from musher.bdi.agent import Agent
from musher.bdi.messaging import Message
from musher.bdi.parser import parse_term
from musher.bdi.printing import show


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
        self._mailbox.abroad = names

    def collect(self) -> list[Envelope]:
        going, self._mailbox.outbox = self._mailbox.outbox, []
        return [
            Envelope(
                to, each.force, show(each.content), show(each.id), show(each.in_reply_to) if each.in_reply_to else ""
            )
            for to, each in going
        ]

    def is_awaited(self, envelope: Envelope) -> bool:
        return envelope.in_reply_to in map(show, self._mailbox.askers)

    def deliver(self, envelope: Envelope) -> None:
        """Raises AgentSpeakError if it does not parse, and Failure if the agent has too much unread."""
        content, id_ = parse_term(envelope.content), parse_term(envelope.id)
        answered = parse_term(envelope.in_reply_to) if envelope.in_reply_to else None
        self._mailbox.deliver(Message(envelope.party, envelope.force, content, id_, answered))
