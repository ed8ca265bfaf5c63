"""Musher on a base that is set up as Clearpath's are: simulated time, no e-stop, and a discovery server."""

import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.standard import time_of
from musher.recording.bag.reader import BagReader
from musher.recording.replay.replay import replay
from musher.ros.late_sensors import LATE
from musher.sim.run_registry import Registration
from support.cli import finish, json_of, musher, needs_gazebo, python, read_until, start, wait_for

pytestmark = [pytest.mark.gazebo, needs_gazebo]
HUSKY = ("--namespace", "a200_0001")
SIMULATOR = Path(__file__).with_name("other_simulator.py").read_text()
RIVAL = """
import rclpy
from geometry_msgs.msg import TwistStamped
rclpy.init(signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
node = rclpy.create_node("rival", namespace="a200_0001")
node.create_publisher(TwistStamped, "cmd_vel", 1)
rclpy.spin(node)
"""


class Shell:
    def __init__(self, folder, domain):
        self.folder, self.started = folder, []
        self.variables = {"ROS_DOMAIN_ID": str(domain), "ROS_LOG_DIR": str(folder)}
        (folder / "site.yaml").write_text("places: {}")

    def serve_discovery(self):
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            port = str(probe.getsockname()[1])
        server = ["fast-discovery-server", "-i", "0", "-l", "127.0.0.1", "-p", port]
        self.started.append(subprocess.Popen(server, stdout=subprocess.DEVNULL))
        self.variables["ROS_DISCOVERY_SERVER"] = f"127.0.0.1:{port}"

    def python(self, program):
        self.started.append(python(program, **self.variables))
        return self.started[-1]

    def guard(self, *flags):
        arguments = ("robot", "--site", "site.yaml", "--input", "cmd_vel_nav", "--out", "out", *HUSKY, *flags)
        self.started.append(start(*arguments, cwd=self.folder, **self.variables))
        read_until(self.started[-1].stderr, "not armed")
        return self.started[-1]

    def __call__(self, *arguments):
        return musher(*arguments, *HUSKY, cwd=self.folder, **self.variables)


@pytest.fixture
def shell(tmp_path):
    with closing(Registration("test", str(tmp_path))) as registration:
        yield (made := Shell(tmp_path, registration.listing.domain))
        for process in reversed(made.started):
            process.terminate()
            finish(process)


def test_it_arms_on_simulated_time_only_while_a_simulator_gives_the_time(shell):
    guard = shell.guard("--use-sim-time")
    assert "no simulator's /clock has been heard" in shell("arm").stdout
    time.sleep(LATE)  # a base that comes up together with Musher may reach the guard before the recorder
    shell.python(SIMULATOR)
    wait_for(lambda: shell("arm").stdout == "I am armed.\n", "the guard to arm")
    guard.send_signal(signal.SIGINT)
    finish(guard)
    assert replay(shell.folder / "out").verdict == "passed"


def test_a_latched_pose_reaches_a_musher_that_starts_later(shell):
    profile = Documents().read("musher:/robots/husky_a200.yaml").replace("name: pose,", "name: amcl_pose,")
    (shell.folder / "mine.yaml").write_text(profile)
    shell.python(SIMULATOR)
    guard = shell.guard("--use-sim-time", "--robot", "mine.yaml")

    def guard_has_it():
        steps = (each.decode() for each in BagReader(shell.folder / "out") if each.topic is topics.STEPS)
        return any(message.topic == "pose" for step in steps for message in step.consumed)

    wait_for(guard_has_it, "the guard to take the pose")
    guard.send_signal(signal.SIGINT)
    finish(guard)
    assert [time_of(each.decode()) for each in BagReader(shell.folder / "out") if each.topic is topics.POSE] == [7]


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("fast-discovery-server"), reason="Fast DDS's discovery server is not installed")
def test_from_a_drafted_profile_to_a_stop_through_a_discovery_server(shell):
    shell.serve_discovery()
    shell.python(SIMULATOR)
    wait_for(lambda: shell("doctor", "--write-profile", "mine.yaml").returncode == 0, "the doctor to find the robot")
    mine = shell.folder / "mine.yaml"
    mine.write_text(mine.read_text().replace("MEASURE", "0.5"))
    assert re.search("clock skew.*\n.*--use-sim-time", shell("doctor", "--robot", mine).stdout)
    findings = json_of(shell("doctor", "--robot", mine, "--use-sim-time", "--json"))["findings"]
    assert {each["level"] for each in findings} == {"ok"}
    shell.guard("--use-sim-time", "--robot", mine)
    wait_for(lambda: shell("arm").stdout == "I am armed.\n", "the guard to arm")
    # With no runs to list, it cannot reach those of another test.
    stop = shell.python(
        "import musher.client.stopping as stopping; stopping.find_runs = list; stopping.stop_all(print)"
    )
    assert finish(stop).stdout.startswith("Stopped a200_0001")
    shell.python(RIVAL)
    wait_for(lambda: "rival also publishes" in shell("arm").stdout, "the guard to see the other publisher")
