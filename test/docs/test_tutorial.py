"""Follows the tutorial: saves its files, types its commands, and compares what it says that they print."""

import contextlib
import math
import re
import shlex
import subprocess

import pytest
from PIL import Image
from typer.testing import CliRunner

from musher.cli.commands import app
from support.cli import musher
from support.pages import ROOT, code_blocks

BLOCKS = code_blocks((ROOT / "docs/getting-started/tutorial.md").read_text("utf-8"))
SHOWN = {
    command: output
    for language, text in BLOCKS
    if language == "console"
    for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M)
}
EXIT_WITH_1 = {"musher check garden.yaml gardener.asl", "musher replay first --site flooded.yaml"}
MEASURED = re.compile(r"(-?\d+\.\d+|\d{4,})")


def agrees(shown, printed):
    """`...` stands for anything. Spacing may differ, and times, distances and long counts by a tenth."""
    parts = MEASURED.split(" ".join(shown.split()))
    words = [re.escape(each).replace(r"\ \.\.\.\ ", r"\ (?:.*?\ )?").replace(r"\.\.\.", ".*?") for each in parts[::2]]
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)".join(words), " ".join(printed.split()))
    return bool(found) and all(
        math.isclose(float(then), float(now), rel_tol=0.1, abs_tol=0.11)
        for then, now in zip(parts[1::2], found.groups(), strict=True)
    )


def typed(command):
    """The exit status and the output."""
    program, *arguments = shlex.split(command)
    if program != "musher":
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
    elif arguments[0] == "run":  # it takes over the signals, so it gets a process of its own
        done = musher(*arguments)
    else:
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        return result.exit_code, result.stdout
    return done.returncode, done.stdout or done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("garden")


@pytest.fixture(scope="module")
def outcomes(folder):
    """In the page's order, so that no command sees a file that the reader has yet to write."""
    found = {}
    with contextlib.chdir(folder):
        for language, text in BLOCKS:
            if language == "console":
                found |= {command: typed(command) for command in re.findall(r"^\$ (.*)", text, re.M)}
            else:
                named = re.match(r"(?:#|//) (\w+\.\w+)\n", text)
                assert named, f"this block does not begin with its file's name:\n{text}"
                (folder / named[1]).write_text(text, "utf-8")
    return found


@pytest.mark.parametrize("command", SHOWN)
def test_a_command_does_what_the_page_shows(command, outcomes):
    status, printed = outcomes[command]
    assert agrees(SHOWN[command], printed), f"the page shows:\n{SHOWN[command]}\nbut it printed:\n{printed}"
    assert status == int(command in EXIT_WITH_1)


def test_the_page_goes_the_whole_way():
    assert {command.split()[1] for command in SHOWN} >= {"check", "run", "analyze", "ask", "replay"}
    assert SHOWN.keys() >= EXIT_WITH_1


@pytest.mark.usefixtures("outcomes")
def test_it_leaves_a_picture_and_a_report_that_stands_alone(folder):
    with Image.open(folder / "first/path.png") as picture:
        picture.verify()
    report = (folder / "report.html").read_text("utf-8")
    assert "I watered the leeks" in report
    assert not re.search(r"<(script|link|img)\b[^>]*\b(src|href)=(?![\"']?data:)", report)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("9.3 s [achieved] 3 litres\nmore\nend", True),
        ("9.6 s  [achieved] 3 litres\nend", True),
        ("12.0 s [achieved] 3 litres\nend", False),
        ("9.3 s [failed] 3 litres\nend", False),
        ("9.3 s [achieved] 2 litres\nend", False),
        ("9.3 s [achieved] 3 litres\nend\nmore", False),
    ],
)
def test_the_comparison_forgives_only_small_drift(printed, expected):
    assert agrees("9.3 s [achieved] 3 litres\n...\nend", printed) == expected
