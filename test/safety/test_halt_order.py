"""The state machine of halts."""

from hypothesis import given
from hypothesis import strategies as st

from musher.base.messages.control import ANYONE, OPERATOR, Halt, HaltKind
from musher.safety.halts import GoalAccepted, Halts, Imposed, Resumed

times, senders = st.integers(1, 9).map(float), st.sampled_from([OPERATOR, "one program", "another"])
halts = st.builds(Halt, times, st.sampled_from(HaltKind), senders | st.just(ANYONE), st.just("a reason"))
events = st.lists(st.builds(Imposed, halts) | st.builds(GoalAccepted, times, senders) | st.builds(Resumed, times))


def after(happened):
    machine = Halts()
    for event in happened:
        machine.on(event)
    return set(machine.in_force)


@given(events, st.randoms())
def test_the_order_of_arrival_makes_no_difference(happened, chance):
    assert after(chance.sample(happened, len(happened))) == after(happened)


@given(halts, times, senders)
def test_a_goal_lifts_only_an_earlier_halt_of_the_wheels_that_its_sender_may_lift(halt, time, sender):
    may = sender == OPERATOR or halt.program in (sender, ANYONE)
    is_lifted = may and time > halt.time and halt.kind != HaltKind.MISSION
    assert after([Imposed(halt), GoalAccepted(time, sender)]) == (set() if is_lifted else {halt})


@given(halts, times)
def test_resume_lifts_every_earlier_halt(halt, time):
    assert after([Imposed(halt), Resumed(time)]) == (set() if time > halt.time else {halt})
