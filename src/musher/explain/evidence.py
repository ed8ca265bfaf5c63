"""Gathers the lines of evidence that an answer rests on."""

from musher.base.messages.control import Halt
from musher.base.messages.decisions import Decision
from musher.explain.clock import Clock
from musher.explain.history import IntentionSpan
from musher.explain.sentences import evidence_lines, headline, lines_of, words


class Evidence:
    """The lines behind one answer, in the order in which it drew on them."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.lines: list[str] = []

    def cite(self, decision: Decision) -> Decision:
        """Adds a line for a decision, and hands it back."""
        grounds = [decision.reason, *evidence_lines(decision)]
        grounds += [f"passed over: {line}" for line in lines_of(decision.lost[:3])]
        told = "; ".join(line for line in grounds if line)
        self.lines.append(f"{self._clock.tell(decision.time)}, {decision.node}: {headline(decision)}: {told}")
        return decision

    def cite_halt(self, halt: Halt) -> str:
        """Adds a line for a stop or a pause, and returns its reason."""
        self.lines.append(f"{self._clock.tell(halt.time)}, the guard's status: {halt.kind}: {words(halt.reason)}")
        return words(halt.reason)

    def cite_mission(self, mission: IntentionSpan) -> str:
        """Adds a line for a mission, and returns what an answer calls it."""
        self.lines.append(f"{self._clock.tell(mission.began)}, the agent's mind: intends {mission.goal}")
        return f"my own mission, {mission.goal}"
