"""One robot's side of the joint plans: it finds its conflicts, has each settled, and keeps to what was agreed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.fleet import Accord, Beacon, Doing, Role
from musher.base.messages.reasons import Reason, Reasons, because
from musher.base.robot_profile import RobotProfile
from musher.explain.sentences import worded
from musher.fleet.mediation import Mediator, agreed_orders, elect, waits_for
from musher.fleet.passing_place import PassingPlaceChooser
from musher.fleet.path_conflicts import in_conflict, stands_in_the_way
from musher.navigation.interrap.speech_acts import Says
from musher.perception.partners import Partner, Partners

REPEAT = 0.5
LINGER = 1.5  # an order outlives its conflict by this much, since a robot has no way while it plans one
MEDIATOR_PATIENCE = 2.5  # after that, the first of the two by name mediates


@dataclass(frozen=True)
class _Demand:
    first_made: float
    last_made: float = -math.inf
    mediator: str = ""


class Negotiator:
    """Its host sends on what it gathers in `acts` and `decisions`."""

    def __init__(self, name: str, partners: Sequence[str], robot: RobotProfile) -> None:
        self._name, self._partners = name, Partners([name, *partners])
        self.passing_places, self._mediator = PassingPlaceChooser(robot), Mediator(name)
        self._robots: dict[str, Partner] = {}
        self._after: dict[str, float] = {}  # those that go first, with when each was last in conflict
        self._demands: dict[str, _Demand] = {}  # by the robot with which no order has been agreed yet
        self._said: dict[frozenset[str], tuple[str, ...]] = {}
        self.acts: list[Accord] = []
        self.decisions: list[Decision] = []

    def listen(self, beacons: Sequence[Beacon], acts: Sequence[Accord], now: float) -> None:
        """Takes the fleet's beacons, and answers the acts that are addressed to this robot."""
        for partner in self._partners.hear(beacons, now)[1]:
            if partner.name != self._name:
                self._record(now, Choice.SILENT, because(Cause.PARTNER_SILENT, partner=partner.name))
        self._robots = {partner.name: partner for partner in self._partners}
        for act in acts:
            if act.receiver != self._name or act.sender not in self._robots or len(act.pair) != 2:
                continue
            if act.says not in (Says.PROPOSE, Says.MODIFY, Says.COMMAND):
                self._say(*self._mediator.hear(act, self._robots, now))
            elif self._name in act.pair and act.pair <= self._robots.keys():
                self._answer(act, now)

    def role(self, now: float) -> Role:
        """Whom this robot must wait for now, and where. It asks the mediator about each new conflict."""
        own = self._robots.get(self._name)
        if own is None:
            return Role(now)
        conflicts = [each.name for each in self._others if in_conflict(own, each)]
        if own.beacon.state == Doing.FIXED:
            self.passing_places.way_out = None
        for name in list(self._after):
            self._review(name, name in conflicts, now)
        before = self.passing_places.chosen or self.passing_places.way_out
        if self.passing_places.follow(own, self._firsts, self._others, now):
            if own.beacon.state == Doing.IDLE:
                self.passing_places.leave_dead_end(own, self._firsts, now)
            for first in self._firsts:
                if stands_in_the_way(own, first):
                    self._withdraw(first.name, now, Cause.NO_WAY_OUT)
        place = self.passing_places.chosen or self.passing_places.way_out
        if place and place != before:
            making_way = because(Cause.MAKING_WAY, partners=" and ".join(self._after or conflicts))
            self._record(now, Choice.MAKE_WAY, making_way, because(Cause.PASSING_PLACE, x=place.x, y=place.y))
        unsettled = [name for name in conflicts if name not in self._after and not self._lets_me_go_first(name)]
        self._demands = {name: self._demand(name, now) for name in unsettled}
        return Role(now, sorted({*conflicts, *self._after}), list(self._after), unsettled, [place] if place else [])

    @property
    def _others(self) -> list[Partner]:
        return [partner for name, partner in self._robots.items() if name != self._name]

    @property
    def _firsts(self) -> list[Partner]:
        return [self._robots[name] for name in self._after if name in self._robots]

    def _lets_me_go_first(self, name: str) -> bool:
        return self._name in self._robots[name].beacon.after

    def _review(self, name: str, is_in_conflict: bool, now: float) -> None:
        first, own = self._robots.get(name), self._robots[self._name]
        has_a_way = first is not None and first.beacon.state != Doing.IDLE
        if first and ((is_in_conflict and has_a_way) or self.passing_places.chosen or stands_in_the_way(own, first)):
            self._after[name] = now
        orders = agreed_orders(self._robots)
        ring = {each for each in waits_for(self._name, orders) if self._name in waits_for(each, orders)}
        if own.beacon.state == Doing.FIXED:
            self._withdraw(name, now, Cause.CANNOT_MOVE)
        elif first is None or first.beacon.state == Doing.FIXED:
            self._withdraw(name, now, Cause.PARTNER_CANNOT_MOVE)
        elif now - self._after[name] > LINGER:
            self._withdraw(name, now, Cause.WAYS_PARTED)
        elif name in ring and self._name == max(ring):  # two mediators have ruled at once
            self._withdraw(name, now, Cause.WAITING_IN_A_RING)

    def _withdraw(self, name: str, now: float, why: Cause) -> None:
        del self._after[name]
        self._say(
            Accord(now, self._name, elect(self._name, self._robots), Says.INFORM, name, self._name), why=[because(why)]
        )

    def _demand(self, name: str, now: float) -> _Demand:
        earlier = self._demands.get(name, _Demand(now))
        if now - earlier.last_made < REPEAT:
            return earlier
        pair = sorted((self._name, name))
        mediator = pair[0]
        if now - earlier.first_made < MEDIATOR_PATIENCE:
            # The beacons do not show this conflict yet, so it may join two groups.
            mediator = min(elect(each, self._robots) for each in pair)
        if mediator != earlier.mediator:
            self._record(now, Choice.ELECT, because(Cause.MEDIATOR_ELECTED, mediator=mediator, partner=name))
        self._say(Accord(now, self._name, mediator, Says.DEMAND, pair[0], pair[1]))
        return _Demand(earlier.first_made, now, mediator)

    def _answer(self, act: Accord, now: float) -> None:
        is_second, price = act.second == self._name, 0.0
        if act.says == Says.COMMAND:
            if is_second:
                self._after[act.first] = now
            else:
                self._after.pop(act.second, None)
            return
        if is_second:
            price = self.passing_places.price(
                self._robots[self._name], [*self._firsts, self._robots[act.first]], self._others
            )
        says = Says.ACCEPT if price <= act.price else Says.REJECT
        self._say(Accord(now, self._name, act.sender, says, act.first, act.second, price))

    def _say(self, *acts: Accord, why: Reasons = ()) -> None:
        self.acts += acts
        if not acts:
            return
        act = acts[0]
        role = "party" if act.says in (Says.DEMAND, Says.ACCEPT, Says.REJECT, Says.INFORM) else "mediator"
        key = act.pair | {role}
        if self._said.get(key) != (act.says, act.first):  # a repetition is not recorded
            self._said[key] = act.says, act.first
            names = named(sender=act.sender, receiver=" and ".join(each.receiver for each in acts))
            decision = Decision(act.time, "fleet", act.says, Rule.SPEECH_ACT, [_content(act), *why], names=names)
            self.decisions.append(worded(decision))

    def _record(self, now: float, choice: Choice, *reasons: Reason) -> None:
        self.decisions.append(worded(Decision(now, "fleet", choice, Rule.COOPERATION, reasons)))


def _content(act: Accord) -> Reason:
    match act.says:
        case Says.DEMAND:
            cause = Cause.WAYS_MEET
        case Says.INFORM:
            cause = Cause.NO_LONGER_WAITS
        case Says.REJECT if math.isfinite(act.price):
            return because(Cause.WAY_COSTS, first=act.first, second=act.second, metres=act.price)
        case Says.REJECT:
            cause = Cause.NO_PASSING_PLACE
        case _:
            cause = Cause.ORDER_OF_GOING
    return because(cause, first=act.first, second=act.second)
