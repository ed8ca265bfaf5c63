"""Examples of what test_halt_order.py shows for every order."""

from musher.base.messages.control import OPERATOR, GuardStatus, Stop, Switch
from musher.safety.halts import GoalAccepted, Halts, Imposed, Resumed


def test_a_halt_that_arrives_late_does_not_replace_a_later_one():
    halts = Halts()
    for time in (5.0, 2.0):
        halts.on(Imposed(Stop(time, "a test").halts(time)[0]))
    halts.on(GoalAccepted(3.0, OPERATOR))
    halts.on(Resumed(4.0))
    assert [halt.time for halt in halts.in_force] == [5.0]


def test_a_stop_is_graver_than_a_later_pause_and_a_halted_mission_holds_no_wheel():
    stop, mission = Stop(1.0, "the console").halts(1.0)
    pause = Switch(2.0, "", "pause", "the console").pause(2.0)
    gravest = [GuardStatus(halts=halts).gravest_halt for halts in ([stop, mission, pause], [mission, pause], [mission])]
    assert gravest == [stop, pause, None]
