import json

import pytest

from musher import bdi
from musher.lab.learning import escape_room
from musher.lab.learning.pupil import Pupil, always, scripted
from musher.learning.domain import Options
from musher.learning.knowledge import LIFETIME, Triple
from musher.learning.reasoner import Reasoner


@pytest.fixture
def pupil():
    actions = bdi.Actions()
    made = Pupil(escape_room.PROGRAM, actions, always(""), Options(by="thinking"))
    for fact in ("spot(desk)", "spot(shelf)", "spot(door)", "at(door)"):
        made.agent.add_percept(fact)
    return made


def ruling(pupil, proposal, reasoner=None):
    found = (reasoner or Reasoner(pupil.thinker.knowledge, pupil.domain)).rule(
        bdi.parse_term(proposal), bdi.struct("escape")
    )
    return found.kind, bdi.show(found.step)


def test_a_proposal_is_passed_or_replaced_by_what_must_come_first(pupil):
    assert ruling(pupil, "open_door")[0] == "find_out"
    pupil.thinker.observe("On the desk lies a Brass Key. The door is locked.")
    assert ruling(pupil, "take(brass_key)") == ("prerequisite", "walk_to(desk)")
    assert ruling(pupil, "walk_to(desk)") == ("passed", "walk_to(desk)")
    assert ruling(pupil, "walk_to(shelf)") == ("useless", "walk_to(desk)")
    assert ruling(pupil, "kick(door)") == ("no_rule", "walk_to(desk)")


def test_unknown_is_looked_into_and_false_is_not(pupil):
    assert ruling(pupil, "walk_to(desk)")[0] == "passed"
    pupil.thinker.observe("There is no brass key in the desk.")
    assert ruling(pupil, "walk_to(desk)")[0] == "useless"


def test_a_step_that_changed_nothing_is_not_taken_again(pupil):
    (reasoner := Reasoner(pupil.thinker.knowledge, pupil.domain)).take(bdi.parse_term("walk_to(desk)"))
    kind, step = ruling(pupil, "walk_to(desk)", reasoner)
    assert (kind, step != "walk_to(desk)") == ("loop", True)


def test_claims_merge_grow_surer_give_way_and_are_forgotten_and_are_never_trusted(pupil):
    def claims():
        return [each for each in pupil.thinker.knowledge.triples() if each.relation == "in"]

    pupil.thinker.observe("The brass key is on the desk. The key lies in the desk.")
    assert claims() == [Triple("brass_key", "in", "desk", True, pytest.approx(0.96))]
    assert not pupil.agent.believes("in(brass_key, desk)")
    pupil.thinker.observe("The key is not in the desk.")
    assert [each.holds for each in claims()] == [False]
    for time in (1, LIFETIME + 2):
        pupil.agent.step(time)
    assert claims() == []


def test_the_slow_check_escapes_where_the_proposer_alone_does_not(tmp_path):
    on, off = escape_room.run(None, range(6), tmp_path / "graph.png").values()
    assert (on["escaped"], off["escaped"] < 3, on["share_corrected"], (tmp_path / "graph.png").exists()) == (
        6,
        True,
        1,
        True,
    )


def test_a_proposer_that_repeats_itself_and_invents_facts_does_no_harm():
    stubborn = scripted(
        lambda _: json.dumps({"step": "leave", "facts": [["brass key", "in", "attic"], ["door", "is", "open"]]})
    )
    on, _ = escape_room.run(stubborn, range(1, 3)).values()
    assert on["escaped"] == 2


def test_an_option_means_the_same_in_quotes_and_in_capitals():
    given = bdi.parse_term('options(planner("false"), approval(true), by("Thinking"))').args
    assert Options().given(given) == Options(planner=False, approval=True, by="thinking")
