"""Searches for a route that keeps one margin from everything: straight if it can, and otherwise on a lattice."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from musher.base.geometry import Floats, advance, distance, relative, to_local
from musher.base.messages.causes import Cause
from musher.base.messages.control import Leg, Motion, MotionKind
from musher.base.messages.reasons import Reasons, because
from musher.base.messages.world import Point2D, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.lidar_views import sees_behind
from musher.navigation.margins import margin_for
from musher.navigation.planning.elastic_band import eased, part_of, sharp_stretches
from musher.navigation.planning.hazards import COMFORT, clearance, end_of, sample, window_round
from musher.navigation.planning.lattice import Corner, Lattice
from musher.navigation.planning.room_to_turn import leg_to_room
from musher.navigation.planning.smoothing import MAX_ROUNDED_TURN, Smoother, line_to, pivot_to
from musher.navigation.planning.travel_time import END_ROOM, TravelTime
from musher.site.keepout import Keepout, Window

ALREADY_THERE = 0.04
MAX_REVERSE = 3.0  # further than this, it is quicker to turn round
PADS = (3.0, 12.0, 48.0, 200.0)
WORTH_A_SEARCH = 0.5  # metres at top speed, that a slow zone adds to the straight line
WIDEST_DETOUR = 48.0  # round a slow zone
EASED_ROOM = 0.15  # a curve may come so near, where the corners that it replaces kept further off
AT_REST = 1e-6  # metres from which to ease a route, so that its first turn stays one on the spot
SAME_OBSTACLE, MOST_NAMED = 1.5, 3  # metres between returns, and obstacles in one explanation
MAX_EDGES = 10_000.0  # metres of them, in one search
MAX_AREA = 250_000.0  # square metres searched at once


class RouteSearch:
    """For one motion, over one version of the ruled-out ground."""

    def __init__(self, robot: RobotProfile, keepout: Keepout, motion: Motion) -> None:
        self._robot = robot
        self._footprint = robot.footprint
        self._margin = margin_for(robot)
        self._keepout = keepout
        self._kind = motion.kind
        self._target = motion.target
        self._goal = Point2D(motion.target.x, motion.target.y)
        self.time = TravelTime(robot, keepout)

    def route(self, start: Pose2D, lead: float, obstacles: Floats) -> list[Leg] | None:
        """One that begins with `lead` metres straight on, if there is one."""
        if self._keepout.touching(self._footprint, start):
            return None
        if self._kind == MotionKind.FACE:
            return self._turn(start, self.hazards(window_round(start, start, 0.0), obstacles))
        if distance(start, self._goal) < ALREADY_THERE:
            return []
        if self._keepout.covering(self._goal.x, self._goal.y):
            return None
        rolling = [Leg(start, lead, 0.0)] if lead else []
        origin = end_of(rolling[0]) if rolling else start
        self.time.set_ends(start, origin, self._goal)
        found: list[list[Leg]] = []
        for pad, window in zip(PADS, self.windows(origin), strict=False):
            points = self.hazards(window, obstacles)
            if rolling and (not self.fits(rolling, points, self._margin) or self.time.wrong_way(rolling)):
                return None
            if not rolling and (legs := self._back_up(start, points, obstacles)):
                return legs
            smoother = Smoother(self._footprint, self._margin, points, self.time)
            if lines := self._direct(origin, points):
                found.append(smoother.round_corners(start, rolling + lines))
                if self._kind == MotionKind.STRAIGHT or self._lost_in(lines) < WORTH_A_SEARCH:
                    return found[-1]
            corners, enclosed = self._search(origin, points, window)
            if corners is not None:
                found.append(smoother.round_corners(start, rolling + smoother.straighten(origin, corners)))
                # A way outside this window would be longer by at least its pad.
                if min(map(self._lost_in, found)) < pad or pad >= WIDEST_DETOUR:
                    break
            if enclosed:
                break
        return min(found, key=self.time.of, default=None)

    def straight(self, start: Pose2D, rolling: list[Leg], obstacles: Floats) -> list[Leg] | None:
        """The straight line, after the `rolling` legs, if it has room and no slow zone is worth going round."""
        origin = end_of(rolling[0]) if rolling else start
        if self._keepout.crosses(origin, self._goal):
            return None
        points = self.hazards(window_round(origin, self._goal, 3.0), obstacles)
        lines = self._direct(origin, points)
        if lines is None or (self._kind != MotionKind.STRAIGHT and self._lost_in(lines) >= WORTH_A_SEARCH):
            return None
        return Smoother(self._footprint, self._margin, points, self.time).round_corners(start, rolling + lines)

    def _lost_in(self, legs: list[Leg]) -> float:
        """What slow zones add to the legs, in metres at top speed."""
        return self.time.of(legs) - sum(abs(leg.length) for leg in legs)

    def any_route(self, start: Pose2D, obstacles: Floats) -> list[Leg] | None:
        """Where the search finds none from the start, it tries again from where there is room to turn."""
        legs = self.route(start, 0.0, obstacles)
        if legs is not None or self._kind == MotionKind.FACE:
            return legs
        points = self.hazards(window_round(start, start, 8.0), obstacles)
        leg = leg_to_room(self._footprint, self._margin, start, points)
        if leg is None or self.time.wrong_way([leg]):
            return None
        onward = self.route(end_of(leg), 0.0, obstacles)
        return None if onward is None else [leg, *onward]

    def ease(self, legs: list[Leg], obstacles: Floats, begins_at: float) -> list[Leg]:
        """The route with its sharp corners made into curves, from so many metres on, wherever that keeps clear."""
        if self._kind != MotionKind.DRIVE:
            return legs
        reversing = [index for index, leg in enumerate(legs) if leg.length < 0]
        if reversing:
            return [*legs[: reversing[-1] + 1], *self.ease(legs[reversing[-1] + 1 :], obstacles, AT_REST)]
        length = sum(leg.length for leg in legs)
        done: list[Leg] = []
        done_to = 0.0
        for first, last in sharp_stretches(legs, begins_at):
            sharp = part_of(legs, first, last)
            if any(abs(leg.turn) > MAX_ROUNDED_TURN for leg in sharp):  # it is quicker to turn on the spot
                continue
            poses = np.concatenate([sample(leg) for leg in sharp])
            points = self.hazards((*(poses[:, :2].min(axis=0) - 1), *(poses[:, :2].max(axis=0) + 1)), obstacles)
            smooth = eased(self._footprint, self._margin, sharp, points, ends_freely=last == length)
            needed = min(self._least_room(sharp, points), EASED_ROOM + 0.02) - 0.02
            is_allowed = self.time.is_clear_of_aisles(smooth) and self._lost_in(smooth) <= self._lost_in(sharp) + 0.1
            if is_allowed and self._least_room(smooth, points) >= max(needed, self._margin):
                done += [*part_of(legs, done_to, first), *smooth]
                done_to = last
        if not done:
            return legs
        return [*done, *part_of(legs, done_to, math.inf)]

    def _least_room(self, legs: list[Leg], points: Floats) -> float:
        poses = np.concatenate([sample(leg) for leg in legs])
        rooms = [
            self._footprint.clearances(part, points[self._footprint.within_reach(part, points, COMFORT)], COMFORT).min()
            for part in np.array_split(poses, len(poses) // 25 + 1)
        ]
        return float(min(rooms))

    def why_not_straight(self, start: Pose2D, obstacles: Floats, taken: Sequence[Leg] = ()) -> Reasons:
        """What the straight line to the goal would meet, if anything. `taken` is the route, if it is known."""
        line = line_to(start, Corner(self._goal.x, self._goal.y))
        if self._kind == MotionKind.FACE or not ALREADY_THERE < line.length < PADS[-1]:
            return []
        reach = self._footprint.radius + COMFORT
        for owner in self._keepout.beside(start, self._goal, reach):
            edges = self._keepout.edges(window_round(start, self._goal, reach), only=[owner])[0]
            if not self.fits([line], edges, self._margin):
                return [because(Cause.GROUND_ON_LINE, self._keepout.parts[owner])]
        if not self.fits([line], obstacles, self._margin):
            return [because(Cause.OBSTACLE_ON_LINE, x=x, y=y) for x, y in self._all_met(line, obstacles)]
        if sum(abs(leg.length) for leg in taken) < line.length + 0.1:
            return []
        if aisle := self.time.wrong_way([line]):
            return [because(Cause.ONE_WAY_ON_LINE, name=aisle.zone.name)]
        if slow := self.time.slowest_on(line):
            return [because(Cause.SLOW_ZONE_ON_LINE, slow.ground)]
        return []

    def _all_met(self, line: Leg, obstacles: Floats) -> list[Floats]:
        """A point of each of the first few obstacles that a straight leg meets, in their order."""
        local = to_local(advance(line.start, line.length / 2, 0.0), obstacles)
        is_met = self._footprint.swept(line.length).squared_gaps(local[:, 0], local[:, 1]) < self._margin**2
        order = local[is_met, 0].argsort()
        gaps = np.flatnonzero(np.diff(local[is_met, 0][order]) > SAME_OBSTACLE)
        return [self.first_met([line], each) for each in np.split(obstacles[is_met][order], gaps + 1)[:MOST_NAMED]]

    def first_met(self, legs: list[Leg], obstacles: Floats) -> Floats:
        """Where a route that ignores obstacles meets one."""
        rooms = [max(clearance(self._footprint, leg, obstacles), self._margin) for leg in legs]
        leg = legs[rooms.index(min(rooms))]
        ends = np.array([(at.x, at.y) for at in (leg.start, end_of(leg))])
        to_start, to_end = (np.hypot(*(obstacles - end).T) for end in ends)
        met: Floats = obstacles[(1.05 * to_start + to_end).argmin()].round(1)
        return met

    def _turn(self, start: Pose2D, points: Floats) -> list[Leg] | None:
        pivot = pivot_to(start, self._target.yaw)
        # A turn cannot stray from its course, so it needs less margin.
        return [pivot] if self.fits([pivot], points, self._margin * 0.75) else None

    def _back_up(self, start: Pose2D, points: Floats, obstacles: Floats) -> list[Leg] | None:
        local = relative(start, self._target)
        if self._kind != MotionKind.STRAIGHT or not -MAX_REVERSE <= local.x < 0 or abs(local.y) > 0.1:
            return None
        line = line_to(start, Corner(self._goal.x, self._goal.y, reverse=True))
        aisle = self.time.wrong_way([line])
        if aisle:
            may_back_out = aisle.is_faced(start.yaw) and aisle.is_blocked(self._footprint, start, obstacles)
            return [line] if may_back_out and self.fits([line], points, self._margin) else None
        if sees_behind(self._robot) and self.fits([line], points, self._margin):
            return [line]
        # No lidar sees behind, so look over a shoulder first.
        glance = Leg(start, 0.0, math.pi / 2)
        looked = [glance, pivot_to(end_of(glance), line.start.yaw), line]
        for legs in (looked, [line]):
            if self.fits(legs, points, self._margin):
                return legs
        return None

    def _direct(self, start: Pose2D, points: Floats) -> list[Leg] | None:
        line = line_to(start, Corner(self._goal.x, self._goal.y))
        at_ends = (clearance(self._footprint, Leg(end, 0.0, 0.0), points) for end in (line.start, end_of(line)))
        roomy = self.fits([line], points, max(self._margin, min(*at_ends, COMFORT) - 0.01))
        is_allowed = not self.time.wrong_way([line]) and (
            line.length < END_ROOM or self.time.is_clear_of_aisles([line])
        )
        if roomy and is_allowed and self.fits([pivot_to(start, line.start.yaw)], points, self._margin):
            return [line]
        return None

    def _search(self, start: Pose2D, points: Floats, window: Window) -> tuple[list[Corner] | None, bool]:
        """Tries a lattice along the map's axes, as most walls are, and then one along the robot's own."""
        enclosed = True
        askew = abs(math.remainder(start.yaw, math.pi / 2)) > 0.03
        cramped = not self.fits([Leg(start, 0.0, self._footprint.full_turn)], points, self._margin)
        rotations = [0.0]
        if askew or cramped:
            rotations.append(start.yaw)
        for rotation in rotations:
            lattice = Lattice(self._footprint, self._margin, points, window, start, rotation)
            corners = lattice.search(self._goal, self.time)
            if corners is not None:
                return self._end_exactly(start, corners, points), False
            enclosed &= lattice.enclosed
        return None, enclosed

    def _end_exactly(self, start: Pose2D, corners: list[Corner], points: Floats) -> list[Corner]:
        """Moves the last corner from its cell onto the goal, where that is safe."""
        for kept in range(len(corners) - 1, max(len(corners) - 8, -1), -1):
            before = corners[kept - 1] if kept else Corner(start.x, start.y)
            arrival = line_to(Pose2D(before.x, before.y), corners[kept]).start
            line = line_to(arrival, Corner(self._goal.x, self._goal.y, corners[kept].reverse))
            is_allowed = abs(line.length) > 0.25 and not self.time.wrong_way([line])
            if is_allowed and self.fits([pivot_to(arrival, line.start.yaw), line], points, self._margin):
                return [*corners[:kept], Corner(self._goal.x, self._goal.y, corners[kept].reverse)]
        return corners

    def windows(self, start: Pose2D) -> Iterator[Window]:
        """Ever larger boxes to search in."""
        last = None
        for pad in PADS:
            left, bottom, right, top = window_round(start, self._goal, pad)
            if corners := self._keepout.site.bounds:
                xs, ys = [corner.x for corner in corners], [corner.y for corner in corners]
                whole = (max(xs) - min(xs)) * (max(ys) - min(ys))
                if whole < min(1.3 * (right - left) * (top - bottom), MAX_AREA / 2):  # hardly dearer, and final
                    left, bottom, right, top = -math.inf, -math.inf, math.inf, math.inf
                left, bottom = max(left, min(xs) - 0.2), max(bottom, min(ys) - 0.2)
                right, top = min(right, max(xs) + 0.2), min(top, max(ys) + 0.2)
            if (right - left) * (top - bottom) > MAX_AREA or last == (left, bottom, right, top):
                return
            last = left, bottom, right, top
            if self._keepout.edge_length(last) > MAX_EDGES:
                return
            yield last

    def hazards(self, window: Window, obstacles: Floats) -> Floats:
        """The edges and obstacles that a route within the window could come near."""
        reach = self._footprint.radius + COMFORT + self._margin + 0.3
        low, high = np.array(window[:2]) - reach, np.array(window[2:]) + reach
        near = obstacles[((obstacles > low) & (obstacles < high)).all(axis=1)]
        return np.concatenate((self._keepout.edges((low[0], low[1], high[0], high[1]))[0], near))

    def fits(self, legs: list[Leg], points: Floats, margin: float) -> bool:
        """Whether all the legs keep that margin."""
        return all(clearance(self._footprint, leg, points) >= min(margin, COMFORT) for leg in legs)
