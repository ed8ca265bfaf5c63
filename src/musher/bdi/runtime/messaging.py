"""Speech acts between agents."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from musher.bdi.runtime import belief_revision
from musher.bdi.runtime.builtin_registry import BUILTINS
from musher.bdi.runtime.intentions import ACHIEVE, TEST
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.plan_selection import has_plan
from musher.bdi.runtime.trace import State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.provenance import from_source, with_nested_source, without_sources
from musher.bdi.syntax.terms import FROM_SELF, ListTerm, Struct, Term, Var, annotation_set
from musher.bdi.syntax.unification import as_literal, detach, make_list, undo


@dataclass(frozen=True, eq=False)
class Message:
    """One speech act, with its content as a term."""

    sender: str
    force: str  # tell, achieve, askOne, ...
    content: Term
    id: Term
    in_reply_to: Term | None = None


class Peers(Protocol):
    """The other agents of this process, as a sender needs them."""

    def mailbox_of(self, name: str) -> Mailbox | None:
        """None if no agent has this name."""


class Mailbox:
    """One agent's end of the post. The agent reads one message a cycle."""

    def __init__(self, mind: Mind) -> None:
        self.society: Peers | None = None
        self.inbox: deque[Message] = deque()
        self.askers: dict[Term, Callable[[Message], None]] = {}  # by the id of the question
        self.remote_agents: Sequence[str] = ()  # the agents of other processes
        self.outbox: list[tuple[str, Message]] = []  # for them, until the host takes it
        self._mind = mind

    def send(self, receiver: str, force: str, content: Term, in_reply_to: Term | None = None) -> Term:
        """Deliver a message, or put it in the outbox if its receiver is remote. Return its id."""
        mind = self._mind
        target = self._mailbox_of(receiver)
        if not target and receiver not in self.remote_agents:
            raise Failure(f"there is no agent named {receiver}", "ia_failed")
        message = Message(mind.name, force, detach(content), Struct(f"mid{mind.new_id()}"), in_reply_to)
        if target:
            target.deliver(message)
        else:
            self.outbox.append((receiver, message))
        return message.id

    def _mailbox_of(self, name: str) -> Mailbox | None:
        if name in (self._mind.name, "self"):
            return self
        if self.society is None:
            return None
        return self.society.mailbox_of(name)

    def deliver(self, message: Message) -> None:
        """Add a message to the inbox. Raises `Failure` if that is full."""
        if len(self.inbox) >= self._mind.limits.intentions:
            raise Failure(f"{self._mind.name} has {len(self.inbox):,} unread messages", "event_limit")
        self.inbox.append(message)

    def awaited_reply(self) -> Message | None:
        """The first unread message that answers an open question."""
        return next((message for message in self.inbox if message.in_reply_to in self.askers), None)

    def read(self, message: Message) -> None:
        """A reply resumes its asker. A `+!kqml_received` plan may take any other message."""
        mind = self._mind
        self.inbox.remove(message)
        mark = len(mind.trail)
        mind.inferences = 0
        if message.in_reply_to is not None and message.in_reply_to in self.askers:
            self.askers[message.in_reply_to](message)
            return
        fields = Struct(message.sender), Struct(message.force), message.content, message.id
        goal = from_source(Struct("kqml_received", fields), Struct(message.sender))
        try:
            if has_plan(mind, goal, ()):
                mind.post(ACHIEVE, goal)
            else:
                self._interpret(message)
        except Exception as error:
            mind.warn(None, f"cannot act on {message.force} from {message.sender}: {Failure.of(error).message}")
        undo(mind.trail, mark)

    def _interpret(self, message: Message) -> None:
        mind = self._mind
        content = message.content
        sender = Struct(message.sender)
        sourced = with_nested_source(content, sender)
        literals = map(as_literal, sourced.items if isinstance(sourced, ListTerm) else [sourced])
        match message.force:
            case "tell":
                for literal in literals:
                    belief_revision.add(mind, literal)
            case "untell":
                for literal in literals:
                    belief_revision.remove(mind, literal)
            case "achieve":
                for literal in literals:
                    mind.post(ACHIEVE, as_literal(detach(literal)))
            case "signal":
                for literal in literals:
                    mind.post("+_", as_literal(detach(literal)))
            case "unachieve":
                BUILTINS[".drop_desire"].function(mind, content)
            case "askOne":
                self._answer(message, next(literals))
            case "askAll":
                self._reply(message, "tell", make_list(tuple(self._answers(content)), None))
            case "tellHow":
                BUILTINS[".add_plan"].function(mind, content, sender)
            case "untellHow":
                BUILTINS[".remove_plan"].function(mind, content, sender)
            case "askHow":
                plans = Var()
                BUILTINS[".relevant_plans"].function(mind, content, plans)
                self._reply(message, "tellHow", plans)
            case _:
                raise Failure("no plan knows this performative")

    def _answers(self, question: Term) -> list[Term]:
        """Each solution, with the belief's annotations except `source(self)`."""
        literal = as_literal(question)
        rest = Var()
        asked = Struct(literal.name, literal.args, ListTerm(literal.annotations, rest))
        found = [as_literal(detach(asked)) for _ in self._mind.solutions(asked)]
        return [
            Struct(each.name, each.args, annotation_set(a for a in each.annotations if a not in FROM_SELF.items))
            for each in found
        ]

    def _answer(self, message: Message, test_goal: Struct) -> None:
        def reply(state: State, _: Failure | None) -> None:
            if state is State.ACHIEVED:
                self._reply(message, "tell", without_sources(detach(test_goal)))
            else:
                self._reply(message, "untell", message.content)

        if answers := self._answers(message.content):
            self._reply(message, "tell", answers[0])
        else:
            test_goal = as_literal(detach(test_goal))
            self._mind.post(TEST, test_goal, None, reply)

    def _reply(self, message: Message, force: str, content: Term) -> None:
        try:
            self.send(message.sender, force, content, message.id)
        except Failure as failure:
            self._mind.warn(None, f"cannot reply: {failure.message}")
