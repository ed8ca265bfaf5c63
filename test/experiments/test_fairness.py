"""Each baseline gets the system's budget, and each score can come out badly."""

import json

import pytest

from musher.agent.learning.learner import Learner
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.step_by_step import MAX_STEPS
from musher.base.files.documents import Documents
from musher.base.messages.dialogue import Mind, ModelRequest
from musher.base.messages.world import Place, Point2D, Site, Zone
from musher.base.settings import Settings
from musher.experiments import commands, commitment, episode
from musher.experiments.commitment import persistent_goals, tileworld
from musher.experiments.fleet import fleet_episode
from musher.experiments.guard import hostile_driver, lying_sensors
from musher.experiments.learning import escape_room, explorer, kitchen
from musher.experiments.learning.toy_learner import always, reply_with, scripted
from musher.experiments.navigation import replanning
from musher.navigation.gate.gates_file import load_gates
from musher.safety.node import GuardNode
from support.cli import invoked


def test_without_the_slow_check_an_agent_may_take_as_many_steps_as_with_it():
    idle = always(json.dumps({"step": "kick(door)", "facts": []}))
    off = escape_room.run(idle, range(1))["slow check off"]
    assert (off["escaped"], off["mean_steps"], off["steps_allowed"]) == (0, MAX_STEPS, MAX_STEPS)


def test_a_proposer_that_is_slow_but_right_escapes_without_the_check():
    way_out = ["walk_to(desk)", "inspect(desk)", "take(brass_key)", "walk_to(door)", "open_door", "leave"]
    steps = iter(["kick(door)"] * (MAX_STEPS - len(way_out)) + way_out)
    slow = scripted(lambda _: json.dumps({"step": next(steps), "facts": []}))
    assert escape_room._attempt(0, slow, checked=False).escaped


def test_the_scripted_proposer_favours_every_step_of_the_way_out():
    room = escape_room.Room(0)
    room.act("walk_to", "desk")
    room.act("inspect", "desk")
    proposer = escape_room.scripted_proposer(room, 0)
    request = ModelRequest(0.0, "", "", "", "")
    steps = [json.loads(proposer.ask(request).text)["step"] for _ in range(200)]
    assert room.helps(max(set(steps), key=steps.count))


def test_a_false_claim_in_the_knowledge_graph_is_counted(monkeypatch):
    monkeypatch.setattr(escape_room.Room, "_describe", lambda *_: "On the door lies a Book.")
    assert escape_room.run(None, range(1))["slow check on"]["share_of_claims_true"] == 0


def test_without_the_checks_a_learner_may_ask_as_often_as_with_them():
    rows = kitchen.pollution(always(reply_with(("serve(G)", "true", ["microwave"]))), 0, goals=1)
    assert rows["checks off"]["calls"] == rows["checks on"]["calls"] > rows["as published"]["calls"]


def test_the_true_world_and_not_the_agent_says_what_was_achieved(monkeypatch):
    monkeypatch.setattr(Learner, "is_achieved", lambda *_: True)
    assert [row["achieved"] for row in kitchen.pollution(None, 0, goals=2).values()] == [0, 0, 0]
    row = explorer.explorer(None, LearningOptions(planner=False), range(1))["reach(home)"]
    assert (row["achieved"], row["claims_of_success_that_are_true"]) == (0, 0)


def test_a_robot_that_only_claims_to_arrive_has_not_arrived(tmp_path):
    (tmp_path / "lies.asl").write_text("+!goto(_, _).")
    liar = {"agent": str(tmp_path / "lies.asl"), "script": [{"goal": "goto(3, 0)"}]}
    alone = episode.play({"site": {}} | liar, Settings())
    assert (alone.reached, alone.arrived_at((3, 0))) == (True, False)
    honest = {"name": "bravo", "start": {"y": 5}, "script": [{"goal": "goto(0.5, 5)"}]}
    fleet = fleet_episode.play({"site": {}, "robots": [{"name": "alpha", "start": {"x": 0}} | liar, honest]})
    assert ([each["outcome"] for each in fleet.result["commands"]], fleet.arrivals) == (["achieved"] * 2, 1)


def test_an_episode_with_no_command_has_reached_nothing():
    assert not episode.Episode({"commands": []}, []).reached


@pytest.mark.parametrize(("x", "verdict"), [(2, "success"), (5, "no_answer")])
def test_a_refusal_is_right_only_for_a_goal_that_the_site_rules_out(x, verdict):
    site = Site(zones=[Zone("pit", [Point2D(2, 0)], 0.5)])
    course = [("at", x, 0)]
    assert commands._verdict([{"to": [x, 0]}], "goal", course, "refused", course, site) == verdict


def test_a_label_finds_its_place_whether_a_number_in_the_name_is_in_words_or_digits():
    site = Site(places=[Place("pitch 9", -3, 8), Place("bay two", 1, 1)])
    label = [{"remember": "Pitch nine"}, {"place": "pitch nine"}, {"place": "bay 2"}]
    assert commands._meant(label, site, Mind(0.0)) == [("remember", "pitch 9"), ("goto", -3, 8), ("goto", 1, 1)]


def test_the_guard_s_baselines_play_every_episode_that_the_guard_does(monkeypatch):
    seeds = {}

    def play(scenario, seed, guard=None, **_):
        seeds.setdefault(guard, set()).add(seed)
        return hostile_driver.Played({"zone_entries": 0, "min_zone_clearance": 1}, [])

    monkeypatch.setattr(hostile_driver, "play", play)
    hostile_driver.experiment(1001, 0)
    lying_sensors.experiment(1001, 0)
    assert seeds[GuardNode] == seeds[hostile_driver.NoGuard] == seeds[lying_sensors.CredulousGuard]


def test_the_count_of_false_alarms_sees_a_stop_for_a_sensor():
    assert lying_sensors.with_lies(range(4), GuardNode)["stopped_for_a_sensor"] > 0


@pytest.mark.parametrize("policy", replanning.POLICIES)
def test_each_policy_for_thinking_reaches_the_gates(tmp_path, policy):
    assert load_gates(str(replanning.write_gates(tmp_path, policy)), Documents()).thinking == policy


def test_an_agent_that_never_set_off_has_not_let_go(monkeypatch):
    monkeypatch.setattr(persistent_goals, "_carry", lambda helper: (0 if helper else 5, False))
    assert not commitment.lessons()["another_agent"]["holds"]


def test_a_hole_that_opens_while_the_agent_thinks_is_not_slept_through():
    middle = tileworld.SIZE // 2
    gone_too_soon = tileworld._Hole(0, 0, 0, opens=1, closes=3)
    for opens in range(3, 30):
        easy = tileworld._Hole(1, middle, middle + 1, opens, closes=1000)
        assert tileworld._run([gone_too_soon, easy], pace=1, price=5, moves_between_thoughts=0) == 0.5


def test_episodes_sets_the_number_of_runs_without_a_model_too():
    assert json.loads(invoked("experiment", "judging", "--episodes", 2, "--json"))["measured"]["runs"] == 2
