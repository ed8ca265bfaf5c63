"""A bag from every released format must open whole. Add a folder for each new format, and never rewrite one."""

from pathlib import Path

import pytest
import yaml

from musher.recording.analysis.run_result import Analysis
from musher.recording.bag.reader import BagReader
from musher.recording.replay.replay import replay

FORMAT_1 = Path(__file__).with_name("format_1")  # the first two seconds of forbidden_area
FORMAT_2 = Path(__file__).with_name("format_2")  # a refusal, its explanation and a drive of 1.5 m


@pytest.mark.parametrize("bag", [FORMAT_1, FORMAT_2], ids=lambda bag: bag.name)
def test_every_message_is_read(bag):
    listed = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert len([each.decode() for each in BagReader(bag)]) == listed["message_count"]


def test_format_1_is_analysed():
    result = Analysis.of_bag(FORMAT_1).result(None)
    assert (result["sim"], result["duration"], result["zone_entries"]) == ("embedded", 2.0, 0)
    assert [command["outcome"] for command in result["commands"][:2]] == ["refused", "answered"]
    assert result["commands"][0]["reply"] == "(2, 2) is inside the forbidden area pit."


def test_format_2_is_analysed():
    result = Analysis.of_bag(FORMAT_2).result(None)
    assert [command["outcome"] for command in result["commands"]] == ["refused", "answered", "achieved"]


def test_the_newest_format_still_gives_the_decisions_that_it_recorded():
    """After a deliberate change of behaviour, record a new bag for this test, and keep the old one for those above."""
    outcome = replay(FORMAT_2)
    assert (outcome.differences, outcome.gaps) == (0, [])
    assert {"guard", "planning", "agent", "language"} <= set(outcome.nodes)
