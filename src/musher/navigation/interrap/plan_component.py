"""The plan-based component: local plans, for a route or for one mover. It hands up whatever needs more than one."""

from dataclasses import replace
from typing import Any

from musher.base.messages.causes import Cause
from musher.base.messages.control import Act, Route, RouteRequest, RouteState, View
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import Reasons, because
from musher.navigation.interrap.speech_acts import Says, Subject
from musher.navigation.modeling.layer import ModelingLayer, Outlook
from musher.navigation.situations import Situation

MAX_STEP_TIME = 15.0  # a step of a joint plan that has not ended by now never will


class PlanComponent:
    """Its host sends on what it gathers in `acts` and `searches`."""

    def __init__(self, predictor: ModelingLayer) -> None:
        self.predictor = predictor
        self._watching = False
        self._handed_up_at: float | None = None
        self._step = ""  # of the joint plan, as the CC last commanded
        self._outlook: Outlook | None = None
        self.acts: list[Act] = []
        self.searches: list[RouteRequest] = []

    def hear(self, act: Act, now: float) -> None:
        """Answers one act, from the BBC below or the CC above."""
        match act.sender, act.says, act.subject:
            case "bbc", Says.DEMAND, Subject.ROUTE if self._handed_up_at is not None and self._is_giving_way:
                # The BBC asks again for the reason that it was last given.
                reasons = [reason for reason in act.reasons if reason.cause != Cause.DETOUR_MUST_WAIT]
                reasons.append(because(Cause.DETOUR_MUST_WAIT))
                blocked = Route(act.requests[0].id, RouteState.BLOCKED, reasons)
                self._say(now, "bbc", Says.REJECT, Subject.ROUTE, reasons, routes=[blocked])
            case "bbc", Says.DEMAND, Subject.ROUTE:
                self.searches += act.requests
            case "bbc", Says.DEMAND, Subject.TRAFFIC:
                self._watching = True
                self._say(now, "bbc", Says.ACCEPT, Subject.TRAFFIC)
            case "bbc", Says.INFORM, Subject.TRAFFIC:
                self._watching = False
            case "cc", Says.PROPOSE | Says.MODIFY, _:
                cornered = not self._is_giving_way
                if cornered and act.steps[0] != Subject.EVADE:
                    self._say(now, "cc", Says.REJECT, Subject.JOINT_PLAN, [because(Cause.STANDING_IS_UNSAFE)])
                else:
                    self._say(now, "cc", Says.ACCEPT, Subject.JOINT_PLAN)
            case "cc", Says.COMMAND, Subject.GO_ROUND | Subject.CARRY_ON:
                self._finish(now, act.subject)
            case "cc", Says.COMMAND, step if self._handed_up_at is not None:
                self._step = step

    @property
    def _is_giving_way(self) -> bool:
        return self._outlook is not None and self._outlook.may_wait

    def found(self, route: Route, now: float) -> None:
        """Hands the result of a route search down to the BBC."""
        self._say(
            now,
            "bbc",
            Says.COMMAND if route.state == RouteState.FOUND else Says.REJECT,
            Subject.ROUTE,
            route.reasons,
            routes=[route],
        )

    def consider(self, view: View) -> Outlook | None:
        """While there is traffic, commands a behaviour for this slice, and hands several threats up."""
        now = view.percepts.time
        if not self._watching and self._handed_up_at is None:
            return None
        self._outlook = outlook = self.predictor.consider(view, brake=self._step == Subject.BRAKE_AND_YIELD)
        behaviour = replace(outlook.proposal, layer="CC" if self._step else "PBC")
        self._say(
            now, "bbc", Says.COMMAND, behaviour.action or Choice.KEEP_LANE, behaviour.reasons, behaviours=[behaviour]
        )

        threats = list(outlook.threats)
        if view.situation == Situation.COMPLEX_CONFLICT:
            threats.append(because(Cause.OBSTACLE_AMONG_MOVERS))
        if self._handed_up_at is None:
            if len(threats) > 1:
                self._handed_up_at = now
                self._say(now, "cc", Says.DEMAND, Subject.SEVERAL_THREATS, threats)
        elif now - self._handed_up_at > MAX_STEP_TIME:
            self._finish(now, Subject.GO_ROUND)
        elif self._step and not outlook.threats:
            self._say(now, "cc", Says.INFORM, Subject.STEP_DONE, [because(Cause.WAY_IS_CLEAR)])
        return outlook

    def _finish(self, now: float, last_step: str) -> None:
        self._handed_up_at, self._step = None, ""
        self._say(now, "bbc", Says.COMMAND, last_step)

    def _say(self, now: float, receiver: str, says: Says, subject: str, reasons: Reasons = (), **content: Any) -> None:
        self.acts.append(Act(now, "pbc", receiver, says, subject, reasons, **content))
