import pytest

from musher.bdi import Agent, Limits, State

SMALL = Limits(rule_depth=100, inferences=2000, busy_steps=3000, atomic_steps=500, goal_depth=200, intentions=100)
BYSTANDER = "+!listen <- .wait(bell). +!ping."

RUNAWAYS = {
    "left recursion": ("p(X) :- p(X). +!run : p(1).", "rule_limit"),
    "endless search": ("+!run <- ?(.range(X, 1, 1e12) & X < 0).", "rule_limit"),
    "endless draws": ("+!run <- .random(2, 0).", "rule_limit"),
    "a string that doubles": ('+!run <- !grow("x"). +!grow(S) <- .concat(S, S, T); !grow(T).', "size_limit"),
    "recursion through not": ("p :- not p. +!run <- ?p.", "depth_limit"),
    "endless loop": ("+!run <- while (true) { X = 1 }.", "step_limit"),
    "endless tail call": ("+!run <- !run.", "step_limit"),
    "endless retry": ("+!run <- .fail. -!run <- !run.", "step_limit"),
    "endless atomic plan": ("@[atomic] +!run <- while (true) { X = 1 }.", "step_limit"),
    "endless subgoals": ("+!run <- !run; true; X = 1.", "depth_limit"),
    "event flood": ("+!run <- while (true) { !!nap }. +!nap <- .wait(never).", "event_limit"),
}


@pytest.mark.parametrize(("program", "error"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_fails_alone(program, error, settle):
    agent = Agent(program + " " + BYSTANDER, limits=SMALL)
    bystander, runaway = agent.achieve("listen"), agent.achieve("run")
    settle(agent)
    assert (runaway.state, runaway.error) == (State.FAILED, error)
    agent.believe("bell")
    settle(agent)
    assert bystander.state is State.ACHIEVED
    assert agent.intentions() == []


@pytest.mark.parametrize("program", ["+!run <- !!run.", "+!run <- !!run; !!run.", "+!run <- +b(0). +b(N) <- ++b(N+1)."])
def test_intentions_that_breed_die_out(program, settle):
    agent = Agent("!run. " + program, limits=SMALL, trace=False)
    assert "_limit" in settle(agent)[-1].text
    assert agent.intentions() == []


def test_a_busy_intention_shares_each_step():
    agent = Agent("!run. +!run <- !run. " + BYSTANDER, trace=False)
    agent.step(0)
    ping = agent.achieve("ping")
    agent.step(1)
    assert (ping.state, agent.idle) == (State.ACHIEVED, False)


def test_an_intention_that_waits_may_run_for_ever(output):
    program = "!g(0). +!g(5000) <- .print(done). +!g(N) <- .wait(1); !g(N + 1)."
    assert output(program, limits=SMALL, trace=False) == ["done"]


@pytest.mark.parametrize("plans", ["+!a(N) <- !a(N + 1).", "+!a(N) <- !b(N). +!b(N) <- if (N >= 0) { !a(N + 1) }."])
def test_tail_calls_do_not_grow_the_stack(plans):
    agent = Agent("!a(0). " + plans, trace=False)
    agent.step(0)
    assert len(agent.intentions()[0].stack) <= 2


def test_rules_recurse_deeper_than_python_does():
    agent = Agent("len([], 0). len([_|T], N) :- len(T, M) & N = M + 1.")
    [answer] = agent.query(".findall(X, .range(X, 1, 1500), L) & len(L, N)")
    assert answer["N"] == 1500
