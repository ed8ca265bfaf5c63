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
    """One message to or from another process, with its terms as text."""

    party: str  # the receiver of one that goes, and the sender of one that comes
    force: str
    content: str
    id: str
    in_reply_to: str = ""


class Post:
    """Links an agent's mailbox to the named agents of other processes."""

    def __init__(self, agent: Agent, names: Sequence[str]) -> None:
        self._mailbox = agent._mind.mailbox
        self._mailbox.remote_agents = names
        self._life = ""

    def collect(self, now: float) -> list[Envelope]:
        """An id says which life of the agent made it, or an old answer would fit a new question."""
        self._life = self._life or f"{now:.2f}"
        going = self._mailbox.outbox
        self._mailbox.outbox = []
        return [self._envelope(receiver, message) for receiver, message in going]

    def is_awaited(self, envelope: Envelope) -> bool:
        """Whether it answers a question that the agent is still waiting on."""
        return envelope.in_reply_to in map(self._dated, self._mailbox.askers)

    def deliver(self, envelope: Envelope) -> None:
        """Raises AgentSpeakError if it does not parse, and Failure if the agent has too much unread."""
        content = parse_term(envelope.content)
        id_ = parse_term(envelope.id)
        answered = next((each for each in self._mailbox.askers if self._dated(each) == envelope.in_reply_to), None)
        self._mailbox.deliver(Message(envelope.party, envelope.force, content, id_, answered))

    def _envelope(self, receiver: str, message: Message) -> Envelope:
        in_reply_to = show(message.in_reply_to) if message.in_reply_to else ""
        return Envelope(receiver, message.force, show(message.content), self._dated(message.id), in_reply_to)

    def _dated(self, id_: Term) -> str:
        return show(Struct("mid", (self._life, id_)))
