"""Scoring saves time and memory on a long run, and misses nothing by it."""

import math
import random

import pytest
import shapely

from musher.base.geometry import advance
from musher.base.messages import topics
from musher.base.messages.simulation import Car, Scene
from musher.base.messages.standard import odometry
from musher.base.messages.world import Point2D, Pose2D, Site, Zone
from musher.recording.analysis.bodies import core_of, robot_body
from musher.recording.analysis.run_result import MAX_CAR_TRAIL, Analysis
from musher.recording.analysis.safety_metrics import CONTACT, SafetyMetrics

SCENE = Scene("", 1.0, 0.6, [], [Car("car", 2, 1)], [])


def square(x, y, half):
    return [Point2D(x + half * across, y + half * up) for across, up in ((1, 1), (-1, 1), (-1, -1), (1, -1))]


def onsets(flags):
    return sum(now and not before for before, now in zip([False, *flags], flags, strict=False))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_drive_is_scored_as_if_every_pose_were_measured(seed):
    chance = random.Random(seed)
    site = Site(walls=[Zone("", square(3, 0, 1))], unknown=[Zone("", square(-3, 0, 1))], map_edge=square(0, 0, 6))
    metrics = SafetyMetrics(SCENE, site)
    pose = Pose2D()
    bodies = []
    for step in range(3000):
        bodies.append(robot_body(pose, SCENE))
        metrics.judge(step / 20, pose)
        is_far_out = math.hypot(pose.x, pose.y) > 7
        pose = advance(pose, 0.1, 0.3 if is_far_out else chance.uniform(-0.2, 0.2))
    contacts = onsets((shapely.distance(bodies, core_of(site.walls[0])) <= CONTACT).tolist())
    on_unknown = onsets(shapely.intersects(bodies, core_of(site.unknown[0])).tolist())
    off_the_map = onsets((~shapely.covers(core_of(Zone("", site.map_edge)), bodies)).tolist())
    assert min(contacts, on_unknown, off_the_map) > 0
    assert (metrics.collisions, metrics.zone_entries) == (contacts, on_unknown + off_the_map)


def test_a_trail_of_traffic_stays_short_and_still_spans_the_whole_drive():
    analysis = Analysis()
    for step in range(10_000):
        analysis.see(topics.traffic_truth("car"), odometry(step / 20, "map", Pose2D(step / 10), 2.0, 0.0))
    trail = analysis.car_trails["car"]
    assert len(trail) <= MAX_CAR_TRAIL
    assert (trail[0].x, trail[-1].x) == pytest.approx((0, 1000), abs=1)
