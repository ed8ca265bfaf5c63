import shutil
import sqlite3
from contextlib import closing

import pytest
import yaml
from mcap.writer import Writer
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin

from musher.base.files.documents import InputError
from musher.recording.bag.mcap_file import McapFile
from musher.recording.bag.storage import Storage
from support import foreign
from support.cli import analysed, invoked
from support.foreign import write_foreign

AMCL = {"/amcl_pose": foreign.amcl}


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site.yaml").write_text("forbidden: [{name: pit, circle: {x: 4, y: 0, radius: 0.5}}]")
    return "--site", tmp_path / "site.yaml"


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.mark.parametrize("storage", list(StoragePlugin))
@pytest.mark.parametrize("mode", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
def test_every_storage_is_read_with_its_metadata_or_without_and_is_not_changed(tmp_path, site, storage, mode):
    bag = write_foreign(
        tmp_path / "bag", AMCL, mode and (mode, CompressionFormat.ZSTD), storage_plugin=storage, version=9
    )
    before = contents(bag := bag.rename(tmp_path / "b ag#?"))
    whole = analysed(bag, *site)
    assert contents(bag) == before
    (bag / "metadata.yaml").unlink()
    for result in (whole, analysed(bag, *site), analysed(next(bag.iterdir()), *site)):
        assert (result["zone_entries"], result["collisions"], result["duration"]) == (1, None, 6.0)
        assert (result["harm"][0]["subject"], result["harm"][0]["clock"][2:8]) == ("pit", ":32:02")


def test_a_split_humble_bag_is_read_in_order(tmp_path, site):
    bag = write_foreign(tmp_path / "bag", AMCL)
    whole = next(bag.glob("*.db3"))
    for number, rows in ((9, "id > 80"), (10, "id <= 80")):
        with closing(sqlite3.connect(shutil.copy(whole, bag / f"bag_{number}.db3"))) as database:
            database.executescript(f"DELETE FROM messages WHERE {rows}; DROP TABLE message_definitions;")
    whole.unlink()
    listed = {"version": 5, "relative_file_paths": [f"bag_{number}.db3" for number in (9, 10, 11)]}
    (bag / "metadata.yaml").write_text(yaml.safe_dump({"rosbag2_bagfile_information": listed}))
    result = analysed(bag, *site)
    assert (result["zone_entries"], result["duration"], result["warnings"][0]) == (
        1,
        6.0,
        "bag_11.db3 is missing, so the bag has a hole",
    )
    invoked("cut", bag, "--from", "1", "--to", "2", "--out", tmp_path / "cut")
    with AnyReader([tmp_path / "cut"]) as reader:
        assert [reader.deserialize(data, each.msgtype).pose.pose.position.x for each, _, data in reader.messages()][
            ::20
        ] == [1, 2]


@pytest.mark.parametrize(
    ("makers", "flags"),
    [
        ({"/a200/platform/odom": foreign.odom, "/a200/tf": foreign.to_odom}, []),
        ({"/tf": foreign.whole_tree}, []),
        ({"/odom": foreign.odom}, ["--start", "0,0,0"]),
        ({"/odom": foreign.odom, "/initialpose": foreign.amcl} | AMCL, []),
        ({"/one/pose": foreign.amcl, "/two/pose": lambda time, _: foreign.amcl(time, -5)}, ["--pose", "/one/pose"]),
        ({"/one/pose": foreign.amcl, "/two/pose": lambda time, _: foreign.amcl(time, -5)}, ["--namespace", "one"]),
    ],
)
def test_the_pose_is_found_and_brought_into_the_map(tmp_path, site, makers, flags):
    (entry,) = analysed(write_foreign(tmp_path / "bag", makers), *site, *flags)["harm"]
    assert (entry["start"], entry["end"]) == pytest.approx((2.85, 5.15), abs=0.06)


@pytest.mark.parametrize(
    ("makers", "asks"),
    [
        ({"/odom": foreign.odom}, "--start X,Y,YAW"),
        ({"/gps": foreign.amcl} | AMCL, "--pose: /amcl_pose, /gps"),
        ({"/scan": foreign.lidar}, "no pose"),
    ],
)
def test_where_the_pose_is_in_doubt_it_asks_and_gives_no_verdict(tmp_path, site, makers, asks):
    with pytest.raises(InputError, match=asks):
        analysed(write_foreign(tmp_path / "bag", makers), *site)


def test_odometry_with_tf_beats_a_sparse_localiser_and_a_stretch_without_a_pose_is_named(tmp_path, site):
    sparse = {"/amcl_pose": lambda time, x: foreign.amcl(time - x + 6 * (x == 6), 6 * (x == 6))}
    assert (
        analysed(write_foreign(tmp_path / "all", sparse | {"/odom": foreign.odom, "/tf": foreign.to_odom}), *site)[
            "zone_entries"
        ]
        == 1
    )
    warnings = analysed(write_foreign(tmp_path / "one", sparse), *site)["warnings"]
    assert "from 0.0 s to 6.0 s, so that stretch is NOT judged" in " ".join(warnings)


def test_it_shows_where_the_guard_would_have_stepped_in(tmp_path, site):
    bag = write_foreign(tmp_path / "bag", AMCL | {"/cmd_vel": foreign.command, "/scan": foreign.lidar})
    first = analysed(bag, *site)["guard_interventions"][0]
    assert (first["what"], first["start"], "pit" in first["why"]) == ("would slow", pytest.approx(1.9, abs=0.3), True)


@pytest.mark.parametrize("late", [0, foreign.BEGAN - 100])
def test_times_are_seconds_or_the_clock_s_whatever_the_robot_s_stamps_say(tmp_path, site, late):
    bag = write_foreign(tmp_path / "bag", AMCL, late=late)
    assert analysed(bag, *site, "--to", "2")["zone_entries"] == 0
    window = analysed(bag, *site, "--from", "16:32:01", "--to", "2026-12-25T14:32:04+00:00", "--timezone", "+02:00")
    assert (window["zone_entries"], window["duration"]) == (1, 3.0)
    assert late or window["began"] == "16:32:00 UTC+02:00"


@pytest.mark.parametrize("storage", list(StoragePlugin))
def test_a_bag_that_is_cut_off_is_read_as_far_as_it_goes(tmp_path, site, storage):
    bag = write_foreign(tmp_path / "bag", AMCL | {f"/scan{n}": foreign.lidar for n in range(9)}, storage_plugin=storage)
    file = next(path for path in bag.iterdir() if path.suffix != ".yaml")
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    result = analysed(bag, *site)
    assert (1 < result["duration"] < 6, "cut off" in result["warnings"][0]) == (True, True)


def test_a_sqlite_bag_with_a_type_that_its_recorder_could_not_define_is_read(tmp_path, site):
    bag = write_foreign(tmp_path / "bag", AMCL | {"/scan": foreign.lidar})
    with closing(sqlite3.connect(next(bag.glob("*.db3")))) as database:
        database.executescript("UPDATE message_definitions SET encoding = 'unknown' WHERE topic_type LIKE '%Scan'")
    result = analysed(bag, *site)
    assert (result["zone_entries"], result["duration"]) == (1, 6.0)


def test_what_a_killed_recorder_left_in_the_write_ahead_log_is_read_and_not_changed(tmp_path, site):
    file = next(write_foreign(tmp_path / "bag", AMCL).glob("*.db3"))
    with closing(sqlite3.connect(file)) as database:
        rows = database.execute("SELECT * FROM messages").fetchall()
        database.executescript("DELETE FROM messages; PRAGMA journal_mode = WAL")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows)
        database.commit()
        left = shutil.copytree(file.parent, tmp_path / "left", ignore=shutil.ignore_patterns("*.yaml", "*-shm"))
    before = contents(left)
    result = analysed(left, *site)
    assert (result["zone_entries"], result["duration"], "cut off" in result["warnings"][0]) == (1, 6.0, True)
    assert contents(left) == before


def write_mcap(path, payloads, **options):
    with path.open("wb") as file:
        writer = Writer(file, **options)
        writer.start()
        channel = writer.register_channel("/chatter", "cdr", writer.register_schema("Text", "ros2msg", b""))
        for time, payload in enumerate(payloads):
            writer.add_message(channel, time, payload, time)
        writer.finish()
    return path.read_bytes()


@pytest.mark.parametrize("options", [{"use_chunking": False}, {"chunk_size": 1}])
def test_an_mcap_file_cut_at_any_byte_gives_whole_messages_only(tmp_path, options):
    payloads = [b"first", b"second", b"third"]
    path = tmp_path / "bag.mcap"
    whole = write_mcap(path, payloads, **options)
    counts = []
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        file = McapFile(path)
        read = [data for _, _, data in file.messages(lambda _: True)]
        assert (read, file.cut_off) == (payloads[: len(read)], True)
        counts.append(len(read))
    assert (counts, set(counts)) == (sorted(counts), {0, 1, 2, 3})


def test_a_message_that_the_disk_turned_to_zeros_is_a_hole(tmp_path):
    path = tmp_path / "bag.mcap"
    whole = write_mcap(path, [b"first", b"lost!", b"third"], use_chunking=False)
    end = whole.index(b"lost!") + 5
    path.write_bytes(whole[: end - 36] + bytes(36) + whole[end:])  # as long as four empty records
    storage = Storage(path)
    assert [data for _, _, data in storage.messages(lambda _: True)] == [b"first", b"third"]
    assert storage.warnings == ["bag.mcap lacks 1 of its messages, so the bag has a hole"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"hello, world", "no MCAP"), (b"#ROSBAG V2.0\n", "ROS 1"), (b"SQLite format 3\0" + bytes(5000), "corrupt")],
)
def test_what_is_no_bag_is_named(tmp_path, site, content, cause):
    (tmp_path / "bag.mcap").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        analysed(tmp_path / "bag.mcap", *site)
