import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from musher.base.files.documents import InputError
from musher.base.footprint import Footprint
from musher.base.geometry import distance
from musher.base.messages.standard import pose_of, time_of, velocity_of
from musher.base.messages.world import Pose2D
from musher.base.sensor_profile import Lidar
from musher.sim.ray_casting import RayFan, sides_of
from support.runs import play

WALL = {"x": 6, "y": 0, "length": 0.2, "width": 20}
DASH = {"site": {}, "obstacles": [WALL], "script": [{"at": 1, "fault": "rogue", "for": 3, "linear": 1, "angular": 0}]}
poses = st.builds(Pose2D, st.floats(-4, 4), st.floats(-4, 4), st.floats(-3.1, 3.1))


@settings(max_examples=40)
@given(st.lists(poses, max_size=4), st.floats(-3, 3))
def test_rays_end_where_shapely_says(boxes, yaw):
    outlines = [Footprint(1.5, 0.5).corners(box) for box in boxes if math.hypot(box.x, box.y) > 1]
    fan = RayFan.of(Lidar(0, 0, 0, 0.4, 6.28, 50, 0.1, 30, 0.2))
    solid = shapely.union_all([shapely.Polygon(each) for each in outlines])
    rays = [shapely.LineString([(0, 0), (20 * math.cos(at), 20 * math.sin(at))]) for at in fan.angles + yaw]
    expected = np.nan_to_num(shapely.distance(shapely.intersection(rays, solid), shapely.Point(0, 0)), nan=np.inf)
    assert fan.ranges(sides_of(outlines), Pose2D(yaw=yaw)) == pytest.approx(expected)


def test_each_key_of_sensors_has_its_effect(tmp_path):
    sensors = {"wheel_slip": 0.2, "odometry_drift": 0.05, "range_noise": 0.05, "dropouts": 0.1, "lidar_rate": 8}
    heard = []
    ideal = play(tmp_path, DASH).messages
    rough = play(
        tmp_path,
        DASH | {"sensors": sensors | {"scan_latency": 0.1, "command_latency": 0.1}},
        observer=lambda topic, message: heard.append((topic.name, time_of(message))),
    ).messages
    truth, counted = pose_of(rough["ground_truth"][-1]), pose_of(rough["odom"][-1])
    assert 1.04 < distance(counted, Pose2D()) / truth.x < 1.25
    assert abs(counted.yaw) == pytest.approx(0.05 * truth.x, rel=0.05)
    assert np.diff([time_of(scan) for scan in rough["scan"]]).mean() == pytest.approx(1 / 8, abs=0.005)
    at_rest = np.array([scan.ranges[260:280] for scan in rough["scan"][:7]])
    assert (np.isnan(at_rest).mean(), np.nanstd(at_rest)) == (
        pytest.approx(0.1, abs=0.06),
        pytest.approx(0.05, abs=0.015),
    )
    first_scan = [name for name, _ in heard].index("scan")
    assert max(time for _, time in heard[:first_scan]) - heard[first_scan][1] == pytest.approx(0.1)
    ideal_start, rough_start = (
        next(time_of(each) for each in run["ground_truth"] if velocity_of(each)[0]) for run in (ideal, rough)
    )
    assert rough_start - ideal_start > 0.09


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"sensors": "realistc"}, "did you mean 'realistic'"),
        ({"localiser": "outside"}, "needs ROS"),
        ({"localiser": "scan_matcher"}, "map"),
        ({"localiser": "outside", "script": [{"fault": "pose_frozen"}]}, "of a pose that is given"),
    ],
)
def test_what_cannot_be_simulated_is_refused(tmp_path, keys, cause):
    with pytest.raises(InputError, match=cause):
        play(tmp_path, {"site": {}, "timeout": 1} | keys)
