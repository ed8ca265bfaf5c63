from dataclasses import replace

import numpy as np
import pytest

from musher.base.messages.standard import odometry, pose_estimate
from musher.base.messages.world import Pose2D
from musher.sensing.laser_scan_source import LaserScanSource
from musher.sensing.sensor_state import SensorState
from support.sensing import scan


@pytest.mark.parametrize(
    "broken", [{"angle_increment": 0.0}, {"angle_min": np.nan}, {"range_max": 0.0}, {"ranges": np.float32([])}]
)
def test_a_scan_that_cannot_be_placed_is_blind(husky, broken):
    lidar = LaserScanSource(husky)
    lidar.hear(replace(scan(1.0), **broken), 0.0)
    assert lidar.fault(1.0).cause == "scan_blind"


@pytest.mark.parametrize("ranges", [np.full(541, 5.0), np.full(541, np.inf)], ids=["a wall, at rest", "open ground"])
@pytest.mark.parametrize("measures_scan_time", [True, False])
def test_a_driver_that_has_measured_its_scan_time_is_stuck_when_it_stops_doing_so(husky, ranges, measures_scan_time):
    lidar = LaserScanSource(husky)
    for tick in range(20):
        scan_time = 0.05 + min(tick, 12) / 1e4 if measures_scan_time else 0.05
        travel = tick / 20 if np.isinf(ranges[0]) else 0.0
        lidar.hear(replace(scan(tick / 20, ranges), scan_time=scan_time), travel)
    fault = lidar.fault(0.95)
    assert (fault and fault.cause) == ("scan_stuck" if measures_scan_time else None)


def test_the_pose_may_come_as_that_of_odometry_s_origin(husky):
    sensors = SensorState(husky)
    assert (sensors.sweep, sensors.sees(0.0)) == (None, False)
    sensors.update(scan(1.0), odometry(1.0, "odom", Pose2D(1), 0, 0), None, pose_estimate(1.0, Pose2D(0, 5), 0.01, 0))
    assert (sensors.fault(1.0), sensors.pose_at(1.0), sensors.sees(0.0)) == (None, Pose2D(1, 5), True)
