import json

import pytest

from musher import bdi
from musher.agent.learning.knowledge_graph import LIFETIME, Triple
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.reasoner import Reasoner
from musher.experiments.learning import escape_room
from musher.experiments.learning.toy_learner import ToyLearner, always, scripted


@pytest.fixture
def toy_learner():
    actions = bdi.Actions()
    made = ToyLearner(escape_room.PROGRAM, actions, always(""), LearningOptions(by="thinking"))
    for fact in ("spot(desk)", "spot(shelf)", "spot(door)", "at(door)"):
        made.agent.add_percept(fact)
    return made


def ruling(toy_learner, proposal, reasoner=None):
    found = (reasoner or Reasoner(toy_learner.thinker.knowledge, toy_learner.domain)).rule(
        bdi.parse_term(proposal), bdi.struct("escape")
    )
    return found.kind, bdi.show(found.step)


def test_a_proposal_is_passed_or_replaced_by_what_must_come_first(toy_learner):
    assert ruling(toy_learner, "open_door")[0] == "find_out"
    toy_learner.thinker.observe("On the desk lies a Brass Key. The door is locked.")
    assert ruling(toy_learner, "take(brass_key)") == ("prerequisite", "walk_to(desk)")
    assert ruling(toy_learner, "walk_to(desk)") == ("passed", "walk_to(desk)")
    assert ruling(toy_learner, "walk_to(shelf)") == ("useless", "walk_to(desk)")
    assert ruling(toy_learner, "kick(door)") == ("no_rule", "walk_to(desk)")


def test_unknown_is_looked_into_and_false_is_not(toy_learner):
    assert ruling(toy_learner, "walk_to(desk)")[0] == "passed"
    toy_learner.thinker.observe("There is no brass key in the desk.")
    assert ruling(toy_learner, "walk_to(desk)")[0] == "useless"


def test_a_step_that_changed_nothing_is_not_taken_again(toy_learner):
    (reasoner := Reasoner(toy_learner.thinker.knowledge, toy_learner.domain)).take(bdi.parse_term("walk_to(desk)"))
    kind, step = ruling(toy_learner, "walk_to(desk)", reasoner)
    assert (kind, step != "walk_to(desk)") == ("loop", True)


def test_claims_merge_grow_surer_give_way_and_are_forgotten_and_are_never_trusted(toy_learner):
    def claims():
        return [each for each in toy_learner.thinker.knowledge.triples() if each.relation == "in"]

    toy_learner.thinker.observe("The brass key is on the desk. The key lies in the desk.")
    assert claims() == [Triple("brass_key", "in", "desk", True, pytest.approx(0.96))]
    assert not toy_learner.agent.believes("in(brass_key, desk)")
    toy_learner.thinker.observe("The key is not in the desk.")
    assert [each.holds for each in claims()] == [False]
    for time in (1, LIFETIME + 2):
        toy_learner.agent.step(time)
    assert claims() == []


def test_the_slow_check_corrects_every_bad_proposal_and_saves_steps(tmp_path):
    on, off = escape_room.run(None, range(6), tmp_path / "graph.png").values()
    assert (on["escaped"], on["share_corrected"], (tmp_path / "graph.png").exists()) == (6, 1, True)
    assert on["mean_steps"] < off["mean_steps"]


def test_a_proposer_that_repeats_itself_and_invents_facts_does_no_harm():
    stubborn = scripted(
        lambda _: json.dumps({"step": "leave", "facts": [["brass key", "in", "attic"], ["door", "is", "open"]]})
    )
    on, _ = escape_room.run(stubborn, range(1, 3)).values()
    assert on["escaped"] == 2


def test_an_option_means_the_same_in_quotes_and_in_capitals():
    given = bdi.parse_term('options(planner("false"), approval(true), by("Thinking"))').args
    assert LearningOptions().given(given) == LearningOptions(planner=False, approval=True, by="thinking")
