import pytest

from musher.bdi import Agent, Printed


def run_to_rest(agent, now=0.0):
    """Step until the agent stops or has nothing left to do, skipping ahead to each timer. Return the records."""
    records = []
    for _ in range(10_000):
        records += agent.step(now)
        if agent.idle:
            if agent.stopped or agent.next_timer is None:
                return records
            now = agent.next_timer
    raise AssertionError("the agent never came to rest")


@pytest.fixture
def settle():
    return run_to_rest


@pytest.fixture
def output():
    """The lines that a program, or an agent, prints on its way to rest."""

    def lines(program, **options):
        agent = program if isinstance(program, Agent) else Agent(program, **options)
        return [record.text for record in run_to_rest(agent) if isinstance(record, Printed)]

    return lines
