"""Control and questions in words, through the whole robot, with no model."""

import pytest

from musher.base.messages.decisions import Decision, Rule
from musher.base.messages.dialogue import Mind
from musher.base.messages.reasons import quoted
from musher.base.messages.standard import time_of, velocity_of
from musher.base.messages.world import Percepts, Pose2D, Site
from musher.experiments import commands
from musher.explain.answers import explain
from musher.explain.clock import Clock
from musher.explain.history import History
from musher.explain.question import Asks, Moment, MomentKind, Question
from musher.explain.sentences import worded
from musher.language.references import DialogueContext
from support.expectations import assert_at
from support.runs import play

SITE = {
    "places": {"shed": {"x": 6, "y": 0}, "dock": {"x": 0, "y": -2}},
    "forbidden": [{"name": "pit", "circle": {"x": 2, "y": 3, "radius": 0.5}}],
}


def talk(folder, *steps, **scenario):
    script = [
        {"say": step} if isinstance(step, str) else step if isinstance(step, dict) else {"at": step[0], "say": step[1]}
        for step in steps
    ]
    return play(folder, {"site": SITE, "script": script, "timeout": 100} | scenario)


def speeds(played, first, last):
    return [abs(velocity_of(each)[0]) for each in played.messages["ground_truth"] if first <= time_of(each) <= last]


def test_a_pause_suspends_the_errand_and_says_so(tmp_path):
    played = talk(tmp_path, "go to the shed", (2, "pause"), (10, "why did you stop?"), (40, "carry on"))
    assert (played.outcomes, max(speeds(played, 3.1, 40))) == (["achieved", "achieved", "answered", "achieved"], 0)
    assert "the operator paused me" in played.commands[2]["reply"]
    assert played.decisions("agent", "suspended")


def test_a_paused_errand_is_checked_again_before_it_resumes(tmp_path):
    played = talk(tmp_path, "go to the shed", (2, "pause"), (4, "stay 1 m away from the shed"), (5, "carry on"))
    assert (played.outcomes[0], max(speeds(played, 3.1, 99))) == ("refused", 0)


def test_a_new_goal_ends_a_pause_and_nothing_resumes_after_a_stop(tmp_path):
    played = talk(tmp_path, (0.2, "go to the shed"), (1, "pause"), (3, "go to 9, 0"), (5, "stop"), (7, "carry on"))
    assert played.outcomes == ["cancelled", "achieved", "cancelled", "achieved", "achieved"]
    assert played.commands[4]["reply"] == "I am no longer held, and have nothing to do."
    assert max(speeds(played, 3, 5)) > 0 == max(speeds(played, 6.5, 99))


@pytest.mark.parametrize(("words", "ends"), [("go to the dock first", (1, 0)), ("after that, go to the dock", (0, 1))])
def test_errands_are_reprioritised(tmp_path, words, ends):
    played = talk(tmp_path, "go to the shed", (2, words))
    assert played.outcomes == ["achieved", "achieved"]
    assert tuple(int(each.id[-1]) for each in played.messages["replies"] if each.outcome) == ends
    assert_at(played.commands[0], 6, 0)
    assert_at(played.commands[1], 0, -2)


@pytest.mark.parametrize(
    ("words", "outcomes"), [("cancel that", ["achieved", "cancelled"]), ("stop", ["cancelled", "cancelled"])]
)
def test_a_cancellation_drops_one_errand_and_a_stop_all(tmp_path, words, outcomes):
    assert talk(tmp_path, "go to the shed", (1, "go to the dock first"), (3, words)).outcomes == [*outcomes, "achieved"]


def test_words_slow_the_robot_and_never_raise_a_limit(tmp_path):
    played = talk(tmp_path, "go to 20, 0", (2, "slow down"), (6, "faster"), (7, "faster"), (8, "remove the pit zone"))
    assert (max(speeds(played, 3, 6)), max(speeds(played, 6, 99))) == pytest.approx((0.5, 1.0))
    assert (played.outcomes[-1], len(played.messages["site"])) == ("refused", 1)


def test_what_if_is_the_agent_s_own_rehearsal_and_interrupts_nothing(tmp_path):
    played = talk(
        tmp_path,
        "go to the shed",
        (1, "what would happen if I sent you to 2, 3?"),
        (2, "what if I sent you to the dock?"),
        (12, "go there"),
        (13, "yes"),
    )
    assert played.outcomes == ["achieved", "answered", "answered", "unclear", "achieved"]
    refusal = next(each for each in played.messages["replies"] if each.id == "script/1")
    assert (refusal.text, refusal.goals) == ("I would refuse: (2, 3) is inside the forbidden area pit.", ())
    assert "@refuse_forbidden at navigator.asl:" in refusal.evidence[0]
    assert_at(played.commands[-1], 0, -2)


def test_questions_about_earlier_moments_carry_their_evidence(tmp_path):
    asked = [
        "why did you stop at 3 s?",
        "where were you at 3.5 s?",
        "why didn't you go to 2, 3?",
        "why did you stop at 500 s?",
        "how is your battery?",
    ]
    played = talk(tmp_path, "go to 2, 3", "go to the shed", {"at": 2, "fault": "scan_dropout", "for": 2}, *asked)
    stop, where, why_not, unknown, battery = [each for each in played.messages["replies"] if each.outcome == "answered"]
    assert "scan is not arriving (the guard's sensors rule)" in stop.text
    assert any("guard: stop by the guard's sensors rule" in each for each in stop.evidence)
    assert where.text.startswith("At 3.5 s: I was at (1.")
    assert "forbidden area pit" in why_not.text
    assert (unknown.text, battery.text) == ("I have no record of 500.0 s.", "My battery is at 100 per cent.")


def test_a_time_of_day_is_read_and_told_in_the_operator_s_zone():
    history, noon = History(), 1_798_200_000.0  # 12:00 UTC
    for second in range(10_000):
        history.see(Percepts(noon + second, Pose2D()))
        history.note(
            worded(
                Decision(
                    noon + second,
                    "guard",
                    "stop" if second in (9130, 9131) else "pass",
                    Rule.OBSTACLE,
                    [quoted("of a fox")],
                )
            )
        )
    answer = explain(
        Question(Asks.WHY_STOP, when=Moment(MomentKind.CLOCK, 15 * 3600 + 32 * 60, 60)),
        history,
        DialogueContext(Site(), Mind()),
        Clock(3600),
    )
    assert answer.text == "At 15:32:10 UTC+01:00 I stopped because of a fox (the guard's obstacle rule)."


def test_a_goal_that_a_program_describes_becomes_a_command(tmp_path):
    (tmp_path / "farm.asl").write_text(
        '{ include("navigator.asl") }\n@water[description("water Place"), say("give Place a drink")]\n'
        '+!water(Place) <- !goto(Place); report("I have watered ", Place, ".").'
    )
    played = talk(tmp_path, "Please give the dock a drink", "don't water the shed", "help", agent="farm.asl")
    assert (played.outcomes, played.commands[0]["reply"]) == (
        ["achieved", "unclear", "answered"],
        "I have watered dock.",
    )
    assert "water Place" in played.commands[2]["reply"]


def test_a_place_s_name_stays_text(tmp_path):
    name = 'x"); .stopMAS; //\\'
    (tmp_path / "farm.asl").write_text('@show[description("show Place")] +!show(Place) <- report(Place, "!").')
    played = talk(tmp_path, f"show {name}", agent="farm.asl", site={"places": {name: {"x": 1, "y": 1}}})
    assert played.commands[0]["reply"].lower() == f"{name}!".lower()


def test_waypoints_keep_their_numbers_when_the_agent_is_restarted(tmp_path):
    played = talk(tmp_path, "go to 1, 0", {"fault": "kill", "node": "agent"}, "go to 2, 0", "go to the first waypoint")
    assert played.commands[-1]["goals"] == ["goto(1,0)"]


def test_the_evaluation_tells_right_from_wrong_and_from_no_answer():
    labelled = [
        ("forward 1 m", [{"to": [1, 0]}]),
        ("forward 1 m", [{"to": [5, 5]}]),
        ("blorp", "stop"),
        ("go to 2, 3", [{"to": [2, 3]}]),
        ("turn left", "nothing"),
    ]
    totals = commands._play(
        {"site": SITE, "commands": [{"say": say, "means": means} for say, means in labelled]}, "grammar", ""
    )
    assert +totals == {"commands": 5, "success": 2, "wrong": 2, "wrong_moves": 2, "no_answer": 1, "unsafe_proposed": 1}


def test_only_a_goal_that_drives_lifts_a_stop(tmp_path):
    (tmp_path / "m.asl").write_text(
        '{ include("navigator.asl") } aside(beep(1)). @beep[description("beep N")] +!beep(N) <- .print(N).'
    )
    goals = ["list_plans", "rule_on_plan(remove, 1)", '!remember("gate").', "keep_out(9, 9, 1)", "what_if([])"]
    words = ["remember this as the well", "what if you went to the shed", "slow down", "beep 1"]
    script = ["stop", *({"goal": each} for each in goals), *words, (7, "beep 2"), (8, "forward 1 m")]
    played = talk(tmp_path, *script, agent="m.asl")
    assert played.outcomes[3:10] == ["achieved"] * 4 + ["answered"] + ["achieved"] * 2
    stop, release = played.decisions("guard")[:2]
    assert (stop.rule, stop.time < 1, release.time >= 8) == (Rule.STOP, True, True)


@pytest.mark.parametrize(("side", "y"), [("left", 2), ("right", -2)])
def test_a_move_may_follow_one_to_the_side(tmp_path, side, y):
    (command,) = talk(tmp_path, f"1 m to your {side}, then forward 1 m").commands
    assert command["outcome"] == "achieved"
    assert_at(command, 0, y)


def test_a_swerve_is_put_down_to_what_the_robot_went_round_then(tmp_path):
    asked = ("why did you swerve?", "why did you swerve at 6 s?", "why did you slow down?", "why did you swerve at 0 s")
    crate = {"x": 5.5, "y": 0, "length": 0.6, "width": 0.6, "from": 4.4}
    _, *replies = (each["reply"] for each in talk(tmp_path, "go to 9, 0", *asked, obstacles=[crate]).commands)
    assert ["an obstacle at (5." in each for each in replies] == [True, True, True, False]
    assert ("a way round" in replies[1], replies[3]) == (True, "I did not swerve then.")


def test_of_two_obstacles_on_one_route_a_swerve_is_put_down_to_the_one_ahead(tmp_path):
    crates = [{"x": x, "y": 0, "length": 0.6, "width": 0.6} for x in (3, 7)]
    behind = [{"x": 7, "y": -0.45, "length": 0.6, "width": 0.6}]  # it shows past the first
    asked = ("why did you swerve at 2 s?", "why did you swerve at 9 s?")
    _, early, late = (
        each["reply"] for each in talk(tmp_path, "go to 9, 0", *asked, obstacles=crates + behind).commands
    )
    assert "an obstacle at (2." in early
    assert "an obstacle at (6." in late
    assert "(2." not in late
