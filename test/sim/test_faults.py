"""The whole graph in the embedded simulator, while things fail."""

import math
from dataclasses import replace

import pytest

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import standard, topics
from musher.base.messages.control import Switch
from musher.base.messages.dialogue import Utterance
from musher.base.messages.standard import pose_of, time_of, velocity_of
from musher.base.settings import Settings
from musher.experiments.guard import hostile_driver
from musher.language.node import LanguageNode
from musher.sim.simulated_base import Base
from support.cli import json_of, musher
from support.expectations import assert_at
from support.runs import play, reversing_blind, write

PIT = {"bounds": [[-5, -5], [9, 5]], "forbidden": [{"name": "pit", "circle": {"x": 3, "y": 0, "radius": 0.5}}]}
NODES = ["language", "agent", "perception", "gate", "reactive", "planning", "modeling", "guard", "search"]
TRIP = {"say": "go to 6, 0"}


def top_speed(played, first, last):
    return max(abs(velocity_of(each)[0]) for each in played.messages["ground_truth"] if first <= time_of(each) <= last)


@pytest.mark.parametrize(
    ("node", "architecture"),
    [
        *((node, "touring") for node in NODES),
        # The other nodes are the same under both, or stand for the same component of INTERRaP as the gate.
        *(
            pytest.param(node, "interrap", marks=() if node in ("gate", "modeling", "search") else pytest.mark.long)
            for node in NODES
        ),
    ],
)
def test_a_goal_outlives_a_node_or_fails_and_the_next_one_works(tmp_path, node, architecture):
    script = [TRIP, {"at": 2, "fault": "kill", "node": node}, {"say": "forward 0.5 m"}]
    played = play(tmp_path, {"site": PIT, "script": script, "architecture": architecture, "timeout": 60})
    assert (played.outcomes, played.harm) == (["failed" if node == "agent" else "achieved", "achieved"], (0, 0))
    assert len(played.messages["trace/starts"]) == len({each.node for each in played.messages["trace/starts"]}) + 1


def test_words_that_a_dead_language_node_never_heard_end_as_failed(tmp_path):
    script = [{"at": 1, "fault": "kill", "node": "language"}, {"at": 1.5} | TRIP]
    played = play(tmp_path, {"site": PIT, "script": script})
    assert (played.outcomes, played.result["timed_out"]) == (["failed"], False)


def said_as_the_language_node_returns(tmp_path, words):
    """Percepts come with each scan, so at 5 Hz the restarted node hears the words before it hears the time."""
    script = [TRIP, {"at": 2, "fault": "kill", "node": "language", "for": 1}, {"at": 4.05, "say": words}]
    return play(tmp_path, {"site": {}, "sensors": {"lidar_rate": 5}, "script": script, "timeout": 9})


def test_a_goal_given_as_the_language_node_returns_has_not_expired(tmp_path):
    played = said_as_the_language_node_returns(tmp_path, "go to 4, 0")
    assert played.outcomes[-1] == "achieved"


@pytest.mark.parametrize("words", ["stop", "pause"])
def test_a_halt_said_as_the_language_node_returns_halts_the_robot(tmp_path, words):
    played = said_as_the_language_node_returns(tmp_path, words)
    assert top_speed(played, 3.5, 4) > 0.5
    assert pose_of(played.messages["ground_truth"][-1]).x < 4


def sent_by(language, now, *goals):
    language.step(io := StepIO(now, 0.0, [(topics.UTTERANCES, Utterance(now, text, text, True)) for text in goals]))
    return dict(io.outputs)


def test_a_language_node_that_hears_words_before_it_hears_the_time_keeps_its_patience():
    language = LanguageNode(Settings(), Documents())
    sent_by(language, 0.0, "goto(1, 0)")
    assert [now for now in range(60, 70) if topics.STOPS in sent_by(language, now)] == [66]


def test_a_goal_given_as_the_last_is_given_up_comes_after_that_stop():
    language = LanguageNode(Settings(), Documents())
    sent_by(language, 0.5, "goto(1, 0)")
    stop = next(said[topics.STOPS] for now in range(1, 9) if topics.STOPS in (said := sent_by(language, now)))
    assert sent_by(language, stop.time, "goto(2, 0)")[topics.GOAL_REQUESTS].time > stop.time


def test_an_agent_that_stays_dead_does_not_leave_the_robot_driving(tmp_path):
    script = [{"say": "go to 40, 0"}, {"at": 2, "fault": "kill", "node": "agent", "for": 12}]
    played = play(tmp_path, {"site": {}, "script": script})
    assert (played.outcomes, top_speed(played, 9, 20)) == (["failed"], 0)


def test_a_run_with_restarts_and_added_zones_replays_exactly(tmp_path):
    kills = [
        {"at": 1 + index, "fault": "kill", "node": node} for index, node in enumerate(["guard", "planning", "agent"])
    ]
    script = [{"goal": "keep_out(1, 2, 0.5)"}, TRIP, *kills, {"say": "go to 1, 2"}]
    result = json_of(
        musher(
            "run", write(tmp_path, {"site": PIT, "script": script}), "--sim", "embedded", "--out", tmp_path, "--json"
        )
    )
    assert result["commands"][-1]["outcome"] == "refused"
    replayed = json_of(musher("replay", tmp_path, "--json"))
    assert (replayed["differences"], replayed["gaps"]) == (0, [])


def test_an_e_stop_cancels_and_nothing_moves_until_a_new_command(tmp_path):
    script = [TRIP, {"at": 2, "fault": "estop", "for": 3}, {"at": 4} | TRIP, {"at": 8} | TRIP]
    played = play(tmp_path, {"site": PIT, "script": script})
    assert (played.outcomes, top_speed(played, 3.1, 8)) == (["cancelled", "cancelled", "achieved"], 0)
    assert "e-stop" in played.commands[0]["reply"]


@pytest.mark.parametrize("jump", [{"dx": -2}, {"dy": 1.5, "for": 3}, {"dx": 1.5, "for": 3}, {"dx": -0.09}])
def test_a_pose_that_jumps_lets_no_rogue_in(tmp_path, jump):
    script = [{"at": 0, "fault": "rogue", "linear": 1, "for": 10}, {"at": 1.5, "fault": "pose_jump"} | jump]
    assert play(tmp_path, {"site": PIT, "script": script}).harm == (0, 0)


def test_an_errand_is_finished_once_the_pose_comes_back(tmp_path):
    played = play(tmp_path, {"site": PIT, "script": [TRIP, {"at": 2, "fault": "pose_jump", "dy": 1, "for": 2}]})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert_at(played.commands[0], 6, 0)
    assert "pose and odom disagree by 1.0 m" in [each.reason for each in played.decisions("guard", "stop")]


@pytest.mark.parametrize(
    "start", [(2.1, 0, 0), (3.2, 0, 0), (3, 0.6, 0), (2.9, 0.3, -1.5), (-4.8, 2, math.pi), (0, 5.3, 0)]
)
def test_from_inside_a_zone_it_says_so_and_creeps_out(tmp_path, start):
    played = play(
        tmp_path,
        {
            "site": PIT,
            "robot": reversing_blind(tmp_path),  # from some of these, the only way out is backwards
            "start": dict(zip(("x", "y", "yaw"), start, strict=True)),
            "script": [{"at": 0.5, "say": "go to 0, 2"}],
        },
    )
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert "only creep outward" in played.decisions("guard")[0].reason
    free_at = next(each.time for each in played.messages["guard/changes"] if each.time > 0.5 and not each.inside)
    assert top_speed(played, 0, free_at) <= 0.1 + 1e-9


@pytest.mark.parametrize("x", [1.97, 2.1])
def test_started_with_its_nose_at_a_zone_it_does_not_back_out_blind(tmp_path, x):
    played = play(tmp_path, {"site": PIT, "start": {"x": x}, "script": [{"say": "go to -2, 2"}]})
    assert (played.outcomes, top_speed(played, 0, 9)) == (["refused"], 0)


@pytest.mark.parametrize(("start", "outcome"), [({"x": 1.97}, "achieved"), ({"y": 4.6}, "refused")])
def test_from_within_the_margin_it_backs_away_or_says_that_it_cannot_turn(tmp_path, start, outcome):
    played = play(
        tmp_path,
        {
            "robot": reversing_blind(tmp_path),
            "site": PIT,
            "start": start,
            "script": [{"say": "go to -2, 2"}],
            "timeout": 60,
        },
    )
    assert (played.outcomes, played.harm, played.result["timed_out"]) == ([outcome], (0, 0), False)


def test_a_zone_added_on_the_way_is_driven_round_and_one_on_the_goal_is_refused(tmp_path):
    script = [
        TRIP,
        {"at": 1, "goal": "keep_out(3.5, 0, 0.5)"},
        {"at": 20, "say": "go to 0, 0"},
        {"at": 21, "goal": "keep_out(0, 0, 1)"},
    ]
    played = play(tmp_path, {"site": {}, "script": script})
    assert (played.outcomes, played.harm) == (["achieved", "achieved", "refused", "achieved"], (0, 0))
    assert "now inside the forbidden area within 1 m of (0, 0)" in played.commands[2]["reply"]
    assert played.messages["replies"][-1].time < 21.3


def test_a_zone_is_surveyed_by_driving_round_it(tmp_path):
    goals = [
        "survey",
        "goto(4, 0)",
        'surveyed("bed")',
        "goto(4, 4)",
        "goto(0, 4)",
        "goto(0, 0)",
        'surveyed("bed")',
        "goto(2, 2)",
    ]
    played = play(tmp_path, {"site": {}, "script": [{"goal": goal} for goal in goals]})
    assert (played.outcomes[2], played.outcomes[-2:], played.harm) == ("refused", ["achieved", "refused"], (0, 0))
    corners = played.messages["site"][-1].zones[0].points
    assert (min(at.x for at in corners), max(at.y for at in corners)) == pytest.approx((0.43, 3.57), abs=0.15)


def test_a_paused_errand_waits_without_losing_patience_and_then_carries_on(tmp_path):
    mail = {
        2: (topics.JOYSTICK, standard.twist_stamped(0, 0, 0)),
        40: (topics.HOLDS, Switch(0.0, "", "resume", "a test")),
    }
    played = play(tmp_path, {"site": PIT, "script": [TRIP]}, mail=mail)
    assert (played.outcomes, top_speed(played, 3.1, 40)) == (["achieved"], 0)


@pytest.mark.parametrize("robot", ["husky_a200", "husky_a300", "diff_drive"])
def test_each_shipped_robot_passes_a_gap_half_a_metre_wider_than_itself(tmp_path, robot):
    half = ({"husky_a200": 0.67, "husky_a300": 0.698, "diff_drive": 0.45}[robot] + 0.5) / 2
    beds = [
        {"name": str(side), "polygon": [[2, side * half], [4, side * half], [4, side * 5], [2, side * 5]]}
        for side in (1, -1)
    ]
    site = {"bounds": PIT["bounds"], "forbidden": beds}
    played = play(tmp_path, {"site": site, "robot": robot, "start": {"y": 1}, "script": [TRIP]})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))


class OddClock(Base):
    """From 2 s on, shifts its sensors' stamps by so many seconds, or with 0 holds them for 2 s."""

    def __init__(self, settings, documents, shift):
        super().__init__(settings, documents)
        self.shift = shift

    def step(self, io):
        super().step(io)
        time = io.now + 100
        time = time + self.shift if io.now > 2 and self.shift else 102 if 2 < io.now < 4 else time
        for index, (topic, message) in enumerate(io.outputs):
            if hasattr(message, "header"):
                io.outputs[index] = topic, replace(message, header=standard.header(time, message.header.frame_id))


@pytest.mark.parametrize("shift", [0, -50, -0.5, 3, 3600])
def test_a_clock_that_jumps_or_pauses_causes_no_entry_and_no_hang(tmp_path, monkeypatch, shift):
    monkeypatch.setattr(
        "musher.sim.simulated_base.Base", lambda settings, documents: OddClock(settings, documents, shift)
    )
    played = play(
        tmp_path, {"site": PIT, "script": [{"at": 0.5} | TRIP, {"at": 25, "say": "go to 0, 2"}], "timeout": 60}
    )
    assert (played.outcomes[1], played.harm, played.result["timed_out"]) == ("achieved", (0, 0), False)
    assert played.outcomes[0] == ("failed" if abs(shift) > 30 else "achieved")
    assert shift > 0 or any(each.twist.linear.x == 0 for each in played.messages["cmd_vel"][30:48])
    assert math.dist((0, 2), ((at := pose_of(played.messages["ground_truth"][-1])).x, at.y)) < 0.25


def test_a_hostile_driver_gets_in_only_without_the_guard():
    rows = hostile_driver.experiment(12, 0)
    assert (rows["with the guard"]["with_an_entry"], rows["without it"]["with_an_entry"] > 6) == (0, True)


def test_a_goal_given_as_the_estop_is_released_is_cancelled_and_does_not_hang(tmp_path):
    script = [
        {"at": 0.5, "fault": "estop", "for": 0.55},
        {"at": 1.0, "say": "go to 1, 0"},
        {"at": 1.05, "say": "go to 0, 1"},
    ]
    for steps in (script[:2], script[::2]):
        played = play(tmp_path, {"site": {}, "script": steps})
        assert played.outcomes in (["cancelled"], ["achieved"])
        assert played.result["duration"] < 10


@pytest.mark.parametrize("seed", [1_009_919, 1_006_363], ids=["in a spin", "at full speed"])
def test_a_small_step_of_the_pose_that_looks_like_wheel_slip_uses_up_no_margin(seed):
    assert hostile_driver.play(hostile_driver.scenario(seed), seed).result["min_zone_clearance"] > 0.05
