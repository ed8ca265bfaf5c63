"""Turns the engine's records into the decisions that go on the trace."""

from dataclasses import replace

from musher import bdi
from musher.agent.program import cite
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.reasons import Reason, Reasons, because, quoted
from musher.base.messages.trace import MAX_EVIDENCE
from musher.explain.sentences import plan_words, worded

MAX_PASSED_OVER = 200


class DecisionLog:
    """Of all that the engine does, it keeps the plans chosen, the turns of persistent goals, and what is printed."""

    def __init__(self) -> None:
        self._desired: set[str] = set()  # the persistent goals that are on record, so that their ends are too

    def of_records(self, records: list[bdi.Record], goal_id: str) -> list[Decision]:
        """The decisions among one step's records. `goal_id` is of the operator's goal under way."""
        decisions = []
        for record in records:
            if decision := self._of_record(record):
                served = goal_id if record.goal is not None else ""
                decisions.append(worded(replace(decision, goal_id=served)))
        return decisions

    def _of_record(self, record: bdi.Record) -> Decision | None:
        match record:
            case bdi.PlanChosen():
                return _plan_chosen(record)
            case bdi.GoalEnded() if not record.intention and record.term in self._desired:
                self._desired.remove(record.term)
                reasons = [because(Cause.GOAL_ENDED, state=str(record.state)), *_if_any(record.message)]
                return _of_commitment(record, Choice.ENDED, reasons)
            case bdi.GoalChanged():
                self._desired.add(record.term)
                return _of_commitment(record, Choice(record.change), _if_any(record.reason))
            case bdi.Printed():
                return Decision(record.time, "agent", Choice.PRINT, reasons=[quoted(record.text)])
            case bdi.Warned() if record.goal is None:
                return Decision(record.time, "agent", Choice.WARNING, reasons=[quoted(record.text)])
        return None


def _plan_chosen(record: bdi.PlanChosen) -> Decision:
    lost = [
        because(Cause.PLAN_PASSED_OVER, plan=plan_words(**cite(each.plan)), text=each.reason)
        for each in record.lost[:MAX_PASSED_OVER]
    ]
    return Decision(
        record.time,
        "agent",
        Choice.PLAN,
        Rule.PLAN,
        [quoted(record.event[:MAX_EVIDENCE])],
        names=named(**cite(record.plan)),
        evidence=[quoted(record.plan.context[:MAX_EVIDENCE])],
        lost=lost,
    )


def _of_commitment(record: bdi.GoalEnded | bdi.GoalChanged, choice: Choice, reasons: Reasons) -> Decision:
    return Decision(record.time, "agent", choice, Rule.COMMITMENT, reasons, goals=[record.term[:MAX_EVIDENCE]])


def _if_any(text: str) -> list[Reason]:
    return [quoted(text)] if text else []
