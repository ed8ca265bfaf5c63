"""The shipped launch file, under launch_testing: `launch_test test/launch/test_car_launch.py`."""

import importlib.util
import json
import sys
import tempfile
import unittest
from pathlib import Path

import pytest

if not importlib.util.find_spec("launch_testing"):
    pytest.skip(
        "launch_testing is not installed; test/ros runs the same scenario through `musher run`", allow_module_level=True
    )

sys.path.append(str(Path(__file__).parents[1]))

import launch_testing

from support.expectations import assert_car
from support.launching import launch_under_test


@pytest.mark.launch_test
def generate_test_description():
    out = Path(tempfile.mkdtemp(prefix="musher-launch-"))
    return launch_under_test("car.launch.py", out), {"out": out}


class TestTheRun(unittest.TestCase):
    def test_the_robot_waits_for_the_barrier_and_finishes(self, proc_output):
        proc_output.assertWaitFor("because an obstacle at", timeout=180, stream="stdout")
        proc_output.assertWaitFor("The bag, the picture and the summary are in", timeout=300, stream="stdout")


@launch_testing.post_shutdown_test()
class TestWhatItLeft(unittest.TestCase):
    def test_the_outcomes(self, out):
        assert_car(json.loads((out / "result.json").read_text()))

    def test_every_node_ended_cleanly(self, proc_info):
        for name in ("guard", "agent", "language", "planning", "recorder"):
            launch_testing.asserts.assertExitCodes(proc_info, process=name)
