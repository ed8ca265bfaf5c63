import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from musher.bags.referee import rectangle
from musher.guard.guard import Guard
from musher.messages.control import Proposal
from musher.messages.standard import LaserScan, header, odometry, pose_estimate
from musher.messages.world import Point2D, Pose2D, Site, Zone
from musher.world.geometry import advance

PIT = Site(zones=[Zone("pit", [Point2D(2, 0)], 0.5)])
HOME = Pose2D()


def scan(time, ranges=None, first=-2.356, step=4.712 / 540):
    ranges = np.full(541, np.inf) if ranges is None else ranges
    return LaserScan(header(time, "lidar"), first, -first, step, 0, 0, 0.06, 30, np.float32(ranges), np.float32([]))


def sensing(guard, time=1.0, pose=HOME, velocity=(0.0, 0.0), sweep=None):
    guard.senses.update(
        sweep or scan(time), odometry(time, "odom", pose, *velocity), pose_estimate(time, pose, 0.01, 0.0)
    )
    return guard


def drive(time, linear, angular=0.0):
    return Proposal(time, "planning", "follow_route", linear, angular)


def test_a_command_on_open_ground_passes_within_the_limits(husky):
    guard = sensing(Guard(husky, Site()))
    assert guard.judge(1.0, drive(1.0, 0.7, 0.2)).linear == 0.7
    fast, backwards = guard.judge(1.0, drive(1.0, 4.0, 1.0)), guard.judge(1.0, drive(1.0, -1.0))
    assert (fast.linear, fast.angular, backwards.linear) == (1.0, 0.25, -0.25)


def test_a_slowed_command_keeps_its_curve_and_names_the_zone(husky):
    verdict = sensing(Guard(husky, PIT), pose=Pose2D(0.3), velocity=(0.8, 0.0)).judge(1.0, drive(1.0, 1.0, 0.1))
    assert verdict.choice == "slow"
    assert verdict.angular / verdict.linear == pytest.approx(0.1)
    assert "the forbidden area pit" in verdict.reason


def test_within_the_margin_it_may_only_move_away(husky):
    guard = sensing(Guard(husky, PIT), pose=Pose2D(0.96))
    assert guard.judge(1.0, drive(1.0, 0.2)).choice == "stop"
    assert guard.judge(1.0, drive(1.0, -0.2)).linear == -0.1


def test_across_an_edge_it_stops_and_says_so(husky):
    verdict = sensing(Guard(husky, PIT), pose=Pose2D(1.2)).judge(1.0, drive(1.0, 0.2))
    assert (verdict.choice, verdict.rule) == ("stop", "inside")


@pytest.mark.parametrize("backwards", [False, True])
def test_a_return_in_the_path_stops_it_whichever_way_the_lidar_sweeps(husky, backwards):
    ranges = np.full(541, np.inf)
    ranges[310:320] = 0.58  # ahead, and to the left
    sweep = scan(1.0, ranges[::-1], 2.356, -4.712 / 540) if backwards else scan(1.0, ranges)
    verdict = sensing(Guard(husky, Site()), sweep=sweep).judge(1.0, drive(1.0, 0.5))
    assert (verdict.choice, verdict.rule) == ("stop", "obstacle")
    assert "(0.5, 0.2)" in verdict.reason


@pytest.mark.parametrize(("value", "choice"), [(0.0, "pass"), (np.inf, "pass"), (np.nan, "stop"), (-np.inf, "stop")])
def test_a_scan_of_one_special_value(husky, value, choice):
    assert (
        sensing(Guard(husky, Site()), sweep=scan(1.0, np.full(541, value))).judge(1.0, drive(1.0, 0.5)).choice == choice
    )


@pytest.mark.parametrize(
    ("command", "rule"),
    [(drive(0.5, 0.5), "stale_command"), (drive(9.0, 0.5), "stale_command"), (drive(1.0, math.nan), "invalid_command")],
)
def test_a_senseless_command_stops_it(husky, command, rule):
    verdict = sensing(Guard(husky, Site())).judge(1.0, command)
    assert (verdict.rule, verdict.linear, verdict.angular) == (rule, 0, 0)


def test_it_stops_without_a_finite_pose_and_when_all_falls_silent(husky):
    assert sensing(Guard(husky, Site()), pose=Pose2D(math.nan)).judge(1.0, drive(1.0, 0.5)).rule == "sensors"
    assert sensing(Guard(husky, Site())).judge(1.2, drive(1.2, 0.5)).rule == "sensors"


def test_only_a_later_goal_lifts_a_stop(husky):
    guard = sensing(Guard(husky, Site()))
    guard.interlocks.stop(0.5, "the operator")
    for goal_time, choice in ((0.4, "stop"), (0.5, "stop"), (0.6, "pass")):
        guard.interlocks.release(goal_time)
        assert guard.judge(1.0, drive(1.0, 0.5)).choice == choice


speeds = st.floats(-1, 1)


@settings(max_examples=60)
@given(
    yaw=st.floats(-1, 1), commands=st.lists(st.tuples(speeds, speeds), min_size=4, max_size=4), dies=st.integers(5, 80)
)
def test_no_driver_enters_even_if_the_guard_dies_on_the_way(husky, yaw, commands, dies):
    """The base is simulated here, with a slice of delay, and holds the guard's last word until its time-out."""
    guard, pose, velocity, queued = Guard(husky, PIT), Pose2D(yaw=yaw), np.zeros(2), [(0.0, 0.0)]
    for tick in range(1, dies + 35):
        if tick < dies:
            linear, angular = commands[(tick - 1) // 20]
            verdict = sensing(guard, tick / 20, pose, velocity).judge(
                tick / 20, drive(tick / 20, 0.6 + linear, angular)
            )
            queued.append((verdict.linear, verdict.angular))
        else:
            queued.append(queued[-1] if tick < dies + 9 else (0.0, 0.0))
        velocity = velocity + np.clip(np.array(queued[-2]) - velocity, -0.05, 0.05)
        pose = advance(pose, *(velocity / 20))
        assert rectangle(pose, husky.length, husky.width).distance(shapely.Point(2, 0)) > 0.5 + husky.pose_error


def test_an_off_centre_lidar_is_placed_where_it_is_mounted(husky):
    robot = replace(husky, lidar=replace(husky.lidar, x=0.45))
    guard = sensing(Guard(robot, Site()), sweep=scan(1.0, np.where(np.arange(541) == 270, 0.58, np.inf)))
    assert guard.judge(1.0, drive(1.0, 0.3)).choice == "pass"
