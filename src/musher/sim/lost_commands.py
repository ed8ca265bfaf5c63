"""Ends the commands of a language node that died, so that a script never waits for a reply that cannot come."""

from dataclasses import replace

from musher.base.component import StepIO
from musher.base.messages import topics
from musher.base.messages.dialogue import GoalStatus, Outcome, Reply

PATIENCE = 5.0


class LostCommands:
    """A goal that the agent had taken on carries on, and the agent's word on it becomes the reply."""

    def __init__(self) -> None:
        self._open: dict[str, Reply] = {}
        self._statuses: dict[str, GoalStatus] = {}
        self._orphaned_at: dict[str, float] = {}
        self._first_start = True

    def step(self, io: StepIO) -> None:
        for utterance in io.all(topics.UTTERANCES):
            self._open[utterance.id] = Reply(io.now, utterance.id, "", "", "direct" if utterance.direct else "grammar")
        for reply in io.all(topics.REPLIES):
            if reply.id in self._open:
                self._open[reply.id] = reply
        self._statuses |= {
            status.id: replace(status, time=io.now) for status in io.all(topics.GOAL_STATUS) if status.id in self._open
        }
        for start in io.all(topics.STARTS):
            if start.node != "language":
                continue
            if not self._first_start:
                self._orphaned_at |= dict.fromkeys(self._open, io.now)
            self._first_start = False
        for id_, reply in list(self._open.items()):
            if reply.outcome or self._end(io, reply):
                del self._open[id_]
                self._statuses.pop(id_, None)
                self._orphaned_at.pop(id_, None)

    def _end(self, io: StepIO, reply: Reply) -> bool:
        orphaned_at = self._orphaned_at.get(reply.id)
        if orphaned_at is None:
            return False
        status = self._statuses.get(reply.id) or GoalStatus(0.0, reply.id)
        if not status.outcome and io.now - max(orphaned_at, status.time) > PATIENCE:
            status = GoalStatus(io.now, reply.id, Outcome.FAILED, "The language node died before it answered.")
        if status.outcome:
            io.send(topics.REPLIES, replace(reply, time=io.now, text=status.reason, outcome=status.outcome))
        return bool(status.outcome)
