"""What the agent makes of the latest sweep: beliefs, and the openings and walls that a command refers to."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from musher import bdi
from musher.agent.errand_actions import ErrorCode
from musher.agent.reachability import Reachability
from musher.base.geometry import compose, to_local, to_parent, unpack, wrap
from musher.base.messages.world import Percepts, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.explain.scene_words import SIDES, lies, side_phrase, sighting, whereabouts
from musher.perception.scene_features import RANGE, Opening, Thing, openings_among, things_among

CLEARANCE = 0.4  # beyond the circle that the robot turns in
LANE_MARGIN = 0.1
SHORTEST_DRIVE = 0.1
SAME_EDGE = 0.5  # a wall on the map and the same wall in the sweep
KINDS = ("opening", "wall", "obstacle")


class Sight:
    """It looks only when a plan asks, so that a robot that never does pays nothing."""

    def __init__(
        self,
        actions: bdi.Actions,
        robot: RobotProfile,
        reachability: Reachability,
        believe: Callable[[str, list[bdi.Struct]], None],
    ) -> None:
        """`believe` makes the terms the agent's only percepts of a name."""
        self._robot = robot
        self._reachability = reachability
        self._stand_off = robot.footprint.radius + CLEARANCE
        self._pose = Pose2D()
        self._points = np.empty((0, 2))
        self._things: list[Thing] = []  # within RANGE
        self._openings: list[Opening] = []
        self.percepts = Percepts(0.0, Pose2D())
        self._believe = believe

        @actions.action("Renew `seen_opening`, `seen_wall` and `seen_obstacle` from the lidar.", name="sight.look")
        def look(call: bdi.Call) -> None:
            self._look()
            for name, rows in self._beliefs().items():
                self._believe(name, [bdi.struct(name, *(round(n, 2) + 0.0 for n in row)) for row in rows])

        @actions.predicate("What the last look showed of a kind, on a side.", name="sight.described", outputs=1)
        def described(kind: object, side: object) -> str:
            kinds = KINDS if str(kind) == "all" else [_one_of(KINDS, kind)]
            return " ".join(sighting(each, str(side), self._descriptions(each, _one_of(SIDES, side))) for each in kinds)

        @actions.predicate(
            "The centre of an opening, the way through it, and a distance to stand from it.",
            name="sight.opening",
            outputs=4,
        )
        def opening(side: object, rank: object) -> tuple[float, float, float, float]:
            chosen = self._chosen(_one_of(SIDES, side), rank)
            at = compose(self._pose, Pose2D(chosen.x, chosen.y, chosen.yaw))
            return at.x, at.y, at.yaw, self._stand_off

        @actions.predicate("How far it can drive towards a `wall`, or `anything`.", name="sight.room_ahead", outputs=1)
        def room_ahead(end: object) -> float:
            return round(self._room_towards(0.0, end), 2)

        @actions.predicate("The same would hold at that heading, or it is out of view.", name="sight.may_drive")
        def may_drive(end: object, yaw: float) -> bool:
            bearing = wrap(yaw - self._pose.yaw)
            return not self._sees(bearing) or self._room_towards(bearing, end) > 0

    def _look(self) -> None:
        if self.percepts.fault:
            raise _refusal(f"I cannot look just now: {self.percepts.fault}.")
        self._pose = self.percepts.pose
        self._points = to_local(self._pose, unpack(self.percepts.points))
        things = things_among(self._points)
        self._things = [each for each in things if np.hypot(*each.points.T).min() < RANGE]
        self._openings = openings_among(things, self._sees)

    def _sees(self, bearing: float) -> bool:
        in_view = any(abs(wrap(bearing - each.yaw)) <= each.field_of_view / 2 for each in self._robot.lidars)
        blind = unpack(self.percepts.blind_sectors, 3)
        return in_view and not any((bearing - start) % math.tau <= (end - start) % math.tau for _, start, end in blind)

    def _walls(self) -> list[shapely.LineString]:
        return [shapely.LineString(run) for each in self._things for run in each.straight_runs]

    def _obstacles(self) -> list[Thing]:
        return [each for each in self._things if len(each.points) > 2 and not each.is_wall]

    def _beliefs(self) -> dict[str, list[tuple[float, ...]]]:
        """In the map's frame."""
        pose = self._pose
        openings = []
        for each in self._openings:
            at = compose(pose, Pose2D(each.x, each.y, each.yaw))
            openings.append((at.x, at.y, each.width, at.yaw))
        walls = [to_parent(pose, shapely.get_coordinates(each)).ravel().tolist() for each in self._walls()]
        obstacles = [(*to_parent(pose, each.points).mean(axis=0).tolist(), each.size) for each in self._obstacles()]
        return {"seen_opening": list(openings), "seen_wall": list(map(tuple, walls)), "seen_obstacle": obstacles}

    def _descriptions(self, kind: str, side: str) -> list[str]:
        """Nearest first."""
        if kind == "opening":
            seen = [(each.x, each.y, f"{each.width:.1f} m wide") for each in self._openings]
        elif kind == "wall":
            nearest = [(shapely.shortest_line(each, shapely.Point(0, 0)).coords[0], each) for each in self._walls()]
            seen = [(at[0], at[1], f"{wall.length:.1f} m long") for at, wall in nearest]
        else:
            centres = [(each.points.mean(axis=0), each) for each in self._obstacles()]
            seen = [(at[0], at[1], f"{thing.size:.1f} m across") for at, thing in centres]
        seen.sort(key=lambda each: math.hypot(each[0], each[1]))
        return [f"one {size}, {whereabouts(x, y)}" for x, y, size in seen if lies(side, x, y, self._pose.yaw)]

    def _chosen(self, side: str, rank: object) -> Opening:
        """Raises a refusal unless the words pick out just one. Those that the robot has passed are not counted."""
        found = [each for each in self._openings if lies(side, each.x, each.y, self._pose.yaw)]
        if str(rank) not in ("any", "nearest") and side in ("any", "left", "right"):
            found = [each for each in found if each.x > -each.width / 2]
        if side == "ahead":  # a side door further down a corridor is not "the door ahead", where one faces the robot
            found = [each for each in found if abs(each.yaw) < math.pi / 4] or found
        if not found:
            raise _refusal(sighting("opening", side, []))
        told = sighting("opening", side, [f"one {whereabouts(each.x, each.y)}" for each in found])
        if isinstance(rank, int | float):
            if not 1 <= rank <= len(found):
                raise _refusal(f"{told} That is fewer than you counted.")
            chosen = found[int(rank) - 1]
        elif _one_of(("any", "nearest", "farthest"), rank) == "any" and len(found) > 1:
            raise _refusal(f"{told} Which one?")
        else:
            chosen = found[-1 if str(rank) == "farthest" else 0]
        if chosen.width < self._robot.width:
            sizes = f"{chosen.width:.2f} m wide, and I am {self._robot.width:.2f} m"
            raise _refusal(f"The opening{side_phrase(side)} is {sizes}.")
        return chosen

    def _room_towards(self, bearing: float, end: object) -> float:
        """It leaves room to turn round at the end. Raises a refusal where there is no such end."""
        to_a_wall = _one_of(("wall", "anything"), end) == "wall"
        turn = Pose2D(0.0, 0.0, bearing)
        half_width = self._robot.width / 2 + LANE_MARGIN
        in_lane = [
            (float(ahead.min()), thing.is_wall)
            for thing in things_among(to_local(turn, self._points))
            if len(ahead := thing.points[(abs(thing.points[:, 1]) < half_width) & (thing.points[:, 0] > 0), 0])
        ]
        seen, is_wall = min(in_lane, default=(math.inf, False))
        allowed = self._reachability.allowed_ahead(compose(self._pose, turn), half_width)
        if to_a_wall and math.isinf(seen):
            raise _refusal("I see no wall that way.")
        if to_a_wall and not is_wall:
            raise _refusal(f"There is an obstacle {seen:.1f} m that way, before any wall.")
        if to_a_wall and allowed < seen - SAME_EDGE:
            raise _refusal(f"The site lets me go only {allowed:.1f} m that way, and the wall is {seen:.1f} m off.")
        room = min(seen, allowed) - self._stand_off
        if math.isinf(room):
            raise _refusal("I see nothing that way to stop at. How far shall I go?")
        if room < SHORTEST_DRIVE:
            raise _refusal("I am as far as I can go and still turn round.")
        return room


def _one_of(names: tuple[str, ...], given: object) -> str:
    if str(given) not in names:
        raise _refusal(f"Expected one of {', '.join(names)}, not {str(given)[:40]}.")
    return str(given)


def _refusal(words: str) -> bdi.Failure:
    return bdi.Failure(words, ErrorCode.REFUSED.value)
