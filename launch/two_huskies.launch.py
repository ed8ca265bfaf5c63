"""Two Huskies in Gazebo agree who takes a narrow way first."""

from launch import LaunchDescription

from musher.ros.launching import simulation


def generate_launch_description() -> LaunchDescription:
    return simulation(scenario="two_huskies")
