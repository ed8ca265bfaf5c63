import io
import json
import os
import re
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from musher.base.messages.dialogue import Reply
from musher.cli.chat import chat_with
from musher.client.operator import OperatorClient
from support.cli import ENVIRONMENT, finish, json_of, judged, musher, read_until, start
from support.runs import write

SHORT = "site: {places: {dock: {x: 1, y: 0}}}\nscript: [{say: go to the dock}]\n"
EMBEDDED = ("--sim", "embedded")


def test_a_run_leaves_a_bag_a_picture_and_a_summary_and_never_overwrites(tmp_path):
    scenario, out = write(tmp_path, SHORT), tmp_path / "my runs"
    done = musher("run", scenario.name, *EMBEDDED, "--out", "my runs", "--json", cwd=tmp_path)
    result = json_of(done)
    assert (result["bag"], result["sim"], result["min_zone_clearance"]) == (str(out / "bag"), "embedded", None)
    assert "you: go to the dock" in done.stderr
    assert (out / "path.png").read_bytes().startswith(b"\x89PNG")
    assert "achieved" in (out / "summary.txt").read_text()
    assert json_of(musher("analyze", out / "bag", "--json"))["commands"] == result["commands"]
    assert json_of(musher("run", scenario, *EMBEDDED, "--out", out, "--json"))["bag"] == str(out / "run-2/bag")


def test_a_time_out_exits_1(tmp_path):
    done = musher("run", write(tmp_path, SHORT + "timeout: 0.5"), *EMBEDDED, "--out", tmp_path / "out")
    assert (done.returncode, "timed out" in done.stdout) == (1, True)


@pytest.mark.parametrize("command", ["run", "check", "analyze", "replay"])
def test_bad_input_exits_2_without_a_traceback(tmp_path, command):
    scenario = write(tmp_path, "site:\n  bounds: [[0, 0], [.nan, 1]]\n")
    done = musher(command, scenario, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"{scenario}:2:" if command in ("run", "check") else f"{scenario}: this is not a bag")
    assert list(tmp_path.iterdir()) == [scenario]


def test_without_gazebo_a_run_falls_back_unless_gazebo_was_asked_for(tmp_path):
    scenario = write(tmp_path, SHORT)
    done = musher("run", scenario, "--json", cwd=tmp_path, PATH="")
    assert (json_of(done)["sim"], "falls back" in done.stderr) == ("embedded", True)
    assert musher("run", scenario, "--sim", "gazebo", cwd=tmp_path, PATH="").returncode == 2


def test_say_reaches_a_run_that_stays(tmp_path):
    process = start(
        "run", write(tmp_path, "site: {}"), *EMBEDDED, "--stay", "--speed", 10, "--out", tmp_path / "out", "--json"
    )
    try:
        number = re.search(r"run (\d+)", read_until(process.stderr, "Running"))[1]
        assert musher("say", "--run", number, "go to -1, 1").stdout == "[achieved] I am at (-1, 1).\n"
    finally:
        process.send_signal(signal.SIGINT)
    assert [command["outcome"] for command in json_of(finish(process))["commands"]] == ["achieved"]
    assert [judged(command, tmp_path / "out")[0] for command in ("analyze", "replay")] == [0, 0]


def test_users_text_stays_text(tmp_path):
    site = {
        "places": {"$\\frac{": {"x": 1, "y": 1}},
        "forbidden": [{"name": "<a>$x^$ 沼", "circle": {"x": 3, "y": 3, "radius": 1}}],
    }
    done = musher("run", write(tmp_path, {"site": site, "script": [{"say": "\x1b[2Jhi"}]}), *EMBEDDED, cwd=tmp_path)
    assert done.returncode == 0
    assert "\x1b" not in done.stdout
    assert "Warning" not in done.stderr


def test_the_wheel_runs_the_shipped_scenario_by_itself(tmp_path):
    checkout = Path(__file__).parents[2]
    subprocess.run(
        [sys.executable, "-P", "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=checkout, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("musher_ros-*.whl"))).extractall(tmp_path / "site")
    done = musher(
        "run", "forbidden_area", *EMBEDDED, "--no-bag", "--json", cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")
    )
    assert len(json.loads(done.stdout)["commands"]) == 6
    assert done.returncode == 0


def test_chat_lets_a_stop_through_while_an_errand_runs(tmp_path):
    run = start("run", write(tmp_path, {"site": {}}), "--sim", "embedded", "--stay", "--out", tmp_path / "out")
    try:
        number = re.search(r"run (\d+)", read_until(run.stderr, "Running"))[1]
        terminal, keyboard = os.openpty()
        command = [sys.executable, "-P", "-m", "musher", "chat", "--run", number]
        environment = ENVIRONMENT | {"XDG_STATE_HOME": str(tmp_path), "PROMPT_TOOLKIT_NO_CPR": "1"}
        chat = subprocess.Popen(command, stdin=keyboard, stdout=keyboard, env=environment)
        for shown, typed in ((b"you>", b"go to 90, 0\r"), (b"goto(90,0)", b"\x03"), (b"I have stopped", b"\x04")):
            screen = b""
            while shown not in screen or not screen.rpartition(shown)[2].count(b"you>") + (shown == b"you>"):
                screen += os.read(terminal, 4096)
            os.write(terminal, typed)
        assert chat.wait(60) == 0
        assert "go to 90, 0" in (tmp_path / "musher/chat_history").read_text()
        piped = subprocess.run(
            command, input="where are you\n/evidence\n", capture_output=True, text=True, env=environment, check=True
        )
        assert ("[answered] I am at" in piped.stdout, "perception: x" in piped.stdout) == (True, True)
        assert (
            musher("zone", "add", "pond", "--circle", "-5", "5", "1", "--run", number).stdout == "I have added pond.\n"
        )
        assert musher("stop", "--run", number).returncode == 0
    finally:
        run.kill()
        run.communicate()


class PausedLink:
    """A link whose commands all end once it is told to carry on."""

    def __init__(self):
        self.heard, self._ids, self._deadline = [], [], time.monotonic() + 10

    def send(self, utterance, **_):
        self.heard.append(utterance.text)
        self._ids.append(utterance.id)

    def updates(self, seconds):
        assert time.monotonic() < self._deadline, f"it heard only {self.heard}"
        time.sleep(seconds)
        return [Reply(0.0, id_, "Done.", "achieved", "grammar") for id_ in self._ids if "carry on" in self.heard]


@pytest.mark.parametrize("pause", ["pause", "hold on"])
def test_a_piped_chat_carries_on_after_a_pause_in_any_words(monkeypatch, tmp_path, pause):
    lines, link = ["go to 9, 0", pause, "carry on"], PausedLink()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    chat_with(OperatorClient(link), tmp_path)
    assert link.heard == lines
