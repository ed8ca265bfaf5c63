import pytest

from musher.base.messages.standard import odometry, pose_estimate
from musher.base.messages.world import Pose2D
from musher.sensing.localisation import Localisation


def test_the_largest_recent_step_of_the_pose_widens_its_error(husky):
    localisation = Localisation(husky)
    for time, x in ((1.0, 0.0), (1.1, 0.55), (1.2, 0.95)):
        localisation.hear_odometry(odometry(time, "odom", Pose2D(), 0, 0))
        localisation.hear_pose(pose_estimate(time, Pose2D(x), 0.1, 0))
    assert [each.error for each in localisation.readings(1.2)] == pytest.approx([0.3 + 0.55])


def test_before_the_first_odometry_the_robot_is_traced_back_from_it(husky):
    localisation = Localisation(husky)
    localisation.hear_odometry(odometry(1.0, "odom", Pose2D(), 1.0, 0))
    localisation.hear_pose(pose_estimate(1.0, Pose2D(5), 0.01, 0))
    assert localisation.pose_at(0.9).x == pytest.approx(4.9)


@pytest.mark.parametrize(
    ("steps", "pause", "jumps"),
    [((0.2,), 0, 1), ((0.08, 0.2), 0, 0), ((0.08, 0.2), 61, 1), ((0.08, 0.2, 0.29, 0.31), 0, 1)],
)
def test_a_restless_localiser_may_step_further_but_only_so_far_and_within_its_error(husky, steps, pause, jumps):
    localisation = Localisation(husky)
    time = x = 0.0
    for step in (0.0, 0.0, 0.0, *steps):
        time += 0.1 + (pause if step > 0.1 else 0)
        x += step
        localisation.hear_odometry(odometry(time, "odom", Pose2D(), 0, 0))
        localisation.hear_pose(pose_estimate(time, Pose2D(x), 0.01, 0))
    assert localisation.jumps == jumps
    assert any(abs(each.pose.x - (x - steps[-1])) <= each.error for each in localisation.readings(time))


@pytest.mark.parametrize(
    ("moved", "step"), [(Pose2D(0.1), Pose2D(-0.14)), (Pose2D(yaw=0.15), Pose2D(y=0.08))], ids=["driving", "turning"]
)
def test_a_step_that_slipping_wheels_would_explain_is_no_jump_but_widens_the_error(husky, moved, step):
    localisation = Localisation(husky)
    for time, odom, share in (
        (1.0, Pose2D(), 0.0),
        (1.1, moved, 1.0),
        (1.2, Pose2D(2 * moved.x, 0, 2 * moved.yaw), 1.9),
    ):
        localisation.hear_odometry(odometry(time, "odom", odom, 0, 0))
        pose = Pose2D(odom.x + share * step.x, share * step.y, odom.yaw)
        localisation.hear_pose(pose_estimate(time, pose, 0.01, 0))
    assert localisation.jumps == 0
    assert [each.error for each in localisation.readings(1.2)] == pytest.approx([abs(step.x + step.y)], abs=0.006)
