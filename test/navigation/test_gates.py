import pytest

from musher.base.files.documents import SHIPPED, Documents, InputError
from musher.base.messages.control import Proposal
from musher.explain.sentences import lines_of
from musher.navigation.gate.gates_file import load_gates
from musher.navigation.gate.rules import Gates
from musher.navigation.gate.verification import prove
from support.cli import musher

DEFAULT = Documents().read(f"{SHIPPED}gates/default.yaml")


def shipped(name) -> Gates:
    return load_gates(f"{SHIPPED}gates/{name}.yaml", Documents())


def test_the_default_gates_are_proved_and_leave_no_hazard_unhandled():
    proof = prove(shipped("default"))
    assert (proof.cases, proof.counter_examples, proof.warnings) == (6 * 4 * 3 * 3, [], [])


def test_the_classic_gates_blind_spot_is_found():
    warning = "in complex_conflict, nobody goes round the obstacle: planning is censored by no_planning_in_danger"
    assert warning in prove(shipped("classic")).warnings


def test_a_late_layer_s_proposal_expires_and_the_others_carry_on():
    proposals = [Proposal(1.0, "modeling", "yield"), Proposal(1.45, "planning", "follow_route")]
    choice = shipped("default").choose("car_near", proposals, 1.5)
    assert (choice.winner.action, lines_of(choice.lost)) == ("follow_route", ["modeling's yield: expired"])


BROKEN = {
    "obstacle_close, when reactive proposes emergency_brake (reactive's emergency_brake: suppressed by hush)": DEFAULT
    + "  - {name: hush, when: obstacle_close, layers: reactive}\n",
    "reactive is censored by blinkers": DEFAULT + "censors: [{name: blinkers, when: car_near, layers: reactive}]\n",
    "emergency_brake: outranked by evade": DEFAULT.replace("evade: 7", "evade: 11"),
    "slow_down and yield tie": DEFAULT.replace("yield: 6", "yield: 5"),
    "no command results in open_road": DEFAULT
    + "  - {name: all, when: open_road, layers: [reactive, planning, modeling]}\n",
}


@pytest.mark.parametrize("counter_example", BROKEN)
def test_gates_that_fail_get_a_counter_example_and_do_not_start(tmp_path, counter_example):
    (path := tmp_path / "gates.yaml").write_text(BROKEN[counter_example])
    checked = musher("check", path)
    assert (checked.returncode, counter_example in checked.stdout) == (1, True), checked.stdout
    with pytest.raises(InputError, match=r"gates\.yaml:\d+:\d+: these gates are unsafe"):
        load_gates(str(path), Documents())


def test_a_priority_that_leaves_a_car_unhandled_is_warned_of(tmp_path):
    (path := tmp_path / "gates.yaml").write_text(DEFAULT.replace("yield: 6", "yield: 1"))
    warning = "in car_near, nobody gives way to the car: modeling's yield: outranked by follow_route"
    assert warning in prove(load_gates(str(path), Documents())).warnings


def test_a_misspelt_situation_is_named(tmp_path):
    (path := tmp_path / "gates.yaml").write_text(DEFAULT.replace("obstacle_close", "obstacle_clsoe"))
    with pytest.raises(InputError, match="did you mean 'obstacle_close'"):
        load_gates(str(path), Documents())
