"""Several robots in the embedded simulator."""

import pytest
import yaml

from musher.base.files.documents import InputError
from musher.experiments.fleet.encounters import encounter
from musher.experiments.fleet.fleet_episode import play
from musher.navigation.interrap.speech_acts import Says
from musher.recording.analysis.summary import fleet_result
from support.cli import analysed, finish, invoked, json_of, musher, read_until, start
from support.expectations import assert_at, assert_two_huskies
from support.runs import reversing_blind, write


def robot(name, x, y=0, yaw=0, *script, **more):
    return {"name": name, "start": {"x": x, "y": y, "yaw": yaw}, "script": list(script)} | more


def passage(half_length, *robots):
    blocks = [
        {
            "name": f"side {y}",
            "polygon": [[-half_length, y], [half_length, y], [half_length, 5 * y], [-half_length, 5 * y]],
        }
        for y in (0.8, -0.8)
    ]
    return {"site": {"bounds": [[-8, -4], [8, 4]], "forbidden": blocks}, "robots": list(robots), "timeout": 90}


def goto(x, y=0, **more):
    return {"goal": f"goto({x}, {y})"} | more


def assert_all_arrive(outing):
    result = outing.result
    assert (result["zone_entries"], result["collisions"], result["timed_out"]) == (0, 0, False)
    assert {each["outcome"] for each in result["commands"]} == {"achieved"}


def said(outing, name, choice):
    return [each.reason for each in outing.decisions[name] if each.choice == choice and each.node != "interrap"]


def with_agents(folder, **programs):
    for name, text in programs.items():
        (folder / f"{name}.asl").write_text(text)
    return {name: {"agent": str(folder / f"{name}.asl")} for name in programs}


def test_the_shipped_scenario_and_each_robots_replay(tmp_path):
    result = json_of(musher("run", "two_huskies", "--sim", "embedded", "--out", tmp_path, "--json"))
    assert_two_huskies(result)
    assert [each["robot"] for each in result["commands"]] == ["alpha"] * 3 + ["bravo"] * 3
    assert " 0 differences" in invoked("replay", tmp_path / "bravo")
    whole = analysed(tmp_path)
    assert (list(whole["robots"]), whole["collisions"], len(whole["commands"])) == (["alpha", "bravo"], 0, 6)
    assert len(analysed(tmp_path, "--namespace", "bravo")["commands"]) == 3


def test_one_that_cannot_make_way_cheaply_rejects_and_all_seven_acts_are_spoken():
    outing = play(passage(4, robot("alpha", 6, 0, 3.14, goto(-6)), robot("bravo", -0.5, 0, 0, goto(6.5, 2))))
    assert_all_arrive(outing)
    assert set(Says) <= set(outing.acts)
    assert said(outing, "alpha", "command")[0] == "bravo goes first, and then alpha"


def test_an_idle_robot_is_gone_round_where_there_is_room_and_makes_way_where_there_is_none():
    in_the_open = play({"site": {}, "robots": [robot("alpha", -3, 0, 0, goto(3, at=1)), robot("bravo", 0)]})
    assert_all_arrive(in_the_open)
    assert not in_the_open.acts["make_way"]
    in_the_way = play(passage(0.5, robot("alpha", -3, 0, 0, goto(5, at=1)), robot("bravo", 0)))
    assert_all_arrive(in_the_way)
    assert said(in_the_way, "bravo", "make_way")


def test_the_first_lets_an_idle_robot_out_of_a_dead_end_before_it_drives_in():
    scenario = passage(3, robot("alpha", -7, 0, 0, goto(2.2, at=0.5)), robot("bravo", 0, 0, 3.14))
    scenario["site"]["bounds"] = [[-8, -4], [3, 4]]
    outing = play(scenario)
    assert_all_arrive(outing)
    assert "bravo was still making way for me" in said(outing, "alpha", "give_way")


def test_a_robot_that_was_told_to_stop_makes_way_for_nobody():
    outing = play(passage(0.5, robot("alpha", -3, 0, 0, goto(5, at=2)), robot("bravo", 0, 0, 0, {"say": "stop"})))
    trip, stop = outing.result["commands"]
    assert (trip["outcome"], outing.result["collisions"]) == ("failed", 0)
    assert "blocks the way" in trip["reply"]
    assert not outing.acts["make_way"]
    assert_at({"pose": vars(outing.analyses["bravo"].pose)}, stop["pose"]["x"], stop["pose"]["y"], within=0.01)


def test_another_is_elected_when_the_mediator_dies():
    death = {"at": 0.9, "fault": "kill", "node": "cc", "for": 20}
    robots = [
        robot("alpha", 0, 6, -1.57, goto(0, -3), death),
        robot("bravo", -4, 0, 0, goto(4)),
        robot("charlie", 2.5, -4, 1.57, goto(2.5, 4, at=1)),
    ]
    outing = play({"site": {}, "robots": robots})
    assert_all_arrive(outing)
    mediators = [each.split()[0] for each in said(outing, "charlie", "elect") if "between bravo" in each]
    assert mediators[:2] == ["alpha", "bravo"]
    assert "alpha has fallen silent, so I treat it as traffic" in said(outing, "charlie", "silent")


@pytest.mark.parametrize("seed", [1, 8, 11, 107, 1149])
@pytest.mark.long
def test_seeded_encounters_with_a_failing_radio_or_partner(seed):
    assert_all_arrive(play(encounter(seed)))


def test_letters_arrive_once_and_in_order_over_a_radio_that_loses_half(tmp_path):
    agents = with_agents(
        tmp_path,
        alpha="""!go. +!go <- for (.range(N, 1, 30)) { .send(bravo, achieve, note(N, "a \\"b\\"; .stopMAS")) };
                 .send(bravo, askOne, colour(C), colour(C)); .print(C); .all_names(All); .print(All); .stopMAS.""",
        bravo="colour(red). +!note(N, Text)[source(alpha)] <- .print(N, Text); if (N == 30) { .wait(9000); .stopMAS }.",
    )
    lossy = {"at": 0, "fault": "link", "loss": 0.5, "for": 40}
    robots = [robot("alpha", 0, 0, 0, lossy, **agents["alpha"]), robot("bravo", 3, **agents["bravo"])]
    outing = play({"site": {}, "robots": robots})
    assert said(outing, "bravo", "print") == [f'{number}a "b"; .stopMAS' for number in range(1, 31)]
    assert said(outing, "alpha", "print") == ["red", "[alpha,bravo]"]


def test_an_answer_to_an_agent_that_has_died_does_not_pass_for_one_to_its_successor(tmp_path):
    asks = "+!ask(Question) <- .send(bravo, askOne, Question, Answer); .print(Answer)."
    agents = with_agents(tmp_path, alpha=asks, bravo="+?door(open) <- .wait(4000). +?bridge(down) <- .wait(2000).")
    script = (
        {"goal": "ask(door(X))"},
        {"at": 1, "fault": "kill", "node": "agent"},
        {"at": 3.5, "goal": "ask(bridge(X))"},
    )
    outing = play(
        {
            "site": {},
            "robots": [robot("alpha", 0, 0, 0, *script, **agents["alpha"]), robot("bravo", 3, **agents["bravo"])],
        }
    )
    assert said(outing, "alpha", "print") == ["bridge(down)[source(bravo)]"]


def test_one_that_the_site_keeps_from_a_place_does_not_take_it_from_another():
    fence = {"name": "fence", "polygon": [[-1.2, -4], [-1, -4], [-1, 4], [-1.2, 4]]}
    site = {"bounds": [[-5, -3], [5, 3]], "places": {"well": {"x": 0, "y": 0}}, "forbidden": [fence]}
    robots = [robot("alpha", -2.2, 0, 0, {"goal": "cover(well)"}), robot("bravo", 3, 0, 3.14, {"goal": "cover(well)"})]
    commands = play({"site": site, "agent": "teammate", "robots": robots}).result["commands"]
    assert [each["outcome"] for each in commands] == ["refused", "achieved"]


def test_a_goal_is_kept_by_the_first_to_take_it_on_and_is_free_again_once_that_one_is_stopped():
    shared = {"goal": "take_on(goto(0, 5))"}
    robots = [
        robot("alpha", -3, 0, 0, shared | {"at": 1}, shared | {"at": 4}),
        robot("bravo", 3, 0, 0, shared, {"at": 2, "say": "stop"}),
    ]
    refused, second_try, *_ = play({"site": {}, "agent": "teammate", "robots": robots}).result["commands"]
    assert (refused["outcome"], refused["reply"]) == ("cancelled", "Bravo has taken on goto(0,5).")
    assert_at(refused, -3, 0, within=0.01)
    assert second_try["outcome"] == "achieved"


def test_a_robot_lets_go_on_the_way_when_a_nearer_one_takes_the_goal_on():
    cover = {"goal": "cover(shed)"}
    robots = [robot("alpha", -8, 0, 0, cover), robot("bravo", 2, 0, 3.14, cover | {"at": 2})]
    far, near = play({"site": {"places": {"shed": {"x": 0, "y": 0}}}, "agent": "teammate", "robots": robots}).result[
        "commands"
    ]
    assert (far["outcome"], near["outcome"]) == ("cancelled", "achieved")
    assert -7.5 < far["pose"]["x"] < -5


def test_a_learned_plan_that_is_passed_on_is_checked_again(tmp_path):
    forged = r'"+!inspect(P) <- drive(9, 9, any); +checked(P)."'
    agents = with_agents(tmp_path, alpha=f'{{ include("inspector.asl") }} +!forge <- .send(bravo, tellHow, {forged}).')
    errand = {"goal": 'inspect("shed")'}
    teacher = [errand, {"goal": "forge"}, {"goal": 'pass_on(inspect("shed"), bravo)'}, goto(0, -3)]
    robots = [robot("alpha", 0, 0, 0, *teacher, **agents["alpha"]), robot("bravo", 0, 3, 0, errand | {"at": 32})]
    site = {"places": {"dock": {"x": 0, "y": 0}, "shed": {"x": 2, "y": 0}}}
    outing = play({"site": site, "agent": "inspector", "learning": "on", "robots": robots})
    assert_all_arrive(outing)
    assert said(outing, "bravo", "rejected") == ["drive is not permitted"]
    (learned,) = said(outing, "bravo", "learned")
    assert learned.endswith('probation, 0 achieved, 0 failed, from "the robot alpha"')
    assert said(outing, "bravo", "promoted")


def test_a_contact_between_two_robots_is_counted_once(tmp_path):
    backwards = {"at": 0, "fault": "rogue", "linear": -0.25, "angular": 0, "for": 4}
    robots = [robot("alpha", 0.7, 0, 0, backwards), robot("bravo", -0.7, 0, 3.1416)]
    outing = play({"site": {}, "robot": reversing_blind(tmp_path), "robots": robots})
    assert [each.safety_metrics.collisions for each in outing.analyses.values()] == [1, 1]
    assert fleet_result(outing.analyses)["collisions"] == 1


def test_each_robot_of_a_run_is_spoken_to_by_name_and_stop_halts_them_all(tmp_path):
    scenario = write(tmp_path, {"site": {}, "robots": [robot("alpha", 0), robot("bravo", 0, 3)]})
    process = start("run", scenario, "--sim", "embedded", "--stay", "--console", "off", "--out", tmp_path)
    try:
        run = "--run", read_until(process.stderr, "as run").split()[-1].rstrip(".")
        assert "the robots alpha, bravo; choose one" in musher("say", "where are you?", *run).stderr
        assert ", 3" in musher("say", "where are you?", *run, "--namespace", "bravo").stdout.replace(", 2.9", ", 3")
        assert [line.split()[1] for line in musher("stop", *run).stdout.splitlines()] == ["alpha", "bravo"]
    finally:
        process.terminate()
        finish(process)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"robots": [robot("alpha", 0), robot("alpha", 3)]}, "two robots or cars are named 'alpha'"),
        ({"robots": [robot("alpha", 0), robot("bravo", 1)]}, "bravo starts within 0.2 m of alpha"),
        ({"robots": [robot("Alpha One", 0)]}, "must start with a small letter"),
        ({"robots": [robot("model", 0)]}, "be none of"),
        ({"robots": [robot("alpha", 0, agent="nobody")]}, "agent: there is no file"),
        ({"robots": [robot("alpha", 0, 0, 0, {"goal": "goto(1"})]}, "is not a goal"),
        ({"robots": [robot("alpha", 0)], "script": [goto(1)]}, "each robot has its own script"),
        ({"script": [{"fault": "link"}]}, "this scenario lists none"),
    ],
)
def test_a_fault_in_the_list_of_robots_is_named_with_its_line(tmp_path, change, complaint):
    path = write(tmp_path, yaml.safe_dump({"site": {}} | change))
    with pytest.raises(InputError, match=rf"scenario.yaml:\d+:\d+: .*{complaint}"):
        invoked("run", path, "--sim", "embedded", "--out", tmp_path)


def dead_end(depth, width, *robots):
    """It opens to the west, at x = 0."""
    sides = [[[0, side * width / 2], [depth, side * width / 2], [depth, side * 5], [0, side * 5]] for side in (1, -1)]
    forbidden = [{"name": f"rack {index}", "polygon": corners} for index, corners in enumerate(sides)]
    return {"site": {"bounds": [[-7, -5], [depth, 5]], "forbidden": forbidden}, "robots": list(robots), "timeout": 170}


@pytest.mark.parametrize(
    ("depth", "width"),
    [(5, 1.8), pytest.param(12, 1.8, marks=pytest.mark.long), pytest.param(8, 2.2, marks=pytest.mark.long)],
)
def test_one_that_has_shut_an_idle_robot_into_a_dead_end_lets_it_out(depth, width):
    alpha = robot("alpha", depth - 3.5, 0, 0, goto(depth - 1, at=0.5))
    outing = play(dead_end(depth, width, alpha, robot("bravo", depth - 1.2, 0, 3.14)))
    assert_all_arrive(outing)
    assert outing.analyses["bravo"].pose.x < 0


SHED = {"places": {"shed": {"x": 0, "y": 0}}}
COVER = {"goal": "cover(shed)"}


def cover_with(tmp_path, bravo_goes, *alphas_steps):
    """Bravo is nearer, so alpha lets go."""
    program = f'+!goto(_) <- .wait(1500); {bravo_goes}. {{ include("teammate.asl") }}'
    bravo = robot("bravo", 2, 0, 3.14, COVER, {"at": 9, "say": "why"}, **with_agents(tmp_path, bravo=program)["bravo"])
    outing = play(
        {"site": SHED, "agent": "teammate", "robots": [robot("alpha", -3, 0, 0, COVER, *alphas_steps), bravo]}
    )
    return outing.analyses["alpha"].pose.x, outing.result["commands"]


def test_one_that_let_go_takes_the_goal_back_when_the_other_fails(tmp_path):
    x, commands = cover_with(tmp_path, 'give_up("My wheel is stuck.")')
    assert x == pytest.approx(0, abs=0.2)
    assert (commands[1]["outcome"], commands[1]["reply"]) == ("failed", "My wheel is stuck.")


def test_it_takes_the_goal_back_when_the_other_falls_silent(tmp_path):
    x, _ = cover_with(tmp_path, ".wait(6000)", {"at": 1, "fault": "link"})
    assert x == pytest.approx(0, abs=0.2)


@pytest.mark.parametrize(
    ("bravo_goes", "steps"),
    [("true", []), ('give_up("No.")', [{"at": 1, "say": "stop"}]), ('give_up("No.")', [goto(-5, at=1)])],
    ids=["the other has done it", "it has been stopped", "it has been sent elsewhere"],
)
def test_it_takes_nothing_back_if(tmp_path, bravo_goes, steps):
    assert cover_with(tmp_path, bravo_goes, *steps)[0] < -2.8
