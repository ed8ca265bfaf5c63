import math
import re
import shutil
from dataclasses import replace

import pytest
from rosbags.highlevel import AnyReader

from musher.base.files.documents import InputError
from musher.base.geometry import compose
from musher.base.messages import topics
from musher.base.messages.simulation import Box, Car, Scene
from musher.base.messages.standard import pose_of
from musher.base.messages.world import Point2D, Pose2D, Site, Zone
from musher.navigation.planning import route_follower
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.safety_metrics import SafetyMetrics
from musher.recording.bag.reader import BagReader
from musher.recording.recorder import make_readable
from musher.recording.replay.replay import replay
from support.bags import rewritten
from support.cli import invoked, json_of, musher
from support.runs import write

SCENARIO = """
site: {forbidden: [{name: pit, circle: {x: 2, y: 0, radius: 0.3}}]}
start: {x: -1, y: 0.2, yaw: 0.3}
script: [{say: "go to 4, 0"}, {at: 2, fault: scan_dropout, for: 0.5}]
"""


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    scenario = write(folder, SCENARIO)
    json_of(musher("run", scenario, "--sim", "embedded", "--out", folder / "out", "--json"))
    scenario.unlink()  # a bag holds all that replay needs
    return folder / "out/bag"


def test_another_reader_opens_it_from_its_own_schemas(bag):
    with AnyReader([bag]) as reader:
        last = {each.topic: reader.deserialize(data, each.msgtype) for each, _, data in reader.messages()}
    assert {"/cmd_vel", "/scan", "/odom", "/pose", "/tf", "/tf_static", "/ground_truth"} <= set(last)
    assert last["/replies"].outcome == "achieved"
    assert last["/tf_static"].transforms[0].child_frame_id == last["/scan"].header.frame_id


def test_the_transforms_place_the_robot_where_its_pose_is(bag):
    frames, pose = {}, None
    for each in BagReader(bag):
        if each.topic is topics.TF:
            frames |= {frame.child_frame_id: frame.transform for frame in each.decode().transforms}
        pose = pose_of(each.decode()) if each.topic is topics.POSE else pose
    planar = [
        Pose2D(f.translation.x, f.translation.y, 2 * math.atan2(f.rotation.z, f.rotation.w))
        for f in (frames["odom"], frames["base_link"])
    ]
    assert vars(compose(*planar)) == pytest.approx(vars(pose))


def test_replay_finds_no_difference(bag):
    outcome = replay(bag)
    assert (outcome.differences, outcome.rounded, outcome.gaps) == (0, 0, [])
    assert {"guard", "perception", "gate", "reactive", "planning", "agent", "language", "search"} <= set(outcome.nodes)


def test_replay_notices_changed_code(bag, monkeypatch):
    monkeypatch.setattr(route_follower, "HEADING_GAIN", 2.01)
    outcome = replay(bag)
    assert outcome.differences > 0
    assert [each.node for each in outcome.first_differences] == ["planning"]
    (first,) = outcome.first_differences
    assert re.fullmatch(r"on proposals, (\w+ was [-.\d]+(, )?)+", first.recorded)
    assert re.fullmatch(r"on proposals, (\w+ is [-.\d]+(, )?)+", first.replayed)


def test_replay_tells_rounding_from_a_difference(bag, monkeypatch):
    monkeypatch.setattr(route_follower, "HEADING_GAIN", route_follower.HEADING_GAIN * (1 + 1e-12))
    outcome = replay(bag)
    assert (outcome.differences, outcome.rounded > 0) == (0, True)


def test_replay_reports_a_missing_message_as_a_gap(bag, tmp_path):
    lossy = rewritten(
        bag, tmp_path / "lossy", lambda each: None if each.topic is topics.SCAN and each.time == 4 else each.decode()
    )
    outcome = replay(lossy)
    assert outcome.differences == 0
    assert [gap.split(" s;")[0] for gap in outcome.gaps] == [
        f"{node}: the bag lacks a message on scan at 4.00" for node in ("guard", "perception")
    ]


def test_a_bag_from_a_later_format_is_refused(bag, tmp_path):
    later = rewritten(
        bag,
        tmp_path / "later",
        lambda each: replace(each.decode(), format=99) if each.topic is topics.STARTS else each.decode(),
    )
    with pytest.raises(InputError, match="in format 99"):
        Analysis.of_bag(later)


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_bag_that_was_cut_off_is_mended(bag, tmp_path, share):
    (cut := tmp_path / "bag").mkdir()
    data = (bag / "bag_0.mcap").read_bytes()
    (cut / "bag_0.mcap").write_bytes(data[: int(len(data) * share)])
    before = Analysis.of_bag(cut)
    make_readable(
        cut,
        list(dict.fromkeys(each.topic for each in BagReader(bag) if each.topic not in (topics.TF, topics.TF_STATIC))),
    )
    with AnyReader([cut]) as reader:
        assert max((time for _, time, _ in reader.messages()), default=0) / 1e9 == pytest.approx(before.time, abs=0.06)
    assert before.shortfalls == ["bag_0.mcap is cut off, and is read as far as it goes"]
    assert Analysis.of_bag(cut).shortfalls == ["bag_0.mcap was cut off"]
    assert (before.time > 2) == (share > 0)


def test_a_corrupt_bag_is_named(bag, tmp_path):
    file = shutil.copytree(bag, tmp_path / "bag") / "bag_0.mcap"
    data = bytearray(file.read_bytes())
    data[len(data) // 3 : len(data) // 3 + 4000] = bytes(4000)
    file.write_bytes(data)
    with pytest.raises(InputError, match="corrupt"):
        Analysis.of_bag(file)


def test_the_referee_counts_each_crossing_of_the_whole_footprint():
    crate = Box(Pose2D(0, 2), 1, 1, appears=5, vanishes=99)
    safety_metrics = SafetyMetrics(
        Scene("embedded", 1.0, 0.5, [crate], [], []), Site(zones=[Zone("pit", [Point2D(1, 0)], 0.6)])
    )
    across, along = Pose2D(yaw=1.5708), Pose2D()
    for time, pose in enumerate([across, along, along, across, Pose2D(y=2), along, Pose2D(y=1.3)]):
        safety_metrics.judge(time, pose)
    assert (safety_metrics.zone_entries, safety_metrics.collisions, safety_metrics.min_zone_clearance) == (2, 1, 0)


@pytest.mark.parametrize(("later", "collisions"), [(0.05, 1), (3, 0)])
def test_after_a_gap_in_the_record_a_car_is_not_taken_to_be_where_it_was(later, collisions):
    safety_metrics = SafetyMetrics(Scene("gazebo", 1.0, 0.5, [], [Car("van", 1, 1)], []), Site())
    safety_metrics.cars["van"] = Pose2D(1.02, 0)
    safety_metrics.judge(1, Pose2D())
    safety_metrics.judge(1 + later, Pose2D(0.04, 0))
    assert safety_metrics.collisions == collisions


def test_the_summary_names_the_nodes_that_were_not_replayed(bag, tmp_path):
    def lose(each):
        is_lost = each.time == 4 if each.topic is topics.SCAN else each.topic is topics.STEPS and b"search" in each.data
        return None if is_lost else each.decode()

    assert invoked("replay", bag).endswith("replayed: 0 differences\n")
    summary = invoked("replay", rewritten(bag, tmp_path / "lossy", lose))
    assert "0 differences\nNot replayed: search. Replayed only in part: guard, perception.\nNo verdict" in summary
