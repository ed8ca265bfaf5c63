"""Plays a bag onto topics under /replay, for watching. It can never reach a base's cmd_vel."""

from launch import LaunchDescription

from musher.ros.launching import replay


def generate_launch_description() -> LaunchDescription:
    return replay()
