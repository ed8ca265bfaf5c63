"""Several agents in one process, stepped in turn."""

from __future__ import annotations

from collections.abc import Iterable

from musher.bdi.runtime.agent import Agent
from musher.bdi.runtime.interpreter import Interpreter
from musher.bdi.runtime.messaging import Mailbox
from musher.bdi.runtime.trace import Record
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.program import Include, Program


class Society:
    """Agents that can `.send` to each other by name. `include` finds the files for `.create_agent` and `.include`."""

    def __init__(self, agents: Iterable[Agent] = (), *, include: Include | None = None) -> None:
        self.agents: dict[str, Agent] = {}
        self.include = include
        self.exit_code: int | None = None  # set by `.stopMAS`
        self.providers: dict[str, dict[str, None]] = {}
        self.subscribers: dict[str, dict[str, None]] = {}
        for agent in agents:
            self.add(agent)

    def add(self, agent: Agent) -> None:
        """Let an agent join. Raises `ValueError` if its name is taken."""
        if agent.name in self.agents:
            raise ValueError(f"there is already an agent named {agent.name}")
        self.agents[agent.name] = agent
        agent._mind.mailbox.society = self

    def remove(self, name: str) -> None:
        """Drop all that the agent is doing, and take it out of the service directory."""
        agent = self.agents.pop(name)
        agent.drop_all(f"{name} has left")
        agent._mind.mailbox.society = None
        for names in (*self.providers.values(), *self.subscribers.values()):
            names.pop(name, None)

    def step(self, now: float) -> list[tuple[str, Record]]:
        """Step each agent, in the order they joined. Return each record with its agent's name."""
        records: list[tuple[str, Record]] = []
        for name, agent in list(self.agents.items()):
            if name in self.agents and not self.stopped:
                records += ((name, record) for record in agent.step(now))
                if agent.stopped:
                    self.exit_code = agent._mind.exit_code
        return records

    @property
    def stopped(self) -> bool:
        """Whether any agent has called `.stopMAS`."""
        return self.exit_code is not None

    @property
    def idle(self) -> bool:
        """Whether no agent can run until the host does something or a timer is due."""
        return self.stopped or all(agent.idle for agent in self.agents.values())

    @property
    def next_timer(self) -> float | None:
        """The earliest timer of any agent."""
        times = [agent.next_timer for agent in self.agents.values()]
        return min((time for time in times if time is not None), default=None)

    def mailbox_of(self, name: str) -> Mailbox | None:
        """None if no agent has this name."""
        if name not in self.agents:
            return None
        return self.agents[name]._mind.mailbox

    def create_agent(self, wanted: str, program: Program, creator: Interpreter) -> str:
        """Start an agent with its creator's actions and limits. Return its name, numbered if it was taken."""
        if len(self.agents) >= creator.limits.agents:
            raise Failure(f"more than {creator.limits.agents:,} agents", "event_limit")
        name = wanted
        number = 0
        while name in self.agents:
            number += 1
            name = f"{wanted}_{number}"
        seed = creator.random.getrandbits(32)
        self.add(Agent(program, creator.actions, name=name, seed=seed, trace=creator.tracing, limits=creator.limits))
        return name
