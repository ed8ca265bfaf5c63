import math
from dataclasses import replace

import pytest

from musher.base.messages import standard, topics
from musher.base.messages.standard import odometry, pose_estimate
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import Connection
from musher.base.settings import Settings
from musher.base.topic_remapping import Ports
from musher.explain.sentences import words
from musher.sensing.localisation import Localisation

AT_ZERO = pose_estimate(0.0, Pose2D(), 0, 0)


def driven(localisation, first, last):
    """At 1 m/s along odometry's x axis."""
    for tick in range(round(20 * first), round(20 * last) + 1):
        localisation.hear_odometry(odometry(tick / 20, "odom", Pose2D(tick / 20), 1.0, 0.0))
    return localisation


def test_odometry_carries_a_late_pose_forward_and_its_drift_widens_the_error(husky):
    (where := driven(Localisation(husky), 1, 2)).hear_pose(pose_estimate(1.5, Pose2D(10, 10, math.pi / 2), 0.0, 0.0))
    (reading,) = where.readings(2.0)
    assert (reading.pose.x, reading.pose.y, reading.error) == pytest.approx((10, 10.5, 0.075))
    assert where.fault(2.0) is None
    assert "pose is not arriving" in words(driven(where, 2, 3).fault(3.0))


def test_a_localiser_may_be_silent_while_the_robot_stands(husky):
    where = Localisation(husky)
    for time in (1.0, 500.0):
        where.hear_odometry(odometry(time, "odom", Pose2D(), 0.0, 0.0))
        where.hear_pose(pose_estimate(1.0, Pose2D(3, 3), 0.01, 0.0))
    assert where.fault(500.0) is None


@pytest.mark.parametrize(
    ("pose", "cause"),
    [
        (pose_estimate(2.0, Pose2D(), math.nan, 0.0), "not finite"),
        (replace(pose_estimate(2.0, Pose2D(), 0, 0), pose=standard.without_rotation(AT_ZERO.pose)), "quaternion"),
        (pose_estimate(0.1, Pose2D(), 0.0, 0.0), "not arriving"),
        (
            replace(pose_estimate(2.0, Pose2D(), 0.0, 0.0), header=standard.header(2.0, "odom")),
            "frame 'odom', not 'map'",
        ),
    ],
)
def test_a_pose_that_cannot_be_used_is_named(husky, pose, cause):
    (where := driven(Localisation(husky), 1, 2)).hear_pose(pose)
    assert cause in words(where.fault(2.0))


def test_driving_on_odometry_alone_needs_the_setting_and_grows_unsure(husky):
    assert driven(Localisation(husky), 0, 1).pose_at(1.0) is None
    where = driven(Localisation(replace(husky, odometry_only=Pose2D(5, 5, math.pi))), 0, 4)
    (reading,) = where.readings(4.0)
    assert (where.fault(4.0), reading.pose.x, reading.error) == (None, pytest.approx(1), pytest.approx(0.25))
    where.accept()
    assert where.readings(4.0)[0].error == pytest.approx(0.05)
    where.hear_odometry(odometry(4.05, "odom", Pose2D(), 0.0, 0.0))
    assert "leapt" in words(where.fault(4.05))


def test_a_step_too_small_to_be_a_jump_widens_the_error(husky):
    (where := driven(Localisation(husky), 1, 1)).hear_pose(pose_estimate(1.0, Pose2D(), 0.0, 0.0))
    driven(where, 1, 1.05).hear_pose(pose_estimate(1.05, Pose2D(0.05, 0.08), 0.0, 0.0))
    assert [each.error for each in where.readings(1.05)] == pytest.approx([0.13])


def test_the_pose_may_come_from_tf_or_from_odometry_in_the_map(husky):
    def ports(kind):
        return Ports(replace(husky, topics={**husky.topics, "pose": Connection("source", kind, False)}), Settings())

    from_tf, where = ports("TFMessage")[topics.ODOM_ORIGIN].inward, driven(Localisation(husky), 1, 2)
    assert from_tf(standard.TFMessage([standard.transform(2.0, "odom", "base_link", Pose2D())])) is None
    where.hear_pose(from_tf(standard.TFMessage([standard.transform(3.0, "map", "odom", Pose2D(0, 7))])), of_origin=True)
    assert where.pose_at(2.0) == Pose2D(2, 7)
    (where := driven(Localisation(husky), 1, 2)).hear_pose(
        ports("Odometry")[topics.POSE].inward(odometry(2.0, "map", Pose2D(4, 4), 0, 0))
    )
    assert where.pose_at(2.0) == Pose2D(4, 4)


def test_after_a_leap_on_odometry_alone_only_a_restart_helps_and_it_says_so(husky):
    where = driven(Localisation(replace(husky, odometry_only=Pose2D())), 0, 4)
    for time in (4.05, 4.1):
        where.hear_odometry(odometry(time, "odom", Pose2D(), 0.0, 0.0))
        where.hear_pose(pose_estimate(time, Pose2D(), 0.0, 0.0))
        where.accept()
    assert where.readings(4.1) == []
    assert "set odometry_only to where odometry's origin now is, and restart" in words(where.fault(4.1))
