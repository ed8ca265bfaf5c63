"""What an MCP client may ask of the agent: which goals, and whether the operator has approved it."""

from collections.abc import Sequence
from enum import Enum, auto

from musher import bdi
from musher.base.messages.programs import is_mcp_client
from musher.base.messages.trace import Entry

# By name and number of arguments. A list of what is allowed, since any other plan might raise the pace or move a place.
_HARMLESS = {
    ("what_if", 1),
    ("keep_out", 3),
    ("keep_out", 4),
    ("keep_out_of", 2),
    ("slow_within", 4),
    ("slow_in", 2),
    ("what_if", 2),
    ("tell_seen", 2),
}
_MOVES = {
    *(("goto", 1), ("goto", 2), ("move", 2), ("shift", 2), ("turn", 1), ("face", 1), ("look_at", 2), ("slowly", 0)),
    *(("pass_opening", 2), ("approach_opening", 2), ("drive_up_to", 1), ("drive_up_to", 2)),
    *(("take_picture", 0), ("picture_sweep", 2)),  # what a camera shows is not for a stranger either
}


class Standing(Enum):
    """Where a request stands with the operator."""

    ALLOWED = auto()
    UNAPPROVED = auto()
    DENIED = auto()


class ClientRights:
    """Approvals are kept in memory only, so a restart of the agent withdraws them."""

    def __init__(self, offers: Sequence[Entry], *, needs_approval: bool) -> None:
        """`offers` are the commands that the agent's program describes, which a client may give too."""
        offered = [bdi.parse_term(offer.key) for offer in offers]
        self._allowed = _HARMLESS | _MOVES | {_signature(each) for each in offered if isinstance(each, bdi.Struct)}
        self._unruled = Standing.UNAPPROVED if needs_approval else Standing.ALLOWED
        self._standings: dict[str, Standing] = {}  # of every client that has asked for motion

    def forbidden_goal(self, program: str, goals: Sequence[bdi.Struct]) -> str:
        """The name of the first goal that this sender may not give, or an empty string."""
        if not is_mcp_client(program):
            return ""
        for goal in goals:
            steps = _steps_of(goal)
            if steps:
                name = self.forbidden_goal(program, steps)
                if name:
                    return name
            elif _signature(goal) not in self._allowed:
                return goal.name
        return ""

    def standing(self, program: str, goals: Sequence[bdi.Struct]) -> Standing:
        """A client may rehearse a goal, and forbid an area, whatever the operator has said of it."""
        if not is_mcp_client(program) or all(_signature(goal) in _HARMLESS for goal in goals):
            return Standing.ALLOWED
        return self._standings.setdefault(program, self._unruled)

    def has_asked(self, program: str) -> bool:
        """Only such a client can be ruled on, so that no approval waits for whoever takes a name."""
        return program in self._standings

    def rule(self, program: str, standing: Standing) -> None:
        """Takes the operator's word."""
        self._standings[program] = standing

    def withdraw_approvals(self) -> None:
        """A denial stays."""
        for program, standing in self._standings.items():
            if standing is Standing.ALLOWED:
                self._standings[program] = self._unruled


def _signature(goal: bdi.Struct) -> tuple[str, int]:
    return goal.name, len(goal.args)


def _steps_of(goal: bdi.Struct) -> list[bdi.Struct]:
    """The goals in `errand([...])`. It is empty for any other term, and for a list that holds anything else."""
    if _signature(goal) != ("errand", 1):
        return []
    steps = bdi.to_python(goal.args[0])
    if not isinstance(steps, list) or not all(isinstance(step, bdi.Struct | bdi.Atom) for step in steps):
        return []
    return [step if isinstance(step, bdi.Struct) else bdi.struct(step) for step in steps]
