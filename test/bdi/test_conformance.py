"""Each program in conformance/ prints what Jason 3.3.2 printed for it."""

from pathlib import Path

import pytest

from musher.bdi import load

PROGRAMS = sorted((Path(__file__).parent / "conformance").glob("*.asl"))


@pytest.mark.parametrize("trace", [False, True], ids=["untraced", "traced"])
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_prints_what_jason_prints(path, trace, output):
    assert output(load(path), trace=trace) == path.with_suffix(".expected").read_text().splitlines()
