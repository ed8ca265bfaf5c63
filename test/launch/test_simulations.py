"""The launch files that start Gazebo, under launch_testing: `launch_test test/launch/test_simulations.py`."""

import importlib.util
import json
import sys
import unittest
from pathlib import Path

import pytest

if not importlib.util.find_spec("launch_testing"):
    reason = "launch_testing is not installed; test/ros runs the same scenarios through `musher run`"
    pytest.skip(reason, allow_module_level=True)

sys.path.append(str(Path(__file__).parents[1]))

import launch_testing

from support import expectations
from support.launching import free_domain, launch_under_test, new_folder


@pytest.mark.launch_test
@launch_testing.parametrize(
    "scenario, architecture",
    [("forbidden_area", "touring"), ("car", "touring"), ("car", "interrap"), ("two_huskies", "interrap")],
)
def generate_test_description(scenario, architecture):
    out = new_folder()
    # The expectations are the grammar's, whatever MUSHER_MODEL says.
    arguments = {"out": out, "architecture": architecture, "stay": "false", "model": ""}
    return launch_under_test(f"{scenario}.launch.py", free_domain(out), **arguments), {"out": out}


class TestTheRun(unittest.TestCase):
    def test_the_conversation_is_shown_and_the_run_finishes(self, proc_output):
        proc_output.assertWaitFor("robot: [answered]", timeout=600, stream="stdout")
        proc_output.assertWaitFor("The bag, picture and summary are in", timeout=900, stream="stdout")


@launch_testing.post_shutdown_test()
class TestWhatItLeft(unittest.TestCase):
    def test_the_outcomes(self, scenario, out):
        getattr(expectations, f"assert_{scenario}")(json.loads((out / "result.json").read_text()))

    def test_the_bridge_was_upstreams(self, proc_info):
        programs = [Path(process.process_details["cmd"][0]) for process in proc_info.processes()]
        bridges = {f"{program.parent.name}/{program.name}" for program in programs if "bridge" in program.name}
        assert bridges == {"ros_gz_bridge/parameter_bridge"}, f"this suite needs ros_gz_bridge, but ran {bridges}"

    def test_the_nodes_ended_cleanly(self, proc_info):
        for name in ("guard", "agent", "language", "perception", "recorder"):
            launch_testing.asserts.assertExitCodes(proc_info, process=name, strict_proc_matching=False)
