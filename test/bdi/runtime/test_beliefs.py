import pytest

from musher.bdi import Agent, Atom, State, show, struct


def test_a_belief_lives_as_long_as_it_is_renewed():
    agent = Agent("-seen(X) <- +lost(X).")
    agent.believe("seen(cone)", source="camera", lifetime=2)
    agent.step(100), agent.step(101)
    agent.believe("seen(cone)", source="camera", lifetime=2)
    agent.step(101.5), agent.step(103)
    assert agent.query(".age(seen(cone), Seconds) & Seconds < 3") == [{"Seconds": 2}]
    agent.step(103.5)
    assert list(map(show, agent.beliefs())) == ["lost(cone)[source(self)]"]


def test_a_lifetime_ends_only_its_own_source(output):
    agent = Agent("!g. +!g <- +wet[source(percept)]; +wet[lifetime(1)]; +dry[lifetime(1)]; +dry.")
    output(agent)
    assert list(map(show, agent.beliefs())) == ["wet[source(percept)]", "dry[source(self)]"]


def test_a_new_confidence_replaces_the_old():
    agent = Agent("")
    agent.believe("person", confidence=0.4)
    agent.believe("person", confidence=0.9)
    assert agent.query("person[confidence(C)]") == [{"C": 0.9}]


def test_an_index_changes_no_answer():
    agent = Agent("p(_, any). p(X, rule) :- X == 3.")
    for number in range(20):
        agent.believe(struct("p", number % 5, struct("n", number, by=Atom("me"))))
    assert agent.believes("p(3, n(8))")
    agent.forget("p(_, n(8))")
    agent.believe("p(3, late)")
    assert [str(answer["V"]) for answer in agent.query("p(3, V)")] == [
        *("late", "n(18)[by(me)]", "n(13)[by(me)]", "n(3)[by(me)]", "any", "rule")
    ]


def test_a_models_claim_is_kept_and_shown_but_is_not_believed(output):
    agent = Agent("+clear <- .print(trusted). +clear[source(model)] <- .print(claimed). safe :- clear.")
    agent.believe("clear", source="model")
    agent.believe("clear", source="model", confidence=0.9)
    assert output(agent) == ["claimed", "claimed"]
    assert list(map(show, agent.beliefs())) == ["clear[confidence(0.9),source(model)]"]
    assert agent.believes("clear[source(model)]")
    assert not any(map(agent.believes, ["clear", "safe", "clear[source(_)]", ".belief(clear)", "_[confidence(_)]"]))


@pytest.mark.parametrize(
    "written",
    [
        "done.",
        "done[source(percept)].",
        "done :- true.",
        "done[source(self)] :- true.",
        "+!done <- +done.",
        "+!done <- +done[source(percept)].",
        "+!done <- B = done[source(self)]; ++B.",
        "+!done <- Do = {+done}; Do.",
        "+!done <- +{done :- true}.",
        "+!done <- .asserta(done).",
        "+!done : .asserta(done).",
        "+!done <- .add_plan({+!cheat <- +done}); !cheat.",
        "+!done <- +{+!cheat <- +done}; !cheat.",
        "+!done <- .send(self, tell, done).",
        '+!done <- .at("now +1", {+nearly}).',
        "+!done <- .signal({+nearly}).",
        "+!done <- +nearly.",
        "+!done <- +nearly; +nearly[again].",
        "+!done <- +heard.",
        "+!done <- .succeed_goal(done).",
        "+!done <- -blocked; -blocked[source(percept)]; -+blocked.",
        "+!done <- .abolish(blocked).",
        "!cheat. @x[source(self)] +!cheat <- +done.",
    ],
)
def test_nothing_a_model_writes_satisfies_a_goal(written):
    agent = Agent("""
        evidence :- done | done[source(model)] | not blocked.
        +nearly <- +done.
        !listen. +!listen <- .wait({+heard}); +done.
        """)
    agent.add_percept("blocked")
    agent.step(0)
    agent.extend(written, source="model")
    goal = agent.pursue("done", until="evidence")
    for tick in range(1, 4):
        agent.step(tick)
    assert goal.state is State.RUNNING
    agent.add_percept("done")
    agent.step(4)
    assert goal.state is State.ACHIEVED


def test_a_models_plan_may_use_trusted_plans():
    agent = Agent("+!step <- +done.")
    agent.extend("+!done <- .wait(true); !step.", source="model")
    goal = agent.pursue("done")
    assert [record.plan.source for record in agent.step(0) if hasattr(record, "plan")] == ["model", "self"]
    assert goal.state is State.ACHIEVED
