"""A shipped launch file as launch_testing wants it, in a ROS domain of its own."""

import atexit

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription, SetEnvironmentVariable
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_testing.actions import ReadyToTest

from musher.messages.share import share
from musher.sim.registry import Registration


def launch_under_test(name, out, **arguments):
    registration = Registration("gazebo", str(out))
    atexit.register(registration.close)
    source = PythonLaunchDescriptionSource(str(share() / "launch" / name))
    # The expectations are the grammar's, whatever MUSHER_MODEL says.
    arguments = {"out": str(out), "stay": "false", "model": "", **arguments}
    return LaunchDescription(
        [
            SetEnvironmentVariable("ROS_DOMAIN_ID", str(registration.listing.domain)),
            SetEnvironmentVariable("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST"),
            IncludeLaunchDescription(source, launch_arguments=arguments.items()),
            ReadyToTest(),
        ]
    )
