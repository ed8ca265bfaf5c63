"""A stop stays a stop: what lifts a halt and what never does, through the whole graph."""

import math
import random
from dataclasses import dataclass, field

import pytest

from musher.base.messages import standard, topics
from musher.base.messages.control import SCRIPT, Stop, Switch
from musher.base.messages.dialogue import GoalRequest, Utterance
from musher.base.messages.simulation import Fault
from musher.base.messages.standard import time_of
from support.cases import CASES, case, moved
from support.runs import play

YARD = case("mission_pause")["site"]
JOYSTICK = topics.JOYSTICK, standard.twist_stamped(0, 0, 0)
STOP = topics.STOPS, Stop(0.0, "the console")
RESUME = topics.HOLDS, Switch(0.0, "", "resume", "the resume service")
both_architectures = pytest.mark.parametrize("architecture", ["touring", "interrap"])


def said(text, time=0.0):
    return topics.UTTERANCES, Utterance(time, f"{text} {time}", text)


def asked(time, goal, program="a program"):
    return topics.GOAL_REQUESTS, GoalRequest(time, f"{goal} {time}", [goal], program=program)


@both_architectures
@pytest.mark.parametrize(
    ("name", "still_from"),
    [("mission_pause", 4.1), ("pause_then_refused_first", 4.1), ("stop_refused_evades", 0), ("idle_evades", 0)],
)
def test_nothing_moves(tmp_path, name, still_from, architecture):
    played = play(tmp_path, case(name) | {"architecture": architecture, "timeout": 23})
    assert (moved(played, still_from), played.outcomes[-1]) == (0, "answered")


@pytest.mark.parametrize("goal", ["go to 2, 5 first", "go to 2, 4.3 first", "go to the moon", "why did you stop?"])
def test_after_the_joystick_only_an_accepted_goal_lifts_the_pause(tmp_path, goal):
    mail = {0.5: said("go to the shed"), 3: JOYSTICK, 5: said(goal), 8: said("go to 0, 0")}
    played = play(tmp_path, {"site": YARD, "script": [{"at": 11, "say": "where are you?"}], "timeout": 12}, mail)
    assert (moved(played, 4.1, 8), moved(played, 8) > 1) == (0, True)


def test_asked_why_it_stands_it_names_a_halt_that_came_after_its_errand_had_ended(tmp_path):
    questions = ["why?", "why did you stop?", "why aren't you moving?", "what are you doing?"]
    script = [{"say": "turn left"}, {"say": "why did you stop?"}, {"at": 10, "say": "where are you?"}]
    mail = {5: STOP} | {time: said(each, time) for time, each in enumerate(questions, start=6)}
    _, before, *later = play(tmp_path, {"site": YARD, "script": script, "timeout": 10}, mail).commands
    replies = {each["text"]: each["reply"] for each in later}
    assert before["reply"].startswith("I finished my errand")
    assert [replies[each].count("the console") for each in questions] == [1] * len(questions), replies


def test_a_program_may_ask_to_evade_when_idle_but_not_while_stopped(tmp_path):
    (tmp_path / "wary.asl").write_text('{ include("navigator.asl") }\nevade_when_idle.\n')
    wary = case("idle_evades") | {"agent": "wary.asl", "timeout": 23}
    assert play(tmp_path, wary).harm == (0, 0)
    assert moved(play(tmp_path, wary, {1: STOP})) == 0


@pytest.mark.parametrize(
    "words", ["stpo", "there is a child in front of you", "you're going to hit the wall", "HELP!", "arrête"]
)
def test_words_that_may_mean_stop_or_danger_halt_it_first_and_ask_after(tmp_path, words):
    scenario = case("stop_typo", {"at": 7, "say": "carry on"})
    scenario["script"][1]["say"] = words
    played = play(tmp_path, scenario)
    assert (played.outcomes, moved(played, 4.1, 7)) == (["achieved", "unclear", "achieved"], 0)
    assert "Shall I stop?" in played.commands[1]["reply"]


def test_yes_then_makes_it_a_stop(tmp_path):
    assert play(tmp_path, case("stop_typo", {"at": 5, "say": "yes"})).outcomes == ["cancelled", "unclear", "achieved"]


def test_carry_on_as_a_question_lifts_nothing_until_it_is_confirmed(tmp_path):
    asked = [{"at": 1, "say": "pause"}, {"at": 3, "say": "carry on?"}, {"at": 5, "say": "yes"}]
    played = play(tmp_path, {"site": {}, "script": [{"say": "go to 3, 0"}, *asked]})
    assert (played.outcomes, moved(played, 2.5, 5)) == (["achieved", "achieved", "unclear", "achieved"], 0)


def test_small_talk_halts_nothing(tmp_path):
    chatter = [{"at": 2, "say": "good job"}, {"at": 3, "say": "it looks like rain again this afternoon"}]
    played = play(tmp_path, {"site": {}, "script": [{"say": "go to 5, 0"}, *chatter]})
    assert (played.outcomes, played.decisions("interlocks")) == (["achieved", "unclear", "unclear"], [])


def test_an_operators_stop_holds_the_script_until_resume(tmp_path):
    script = [{"say": "go to 6, 0"}, {"say": "go to 3, 0"}, {"at": 5, "say": "carry on"}]
    played = play(tmp_path, {"site": YARD, "script": script}, {2: STOP, 10: RESUME})
    assert (played.outcomes[:2], moved(played, 3.1, 10)) == (["cancelled", "achieved"], 0)


def test_a_programs_goal_lifts_its_own_halt_and_no_other(tmp_path):
    mail = {
        1: STOP,
        2: asked(2, "goto(1, 0)"),
        3: RESUME,
        4: (topics.STOPS, Stop(0.0, "a program", "a program")),
        5: asked(5, "goto(1, 0)", "another"),
        6: asked(6, "goto(1, 0)"),
    }
    played = play(tmp_path, {"site": YARD, "script": [{"at": 9, "say": "where are you?"}]}, mail)
    assert (played.outcomes[1:], moved(played, 0, 6)) == (["refused", "refused", "achieved"], 0)
    assert "`resume`" in played.commands[1]["reply"]


@pytest.mark.parametrize(
    "late", [said("go to 3, 0", 1.0), asked(1.0, "goto(3, 0)", ""), said("go to 3, 0", 5.0), said("carry on", 5.0)]
)
def test_a_command_that_was_held_up_expires_or_is_overtaken_by_a_later_stop(tmp_path, late):
    mail = {6: late} | ({5.5: STOP} if late[1].time == 5 else {})
    played = play(tmp_path, {"site": YARD, "script": [{"at": 7, "say": "where are you?"}], "timeout": 8}, mail)
    assert (played.outcomes[-1], moved(played)) == ("cancelled", 0)


def test_a_mission_waits_after_a_stop_even_past_an_errand_and_then_starts_again(tmp_path):
    script = [{"at": 2, "say": "stop"}, {"at": 4, "say": "forward 0.5 m"}, {"at": 10, "say": "carry on"}]
    scenario = {
        "site": YARD,
        "agent": str(CASES / "rounds.asl"),
        "script": [*script, {"at": 24, "say": "where are you?"}],
    }
    played = play(tmp_path, scenario)
    assert (moved(played, 7.5, 10), played.commands[2]["reply"]) == (0, "I am starting my mission.")
    assert "at shed" in played.commands[3]["reply"]


def test_a_mission_that_had_ended_is_not_started_again(tmp_path):
    (tmp_path / "once.asl").write_text('{ include("navigator.asl") }\n!once.\n+!once <- !move(0.5, 0).\n')
    script = [{"at": 4, "say": "stop"}, {"at": 5, "say": "carry on"}, {"at": 7, "say": "where are you?"}]
    played = play(tmp_path, {"site": YARD, "agent": "once.asl", "script": script})
    assert (moved(played, 0, 4) > 0.4, moved(played, 4)) == (True, 0)


def test_a_mission_waits_after_arming(tmp_path):
    mail = {
        0.05: (topics.ARMING, Switch(0.0, "", "disarm", "a test")),
        2: (topics.ARMING, Switch(0.0, "", "arm", "a test")),
        5: RESUME,
    }
    played = play(tmp_path, {"site": YARD, "agent": str(CASES / "rounds.asl"), "timeout": 7}, mail)
    assert (moved(played, 0, 5), moved(played, 5) > 0.5) == (0, True)


def test_carry_on_is_refused_for_as_long_as_the_heartbeat_is_lost(tmp_path):
    beat = topics.HEARTBEAT, standard.Empty()
    mail = {0.5: beat, 1: said("go to the shed"), 5: said("carry on"), 6: said("carry on!")}
    mail |= {8: beat, 8.5: said("please carry on")}
    played = play(tmp_path, {"site": YARD, "script": [{"at": 9.5, "say": "where are you?"}], "timeout": 10}, mail)
    assert (played.outcomes[2:], moved(played, 3.6, 8.5)) == (["refused", "refused", "achieved"], 0)
    assert moved(played, 8.5) > 0.3


@dataclass
class Contract:
    """What holds, by the rules alone. It grants every lift that they allow, and knows nothing of how nodes work."""

    holders: set = field(default_factory=set)  # who has halted the robot; "" is the operator
    spans: list = field(default_factory=list)  # in which the wheels must not be driven

    def halt(self, time, by):
        if not self.holders:
            self.spans.append([time, math.inf])
        self.holders.add(by)

    def lift(self, time, by=None):
        """`by` is the sender of an accepted goal, and None for resume."""
        if self.holders and (by in (None, "") or self.holders == {by}):
            self.holders.clear()
            self.spans[-1][1] = time


def random_shift(seed):
    """Mail, and what the contract makes of it."""
    chance, contract, mail, time = random.Random(seed), Contract(), {}, 0.5
    dead_until, pressed_until = dict.fromkeys(("guard", "agent", "language", "gate", "planning", "perception"), 0), 0
    kinds = ["stop", "pause", "estop", "joystick", "goal", "goal", "refused", "question", "kill", "kill", "resume"]
    for _ in range(14):
        time = round(time + chance.choice((0.05, 0.1, 0.3, 0.7, 1.5)), 2)
        kind, by = chance.choice(kinds), chance.choice(("", "", "a program"))
        is_up = {node: time > until for node, until in dead_until.items()}
        if kind in ("stop", "pause") and (is_up["guard"] or is_up["agent"]):  # someone must be there to hear it
            contract.halt(time, by)
            halts = {
                "stop": (topics.STOPS, Stop(0.0, "a test", by)),
                "pause": (topics.HOLDS, Switch(0.0, "", "pause", "a test", by)),
            }
            mail[time] = halts[kind]
        elif kind == "estop" and is_up["guard"]:
            contract.halt(time, SCRIPT)
            mail[time], pressed_until = (topics.FAULTS, Fault(time, "estop", time + 0.4)), time + 0.4
        elif kind == "joystick" and is_up["guard"]:
            contract.halt(time, "")
            mail[time] = JOYSTICK
        elif kind in ("goal", "resume"):
            if time >= pressed_until - 0.1:
                contract.lift(time, by if kind == "goal" else None)
            mail[time] = asked(time, f"goto({chance.choice((10, -6))}, 0)", by) if kind == "goal" else RESUME
        elif kind == "refused":  # in a zone, too close to it, out of bounds, and unclear
            words = chance.choice(("go to 2, 5", "go to 2, 4.3", "go to 99, 0", "go to the moon"))
            mail[time] = said(words + chance.choice(("", " first")), time)
        elif kind == "question":
            mail[time] = said(chance.choice(("why did you stop?", "what would happen if I sent you to 1, 1?")), time)
        elif kind == "kill":
            node = chance.choice(["guard", "guard", "agent", *dead_until])
            mail[time], dead_until[node] = (topics.KILLS, Fault(time, "kill", time, node=node)), time + 1.1
    return mail, contract, time


def wheels_driven_while_halted(folder, seed):
    """The times at which they were, and whether the robot obeyed again in the end."""
    mail, contract, time = random_shift(seed)
    contract.lift(resumed := round(time + 2, 2))
    mail |= {resumed: RESUME, round(resumed + 0.2, 2): said("go to 3, -6")}
    scenario = {"site": YARD, "traffic": case("idle_evades")["traffic"], "timeout": resumed + 1.5, "seed": seed}
    scenario["traffic"][0] |= {"start": 0, "path": [[16, 0.9], [-7, 0.9]], "speed": 0.5}
    scenario |= {"architecture": ("touring", "interrap")[seed % 2]}
    scenario |= {"agent": str(CASES / "rounds.asl")} if seed % 3 else {}
    played = play(folder, scenario, mail)
    driven = [time_of(each) for each in played.messages["cmd_vel"] if each.twist.linear.x or each.twist.angular.z]
    # Mail is heard in the next slice, and the base reports its e-stop in the one after.
    wrong = [at for at in driven if any(first + 0.11 < at <= last for first, last in contract.spans)]
    return wrong, any(at > resumed for at in driven)


@pytest.mark.parametrize("seed", [*range(12), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(12, 48))])
def test_in_any_order_of_events_the_wheels_stand_while_a_halt_holds(tmp_path, seed):
    assert wheels_driven_while_halted(tmp_path, seed) == ([], True)
