"""The main job in the embedded simulator, on exactly the oldest Python and libraries that pyproject.toml allows."""

import json
import os
import re
import signal
import subprocess
import tomllib
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image

from support import expectations
from support.cli import finish, json_of, read_until
from support.model_server import proposal
from support.runs import write

CHECKOUT = Path(__file__).parents[2]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
PYTHON = PROJECT["requires-python"].replace(">=", "python=")
# The MCP SDK needs a newer pydantic than Musher does. Its lower bound is the version on which all the other tests run.
EXTRAS = [libraries for name, libraries in PROJECT["optional-dependencies"].items() if name != "mcp"]
REQUIREMENTS = set(PROJECT["dependencies"]).union(*EXTRAS)
PINS = sorted(each.partition(",")[0].replace(">=", "==") for each in REQUIREMENTS)


class Oldest:
    """Runs the checkout's command line under the oldest versions."""

    def __init__(self, python, folder):
        self.python, self.folder = python, folder

    def start(self, *arguments, **variables):
        environment = without_ros() | {"PYTHONPATH": str(CHECKOUT / "src"), **variables}
        command = [self.python, "-P", "-m", "musher", *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, text=True, cwd=self.folder, env=environment, **pipes)

    def __call__(self, *arguments, **variables):
        done = finish(self.start(*arguments, **variables))
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def play(self, scenario, *flags, **variables):
        result = json_of(self("run", scenario, "--sim", "embedded", "--json", *flags, **variables))
        assert_drawn(result["picture"])
        return result


def without_ros():
    """The variables of this process, less those that would bring in its newer libraries."""
    kept = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "LD_LIBRARY_PATH")}
    return kept | {"PYTHONNOUSERSITE": "1"}


def assert_drawn(path):
    with Image.open(path) as picture:
        assert len(set(picture.convert("L").tobytes())) > 10


@pytest.fixture(scope="module")
def oldest(tmp_path_factory):
    """The environment is made once, and kept under MUSHER_HOME."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(CHECKOUT)
        from bootstrap import portable, steps

    prefix = steps.home() / f"oldest-{steps.fingerprint(PYTHON, *PINS)}"

    def make(job):
        portable.install_conda(job, prefix, [PYTHON, "pip"], "the oldest Python")
        install = [prefix / "bin/python", "-m", "pip", "install", "--no-input", *PINS]
        job.run("installing the oldest libraries", install, without_ros())

    steps.once(prefix, make)
    return Oldest(prefix / "bin/python", tmp_path_factory.mktemp("oldest"))


@pytest.fixture(scope="module")
def recorded(oldest):
    return oldest.play("forbidden_area", "--out", "recorded")


def test_forbidden_area(recorded):
    expectations.assert_forbidden_area(recorded)


@pytest.mark.parametrize("scenario", ["car", "two_huskies"])
@pytest.mark.long
def test_the_other_shipped_scenarios(oldest, scenario):
    getattr(expectations, f"assert_{scenario}")(oldest.play(scenario, "--no-bag"))


def test_the_bag_is_analysed_and_replayed(oldest, recorded):
    assert json_of(oldest("analyze", "recorded", "--html", "page.html", "--json"))["commands"] == recorded["commands"]
    assert "Drive to the shed" in (oldest.folder / "page.html").read_text("utf-8")
    assert json_of(oldest("replay", "recorded", "--json"))["differences"] == 0


def test_the_console_serves_the_bag(oldest, recorded):
    console = oldest.start("console", "recorded")
    try:
        url = re.search(r"http://\S+", read_until(console.stdout, "The console is at"))[0]
        with build_opener(ProxyHandler({})).open(url, timeout=60) as page:
            assert b"console.js" in page.read()
    finally:
        console.send_signal(signal.SIGINT)
        finish(console)


def test_a_models_goal_is_reached_round_the_wall_of_a_map(oldest, tmp_path, scripted):
    floor = Image.new("L", (40, 40), 254)
    floor.paste(0, (19, 15, 21, 25))  # across the straight way, at x = 2
    floor.save(tmp_path / "floor.png")
    (tmp_path / "floor.yaml").write_text("{image: floor.png, resolution: 0.2, origin: [-2, -4, 0]}")
    site = {"map": "floor.yaml", "places": {"shed": {"x": 4, "y": 0}}}
    scenario = write(tmp_path, {"site": site, "script": [{"say": "sashay over to the shed"}]})
    scripted.script = [proposal("go", "shed")]
    result = oldest.play(scenario, "--no-bag", MUSHER_MODEL="scripted")
    (trip,) = result["commands"]
    assert (trip["by"], trip["outcome"], result["collisions"]) == ("model", "achieved", 0), trip
    expectations.assert_at(trip, 4, 0)


def test_bad_input_is_named(oldest, tmp_path):
    done = oldest("check", "car", write(tmp_path, "site: {places: {dock: {x: far, y: 0}}}"))
    assert (done.returncode, "car: " in done.stdout, "dock" in done.stderr) == (2, True, True)
    done = oldest("run")
    assert (done.returncode, "Missing argument" in done.stderr) == (2, True)


@pytest.mark.long
def test_a_campaign_is_plotted(oldest):
    result = json.loads(oldest("campaign", "--episodes", "1", "--jobs", "1", "--json").stdout)
    assert result["episodes"] == 1
    assert_drawn(result["picture"])


def test_every_library_loads(oldest):
    """Also those that only a cluster, the chat and the model server use."""
    program = "import distributed, huggingface_hub, prompt_toolkit, musher.cli.chat"
    environment = without_ros() | {"PYTHONPATH": str(CHECKOUT / "src")}
    subprocess.run([oldest.python, "-P", "-c", program], env=environment, check=True)
