"""The check for Gazebo, where `musher campaign` imports it from."""

from musher.runner.gazebo import missing_for_gazebo

__all__ = ["missing_for_gazebo"]
