"""Whatever is wrong with a file is named, and a file that is written is whole."""

import os
import stat

import pytest

from musher.base import shipped_files
from musher.base.files import documents, storage
from musher.base.files.documents import MAX_ERRORS, Documents, InputError, raise_all
from musher.base.robot_profile_file import load_robot
from musher.site.site_file import load_site

ROBOT = "{length: 1, width: 1, max_linear: 1, max_angular: 1, angular_acceleration: 1, linear_acceleration: %s}"


def read(folder, text, load=load_site):
    (folder / "file.yaml").write_text(text)
    return load(str(folder / "file.yaml"), Documents())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version: 1\n\0", ":2: is not a text file"),
        ("map: " + "[" * 33 + "x" + "]" * 33, "nested deeper than the limit of 32"),
        ("places: *home", r"the alias \*home has no anchor"),
        ("[a]: 1", "a key must be plain text"),
        ("<<: 1", "<< merges only mappings"),
        ("map: a: b", "put text that holds ': ' in quotes"),
        ("places: {a: {x: [1], y: 0}}", "x: expected a number"),
        ("places: {a: {x: 1e6, y: 0}}", "1e6 is beyond the limit"),
        ("places: {a: {x: '1,5', y: 0}}", "write decimals with a point"),
        ("places: {a: {x:1, y: 0}}", "put a space after the colon"),
        ("places: {a: here}", "a: expected keys with values"),
        ("forbidden: pond", "forbidden: expected a list"),
        ("map: [a]", "map: expected text"),
        ("unknown: maybe", "unknown: expected 'forbidden' or 'free', not 'maybe'"),
        ("forbidden: [{name: a, circle: {x: 0, y: 0, radius: 0}}]", "radius: must be positive, but is 0"),
        ("forbidden: [{name: a, polygon: [[0, 0], [1, 1], [1, 0], [0, 1]]}]", r"crosses itself at \(0.5, 0.5\)"),
    ],
)
def test_a_bad_site_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("0.01", "takes 100.6 s to stop"),
        ("1, latency: -1", "latency: must not be negative"),
        ("1, topics: {scan: my scan}", "'my scan' is no ROS topic name"),
        ("1, topics: {scan: {name: scan, type: Image}}", "scan cannot be a Image; expected LaserScan"),
    ],
)
def test_a_bad_profile_is_named(tmp_path, rest, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, ROBOT % rest, load_robot)


@pytest.mark.parametrize(("given", "x"), [("True", 0), ("{x: 2}", 2), ("false", None)])
def test_odometry_only_is_a_switch_or_an_origin(tmp_path, given, x):
    origin = read(tmp_path, ROBOT % f"1, odometry_only: {given}", load_robot).odometry_only
    assert (origin and origin.x) == x


def test_of_several_merged_mappings_the_first_wins(tmp_path):
    (place,) = read(tmp_path, "places: {a: {<<: [{x: 1}, {x: 2, y: 3}]}}").places
    assert (place.x, place.y) == (1, 3)


def test_what_cannot_be_read_is_named(tmp_path):
    for source, name, cause in (
        (Documents(), tmp_path, "this is not a file"),
        (Documents(), tmp_path / "gone", "cannot be read: No such file"),
        (Documents({}), "site.yaml", "the recording does not hold this file"),
    ):
        with pytest.raises(InputError, match=cause):
            source.read(str(name))


def test_a_flood_of_errors_is_cut_short():
    with pytest.raises(InputError, match=rf"\n{MAX_ERRORS - 1}\nand 3 more$"):
        raise_all([InputError(str(number)) for number in range(MAX_ERRORS + 3)])


def test_a_text_too_long_to_read_back_leaves_the_old_file(tmp_path):
    path = tmp_path / "kept"
    assert storage.store(str(path), "old") == ""
    assert "would pass the limit" in storage.store(str(path), "x" * (documents.MAX_BYTES + 1))
    assert path.read_text() == "old"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    storage.write_whole(tmp_path / "pipe", "text")
    received = os.read(reader, 99)
    os.close(reader)
    assert (received, stat.S_ISFIFO((tmp_path / "pipe").stat().st_mode)) == (b"text", True)


def test_an_installation_without_its_interfaces_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(shipped_files, "__file__", str(tmp_path / "lib/musher/base/shipped_files.py"))
    with pytest.raises(FileNotFoundError, match="lacks its interfaces"):
        shipped_files.share.__wrapped__()
