"""Openings and walls, found in the lidar's sweep and referred to in words."""

import math
import random

import numpy as np
import pytest
import shapely

from musher.base.geometry import to_local
from musher.base.messages.world import Pose2D
from musher.perception.scene_features import openings_among, things_among
from support.expectations import assert_at
from support.runs import play

VIEW = 3 * math.pi / 4


def wall(y, *spans, depth=0.1):
    return [shapely.box(start, y - depth / 2, end, y + depth / 2) for start, end in spans]


def openings(shapes, pose, chance):
    bearings = np.linspace(-VIEW, VIEW, 541) + pose.yaw
    origin = np.array([pose.x, pose.y])
    ends = origin + 10 * np.column_stack([np.cos(bearings), np.sin(bearings)])
    rays = shapely.linestrings([[origin, end] for end in ends])
    met = shapely.intersection(rays, shapely.union_all(shapes))
    points = shapely.get_coordinates(shapely.shortest_line(met[~shapely.is_empty(met)], shapely.Point(origin)))[::2]
    points += np.random.default_rng(chance.randrange(1000)).normal(0, 0.01, points.shape)
    return openings_among(things_among(to_local(pose, points)), lambda bearing: abs(bearing) <= VIEW)


def test_a_door_is_found_from_anywhere_near_it():
    chance = random.Random(1)
    for _ in range(40):
        width = chance.uniform(0.8, 1.8)
        shapes = wall(2, (-6, -width / 2), (width / 2, 6), depth=chance.uniform(0.05, 0.25)) + wall(5, (-6, 6))
        pose = Pose2D(chance.uniform(-2.5, 2.5), chance.uniform(-1, 0.8), chance.uniform(0.6, 2.5))
        (door,) = openings(shapes, pose, chance)
        assert math.dist((door.x, door.y), to_local(pose, np.array([[0.0, 2.0]]))[0]) < 0.25
        assert (door.width, door.yaw + pose.yaw) == pytest.approx((width, math.pi / 2), abs=0.25)


def test_neither_a_shadow_nor_the_unseen_side_is_an_opening():
    chance = random.Random(2)
    room = [*wall(3, (-1, 5)), *wall(-1, (-1, 5)), shapely.box(5, -1, 5.1, 3), shapely.box(-1.1, -1, -1, 3)]
    for _ in range(20):
        pillar = shapely.Point(chance.uniform(1, 3), chance.uniform(0.5, 1.8)).buffer(chance.uniform(0.1, 0.3))
        assert openings([*room, pillar], Pose2D(0, 0, chance.uniform(-0.5, 1.5)), chance) == []


def corridor(folder, *sentences, **site):
    """It is 2.4 m wide and ends at x = 8. Doors are at x = 2 and 5 on the right, and at 3 on the left."""
    shapes = [
        *wall(-1.25, (-2, 1.4), (2.6, 4.4), (5.6, 8)),
        *wall(1.25, (-2, 2.4), (3.6, 8)),
        shapely.box(8, -2, 8.1, 2),
    ]
    boxes = [
        {"x": each.centroid.x, "y": each.centroid.y, "length": right - left, "width": top - bottom}
        for each in shapes
        for left, bottom, right, top in [each.bounds]
    ]
    script = [{"say": each} for each in sentences]
    played = play(folder, {"site": site, "obstacles": boxes, "script": script, "timeout": 120})
    assert played.harm == (0, 0)
    return played.commands


def test_it_says_what_it_sees_and_asks_which_of_two(tmp_path):
    seen, asked, done = corridor(
        tmp_path, "where are the doorways", "go through the door on the right", "the second one"
    )
    assert (seen["outcome"], seen["reply"].startswith("I see 3 openings: one 1.2 m wide, 2.3 m")) == ("answered", True)
    assert (asked["outcome"], asked["reply"].endswith("Which one?")) == ("refused", True)
    assert_at(asked, 0, 0)
    assert done["outcome"] == "achieved"
    assert (done["pose"]["x"], done["pose"]["y"]) == pytest.approx((5, -2.2), abs=0.35)


def test_it_looks_when_the_step_comes_and_not_when_it_is_said(tmp_path):
    none, done = corridor(
        tmp_path, "take the third door on the left", "go 3.6 m then go through the next door on the right"
    )
    assert (none["outcome"], "fewer than you counted" in none["reply"]) == ("refused", True)
    assert (done["pose"]["x"], done["pose"]["y"]) == pytest.approx((5, -2.2), abs=0.35)


def test_it_drives_up_to_a_wall_and_can_still_turn(tmp_path):
    _, turned = corridor(tmp_path, "go straight until you reach the wall", "turn around")
    assert turned["outcome"] == "achieved"
    assert_at(turned, 7, 0)


def test_as_far_as_it_can_ends_before_a_zone(tmp_path):
    pit = {"name": "pit", "circle": {"x": 4.5, "y": 0, "radius": 0.5}}
    refused, done = corridor(tmp_path, "drive until the wall", "go as far as you can", forbidden=[pit])
    assert (refused["outcome"], "only 4.0 m" in refused["reply"]) == ("refused", True)
    assert_at(done, 3, 0)


def test_in_the_open_it_asks_how_far(tmp_path):
    script = [{"say": "go as far as you can"}, {"say": "one metre"}, {"say": "go through the door"}]
    asked, done, refused = play(tmp_path, {"site": {}, "script": script}).commands
    assert (asked["reply"].endswith("How far shall I go?"), refused["reply"]) == (True, "I see no opening.")
    assert_at(done, 1, 0)


@pytest.mark.parametrize(
    ("length", "yaw", "kind"), [(0.4, 0.8, "obstacle"), (0.8, 0, "obstacle"), (0.9, 0.8, "obstacle"), (3, 1.5, "wall")]
)
def test_a_crate_of_any_size_is_seen_as_an_obstacle_or_a_wall(tmp_path, length, yaw, kind):
    crate = {"x": 5.2, "y": 1.6, "length": length, "width": min(length, 0.9), "yaw": yaw}
    (answer,) = play(tmp_path, {"site": {}, "obstacles": [crate], "script": [{"say": "what do you see?"}]}).commands
    assert [each for each in ("wall", "obstacle") if f"I see no {each}" not in answer["reply"]] == [kind]


def test_a_crate_seen_corner_on_is_no_wall_to_drive_to(tmp_path):
    crate = {"x": 5, "y": 0, "length": 0.9, "width": 0.9, "yaw": 0.8}
    script = [{"say": "drive until the wall"}]
    (refused,) = play(tmp_path, {"site": {}, "obstacles": [crate], "script": script}).commands
    assert (refused["outcome"], refused["reply"].endswith("before any wall.")) == ("refused", True)


def test_it_turns_only_towards_a_wall_that_is_there(tmp_path):
    (refused,) = play(tmp_path, {"site": {}, "script": [{"say": "go north until the wall"}]}).commands
    assert (refused["reply"], abs(refused["pose"]["yaw"]) < 0.01) == ("I see no wall that way.", True)
    (done,) = corridor(tmp_path, "go to your left until you hit the wall")
    assert (done["outcome"], done["pose"]["y"]) == ("achieved", pytest.approx(0.2, abs=0.1))
