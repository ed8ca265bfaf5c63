"""The mediator's side of a negotiation. It repeats itself whenever a party demands again, and so needs no timer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from musher.base.messages.fleet import Accord
from musher.fleet.path_conflicts import better_first
from musher.navigation.interrap.speech_acts import Says
from musher.perception.partners import Partner

SIDESTEP = 2.5  # metres of making way that are asked without a second thought
MEMORY = 2.0  # seconds after its last change that a case is forgotten; by then the beacons show it
Robots = Mapping[str, Partner]


def elect(name: str, robots: Robots) -> str:
    """The first by name of the robots that conflicts link to this one. All who hear the same beacons agree."""
    linked, fringe = {name}, [name]
    while fringe:
        last = robots[fringe.pop()].beacon
        fresh = {
            other
            for other, partner in robots.items()
            if other not in linked and (other in last.conflicts or last.name in partner.beacon.conflicts)
        }
        linked |= fresh
        fringe += fresh
    return min(linked)


def waits_for(name: str, orders: set[tuple[str, str]]) -> set[str]:
    """All that go before a robot, directly or through others. Each order is of a first and a second."""
    before: set[str] = set()
    while fresh := {first for first, second in orders if second == name or second in before} - before:
        before |= fresh
    return before


def agreed_orders(robots: Robots) -> set[tuple[str, str]]:
    """Each pair of a first and a second that the beacons show."""
    return {(first, name) for name, each in robots.items() for first in each.beacon.after if first in robots}


@dataclass
class _Case:
    first: str
    second: str
    changed_at: float
    says: Says = Says.PROPOSE
    price: float = SIDESTEP
    accepted: set[str] = field(default_factory=set)


class Mediator:
    """Holds one case for each pair of robots that have asked it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._cases: dict[frozenset[str], _Case] = {}

    def hear(self, act: Accord, robots: Robots, now: float) -> list[Accord]:
        """What to tell the two robots, in answer to an act of one of them."""
        self._cases = {pair: case for pair, case in self._cases.items() if now - case.changed_at < MEMORY}
        if act.says == Says.INFORM:
            self._cases.pop(act.pair, None)
        if act.says == Says.INFORM or not act.pair <= robots.keys():
            return []
        case = self._cases.get(act.pair)
        if act.says == Says.DEMAND:
            case = self._cases[act.pair] = case or self._open(act, robots, now)
        elif case is None or case.says == Says.COMMAND or act.first != case.first:
            return []
        elif act.says == Says.REJECT:
            case = self._cases[act.pair] = self._modified(case, act.price, robots, now)
        else:
            case.accepted.add(act.sender)
            if case.accepted != act.pair:
                return []
            case.says, case.changed_at = Says.COMMAND, now
        return [Accord(now, self._name, to, case.says, case.first, case.second, case.price) for to in sorted(act.pair)]

    def _open(self, act: Accord, robots: Robots, now: float) -> _Case:
        first = better_first(robots[act.first], robots[act.second]).name
        (second,) = act.pair - {first}
        if self._closes_a_ring(first, second, robots):
            return _Case(second, first, now)
        return _Case(first, second, now)

    def _modified(self, case: _Case, price: float, robots: Robots, now: float) -> _Case:
        """The other is asked to make way, if that costs it less. Failing that, the first order stands at any price."""
        if math.isinf(case.price):
            return case
        has_a_way = len(robots[case.second].way) > 1
        if not has_a_way or self._closes_a_ring(case.second, case.first, robots):
            return _Case(case.first, case.second, now, Says.MODIFY, math.inf)
        if case.says != Says.PROPOSE:
            price = math.inf
        return _Case(case.second, case.first, now, Says.MODIFY, price)

    def _closes_a_ring(self, first: str, second: str, robots: Robots) -> bool:
        """Robots that wait for each other in a ring would wait for ever."""
        orders = agreed_orders(robots) | {(case.first, case.second) for case in self._cases.values()}
        return second in waits_for(first, orders - {(first, second), (second, first)})
