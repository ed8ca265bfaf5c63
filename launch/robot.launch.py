"""Musher on a physical robot. It starts disarmed."""

from launch import LaunchDescription

from musher.ros.launching import robot


def generate_launch_description() -> LaunchDescription:
    return robot()
