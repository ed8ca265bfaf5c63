"""What analyze, ask, cut and a changed replay make of one of our own bags."""

import csv
import json
import resource
import signal
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Writer

from musher.base.messages import codec, topics
from musher.recording.bag import writer
from musher.recording.replay.replay import replay
from support.cli import analysed, finish, invoked, json_of, musher, read_until, start
from support.runs import play, write

TRICK = "=1+1</script><img src=x onerror=alert(1)>"
SCENARIO = {
    "site": {"forbidden": [{"name": TRICK, "circle": {"x": 6, "y": 0, "radius": 0.5}}]},
    "obstacles": [{"x": 2, "y": 3, "length": 1, "width": 1, "until": 9}],
    "traffic": [{"name": "van", "length": 2, "width": 1, "speed": 1, "path": [[-9, -6], [9, -6]]}],
    "script": [
        {"say": TRICK},
        {"say": "go to 4, 0"},
        {"at": 2, "fault": "scan_dropout", "for": 1},
        {"fault": "rogue", "linear": 1, "for": 4},
        {"say": "go to 6, 0"},
    ],
}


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
    assert (list(result["seconds_driven_by"])[:2], result["latency"]["route search"]["p50"]) == (
        ["planning", "simulator"],
        pytest.approx(0.12, abs=0.04),
    )


def test_a_window_holds_only_its_own_events(bag):
    result = analysed(bag, "--from", "2.5", "--to", "5")
    assert (result["duration"], result["near_misses"], result["commands"]) == (2.5, [], [])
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


def test_a_bag_is_asked_why(bag):
    answer = json.loads(invoked("ask", bag, "why did you stop at 2.5 s?", "--json"))
    assert "the lidar's scan is not arriving (the guard's sensors rule)" in answer["text"]
    assert answer["evidence"]
    assert "@refuse_forbidden" in invoked("ask", bag, "why didn't you move?")
    assert "it is 5.0 m" in invoked("ask", bag, "how far was it from 0, 0 to 3, 4 at 2 s?")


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


def test_a_long_run_is_split_into_files_that_each_stand_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_FILE_BYTES", 100_000)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    invoked("run", write(tmp_path, SCENARIO), "--sim", "embedded", "--out", tmp_path)
    assert (replay(tmp_path).differences, replay(tmp_path).gaps) == (0, [])
    assert 0 < analysed(tmp_path / "bag/bag_2.mcap")["duration"] < analysed(tmp_path)["duration"] / 2
    with AnyReader([tmp_path / "bag"]) as reader:
        assert sum(1 for _ in reader.messages()) == reader.message_count


def test_after_sigkill_all_but_the_last_second_is_there(tmp_path):
    script = [{"say": "go to 90, 0"}, {"at": 4, "say": "where are you"}]
    run = start(
        "run", write(tmp_path, {"site": {}, "script": script}), "--sim", "embedded", "--speed", "4", "--out", tmp_path
    )
    read_until(run.stdout, "where are you")
    run.kill()
    finish(run)
    result = analysed(tmp_path)
    assert (result["duration"] >= 3, "cut off" in result["warnings"][0]) == (True, True)


def test_a_full_disk_is_reported_and_the_robot_carries_on(tmp_path):
    run = start("run", write(tmp_path, SCENARIO), "--sim", "embedded", "--out", tmp_path, "--json")
    resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (200_000, 200_000))
    done = finish(run)
    assert (done.returncode, "The recording in" in done.stderr, "Traceback" in done.stderr) == (3, True, False)
    assert [each["outcome"] for each in json.loads(done.stdout)["commands"]] == ["unclear", "achieved", "refused"]
    assert analysed(tmp_path)["duration"] > 0.5
