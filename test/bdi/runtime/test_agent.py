import pytest

from musher.bdi import (
    ActionEnded,
    Agent,
    Atom,
    Failure,
    GoalEnded,
    NoPlan,
    PlanChosen,
    Printed,
    State,
    Warned,
    parse,
    show,
    struct,
)

ERRANDS = """\
@refuse +!goto(X, Y) : geo.inside(X, Y, Zone) <- refuse(Zone).
@drive
+!goto(X, Y) : battery(B) & B > 20 <- drive(X, Y); +arrived(X, Y).
"""


def of_type(records, kind):
    return [record for record in records if isinstance(record, kind)]


@pytest.fixture
def robot():
    agent = Agent(parse(ERRANDS, "errands.asl"))
    agent.calls, agent.cancelled = [], []

    @agent.predicate("The zones that hold a point.", name="geo.inside", outputs=1)
    def inside(x, y):
        if x > 10:
            yield Atom("pit")

    @agent.action("Drive to a point.", lasting=True)
    def drive(call, x, y):
        agent.calls.append(call)
        call.on_cancel(lambda: agent.cancelled.append((x, y)))

    @agent.action("Refuse the goal.")
    def refuse(call, zone):
        call.goal.drop(f"{call.plan.label}: {call.plan.context}", error=zone)

    agent.add_percept("battery(80)")
    return agent


def test_a_goal_runs_until_its_lasting_action_ends(robot):
    goal = robot.achieve(struct("goto", 1, 2))
    robot.step(0)
    [call] = robot.calls
    assert (goal.state, call.goal, robot.idle) == (State.RUNNING, goal, True)
    call.succeed()
    assert not robot.idle
    robot.step(1)
    assert goal.state is State.ACHIEVED
    assert robot.query("arrived(X, Y)") == [{"X": 1, "Y": 2}]


def test_the_trace_names_the_plan_that_won_and_those_that_lost(robot):
    goal = robot.achieve("goto(1, 2)")
    [chosen] = of_type(robot.step(5), PlanChosen)
    assert (chosen.time, chosen.goal, chosen.event) == (5, goal.id, "+!goto(1,2)[source(self)]")
    assert (chosen.plan.label, chosen.plan.file, chosen.plan.line) == ("drive", "errands.asl", 2)
    assert chosen.plan.context == "battery(80) & 80 > 20"
    assert chosen.plan.text == ERRANDS.split("\n", 1)[1].strip()
    [lost] = chosen.lost
    assert (lost.plan.context, lost.reason) == ("geo.inside(1,2,Zone)", "its context is false")


def test_an_action_can_drop_its_own_goal(robot):
    goal = robot.achieve("goto(11, 0)")
    [ended] = of_type(robot.step(0), GoalEnded)
    assert (goal.state, goal.error, goal.message) == (State.DROPPED, "pit", "refuse: geo.inside(11,0,pit)")
    assert (ended.state, ended.root, robot.intentions()) == (State.DROPPED, True, [])


def test_a_failed_action_fails_the_goal_with_its_error(robot):
    goal = robot.achieve("goto(1, 2)")
    robot.step(0)
    robot.calls[0].fail("the way is shut", error="blocked")
    robot.step(1)
    assert (goal.state, goal.error, goal.message) == (State.FAILED, "blocked", "the way is shut")


def test_no_applicable_plan_is_on_record(robot):
    robot.set_percepts("battery", [struct("battery", 5)])
    goal = robot.achieve("goto(1, 2)")
    [record] = of_type(robot.step(0), NoPlan)
    assert goal.error == "no_applicable"
    assert [lost.plan.label for lost in record.lost] == ["refuse", "drive"]


@pytest.mark.parametrize("drop", [lambda agent, goal: goal.drop(), lambda agent, goal: agent.drop_all()])
def test_dropping_cancels_the_action_and_ignores_its_late_result(robot, drop):
    goal = robot.achieve("goto(1, 2)")
    robot.step(0)
    drop(robot, goal)
    assert robot.cancelled == [(1, 2)]
    robot.calls[0].succeed()
    [ended] = of_type(robot.step(1), ActionEnded)
    assert ended.state is goal.state is State.DROPPED
    assert not robot.believes("arrived(_, _)")


def test_suspending_cancels_the_action_and_resuming_starts_it_again(robot):
    goal = robot.achieve("goto(1, 2)")
    robot.step(0)
    goal.suspend()
    robot.step(1)
    assert (goal.suspended, robot.cancelled, len(robot.calls)) == (True, [(1, 2)], 1)
    goal.resume()
    robot.step(2)
    robot.calls[1].succeed()
    robot.step(3)
    assert goal.state is State.ACHIEVED


@pytest.mark.parametrize(
    ("handler", "state"), [("true", State.FAILED), ("+ready; !g", State.ACHIEVED), ("!h", State.FAILED)]
)
def test_a_failure_plan_achieves_a_posted_goal_only_by_trying_it_again(handler, state):
    agent = Agent(f"+!g <- ?ready. +!h. -!g <- {handler}.")
    goal = agent.achieve("g")
    agent.step(0)
    assert goal.state is state


def test_percepts_raise_events_only_when_they_change(output):
    agent = Agent('+see(X) <- .print("+", X). -see(X) <- .print("-", X).')
    agent.set_percepts("see", ["see(a)", "see(b)"])
    assert output(agent) == ["+a", "+b"]
    agent.believe("see(a)", source="operator")
    output(agent)
    agent.set_percepts("see", ["see(b)", "see(c)"])
    assert output(agent) == ["-a", "+c"]
    agent.remove_percept("see(_)")
    assert list(map(show, agent.beliefs())) == ["see(a)[source(operator)]"]


def test_actions_take_python_values_and_give_outputs(output):
    agent = Agent('!g. +!g <- note(1, "a", b, [true], p(2)); add(2, 3, S); .print(S, " ", m.twice(S)).')
    seen = []
    agent.action("Take anything.", name="note")(lambda call, *args: seen.extend(args))
    agent.action("Add.", name="add", outputs=1)(lambda call, a, b: a + b)
    agent.predicate("Double.", name="m.twice", outputs=1)(lambda x: 2 * x)
    assert output(agent) == ["5 10"]
    assert seen == [1.0, "a", "b", [True], struct("p", 2)]
    assert [type(value) for value in seen[1:3]] == [str, Atom]


def refuses(call):
    raise Failure("no", "refused")


@pytest.mark.parametrize(
    ("statement", "function", "error", "message"),
    [
        ("act", refuses, "refused", "no"),
        ("act", lambda call: False, "action_failed", "act failed"),
        ("act", lambda call: 1 / 0, "action_failed", "act raised ZeroDivisionError: division by zero"),
        ("act(1)", lambda call: None, "wrong_arguments", "act takes 0 arguments, not 1"),
        ("act(X)", lambda call, x: None, "wrong_arguments", "argument 1 of act, X, has no value"),
        ("other", lambda call: None, "action_failed", "there is no action named other"),
    ],
)
def test_ways_for_an_action_to_fail(statement, function, error, message):
    agent = Agent(f"+!g <- {statement}.")
    agent.action("Act.", name="act")(function)
    goal = agent.achieve("g")
    agent.step(0)
    assert (goal.error, goal.message) == (error, message)


def test_a_string_is_never_code(output):
    agent = Agent("+!say(Text) <- .print(Text); !Text.")
    goal = agent.achieve(struct("say", '"); .stopMAS; .print("'))
    assert output(agent) == ['"); .stopMAS; .print("']
    assert (agent.stopped, goal.error) == (False, "wrong_arguments")


def test_without_tracing_only_output_and_warnings_come_back():
    records = Agent(parse("!g.\n+!g <- .print(hi);\n .fail.", "a.asl"), trace=False).step(0)
    assert [type(record) for record in records] == [Printed, Warned]
    assert records[1].text.startswith("a.asl:3: +!g failed (ia_failed)")


def test_timers_run_on_the_hosts_time():
    agent = Agent("!g. +!g <- .wait(1500); .stopMAS.")
    agent.step(100)
    assert (agent.idle, agent.next_timer, agent.intentions()[0].status) == (True, 101.5, "waiting")
    agent.step(101.4)
    assert not agent.stopped
    agent.step(101.5)
    assert agent.stopped


def test_the_seed_fixes_every_random_choice(output):
    program = "!g. +!g <- .random(X); .shuffle([1,2,3,4,5], L); .print(X, L, math.random(10))."
    assert output(program, seed=1) == output(program, seed=1) != output(program, seed=2)
