import pytest

from musher.base.messages import topics
from musher.base.messages.control import GuardStatus, Stop, Switch
from musher.base.messages.world import Percepts, Pose2D
from musher.console.console_state import ConsoleState
from musher.console.robot_status import Activity, Approach, status_of

OPERATORS = Stop(1.0, "the console").halts(1.0)
PAUSE = Switch(1.0, "", "pause", "the console").pause(1.0)


@pytest.mark.parametrize(
    ("guard", "speed", "time", "activity", "approach"),
    [
        (GuardStatus(), 0, 2, Activity.IDLE, Approach.MAY_START),
        (GuardStatus(), 0.5, 2, Activity.DRIVING, Approach.MOVING),
        (GuardStatus(halts=OPERATORS), 0, 2, Activity.STOPPED, Approach.SAFE),
        (GuardStatus(halts=OPERATORS), 0.3, 2, Activity.STOPPED, Approach.MOVING),
        (GuardStatus(halts=OPERATORS), 0, 9, Activity.SILENT, Approach.UNKNOWN),
        (GuardStatus(halts=OPERATORS, unguarded="teleop also publishes"), 0, 2, Activity.STOPPED, Approach.UNKNOWN),
        (GuardStatus(halts=Stop(1.0, "it", "mcp:it").halts(1.0)), 0, 2, Activity.STOPPED, Approach.MAY_START),
        (GuardStatus(halts=[PAUSE], paused="told to"), 0, 2, Activity.PAUSED, Approach.SAFE),
        (GuardStatus(halts=[PAUSE, *OPERATORS], paused="told to"), 0, 2, Activity.STOPPED, Approach.SAFE),
        (GuardStatus(armed=False), 0, 2, Activity.DISARMED, Approach.SAFE),
        (GuardStatus(armed=False, estop=True), 0, 2, Activity.ESTOP, Approach.SAFE),
    ],
)
def test_a_robot_is_safe_to_approach_only_at_rest_and_held_for_a_person(guard, speed, time, activity, approach):
    state = ConsoleState(live=False)
    state.see(topics.PERCEPTS, Percepts(2.0, Pose2D(), speed))
    state.see(topics.GUARD_STATUS, guard)
    status = status_of(state, time)
    assert (status.activity, status.approach) == (activity, approach)
