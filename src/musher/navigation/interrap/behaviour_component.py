"""The behaviour-based component: patterns in subsumption order. It hands up routes, and anything that moves."""

from dataclasses import dataclass, replace
from typing import Protocol

from musher.base.messages.causes import Cause
from musher.base.messages.control import Act, Progress, Proposal, View
from musher.base.messages.decisions import Choice
from musher.base.messages.reasons import because
from musher.base.messages.world import Floats32, Percepts
from musher.base.robot_profile import RobotProfile
from musher.navigation.gate.rules import MAX_PROPOSAL_AGE, Selection, way_taken
from musher.navigation.interrap.speech_acts import Says, Subject
from musher.navigation.planning.layer import PlanningLayer
from musher.navigation.reactive.rules import react

SUBSUMPTION = (Choice.EMERGENCY_BRAKE, Choice.EVADE, Choice.YIELD, Choice.SLOW_DOWN, Choice.WAIT, Choice.KEEP_LANE)
PATIENCE = 0.6  # how long it drives on among movers without a word from above


class RightOfWay(Protocol):
    """What a fleet asks of a robot's driving. Each method gives a slower proposal, or None to leave it as it is."""

    def restrain(self, keeping: Proposal, progress: Progress | None, percepts: Percepts) -> Proposal | None: ...

    def restrain_evasion(self, evasion: Proposal, percepts: Percepts) -> Proposal | None: ...


@dataclass(frozen=True)
class BbcOutput:
    """What the BBC makes of one time slice."""

    selection: Selection
    keeping: Proposal  # the lane-keeping behaviour's own proposal, whether or not it won
    progress: Progress | None
    acts: list[Act]  # for the PBC


class BehaviourComponent:
    """Keeps to the lane by itself, and runs the behaviours that the PBC commands."""

    def __init__(
        self, robot: RobotProfile, lane_keeping: PlanningLayer, right_of_way: RightOfWay | None = None
    ) -> None:
        self._robot, self._right_of_way = robot, right_of_way
        self.lane_keeping = lane_keeping
        self._commanded: Proposal | None = None
        self._handed_up = False
        self._heard_at = 0.0

    def hear(self, act: Act, now: float) -> None:
        """Takes a behaviour, a route or an order to plan again from the PBC."""
        for behaviour in act.behaviours:
            self._commanded, self._heard_at = behaviour, now
        for route in act.routes:
            self.lane_keeping.adopt(route, now)
        if act.subject == Subject.GO_ROUND:
            self.lane_keeping.ask_again()

    def way_taken(self, route: Floats32, now: float) -> Floats32:
        """The route, or the evasion that the PBC has commanded in its place."""
        return way_taken(route, self._commanded, now)

    def act(self, view: View) -> BbcOutput:
        """Runs the behaviours for one time slice."""
        now = view.percepts.time
        keeping, progress, request = self.lane_keeping.propose(view)
        acts = []
        if request:
            why = self.lane_keeping.why_asked
            acts.append(Act(now, "bbc", "pbc", Says.DEMAND, Subject.ROUTE, why, requests=[request]))
        pbc_is_silent = now - self._heard_at > PATIENCE
        is_abandoned = pbc_is_silent and self._handed_up and bool(view.percepts.movers)
        acts += self._tell_of_traffic(view.percepts, pbc_is_silent)
        return BbcOutput(self._select(view, keeping, progress, is_abandoned), keeping, progress, acts)

    def _tell_of_traffic(self, percepts: Percepts, pbc_is_silent: bool) -> list[Act]:
        """Movers are handed up when they appear, and twice a second while the PBC does not answer."""
        now, had_handed_up = percepts.time, self._handed_up
        self._handed_up = bool(percepts.movers)
        if had_handed_up and not percepts.movers:
            return [Act(now, "bbc", "pbc", Says.INFORM, Subject.TRAFFIC, [because(Cause.MOVERS_GONE)])]
        if not percepts.movers:
            return []
        if not had_handed_up:
            self._heard_at = now
        elif not (pbc_is_silent and round(now * 20) % 10 == 0):
            return []
        return [Act(now, "bbc", "pbc", Says.DEMAND, Subject.TRAFFIC, [because(Cause.MOVER_INVOLVED)])]

    def _select(self, view: View, keeping: Proposal, progress: Progress | None, is_abandoned: bool) -> Selection:
        """The first active behaviour in subsumption order, unless another robot holds it back."""
        own = keeping
        if keeping.action == Choice.FOLLOW_ROUTE:
            own = replace(keeping, action=Choice.KEEP_LANE)
        active = [each for each in reversed([own, *self._other_behaviours(view, is_abandoned)]) if each.action]
        active.sort(key=lambda each: SUBSUMPTION.index(Choice(each.action)))
        restrained = None
        if self._right_of_way:
            restrained = self._right_of_way.restrain(keeping, progress, view.percepts)
        if not active:
            return Selection(None, [])
        top = active[0]
        if self._right_of_way and top.action == Choice.EVADE:  # a partner's way must not keep it in a car's
            restrained = self._right_of_way.restrain_evasion(top, view.percepts)
        if restrained and (top is own or abs(restrained.linear) < abs(top.linear)):
            active.insert(0, restrained)
        winner, *losers = active
        lost = [because(Cause.BEHAVIOUR_SUBSUMED, action=each.action, winner=winner.action) for each in losers]
        if winner is not self._commanded and winner is not restrained:
            winner = replace(winner, layer="BBC")
        return Selection(winner, lost)

    def _other_behaviours(self, view: View, is_abandoned: bool) -> list[Proposal]:
        now, behaviours = view.percepts.time, []
        reflex = react(self._robot, view)
        if reflex.action != Choice.KEEP_LANE:
            behaviours.append(reflex)
        if self._commanded and now - self._commanded.time <= MAX_PROPOSAL_AGE:
            behaviours.append(self._commanded)
        if is_abandoned:
            behaviours.append(Proposal(now, "", Choice.WAIT, reasons=[because(Cause.NO_PLAN_FOR_MOVER)]))
        return behaviours
