"""A robot lines up with a gap that is little wider than itself, whatever its shape."""

import importlib
import math
import re
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from shapely.affinity import rotate

from musher.base.footprint import Footprint, RoundFootprint, footprint_of
from musher.base.messages.causes import Cause
from musher.base.messages.control import RouteState
from musher.base.messages.world import Point2D, Pose2D, Site
from musher.explain.sentences import words
from musher.navigation.planning.hazards import end_of
from musher.navigation.planning.line_curves import biarc
from support.routes import clearance, returns_from, route_to, zone
from support.runs import husky_with, play

SITE = Site(bounds=[Point2D(-2, -3), Point2D(9, 3)])
SHAPES = {
    "off_centre": Footprint(0.9, 0.6, Point2D(0.3, 0.1)),
    "round": RoundFootprint(0.6, 0.6),
    "wedge": footprint_of(np.array([(0.6, 0.0), (-0.2, 0.3), (-0.2, -0.3)])),
}


def wall(x, y, width, depth=0.1):
    return [shapely.box(x, y + width / 2, x + depth, 5), shapely.box(x, -5, x + depth, y - width / 2)]


def passages(route):
    return [each for each in route.reasons if each.cause == Cause.NARROW_PASSAGE]


@pytest.mark.parametrize(("robot", "seed"), [("husky_a200", 4), ("jackal", 3), ("turtlebot4", 2)])
def test_each_robot_passes_its_door_slowly_and_says_why(tmp_path, monkeypatch, robot, seed):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    scenario, _ = importlib.import_module("doors").scenario_for(robot, seed % 2 == 0, seed, tmp_path)
    played = play(tmp_path, scenario | {"sensors": "realistic"}, seed=seed)
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert played.result["min_obstacle_clearance"] > 0.06
    assert max(each.linear for each in played.messages["percepts"] if abs(each.pose.x) < 0.3) < 0.25
    assert any(passages(each) for each in played.decisions("gate"))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("degrees", [0, 17])
def test_any_shape_takes_the_middle_of_a_door_at_any_angle(husky, shape, degrees):
    robot = replace(husky, footprint=SHAPES[shape])
    sides = [rotate(side, degrees, (3, 0)) for side in wall(3, 0.83, 0.8)]
    route = route_to(robot, SITE, (6, -1), obstacles=returns_from(*sides))
    end = end_of(route.legs[-1])
    assert (end.x, end.y) == pytest.approx((6, -1), abs=0.1)
    assert clearance(robot, route, shapely.union_all(sides)) > 0.09


def test_doors_in_a_row_and_a_long_passage_are_passed_one_by_one(husky):
    sides = [*wall(1.5, 1.03, 0.87), *wall(4, -1.02, 0.87, depth=3)]
    route = route_to(
        husky, replace(SITE, walls=[zone(side) for side in sides]), (8.1, 1), obstacles=returns_from(*sides)
    )
    assert [each.figure("y") for each in passages(route)] == pytest.approx([1.03, -1.02], abs=0.01)
    assert clearance(husky, route, shapely.union_all(sides)) > 0.09


@pytest.mark.parametrize(("start", "lines_up_again"), [(Pose2D(2.9, 0.02), False), (Pose2D(2.3, 0.2, 0.3), True)])
def test_a_robot_in_the_door_drives_on_and_one_askew_before_it_lines_up_again(husky, start, lines_up_again):
    robot = replace(husky, max_blind=2.0)
    sides = wall(3, 0, 0.87)
    route = route_to(robot, SITE, (6, 1), start=start, obstacles=returns_from(*sides))
    assert (min(leg.start.x for leg in route.legs) < start.x - 0.1) == lines_up_again
    assert clearance(robot, route, shapely.union_all(sides)) > 0.06


def test_a_gap_that_only_the_lidar_sees_is_refused_with_its_width(husky):
    route = route_to(husky, SITE, (6, 0), obstacles=returns_from(*wall(3, 1, 0.751)))
    assert route.state == RouteState.BLOCKED
    assert words(*route.reasons[1:]) in [
        f"the way is only 0.75 m wide at ({x}, 1), and I need 0.82 m" for x in (3, 3.1)
    ]


def test_the_reply_gives_the_width_of_a_gap_that_shows_only_on_the_way(tmp_path):
    sides = [{"x": 3, "y": y, "length": 0.1, "width": 1.0} for y in (-0.75, 0.75)]
    scenario = {
        "robot": husky_with(tmp_path, lidar={"range_max": 2.4, "rays": 360}),
        "site": {"bounds": [[-1, -1.25], [5, 1.25]]},
        "sensors": {"lidar_rate": 10},
        "obstacles": sides,
        "script": [{"say": "go to 4.2, 0"}],
    }
    (command,) = play(tmp_path, scenario).result["commands"]
    assert command["outcome"] == "failed"
    assert re.search(r"only 0\.(4[89]|5[0-2]) m wide at \(3.*, and I need 0\.82 m", command["reply"])


def test_forbidden_areas_keep_their_margin_even_where_the_lidar_sees_them(husky):
    sides = wall(3, 0, 0.87)
    site = replace(SITE, zones=[zone(side, "beds") for side in sides])
    route = route_to(husky, site, (6, 0), obstacles=returns_from(*sides))
    assert route.state == RouteState.UNREACHABLE
    assert words(*route.reasons).endswith("and I need 0.91 m")


@pytest.mark.parametrize("shape", SHAPES)
def test_a_route_and_its_turns_keep_the_margin_for_the_true_shape(husky, shape):
    robot = replace(husky, footprint=SHAPES[shape], max_blind=5.0)
    posts = [shapely.box(x, y, x + 0.3, y + 0.3) for x, y in ((-0.9, 0.55), (0.2, -1.0), (2, -0.2), (3.2, 1))]
    route = route_to(robot, SITE, (4.2, 1.1), start=Pose2D(yaw=math.pi), obstacles=returns_from(*posts))
    assert clearance(robot, route, shapely.union_all(posts)) > 0.11


def pallet_in_a_corridor(gap):
    """The gap is between the pallet and the corridor's right wall, which is the x axis."""
    return [shapely.box(-2, -0.2, 9, 0), shapely.box(-2, 2.6, 9, 2.8), shapely.box(3, gap, 4, 2.6)]


@pytest.mark.parametrize("start", [Pose2D(0, 1.5, 3.0), Pose2D(0, 1.0), Pose2D(1.2, 0.6, -0.2)])
@pytest.mark.parametrize("gap", [0.86, 0.92])
def test_a_gap_beside_a_long_wall_is_joined_and_left_by_curves(husky, start, gap):
    sides = pallet_in_a_corridor(gap)
    route = route_to(husky, SITE, (8, 1.5), start=start, obstacles=returns_from(*sides))
    assert route.state == RouteState.FOUND
    assert all(leg.length >= 0 for leg in route.legs)
    assert clearance(husky, route, shapely.union_all(sides)) > 0.075


def test_a_robot_that_is_on_its_way_to_such_a_gap_does_not_go_back_to_line_up(husky):
    obstacles = returns_from(*pallet_in_a_corridor(0.92))
    route = route_to(husky, SITE, (8, 1.5), start=Pose2D(1.2, 0.6, -0.2), obstacles=obstacles)
    assert min(end_of(leg).x for leg in route.legs) > 1.2


def test_the_robot_passes_a_pallet_that_leaves_little_of_a_corridor(tmp_path):
    walls = [{"x": 0, "y": y, "length": 16, "width": 0.2} for y in (-1.5, 1.4)]
    pallet = {"x": 3, "y": 0.4, "length": 1.2, "width": 1.8}
    played = play(tmp_path, {"site": {}, "obstacles": [*walls, pallet], "script": [{"goal": "goto(7, 0)"}]})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


@pytest.mark.parametrize("seed", range(20))
def test_two_arcs_join_any_pose_to_one_ahead(seed):
    chance = np.random.default_rng(seed)
    start = Pose2D(*chance.uniform((-5, -2, -1), (-0.5, 2, 1)).tolist()) if seed else Pose2D(-2)
    first, second = biarc(start, Pose2D())
    assert (first.start, end_of(first)) == (start, second.start)
    assert astuple(end_of(second)) == pytest.approx((0, 0, 0), abs=1e-9)
