"""The Husky drives down a road in Gazebo, through a sudden obstacle and traffic."""

from launch import LaunchDescription

from musher.ros.launching import simulation


def generate_launch_description() -> LaunchDescription:
    return simulation(scenario="car")
