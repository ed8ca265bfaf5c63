"""What analyze, cut and a changed replay make of one of our own bags."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Writer

from musher.base.messages import codec, topics
from support.cli import analysed, invoked, json_of, musher
from support.eventful_run import SCENARIO, TRICK
from support.runs import play, write


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    return json_of(musher("run", write(folder, SCENARIO), "--sim", "embedded", "--out", folder, "--json"))


@pytest.fixture
def bag(recorded):
    return recorded["bag"]


def test_the_analysis_agrees_with_the_run_and_says_what_happened(recorded, bag):
    result = analysed(bag)
    assert {key: result[key] for key in recorded if key != "picture"} == {
        key: recorded[key] for key in recorded if key != "picture"
    }
    assert [(gap["subject"], gap["start"], gap["end"]) for gap in result["sensor_gaps"]] == [("scan", 2.0, 3.0)]
    assert [(each["subject"], each["what"]) for each in result["guard_interventions"]][:2] == [
        ("sensors", "stop"),
        ("keepout", "slow"),
    ]
    assert [each["what"] for each in result["intentions"] if each["subject"].startswith("reach")] == ["achieved"]
    assert [each["subject"] for each in result["near_misses"]] == [TRICK]
    assert [each["what"] for each in result["intentions"] if each["subject"].startswith("goto")] == [
        "achieved",
        "refused",
    ]
    assert list(result["seconds_driven_by"])[:2] == ["planning", "simulator"]
    assert "route search" not in result["latency"]  # the simulator's fixed delay is no measurement


def test_a_window_holds_only_its_own_events(bag):
    result = analysed(bag, "--from", "2.5", "--to", "5")
    assert (result["duration"], result["window"], result["near_misses"]) == (2.5, [2.5, 5], [])
    assert [(each["text"], each["pose"]) for each in result["commands"]] == [("go to 4, 0", None)]  # it ended later
    assert result["guard_interventions"][0]["start"] == 2.5


def test_another_site_is_audited_against(bag, tmp_path):
    (tmp_path / "site.yaml").write_text("forbidden: [{name: new, circle: {x: 2, y: 0, radius: 0.2}}]")
    done = musher("analyze", bag, "--site", tmp_path / "site.yaml")
    assert (done.returncode, "zone entries 1" in done.stdout) == (1, True)


def test_text_from_a_bag_stays_text(bag, tmp_path):
    invoked("analyze", bag, "--html", tmp_path / "page.html", "--csv", tmp_path / "rows.csv")
    page = (tmp_path / "page.html").read_text()
    assert (page.count("</script>"), "<img" in page, "&lt;img" in page) == (2, False, True)
    with (tmp_path / "rows.csv").open(newline="") as file:
        assert f"'{TRICK}" in [row["subject"] for row in csv.DictReader(file)]


def test_an_incident_is_cut_out_as_a_bag_and_as_a_scenario(bag, tmp_path):
    invoked("cut", bag, "--from", "1.5", "--to", "8", "--out", tmp_path / "cut", "--scenario", tmp_path / "again.yaml")
    result = analysed(tmp_path / "cut")
    assert (result["duration"], len(result["sensor_gaps"])) == (pytest.approx(6.5, abs=0.1), 1)
    assert "scan is not arriving" in invoked("ask", tmp_path / "cut", "why did you stop at 2.5 s?")
    again = yaml.safe_load((tmp_path / "again.yaml").read_text())
    assert (again["obstacles"][0]["until"], again["traffic"][0]["speed"]) == pytest.approx((7.5, 1))
    played = play(tmp_path, again)
    assert (played.commands[0]["goals"], played.outcomes[0]) == (["goto(4.00, 0.00)"], "achieved")
    assert "scan" in played.decisions("guard", "stop")[0].reason


@pytest.mark.parametrize(
    ("flag", "text", "node", "why"),
    [
        ("--agent", '{ include("navigator.asl") }', None, ""),
        (
            "--agent",
            '@shy +!goto(X, _) : X > 3 <- refuse("too far").\n{ include("navigator.asl") }',
            "agent",
            "@shy at changed.asl:1",
        ),
        (
            "--gates",
            "priorities: {emergency_brake: 9, evade: 8, yield: 7, slow_down: 6, wait: "
            "5, keep_lane: 4, follow_route: 3}",
            "gate",
            "keep_lane",
        ),
        ("--site", "forbidden: [{name: pond, circle: {x: 2, y: 0, radius: 0.3}}]", "search", "pond"),
        (
            "--site",
            yaml.safe_dump(
                {
                    "forbidden": [
                        *SCENARIO["site"]["forbidden"],
                        {"name": "far", "circle": {"x": 90, "y": 0, "radius": 1}},
                    ]
                }
            ),
            None,
            "",
        ),
    ],
)
def test_a_changed_replay_shows_the_first_act_that_would_differ(bag, tmp_path, flag, text, node, why):
    (changed := tmp_path / ("changed.asl" if flag == "--agent" else "changed.yaml")).write_text(text)
    result = json.loads(invoked("replay", bag, flag, changed, "--json"))
    assert [(each["node"], why in each["why"]) for each in result["first_differences"]] == (
        [(node, True)] if node else []
    )
    assert ("no longer evidence" in result["note"], result["decisions"] > 0) == (bool(node), True)


def test_a_bag_that_another_recorder_made_of_our_robot_is_read_like_our_own(bag, tmp_path):
    """Under a namespace, with the base's own names, in sqlite3, and stamped by another clock."""
    renamed = {"/scan": "/sensors/lidar2d_0/scan", "/odom": "/platform/odom/filtered"}
    with AnyReader([Path(bag)]) as reader, Writer(tmp_path / "all", version=8) as other:
        copies = {
            each.id: other.add_connection(
                "/a200" + renamed.get(each.topic, each.topic), each.msgtype, typestore=reader.typestore
            )
            for each in reader.connections
        }
        for number, (each, _, data) in enumerate(reader.messages()):
            if each.topic == "/trace/starts":
                began = codec.decode(data, topics.STARTS.type)
                data = codec.encode(
                    replace(began, parameters=[entry for entry in began.parameters if entry.key != "sim"])
                )
            other.write(copies[each.id], 1_798_209_120 * 10**9 + number * 10**6, data)
    ours, theirs = analysed(bag), analysed(tmp_path / "all")
    for key in ("duration", "min_zone_clearance", "sensor_gaps", "guard_interventions", "near_misses"):
        assert theirs[key] == ours[key]
    assert [each["outcome"] for each in theirs["commands"]] == [each["outcome"] for each in ours["commands"]]
