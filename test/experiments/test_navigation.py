import json

import pytest

from musher.base.files.documents import SHIPPED
from musher.base.settings import Settings
from musher.experiments.episode import play
from musher.experiments.navigation import explaining
from musher.experiments.navigation.reference_drive import reference_drive
from musher.experiments.navigation.roads import road_scenario
from musher.experiments.navigation.true_causes import Body
from musher.sim.scenario import Scenario
from support.cli import invoked, musher

OPEN = ("keep_lane", "follow_route", "nothing", "follow_route", "BBC: keep_lane")
THERE = ("nothing", "nothing", "nothing", "stop", "stop")
REFERENCE = [
    OPEN,
    OPEN,
    ("emergency_brake", "censored, suppressed", "suppressed", "emergency_brake", "BBC: emergency_brake"),
    ("keep_lane", "follow_route", "yield", "yield", "BBC hands up; PBC: yield"),
    (
        "slow_down",
        "censored, suppressed",
        "yield",
        "yield",
        "BBC hands up; PBC hands up; CC: brake and yield, then go round",
    ),
    OPEN,
    THERE,
    THERE,
]


def test_the_reference_drive_comes_out_as_published():
    rows = json.loads(invoked("experiment", "drive", "--json"))
    assert [
        tuple(row[key] for key in ("reactive", "planning", "modeling", "touring", "interrap")) for row in rows
    ] == REFERENCE


def test_the_default_gates_keep_planning_at_work_in_the_blind_spot():
    row = reference_drive(f"{SHIPPED}gates/default.yaml")[4]
    assert (row["situation"], row["planning"], row["touring"]) == ("complex_conflict", "follow_route", "yield")


@pytest.mark.long
def test_the_comparison_labels_a_scripted_adviser_and_draws_its_plot(tmp_path):
    rows = json.loads(
        invoked(
            "experiment", "traffic", "--episodes", 1, "--variant", "adviser", "--plot", tmp_path / "a.png", "--json"
        )
    )
    assert [(row["variant"], row["reached"], row["collisions"]) for row in rows] == [("adviser (scripted)", 1, 0)]
    assert rows[0]["advice"]["agreed"] > 10
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_corridor_takes_any_events():
    result = json.loads(invoked("experiment", "corridor", "--event", "4:close", "--event", "8:open", "--json"))
    assert result["blind"] == {"delivered_at": 13, "failed": 4, "waits": 0, "after_cancel": 0}
    assert result["open_minded"] == {"delivered_at": 13, "failed": 0, "waits": 4, "after_cancel": 0}


@pytest.mark.parametrize("arguments", [("coridor",), ("corridor", "--event", "4:slam"), ("traffic", "--variant", "x")])
def test_a_bad_request_exits_2(arguments):
    done = musher("experiment", *arguments)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


def test_answers_to_why_are_true_and_the_judge_can_say_no():
    result = explaining.experiment(range(20, 21), lambda _: None)  # it gives way to a walker, and passes a blind corner
    assert (sum(row["right"] for row in result["questions"].values()) > 2, result["misses"]) == (True, [])
    scenario = Scenario.model_validate(road_scenario(20))
    crate = [Body("obstacle", 0)]
    at = scenario.obstacles[0].box.pose
    answers = {
        f"At 30.0 s I waited because an obstacle at ({at.x}, {at.y}) blocks the way.": "right",
        f"At 30.0 s I gave way because a car at ({at.x}, {at.y}) was oncoming.": "names what was not there",
        "I finished my errand.": "names nothing",
    }
    assert [explaining.verdict_on(each, crate, scenario) for each in answers] == list(answers.values())
    assert explaining.verdict_on(next(iter(answers)), [], scenario) == "names another thing"


def test_people_who_walk_abreast_are_not_called_a_car():
    walkers = [
        {"name": f"p{index}", "length": 0.4, "width": 0.4, "speed": 1, "path": [[9 + ahead, y], [-9, y]]}
        for index, (ahead, y) in enumerate([(0, -0.55), (0.15, 0), (0, 0.55)])
    ]
    episode = play({"site": {}, "traffic": walkers, "script": [{"say": "go to 6, 0"}]}, Settings())
    told = " ".join(each.reason for each in episode.decisions)
    assert ("oncoming" in told, "a car" in told) == (True, False)
