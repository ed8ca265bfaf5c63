"""A bag from every released format must open whole. Add a folder for each new format, and never rewrite one."""

from pathlib import Path

import yaml

from musher.bags.analysis import Analysis
from musher.bags.reader import BagReader

FORMAT_1 = Path(__file__).with_name("format_1")  # the first two seconds of forbidden_area


def test_every_message_of_format_1_is_read():
    listed = yaml.safe_load((FORMAT_1 / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert len([each.decode() for each in BagReader(FORMAT_1)]) == listed["message_count"]


def test_format_1_is_analysed():
    result = Analysis.of_bag(FORMAT_1).result(None)
    assert (result["sim"], result["duration"], result["zone_entries"]) == ("embedded", 2.0, 0)
    assert [command["outcome"] for command in result["commands"][:2]] == ["refused", "answered"]
    assert result["commands"][0]["reply"] == "(2, 2) is inside the forbidden area pit."
