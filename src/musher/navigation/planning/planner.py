"""Answers a route request: with a route, or with whether the site or an obstacle stands in the way."""

from copy import copy
from dataclasses import replace
from itertools import accumulate, takewhile

from musher.base.geometry import Floats, advance, distance, unpack
from musher.base.messages.causes import Cause
from musher.base.messages.control import Leg, Motion, MotionKind, Route, RouteRequest, RouteState
from musher.base.messages.reasons import Ground, Reasons, because
from musher.base.messages.world import Point2D, Pose2D
from musher.base.robot_profile import RobotProfile
from musher.navigation.lidar_views import sees_behind, with_blind_sectors
from musher.navigation.margins import Doubt, margin_for
from musher.navigation.planning.backing_out import back_out
from musher.navigation.planning.hazards import (
    NEARBY,
    clearance,
    end_of,
    obstacle_points,
    sample,
    swing_of,
    window_round,
)
from musher.navigation.planning.lattice import Corner
from musher.navigation.planning.manoeuvres import NO_POINTS, Manoeuvres
from musher.navigation.planning.room_to_turn import room_in_a_turn
from musher.navigation.planning.route_search import AT_REST
from musher.navigation.planning.smoothing import line_to
from musher.navigation.planning.unseen_ground import UnseenGround
from musher.site.keepout import Keepout
from musher.site.rules.one_way import Aisle, OneWayAisles
from musher.site.rules.site_rules import SiteRules

FIRST_ROLL = 0.25
OVERSHOOT = 0.1
LEAD_SHARES = (1.0, 0.3)
STOP_COST = 2.0  # metres
NEAR_STOPS = 5.0
VIEWPOINT_STRIDE = 7  # points of the trail: about a metre


def plan_route(robot: RobotProfile, request: RouteRequest, rules: SiteRules | None = None) -> Route:
    """A route for the request, which first leads out if the robot is across an edge, or within the margin of one."""
    robot = with_blind_sectors(robot, request.blind_sectors)
    keepout = (rules or SiteRules(request.site, robot)).forbidden(request.time, request.start)
    start = request.start
    obstacles = obstacle_points(request.obstacles, robot, start)
    unseen = UnseenGround(robot, start, unpack(request.trail))
    viewpoints = unseen.viewpoints[::VIEWPOINT_STRIDE]
    planner = Manoeuvres(robot, keepout, request.motion, Doubt.of(robot, request), viewpoints, obstacles)
    if aisle := _against_an_aisle(planner, start, obstacles):
        return Route(request.id, RouteState.UNREACHABLE, [because(Cause.WRONG_WAY, name=aisle.zone.name)])
    route = _plan(planner, request)
    if route.state == RouteState.BLOCKED:
        return _after_backing_out(planner, request, obstacles, unseen) or route
    if route.state == RouteState.FOUND:
        return route
    outward = planner.way_out(start, obstacles, unseen.allows)
    if not outward:
        return route
    onward = _plan(planner, replace(request, start=end_of(outward[-1]), lead=0.0))
    if onward.state != RouteState.FOUND:
        return onward
    return replace(onward, legs=[*outward, *onward.legs])


def route_length(robot: RobotProfile, keepout: Keepout, start: Pose2D, goal: Point2D) -> float | None:
    """The metres of the route that the site alone would give, if it leaves one."""
    legs = Manoeuvres(
        robot, keepout, Motion(kind=MotionKind.DRIVE, target=Pose2D(goal.x, goal.y)), Doubt.of(robot)
    ).any_route(start, NO_POINTS)
    if legs is None:
        return None
    return sum(abs(leg.length) for leg in legs)


def site_refusal(robot: RobotProfile, keepout: Keepout, doubt: Doubt, start: Pose2D, goal: Point2D) -> Reasons:
    """The reasons that `plan_route` would give if the site itself left no way to the goal; otherwise nothing."""
    planner = Manoeuvres(robot, keepout, Motion(kind=MotionKind.STRAIGHT, target=Pose2D(goal.x, goal.y)), doubt)
    if planner.any_route(start, NO_POINTS) is not None:
        return []
    if legs := planner.way_out(start, NO_POINTS):
        start = end_of(legs[-1])
        if planner.any_route(start, NO_POINTS) is not None:
            return []
    return _what_rules_out(planner, start)


def goal_refusal(robot: RobotProfile, keepout: Keepout, doubt: Doubt, start: Point2D, goal: Point2D) -> Reasons:
    """Of those reasons, the ones that hold whichever way the robot faces at the start."""
    planner = Manoeuvres(robot, keepout, Motion(kind=MotionKind.STRAIGHT, target=Pose2D(goal.x, goal.y)), doubt)
    return planner.refusal.what_shuts_off(Pose2D(start.x, start.y))[0]


def _against_an_aisle(planner: Manoeuvres, start: Pose2D, obstacles: Floats) -> Aisle | None:
    """Whoever says "back up" does not mean a trip round the block, and may be standing in front of the robot."""
    if planner.motion.kind != MotionKind.STRAIGHT:
        return None
    aisle = planner.search.time.wrong_way([line_to(start, Corner(planner.motion.target.x, planner.motion.target.y))])
    if aisle and aisle.is_faced(start.yaw) and aisle.is_blocked(planner.robot.footprint, start, obstacles):
        return None
    return aisle


def _after_backing_out(
    planner: Manoeuvres, request: RouteRequest, obstacles: Floats, unseen: UnseenGround
) -> Route | None:
    """Only where there is another way to the goal, and the robot is at rest."""
    if request.lead or request.motion.kind == MotionKind.FACE:
        return None
    found = back_out(planner, request.start, obstacles)
    if found is None or not unseen.allows(found[1]):
        return None
    aisle, legs = found
    onward = planner.any_route(end_of(legs[-1]), obstacles)
    if onward is None:
        return None
    return Route(request.id, RouteState.FOUND, [because(Cause.BACKING_OUT, name=aisle.zone.name)], [*legs, *onward])


def _what_rules_out(planner: Manoeuvres, start: Pose2D) -> Reasons:
    site = planner.keepout.site
    if OneWayAisles(site).aisles:
        if closed := _closure_in_the_way(planner, start):
            target = planner.motion.target
            return [because(Cause.GOAL_WALLED_IN, x=target.x, y=target.y), because(Cause.NO_GAP, closed)]
        both_ways = copy(planner.keepout)
        both_ways.site = replace(site, rules=())
        legs = Manoeuvres(planner.robot, both_ways, planner.motion, planner.doubt).any_route(start, NO_POINTS)
        if aisle := planner.search.time.wrong_way(legs or []):
            target = planner.motion.target
            return [because(Cause.ONE_WAY_BARS, x=target.x, y=target.y, name=aisle.zone.name)]
    return planner.refusal.what_rules_out(start)


def _closure_in_the_way(planner: Manoeuvres, start: Pose2D) -> Ground | None:
    """An area that will open again, and without which the aisles would leave a way."""
    keepout = planner.keepout
    lasting = [zone for zone, part in zip(keepout.site.zones, keepout.parts, strict=False) if not part.opens]
    if len(lasting) == len(keepout.site.zones):
        return None
    opened = Manoeuvres(planner.robot, Keepout(replace(keepout.site, zones=lasting)), planner.motion, planner.doubt)
    poses = (Pose2D(*pose) for leg in opened.any_route(start, NO_POINTS) or [] for pose in sample(leg).tolist())
    met = (keepout.touching(planner.robot.footprint, pose) for pose in poses)
    return next((part for part in met if part and part.opens), None)


def _plan(planner: Manoeuvres, request: RouteRequest) -> Route:
    robot = planner.robot
    start = request.start
    remembered = obstacle_points(request.obstacles, robot, start)
    points = remembered
    hopeful = False
    legs = None
    if request.lead:
        legs = _rolling_on(planner, request, points)
    elif lead := _first_roll(planner, request, points):
        legs = planner.eased(planner.route(start, lead, points), points, lead)
    if legs is None:
        legs = planner.eased(planner.any_route(start, points), points, 0.0 if request.lead else AT_REST)
    if legs is None:
        hopeful = True
        legs, points = _go_and_look(planner, robot, request, remembered)
    if legs is None:
        return _no_route(planner, request, remembered)
    passages = [planner.passages[leg] for leg in legs if leg in planner.passages]
    if passages:  # the map decides which of its doors are wide enough, so that the answer is the one given beforehand
        shut_off = planner.refusal.what_shuts_off(start)[0]
        if shut_off:
            return Route(request.id, RouteState.UNREACHABLE, shut_off)
    trail = unpack(request.trail)
    unseen = UnseenGround(robot, start, trail)
    blind = unseen.metres_reversed(legs)
    if blind > robot.max_blind:
        reasons = [because(Cause.WOULD_REVERSE_BLIND, metres=max(blind, 0.1))]
        if robot.max_blind:
            reasons.append(because(Cause.BLIND_LIMIT, metres=robot.max_blind))
        state = RouteState.BLOCKED if len(trail) > 1 else RouteState.UNREACHABLE
        return Route(request.id, state, reasons)
    if not request.lead:  # a robot that is rolling has seen the ground just ahead
        legs = unseen.with_a_look(legs, lambda turn: _has_room(planner, turn, remembered))
    return Route(
        request.id, RouteState.FOUND, [*planner.search.why_not_straight(start, points, legs), *passages], legs, hopeful
    )


def _rolling_on(planner: Manoeuvres, request: RouteRequest, points: Floats) -> list[Leg] | None:
    """A route that begins straight on: for as far as the robot needs to brake, or less if that saves it a stop."""
    found = []
    for share in LEAD_SHARES:
        legs = planner.eased(planner.route(request.start, share * request.lead, points), points, 0.0)
        if legs is not None:
            found.append(legs)
            if not _stops_in(legs):
                break
    return min(found, key=lambda legs: planner.search.time.of(legs) + STOP_COST * _stops_in(legs), default=None)


def _stops_in(legs: list[Leg]) -> int:
    """To turn on the spot, or to reverse, within the reach of the lidar's map."""
    starts = accumulate((abs(leg.length) for leg in legs), initial=0.0)
    return sum(leg.length <= 0 for leg, start in zip(legs, starts, strict=False) if start < NEAR_STOPS)


def _first_roll(planner: Manoeuvres, request: RouteRequest, obstacles: Floats) -> float:
    """No lidar has seen what is just behind the tail, so the first turn of all waits until that is left behind."""
    is_first = len(unpack(request.trail)) == 1 and request.motion.kind == MotionKind.DRIVE
    start = request.start
    if not is_first or distance(start, request.motion.target) <= 1 or sees_behind(planner.robot):
        return 0.0
    footprint = planner.robot.footprint
    points = planner.search.hazards(window_round(start, start, FIRST_ROLL), obstacles)
    before, after = (room_in_a_turn(footprint, advance(start, metres, 0.0), points) for metres in (0.0, FIRST_ROLL))
    if after < min(before, margin_for(planner.robot) + OVERSHOOT):  # it would use up the room to turn
        return 0.0
    return FIRST_ROLL


def _has_room(planner: Manoeuvres, turn: Leg, obstacles: Floats) -> bool:
    points = planner.search.hazards(window_round(turn.start, turn.start, 0.0), obstacles)
    return planner.search.fits([turn], points, 0.75 * margin_for(planner.robot))


def _no_route(planner: Manoeuvres, request: RouteRequest, obstacles: Floats) -> Route:
    """It is blocked if there would be a route but for what the lidars show, and otherwise the site rules it out."""
    start = request.start
    if len(obstacles) or planner.keepout.site.walls:
        by_the_map = Manoeuvres(planner.robot, planner.keepout, planner.motion, planner.doubt)
        unhindered = by_the_map.any_route(start, NO_POINTS)
        if unhindered is not None:
            return Route(request.id, RouteState.BLOCKED, _what_blocks(planner, start, unhindered, obstacles))
    return Route(request.id, RouteState.UNREACHABLE, _what_rules_out(planner, start))


def _what_blocks(planner: Manoeuvres, start: Pose2D, unhindered: list[Leg], obstacles: Floats) -> Reasons:
    narrow: Reasons = []
    if planner.motion.kind != MotionKind.FACE:
        narrow = planner.why_too_narrow(start, obstacles)
    if not len(obstacles) or (planner.doubt.growth and planner.any_route(start, NO_POINTS) is None):
        return narrow or planner.refusal.what_rules_out(start)  # walls that do not show are the cause
    x, y = planner.search.first_met(unhindered, obstacles)
    return [because(Cause.OBSTACLE_BLOCKS, x=x, y=y), *narrow]


def _go_and_look(
    planner: Manoeuvres, robot: RobotProfile, request: RouteRequest, remembered: Floats
) -> tuple[list[Leg] | None, Floats]:
    """A route through what has not been seen on this trip, and may have gone; and the obstacles that it heeds.

    Until it first drives forward, the robot moves where the lidar cannot look, so there it heeds them all.
    """
    heeded = remembered
    for nearby in (NEARBY, swing_of(robot)):
        points = obstacle_points(request.obstacles, robot, request.start, request.motion.time, nearby)
        legs = planner.any_route(request.start, points) if len(points) < len(heeded) else None
        if legs is not None:
            blind = takewhile(lambda leg: leg.length <= 0, legs)
            if all(
                clearance(robot.footprint, leg, remembered)
                >= min(clearance(robot.footprint, leg, points), margin_for(robot))
                for leg in blind
            ):
                return legs, points
        heeded = points
    return None, heeded
