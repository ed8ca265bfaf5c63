"""The whole robot, in the embedded simulator, judged from ground truth."""

import math

import pytest

from musher.base.messages.standard import velocity_of
from musher.base.shipped_files import share
from support.expectations import assert_at, assert_forbidden_area
from support.random_sites import random_scenario
from support.runs import play, reversing_blind

OPEN = {"bounds": [[-10, -10], [10, 10]]}


def say(*sentences):
    return [{"say": sentence} for sentence in sentences]


def box(left, bottom, right, top):
    return [[left, bottom], [right, bottom], [right, top], [left, top]]


def turned(x, y, angle):
    return [x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)]


def test_the_shipped_scenario(tmp_path):
    assert_forbidden_area(play(tmp_path, (share() / "config/scenarios/forbidden_area.yaml").read_text()).result)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.long
def test_every_roomy_goal_on_a_random_site_is_reached(tmp_path, seed):
    scenario, targets = random_scenario(seed)
    played = play(tmp_path, scenario, seed=seed)
    assert played.outcomes == ["achieved"] * 3
    assert played.harm == (0, 0)
    for command, target in zip(played.commands, targets, strict=True):
        assert_at(command, *target)


@pytest.mark.parametrize("angle", [0.0, 0.1, 0.3, 0.5, 0.7, 2.0])
@pytest.mark.parametrize("walls", ["zones", "obstacles"])
@pytest.mark.long
def test_a_gap_narrower_than_the_turning_circle_is_passed(tmp_path, walls, angle):
    """The gap is 1.17 m and the robot's diagonal 1.2 m, so a planner for a circle finds no way."""
    goal, scenario = turned(5.5, -1.0, angle), {"site": {"bounds": [[-7, -7], [7, 7]]}}
    if walls == "zones":
        halves = [box(2.5, 1.215, 3.5, 20), box(2.5, -20, 3.5, 0.045)]
        scenario["site"]["forbidden"] = [
            {"name": "wall", "polygon": [turned(*at, angle) for at in half]} for half in halves
        ]
    else:
        centres = [turned(3, 11.215, angle), turned(3, -9.955, angle)]
        scenario["obstacles"] = [{"x": x, "y": y, "length": 1, "width": 20, "yaw": angle} for x, y in centres]
    played = play(tmp_path, scenario | {"script": [{"goal": f"goto({goal[0]:.3f}, {goal[1]:.3f})"}]})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


def test_it_backs_out_of_a_dead_end_too_narrow_to_turn_in(tmp_path):
    walls = [box(2, 0.6, 6, 1), box(2, -1, 6, -0.6), box(5.5, -1, 6, 1)]
    site = OPEN | {"forbidden": [{"name": "wall", "polygon": wall} for wall in walls]}
    played = play(tmp_path, {"site": site, "script": say("go to 4, 0", "turn around", "go to 0, 3")})
    assert (played.outcomes, played.harm) == (["achieved", "refused", "achieved"], (0, 0))
    assert "no room to turn" in played.commands[1]["reply"]


@pytest.mark.parametrize(
    "start", [{"y": 0.44}, {"y": 0.5, "yaw": 0.1}, {"y": 0.75, "yaw": -1.57}, {"y": 0.6, "yaw": 1.57}]
)
def test_it_leaves_a_start_close_beside_a_zone(tmp_path, start):
    site = OPEN | {"forbidden": [{"name": "bed", "polygon": box(-3, -2, 3, 0)}]}
    played = play(tmp_path, {"site": site, "start": start, "script": say("go to 0, -4")})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


def test_it_backs_away_from_a_zone_that_it_has_driven_up_to(tmp_path):
    site = OPEN | {"forbidden": [{"name": "bed", "polygon": box(-3, -2, 3, 0)}]}
    script = say("forward 1.36 m", "go to 0, -4")
    played = play(tmp_path, {"site": site, "start": {"y": 2, "yaw": -1.57}, "script": script})
    assert (played.outcomes, played.harm) == (["achieved"] * 2, (0, 0))


def test_it_peels_away_from_a_wall_too_close_to_turn_beside(tmp_path):
    played = play(tmp_path, {"site": {"bounds": [[-9, -6], [9, 0.45]]}, "script": say("go to 0, -3")})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


def test_its_first_turn_does_not_swing_the_tail_into_what_it_has_never_seen(tmp_path):
    crate = {"x": -0.65, "y": 0, "length": 0.2, "width": 0.4}
    played = play(tmp_path, {"site": OPEN, "obstacles": [crate], "script": say("go to -3, 0")})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


def test_a_profile_may_let_it_reverse_a_short_way_onto_ground_that_it_has_not_seen(tmp_path):
    aisle = {"robot": reversing_blind(tmp_path), "site": {"bounds": [[-5, -0.55], [5, 0.55]]}}
    played = play(tmp_path, aisle | {"script": say("back up 2 m", "back up 50 cm")})
    assert played.outcomes == ["refused", "achieved"]
    assert "my limit is 1.5 m" in played.commands[0]["reply"]


def test_a_script_s_next_step_waits_until_a_stop_is_complete(tmp_path):
    played = play(tmp_path, {"site": OPEN, "script": [*say("go to 8, 0", "go to 0, 5"), {"at": 4, "say": "stop"}]})
    assert played.outcomes == ["cancelled", "achieved", "achieved"]
    assert played.commands[2]["pose"] == played.commands[0]["pose"]


RING = [box(3, -2, 7, -1.5), box(3, 1.5, 7, 2), box(3, -2, 3.5, 2), box(6.5, -2, 7, 2)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("go to 11, 0", "outside the site's bounds"),
        ("go to 9.95, 0", "too close to the site's bounds"),
        ("go to 5, 0", "walled in: no way past the forbidden area hedge"),
        ("go to 2.9, 0", "too close to the forbidden area hedge"),
        ("forward 3.2 m", "inside the forbidden area hedge"),
        ("go to -3, 0, then go to 5, 0", "walled in"),
        ("forward 1 m, then forward 2.2 m", "inside the forbidden area hedge"),
        ("go to -3, 0, then go to 3.2, 0", "inside the forbidden area hedge"),
    ],
)
def test_what_the_site_rules_out_is_refused_before_any_motion(tmp_path, words, cause):
    site = OPEN | {"forbidden": [{"name": "hedge", "polygon": wall} for wall in RING]}
    played = play(tmp_path, {"site": site, "script": say(words, "why not?")})
    assert played.outcomes == ["refused", "answered"]
    assert all(cause in command["reply"] for command in played.commands)
    assert not any(any(velocity_of(truth)) for truth in played.messages["ground_truth"])


def test_a_way_that_stays_blocked_fails_after_30_seconds_of_waiting(tmp_path):
    wall = {"x": 4, "y": 0, "length": 0.3, "width": 8}
    scenario = {"site": {"bounds": [[-2, -3], [8, 3]]}, "obstacles": [wall], "script": say("go to 6, 0", "why?")}
    played = play(tmp_path, scenario)
    assert (played.outcomes, played.harm) == (["failed", "answered"], (0, 0))
    assert all("an obstacle at (3." in command["reply"] for command in played.commands)
    assert 30 <= played.result["duration"] < 36


def test_it_waits_for_a_blocked_way_and_carries_on(tmp_path):
    wall = {"x": 5, "y": 0, "length": 0.3, "width": 8, "from": 2, "until": 12}
    script = [*say("go to 7, 0", "why did you stop on the way?"), {"at": 10, "say": "Why did you stop?"}]
    played = play(tmp_path, {"site": {"bounds": [[-2, -3], [9, 3]]}, "obstacles": [wall], "script": script})
    assert (played.outcomes, played.harm) == (["achieved", "answered", "answered"], (0, 0))
    assert all(
        "an obstacle at (4." in command["reply"] and "planning layer" in command["reply"]
        for command in played.commands[1:]
    )


def test_it_finds_its_way_out_of_a_trap_that_only_the_lidar_shows(tmp_path):
    trap = [
        {"x": 14, "y": 0, "length": 0.2, "width": 5},
        *({"x": 11, "y": y, "length": 6, "width": 0.2} for y in (2.4, -2.4)),
    ]
    played = play(tmp_path, {"site": {}, "obstacles": trap, "script": say("go to 16, 0")})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


def test_it_does_not_go_to_look_at_a_wall_in_plain_sight_when_the_map_has_long_been_unchanged(tmp_path):
    wall = {"x": 4, "y": 0, "length": 0.3, "width": 8}
    script = [{"at": 13.3, "say": "go to 6, 0"}]
    played = play(tmp_path, {"site": {"bounds": [[-2, -3], [8, 3]]}, "obstacles": [wall], "script": script})
    assert played.outcomes == ["failed"]
    assert_at(played.commands[0], 0, 0)


def test_relative_moves_and_turns(tmp_path):
    script = say(
        "forward 2 m",
        "back up 50 cm",
        "1 m to your left",
        "face east",
        "3 m north",
        "turn around",
        "turn right 270 degrees",
    )
    played = play(tmp_path, {"site": OPEN, "script": script}, seed=3)
    assert played.outcomes == ["achieved"] * 7
    poses = [{"x": 0, "y": 0, "yaw": 0}] + [command["pose"] for command in played.commands]
    for step, (ahead, left) in {1: (2, 0), 2: (-0.5, 0), 3: (0, 1)}.items():
        dx, dy = turned(ahead, left, poses[step - 1]["yaw"])
        assert_at(played.commands[step - 1], poses[step - 1]["x"] + dx, poses[step - 1]["y"] + dy, within=0.1)
    assert_at(played.commands[4], poses[4]["x"], poses[4]["y"] + 3, within=0.1)
    for step, yaw in {
        2: poses[1]["yaw"],
        4: 0,
        6: poses[5]["yaw"] + math.pi,
        7: poses[6]["yaw"] - 1.5 * math.pi,
    }.items():
        assert abs(math.remainder(poses[step]["yaw"] - yaw, math.tau)) < 0.1


def test_it_goes_to_look_when_what_stood_on_its_goal_has_gone_out_of_sight(tmp_path):
    on_the_goal = {"x": -2.93, "y": -4.7, "length": 5.64, "width": 0.2, "yaw": -0.99, "from": 2.92, "until": 13.07}
    screen = {"x": -4.01, "y": 0.1, "length": 5.45, "width": 0.2, "yaw": -1.29}
    scenario = {
        "site": {"bounds": [[-4.8, -4.8], [4.8, 4.8]]},
        "start": {"yaw": 1.82},
        "seed": 19357,
        "sensors": {"wheel_slip": 0.04, "range_noise": 0.013, "dropouts": 0.03, "lidar_rate": 20},
        "obstacles": [on_the_goal, screen],
        "script": say("go to 1.83, 1.87", "go to 1.25, 3.46", "go to -3.71, -3.5"),
    }
    played = play(tmp_path, scenario)
    assert (played.outcomes, played.harm) == (["achieved"] * 3, (0, 0))


def test_it_looks_before_it_backs_into_the_blind_sector(tmp_path):
    crate = {"x": -1.3, "y": 0, "length": 0.4, "width": 0.6}
    played = play(tmp_path, {"site": OPEN, "obstacles": [crate], "script": say("back up 2.5 m")})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


def test_waypoints_are_the_destinations_reached(tmp_path):
    script = say(
        "go to 2, 0", "go to 50, 0", "turn left", "2 m north", "remember this spot as the gate",
        "go to the previous waypoint", "go back to where you started", "go to the gate", "go to the ninth waypoint",
    )  # fmt: skip
    played = play(tmp_path, {"site": OPEN, "script": script})
    assert played.outcomes == ["achieved", "refused", *["achieved"] * 6, "unclear"]
    for step, at in {5: (2, 0), 6: (0, 0), 7: (2, 2)}.items():
        assert_at(played.commands[step], *at)
    assert "reached 5 so far" in played.commands[8]["reply"]


def test_a_stop_cancels_the_goal_and_the_next_goal_moves_again(tmp_path):
    script = [
        *say("go to 8, 0"),
        {"at": 3, "say": "Stop!"},
        {"at": 6, "say": "why did you stop?"},
        {"at": 7, "say": "go to 0, 0"},
    ]
    played = play(tmp_path, {"site": OPEN, "script": script})
    assert played.outcomes == ["cancelled", "achieved", "answered", "achieved"]
    assert played.commands[1]["pose"] == played.commands[2]["pose"]
    assert played.commands[1]["pose"]["x"] < 3
    assert "told to stop" in played.commands[2]["reply"]


@pytest.mark.parametrize(("sentences", "outcomes"), [
    (("go to 3, 0", "stop"), ["cancelled", "achieved"]),
    (("stop", "go to 3, 0"), ["achieved", "achieved"]),
])  # fmt: skip
def test_a_stop_and_a_goal_in_the_same_instant_keep_their_order(tmp_path, sentences, outcomes):
    script = [{"at": 1, "say": sentence} for sentence in sentences]
    assert play(tmp_path, {"site": OPEN, "script": script}).outcomes == outcomes


def test_a_newer_command_replaces_the_one_under_way_and_a_question_does_not(tmp_path):
    script = [*say("go to 8, 0"), {"at": 3, "say": "go to 2, 4"}, {"at": 4, "say": "where are you?"}]
    played = play(tmp_path, {"site": OPEN, "script": script})
    assert played.outcomes == ["cancelled", "achieved", "answered"]
    assert_at(played.commands[1], 2, 4)


@pytest.mark.parametrize(
    ("fault", "named"), [("scan_dropout", "scan"), ("scan_nan", "blind"), ("odom_dropout", "odom")]
)
def test_a_lost_sensor_stops_the_robot_within_300_ms_and_the_errand_resumes(tmp_path, fault, named):
    script = [*say("go to 8, 0"), {"at": 3, "fault": fault, "for": 3}, {"at": 5, "say": "why did you stop?"}]
    played = play(tmp_path, {"site": OPEN, "script": script})
    assert played.outcomes == ["achieved", "answered"]
    assert named in played.commands[1]["reply"]
    speeds = {
        command.header.stamp.sec + command.header.stamp.nanosec / 1e9: command.twist.linear.x
        for command in played.messages["cmd_vel"]
    }
    assert speeds[3.0] > 0.9
    assert {speed for time, speed in speeds.items() if 3.3 <= time < 6} == {0.0}


@pytest.mark.parametrize(("fault", "goal_at"), [("scan_dropout", 2), ("odom_dropout", 2), ("scan_nan", 0)])
def test_a_sensor_that_stays_out_fails_the_goal_after_30_seconds(tmp_path, fault, goal_at):
    played = play(tmp_path, {"site": OPEN, "script": [{"at": goal_at, "say": "go to 8, 0"}, {"at": 1, "fault": fault}]})
    assert (played.outcomes, played.result["timed_out"]) == (["failed"], False)
    assert played.commands[0]["reply"].startswith("I waited 30 s, but ")


def test_a_goal_fails_when_the_time_runs_out(tmp_path):
    played = play(tmp_path, {"site": OPEN, "script": say("go to 8, 0", "go to 0, 0"), "timeout": 2})
    assert played.outcomes == ["failed", "failed"]
    assert not played.analysis.passed


@pytest.mark.long
def test_a_long_trip_on_a_large_site_with_many_zones(tmp_path):
    posts = [
        {"name": f"tree {i}", "circle": {"x": 3 + i % 32 * 4, "y": i // 32 * 4 - 60, "radius": 0.5}}
        for i in range(1000)
    ]
    played = play(
        tmp_path, {"site": {"bounds": [[-500, -500], [500, 500]], "forbidden": posts}, "script": say("go to 25, 6")}
    )
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


@pytest.mark.parametrize(("goal", "outcome"), [
    ("goto(dock)", "achieved"), ("goto(a, b)", "failed"), ("goto(X, Y)", "failed"), ("fly(1)", "failed"),
    ("goto(1e30, 0)", "refused"), ("turn(1e30)", "failed"),
])  # fmt: skip
def test_odd_goals_end_with_a_reason(tmp_path, goal, outcome):
    played = play(tmp_path, {"site": {"places": {"dock": {"x": 1, "y": 0}}}, "script": [{"goal": goal}]})
    assert (played.outcomes, played.commands[0]["by"]) == ([outcome], "direct")
    assert played.commands[0]["reply"]


def test_a_robot_that_starts_facing_a_wall_turns_without_its_first_roll(tmp_path):
    wall = {"x": 1.0, "y": 0, "length": 0.2, "width": 4}
    played = play(tmp_path, {"site": {}, "obstacles": [wall], "script": [{"goal": "goto(-1, 2)"}]})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
