"""A cut keeps the run's clock, and the order in which its errands were to be done."""

import pytest
import yaml

from support.cli import analysed, invoked
from support.runs import play, write

SCRIPT = [
    {"at": 0, "say": "go to 3, 0"},
    {"at": 0.5, "say": "after that, go to 4, 0"},
    {"at": 2, "say": "after that, go to 5, 0"},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cut")
    invoked("run", write(folder, {"site": {}, "script": SCRIPT}), "--sim", "embedded", "--out", folder / "run")
    invoked("cut", folder / "run", "--from", 1, "--to", 4, "--out", folder / "cut", "--scenario", folder / "again.yaml")
    return folder


def test_errands_that_waited_at_the_cut_or_were_queued_after_it_keep_their_turn(folder):
    played = play(folder, yaml.safe_load((folder / "again.yaml").read_text()))
    assert [(each["outcome"], round(each["pose"]["x"])) for each in played.commands] == [
        ("achieved", 3),
        ("achieved", 4),
        ("achieved", 5),
    ]


def test_an_excerpt_counts_the_seconds_of_its_run(folder):
    assert max(span["end"] for span in analysed(folder / "cut")["layers"]) == pytest.approx(4, abs=0.1)
    whole, excerpt = (
        invoked("ask", folder / each, "where were you at 3 s?").splitlines()[0] for each in ("run", "cut")
    )
    assert whole[:20] == excerpt[:20] == "At 3.0 s: I was at ("


def test_an_excerpt_lists_the_commands_under_way_as_cut_off_and_not_as_failed(folder):
    listed = [line.split() for line in invoked("analyze", folder / "cut").splitlines() if "go to" in line][:3]
    assert [" ".join(words[-5:-3]) for words in listed] == ["cut off"] * 3


def test_what_appears_only_after_the_cut_is_left_out_of_its_scenario(tmp_path):
    crates = [{"x": x, "y": 3, "length": 0.5, "width": 0.5, "from": x} for x in (1, 3)]
    scenario = write(tmp_path, {"site": {}, "obstacles": crates, "script": SCRIPT[:1]})
    invoked("run", scenario, "--sim", "embedded", "--out", tmp_path / "run")
    invoked("cut", tmp_path / "run", "--from", 0, "--to", 2, "--scenario", tmp_path / "again.yaml")
    assert [each["x"] for each in yaml.safe_load((tmp_path / "again.yaml").read_text())["obstacles"]] == [1]
