"""The guard alone, between another stack's velocity commands and the base. It starts disarmed."""

from launch import LaunchDescription

from musher.ros.launching import robot


def generate_launch_description() -> LaunchDescription:
    return robot(guard_alone=True)
