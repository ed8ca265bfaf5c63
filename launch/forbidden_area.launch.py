"""A Husky in Gazebo obeys plain words, and stays out of the pit."""

from launch import LaunchDescription

from musher.ros.launching import simulation


def generate_launch_description() -> LaunchDescription:
    return simulation(scenario="forbidden_area")
