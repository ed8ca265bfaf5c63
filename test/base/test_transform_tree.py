import math
from dataclasses import astuple

import pytest

from musher.base.messages.standard import transform
from musher.base.messages.world import Pose2D
from musher.base.transform_tree import TransformTree


def link(parent, child, *pose):
    return transform(0.0, parent, child, Pose2D(*pose))


def test_a_pose_is_carried_up_through_the_latest_transforms():
    tree = TransformTree([link("map", "/odom", 9, 9), link("odom", "base_link", 2, 0)])
    tree.update([link("map", "odom", 1, 1, math.pi / 2)])
    assert astuple(tree.within("map", "/base_link", Pose2D(1, 0))) == pytest.approx((1, 4, math.pi / 2))


def test_a_gap_or_a_loop_leads_nowhere():
    tree = TransformTree([link("a", "b"), link("b", "a"), link("odom", "base_link")])
    assert [tree.within("map", frame, Pose2D()) for frame in ("a", "base_link", "unheard")] == [None] * 3


def test_prefixes_keep_robots_apart_unless_there_is_only_one():
    links = [link("map", "one/base_link", 1, 0), link("map", "two/base_link", 2, 0)]
    tree = TransformTree(links)
    assert [tree.within("map", frame, Pose2D()).x for frame in tree.frames_named("base_link")] == [1, 2]
    assert tree.within("map", "base_link", Pose2D()) is None
    assert TransformTree(links[:1], one_robot=True).within("map", "base_link", Pose2D()).x == 1
