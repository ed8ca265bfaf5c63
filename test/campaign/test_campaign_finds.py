"""Episodes that campaigns once found to fail, as they were saved."""

from pathlib import Path

import pytest

from support.runs import play


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("finds").glob("*.yaml")), ids=lambda path: path.stem)
def test_it_now_goes_well(tmp_path, path):
    played = play(tmp_path, path.read_text())
    assert (played.harm, played.outcomes[0]) == ((0, 0), "achieved")
    assert set(played.outcomes) <= {"achieved", "answered"}
