"""replay.launch.py on a stored bag: `launch_test test/launch/test_replay_launch.py`."""

import importlib.util
import sys
import unittest
from pathlib import Path

import pytest

if not importlib.util.find_spec("launch_testing"):
    pytest.skip("launch_testing is not installed; test/ros runs the same nodes without it", allow_module_level=True)

sys.path.append(str(Path(__file__).parents[1]))

import launch_testing
from launch.actions import RegisterEventHandler, TimerAction
from launch.event_handlers import OnShutdown

from support.cli import finish, python, read_until
from support.launching import free_domain, launch_under_test, new_folder

BAG = Path(__file__).parents[1] / "recording/format_2"
# Prints the domain's topics once it has heard a scan and a velocity command.
LISTENER = """
import rclpy
from geometry_msgs.msg import TwistStamped
from sensor_msgs.msg import LaserScan
rclpy.init()
node, scans, commands = rclpy.create_node("listener"), [], []
node.create_subscription(LaserScan, "/replay/scan", scans.append, 10)
node.create_subscription(TwistStamped, "/replay/cmd_vel_recorded", commands.append, 10)
print("listening", flush=True)
while not (scans and commands):
    rclpy.spin_once(node)
print(*dict(node.get_topic_names_and_types()))
"""


@pytest.mark.launch_test
def generate_test_description():
    variables = free_domain(new_folder())
    listener = python(LISTENER, **variables)
    read_until(listener.stdout, "listening")
    description = launch_under_test("replay.launch.py", variables, bag=BAG, rate=0.3)
    # The player's end is the launch's, and launch_testing fails a suite whose launch ends before its tests.
    linger = TimerAction(period=5.0, actions=[], cancel_on_shutdown=False)
    description.add_action(RegisterEventHandler(OnShutdown(on_shutdown=[linger], handle_once=True)))
    return description, {"listener": listener}


class TestTheReplay(unittest.TestCase):
    def test_it_plays_to_its_end(self, proc_info):
        proc_info.assertWaitForShutdown(process="player", timeout=120)


@launch_testing.post_shutdown_test()
class TestWhatWasHeard(unittest.TestCase):
    def test_every_topic_was_under_replay_and_none_was_cmd_vel(self, listener):
        listener.terminate()
        heard = set(finish(listener).stdout.split()) - {"/rosout", "/parameter_events"}
        assert {"/replay/scan", "/replay/cmd_vel_recorded"} < heard
        assert [name for name in heard if not name.startswith("/replay/") or name.endswith("cmd_vel")] == []

    def test_the_player_ended_cleanly(self, proc_info):
        launch_testing.asserts.assertExitCodes(proc_info)
