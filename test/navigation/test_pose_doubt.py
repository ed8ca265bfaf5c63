"""Routes keep the margin that the guard demands for the pose's error."""

import math
from dataclasses import replace

import pytest
import shapely

from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.control import GuardStatus, Motion, MotionKind, RouteState, View
from musher.base.messages.world import Mover, Percepts, Point2D, Pose2D, Site, no_floats
from musher.explain.sentences import words
from musher.navigation.lane import read_lane
from musher.navigation.margins import Doubt
from musher.navigation.modeling.layer import ModelingLayer
from musher.navigation.planning.layer import PlanningLayer
from musher.navigation.planning.planner import plan_route
from musher.sensing.localisation import Localisation
from support.routes import clearance, returns_from, route_to, zone
from support.runs import play

POND = shapely.box(2, -1, 4, 1)
SITE = {"bounds": [[-3, -5], [11, 5]], "forbidden": [{"name": "pond", "polygon": [[2, -1], [8, -1], [8, 1], [2, 1]]}]}


def guard_margin(robot, error):
    return Doubt.of(robot, Percepts(0.0, Pose2D(), pose_error=error, yaw_error=error / 10)).guard_margin


def with_error(monkeypatch, error_at):
    readings = Localisation.readings

    def doubted(self, now):
        return [replace(each, error=error_at(now), yaw_error=0.02) for each in readings(self, now)]

    monkeypatch.setattr(Localisation, "readings", doubted)


@pytest.mark.parametrize("error", [0.1, 0.5])
@pytest.mark.parametrize("kind", ["zones", "unknown", "walls"])
def test_a_route_keeps_the_guards_margin_from_what_only_the_map_shows(husky, kind, error):
    site = Site(**{kind: [zone(POND)]}, bounds=[Point2D(-2, -2.5), Point2D(8, 3.5)])
    route = route_to(husky, site, (6, 0), error)
    assert clearance(husky, route, POND) > guard_margin(husky, error) + 0.03
    assert clearance(husky, route, shapely.box(-2, -2.5, 8, 3.5).exterior) > guard_margin(husky, error) + 0.03


def test_a_goal_that_is_too_near_only_for_the_present_doubt_is_refused_as_such(husky):
    site = Site(zones=[zone(POND, "pond")])
    assert route_to(husky, site, (1.3, 0), 0.0).state == RouteState.FOUND
    assert words(*route_to(husky, site, (1.3, 0), 0.4).reasons) == (
        "(1.3, 0) is too close to the forbidden area pond for me to fit; "
        "my pose may be 0.40 m out at present, so I keep 0.56 m clear"
    )
    assert [each.cause for each in route_to(husky, site, (1.8, 0), 0.4).reasons] == [Cause.GOAL_TOO_CLOSE]


def test_a_gap_needs_no_margin_for_the_pose_only_between_walls_that_show(husky):
    sides = [shapely.box(2, 0.6, 2.1, 3), shapely.box(2, -3, 2.1, -0.6)]
    behind = [shapely.box(2.1, 0.6, 2.5, 3), shapely.box(2.1, -3, 2.5, -0.6)]
    site = Site(bounds=[Point2D(-2, -3), Point2D(6, 3)])
    walled = replace(site, walls=[zone(side) for side in sides])
    assert route_to(husky, walled, (4, 0), 0.3, obstacles=returns_from(*sides)).state == RouteState.FOUND
    glass = route_to(husky, walled, (4, 0), 0.3)
    assert (glass.state, words(*glass.reasons)) == (
        RouteState.BLOCKED,
        "the way is only 1.20 m wide at (2, 0), and I need 1.59 m",
    )
    for ruled_out in ({"zones": [zone(side) for side in sides]}, {"unknown": [zone(each) for each in behind]}):
        route = route_to(husky, replace(walled, **ruled_out), (4, 0), 0.3, obstacles=returns_from(*sides))
        assert (route.state, route.reasons[-1].cause) == (RouteState.UNREACHABLE, Cause.MARGIN_FOR_DOUBT)


@pytest.mark.parametrize("yaw", [0.0, 0.1, -0.1, math.pi / 2, -math.pi / 2])
def test_a_robot_that_the_margin_has_grown_over_leaves_without_getting_closer(husky, yaw):
    edge = shapely.box(-50, -3, 50, 0)
    start = Pose2D(0, 0.25 - husky.footprint.corners(Pose2D(yaw=yaw))[:, 1].min(), yaw)
    robot = replace(husky, max_blind=1.5)
    route = route_to(robot, Site(zones=[zone(edge)]), (-2, 3), 0.4, start)
    assert route.state == RouteState.FOUND
    assert clearance(husky, route, edge) > 0.243


def test_an_error_that_outgrows_the_route_brings_one_new_route_and_a_flicker_none(tmp_path, monkeypatch):
    with_error(monkeypatch, lambda now: 0.1 + 0.45 * (now > 2.7) + 0.03 * math.sin(9 * now) + 0.5 * (1 < now < 1.2))
    played = play(tmp_path, {"site": SITE, "start": {"x": -1.5}, "script": [{"say": "go to 9.5, 0"}]})
    asked = [each.asked_because[0].cause for each in played.decisions("planning", "route")]
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert asked == [Cause.NEW_DESTINATION, Cause.DOUBT_OUTGREW_ROUTE]
    assert played.result["min_zone_clearance"] > 0.6


def test_a_robot_that_the_error_catches_within_its_margin_backs_away_at_once(tmp_path, monkeypatch):
    with_error(monkeypatch, lambda now: 0.1 + 0.48 * (now > 3))
    played = play(tmp_path, {"site": SITE, "start": {"x": -1.5}, "script": [{"say": "go to 9.5, 0"}]})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert next(each.time for each in played.messages[topics.COMMAND.name] if each.linear < 0) < 4.5


@pytest.mark.parametrize(("until", "outcome"), [(1.0, "achieved"), (math.inf, "failed")])
def test_a_goal_is_not_given_up_for_an_error_that_has_since_shrunk(tmp_path, monkeypatch, until, outcome):
    with_error(monkeypatch, lambda now: 0.07 if now < 0.5 or now > until else 0.9)
    played = play(tmp_path, {"site": SITE, "start": {"x": -1.5}, "script": [{"at": 1.3, "say": "go to 1, 0"}]})
    assert played.outcomes == [outcome]


def test_an_error_that_jumps_alongside_an_endless_edge_does_not_stall_the_errand(tmp_path, monkeypatch):
    with_error(monkeypatch, lambda now: 0.5 if now > 2 else 0.07)
    played = play(tmp_path, {"site": {"bounds": [[-2, -0.7], [30, 6]]}, "script": [{"say": "go to 7, 0.5"}]})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert played.result["duration"] < 40


@pytest.mark.parametrize("error", [0.0, 0.5])
def test_an_evasion_keeps_the_margin_too(husky, error):
    layer = ModelingLayer(husky)
    edge = shapely.box(-9, 1.7, 9, 5).union(shapely.box(-9, -5, 9, -1.7))
    layer.learn(Site(zones=[zone(part) for part in edge.geoms]), None)
    layer.intend(Motion(evades=True))
    van = Mover(1, Pose2D(8, 0, math.pi), length=1.5, width=3.0, speed=1.2)
    percepts = Percepts(0.0, Pose2D(), movers=[van], pose_error=error)
    lane = read_lane(layer.consider(View(False, percepts, "", math.inf, no_floats())).proposal.lane)
    room = shapely.distance(shapely.polygons([husky.footprint.corners(Pose2D(*row[:3])) for row in lane]), edge).min()
    assert (room > 0.53) == bool(error)


@pytest.mark.parametrize("doubt", [0.0, 0.3])
def test_a_robot_that_the_guard_holds_back_plans_for_the_guards_own_doubt(husky, doubt):
    layer = PlanningLayer(husky, "weigh")
    layer.learn(Site(zones=[zone(POND, "pond")]), None)
    layer.intend(Motion(id=1, kind=MotionKind.DRIVE, target=Pose2D(6, 0)))
    layer.heed(GuardStatus(doubt=doubt))
    clearances = []
    for now in (0.0, 3.0):
        _, _, request = layer.propose(View(False, Percepts(now, Pose2D()), "", math.inf, no_floats()))
        route = plan_route(husky, request)
        layer.adopt(route, now)
        clearances.append(clearance(husky, route, POND))
    assert clearances[0] < 0.45
    assert (clearances[1] > 0.45) == bool(doubt)
