import importlib.util
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def steps():
    spec = importlib.util.spec_from_file_location("steps", CHECKOUT / "bootstrap/steps.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_an_interrupted_step_starts_afresh_and_a_finished_one_never_runs_again(steps, tmp_path):
    folder, found = tmp_path / "env", []

    def make(_):
        found.append(folder.exists())
        folder.mkdir()
        if len(found) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        steps.once(folder, make)
    steps.once(folder, make)
    steps.once(folder, make)
    assert found == [False, False]


def test_a_failed_step_shows_the_end_of_its_log(steps, tmp_path):
    with pytest.raises(steps.SetupError, match=r"(?s)digging failed.*no spade"):
        steps.once(tmp_path / "env", lambda job: job.run("digging", [sys.executable, "-c", "exit('no spade')"]))
