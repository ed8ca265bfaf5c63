"""What one query and one intention may use."""

from dataclasses import dataclass

MAX_CONCATENATION = 1_000_000  # a string that doubles in a loop would fill the memory long before any step limit


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Bounds that keep an agent answering whatever its program does. The comments name the error ids."""

    cycles_per_step: int = 1_000  # what is left over runs in the next step
    rule_depth: int = 2_000  # rule_limit: rules calling rules
    inferences: int = 500_000  # rule_limit: beliefs and rules tried by one statement or choice of plan
    busy_steps: int = 1_000_000  # step_limit: statements run by an intention that never waits
    atomic_steps: int = 20_000  # step_limit: the same inside an atomic plan, which holds up all others
    goal_depth: int = 100_000  # depth_limit: subgoals on one intention's stack
    intentions: int = 10_000  # event_limit: intentions and queued events
    desires: int = 200  # event_limit: persistent goals that a program may adopt
    agents: int = 1_000  # event_limit: agents that programs may create
