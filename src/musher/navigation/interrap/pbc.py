"""The plan-based component: local plans, for a route or for one mover. It hands up whatever needs more than one."""

from dataclasses import replace

from musher.base.messages.control import Act, Route, RouteRequest, View
from musher.navigation.interrap.acts import Says
from musher.navigation.modeling.layer import ModelingLayer, Outlook
from musher.navigation.situations import Situation

MAX_STEP_TIME = 15.0  # a step of a joint plan that has not ended by now never will


class PlanComponent:
    def __init__(self, predictor: ModelingLayer) -> None:
        self.predictor = predictor
        self._watching = False
        self._handed_up_at: float | None = None
        self._step = ""  # of the joint plan, as the CC last commanded
        self._outlook: Outlook | None = None
        self.acts: list[Act] = []
        self.searches: list[RouteRequest] = []

    def hear(self, act: Act, now: float) -> None:
        match act.sender, act.says, act.subject:
            case "bbc", Says.DEMAND, "route" if self._handed_up_at is not None and self._is_giving_way:
                reason = f"{act.reason}, and the way round must wait for the traffic"
                self._say(
                    now, "bbc", Says.REJECT, "route", reason, routes=[Route(act.requests[0].id, "blocked", reason)]
                )
            case "bbc", Says.DEMAND, "route":
                self.searches += act.requests
            case "bbc", Says.DEMAND, "traffic":
                self._watching = True
                self._say(now, "bbc", Says.ACCEPT, "traffic")
            case "bbc", Says.INFORM, "traffic":
                self._watching = False
            case "cc", Says.PROPOSE | Says.MODIFY, _:
                cornered = not self._is_giving_way
                if cornered and act.steps[0] != "evade":
                    self._say(now, "cc", Says.REJECT, "joint plan", "standing still would be hit")
                else:
                    self._say(now, "cc", Says.ACCEPT, "joint plan")
            case "cc", Says.COMMAND, "go round" | "carry on":
                self._finish(now, act.subject)
            case "cc", Says.COMMAND, step if self._handed_up_at is not None:
                self._step = step

    @property
    def _is_giving_way(self) -> bool:
        return self._outlook is not None and self._outlook.may_wait

    def found(self, route: Route, now: float) -> None:
        self._say(
            now, "bbc", Says.COMMAND if route.state == "found" else Says.REJECT, "route", route.reason, routes=[route]
        )

    def consider(self, view: View) -> Outlook | None:
        now = view.percepts.time
        if not self._watching and self._handed_up_at is None:
            return None
        self._outlook = outlook = self.predictor.consider(view, brake=self._step == "brake and yield")
        behaviour = replace(outlook.proposal, layer="CC" if self._step else "PBC")
        self._say(now, "bbc", Says.COMMAND, behaviour.action or "keep_lane", behaviour.reason, behaviours=[behaviour])

        threats = [
            *outlook.threats,
            *(["an obstacle was in the lane"] if view.situation == Situation.COMPLEX_CONFLICT else []),
        ]
        if self._handed_up_at is None:
            if len(threats) > 1:
                self._handed_up_at = now
                self._say(now, "cc", Says.DEMAND, "several threats", " and ".join(threats), steps=threats)
        elif now - self._handed_up_at > MAX_STEP_TIME:
            self._finish(now, "go round")
        elif self._step and not outlook.threats:
            self._say(now, "cc", Says.INFORM, "step done", "no mover is in the way now")
        return outlook

    def _finish(self, now: float, last_step: str) -> None:
        self._handed_up_at, self._step = None, ""
        self._say(now, "bbc", Says.COMMAND, last_step)

    def _say(self, now: float, receiver: str, says: Says, subject: str, reason: str = "", **content: list) -> None:  # type: ignore[type-arg]
        self.acts.append(Act(now, "pbc", receiver, says, subject, reason, **content))
