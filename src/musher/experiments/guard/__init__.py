"""Experiments that try to get the robot past the guard."""
