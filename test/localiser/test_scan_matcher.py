"""The localiser's node by itself, on scans that are cast against walls."""

import cmath
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.footprint import Footprint
from musher.base.geometry import compose, distance, wrap
from musher.base.messages import standard, topics
from musher.base.messages.standard import first_pose, odometry, pose_estimate, pose_of
from musher.base.messages.world import Percepts, Point2D, Pose2D, Site, Zone
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.localiser.node import LocaliserNode
from musher.sensing.stated_error import stated_deviations
from musher.sim.ray_casting import RayFan, sides_of
from support.sensing import scan

FAN = RayFan.of(load_robot(Settings().robot, Documents()).lidar)


def box(x, y, length, width):
    return Footprint(length, width).corners(Pose2D(x, y))


ROOM = [box(0, 4, 12, 0.2), box(0, -4, 12, 0.2), box(6, 0, 0.2, 8), box(-6, 0, 0.2, 8), box(4, 3, 0.5, 1)]
CORRIDOR = [box(0, 1.5, 200, 0.2), box(0, -1.5, 200, 0.2)]
COLONNADE = [*CORRIDOR, *(box(x, 1.2, 0.3, 0.4) for x in range(-40, 40))]


class Rig:
    def __init__(self, walls, world=None):
        self.node = LocaliserNode(Settings(), Documents())
        self.sides = sides_of(walls if world is None else world)
        self.mail = [(topics.SITE, Site(walls=[Zone("", [Point2D(*at) for at in wall]) for wall in walls]))]
        self.noise = np.random.default_rng(0)
        self.time = 0.0
        self.said = []

    def step(self, truth, *mail, odom=None):
        """Returns the matched pose's error and the most that it states, or None if there is none."""
        self.time += 0.2
        ranges = FAN.ranges(self.sides, truth) + self.noise.normal(0, 0.015, 541)
        sensed = [
            (topics.ODOM, odometry(self.time, "odom", odom or truth, 0, 0)),
            (topics.SCAN, scan(self.time, ranges)),
        ]
        io = StepIO(self.time, 0.0, [*self.mail, *sensed, *mail])
        self.node.step(io)
        self.mail = []
        self.said += [message.reason for topic, message in io.outputs if topic is topics.DECISIONS]
        matched = dict(io.outputs).get(topics.MATCHED_POSE)
        if matched is None:
            return None
        metres, radians = (3 * each for each in stated_deviations(matched))
        assert abs(wrap(pose_of(matched).yaw - truth.yaw)) <= radians or metres > 2
        return distance(pose_of(matched), truth), metres


def click(x, y, yaw=0.0, within=1.5):
    return topics.INITIAL_POSE, first_pose(Pose2D(x, y, yaw), within)


@settings(max_examples=8)
@given(st.floats(-3, 3), st.floats(-0.8, 0.8), st.floats(-0.8, 0.8), st.floats(-0.4, 0.4))
def test_a_rough_click_is_enough_among_things_that_are_on_no_map(yaw, dx, dy, dyaw):
    rig = Rig(ROOM, [*ROOM, box(2, -1, 1, 1), box(-1, 3.7, 3, 0.4)])
    assert rig.step(Pose2D(yaw=yaw)) is None
    error, stated = rig.step(Pose2D(yaw=yaw), click(dx, dy, yaw + dyaw))
    assert error < 0.04 < stated < 0.1


SOUTH = -math.pi / 2


@pytest.mark.parametrize("seed", range(6))
def test_something_long_before_a_wall_is_not_taken_for_it(seed):
    chance = random.Random(seed)
    lorry = box(chance.uniform(-1, 1), chance.uniform(-3.3, -2.6), chance.uniform(6, 7.5), 0.2)
    rig = Rig(ROOM, [*ROOM, lorry])
    outcomes = [rig.step(Pose2D(yaw=SOUTH), click(chance.uniform(-0.3, 0.3), chance.uniform(-0.3, 0.3), SOUTH))]
    outcomes += [rig.step(Pose2D(yaw=SOUTH + 0.25 * tick)) for tick in range(1, 14)]
    assert all(error < stated for error, stated in outcomes)
    assert outcomes[-1][1] < 0.1, "the far wall settles it"


def errors_before_a_slanted_fence(seed):
    """The fence hides the west wall, and runs into it. The robot drives at it on wheels that slip."""
    chance = random.Random(seed)
    slant = math.radians(chance.uniform(10, 25))
    fence = Footprint(14, 0.2).corners(Pose2D(-6, chance.uniform(-4, -3.5), math.pi / 2 - slant))
    rig = Rig(ROOM, [*ROOM, fence])
    north = chance.uniform(-2, 0)
    rig.step(Pose2D(1, north, math.pi), click(1, north, math.pi, within=0.1))
    return [
        rig.step(Pose2D(1 - 0.1 * tick, north, math.pi), odom=Pose2D(1 - 0.104 * tick, north, math.pi))
        for tick in range(1, 40)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_fence_that_runs_aslant_into_a_wall_does_not_drag_the_pose_along(seed):
    assert all(error < stated for error, stated in errors_before_a_slanted_fence(seed))


def test_what_it_took_for_a_wall_is_doubted_once_its_end_shows():
    rig = Rig(ROOM, [*ROOM, box(-0.4, -3.2, 11, 0.2)])
    error, stated = rig.step(Pose2D(1, -2.3, SOUTH), click(1, -2.3, SOUTH))
    assert error > stated, "from here, no ray passes its end"
    for tick in range(1, 22):
        error, stated = rig.step(Pose2D(1 + 0.2 * tick, -2.3, SOUTH))
    assert error < stated


def test_it_doubts_a_pose_that_is_over_a_metre_from_the_click_and_rests_on_one_wall():
    error, stated = Rig(ROOM, [*ROOM, box(0, -2.7, 12, 0.2)]).step(Pose2D(yaw=SOUTH), click(0, 0, SOUTH))
    assert error < stated


@pytest.mark.parametrize("yaw", [SOUTH, 0.0])
def test_a_door_that_is_shut_on_the_map_and_open_now_does_not_move_it(yaw):
    doorway = [box(-3.6, -4, 4.8, 0.2), box(3.6, -4, 4.8, 0.2), box(0, -5.2, 12, 0.2)]
    rig = Rig(ROOM, [ROOM[0], *ROOM[2:], *doorway])
    outcomes = [rig.step(Pose2D(yaw=yaw), click(0, 0, yaw))]
    outcomes += [rig.step(Pose2D(yaw=yaw - 0.25 * tick)) for tick in range(1, 14)]
    assert all(error < stated for error, stated in outcomes)
    is_sure = [stated < 0.1 for _, stated in outcomes]
    assert is_sure[-1] and is_sure == sorted(is_sure), "once it has seen the far wall, it stays sure"


def test_it_follows_through_wheel_slip_and_a_restart_of_odometry():
    rig = Rig(ROOM)
    rig.step(Pose2D(-4), click(-4, 0), odom=Pose2D())
    for tick in range(1, 30):
        counted = 0.3 * tick if tick < 15 else 0.2 * (tick - 15)
        error, stated = rig.step(Pose2D(-4 + 0.2 * tick), odom=Pose2D(counted, 0, 0.01 * tick))
        assert error < 0.03 and stated < 0.2


def test_along_a_bare_corridor_its_doubt_grows_with_odometrys_error():
    rig = Rig(CORRIDOR)
    rig.step(Pose2D(), click(0, 0, within=0.05))
    for tick in range(1, 36):
        error, stated = rig.step(Pose2D(0.2 * tick), odom=Pose2D(0.216 * tick))
        assert error < stated
    assert 0.5 < error < stated < 1.0


def test_among_pillars_that_all_look_alike_it_does_not_pick_one():
    error, stated = Rig(COLONNADE).step(Pose2D(), click(0.7, 0))
    assert 0.9 < error < stated


def test_while_it_stands_where_too_little_fixes_its_pose_its_doubt_does_not_grow():
    rig = Rig([*CORRIDOR, box(5, 1.275, 0.2, 0.45)])
    outcomes = [rig.step(Pose2D(), click(0.2, 0))] + [rig.step(Pose2D()) for _ in range(30)]
    assert all(error < 0.3 and stated < 1.55 for error, stated in outcomes)


def test_a_click_in_the_wrong_place_is_not_believed():
    rig = Rig(ROOM)
    assert rig.step(Pose2D(-4, -2), click(3, 0, math.pi / 2))[1] > 2
    assert rig.said == ["what the lidar sees does not fit the map where I should be"]
    assert rig.step(Pose2D(-4, -2), click(-4, -2))[1] < 0.1


def test_when_it_is_carried_off_it_says_so_and_finds_itself_again():
    rig = Rig(ROOM)
    rig.step(Pose2D(), click(0, 0))
    outcomes = [rig.step(Pose2D(-1.2, -1.0), odom=Pose2D()) for _ in range(15)]
    assert all(error < stated for error, stated in outcomes)
    assert outcomes[0][1] > 2 and outcomes[-1][1] < 0.1


SQUARE = [box(0, 5, 10, 0.2), box(0, -5, 10, 0.2), box(5, 0, 0.2, 10), box(-5, 0, 0.2, 10)]


@pytest.mark.parametrize("scans", [1, 2, 7])
@pytest.mark.parametrize("turn", [0.1, -0.15, 0.2, -0.25])
def test_it_follows_a_turn_that_odometry_misses_though_the_room_is_square(turn, scans):
    rig = Rig(SQUARE)
    rig.step(Pose2D(0.5, 0.2), click(0.5, 0.2), odom=Pose2D())
    for tick in range(1, 20):
        error, stated = rig.step(Pose2D(0.5, 0.2, turn * min(tick, scans)), odom=Pose2D())
        assert error < stated < 0.2


@pytest.mark.parametrize("seed", [63, 101, 110, 120, 278])  # in these, plain alignment goes astray
def test_it_follows_a_drive_that_odometry_misses_among_things_that_are_on_no_map(seed):
    chance = random.Random(seed)
    places = [cmath.rect(chance.uniform(2, 4), chance.uniform(-3, 3)) for _ in range(5)]
    rig = Rig(SQUARE, [*SQUARE, *(box(place.real, place.imag, 1.5, 1) for place in places)])
    truth = Pose2D(yaw=chance.uniform(-3, 3))
    rig.step(truth, click(0, 0, truth.yaw, within=0.3), odom=Pose2D())
    step = Pose2D(chance.uniform(0, 0.2), 0, chance.uniform(-0.2, 0.2))
    for _ in range(4):
        truth = compose(truth, step)
        error, stated = rig.step(truth, odom=Pose2D())
        assert error < stated


@pytest.mark.parametrize(("walls", "finds_itself"), [(SQUARE, False), ([*SQUARE, box(3, -3, 2, 2)], True)])
def test_after_a_turn_that_no_sensor_saw_it_is_sure_only_if_one_heading_alone_fits(walls, finds_itself):
    rig = Rig(walls)
    rig.step(Pose2D(0.5, 0.2), click(0.5, 0.2), odom=Pose2D())
    rig.time += 1.2
    outcomes = [rig.step(Pose2D(0.5, 0.2, -1.3), odom=Pose2D()) for _ in range(15)]
    assert all(error < stated for error, stated in outcomes)
    assert (outcomes[-1][1] < 0.1) == finds_itself


@pytest.mark.parametrize(("deviation", "speaks"), [(0.4, True), (0.01, False)])
def test_it_narrows_an_outside_pose_that_is_less_sure_than_it_can_be(deviation, speaks):
    outside = topics.POSE, pose_estimate(0.2, Pose2D(deviation / 2), deviation, deviation / 2)
    outcome = Rig(ROOM).step(Pose2D(), outside)
    assert (outcome is not None and outcome[0] < 0.03) == speaks


def test_it_falls_silent_when_the_outside_pose_is_elsewhere():
    rig = Rig(ROOM)
    assert rig.step(Pose2D(), (topics.POSE, pose_estimate(0.2, Pose2D(), 0.1, 0.05)))
    assert rig.step(Pose2D(), (topics.POSE, pose_estimate(0.4, Pose2D(3), 0.1, 0.05))) is None


def test_after_its_own_restart_it_starts_from_where_the_robot_believes_it_is():
    assert Rig(ROOM).step(Pose2D(), (topics.PERCEPTS, Percepts(0.1, Pose2D(0.3))))[0] < 0.03


@pytest.mark.parametrize(("flaw", "said"), [("frame", "the frame 'odom'"), ("nan", "finite"), ("zeros", "no heading")])
def test_a_first_pose_that_is_none_is_refused(flaw, said):
    topic, message = click(math.nan if flaw == "nan" else 0, 0)
    if flaw == "frame":
        message.header.frame_id = "odom"
    if flaw == "zeros":
        message.pose = standard.without_rotation(message.pose)
    rig = Rig(ROOM)
    assert rig.step(Pose2D(), (topic, message)) is None
    assert said in rig.said[0]
