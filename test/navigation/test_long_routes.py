"""Routes across a large site, which the navigation mesh finds."""

import math
import random

import pytest
import shapely

from musher.base.messages.control import RouteState
from musher.base.messages.world import Point2D, Pose2D, Site
from musher.navigation.margins import margin_for
from musher.navigation.planning.hazards import end_of
from musher.navigation.planning.navigation_mesh import is_large
from musher.site.keepout import Keepout
from support.routes import clearance, returns_from, route_to, zone

SIDE = 80
BOUNDS = [Point2D(0, 0), Point2D(SIDE, 0), Point2D(SIDE, SIDE), Point2D(0, SIDE)]
START, GOAL = Pose2D(2, 2), (78, 78)


def site_of(shapes):
    site = Site(zones=[zone(shape, f"zone {index}") for index, shape in enumerate(shapes)], bounds=BOUNDS)
    assert is_large(Keepout(site))
    return site


def scattered(seed):
    chance = random.Random(seed)
    corners = [(chance.uniform(5, 70), chance.uniform(5, 70)) for _ in range(120)]
    return [shapely.box(x, y, x + chance.uniform(0.3, 4), y + chance.uniform(0.3, 4)) for x, y in corners]


def assert_sound(robot, route, shapes):
    """It leads from the start to the goal in one piece, and keeps its margin."""
    assert route.state == RouteState.FOUND
    here = START
    for leg in route.legs:
        assert math.dist((here.x, here.y), (leg.start.x, leg.start.y)) < 0.02
        assert abs(math.remainder(here.yaw - leg.start.yaw, math.tau)) < 0.05
        here = end_of(leg)
    assert math.dist((here.x, here.y), GOAL) < 0.08
    assert clearance(robot, route, shapely.union_all(shapes)) >= margin_for(robot) - 0.02


@pytest.mark.parametrize("seed", range(4))
def test_a_route_among_many_zones_is_sound_and_short(husky, seed):
    shapes = scattered(seed)
    route = route_to(husky, site_of(shapes), GOAL, start=START)
    assert_sound(husky, route, shapes)
    assert sum(abs(leg.length) for leg in route.legs) < 1.25 * math.dist((START.x, START.y), GOAL)


def test_it_goes_round_what_only_the_lidar_shows(husky):
    shapes = scattered(0)
    crate = shapely.box(3.2, 3.2, 4.4, 4.4)
    route = route_to(husky, site_of(shapes), GOAL, start=START, obstacles=returns_from(crate))
    assert_sound(husky, route, [*shapes, crate])


@pytest.mark.parametrize(("gap", "state"), [(2.0, RouteState.FOUND), (0.5, RouteState.UNREACHABLE)])
def test_it_finds_the_one_gap_in_a_long_fence_if_it_fits(husky, gap, state):
    posts = [shapely.box(x, 20, x + 0.2, 20.2) for x in range(10, 70, 5)] * 9
    fence = [shapely.box(0, 40, 6, 41), shapely.box(6 + gap, 40, SIDE, 41)]
    route = route_to(husky, site_of([*posts, *fence]), GOAL, start=START)
    assert route.state == state
    if state == RouteState.FOUND:
        assert_sound(husky, route, [*posts, *fence])
