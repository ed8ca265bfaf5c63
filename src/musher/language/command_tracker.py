"""Follows the goals, stops and pauses that have been passed on, each to its one final reply."""

from dataclasses import dataclass, replace

from musher.base.messages.control import ANYONE, Stop, Switch
from musher.base.messages.decisions import Choice, Decision
from musher.base.messages.dialogue import GoalRequest, GoalStatus, Outcome, Reply

AGENT_PATIENCE = 5.0
LEAP = 1.0  # the clock leaps when it is first heard, or heard again, and that is no silence of the agent's
SETTLING = 0.3  # commands that were already on their way may still move a robot that looks at rest


@dataclass
class _Order:
    reply: Reply  # all of it but the outcome
    order: str
    heard_at: float
    is_rehearsal: bool = False


class CommandTracker:
    def __init__(self) -> None:
        self._open: dict[str, _Order] = {}
        self._resuming: dict[str, Reply] = {}
        self._halting: dict[str, Reply] = {}  # each sent once the robot is at rest
        self._halted_at = self._ordered_at = -1.0
        self._settled_at = 0.0

    @property
    def errands(self) -> list[str]:
        return [id_ for id_, order in self._open.items() if order.order != "aside"]

    def give(self, request: GoalRequest, by: str, *, is_rehearsal: bool = False) -> list[GoalRequest | Reply]:
        reply = Reply(request.time, request.id, "", "", by, () if is_rehearsal else request.goals)
        self._open[request.id] = _Order(reply, request.order, request.time, is_rehearsal)
        self._ordered_at = self._ordered_at if request.order == "aside" else request.time
        return [request] if is_rehearsal else [request, reply]

    def halt(self, time: float, reply: Reply | None = None) -> None:
        self._halted_at = max(time, self._halted_at)
        if reply:
            self._halting[reply.id] = reply

    def resume(self, reply: Reply, program: str) -> Switch:
        self._resuming[reply.id], self._ordered_at = reply, reply.time
        return Switch(reply.time, reply.id, "resume", program or "the operator", program)

    def hear_guard(self, decision: Decision, now: float) -> list[Reply]:
        if decision.node != "interlocks" or (reply := self._resuming.pop(decision.goal_id, None)) is None:
            return []
        return [
            replace(reply, time=now)
            if decision.choice == Choice.GRANTED
            else replace(reply, time=now, text=decision.reason, outcome=Outcome.REFUSED)
        ]

    def hear_agent(self, status: GoalStatus, now: float) -> list[Reply]:
        if (order := self._open.get(status.id)) is None:
            return []
        order.heard_at = now
        if not status.outcome:
            return []
        del self._open[status.id]
        reply = replace(order.reply, time=now, text=status.reason, outcome=status.outcome, evidence=status.evidence)
        if order.is_rehearsal:
            openings = {Outcome.REFUSED: "I would refuse: ", Outcome.ACHIEVED: ""}
            opening = openings.get(Outcome(status.outcome), "I could not rehearse that: ")
            return [replace(reply, text=opening + status.reason, outcome=Outcome.ANSWERED)]
        # An errand that is stopped ends when the robot does, or a script's next step would overrun the stop.
        if status.outcome == Outcome.CANCELLED and self._is_halted:
            self._halting[status.id] = reply
            return []
        return [reply]

    def settle(self, now: float, at_rest: bool) -> list[Reply | Stop]:
        if now - self._settled_at > LEAP:
            for order in self._open.values():
                order.heard_at = now
        self._settled_at = now
        return [*self._give_up_on_silence(now), *self._confirm_halts(now, at_rest)]

    @property
    def _is_halted(self) -> bool:
        return self._halted_at > self._ordered_at

    def _give_up_on_silence(self, now: float) -> list[Reply | Stop]:
        """The agent reports on every goal twice a second, so one that it does not mention died with it."""
        said: list[Reply | Stop] = []
        for id_ in [id_ for id_, order in self._open.items() if now - order.heard_at > AGENT_PATIENCE]:
            said += [Stop(now, "the language node, as the agent fell silent", ANYONE)] * (self.errands[-1:] == [id_])
            said.append(
                replace(
                    self._open.pop(id_).reply,
                    time=now,
                    text="The agent fell silent, and may have died.",
                    outcome=Outcome.FAILED,
                )
            )
        for id_ in [id_ for id_, reply in self._resuming.items() if now - reply.time > AGENT_PATIENCE]:
            said.append(
                replace(self._resuming.pop(id_), time=now, text="The guard did not answer.", outcome=Outcome.FAILED)
            )
        return said

    def _confirm_halts(self, now: float, at_rest: bool) -> list[Reply]:
        if self._is_halted and not (at_rest and now >= self._halted_at + SETTLING):
            return []
        replies, self._halting = [replace(reply, time=now) for reply in self._halting.values()], {}
        overrun = "A newer command came before I was at rest."
        return [
            each
            if at_rest or each.outcome == Outcome.CANCELLED
            else replace(each, text=overrun, outcome=Outcome.CANCELLED)
            for each in replies
        ]
