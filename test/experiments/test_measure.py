"""benchmarks/measure.py writes the manual's figures, and nothing else."""

import importlib
import json
import re
from dataclasses import replace

import pytest

from support.pages import ROOT


@pytest.fixture
def measure(monkeypatch, tmp_path):
    """The script, with a page of its own. It may run outside a git checkout."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    module = importlib.import_module("measure")
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- begin corridor -->\nstale\n<!-- end corridor -->\nAfter\n")
    monkeypatch.setattr(module, "PAGE", page)
    monkeypatch.setattr(module, "commit", lambda: "abc1234")
    return module


def test_the_manual_has_a_place_for_each_section_and_no_table_outside_one(measure):
    text = (ROOT / "docs/measurements.md").read_text()
    block = re.compile(r"<!-- begin (\w+) -->.*?<!-- end \1 -->", re.DOTALL)
    assert sorted(block.findall(text)) == sorted(measure.SECTIONS)
    assert not re.search(r"^(\||!\[)", block.sub("", text), re.MULTILINE)


def test_a_section_is_stored_and_written_with_its_commit_though_another_fails(measure, monkeypatch, tmp_path, capsys):
    broken = replace(measure.SECTIONS["drive"], commands=["./musher python benchmarks/absent.py"])
    monkeypatch.setitem(measure.SECTIONS, "drive", broken)
    assert measure.main(["drive", "corridor", "--out", str(tmp_path / "out")]) == 1
    assert "absent.py" in capsys.readouterr().err
    text = measure.PAGE.read_text()
    assert text.startswith("Before\n") and text.endswith("\nAfter\n") and "stale" not in text
    assert "| 4:close, 8:open | blind | 13 | 4 | 0 | 0 | yes |" in text
    assert "commit abc1234" in text

    stored = tmp_path / "out/corridor.json"
    record = json.loads(stored.read_text())
    record["results"][0][0]["measured"]["blind"]["waits"] = 7
    stored.write_text(json.dumps(record))
    assert measure.main(["corridor", "--stored", "--small", "--out", str(tmp_path / "out")]) == 0
    assert "| - | blind | 9 | 0 | 7 | 0 | no |" in (tmp_path / "out/page.md").read_text()
    assert measure.PAGE.read_text() == text, "a small run leaves the manual alone"


def test_a_page_without_the_markers_is_left_whole(measure):
    before = measure.PAGE.read_text()
    with pytest.raises(measure.MeasurementError, match="begin guard"):
        measure.rewrite(measure.PAGE, "guard", "new")
    assert measure.PAGE.read_text() == before
