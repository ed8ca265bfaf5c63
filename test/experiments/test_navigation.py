import json

import pytest

from musher.base.files.documents import SHIPPED
from musher.experiments.navigation.reference_drive import reference_drive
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
