"""The behaviour-based component: patterns in subsumption order. It hands up routes, and anything that moves."""

from dataclasses import replace
from typing import Protocol

from musher.base.messages.causes import Cause
from musher.base.messages.control import Act, Progress, Proposal, View
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import because
from musher.base.messages.world import Floats32, Percepts
from musher.base.robot_profile import RobotProfile
from musher.navigation.gate.rules import MAX_PROPOSAL_AGE, Selection, way_taken
from musher.navigation.interrap.acts import Says, Subject
from musher.navigation.planning.layer import PlanningLayer
from musher.navigation.reactive.rules import react

SUBSUMPTION = (Choice.EMERGENCY_BRAKE, Choice.EVADE, Choice.YIELD, Choice.SLOW_DOWN, Choice.WAIT, Choice.KEEP_LANE)
PATIENCE = 0.6  # how long it drives on among movers without a word from above


class RightOfWay(Protocol):
    """What a fleet asks of a robot's driving. Each method gives a slower proposal, or None to leave it as it is."""

    def restrain(self, keeping: Proposal, progress: Progress | None, percepts: Percepts) -> Proposal | None: ...

    def restrain_evasion(self, evasion: Proposal, percepts: Percepts) -> Proposal | None: ...


class BehaviourComponent:
    def __init__(
        self, robot: RobotProfile, lane_keeping: PlanningLayer, right_of_way: RightOfWay | None = None
    ) -> None:
        self._robot, self._right_of_way = robot, right_of_way
        self.lane_keeping = lane_keeping
        self._commanded: Proposal | None = None
        self._handed_up = False
        self._heard_at = 0.0

    def hear(self, act: Act, now: float) -> None:
        for behaviour in act.behaviours:
            self._commanded, self._heard_at = behaviour, now
        for route in act.routes:
            self.lane_keeping.adopt(route, now)
        if act.subject == Subject.GO_ROUND:
            self.lane_keeping.ask_again()

    def way_taken(self, route: Floats32, now: float) -> Floats32:
        return way_taken(route, self._commanded, now)

    def act(self, view: View) -> tuple[Selection, Proposal, Progress | None, list[Act]]:
        """What to do, the lane-keeping behaviour's own proposal and progress, and what to tell the PBC."""
        now, acts = view.percepts.time, []
        keeping, progress, request = self.lane_keeping.propose(view)
        if request:
            acts.append(
                Act(now, "bbc", "pbc", Says.DEMAND, Subject.ROUTE, self.lane_keeping.why_asked, requests=[request])
            )
        silent = now - self._heard_at > PATIENCE
        if view.percepts.movers and (not self._handed_up or (silent and round(now * 20) % 10 == 0)):
            self._heard_at = self._heard_at if self._handed_up else now
            acts.append(Act(now, "bbc", "pbc", Says.DEMAND, Subject.TRAFFIC, [because(Cause.MOVER_INVOLVED)]))
        elif self._handed_up and not view.percepts.movers:
            acts.append(Act(now, "bbc", "pbc", Says.INFORM, Subject.TRAFFIC, [because(Cause.MOVERS_GONE)]))
        silent &= self._handed_up and bool(view.percepts.movers)
        self._handed_up = bool(view.percepts.movers)

        patterns = [replace(keeping, action=Choice.KEEP_LANE) if keeping.action == Choice.FOLLOW_ROUTE else keeping]
        if (reflex := react(self._robot, view)).action != Choice.KEEP_LANE:
            patterns.append(reflex)
        if self._commanded and now - self._commanded.time <= MAX_PROPOSAL_AGE:
            patterns.append(self._commanded)
        if silent:
            patterns.append(Proposal(now, "", Choice.WAIT, reasons=[because(Cause.NO_PLAN_FOR_MOVER)]))
        restrained = self._right_of_way.restrain(keeping, progress, view.percepts) if self._right_of_way else None
        active = sorted(
            (each for each in reversed(patterns) if each.action),
            key=lambda each: SUBSUMPTION.index(Choice(each.action)),
        )
        top = active[0] if active else None
        if self._right_of_way and top and top.action == Choice.EVADE:  # a partner's way must not keep it in a car's
            restrained = self._right_of_way.restrain_evasion(top, view.percepts)
        if restrained and top and (top is patterns[0] or abs(restrained.linear) < abs(top.linear)):
            active.insert(0, restrained)
        lost = [because(Cause.BEHAVIOUR_SUBSUMED, action=each.action, winner=active[0].action) for each in active[1:]]
        winner = active[0] if active else None
        if winner and winner is not self._commanded and winner is not restrained:
            winner = replace(winner, layer="BBC")
        return Selection(winner, lost), keeping, progress, acts
