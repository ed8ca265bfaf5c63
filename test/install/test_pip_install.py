"""`pip install .` in a new virtual environment: it is light, does the main job, and names the extras that it lacks."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import expectations

pytestmark = pytest.mark.long

CHECKOUT = Path(__file__).parents[2]
MAX_PACKAGES = 55  # with Musher itself, and the pip and setuptools of a new environment


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs a program of the new environment, away from the checkout and from ROS."""
    folder = tmp_path_factory.mktemp("pip")
    inherited = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "LD_LIBRARY_PATH")}
    environment = inherited | {"PATH": f"{folder}/venv/bin{os.pathsep}{os.defpath}"}
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], env=environment, check=True)

    def run(*command):
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    done = run("pip", "install", "--no-input", CHECKOUT)
    assert done.returncode == 0, done.stderr
    return run


def test_it_brings_few_packages(installed):
    names = [package["name"] for package in json.loads(installed("pip", "list", "--format", "json").stdout)]
    assert "musher-ros" in names
    assert len(names) <= MAX_PACKAGES, names


def test_it_does_the_main_job(installed):
    done = installed("musher", "run", "forbidden_area", "--json")
    assert done.returncode == 0, done.stderr
    expectations.assert_forbidden_area(json.loads(done.stdout))


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("cluster", "musher campaign --episodes 1 --scheduler tcp://127.0.0.1:1"),
        ("model", "env MUSHER_MODEL=any OPENAI_BASE_URL=http://127.0.0.1:1 musher run forbidden_area"),
        ("model-server", "musher model serve"),
    ],
)
def test_it_names_the_extra_that_a_command_needs(installed, extra, command):
    done = installed(*command.split())
    assert done.returncode == 2, done.stderr
    assert f"pip install '.[{extra}]'" in done.stderr
    assert "Traceback" not in done.stderr
