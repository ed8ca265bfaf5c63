"""Talking to other agents, finding them, and making them."""

from __future__ import annotations

from musher.bdi.runtime.builtin_registry import as_number, effect, test, wrong
from musher.bdi.runtime.clock import Timer
from musher.bdi.runtime.intentions import Intention, Wait
from musher.bdi.runtime.interpreter import Interpreter
from musher.bdi.runtime.loading import load_program
from musher.bdi.runtime.mental_state import caller
from musher.bdi.runtime.messaging import Message
from musher.bdi.runtime.multi_agent import Society
from musher.bdi.stdlib.beliefs_and_plans import one_or_many
from musher.bdi.stdlib.lists import list_of
from musher.bdi.syntax.errors import AgentSpeakError, Failure
from musher.bdi.syntax.printing import text_of
from musher.bdi.syntax.program import Program, parse
from musher.bdi.syntax.provenance import with_nested_source
from musher.bdi.syntax.terms import FALSE, SELF, ListTerm, Struct, Term, Var


def _name(term: Term) -> str:
    if isinstance(term, Struct) and not term.args:
        return term.name
    if not isinstance(term, str):
        raise wrong("an agent's name", term)
    return term


def _society(mind: Interpreter) -> Society:
    if not isinstance(mind.mailbox.society, Society):
        raise Failure("this agent is not in a Society", "ia_failed")
    return mind.mailbox.society


def _names(mind: Interpreter) -> list[str]:
    if mind.mailbox.society:
        return list(_society(mind).agents)
    return [mind.name, *mind.mailbox.remote_agents]


class _Asking(Wait):
    reason = Struct("ask")

    def __init__(
        self, mind: Interpreter, intention: Intention, questions: list[Term], answer: Term, many: bool
    ) -> None:
        self.timer: Timer | None = None
        self._mind = mind
        self._intention = intention
        self._questions = questions
        self._answer = answer
        self._many = many
        self._replies: list[Term] = []
        mind.mailbox.askers.update(dict.fromkeys(questions, self._hear))

    def _hear(self, reply: Message) -> None:
        content = with_nested_source(reply.content, Struct(reply.sender))
        self._replies.append(FALSE if reply.force == "untell" else content)
        if len(self._replies) == len(self._questions):
            self.finish(list_of(self._replies) if self._many else self._replies[0])

    def finish(self, value: Term) -> None:
        matched = self._mind.unify(self._answer, value)
        failure = None if matched else Failure(f"the answer was {value}", "ask_failed")
        self._mind.agenda.wake(self._intention, failure)

    def cancel(self) -> None:
        for question in self._questions:
            del self._mind.mailbox.askers[question]
        if self.timer:
            self.timer.cancel()


@effect(".send")
def send(
    mind: Interpreter,
    receivers: Term,
    force: Term,
    content: Term,
    answer: Term | None = None,
    timeout: Term | None = None,
) -> bool:
    """Send a message. An ask with an Answer waits for it; for any other force that argument is the id replied to."""
    limit = None if timeout is None else as_number(timeout) / 1000
    asks = text_of(force) in ("askOne", "askAll", "askHow")
    names = [_name(receiver) for receiver in one_or_many(receivers)]
    in_reply_to = None if asks else answer
    ids = [mind.mailbox.send(name, text_of(force), content, in_reply_to) for name in names]
    if not asks or answer is None:
        return True
    if not ids:
        return mind.unify(answer, ListTerm())
    asking = _Asking(mind, caller(mind), ids, answer, many=isinstance(receivers, ListTerm))
    mind.agenda.block(caller(mind), asking)
    if limit is not None:
        asking.timer = mind.clock.after(limit, lambda: asking.finish(Struct("timeout")))
    return True


@effect(".broadcast")
def broadcast(mind: Interpreter, force: Term, content: Term) -> None:
    """Send a message to every other agent."""
    for name in _names(mind):
        if name != mind.name:
            mind.mailbox.send(name, text_of(force), content)


@test(".all_names")
def all_names(mind: Interpreter, names: Term) -> bool:
    """The names of all agents."""
    return mind.unify(names, list_of(map(Struct, _names(mind))))


def _load(mind: Interpreter, file: Term, namespace: str = "default") -> Program:
    include = _society(mind).include
    span = caller(mind).step.term.span
    if include is None:
        raise Failure("this Society may not read files", "ia_failed")
    try:
        return parse(*include(text_of(file), span.file if span else ""), include=include, namespace=namespace)
    except (OSError, LookupError, ValueError) as error:
        raise Failure(f"cannot load {text_of(file)}: {error}", "ia_failed") from None


@effect(".create_agent")
def create_agent(mind: Interpreter, name: Term, file: Term | None = None, _options: Term | None = None) -> bool:
    """Start an agent from a file. A free Name is made up, and one that is taken gets a number."""
    wanted = "agent" if isinstance(name, Var) else _name(name)
    try:
        society = _society(mind)
        program = Program() if file is None else _load(mind, file)
        given = society.create_agent(wanted, program, mind)
    except AgentSpeakError as error:
        raise Failure(str(error), "ia_failed") from None
    return not isinstance(name, Var) or mind.unify(name, Struct(given))


@effect(".kill_agent")
def kill_agent(mind: Interpreter, name: Term) -> bool:
    """Remove an agent."""
    if _name(name) not in _society(mind).agents:
        return False
    _society(mind).remove(_name(name))
    return True


@effect(".include")
def include(mind: Interpreter, file: Term, namespace: Term | None = None) -> None:
    """Load a file now, into a namespace if one is given. A free Namespace is made up."""
    if isinstance(namespace, Var):
        fresh = Struct(f"ns__{mind.new_id()}")
        mind.unify(namespace, fresh)
        namespace = fresh
    try:
        space = "default" if namespace is None else text_of(namespace)
        load_program(mind, _load(mind, file, space), SELF, first=False)
    except AgentSpeakError as error:
        raise Failure(str(error), "ia_failed") from None


@effect(".df_register")
def df_register(mind: Interpreter, service: Term, _type: Term | None = None) -> None:
    """Offer a service in the directory."""
    society = _society(mind)
    society.providers.setdefault(text_of(service), {})[mind.name] = None
    for subscriber in society.subscribers.get(text_of(service), ()):
        _announce(society, subscriber, mind.name, service)


@effect(".df_deregister")
def df_deregister(mind: Interpreter, service: Term, _type: Term | None = None) -> None:
    """Stop offering a service."""
    _society(mind).providers.get(text_of(service), {}).pop(mind.name, None)


@test(".df_search")
def df_search(mind: Interpreter, service: Term, *rest: Term) -> bool:
    """The last argument lists the agents that offer a service."""
    providers = _society(mind).providers.get(text_of(service), ())
    return bool(rest) and mind.unify(rest[-1], list_of(map(Struct, providers)))


@effect(".df_subscribe")
def df_subscribe(mind: Interpreter, service: Term, _type: Term | None = None) -> None:
    """Believe `provider(Agent, Service)` for each agent that offers the service, now or later."""
    society = _society(mind)
    society.subscribers.setdefault(text_of(service), {})[mind.name] = None
    for provider in society.providers.get(text_of(service), ()):
        _announce(society, mind.name, provider, service)


def _announce(society: Society, subscriber: str, provider: str, service: Term) -> None:
    if target := society.mailbox_of(subscriber):
        target.deliver(Message("df", "tell", Struct("provider", (Struct(provider), text_of(service))), Struct("df")))
