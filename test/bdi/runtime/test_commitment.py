import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from musher.bdi import Agent, GoalChanged, GoalEnded, State


class Worker(Agent):
    """An agent with one lasting action, `work(Task)`, and a log of its starts and cancellations."""

    def __init__(self, program, **options):
        super().__init__(program, **options)
        self.log, self.calls, self.now = [], [], 0

        @self.action("Work.", lasting=True)
        def work(call, task):
            self.log.append(task)
            self.calls.append(call)
            call.on_cancel(lambda: self.log.append(f"stop {task}"))

    def tick(self, *percepts, gone=()):
        for percept in percepts:
            self.add_percept(percept)
        for percept in gone:
            self.remove_percept(percept)
        self.now += 1
        return self.step(self.now)


TASKS = "+!a <- work(a). +!b <- work(b). +!c <- work(c)."


def test_a_plan_that_runs_out_is_no_success():
    agent = Worker(TASKS)
    goal = agent.pursue("a")
    agent.tick()
    agent.calls[0].succeed()
    assert not [record for record in agent.tick() if isinstance(record, GoalEnded)]
    assert (goal.state, agent.log) == (State.RUNNING, ["a", "a"])
    [ended] = [record for record in agent.tick("a") if isinstance(record, GoalEnded)]
    assert (ended.state, ended.message, agent.log[-1]) == (State.ACHIEVED, "believed: a", "stop a")


def test_the_evidence_binds_the_goal():
    agent = Agent("")
    goal = agent.pursue("found(Where)")
    agent.add_percept("found(shed)")
    agent.step(0)
    assert (goal.state, goal.term.values) == (State.ACHIEVED, ("shed",))


def test_the_belief_that_ends_a_goal_still_gets_its_plan(output):
    agent = Agent("+!a <- +a; .print(unreached). +a <- .print(noticed).")
    agent.pursue("a")
    assert output(agent) == ["noticed"]


def test_failed_plans_take_turns_and_then_rest(output):
    agent = Agent("+!g <- .print(one, system.time); .fail. +!g <- .print(two); .fail(error(stuck)).")
    goal = agent.pursue("g", attempts=4, retry=2)
    assert output(agent) == ["one0", "two", "one2000", "two"]
    assert (goal.state, goal.error) == (State.FAILED, "stuck")


def test_an_instant_plan_that_achieves_nothing_does_not_spin():
    agent = Agent("+!g.")
    goal = agent.pursue("g")
    agent.step(0)
    assert (goal.attempts, agent.idle, agent.next_timer) == (1, True, 1)


@pytest.mark.parametrize(
    ("strategy", "log"),
    [("blind", ["a"]), ("single_minded", ["a", "stop a", "a"]), ("open_minded", ["a", "stop a", "a"])],
)
def test_an_impossible_goal_waits_and_is_taken_up_again(strategy, log):
    agent = Worker(TASKS, commitment=strategy)
    agent.pursue("a", impossible="shut")
    agent.tick(), agent.tick("shut"), agent.tick(), agent.tick(gone=["shut"])
    assert agent.log == log


@pytest.mark.parametrize(
    ("strategy", "hopeless", "withdrawn"),
    [("blind", "", ""), ("single_minded", "hopeless", ""), ("open_minded", "hopeless", "withdrawn")],
)
def test_what_releases_each_strategy(strategy, hopeless, withdrawn):
    agent = Worker(TASKS, commitment="blind")
    first, second = agent.pursue("a", hopeless="gone", commitment=strategy), agent.pursue("b", commitment=strategy)
    agent.tick()
    second.withdraw()
    agent.tick("gone")
    assert (first.error, second.error) == (hopeless, withdrawn)
    agent.drop_all("stop")
    assert first.done and second.done
    assert sorted(agent.log) == ["a", "b", "stop a", "stop b"]


def test_the_more_important_goal_runs_and_the_other_resumes():
    agent = Worker(TASKS)
    errand = agent.pursue("a")
    agent.pursue("c")
    agent.tick()
    agent.pursue("b", priority=5, conflicts=["a"])
    changes = [record for record in agent.tick() if isinstance(record, GoalChanged) and record.goal == errand.id]
    assert [(each.change, each.reason) for each in changes] == [("outranked", "it conflicts with b, which comes first")]
    assert errand.suspended
    assert [desire.status for desire in agent.desires()] == ["intended", "outranked", "intended"]
    agent.tick("b")
    assert agent.log == ["a", "c", "stop a", "b", "stop b", "a"]


def test_a_goal_may_ask_to_be_dropped_when_it_loses():
    agent = Worker(TASKS)
    loser = agent.pursue("a", preempt="drop", conflicts="_")
    agent.pursue("b", priority=1)
    agent.tick()
    assert (loser.state, loser.error, agent.log) == (State.DROPPED, "conflict", ["b"])


def test_the_earlier_deadline_goes_first_and_fails_when_it_passes():
    agent = Worker(TASKS)
    agent.pursue("a", deadline=10, conflicts="_")
    urgent = agent.pursue("b", deadline=2)
    agent.tick(), agent.tick()
    assert (urgent.done, agent.log) == (False, ["b"])
    agent.tick()
    assert (urgent.error, agent.log) == ("deadline", ["b", "stop b", "a"])


def test_a_low_battery_suspends_the_errand_docks_and_resumes():
    agent = Worker(
        """
        battery(50). !start.
        +!start <- .maintain(battery(B) & B > 20, charged, [until(battery(B) & B > 90), priority(9), conflicts(_)]).
        +!errand <- .pursue(a); .pursue(b).
        +!charged <- .pursue(c); .wait(false).
        +level(L) <- -+battery(L).
        """
        + TASKS
    )
    errand = agent.achieve("errand")
    agent.tick(), agent.tick("level(10)"), agent.tick("c", "level(60)")
    assert agent.log == ["a", "stop a", "c", "stop c"]
    agent.tick("level(95)"), agent.tick("a"), agent.tick("b")
    assert (errand.state, agent.log[4:]) == (State.ACHIEVED, ["a", "stop a", "b", "stop b"])
    assert agent.calls[0].goal is errand
    assert [desire.status for desire in agent.desires()] == ["satisfied"]


def test_a_pursuit_follows_the_intention_that_waits_for_it():
    agent = Worker("+!errand <- .pursue(a)." + TASKS)
    errand = agent.achieve("errand")
    agent.tick()
    errand.suspend()
    agent.tick()
    assert agent.log == ["a", "stop a"]
    errand.resume()
    agent.tick()
    errand.drop()
    assert (agent.log[2:], agent.desires(), agent.intentions()) == (["a", "stop a"], [], [])


def test_a_program_steers_its_desires(output):
    program = """!m. +!g <- .print(start); .wait(100); .print(end); +g.
        +!m <- .adopt(g); .adopt(g); .wait(10); .suspend(g); .wait(500); .print(paused); .resume(g); .wait(g);
               .adopt(h); ?.desire(h); .drop_desire(h); ?not .desire(h); .pursue(h, [deadline(1)]).
        -!m[error(E)] <- .print(E)."""
    assert output(program) == ["start", "paused", "end", "deadline"]


@pytest.mark.parametrize(("interval", "noticed_on"), [(0, 2), (3, 4), (math.inf, None)])
def test_how_often_to_reconsider_is_a_setting(interval, noticed_on):
    agent = Worker(TASKS, reconsider=interval)
    goal = agent.pursue("a", hopeless="gone")
    agent.tick()
    while not goal.done and agent.now < 9:
        agent.tick("gone")
    assert (agent.now if goal.done else None) == noticed_on


@pytest.mark.parametrize("terms", [{"deadline": 0}, {"commitment": "stubborn"}, {"priority": math.nan}, {"retry": -1}])
def test_bad_terms_are_refused(terms):
    with pytest.raises(ValueError, match=r"expected|not a valid"):
        Agent("").pursue("g", **terms)


TANGLE = """
+!a <- .pursue(c, [impossible(shut)]); work(a).
+!b <- work(b) |&| .pursue(d, [deadline(3)]).
+!c <- work(c).  +!c <- .wait(500) ||| work(c).
+!d <- .wait(d).
+pause <- .suspend(a).  -pause <- .resume(a).
"""


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.randoms(use_true_random=False))
def test_whatever_happens_rivals_never_act_together_and_nothing_is_left_behind(chance):
    agent = Worker(TANGLE)
    goals = []
    facts = ["a", "b", "c", "d", "shut", "pause"]
    moves = [
        lambda: goals.append(agent.pursue(chance.choice("ab"), priority=chance.randrange(3), conflicts=["a", "b"])),
        lambda: goals and getattr(chance.choice(goals), chance.choice(["suspend", "resume", "withdraw", "drop"]))(),
        lambda: agent.add_percept(chance.choice(facts)),
        lambda: agent.remove_percept(chance.choice(facts)),
        lambda: agent.calls and agent.calls[-1].succeed(),
        lambda: agent.calls and agent.calls[-1].fail("no"),
    ]
    for _ in range(30):
        chance.choice(moves)(), chance.choice(moves)()
        assert "internal_error" not in repr(agent.tick())
        acting = {call.goal for call in agent.calls if call.state is State.RUNNING}
        assert agent.idle
        assert len(acting) <= 1
        assert not any(goal.done or goal.suspended for goal in acting)
    agent.drop_all()
    assert (agent.desires(), agent.intentions(), agent.next_timer) == ([], [], None)
    assert all(goal.done for goal in goals)
    assert not any(call.state is State.RUNNING for call in agent.calls)
