"""Follows the goals, stops and pauses that have been passed on, each to its one final reply."""

from dataclasses import dataclass, replace

from musher.base.messages.control import ANYONE, Stop, Switch
from musher.base.messages.decisions import Choice, Decision
from musher.base.messages.dialogue import GoalRequest, GoalStatus, Outcome, QueueOrder, Reply
from musher.explain.question import Asks

AGENT_PATIENCE = 5.0
LEAP = 1.0  # the clock leaps when it is first heard, or heard again, and that is no silence of the agent's
SETTLING = 0.3  # commands that were already on their way may still move a robot that looks at rest


@dataclass
class _OpenCommand:
    reply: Reply  # all of it but the outcome
    drives: bool
    heard_at: float
    asks: Asks | None = None  # for a question that the agent answers
    undone: str = ""  # what the sentence asked for beside its goals


class CommandTracker:
    """Holds each command's reply until the agent, the guard or the robot's rest settles it."""

    def __init__(self) -> None:
        self._open: dict[str, _OpenCommand] = {}
        self._resuming: dict[str, Reply] = {}
        self._halting: dict[str, Reply] = {}  # each sent once the robot is at rest
        self._halted_at = -1.0
        self._ordered_at = -1.0
        self._settled_at = 0.0

    @property
    def errands(self) -> list[str]:
        """The ids of the open goals that drive."""
        return [id_ for id_, command in self._open.items() if command.drives]

    def give(
        self, request: GoalRequest, by: str, *, asks: Asks | None = None, undone: str = ""
    ) -> list[GoalRequest | Reply]:
        """Starts to follow a request. Returns it to be sent, with a first reply that says how it was read."""
        drives = request.order != QueueOrder.ASIDE
        goals = () if asks else request.goals
        reply = Reply(request.time, request.id, "", "", by, goals)
        self._open[request.id] = _OpenCommand(reply, drives, request.time, asks, undone)
        if drives:
            self._ordered_at = request.time
        if asks:
            return [request]
        return [request, reply]

    def halt(self, time: float, reply: Reply | None = None) -> None:
        """Notes a stop or a pause. Its reply waits until the robot is at rest."""
        self._halted_at = max(time, self._halted_at)
        if reply:
            self._halting[reply.id] = reply

    def resume(self, reply: Reply, program: str) -> Switch:
        """Returns the request for the guard. The reply waits for its answer."""
        self._resuming[reply.id] = reply
        self._ordered_at = reply.time
        return Switch(reply.time, reply.id, "resume", program or "the operator", program)

    def hear_guard(self, decision: Decision, now: float) -> list[Reply]:
        """The reply to a resume, if this decision answers one."""
        if decision.node != "interlocks" or decision.goal_id not in self._resuming:
            return []
        reply = replace(self._resuming.pop(decision.goal_id), time=now)
        if decision.choice != Choice.GRANTED:
            reply = replace(reply, text=decision.reason, outcome=Outcome.REFUSED)
        return [reply]

    def hear_agent(self, status: GoalStatus, now: float) -> list[Reply]:
        """The final reply to a goal, if this status ends it."""
        command = self._open.get(status.id)
        if command is None:
            return []
        command.heard_at = now
        if not status.outcome:
            return []
        del self._open[status.id]
        reply = replace(
            command.reply,
            time=now,
            text=status.reason,
            outcome=status.outcome,
            evidence=status.evidence,
            pictures=status.pictures,
        )
        if command.asks is Asks.SEES:
            return [replace(reply, outcome=Outcome.ANSWERED)]
        if command.asks:
            openings = {Outcome.REFUSED: "I would refuse: ", Outcome.ACHIEVED: ""}
            opening = openings.get(Outcome(status.outcome), "I could not rehearse that: ")
            return [replace(reply, text=opening + status.reason, outcome=Outcome.ANSWERED)]
        if command.undone and status.outcome == Outcome.ACHIEVED:
            return [replace(reply, text=f"{status.reason} {command.undone}", outcome=Outcome.PARTIAL)]
        # An errand that is stopped ends when the robot does, or a script's next step would overrun the stop.
        if status.outcome == Outcome.CANCELLED and self._is_halted:
            self._halting[status.id] = reply
            return []
        return [reply]

    def settle(self, now: float, at_rest: bool) -> list[Reply | Stop]:
        """Called in every step. Returns what has come due by the time alone."""
        if now - self._settled_at > LEAP:
            for command in self._open.values():
                command.heard_at = now
        self._settled_at = now
        return [*self._give_up_on_silence(now), *self._confirm_halts(now, at_rest)]

    @property
    def _is_halted(self) -> bool:
        return self._halted_at > self._ordered_at

    def _give_up_on_silence(self, now: float) -> list[Reply | Stop]:
        """The agent reports on every goal twice a second, so one that it does not mention died with it."""
        outputs: list[Reply | Stop] = []
        for id_, command in list(self._open.items()):
            if now - command.heard_at > AGENT_PATIENCE:
                if self.errands[-1:] == [id_]:
                    outputs.append(Stop(now, "the language node, as the agent fell silent", ANYONE))
                del self._open[id_]
                text = "The agent fell silent, and may have died."
                outputs.append(replace(command.reply, time=now, text=text, outcome=Outcome.FAILED))
        for id_, reply in list(self._resuming.items()):
            if now - reply.time > AGENT_PATIENCE:
                del self._resuming[id_]
                outputs.append(replace(reply, time=now, text="The guard did not answer.", outcome=Outcome.FAILED))
        return outputs

    def _confirm_halts(self, now: float, at_rest: bool) -> list[Reply]:
        if self._is_halted and not (at_rest and now >= self._halted_at + SETTLING):
            return []
        replies = []
        for reply in self._halting.values():
            if at_rest or reply.outcome == Outcome.CANCELLED:
                replies.append(replace(reply, time=now))
            else:
                text = "A newer command came before I was at rest."
                replies.append(replace(reply, time=now, text=text, outcome=Outcome.CANCELLED))
        self._halting.clear()
        return replies
