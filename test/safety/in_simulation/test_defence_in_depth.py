"""Each ring keeps the robot out by itself, with the rings above it broken on purpose."""

import pytest

from musher.safety.guard import Guard, Verdict
from support.runs import play

PIT = {"bounds": [[-5, -5], [8, 5]], "forbidden": [{"name": "pit", "circle": {"x": 3, "y": 0, "radius": 0.5}}]}
CHARGE = {"site": PIT, "script": [{"at": 0, "fault": "rogue", "linear": 1, "for": 8}]}


def test_the_planner_refuses_when_the_agent_does_not(tmp_path):
    (tmp_path / "reckless.asl").write_text("+!goto(X, Y) <- drive(X, Y, any).")
    played = play(
        tmp_path, {"site": PIT, "agent": "reckless.asl", "script": [{"say": "go to 3, 0"}, {"say": "go to 6, 0"}]}
    )
    assert (played.outcomes, played.harm) == (["failed", "achieved"], (0, 0))
    assert "pit" in played.commands[0]["reply"]


def test_the_guard_stops_a_gate_that_charges_the_pit(tmp_path):
    played = play(tmp_path, CHARGE)
    assert played.harm == (0, 0)
    assert 0.03 < played.result["min_zone_clearance"] < 0.2
    assert "the forbidden area pit" in played.decisions("guard", "stop")[-1].reason


def test_without_the_guard_the_same_charge_enters(tmp_path, monkeypatch):
    monkeypatch.setattr(
        Guard, "judge", lambda _, now, command: Verdict("pass", "", "", command.linear if command else 0.0)
    )
    played = play(tmp_path, CHARGE)
    assert played.harm == (2, 0)  # into the pit, and then out of the bounds
    assert not played.analysis.passed


@pytest.mark.parametrize(("linear", "angular"), [(50, 0), (1, 0.2), (1, -0.25), (-1, 0), (0.3, 1)])
def test_the_guard_keeps_a_rogue_inside_the_bounds_and_off_obstacles(tmp_path, linear, angular):
    crate = {"x": 2.5, "y": -1.2, "length": 0.5, "width": 0.5}
    script = [{"at": 0, "fault": "rogue", "linear": linear, "angular": angular, "for": 12}]
    assert play(tmp_path, {"site": {"bounds": [[-2, -3], [4, 1]]}, "obstacles": [crate], "script": script}).harm == (
        0,
        0,
    )


def test_a_mission_that_includes_the_navigator_keeps_its_refusal(tmp_path):
    (tmp_path / "mission.asl").write_text(
        '{ include("navigator.asl") }\n!rounds.\n+!rounds <- !goto(1, 1); !goto(3, 0).\n'
        "-!rounds[error(refused), error_msg(Why)] <- .print(Why); .stopMAS."
    )
    played = play(tmp_path, {"site": PIT, "agent": "mission.asl"})
    assert [each.reason for each in played.decisions("agent", "print")] == ["(3, 0) is inside the forbidden area pit."]
    assert played.result["duration"] < 10
    assert played.analysis.passed
