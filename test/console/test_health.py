"""The health row says whether the pose can be driven on, whoever gives it."""

import pytest

from musher.base.messages import topics
from musher.base.messages.control import GuardStatus
from musher.base.messages.standard import odometry, pose_estimate
from musher.base.messages.world import Pose2D
from musher.console.console_state import ConsoleState
from musher.console.health import health
from musher.perception.perception import Perception
from support.maps import room
from support.runs import play
from support.sensing import scan


def pose_row(state):
    return [(each["ok"], each["note"]) for each in health(state, state.now)["items"] if each["name"] == "pose"]


@pytest.mark.parametrize(("speed", "row"), [(0.0, (True, "within 0.45 m")), (0.5, (False, "silent"))])
def test_a_localiser_may_be_silent_at_rest_but_not_while_the_robot_drives(husky, speed, row):
    state, perception = ConsoleState(live=True), Perception(husky)
    assert pose_row(state) == [(False, "unknown")]
    for tick in range(50):
        time = tick / 10
        pose = pose_estimate(0.0, Pose2D(), 0.45, 0.25) if tick == 0 else None
        perception.sensors.update(scan(time), odometry(time, "odom", Pose2D(speed * time), speed, 0), pose)
        state.see(topics.PERCEPTS, perception.perceive(time, 0.0))
    assert pose_row(state) == [row]


def test_the_scan_matcher_s_pose_is_healthy(tmp_path):
    state = ConsoleState(live=True)
    scenario = {"site": room(tmp_path), "localiser": "scan_matcher", "script": [{"say": "go to 1, 0"}]}
    played = play(tmp_path, scenario, observer=state.see)
    assert (played.messages["pose"], pose_row(state)[0][0]) == ([], True)


def test_a_second_publisher_is_an_alert_and_stays_on_the_timeline():
    state = ConsoleState(live=True)
    state.see(topics.GUARD_STATUS, GuardStatus(2.0, armed=False, unguarded="teleop also publishes"))
    assert health(state, state.now)["alerts"] == ["Not guarded: teleop also publishes"]
    for status in (GuardStatus(0.0), GuardStatus(5.0)):  # a guard that was restarted, before and after it has looked
        state.see(topics.GUARD_STATUS, status)
    assert [(span.kind, span.start, span.end) for span in state.timeline.spans] == [("unguarded", 2.0, 5.0)]
