"""The outcome "achieved" means that all that was asked has been done."""

import errno

import pytest
import yaml

from musher.agent.node import AgentNode
from musher.agent.plugins import Plugins
from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.control import Progress, ProgressState
from musher.base.messages.decisions import Choice, Decision
from musher.base.messages.dialogue import GoalRequest
from musher.base.messages.reasons import because
from musher.base.messages.standard import time_of, velocity_of
from musher.base.messages.world import Percepts, Pose2D, Site, ZoneRemoval
from musher.base.settings import Settings
from musher.explain.sentences import worded
from support.cases import moved
from support.cli import invoked
from support.runs import play, write

HOUSE = {"places": {"kitchen": {"x": 2, "y": 0}, "dock": {"x": -2, "y": 0}, "bedroom": {"x": 0, "y": 3}}}


def say(*sentences):
    return [{"say": words} for words in sentences]


@pytest.mark.parametrize(
    "words", ["take the mug to the kitchen", "bring my keys over to the kitchen", "go to the kitchen and unload"]
)
def test_asked_to_carry_something_it_asks_back_and_then_only_drives(tmp_path, words):
    played = play(tmp_path, {"site": HOUSE, "script": [*say(words), {"at": 2, "say": "yes"}]})
    assert (played.outcomes, moved(played, 0, 2)) == (["unclear", "achieved"], 0)
    assert "no arm" in played.commands[0]["reply"]


def test_a_goal_that_is_given_up_names_what_held_it_and_not_the_search_for_another_route():
    agent = AgentNode(Settings(), Documents(), Plugins(Settings(), Documents()))
    mail = [(topics.SITE, Site()), (topics.GOAL_REQUESTS, GoalRequest(1.0, "trip", ["goto(3, 0)"]))]
    endings = []
    for now in range(1, 40):
        cause = because(Cause.OBSTACLE_BLOCKS, x=1, y=0) if now < 10 else because(Cause.AWAITING_ROUTE)
        waiting = worded(Decision(now, "gate", Choice.WAIT, reasons=[cause]))
        agent.step(
            io := StepIO(now, 0.0, [*mail, (topics.PERCEPTS, Percepts(now, Pose2D())), (topics.DECISIONS, waiting)])
        )
        mail = [
            (topics.PROGRESS, Progress(now, sent.id, ProgressState.MOVING))
            for topic, sent in io.outputs
            if topic is topics.MOTION
        ]
        endings += [sent.reason for topic, sent in io.outputs if topic is topics.GOAL_STATUS and sent.outcome]
    assert endings == ["I waited 30 s, but an obstacle at (1, 0) blocks the way."]


def test_it_takes_a_person_who_follows_it(tmp_path):
    assert play(tmp_path, {"site": HOUSE, "script": say("take me to the kitchen")}).outcomes == ["achieved"]


@pytest.mark.parametrize(
    "words", ["move near the couch of the bedroom slowly", "open the door slowly", "the oven is too slow"]
)
def test_a_word_about_speed_in_a_sentence_that_it_cannot_read_changes_nothing(tmp_path, words):
    played = play(tmp_path, {"site": HOUSE, "script": say(words)})
    assert (played.outcomes, {each.pace for each in played.messages["motion"]}) == (["unclear"], {0})


def test_slowly_is_said_of_one_errand(tmp_path):
    played = play(tmp_path, {"site": HOUSE, "script": [*say("go slowly to 3, 0"), {"at": 10, "say": "go to 7, 0"}]})
    speeds = [(time_of(each) < 10, velocity_of(each)[0]) for each in played.messages["ground_truth"]]
    assert [max(speed for early, speed in speeds if early == first) for first in (True, False)] == pytest.approx(
        [0.5, 1]
    )


@pytest.mark.parametrize("words", ["stop bravo", "everybody stop", "pause bravo"])
def test_it_does_not_claim_to_have_stopped_another_robot(tmp_path, words):
    robots = [{"name": "alpha", "start": {}, "script": say(words)}, {"name": "bravo", "start": {"y": 3}}]
    out = invoked(
        "run", write(tmp_path, {"site": {}, "robots": robots}), "--sim", "embedded", "--no-bag", "--out", tmp_path
    )
    assert "[failed]" in out
    assert "I cannot stop bravo" in out


def test_a_stop_with_more_in_it_is_not_all_achieved(tmp_path):
    assert play(tmp_path, {"site": HOUSE, "script": say("stop the music and go to the kitchen")}).outcomes == [
        "unclear"
    ]


def test_words_move_no_place_of_the_site_file_and_say_when_they_move_another(tmp_path):
    script = say(
        "remember this spot as the Dock", "remember this spot as the gate", "forward 1 m", "call this spot gate"
    )
    played = play(tmp_path, {"site": HOUSE, "script": script})
    assert played.outcomes == ["refused", "achieved", "achieved", "achieved"]
    assert "site file" in played.commands[0]["reply"]
    assert played.commands[3]["reply"].startswith("I have moved gate from (")
    assert [place.x for place in played.messages["site"][-1].places if place.name == "dock"] == [-2]


@pytest.fixture
def disk(monkeypatch):
    """Full while `full` is set."""

    class Disk:
        full = False

    def sync(_):
        if Disk.full:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", sync)
    return Disk


def test_a_zone_that_a_full_disk_did_not_save_holds_says_so_and_is_saved_by_a_retry(tmp_path, disk):
    def fill(topic, message):
        if topic is topics.UTTERANCES:
            disk.full = message.id == "script/0"

    words, stored = "stay out of the area within 1 m of 5, 5", tmp_path / "added.yaml"
    played = play(tmp_path, {"site": {}, "script": say(words, "go to 5, 5", words)}, None, fill, additions=str(stored))
    assert played.outcomes == ["failed", "refused", "achieved"]
    assert "only until a restart" in played.commands[0]["reply"]
    assert "No space left" in played.commands[0]["reply"]
    assert len(yaml.safe_load(stored.read_text())["forbidden"]) == 1


def test_a_zone_whose_removal_was_not_saved_stays(tmp_path, disk):
    def fill(topic, _):
        disk.full |= topic is topics.REMOVALS

    script = [{"goal": "keep_out(5, 5, 1)"}, {"at": 2, "say": "go to 5, 5"}]
    mail = {1: (topics.REMOVALS, ZoneRemoval(1, "asked", "within 1 m of (5, 5)"))}
    played = play(tmp_path, {"site": {}, "script": script}, mail, fill, additions=str(tmp_path / "added.yaml"))
    assert played.outcomes == ["achieved", "refused"]
    assert played.decisions("site", "unstored")[0].reason.startswith("I have kept")


@pytest.mark.parametrize(
    ("program", "cited"),
    [
        ('@shy +!try <- refuse("No.").', True),
        ('@shy +!try <- report("Yes.").', True),
        ('@shy +!try <- report("Yes."); .fail.', False),
        ('+!try <- !ask.\n@shy +!ask <- refuse("No.").\n-!ask <- true.', False),
        ('+!try <- !ask; add_place("dock", 1, 1).\n@shy +!ask <- refuse("No.").\n-!ask <- true.', False),
    ],
)
def test_a_plan_is_cited_only_if_the_goal_ended_on_its_verdict(tmp_path, program, cited):
    (tmp_path / "shy.asl").write_text(program)
    played = play(tmp_path, {"site": HOUSE, "agent": "shy.asl", "script": [{"goal": "try"}]})
    (ending,) = [each for each in played.messages["goal_status"] if each.outcome]
    assert any("@shy" in line for line in ending.evidence) == cited
