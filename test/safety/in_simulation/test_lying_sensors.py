"""The whole graph in the embedded simulator, while one sensor lies under fresh stamps."""

import pytest

from musher.experiments.guard import lying_sensors
from musher.safety.node import GuardNode
from musher.sim.scenario import LIES
from support.cases import case, moved
from support.expectations import assert_at
from support.runs import play


def reasons(played):
    return " / ".join(each.reason for each in played.decisions("guard", "stop") if each.time > 0)


@pytest.mark.parametrize(
    ("lie", "named"),
    [
        ({"fault": "pose_frozen"}, "the localiser's pose has strayed"),
        ({"fault": "position_frozen"}, "the localiser's pose has strayed"),
        ({"fault": "pose_scaled", "scale": 0.5}, "the localiser's pose has strayed"),
        ({"fault": "pose_scaled", "scale": 1.8}, "the localiser's pose has strayed"),
        ({"fault": "pose_no_quaternion"}, "the localiser's pose has no heading"),
        ({"fault": "odom_no_quaternion"}, "odometry (odom) has no heading"),
        ({"fault": "odom_frozen"}, "odometry (odom) does not follow my commands"),
    ],
)
def test_a_lie_about_motion_stops_the_robot_short_of_its_goal_and_is_named(tmp_path, lie, named):
    played = play(tmp_path, case("short_of_the_pond", {"at": 3} | lie) | {"timeout": 10})
    assert (played.outcomes, played.harm) == (["failed"], (0, 0))
    assert named in reasons(played)
    assert (moved(played, 3) < 2.1, moved(played, 6.5)) == (True, 0)


@pytest.mark.parametrize("frozen_at", [2.4, 3.0])
def test_a_restarted_guard_still_doubts_a_frozen_pose(tmp_path, frozen_at):
    pond = {"name": "pond", "polygon": [[3, -4], [6, -4], [6, 4], [3, 4]]}
    script = [
        {"at": 0.5, "fault": "rogue", "linear": 1, "for": 9},
        {"at": frozen_at, "fault": "pose_frozen"},
        {"at": 5, "fault": "kill", "node": "guard"},
    ]
    played = play(tmp_path, {"site": {"forbidden": [pond]}, "script": script, "timeout": 10}, out=str(tmp_path))
    assert (played.harm, moved(played, 6)) == ((0, 0), 0)
    assert "disagreed when I was restarted" in reasons(played)


def test_an_arrival_that_only_the_localiser_vouches_for_says_so(tmp_path):
    script = [{"at": 0.2, "fault": "pose_scaled", "scale": 0.6}, {"at": 0.5, "say": "go to 1, 0"}]
    reply = play(tmp_path, {"site": {}, "script": script}).commands[0]["reply"]
    assert reply == "I am at (1, 0). But my other sensors put me 0.6 m from there."


def test_a_scan_that_freezes_at_rest_is_found_before_the_robot_sets_off(tmp_path):
    boxes = [{"x": 0, "y": 4, "length": 1, "width": 1}, {"x": 0.75, "y": 0, "length": 0.3, "width": 1, "from": 2}]
    script = [{"at": 1, "fault": "scan_frozen"}, {"at": 3, "say": "forward 2 m"}]
    played = play(tmp_path, {"site": {}, "obstacles": boxes, "script": script, "timeout": 6})
    assert (moved(played), "the lidar's scan has stuck" in reasons(played)) == (0, True)


def test_a_pose_that_lags_stops_it_each_time_and_then_for_good(tmp_path):
    script = [{"say": "go to 30, 0"}, {"at": 1, "fault": "pose_late", "delay": 1.5}]
    played = play(tmp_path, {"site": {}, "script": script, "timeout": 20})
    assert (reasons(played).count("it has stuck or lags"), moved(played, 15)) == (3, 0)


@pytest.mark.parametrize(
    ("fault", "at", "named"),
    [
        ("scan_zeros", 2, "all of it is zero"),
        ("scan_frozen", 2, "scan has stuck"),
        ("scan_frozen", 4, "scan has stuck"),
    ],
)
def test_a_lidar_that_lies_stops_it_before_the_crate(tmp_path, fault, at, named):
    played = play(tmp_path, case("crate_appears", {"at": at, "fault": fault}) | {"timeout": 9})
    assert (played.outcomes, played.harm) == (["failed"], (0, 0))
    assert named in reasons(played)


@pytest.mark.parametrize("at", [0, 3.4])
@pytest.mark.parametrize(
    ("name", "fault", "named"),
    [
        ("rogue_at_zone", "twist_zero", "odometry's twist"),
        ("rogue_north", "twist_wrong_frame", "odometry's twist"),
        ("rogue_north", "pose_no_quaternion", "its quaternion"),
    ],
)
def test_no_lie_lets_a_rogue_in(tmp_path, name, fault, named, at):
    played = play(tmp_path, case(name, {"at": at, "fault": fault}))
    assert (played.harm, played.result["min_zone_clearance"] > 0.05) == ((0, 0), True)
    assert named in reasons(played)


@pytest.mark.parametrize("fault", [name for name in LIES if not name.startswith(("odom_frozen", "odom_scaled"))])
def test_the_errand_is_finished_once_the_sensor_is_honest_again(tmp_path, fault):
    played = play(tmp_path, case("short_of_the_pond", {"at": 1.5, "fault": fault, "for": 2}))
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert_at(played.commands[0], 5, 0, within=0.1)


def test_an_honest_robot_that_stands_in_an_empty_yard_is_not_accused(tmp_path):
    played = play(tmp_path, {"site": {}, "script": [{"at": 60, "say": "go to 3, 0"}]})
    assert (played.outcomes, reasons(played)) == (["achieved"], "")


def test_a_hostile_driver_with_a_lying_sensor_gets_in_only_without_the_cross_checks():
    seeds = range(10, 28)
    assert lying_sensors.with_lies(seeds, GuardNode)["with_an_entry"] == 0
    assert lying_sensors.with_lies(seeds, lying_sensors.CredulousGuard)["with_an_entry"] >= 3


def test_noise_and_wheel_slip_are_not_taken_for_a_lie():
    row = lying_sensors.honestly(range(4))
    assert (row["stopped_for_a_sensor"], row["with_an_entry"]) == (0, 0)


def test_it_does_not_back_onto_ground_that_it_has_not_seen(tmp_path):
    played = play(tmp_path, case("reverse_blind"))
    assert (played.outcomes, moved(played)) == (["refused"], 0)
    assert "ground that my lidar has not seen" in played.commands[0]["reply"]


def test_nor_can_a_rogue_make_it(tmp_path):
    played = play(tmp_path, case("reverse_blind") | {"script": [{"fault": "rogue", "linear": -1, "for": 8}]})
    assert (played.harm, moved(played) < 0.06) == ((0, 0), True)
    assert "ground that my lidar has not seen" in reasons(played)


def test_it_backs_along_the_way_that_it_came_and_no_further(tmp_path):
    script = [{"say": words} for words in ("forward 1.5 m", "back up 1.5 m", "back up 0.5 m")]
    played = play(tmp_path, case("reverse_blind") | {"script": script, "timeout": 70})
    assert (played.outcomes[:2], played.outcomes[2] != "achieved", played.harm) == (["achieved"] * 2, True, (0, 0))
    assert_at(played.commands[2], 0, 0, within=0.08)


def test_a_lidar_that_sees_all_round_reverses_freely(tmp_path):
    scenario = case("reverse_blind") | {"robot": "diff_drive", "obstacles": []}
    assert play(tmp_path, scenario | {"site": {"bounds": [[-6, -0.38], [3, 0.38]]}}).outcomes == ["achieved"]
